/** The debugger's panes around one match, live or past. */

import { ArrowLeft, RotateCw, X } from "lucide-react";
import { useEffect, useState } from "react";
import { Link, Redirect } from "wouter";
import { Current, type Debugging, useDebug, useDebugging } from "./debugging";
import { Explanation } from "./Explanation";
import { Field } from "./Field";
import { Inspector } from "./Inspector";
import { Live } from "./live";
import { Past } from "./past";
import { Breakpoints, Trees, Units } from "./Picker";
import { useShownTree } from "./shown";
import { LiveTransport, PastTransport } from "./Transport";
import { TreePane } from "./TreePane";
import type { Failure } from "./types";

function Failures({ past, failures }: { past: Past; failures: Failure[] }) {
  return (
    <ul className="debug-failures" aria-label="Failures">
      {failures.map(({ tick, origin, message, sides }, at) => (
        <li key={at}>
          <div className="row">
            <button onClick={() => past.seek(tick)}>Tick {tick}</button>
            <strong>{message}</strong>
            <span className="debug-fill" />
            <code className="muted">{origin}</code>
          </div>
          {sides.map((comparison, at) => (
            <div key={at} className="debug-sides">
              {comparison.map(([text, value], at) => (
                <span key={at}>
                  {text !== value && <code>{text} is </code>}
                  <b>{value}</b>
                </span>
              ))}
            </div>
          ))}
        </li>
      ))}
    </ul>
  );
}

function Panes() {
  const debugging = useDebugging();
  const hit = useDebug((state) => state.hit);
  const isFramesOnly = useDebug((state) => !!state.moment!.only_frames);
  const isTreeLarge = useDebug((state) => state.isTreeLarge && !!state.tree);
  const layout = isFramesOnly ? "debug-frames-only" : isTreeLarge ? "debug-large-tree" : "";
  const shown = useShownTree();
  return (
    <>
      <div className={`debug-panes ${layout}`}>
        <nav className="debug-picker" aria-label="Units and trees">
          <Units />
          <Trees />
          <Breakpoints />
        </nav>
        <TreePane shown={shown} />
        <Field />
        <aside className="debug-inspector">
          {hit ? <Explanation hit={hit} /> : <Inspector shown={shown} />}
        </aside>
      </div>
      {debugging instanceof Past && <PastTransport past={debugging} />}
      {debugging instanceof Live && <LiveTransport live={debugging} />}
    </>
  );
}

interface Props {
  kind: string;
  name: string;
  /** Called once, and for each new try. */
  make: () => Debugging;
}

function Bench({ kind, name, again }: Omit<Props, "make"> & { again: () => void }) {
  const debugging = useDebugging();
  const { moment, error, facts, failures, scanned, isOver } = useDebug((state) => state);
  if (debugging instanceof Live && isOver && !moment && !error) {
    return <Redirect replace to={`/replay/${encodeURIComponent(debugging.match)}`} />;
  }
  return (
    <div className="debug-bench">
      <header className="debug-bar">
        <Link href="/" aria-label="All matches, replays and scenarios" className="debug-back">
          <ArrowLeft size={16} />
        </Link>
        <span className="muted">{kind}</span>
        <strong>{name}</strong>
        {facts && facts.level !== name && <span className="muted">on {facts.level}</span>}
        {failures && (failures.length > 0 || scanned === undefined) && (
          <span className={`debug-chip debug-${failures.length ? "failure" : "success"}`}>
            {failures.length ? "failed" : "passed"}
          </span>
        )}
        <span className="debug-fill" />
        {failures && (
          <button title="With the pack's files as they are now" onClick={again}>
            <RotateCw size={14} aria-hidden /> Run again
          </button>
        )}
      </header>
      {moment && error && (
        <div className="notice error debug-spread" role="alert">
          <span>{error}</span>
          <button className="quiet" aria-label="Dismiss" onClick={debugging.dismissError}>
            <X size={14} />
          </button>
        </div>
      )}
      {debugging instanceof Past && moment && !!failures?.length && (
        <Failures past={debugging} failures={failures} />
      )}
      {moment ? (
        <Panes />
      ) : (
        <div className="debug-empty debug-fill">
          <p className={error ? "notice error" : "muted"} role={error ? "alert" : "status"}>
            {error ?? (scanned === undefined ? "Opening…" : `Running it: tick ${scanned}…`)}
          </p>
          {error && <button onClick={again}>Try again</button>}
        </div>
      )}
    </div>
  );
}

export function Workbench({ make, ...title }: Props) {
  const [[debugging, tries], setTry] = useState((): [Debugging, number] => [make(), 0]);
  const again = () => setTry([make(), tries + 1]);
  useEffect(() => {
    const close = () => debugging.close();
    // A page that the browser has kept for its back button has closed its session.
    const revive = (event: PageTransitionEvent) => event.persisted && location.reload();
    void debugging.start();
    addEventListener("pagehide", close);
    addEventListener("pageshow", revive);
    return () => {
      removeEventListener("pagehide", close);
      removeEventListener("pageshow", revive);
      close();
    };
  }, [debugging]);
  return (
    <Current value={debugging}>
      <Bench key={tries} {...title} again={again} />
    </Current>
  );
}
