/** The debugger's start page: lists the running matches, replays and scenarios. */

import { RotateCw, Upload } from "lucide-react";
import { type DragEvent, useEffect, useState } from "react";
import { Link } from "wouter";
import { describeReason } from "../arena/matches";
import { api, errorMessage } from "../shell/http";
import { formatTickTime } from "./display";
import { DEBUG_ROUTES, RemoteSession } from "./remoteSession";
import type { ScenarioFailure } from "./types";

const LIST_EVERY_MS = 2000;
const MAX_REPLAYS = 50;

interface Match {
  id: string;
  level: string;
  state: string;
  tick: number;
  tick_rate: number;
  seats: { name: string }[];
  result: { reason: string } | null;
}

interface ScenarioResults {
  scenarios: { id: string; file: string; failures: ScenarioFailure[] | null }[];
  is_done: boolean;
}

function useMatches() {
  const [answer, setAnswer] = useState<{ matches?: Match[]; error?: string }>({});
  useEffect(() => {
    const list = () =>
      api<{ matches: Match[] }>("v1/matches").then(setAnswer, (error) =>
        setAnswer({ error: errorMessage(error) }),
      );
    const timer = setInterval(() => document.hidden || list(), LIST_EVERY_MS);
    void list();
    return () => clearInterval(timer);
  }, []);
  return answer;
}

function MatchList({ matches, emptyText }: { matches?: Match[]; emptyText: string }) {
  if (!matches?.length) return <p className="muted">{matches ? emptyText : "…"}</p>;
  return (
    <div className="debug-entries">
      {matches.map(({ id, level, state, tick, tick_rate, seats, result }) => (
        <Link key={id} href={`/${result ? "replay" : "match"}/${id}`}>
          <strong>{level}</strong>
          <code>{id}</code>
          <span className="debug-fill">
            {seats.flatMap(({ name }) => (name ? [name] : [])).join(", ")}
          </span>
          <span className="muted">{formatTickTime(tick, tick_rate).slice(0, -3)}</span>
          <span className={`debug-chip debug-${state === "running" ? "success" : "idle"}`}>
            {result ? describeReason(result.reason) : state}
          </span>
        </Link>
      ))}
    </div>
  );
}

function Scenarios({ onRerun }: { onRerun: () => void }) {
  const [{ scenarios, is_done }, setResults] = useState<Partial<ScenarioResults>>({});
  const [error, setError] = useState<string>();
  const [filter, setFilter] = useState("");
  useEffect(() => {
    const remote = new RemoteSession(DEBUG_ROUTES, "suite");
    const close = () => remote.close();
    const run = async () => {
      for (let isDone = false; !isDone;) {
        const results = await remote.query<ScenarioResults>("verdicts", {});
        setResults(results);
        isDone = results.is_done;
      }
    };
    run()
      .catch((error) => setError(errorMessage(error)))
      .finally(close);
    return close;
  }, []);
  const all = scenarios ?? [];
  const failed = all.filter((each) => each.failures?.length);
  const passed = all.filter((each) => each.failures?.length === 0);
  const listed = [...failed, ...all.filter((each) => !each.failures?.length)].filter(
    ({ id, file }) => `${id} ${file}`.toLowerCase().includes(filter.toLowerCase()),
  );
  return (
    <section className="panel" aria-label="Scenarios">
      <div className="row">
        <h2>Scenarios</h2>
        <span className="muted debug-fill" role="status">
          {scenarios && `${passed.length} passed, ${failed.length} failed`}
          {!is_done && !error && " Running…"}
        </span>
        <input
          type="search"
          aria-label="Find a scenario"
          placeholder="Find a scenario"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
        <button onClick={onRerun}>
          <RotateCw size={14} aria-hidden /> Run again
        </button>
      </div>
      {error && <p className="notice error">{error}</p>}
      {is_done && !all.length && (
        <p className="muted">The pack has no scenario of its own. A bundle never has any.</p>
      )}
      <div className="debug-entries">
        {listed.map(({ id, file, failures }) => (
          <Link key={id} href={`/scenario/${encodeURIComponent(id)}`}>
            <span
              className={`debug-chip debug-${failures ? (failures[0] ? "failure" : "success") : "idle"}`}
            >
              {failures ? (failures[0] ? "failed" : "passed") : "waiting"}
            </span>
            <span className="debug-fill">{id}</span>
            <code>{file}</code>
            {failures?.[0] && <p className="debug-fault">{failures[0].message}</p>}
          </Link>
        ))}
      </div>
    </section>
  );
}

export function StartPage({ onFile }: { onFile: (file: File) => void }) {
  const { matches, error } = useMatches();
  const [runs, setRuns] = useState(0);
  const ended = matches?.filter((each) => each.result).toReversed();
  const drop = (event: DragEvent) => {
    event.preventDefault();
    if (event.dataTransfer.files[0]) onFile(event.dataTransfer.files[0]);
  };
  return (
    <div className="debug-start" onDragOver={(event) => event.preventDefault()} onDrop={drop}>
      <header>
        <h1>Debugger</h1>
        <p className="muted">
          Watch a unit's trees run, stop on a node, go back to any tick, and see why a hit came to
          its number.
        </p>
        {error && <p className="notice error">{error}</p>}
      </header>
      <div>
        <section className="panel" aria-label="Running matches">
          <h2>Running matches</h2>
          <MatchList
            matches={matches?.filter((each) => !each.result)}
            emptyText="None is running. Start one in the arena."
          />
        </section>
        <section className="panel" aria-label="Replays">
          <div className="debug-spread">
            <h2>Replays</h2>
            <label className="button debug-file">
              <Upload size={14} aria-hidden /> Open a replay file
              <input
                type="file"
                onChange={({ target }) => target.files?.[0] && onFile(target.files[0])}
              />
            </label>
          </div>
          <MatchList
            matches={ended?.slice(0, MAX_REPLAYS)}
            emptyText="A match that ends leaves its replay here. You can also drop a file on this page."
          />
          {ended && ended.length > MAX_REPLAYS && (
            <p className="muted">These are the last {MAX_REPLAYS}.</p>
          )}
        </section>
      </div>
      <Scenarios key={runs} onRerun={() => setRuns(runs + 1)} />
    </div>
  );
}
