/** What a designer can do to the selected shapes, from the toolbar or with keys. */

import { initialValueOf } from "../forms/initialValues";
import { pluralize } from "../pack/NameDialogs";
import { midpoint } from "../shell/points";
import { copyOf, toPortable, fromPortable } from "../workspace/identity";
import { workspace } from "../workspace/store";
import type { Docs, EditOptions, Form, Path, Point } from "../workspace/types";
import { addRule, addShape, removeCorner, removeShapes, setCorners } from "./model/edits";
import { boxOfFigures, type Figure, figureId, pointsOf } from "./model/figure";
import { minus, plus, snapToGrid } from "./model/geometry";
import { placeTypeOf, requiredPlaceOf } from "./model/placeFields";
import { copyShapes, mirrorImages, movedShape, type Shape, withFreeNames } from "./model/shapes";
import { isShown, preferences } from "./preferences";
import type { MapSession } from "./session";

const STORAGE_KEY = "tickwood.map.clipboard";
const DUPLICATE_SHIFT: Point = [100, -100];
export const TILED_NOTICE = "That comes from the Tiled map, and is locked. Change it in Tiled.";

interface Clipboard {
  shapes: Shape[];
  middle: Point;
}

const describe = (figures: Figure[]) =>
  figures.length === 1 ? figures[0]!.title : pluralize(figures.length, "shape");

/** Returns the selected shapes that can be changed, and says so if all of them are locked. */
function ownSelected(session: MapSession): Figure[] {
  const { selected } = session;
  const own = selected.filter((figure) => !figure.isFromTiled);
  if (own.length === 0 && selected.length > 0) session.showNotice(TILED_NOTICE, true);
  return own;
}

/** Adds shapes as one undo step, and selects the first `selectedCount` of them. */
export function addShapes(
  session: MapSession,
  label: string,
  shapes: Shape[],
  selectedCount = shapes.length,
): void {
  const { scene, level } = session.state;
  const named = withFreeNames(scene, level!.data, shapes);
  let paths: Path[] = [];
  const isDone = session.change(label, (docs) => {
    paths = named.map((shape) => addShape(docs, session.key, shape));
  });
  if (isDone) session.select(paths.slice(0, selectedCount).map(figureId));
}

export function moveSelected(session: MapSession, by: Point, options?: EditOptions): void {
  const figures = ownSelected(session);
  const moved = (figure: Figure) => pointsOf(figure).map((at) => plus(at, by));
  if (figures.length === 0) return;
  session.change(
    `Move ${describe(figures)}`,
    (docs) => figures.forEach((figure) => setCorners(docs, figure, moved(figure))),
    options,
  );
}

function selectedCorner({ state }: MapSession): [Figure, number] | undefined {
  const { corner, node, scene } = state;
  if (!corner) return undefined;
  const figure = node?.figures.find(({ id }) => id === corner.id) ?? scene.byId.get(corner.id);
  return figure?.corners[corner.index]?.path ? [figure, corner.index] : undefined;
}

/** Moves the selected corner, or else the selected shapes. A run of such moves is one undo step. */
export function nudge(session: MapSession, by: Point): void {
  const [figure, index] = selectedCorner(session) ?? [];
  const options = { coalesce: `nudge ${figure?.id} ${index} ${[...session.state.selection]}` };
  if (!figure) return session.isEditable ? moveSelected(session, by, options) : undefined;
  const points = pointsOf(figure).map((at, each) => (each === index ? plus(at, by) : at));
  session.change(`Move ${figure.title}`, (docs) => setCorners(docs, figure, points), options);
}

export function deleteCorner(session: MapSession, figure: Figure, index: number): void {
  const label = figure.outline === "dot" ? figure.title : `a corner of ${figure.title}`;
  if (session.change(`Delete ${label}`, (docs) => removeCorner(docs, figure, index)))
    session.set({ corner: undefined });
}

function deleteShapes(session: MapSession, figures: Figure[]): void {
  if (figures.length === 0) return;
  const label = `Delete ${describe(figures)}`;
  if (session.change(label, (docs) => removeShapes(docs, session.key, figures))) session.select([]);
}

/** Deletes the selected corner, or else the selected shapes. */
export function deleteSelected(session: MapSession): void {
  const corner = selectedCorner(session);
  if (corner?.[0].list) deleteCorner(session, ...corner);
  else if (session.isEditable) deleteShapes(session, ownSelected(session));
}

const copyableSelected = (session: MapSession) =>
  ownSelected(session).filter((figure) => figure.kind !== "bounds");

function copied(session: MapSession): Clipboard | undefined {
  const figures = copyableSelected(session);
  if (figures.length === 0) return undefined;
  const { scene, nodes } = session.state;
  const middle = midpoint(...(boxOfFigures(figures) ?? scene.bounds));
  return { shapes: copyShapes(scene, figures, nodes), middle };
}

/** Copies the selected shapes, and tells whether it did. */
export function copy(session: MapSession): boolean {
  const clipboard = copied(session);
  if (!clipboard) return false;
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(toPortable(clipboard)));
  } catch {
    session.showNotice("The browser has no room for so large a copy.", true);
    return false;
  }
  session.showNotice(`Copied ${pluralize(clipboard.shapes.length, "shape")}.`);
  return true;
}

export function cut(session: MapSession): void {
  if (copy(session)) deleteShapes(session, copyableSelected(session));
}

function addShifted(session: MapSession, verb: string, shapes: Shape[], by: Point): void {
  const moved = shapes.map((shape) =>
    movedShape({ ...shape, data: copyOf(shape.data) }, (at) => plus(at, by)),
  );
  addShapes(session, `${verb} ${pluralize(shapes.length, "shape")}`, moved);
}

/** Pastes round the pointer, or if that is off the map in the middle of the view. */
export function paste(session: MapSession): void {
  const text = localStorage.getItem(STORAGE_KEY);
  if (!text) return session.showNotice("No shape has been copied.", true);
  const { shapes, middle } = fromPortable<Clipboard>(JSON.parse(text));
  const { pointer, view } = session.state;
  const by = snapToGrid(minus(pointer?.at ?? view.center, middle), preferences().grid || 1);
  addShifted(session, "Paste", shapes, by);
}

export function duplicate(session: MapSession): void {
  const clipboard = copied(session);
  if (clipboard) addShifted(session, "Duplicate", clipboard.shapes, DUPLICATE_SHIFT);
}

/** Gives the other side of the map the selected shapes that it lacks. */
export function mirror(session: MapSession): void {
  const shapes = copied(session)?.shapes;
  if (!shapes) return;
  const images = mirrorImages(session.state.scene, shapes, preferences().mirror);
  if (images.length === 0) return session.showNotice("The other side has all of that already.");
  addShapes(session, `Mirror ${pluralize(images.length, "shape")}`, images);
}

export function selectAll(session: MapSession): void {
  const own = session.state.scene.figures.filter((each) => !each.isFromTiled && isShown(each));
  session.select(own.flatMap(({ id, kind }) => (kind === "bounds" ? [] : [id])));
}

/** Adds a node to the end of the level's tree, and starts the pick of the node's place. */
export function addNode(session: MapSession, form: Form): void {
  const node = structuredClone(form.template);
  for (const { name, shape, required } of form.fields) {
    if (required && shape.widget === "list" && shape.item.widget === "part")
      node[name] = structuredClone(initialValueOf(workspace().forms, shape));
  }
  const { key } = session;
  let path: Path = [];
  const add = (docs: Docs) => {
    path = addRule(docs[key]!.data, node, "last");
  };
  if (!session.change(`Add ${form.name}`, add)) return;
  const { name, shape } = requiredPlaceOf(form)!;
  const pick = { key, path: [...path, name], label: name, ...placeTypeOf(shape)! };
  session.open({ place: { key, path }, pick });
}
