import { Plus } from "lucide-react";
import { type KeyboardEvent, type PointerEvent, useState } from "react";
import { type ClipChange, retime } from "./edits";
import { itemAt } from "./model";
import { useSession } from "./session";
import { type Clip, LANE_HEIGHT, msOf, NAME_WIDTH, type Tracks } from "./timeline";

type Grip = "at" | "length";

interface Hold {
  /** Null for the timeline's end. */
  clip: Clip | null;
  grip: Grip;
  x: number;
  y: number;
  change: ClipChange;
}

const LEAST_MARK_GAP = 34;
const DRAG_THRESHOLD = 3;

function marksOf({ span, tickWidth }: Tracks): number[] {
  let step = 1;
  for (let power = 1; step * tickWidth < LEAST_MARK_GAP; power *= 10) {
    step =
      [2, 5, 10].map((each) => each * power).find((each) => each * tickWidth >= LEAST_MARK_GAP) ??
      10 * power;
  }
  return Array.from({ length: Math.floor(span / step) + 1 }, (_, index) => index * step);
}

function changeBy(tracks: Tracks, clip: Clip | null, grip: Grip, ticks: number): ClipChange {
  if (!clip) return { length: Math.max(1, tracks.length + ticks) };
  if (grip === "at") {
    return { at: Math.min(Math.max(0, clip.at + ticks), Math.max(clip.at, tracks.length)) };
  }
  const length = clip.length ?? Math.round(clip.width / tracks.tickWidth);
  return { length: Math.max(1, length + ticks) };
}

/** A Timeline's tracks, within its card. */
export function TrackView({ card, tracks }: { card: string; tracks: Tracks }) {
  const session = useSession();
  const [hold, setHold] = useState<Hold>();
  const { rate, tickWidth, rows } = tracks;
  const itemNow = () => session.scene.graph.items.get(card)!;
  const xOf = (tick: number) => NAME_WIDTH + tick * tickWidth;
  const inWords = (ticks: number) => `${ticks} (${msOf(ticks, rate)} ms)`;

  const commit = (clip: Clip | null, change: ClipChange, coalesce?: string) => {
    const item = itemNow();
    let replaced: string[] = [];
    const label = clip ? "Move the clip" : "Resize the timeline";
    session.change(label, (draft) => void (replaced = retime(draft, item, clip, change)), {
      coalesce,
    });
    if (replaced.length) session.say(replaced.join(" "));
  };

  const select = ({ track, index }: Clip) => {
    const path = [...itemNow().path, "tracks", track, "clips", index, "node"];
    session.select([itemAt(session.scene.graph, path).id]);
  };

  const grab = (clip: Clip | null, grip: Grip) => ({
    onPointerDown(event: PointerEvent) {
      event.stopPropagation();
      if (event.button !== 0) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      setHold({ clip, grip, x: event.clientX, y: event.clientY, change: {} });
    },
    onPointerMove(event: PointerEvent) {
      if (hold?.grip !== grip || session.isLocked) return;
      const [dx, dy] = [event.clientX - hold.x, event.clientY - hold.y];
      if (Math.hypot(dx, dy) < DRAG_THRESHOLD && !Object.keys(hold.change).length) return;
      const box = event.currentTarget.closest(".canvas-tracks")!.getBoundingClientRect();
      const zoom = box.height / tracks.height;
      const change = changeBy(tracks, clip, grip, Math.round(dx / zoom / tickWidth));
      if (grip === "at") {
        const y = (event.clientY - box.top) / zoom;
        change.track = Math.max(
          0,
          rows.findLastIndex((row) => row.top <= y),
        );
      }
      setHold({ ...hold, change });
    },
    onPointerUp(event: PointerEvent) {
      event.stopPropagation();
      setHold(undefined);
      if (hold && Object.keys(hold.change).length) commit(clip, hold.change);
      else if (hold && clip) select(clip);
    },
    onPointerCancel: () => setHold(undefined),
    onKeyDown(event: KeyboardEvent) {
      const ticks = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!ticks && event.key !== "Enter") return;
      event.stopPropagation();
      if (ticks)
        commit(clip, changeBy(tracks, clip, event.shiftKey ? "length" : grip, ticks), "clip");
      else if (clip) select(clip);
    },
  });

  const length = (hold?.clip === null && hold.change.length) || tracks.length;
  const isHeld = (clip: Clip) => hold?.clip?.track === clip.track && hold.clip.index === clip.index;
  const held = hold?.clip && { ...hold.clip, ...hold.change };
  return (
    <div className="canvas-tracks" style={{ height: tracks.height }}>
      <span className="canvas-track-name muted">tick</span>
      {rows.map(({ name, top, height }, index) => (
        <div key={index} className="canvas-track" style={{ top, height }}>
          <span className="canvas-track-name" title={name}>
            {name}
          </span>
          <span
            className="canvas-track-ticks"
            style={{
              left: xOf(0),
              width: length * tickWidth,
              backgroundSize: tickWidth >= 4 ? tickWidth : 0,
            }}
          />
        </div>
      ))}
      {marksOf(tracks).map((tick) => (
        <span key={tick} className="canvas-mark" style={{ left: xOf(tick) }}>
          {tick}
        </span>
      ))}
      <div
        className="canvas-end nodrag nopan"
        role="slider"
        tabIndex={0}
        aria-label="The timeline's end"
        aria-valuenow={length}
        title={`It ends on tick ${inWords(length)}`}
        style={{ left: xOf(length) }}
        onClick={(event) => event.stopPropagation()}
        {...grab(null, "length")}
      />
      {tracks.clips
        // As written, so that the page keeps the focus on a clip that passes another.
        .toSorted((a, b) => a.track - b.track || a.index - b.index)
        .map((clip) => {
          const { at, length, track } = isHeld(clip) ? held! : clip;
          const width = length === null ? clip.width : Math.max(14, length * tickWidth);
          const until = length === null ? "until it ends" : `for ${inWords(length)}`;
          const when = clip.isGuess
            ? "at a time that is known only in a match"
            : `on tick ${inWords(at)}, ${until}`;
          return (
            <div
              key={`${clip.track} ${clip.index}`}
              className={`canvas-clip nodrag nopan${length === null ? " canvas-open" : ""}${clip.isGuess ? " canvas-guess" : ""}`}
              role="slider"
              tabIndex={0}
              aria-label={`Clip of ${clip.type}`}
              aria-valuenow={at}
              title={`${clip.type} ${when}`}
              style={{
                left: xOf(at),
                width,
                top: (track === clip.track ? clip.top : rows[track]!.top) + 3,
                height: LANE_HEIGHT - 5,
              }}
              onClick={(event) => event.stopPropagation()}
              {...grab(clip, "at")}
            >
              <span>
                <b>{clip.order}</b> {clip.type}
              </span>
              <i title="Drag to set its length" {...grab(clip, "length")} />
            </div>
          );
        })}
      <div className="canvas-tracks-foot">
        {!session.isLocked && (
          <button
            className="quiet nodrag"
            onClick={(event) => {
              event.stopPropagation();
              const path = [...itemNow().path, "tracks"];
              session.change("Add a track", (draft) => void draft.list(path).push({ clips: [] }));
            }}
          >
            <Plus size={12} aria-hidden /> Track
          </button>
        )}
        <output>
          {held
            ? `On tick ${inWords(held.at)}${held.length === null ? "" : `, for ${inWords(held.length)}`}`
            : `${length} ticks, at ${rate} a second`}
        </output>
      </div>
    </div>
  );
}
