/** Draws figures on a canvas, each kind in its own colours. */

import { FONT, teamColour } from "../../arena/stage/appearance";
import { circle, fill, polyline, stroke } from "../../arena/stage/drawing";
import { midpoint } from "../../shell/points";
import type { Point } from "../../workspace/types";
import { DOT_PX, ringPx } from "../input/pointer";
import { centreOf, edgesOf, type Figure } from "../model/figure";
import { distance, toScreen, type View } from "../model/geometry";

export type Context = CanvasRenderingContext2D;

export const COLOURS = {
  selected: "#ffffff",
  node: "#f2c15b",
  error: "#ff7b72",
  warning: "#f2c15b",
  survey: "#5fd0a5",
  ink: "#12161c",
};
export const LABEL_FONT = `600 11px ${FONT}`;
const STYLES: Record<string, [body: string, edge: string]> = {
  wall: ["#566277", "#8593ab"],
  lockedWall: ["#3d4553", "#59647a"],
  brush: ["#3f9a58a8", "#63c47f"],
  region: ["#6cb2ff1c", "#6cb2ff"],
  gate: ["#c9803fb0", "#ffb057"],
  route: ["", "#c9a0ff"],
  field: ["#f2c15b12", COLOURS.node],
  preview: ["", COLOURS.node],
  road: ["#4a4636", "#4a4636"],
  water: ["#1f4558", "#2a5a72"],
  stone: ["#383c47", "#464b59"],
};
/** Below this size on the screen, an area's edge is not drawn. */
const MIN_EDGED_PX = 12;
/** Below this scale, units' names would cover each other. */
const MIN_SCALE_FOR_NAMES = 0.1;
const ARROW_PX = 9;

export function text(ctx: Context, words: string, [x, y]: Point, colour: string): void {
  ctx.font = LABEL_FONT;
  ctx.textAlign = "center";
  ctx.textBaseline = "middle";
  ctx.lineJoin = "round";
  ctx.lineWidth = 3;
  ctx.strokeStyle = "#0b0e12d8";
  if (colour !== COLOURS.ink) ctx.strokeText(words, x, y);
  ctx.fillStyle = colour;
  ctx.fillText(words, x, y);
}

function radiusPx({ outline, radius, isRing }: Figure, { scale }: View): number {
  if (isRing) return ringPx(scale);
  return Math.max(radius * scale, outline !== "dot" ? 2 : radius ? DOT_PX : 5);
}

/** Traces a figure's outline, for `fill` or `stroke` to paint. */
export function trace(ctx: Context, figure: Figure, view: View, grownPx = 0): void {
  const points = figure.corners.map(({ at }) => toScreen(at, view));
  if (points.length === 1) circle(ctx, points[0]!, radiusPx(figure, view) + grownPx);
  else polyline(ctx, points, figure.outline === "area");
}

function arrowHead(ctx: Context, from: Point, tip: Point, colour: string): void {
  const angle = Math.atan2(tip[1] - from[1], tip[0] - from[0]);
  const wing = (turn: number): Point => [
    tip[0] - ARROW_PX * Math.cos(angle + turn),
    tip[1] - ARROW_PX * Math.sin(angle + turn),
  ];
  polyline(ctx, [tip, wing(0.5), wing(-0.5)]);
  fill(ctx, colour);
}

function drawLine(ctx: Context, figure: Figure, view: View, colour: string): void {
  ctx.lineCap = ctx.lineJoin = "round";
  const isPaint = figure.kind === "paint";
  const dash = figure.kind === "preview" ? 5 : 0;
  const isRoute = figure.kind === "route";
  const width = isPaint ? Math.max(2, 2 * figure.radius * view.scale) : isRoute ? 1.25 : 2;
  stroke(ctx, colour, width, isRoute ? 0.6 : 1, dash);
  for (const { at } of isRoute ? figure.corners : []) {
    circle(ctx, toScreen(at, view), 2.5);
    fill(ctx, colour);
  }
  ctx.lineCap = "butt";
  for (const edge of isPaint ? [] : edgesOf(figure)) {
    const [from, to] = [toScreen(edge[0], view), toScreen(edge[1], view)];
    const tip = figure.outline === "arrow" ? to : midpoint(midpoint(from, to), to);
    if (distance(from, to) > 3 * ARROW_PX) arrowHead(ctx, from, tip, colour);
  }
}

function drawDot(ctx: Context, figure: Figure, view: View, colour?: string): void {
  const { kind, team, rank, label } = figure;
  const at = toScreen(figure.corners[0]!.at, view);
  const own = colour ?? (team === undefined ? COLOURS.node : teamColour(team));
  if (figure.isRing) return stroke(ctx, own, 2, 1, kind === "preview" ? 4 : 0);
  if (kind === "unit") {
    const side = 1.7 * radiusPx(figure, view);
    ctx.beginPath();
    ctx.roundRect(at[0] - side / 2, at[1] - side / 2, side, side, side / 4);
  }
  fill(ctx, own, kind === "field" && team !== undefined ? 0.6 : 1);
  stroke(ctx, COLOURS.ink, 1.5);
  if (kind === "seat" && label) text(ctx, label, at, COLOURS.ink);
  if (rank !== undefined) text(ctx, `${rank + 1}`, at, COLOURS.ink);
}

export function styleOf({ kind, look, isFromTiled }: Figure): [string, string] {
  if (kind === "paint") return Object.hasOwn(STYLES, look!) ? STYLES[look!]! : STYLES.stone!;
  return STYLES[kind === "wall" && isFromTiled ? "lockedWall" : kind] ?? STYLES.field!;
}

/** Draws a figure, without its label. `colour` takes the place of a dot's own. */
export function drawFigure(ctx: Context, figure: Figure, view: View, colour?: string): void {
  if (figure.corners.length === 0) return;
  const { outline, kind, box } = figure;
  const [body, edge] = styleOf(figure);
  trace(ctx, figure, view);
  if (outline === "dot") return drawDot(ctx, figure, view, colour);
  if (outline === "line" || outline === "arrow") return drawLine(ctx, figure, view, edge);
  if (kind !== "bounds") fill(ctx, body);
  const isTiny = distance(...box) * view.scale < MIN_EDGED_PX && figure.corners.length > 2;
  if (!isTiny) stroke(ctx, edge, kind === "field" ? 1.5 : 1, 1, kind === "region" ? 5 : 0);
  if (kind === "region" || kind === "gate") {
    circle(ctx, toScreen(centreOf(figure), view), 2);
    fill(ctx, edge);
  }
}

/** Returns a point short of an edge's middle, since the middles of two routes often meet. */
function labelPlaceOn(from: Point, to: Point): Point {
  return [from[0] + 0.42 * (to[0] - from[0]), from[1] + 0.42 * (to[1] - from[1])];
}

/** Writes a figure's label: above a circle, below a dot, and else at the figure's middle. */
export function drawFigureLabel(ctx: Context, figure: Figure, view: View): void {
  const { label, kind, outline, corners, team } = figure;
  if (!label || kind === "seat" || corners.length === 0) return;
  if (kind === "unit" && view.scale < MIN_SCALE_FOR_NAMES) return;
  const line = outline === "line" && edgesOf(figure)[0];
  const [x, y] = toScreen(
    line ? labelPlaceOn(...line) : outline === "arrow" ? corners[1]!.at : centreOf(figure),
    view,
  );
  const radius = radiusPx(figure, view);
  if (figure.isRing) {
    // Beside the handle, where no point of a formation on its grid lies.
    ctx.font = LABEL_FONT;
    const across = 0.7 * radius + 10 + ctx.measureText(label).width / 2;
    return text(ctx, label, [x + across, y - 0.7 * radius - 6], COLOURS.node);
  }
  const down = outline === "circle" ? -radius - 9 : outline === "dot" ? radius + 10 : -13;
  const colour =
    kind === "paint" ? "#c3ccd8" : kind === "unit" ? teamColour(team!) : styleOf(figure)[1];
  text(ctx, label, [x, y + (kind === "paint" ? 0 : down)], colour);
}

/** Draws a line round a figure, as for one that is selected or has a fault. */
export function drawOutline(ctx: Context, figure: Figure, view: View, colour: string, width = 2) {
  if (figure.corners.length === 0) return;
  trace(ctx, figure, view, figure.outline === "dot" ? 4 : 0);
  stroke(ctx, colour, width);
}
