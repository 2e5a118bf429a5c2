/** Pausing, stepping and scrubbing. */

import { ChevronLeft, ChevronRight, FastForward, History, Pause, Play } from "lucide-react";
import { StepBack, StepForward } from "lucide-react";
import { memo, type MouseEvent, useEffect } from "react";
import { Link } from "wouter";
import { useDebug, useDebugging } from "./debugging";
import type { Live } from "./live";
import { Past } from "./past";
import { neighbour, timeOf } from "./reading";
import { LEVEL, MARK_KINDS } from "./types";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8];
const LANE_WIDTH = 1200;
const NONE: number[] = [];

function useKeys() {
  const debugging = useDebugging();
  useEffect(() => {
    const press = (event: KeyboardEvent) => {
      const target = event.target as Element;
      const { isRunning, isOver } = debugging.state;
      if (isOver || event.ctrlKey || event.metaKey || event.altKey) return;
      if (target.matches("select, input:not([type=range])")) return;
      if (event.key === ".") debugging.step();
      else if (event.key === "," && debugging instanceof Past) debugging.stepBack();
      else if (event.key === "k") debugging[isRunning ? "pause" : "run"]();
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, [debugging]);
}

function Controls({ go }: { go: string }) {
  const debugging = useDebugging();
  const { isRunning, isOver } = useDebug((state) => state);
  useKeys();
  return (
    <>
      <button
        className="primary debug-play"
        title="K"
        disabled={isOver}
        onClick={isRunning ? debugging.pause : debugging.run}
      >
        {isRunning ? <Pause size={14} aria-hidden /> : <Play size={14} aria-hidden />}
        {isRunning ? "Pause" : go}
      </button>
      {debugging instanceof Past && (
        <button title="Comma" onClick={debugging.stepBack}>
          <StepBack size={14} aria-hidden /> Step back
        </button>
      )}
      <button title="Full stop" disabled={isOver} onClick={debugging.step}>
        <StepForward size={14} aria-hidden /> Step
      </button>
    </>
  );
}

function Clock() {
  const { moment, facts, isRunning } = useDebug((state) => state);
  const { tick, stop } = moment!;
  return (
    <>
      <span className="debug-clock" role="timer" aria-label="Shown">
        <strong>{timeOf(tick, facts!.tick_rate)}</strong> tick {tick}
      </span>
      {stop && !isRunning && (
        <span className="debug-chip debug-failure" role="status">
          Stopped at {stop.origin}
        </span>
      )}
    </>
  );
}

export function LiveTransport({ live }: { live: Live }) {
  const { moment, unit = LEVEL, isOver } = useDebug((state) => state);
  return (
    <footer className="debug-transport">
      <div className="debug-bar">
        <Controls go="Continue" />
        <Clock />
        {isOver && <span className="debug-chip debug-idle">The match is over here</span>}
        <span className="debug-fill" />
        <span className="muted debug-hint">A pause holds the match for its players too</span>
        <Link
          className="button"
          href={`/replay/${encodeURIComponent(live.match)}/${moment!.tick}/${unit}`}
        >
          <History size={14} aria-hidden /> Open its past
        </Link>
      </div>
    </footer>
  );
}

interface LaneProps {
  ticks: number[];
  first: number;
  last: number;
}

const Strokes = memo(function Strokes({ ticks, first, last }: LaneProps) {
  const scale = LANE_WIDTH / Math.max(1, last - first);
  const places = new Set(ticks.map((tick) => Math.round((tick - first) * scale)));
  return <path d={[...places].map((x) => `M${x} 0v1`).join("")} />;
});

function Lane({ past, kind, ...lane }: LaneProps & { past: Past; kind: string }) {
  const target = useDebug((state) => state.target);
  const { ticks, first, last } = lane;
  const jump = (way: number, word: string, Icon: typeof ChevronLeft) => {
    const tick = neighbour(ticks, target, way);
    return (
      <button
        className="quiet"
        aria-label={`${word} ${kind}`}
        disabled={tick === undefined}
        onClick={() => past.seek(tick!)}
      >
        <Icon size={14} />
      </button>
    );
  };
  const snap = (event: MouseEvent) => {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    const tick = first + ((event.clientX - left) / width) * (last - first);
    const nearer = (a: number, b: number) => (Math.abs(a - tick) <= Math.abs(b - tick) ? a : b);
    if (ticks.length) past.seek(ticks.reduce(nearer));
  };
  return (
    <div className={`debug-lane debug-lane-${kind}`}>
      <div>
        <span>{kind}s</span>
        {jump(-1, "Previous", ChevronLeft)}
        {jump(1, "Next", ChevronRight)}
      </div>
      <svg viewBox={`0 0 ${LANE_WIDTH} 1`} preserveAspectRatio="none" onClick={snap} aria-hidden>
        <Strokes {...lane} />
      </svg>
    </div>
  );
}

export function PastTransport({ past }: { past: Past }) {
  const state = useDebug((state) => state);
  const { target, speed, marks, scanned, failures, breakpoints, moment, facts } = state;
  const [first, last] = state.range!;
  const share = (tick: number) => (tick - first) / Math.max(1, last - first);
  return (
    <footer className="debug-transport">
      <div className="debug-bar">
        <Controls go="Play" />
        <button disabled={!breakpoints.length || !!moment!.only_frames} onClick={past.rush}>
          <FastForward size={14} aria-hidden /> To the next breakpoint
        </button>
        <select
          aria-label="Speed"
          value={speed}
          onChange={(event) => past.setSpeed(Number(event.target.value))}
        >
          {SPEEDS.map((each) => (
            <option key={each} value={each}>
              {each}×
            </option>
          ))}
        </select>
        <Clock />
        {moment!.tick !== target && <span className="muted debug-late">going to {target}…</span>}
        <span className="debug-fill" />
        {scanned !== undefined && (
          <span className="muted">Finding marks: {Math.round(100 * share(scanned))}%</span>
        )}
        <span className="muted">
          of {timeOf(last, facts!.tick_rate)}, ticks {first} to {last}
        </span>
      </div>
      <div className="debug-lanes">
        <div className="debug-lane">
          <div />
          <input
            type="range"
            aria-label="Tick"
            min={first}
            max={last}
            value={target}
            onChange={(event) => past.seek(event.target.valueAsNumber)}
          />
        </div>
        {MARK_KINDS.map((kind) => (
          <Lane key={kind} {...{ past, kind, first, last }} ticks={marks?.[kind] ?? NONE} />
        ))}
        {!!failures?.length && (
          <Lane {...{ past, first, last }} kind="failure" ticks={failures.map((f) => f.tick)} />
        )}
        <div className="debug-playhead">
          <i style={{ left: `${100 * share(target)}%` }} />
        </div>
      </div>
    </footer>
  );
}
