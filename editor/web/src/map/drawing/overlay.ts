/** Draws what changes with the pointer: the node, the handles, a sketch, faults and the survey. */

import { circle, fill, polyline, stroke } from "../../arena/stage/drawing";
import { midpoint } from "../../shell/points";
import type { Point } from "../../workspace/types";
import { activeHandles, type Handle } from "../input/handles";
import type { Figure } from "../model/figure";
import { cornersOf, distance, plus, toScreen, type View } from "../model/geometry";
import { MIRRORS } from "../model/shapes";
import { preferences } from "../preferences";
import type { Sight } from "../server";
import type { MapSession } from "../session";
import type { MapState } from "../state";
import { COLOURS, type Context, drawFigure, drawFigureLabel, drawOutline } from "./figures";
import { LABEL_FONT, styleOf, text } from "./figures";

const UNSEEN = "#05070ab8";
const MAX_OUTLINED_FAULTS = 200;

const onScreen = (points: Point[], view: View) => points.map((at) => toScreen(at, view));

function drawSight(ctx: Context, { outline, brush }: Sight, view: View): void {
  function traceOutside(points: Point[]) {
    polyline(ctx, onScreen(points, view));
    ctx.rect(0, 0, view.width, view.height);
  }
  ctx.save();
  ctx.fillStyle = UNSEEN;
  traceOutside(outline);
  ctx.fill("evenodd");
  polyline(ctx, onScreen(outline, view));
  fill(ctx, "#fff3c414");
  stroke(ctx, "#fff3c4", 1, 0.6);
  ctx.clip();
  for (const { points, isSeen } of brush) {
    polyline(ctx, onScreen(points, view));
    if (!isSeen) fill(ctx, UNSEEN);
    traceOutside(points);
    ctx.clip("evenodd");
  }
  ctx.restore();
}

function drawSurvey(ctx: Context, { tool, sight, eye, walk, walkEnds, view }: MapState): void {
  if (tool === "sight" && sight) drawSight(ctx, sight, view);
  if (tool === "path" && walk) {
    ctx.lineJoin = "round";
    polyline(ctx, onScreen(walk.points, view), false);
    stroke(ctx, COLOURS.ink, 6);
    stroke(ctx, COLOURS.survey, 3);
    polyline(ctx, onScreen([walk.points.at(-1)!, ...walkEnds.slice(1)], view), false);
    stroke(ctx, COLOURS.error, 2, 1, 4);
  }
  for (const at of tool === "path" ? walkEnds : tool === "sight" && eye ? [eye] : []) {
    circle(ctx, toScreen(at, view), 6);
    fill(ctx, COLOURS.survey);
    stroke(ctx, COLOURS.ink, 2);
  }
}

/** Draws the line or the point about which shapes are mirrored. */
function drawMirror(ctx: Context, { scene, view }: MapState): void {
  const mirror = MIRRORS[preferences().mirror];
  const middle = midpoint(...scene.bounds);
  // Halfway between any point and its image lies on the mirror.
  const [x, y] = midpoint([2, 1], mirror([2, 1]));
  const reach = distance(...scene.bounds) / (Math.hypot(x, y) || 1);
  const ends = [1, -1].map((sign) => plus(middle, [sign * x * reach, sign * y * reach]));
  if (x || y) polyline(ctx, onScreen(ends, view), false);
  else circle(ctx, toScreen(middle, view), 10);
  stroke(ctx, COLOURS.survey, 1, 0.7, 6);
}

function drawNode(ctx: Context, state: MapState): void {
  const { view, formation } = state;
  const node = state.sketch?.node ?? state.node;
  if (!node) return;
  for (const figure of node.uses) drawOutline(ctx, figure, view, styleOf(figure)[1], 3.5);
  const isDot = (figure: Figure) =>
    Number(figure.outline === "dot") + Number(figure.rank !== undefined);
  for (const figure of node.figures.toSorted((a, b) => isDot(a) - isDot(b))) {
    const { rank } = figure;
    const isBlocked = rank !== undefined && formation?.walkable[rank] === false;
    ctx.globalAlpha = rank !== undefined && formation && rank >= formation.count ? 0.45 : 1;
    drawFigure(ctx, figure, view, isBlocked ? COLOURS.error : undefined);
  }
  ctx.globalAlpha = 1;
  for (const figure of node.figures) drawFigureLabel(ctx, figure, view);
}

function drawHandle(ctx: Context, handle: Handle, { view, corner }: MapState): void {
  const { does, figure, index } = handle;
  const [x, y] = toScreen(handle.at, view);
  const isSelected = does === "move" && corner?.id === figure.id && corner.index === index;
  if (x < -9 || y < -9 || x > view.width + 9 || y > view.height + 9) return;
  if (figure.rank !== undefined)
    return isSelected ? drawOutline(ctx, figure, view, COLOURS.selected) : undefined;
  ctx.beginPath();
  if (does === "move" || does === "preview") ctx.rect(x - 4, y - 4, 8, 8);
  else circle(ctx, [x, y], does === "add" ? 3.5 : 5);
  fill(ctx, does === "add" ? COLOURS.ink : isSelected ? COLOURS.survey : COLOURS.selected);
  stroke(ctx, does === "add" ? COLOURS.selected : COLOURS.ink, 1.5);
}

/** Writes a few words above the pointer, on a plate that hides the labels beneath. */
function drawHint(ctx: Context, words: string, [x, y]: Point): void {
  ctx.font = LABEL_FONT;
  const width = ctx.measureText(words).width + 14;
  ctx.beginPath();
  ctx.roundRect(x - width / 2, y - 36, width, 20, 5);
  fill(ctx, COLOURS.selected);
  text(ctx, words, [x, y - 26], COLOURS.ink);
}

function drawGesture(ctx: Context, { sketch, draft, marquee, pointer, view }: MapState): void {
  for (const figure of sketch?.figures ?? []) {
    ctx.globalAlpha = sketch!.replaced ? 1 : 0.75;
    drawFigure(ctx, figure, view);
    drawOutline(ctx, figure, view, COLOURS.selected, 1);
    drawFigureLabel(ctx, figure, view);
  }
  ctx.globalAlpha = 1;
  if (marquee) {
    polyline(ctx, onScreen(cornersOf(marquee), view));
    fill(ctx, "#6cb2ff22");
    stroke(ctx, "#6cb2ff", 1);
  }
  for (const at of [...draft, ...(pointer?.cursor === "crosshair" ? [pointer.at] : [])]) {
    circle(ctx, toScreen(at, view), 3);
    fill(ctx, COLOURS.selected);
  }
  if (pointer?.hint) drawHint(ctx, pointer.hint, toScreen(pointer.at, view));
}

/** Tells whether the overlay has anything to show. Even an empty canvas costs time to present. */
export function hasOverlay(session: MapSession): boolean {
  const { tool, pick, node, faults, sketch, marquee, pointer } = session.state;
  const hasMarks = tool !== "select" || faults.length > 0 || preferences().mirrorsNew;
  const hasGesture = !!(pick ?? node ?? sketch ?? marquee ?? pointer?.figure);
  return hasMarks || hasGesture || activeHandles(session).length > 0;
}

export function drawOverlay(ctx: Context, session: MapSession): void {
  const { state } = session;
  const { view, pointer, faults, sketch, movedBy, selection } = state;
  if (preferences().mirrorsNew && session.isEditable) drawMirror(ctx, state);
  for (const { figure, problem } of faults.slice(0, MAX_OUTLINED_FAULTS)) {
    if (!figure || sketch?.replaced === figure.id || (movedBy && selection.has(figure.id)))
      continue;
    drawOutline(ctx, figure, view, COLOURS[problem.severity]);
  }
  if (pointer?.figure && !sketch) drawOutline(ctx, pointer.figure, view, "#ffffff90", 1.5);
  drawSurvey(ctx, state);
  drawNode(ctx, state);
  drawGesture(ctx, state);
  for (const handle of activeHandles(session)) drawHandle(ctx, handle, state);
}
