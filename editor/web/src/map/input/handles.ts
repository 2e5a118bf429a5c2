/** The handles of the selected shape or node, and what dragging one does. */

import { produce } from "immer";
import { midpoint } from "../../shell/points";
import { setIn } from "../../workspace/edits";
import { workspace } from "../../workspace/store";
import type { Docs, Point } from "../../workspace/types";
import { insertCorner, setCorners } from "../model/edits";
import { edgesOf, type Figure, pointsOf } from "../model/figure";
import { bearing, distance, isUprightRectangle, mapToOffset } from "../model/geometry";
import { minus, offsetToMap, plus, snapToGrid } from "../model/geometry";
import { rereadFigure } from "../model/levelFigures";
import { showNode } from "../model/nodeFigures";
import type { MapSession } from "../session";
import { type Gesture, gridFor, type Pointer, reachOf, ringPx, snap, snapLength } from "./pointer";

export interface Handle {
  /** A handle moves a corner, adds one, sets a radius, turns a facing, or moves a preview. */
  does: "move" | "add" | "size" | "turn" | "preview";
  at: Point;
  figure: Figure;
  index: number;
}

const TURN_STEP_DEG = 5;
const OFFSET_STEP_CM = 10;
/** A shorter edge has no room for a handle in its middle. */
const MIN_EDGE_PX = 36;

function handlesOf(figure: Figure, scale: number, isWritable: boolean): Handle[] {
  const handle = (does: Handle["does"], at: Point, index = 0) => ({ does, at, figure, index });
  const [first] = figure.corners;
  if (!first) return [];
  if (figure.turns)
    return isWritable || !figure.turns.path ? [handle("turn", figure.corners[1]!.at)] : [];
  if (figure.isRing) {
    const aside = ringPx(scale) / scale / Math.SQRT2;
    const onRing = plus(first.at, [aside, aside]);
    if (figure.kind === "preview") return [handle("preview", onRing)];
    return isWritable && first.path ? [handle("move", onRing)] : [];
  }
  // A seat or a unit is its own handle.
  if (!isWritable || figure.kind === "seat" || figure.kind === "unit") return [];
  const corners = figure.corners.flatMap(({ at, path }, index) =>
    path ? [handle("move", at, index)] : [],
  );
  const middles = (figure.list ? edgesOf(figure) : []).flatMap((edge, index) =>
    distance(...edge) * scale > MIN_EDGE_PX ? [handle("add", midpoint(...edge), index)] : [],
  );
  const rim = plus(first.at, [Math.max(figure.radius, MIN_EDGE_PX / 2 / scale), 0]);
  return [...corners, ...middles, ...(figure.radiusPath ? [handle("size", rim)] : [])];
}

/** Returns the handles that are shown: those of the selected node, or of a lone selected shape. */
export function activeHandles(session: MapSession): Handle[] {
  const { tool, pick, selection, scene, view, sketch, movedBy } = session.state;
  const node = sketch?.node ?? session.state.node;
  if (tool !== "select" || pick || movedBy) return [];
  if (node) {
    const isWritable = workspace().docs[node.key]?.inherited === false;
    return node.figures.flatMap((figure) => handlesOf(figure, view.scale, isWritable));
  }
  const [id] = selection.size === 1 ? selection : [];
  const figure = sketch?.figures[0] ?? scene.byId.get(id ?? "");
  return figure ? handlesOf(figure, view.scale, session.isEditable && !figure.isFromTiled) : [];
}

export function handleAt(session: MapSession, at: Point): Handle | undefined {
  const gap = (handle: Handle) => distance(handle.at, at);
  const reach = ({ figure }: Handle) =>
    Math.max(reachOf(session.state), figure.outline === "dot" ? figure.radius : 0);
  return activeHandles(session)
    .filter((handle) => gap(handle) <= reach(handle))
    .sort((a, b) => gap(a) - gap(b))[0];
}

/** Snaps a point of a figure. An offset snaps along its own axes, and more finely. */
export function snapIn(session: MapSession, figure: Partial<Figure>, pointer: Pointer): Point {
  const { frame, id = "" } = figure;
  if (!frame) return snap(session.state, pointer, new Set([id]));
  const step = Math.min(gridFor(pointer), OFFSET_STEP_CM);
  return offsetToMap(snapToGrid(mapToOffset(pointer.at, frame), step), frame);
}

/** Returns the corners with one moved. To stay a rectangle, its neighbours move along. */
function withCornerAt(points: Point[], index: number, to: Point, staysRectangle: boolean): Point[] {
  if (!staysRectangle) return points.with(index, to);
  const [x, y] = points[index]!;
  const moved = points.map((at): Point => [
    at[0] === x ? to[0] : at[0],
    at[1] === y ? to[1] : at[1],
  ]);
  return isUprightRectangle(moved) ? moved : points;
}

function facingAt({ figure }: Handle, pointer: Pointer): number {
  const step = pointer.isFree ? 1 : TURN_STEP_DEG;
  return (Math.round(bearing(figure.corners[0]!.at, pointer.at) / step) * step + 360) % 360;
}

function recipeFor(session: MapSession, handle: Handle, pointer: Pointer): (docs: Docs) => void {
  const { does, figure, index } = handle;
  const { key } = figure;
  const points = pointsOf(figure);
  if (does === "turn")
    return (docs) => setIn(docs, { key, path: figure.turns!.path! }, facingAt(handle, pointer));
  if (does === "size") {
    const radius = snapLength(distance(points[0]!, pointer.at), pointer);
    return (docs) => setIn(docs, { key, path: figure.radiusPath! }, radius);
  }
  const to = snapIn(session, figure, pointer);
  if (does === "add") return (docs) => insertCorner(docs, figure, index, to);
  const staysRectangle =
    figure.kind === "bounds" || (pointer.hasShift && !figure.frame && isUprightRectangle(points));
  return (docs) => setCorners(docs, figure, withCornerAt(points, index, to, staysRectangle));
}

/** Shows what a recipe would make of the selected node or of a shape, and changes nothing. */
export function sketchRecipe(session: MapSession, recipe: (docs: Docs) => void, figure?: Figure) {
  const { scene, node, preview } = session.state;
  const docs = produce(workspace().docs, (draft) => void recipe(draft as Docs));
  if (node) {
    const sketched = showNode(scene, docs, workspace().forms, node, preview);
    return session.set({ sketch: { figures: [], node: sketched } });
  }
  if (!figure) return;
  const source = { ...scene.source, data: docs[figure.key]!.data };
  session.set({ sketch: { figures: [rereadFigure(source, figure)], replaced: figure.id } });
}

export function dragHandle(session: MapSession, handle: Handle, start: Pointer): Gesture {
  const { does, figure, index } = handle;
  // The handle keeps its distance from the pointer, so that it doesn't jump when it is gripped.
  const gripped = (pointer: Pointer) => ({
    ...pointer,
    at: plus(figure.isRing ? figure.corners[0]!.at : handle.at, minus(pointer.at, start.at)),
  });
  if (does === "preview")
    return { drag: (pointer) => session.setPreview({ at: snap(session.state, gripped(pointer)) }) };
  if (does === "turn" && !figure.turns!.path)
    return { drag: (pointer) => session.setPreview({ facingDeg: facingAt(handle, pointer) }) };
  const verbs = { move: figure.corners.length > 1 ? "Reshape" : "Move", add: "Reshape" };
  const label = `${{ ...verbs, size: "Resize", turn: "Turn" }[does]} ${figure.title}`;
  const isCorner = does === "move" && figure.kind !== "bounds";
  session.set({ corner: isCorner ? { id: figure.id, index } : undefined });
  return {
    drag: (pointer) => sketchRecipe(session, recipeFor(session, handle, gripped(pointer)), figure),
    drop: (pointer) => session.change(label, recipeFor(session, handle, gripped(pointer))),
  };
}
