/** Points, boxes and frames on a map, whose y points north, and the view that shows the map. */

import { midpoint } from "../../shell/points";
import type { Point } from "../../workspace/types";

/** The lowest and the highest corner of an upright rectangle. */
export type Box = [Point, Point];

export const plus = (a: Point, b: Point): Point => [a[0] + b[0], a[1] + b[1]];
export const minus = (a: Point, b: Point): Point => [a[0] - b[0], a[1] - b[1]];
export const distance = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export function snapToGrid([x, y]: Point, step: number): Point {
  // Adding 0 turns -0 into 0.
  return [Math.round(x / step) * step + 0, Math.round(y / step) * step + 0];
}

/** Rounds away the errors of arithmetic, so that a file never gets 0.30000000000000004. */
export function tidy([x, y]: Point): Point {
  return [Math.round(x * 1000) / 1000 + 0, Math.round(y * 1000) / 1000 + 0];
}

/** Returns the box round some points, grown by a margin. */
export function boxOf(points: Point[], margin = 0): Box {
  let [left, bottom, right, top] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    left = Math.min(left, x);
    right = Math.max(right, x);
    bottom = Math.min(bottom, y);
    top = Math.max(top, y);
  }
  return [
    [left - margin, bottom - margin],
    [right + margin, top + margin],
  ];
}

/** Returns a box's corners, anticlockwise from the lowest. */
export function cornersOf([low, high]: Box): Point[] {
  return [low, [high[0], low[1]], high, [low[0], high[1]]];
}

export function boxesMeet(a: Box, b: Box): boolean {
  return a[0][0] <= b[1][0] && b[0][0] <= a[1][0] && a[0][1] <= b[1][1] && b[0][1] <= a[1][1];
}

export function boxHolds([low, high]: Box, [from, to]: Box): boolean {
  return low[0] <= from[0] && low[1] <= from[1] && to[0] <= high[0] && to[1] <= high[1];
}

export function isUprightRectangle(points: Point[]): boolean {
  const isUpright = ([x, y]: Point, index: number) =>
    (x === points.at(index - 1)![0]) !== (y === points.at(index - 1)![1]);
  return points.length === 4 && points.every(isUpright);
}

export function distanceToSegment(at: Point, a: Point, b: Point): number {
  const [dx, dy] = minus(b, a);
  const along = ((at[0] - a[0]) * dx + (at[1] - a[1]) * dy) / (dx * dx + dy * dy || 1);
  const share = Math.min(Math.max(along, 0), 1);
  return distance(at, [a[0] + dx * share, a[1] + dy * share]);
}

/** Returns the direction from one point to another, in degrees anticlockwise from east. */
export function bearing(from: Point, to: Point): number {
  return (Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI;
}

/** Where a node stands and what it faces. Offsets lead ahead with x, and to the left with y. */
export interface Frame {
  at: Point;
  facingDeg: number;
}

function rotate([x, y]: Point, degrees: number): Point {
  const radians = (degrees * Math.PI) / 180;
  const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
  return [x * cos - y * sin, x * sin + y * cos];
}

export function offsetToMap(offset: Point, frame: Frame): Point {
  return plus(frame.at, rotate(offset, frame.facingDeg));
}

export function mapToOffset(at: Point, frame: Frame): Point {
  return rotate(minus(at, frame.at), -frame.facingDeg);
}

export interface View {
  center: Point;
  /** Pixels per centimetre. */
  scale: number;
  width: number;
  height: number;
}

const MIN_SCALE = 0.0002;
const MAX_SCALE = 4;
const FIT_MARGIN_PX = 36;
const clampScale = (scale: number) => Math.min(Math.max(scale, MIN_SCALE), MAX_SCALE);

export function toScreen([x, y]: Point, { center, scale, width, height }: View): Point {
  return [width / 2 + (x - center[0]) * scale, height / 2 - (y - center[1]) * scale];
}

export function fromScreen([x, y]: Point, { center, scale, width, height }: View): Point {
  return [center[0] + (x - width / 2) / scale, center[1] - (y - height / 2) / scale];
}

/** Returns the part of the map that a view shows, with a margin in pixels. */
export function visibleBox(view: View, margin = 0): Box {
  const corners = [fromScreen([0, 0], view), fromScreen([view.width, view.height], view)];
  return boxOf(corners, margin / view.scale);
}

export function fitView(view: View, box: Box): View {
  const [width, height] = minus(box[1], box[0]);
  const room = (side: number) => Math.max(side - 2 * FIT_MARGIN_PX, 1);
  const scale = clampScale(Math.min(room(view.width) / width, room(view.height) / height));
  return { ...view, center: midpoint(...box), scale };
}

/** Zooms a view, keeping what lies under `pivot`, a point of the screen, in place. */
export function zoomView(
  view: View,
  factor: number,
  pivot: Point = [view.width / 2, view.height / 2],
): View {
  const zoomed = { ...view, scale: clampScale(view.scale * factor) };
  const shift = minus(fromScreen(pivot, view), fromScreen(pivot, zoomed));
  return { ...zoomed, center: plus(view.center, shift) };
}
