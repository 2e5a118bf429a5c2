import { type KeyboardEvent, type PointerEvent, useRef } from "react";
import { workspace } from "../workspace/store";
import type { LevelMap, Point } from "../workspace/types";
import * as geometry from "./geometry";
import { HEIGHT, type Stance, type View, WIDTH } from "./geometry";
import { Ground } from "./Ground";

const SNAP_CM = 10;
const SNAP_DEG = 5;
const BODY_CM = 40;
const ARROW_PX = 36;
const CLICK_PX = 4;
const ARROWS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

interface Props {
  map: LevelMap | undefined;
  view: View;
  stance: Stance;
  /** Nothing for a point that is at fault. */
  offsets: (Point | undefined)[];
  classOf(index: number): string;
  onView(view: View): void;
  onSelect(index: number): void;
  onMove(index: number, offset: Point): void;
  /** These are given where the destination and the facing are only a preview. */
  onPlace?: (to: Point) => void;
  onTurn?: (facingDeg: number) => void;
}

interface Drag {
  from: Point;
  hasMoved: boolean;
  /** With how far the pointer has come, in centimetres of the map. */
  move(by: Point, isFine: boolean): void;
  click?: () => void;
}

export function FormationMap({
  map,
  view,
  stance,
  offsets,
  classOf,
  onView,
  onSelect,
  onMove,
  onPlace,
  onTurn,
}: Props) {
  const svg = useRef<SVGSVGElement>(null);
  const drag = useRef<Drag>(undefined);
  const plus = (a: Point, b: Point): Point => [a[0] + b[0], a[1] + b[1]];
  function pointer({ clientX, clientY }: { clientX: number; clientY: number }): Point {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
      svg.current!.getScreenCTM()!.inverse(),
    );
    return [x, y];
  }
  function start(event: PointerEvent, move: Drag["move"], click?: () => void) {
    if (event.button !== 0) return;
    event.stopPropagation();
    svg.current!.setPointerCapture(event.pointerId);
    drag.current = { from: pointer(event), hasMoved: false, move, click };
  }
  function follow(event: PointerEvent) {
    const held = drag.current;
    if (!held) return;
    const [x, y] = pointer(event);
    const [dx, dy] = [x - held.from[0], held.from[1] - y];
    held.hasMoved ||= Math.hypot(dx, dy) > CLICK_PX;
    if (held.hasMoved) held.move([dx / view.scale, dy / view.scale], event.altKey);
  }
  function drop() {
    if (drag.current && !drag.current.hasMoved) drag.current.click?.();
    drag.current = undefined;
    workspace().endCoalescing();
  }
  function moveTo(index: number, at: Point, isFine: boolean) {
    onMove(index, geometry.snapped(geometry.offsetOf(at, stance), isFine ? 1 : SNAP_CM));
  }
  function nudge(event: KeyboardEvent, index: number, at: Point) {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    const length = event.shiftKey ? 10 * SNAP_CM : SNAP_CM;
    moveTo(index, plus(at, [arrow[0] * length, arrow[1] * length]), true);
  }

  const [x, y] = geometry.toScreen(stance.to, view);
  const body = Math.max(10, BODY_CM * view.scale);
  // The ring and the arrow's head stay clear of the points, which would hide them.
  const inLine = offsets.map((each) =>
    each && Math.abs(each[1]) * view.scale < body + 8 ? each[0] * view.scale : 0,
  );
  const arrow = Math.max(0, ...inLine) + body + ARROW_PX;
  const tip = geometry.onMap([arrow / view.scale, 0], stance);
  return (
    <svg
      ref={svg}
      className="formation-map"
      role="group"
      aria-label="Map"
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      onPointerDown={(event) => {
        const at = geometry.snapped(geometry.fromScreen(pointer(event), view), SNAP_CM);
        const pan = ([dx, dy]: Point) => onView({ ...view, center: plus(view.center, [-dx, -dy]) });
        start(event, pan, () => onPlace?.(at));
      }}
      onPointerMove={follow}
      onLostPointerCapture={drop}
      onWheel={(event) =>
        onView(geometry.zoomed(view, Math.exp(-event.deltaY / 600), pointer(event)))
      }
    >
      <Ground map={map} view={view} />
      <g
        className="formation-stance"
        data-preview={!!onPlace}
        transform={`translate(${x} ${y}) rotate(${-stance.facingDeg})`}
      >
        <path d={`M -9 0 H ${arrow} M 0 -9 V 9`} />
        <circle
          r={body + 8}
          aria-label="Destination"
          onPointerDown={(event) =>
            onPlace && start(event, (by) => onPlace(geometry.snapped(plus(stance.to, by), SNAP_CM)))
          }
        />
        <polygon
          aria-label="Facing"
          data-preview={!!onTurn}
          points={`${arrow - 8},-8 ${arrow + 10},0 ${arrow - 8},8`}
          onPointerDown={(event) =>
            onTurn &&
            start(event, (by) => onTurn(geometry.bearing(stance.to, plus(tip, by), SNAP_DEG)))
          }
        />
      </g>
      {offsets.map((offset, index) => {
        if (!offset) return null;
        const at = geometry.onMap(offset, stance);
        return (
          <g
            key={index}
            role="button"
            tabIndex={0}
            aria-label={`Point ${index + 1}`}
            className={`formation-point ${classOf(index)}`}
            transform={`translate(${geometry.toScreen(at, view).join(" ")})`}
            onFocus={() => onSelect(index)}
            onKeyDown={(event) => nudge(event, index, at)}
            onPointerDown={(event) =>
              start(event, (by, isFine) => moveTo(index, plus(at, by), isFine))
            }
          >
            <circle r={body} />
            <text>{index + 1}</text>
          </g>
        );
      })}
    </svg>
  );
}
