/** The screen at a match's end, and the message overlay that it uses. */

import type { ReactNode } from "react";
import type { Content, SeatResult, SyncedKey } from "@tickwood/client";
import { ResultKeys } from "./hud/KeyList";
import { Scoreboard } from "./hud/Scoreboard";
import type { UnitCount } from "./hud/teams";
import { type Outcome, describeOutcome } from "./matches";

/** Shows a message in place of the match, or over its last picture. */
export function MessageOverlay({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="arena-curtain">
      <section className="panel" aria-label={title}>
        <h1 role="status">{title}</h1>
        {children}
      </section>
    </div>
  );
}

interface Props {
  /** The match's id, if the viewer may open its replay. */
  match?: string;
  outcome: Outcome;
  seats: SeatResult[];
  content?: Content;
  syncedKeys?: SyncedKey[];
  counts?: UnitCount[];
  you?: number | null;
  children?: ReactNode;
}

export function EndScreen(props: Props) {
  const { match, outcome, seats, content, syncedKeys = [], counts, you, children } = props;
  const team = seats.find((seat) => seat.unit === you)?.team;
  const isDecided = team !== undefined && outcome.winner !== null;
  return (
    <MessageOverlay
      title={isDecided ? (team === outcome.winner ? "Victory" : "Defeat") : "The match has ended"}
    >
      <p className="muted">{describeOutcome(outcome, seats)}</p>
      {outcome.error && <p className="notice error">{outcome.error}</p>}
      <ResultKeys keys={outcome.keys ?? {}} syncedKeys={syncedKeys} />
      <Scoreboard {...{ seats, content, syncedKeys, counts, you }} />
      <div className="row">
        {match && (
          <a className="button" href={`#/debug/replay/${match}`}>
            Open the replay
          </a>
        )}
        {children}
      </div>
    </MessageOverlay>
  );
}
