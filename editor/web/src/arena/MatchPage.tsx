import { ArrowLeft, Bug, LogOut } from "lucide-react";
import { useEffect, useState } from "react";
import { Link, useLocation } from "wouter";
import { api, ApiError, messageOf } from "../shell/http";
import { Curtain, Ending } from "./Ending";
import { heldSeat, holdSeat, leaveSeat, type Match, pathOf, type Seat, takeSeat } from "./matches";
import { Playfield } from "./Playfield";
import { useSession } from "./session";

const ALL_MATCHES = (
  <Link className="button primary" href="/">
    All matches
  </Link>
);

/** Why a token may stop working while its match goes on. */
const SEAT_IS_GONE = ["bad_token", "revoked", "unknown_match"];

function Seated({ id, seat, onRetry }: { id: string; seat: Seat; onRetry: () => void }) {
  const [, navigate] = useLocation();
  const isPlayer = seat.unit !== null;
  const session = useSession(seat, ({ client }) => {
    client.on("redirected", (url) => holdSeat(id, { ...seat, url }));
    client.on("status", (status) => {
      const reason = client.failure?.reason ?? "";
      if (status === "ended" || SEAT_IS_GONE.includes(reason)) holdSeat(id, null);
      // A spectator's seat that has lapsed is as good as any other.
      if (!isPlayer && reason === "bad_token") onRetry();
    });
  });
  const hasEnded = session?.client.status === "ended";
  const isGone = SEAT_IS_GONE.includes(session?.client.failure?.reason ?? "");

  async function leave() {
    session?.client.close();
    await leaveSeat(id);
    navigate("/");
  }
  return (
    <div className="arena-match">
      <header className="arena-strip">
        <Link href="/" className="row">
          <ArrowLeft size={14} /> Matches
        </Link>
        <h1>{session?.content?.level.describe.name}</h1>
        <code className="muted">{id}</code>
        <span className="arena-badge">
          {hasEnded ? "ended" : isPlayer ? "playing" : "watching"}
        </span>
        <a className="button" href={`#/debug/match/${id}`}>
          <Bug size={14} /> Debug
        </a>
        {isPlayer && !hasEnded && (
          <button onClick={leave}>
            <LogOut size={14} /> Leave the seat
          </button>
        )}
      </header>
      <Playfield
        match={id}
        session={session}
        afterEnd={ALL_MATCHES}
        afterFailure={
          <>
            <button onClick={onRetry}>{isGone ? "Watch" : "Connect again"}</button>
            {ALL_MATCHES}
          </>
        }
      />
    </div>
  );
}

type Entry = { seat: Seat } | { ended: Match } | { failure: string };

/** With the seat that this tab holds, or else as a spectator. */
async function enter(id: string): Promise<Entry> {
  try {
    return { seat: heldSeat(id) ?? (await takeSeat(id, { name: "arena view", spectator: true })) };
  } catch (error) {
    if (!(error instanceof ApiError) || error.code !== "match_ended") throw error;
    return { ended: await api<Match>(pathOf(id)) };
  }
}

function Visit({ id, onRetry }: { id: string; onRetry: () => void }) {
  const [entry, setEntry] = useState<Entry>();
  useEffect(() => {
    enter(id).then(setEntry, (error) => setEntry({ failure: messageOf(error) }));
  }, [id]);

  if (!entry) return null;
  if ("seat" in entry) return <Seated id={id} seat={entry.seat} onRetry={onRetry} />;
  if ("ended" in entry) {
    return (
      <Ending match={id} outcome={entry.ended.result!} seats={entry.ended.seats}>
        {ALL_MATCHES}
      </Ending>
    );
  }
  return (
    <Curtain title="The match cannot be shown">
      <p className="muted">{entry.failure}</p>
      <div className="row">
        <button onClick={onRetry}>Try again</button>
        {ALL_MATCHES}
      </div>
    </Curtain>
  );
}

export function MatchPage({ id }: { id: string }) {
  const [tries, setTries] = useState(0);
  return <Visit key={`${tries} ${id}`} id={id} onRetry={() => setTries(tries + 1)} />;
}
