/** What lies under the pointer, and where a point snaps to. */

import { polygonContains } from "../../arena/stage/drawing";
import type { Point } from "../../workspace/types";
import { edgesOf, type Figure, pointsOf } from "../model/figure";
import { boxesMeet, boxOf, distance, distanceToSegment, snapToGrid } from "../model/geometry";
import { isShown, preferences } from "../preferences";
import type { MapState } from "../state";

export interface Pointer {
  at: Point;
  /** Whether Alt is held, which turns snapping off. */
  isFree: boolean;
  hasShift: boolean;
  hasControl: boolean;
}

/** What a press of the mouse's button goes on to do. */
export interface Gesture {
  /** Called for each move, once the pointer has come far enough for a drag. */
  drag?(pointer: Pointer): void;
  drop?(pointer: Pointer): void;
  click?(): void;
  /** Whether a drag moves the view. */
  pans?: boolean;
}

export const REACH_PX = 8;
/** The least radius with which a seat or a unit is drawn. */
export const DOT_PX = 9;
const MAX_COORDINATE = 1_000_000;

/** Where shapes overlap, a click takes the kind that comes first here, and then the smallest. */
const CLICK_ORDER = ["seat", "unit", "route", "gate", "wall", "brush", "region", "paint", "bounds"];

export const ringPx = (scale: number) => Math.max(16, 62 * scale);

export const reachOf = ({ view }: MapState) => REACH_PX / view.scale;

function isHit(figure: Figure, at: Point, scale: number): boolean {
  const { outline, radius, corners } = figure;
  const reach = (outline === "dot" ? DOT_PX : REACH_PX / 2) / scale;
  if (outline === "dot" || outline === "circle" || corners.length === 1)
    return distance(corners[0]!.at, at) <= Math.max(radius, reach);
  const isOnEdge = edgesOf(figure).some((edge) => distanceToSegment(at, ...edge) <= radius + reach);
  const isFilled = outline === "area" && figure.kind !== "bounds";
  return isOnEdge || (isFilled && polygonContains(pointsOf(figure), at));
}

function figuresNear(state: MapState, at: Point): Figure[] {
  const near = boxOf([at], DOT_PX / state.view.scale);
  return state.scene.figures.filter((figure) => boxesMeet(figure.box, near) && isShown(figure));
}

/** Returns the shapes at a point, the one that a click takes first. */
export function figuresAt(state: MapState, at: Point): Figure[] {
  const rank = ({ kind }: Figure) => CLICK_ORDER.indexOf(kind);
  const size = ({ box }: Figure) => distance(...box);
  return figuresNear(state, at)
    .filter((figure) => isHit(figure, at, state.view.scale))
    .sort((a, b) => rank(a) - rank(b) || size(a) - size(b));
}

export const gridFor = ({ isFree }: Pointer) => (isFree ? 1 : preferences().grid || 1);

/** Returns a length in whole steps of the grid. */
export function snapLength(length: number, pointer: Pointer): number {
  return snapToGrid([length, 0], gridFor(pointer))[0];
}

/** Snaps to the nearest corner within reach, except those of `skipped`, or else to the grid. */
export function snap(state: MapState, pointer: Pointer, skipped?: ReadonlySet<string>): Point {
  const { at } = pointer;
  let [best, least] = [snapToGrid(at, gridFor(pointer)), reachOf(state)];
  for (const figure of gridFor(pointer) > 1 ? figuresNear(state, at) : []) {
    if (skipped?.has(figure.id)) continue;
    for (const corner of figure.corners) {
      if (distance(corner.at, at) < least) [best, least] = [corner.at, distance(corner.at, at)];
    }
  }
  const clamp = (part: number) => Math.min(Math.max(part, -MAX_COORDINATE), MAX_COORDINATE);
  return [clamp(best[0]), clamp(best[1])];
}
