/** The debugger's playback controls: pausing, stepping and scrubbing. */

import { ChevronLeft, ChevronRight, FastForward, History, Pause, Play } from "lucide-react";
import { StepBack, StepForward } from "lucide-react";
import { memo, type MouseEvent, useLayoutEffect } from "react";
import { Link } from "wouter";
import { useDebugState, useDebugSession } from "./session";
import type { LiveSession } from "./liveSession";
import { ReplaySession } from "./replaySession";
import { adjacentTick, formatTickTime } from "./display";
import { LEVEL_ID, MARK_KINDS } from "./types";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8];
const LANE_WIDTH = 1200;
const NO_TICKS: number[] = [];

function usePlaybackShortcuts() {
  const session = useDebugSession();
  useLayoutEffect(() => {
    const press = (event: KeyboardEvent) => {
      const target = event.target as Element;
      const { isRunning, isOver } = session.state;
      if (isOver || event.ctrlKey || event.metaKey || event.altKey) return;
      if (target.matches("select, input:not([type=range])")) return;
      if (event.key === ".") session.step();
      else if (event.key === "," && session instanceof ReplaySession) session.stepBack();
      else if (event.key === "k") session[isRunning ? "pause" : "run"]();
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, [session]);
}

function PlaybackButtons({ runLabel }: { runLabel: string }) {
  const session = useDebugSession();
  const { isRunning, isOver } = useDebugState((state) => state);
  usePlaybackShortcuts();
  return (
    <>
      <button
        className="primary debug-play"
        title="K"
        disabled={isOver}
        onClick={isRunning ? session.pause : session.run}
      >
        {isRunning ? <Pause size={14} aria-hidden /> : <Play size={14} aria-hidden />}
        {isRunning ? "Pause" : runLabel}
      </button>
      {session instanceof ReplaySession && (
        <button title="Comma" onClick={session.stepBack}>
          <StepBack size={14} aria-hidden /> Step back
        </button>
      )}
      <button title="Full stop" disabled={isOver} onClick={session.step}>
        <StepForward size={14} aria-hidden /> Step
      </button>
    </>
  );
}

function Clock() {
  const { tickState, matchInfo, isRunning } = useDebugState((state) => state);
  const { tick, stop } = tickState!;
  return (
    <>
      <span className="debug-clock" role="timer" aria-label="Shown">
        <strong>{formatTickTime(tick, matchInfo!.tick_rate)}</strong> tick {tick}
      </span>
      {stop && !isRunning && (
        <span className="debug-chip debug-failure" role="status">
          Stopped at {stop.origin}
        </span>
      )}
    </>
  );
}

export function LivePlaybackBar({ live }: { live: LiveSession }) {
  const { tickState, unit = LEVEL_ID, isOver } = useDebugState((state) => state);
  return (
    <footer className="debug-transport">
      <div className="debug-bar">
        <PlaybackButtons runLabel="Continue" />
        <Clock />
        {isOver && <span className="debug-chip debug-idle">The match is over here</span>}
        <span className="debug-fill" />
        <span className="muted debug-hint">A pause holds the match for its players too</span>
        <Link
          className="button"
          href={`/replay/${encodeURIComponent(live.match)}/${tickState!.tick}/${unit}`}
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

const LaneMarks = memo(function Strokes({ ticks, first, last }: LaneProps) {
  const scale = LANE_WIDTH / Math.max(1, last - first);
  const places = new Set(ticks.map((tick) => Math.round((tick - first) * scale)));
  return <path d={[...places].map((x) => `M${x} 0v1`).join("")} />;
});

function MarkLane({ replay, kind, ...lane }: LaneProps & { replay: ReplaySession; kind: string }) {
  const target = useDebugState((state) => state.target);
  const { ticks, first, last } = lane;
  const jump = (direction: number, word: string, Icon: typeof ChevronLeft) => {
    const tick = adjacentTick(ticks, target, direction);
    return (
      <button
        className="quiet"
        aria-label={`${word} ${kind}`}
        disabled={tick === undefined}
        onClick={() => replay.seek(tick!)}
      >
        <Icon size={14} />
      </button>
    );
  };
  const snap = (event: MouseEvent) => {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    const tick = first + ((event.clientX - left) / width) * (last - first);
    const nearer = (a: number, b: number) => (Math.abs(a - tick) <= Math.abs(b - tick) ? a : b);
    if (ticks.length) replay.seek(ticks.reduce(nearer));
  };
  return (
    <div className={`debug-lane debug-lane-${kind}`}>
      <div>
        <span>{kind}s</span>
        {jump(-1, "Previous", ChevronLeft)}
        {jump(1, "Next", ChevronRight)}
      </div>
      <svg viewBox={`0 0 ${LANE_WIDTH} 1`} preserveAspectRatio="none" onClick={snap} aria-hidden>
        <LaneMarks {...lane} />
      </svg>
    </div>
  );
}

export function ReplayPlaybackBar({ replay }: { replay: ReplaySession }) {
  const state = useDebugState((state) => state);
  const { target, speed, marks, scannedTick, failures, breakpoints, tickState, matchInfo } = state;
  const [first, last] = state.range!;
  const fraction = (tick: number) => (tick - first) / Math.max(1, last - first);
  return (
    <footer className="debug-transport">
      <div className="debug-bar">
        <PlaybackButtons runLabel="Play" />
        <button
          disabled={!breakpoints.length || !!tickState!.only_frames}
          onClick={replay.runToBreakpoint}
        >
          <FastForward size={14} aria-hidden /> To the next breakpoint
        </button>
        <select
          aria-label="Speed"
          value={speed}
          onChange={(event) => replay.setSpeed(Number(event.target.value))}
        >
          {SPEEDS.map((each) => (
            <option key={each} value={each}>
              {each}×
            </option>
          ))}
        </select>
        <Clock />
        {tickState!.tick !== target && <span className="muted debug-late">going to {target}…</span>}
        <span className="debug-fill" />
        {scannedTick !== undefined && (
          <span className="muted">Finding marks: {Math.round(100 * fraction(scannedTick))}%</span>
        )}
        <span className="muted">
          of {formatTickTime(last, matchInfo!.tick_rate)}, ticks {first} to {last}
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
            onChange={(event) => replay.seek(event.target.valueAsNumber)}
          />
        </div>
        {MARK_KINDS.map((kind) => (
          <MarkLane
            key={kind}
            {...{ replay, kind, first, last }}
            ticks={marks?.[kind] ?? NO_TICKS}
          />
        ))}
        {!!failures?.length && (
          <MarkLane
            {...{ replay, first, last }}
            kind="failure"
            ticks={failures.map((f) => f.tick)}
          />
        )}
        <div className="debug-playhead">
          <i style={{ left: `${100 * fraction(target)}%` }} />
        </div>
      </div>
    </footer>
  );
}
