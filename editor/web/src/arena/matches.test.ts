/** Tests the words for a match's outcome. */

import { expect, test } from "vitest";
import type { SeatResult } from "@tickwood/client";
import { describeOutcome } from "./matches";

test.each([
  [[1, 1], 1, "victory", "The players won"],
  [[1, 1], 2, "defeat", "The players lost"],
  [[2, 2], 1, "out_of_time", "The players lost: out of time"],
  [[1, 1], null, "out_of_time", "out of time"],
  [[1, 2], 2, "core_destroyed", "Team 2 won: core destroyed"],
  [[1, 2], 1, "finished", "Team 1 won"],
  [[], 1, "victory", "Team 1 won"],
])("seats of teams %j, the winner %j and the reason %j read %j", (teams, winner, reason, text) => {
  const seats = teams.map((team) => ({ team }) as SeatResult);
  expect(describeOutcome({ reason, winner, error: null }, seats)).toBe(text);
});
