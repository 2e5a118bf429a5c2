/** Tests the shared arithmetic on points. */

import { expect, test } from "vitest";
import { midpoint } from "./points";

test("a midpoint lies halfway along each axis", () => {
  expect(midpoint([-100, 20], [300, 25])).toEqual([100, 22.5]);
});
