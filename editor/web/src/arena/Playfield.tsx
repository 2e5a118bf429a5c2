import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import type { Content } from "../../client";
import "./arena.css";
import { Controls } from "./controls";
import { Curtain, Ending } from "./Ending";
import { useBeat } from "./hooks";
import { Hud } from "./hud/Hud";
import type { Session } from "./session";
import { Stage } from "./stage";

interface Props {
  match: string;
  session: Session | undefined;
  namesCues?: boolean;
  /** Buttons for when the match has ended. */
  afterEnd: ReactNode;
  /** And for when the seat is lost. */
  afterFailure: ReactNode;
}

const FAILURES: Record<string, string> = {
  taken_over: "This seat is now played from somewhere else",
  revoked: "This seat was taken back",
  bad_token: "This seat is no longer held",
  unknown_match: "The server no longer has this match",
};

function Hold({ session: { client } }: { session: Session }) {
  useBeat(200);
  const states = { running: "", paused: "Paused", waiting: "Waiting for the players" };
  const text = client.status === "reconnecting" ? "Reconnecting…" : states[client.view.state];
  const isLive = client.status === "reconnecting" || client.status === "connected";
  return (
    <p className="arena-hold" role="status" aria-label="Match state">
      {isLive && text}
    </p>
  );
}

function Live({
  match,
  session,
  content,
  namesCues,
}: Props & { session: Session; content: Content }) {
  const { client, scene, camera } = session;
  const [selected, setSelected] = useState<number | null>(null);
  const controls = useMemo(
    () => (session.client.view.you === null ? undefined : new Controls(session, content)),
    [session, content],
  );
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => box.current!.querySelector<HTMLElement>(".stage-field")!.focus(), []);

  function select(unit: number | null) {
    setSelected(unit);
    controls?.select(unit);
  }
  return (
    <div ref={box} className="arena-live">
      <Stage
        {...{ content, scene, camera, selected, namesCues }}
        tick={() => client.now()}
        hand={controls}
        onUnitClick={select}
      >
        <Hud {...{ match, session, content, controls, selected }} onSelect={select} />
        <Hold session={session} />
      </Stage>
    </div>
  );
}

/** One seat's view of a match, in every state of its connection. It fills its parent. */
export function Playfield(props: Props) {
  const { match, session, afterEnd, afterFailure } = props;
  const { client, content, trouble } = session ?? {};
  const { result, failure } = client ?? {};
  const known = FAILURES[failure?.reason ?? ""];
  return (
    <div className="arena-playfield">
      {session && content && <Live {...props} session={session} content={content} />}
      {result ? (
        <Ending
          {...{ match, content }}
          outcome={result}
          seats={result.seats}
          you={client!.view.you}
        >
          {afterEnd}
        </Ending>
      ) : failure || trouble ? (
        <Curtain title={known ?? "The match cannot be shown"}>
          {!known && <p className="muted">{failure?.message ?? trouble}</p>}
          <div className="row">{afterFailure}</div>
        </Curtain>
      ) : (
        !content && <p className="arena-hold">Connecting…</p>
      )}
    </div>
  );
}
