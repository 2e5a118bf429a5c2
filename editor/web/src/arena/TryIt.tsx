/** Only the editor imports this, so the workspace stays out of the arena view's chunks. */

import { ArrowLeft, Bug, Play, RotateCcw } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { createPortal } from "react-dom";
import { api, messageOf } from "../shell/http";
import { workspace } from "../workspace/store";
import type { Trial } from "../workspace/types";
import { Curtain } from "./Ending";
import { useBeat } from "./hooks";
import { pathOf } from "./matches";
import { Playfield } from "./Playfield";
import { type Session, useSession } from "./session";
import { canPay, readyOn } from "./skills";
import { EventLog } from "./stage";
import { figure } from "./stage/looks";
import "./trial.css";

export interface TryItProps {
  /** The skill's id. */
  skill: string;
}

/** Long enough to find the hero in the picture before it casts. */
const FIRST_CAST_MS = 500;
/** Pixels a centimetre. */
const CLOSE_UP = 0.62;

/** A match that is over already, or a server that is gone, needs no ending. */
const end = (trial: Trial) => api(pathOf(trial.match), { method: "DELETE" }).catch(() => {});

function cast(session: Session, { slot, target, at }: Trial): void {
  const { view } = session.client;
  const dummy = view.entities.get(target);
  const toward = dummy ? view.position(dummy) : at;
  session.order(
    slot === "passive"
      ? { t: "attack", target }
      : { t: "cast", slot, target, toward, approach: true },
  );
}

function canCastNow({ client, content }: Session, trial: Trial): boolean {
  const { hero, entities } = client.view;
  const skill = hero?.skills[trial.slot];
  const described = content?.skills[skill?.skill ?? ""];
  if (client.status !== "connected" || !hero?.alive || !skill || !described) return false;
  const tick = client.now();
  const isReady = readyOn(skill, tick) <= tick && canPay(hero, skill, described, tick);
  return isReady && !!entities.get(trial.target)?.alive;
}

function dealt({ scene }: Session) {
  const { view } = scene;
  return scene.happenings.flatMap(({ event, subject }) =>
    event.event === "damage" && subject?.team !== view.team ? [event] : [],
  );
}

function Tally({ session, onHit }: { session: Session; onHit: (tick: number) => void }) {
  useBeat(200);
  const hits = dealt(session);
  return (
    <>
      <p className="arena-tally">
        <output aria-label="Damage dealt" aria-live="off">
          {figure(hits.reduce((sum, hit) => sum + hit.amount, 0))}
        </output>
        <span className="muted">
          damage in {hits.length} {hits.length === 1 ? "hit" : "hits"}
        </span>
      </p>
      <h2>What happened</h2>
      <EventLog
        content={session.content!}
        scene={session.scene}
        onDamageClick={({ tick }) => onHit(tick)}
      />
      <p className="muted">Click a hit to open that moment in the debugger.</p>
    </>
  );
}

function Practice({ trial, onRestart }: { trial: Trial; onRestart: () => void }) {
  const session = useSession(trial.seat, ({ camera }) => {
    Object.assign(camera, { scale: CLOSE_UP, isAimed: true });
  });
  const content = session?.content;
  useEffect(() => {
    if (!session || !content) return;
    const timer = setTimeout(cast, FIRST_CAST_MS, session, trial);
    return () => clearTimeout(timer);
  }, [session, content, trial]);

  /** By default at the last cast's first hit, or else at that cast. */
  async function debug(at?: number) {
    const { view, happenings } = session!.scene;
    const last = happenings.findLast(({ event }) => event.event === "skill_cast")?.event.tick;
    const hit = dealt(session!).find((each) => each.tick >= (last ?? 0));
    session!.client.close();
    // So that the replay has everything up to now.
    await end(trial);
    location.hash = `/debug/replay/${trial.match}/${at ?? hit?.tick ?? last ?? 0}/${view.you}`;
  }

  const restart = (
    <button onClick={onRestart}>
      <RotateCcw size={14} /> Start over
    </button>
  );
  return (
    <>
      <Playfield
        match={trial.match}
        session={session}
        namesCues
        afterEnd={restart}
        afterFailure={restart}
      />
      <aside>
        {session && content && (
          <>
            <h1>{content.skills[trial.skill]?.name}</h1>
            <p className="muted">{content.skills[trial.skill]?.text}</p>
            <div className="row">
              <button
                className="primary"
                title="While it is not ready, this starts over"
                onClick={() => (canCastNow(session, trial) ? cast(session, trial) : onRestart())}
              >
                <Play size={14} /> {trial.slot === "passive" ? "Attack again" : "Cast again"}
              </button>
              {restart}
            </div>
            <button onClick={() => debug()}>
              <Bug size={14} /> Open in the debugger
            </button>
            <Tally session={session} onHit={debug} />
          </>
        )}
      </aside>
    </>
  );
}

/** One practice match, which ends with it. */
function Attempt({ skill, onRestart }: TryItProps & { onRestart: () => void }) {
  const [state, setState] = useState<{ trial?: Trial; failure?: string }>({});
  useEffect(() => {
    const made = workspace().trySkill(skill);
    made.then(
      (trial) => setState({ trial }),
      (error) => setState({ failure: messageOf(error) }),
    );
    return () => void made.then(end, () => {});
  }, [skill]);

  if (state.trial) return <Practice trial={state.trial} onRestart={onRestart} />;
  if (state.failure === undefined) return <p className="arena-hold">Setting up the dummies…</p>;
  return (
    <Curtain title="It cannot be tried yet">
      <p className="notice error" role="alert">
        {state.failure}
      </p>
    </Curtain>
  );
}

function Window({ skill, onClose }: TryItProps & { onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [tries, setTries] = useState(0);
  useEffect(() => dialog.current!.showModal(), []);
  return (
    <dialog ref={dialog} className="arena-trial" aria-label={`Trying ${skill}`} onClose={onClose}>
      <header className="arena-strip">
        <button onClick={() => dialog.current!.close()}>
          <ArrowLeft size={14} /> Back to the canvas
        </button>
        <span className="muted">
          Trying <code>{skill}</code> as it is in the editor, saved or not
        </span>
      </header>
      <div>
        <Attempt key={tries} skill={skill} onRestart={() => setTries(tries + 1)} />
      </div>
    </dialog>
  );
}

/** A button that casts the skill at a dummy, over the page that it is on. */
export function TryIt({ skill }: TryItProps) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button className="primary" onClick={() => setOpen(true)}>
        <Play size={14} aria-hidden /> Try it
      </button>
      {isOpen &&
        createPortal(<Window skill={skill} onClose={() => setOpen(false)} />, document.body)}
    </>
  );
}
