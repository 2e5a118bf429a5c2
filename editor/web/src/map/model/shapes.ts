/** Shapes that are in no level yet: just drawn, copied or mirrored. */

import { movedTo, toPlainPoint } from "../../forms/points";
import { midpoint } from "../../shell/points";
import { mapChildren } from "../../workspace/identity";
import { isObject, valueAt } from "../../workspace/paths";
import type { Json, JsonObject, Point } from "../../workspace/types";
import type { Figure } from "./figure";
import { type Box, minus, plus, tidy } from "./geometry";
import { type Collection, collectionOf, COLLECTIONS } from "./levelFigures";
import type { FoundNode } from "./placeFields";
import type { Scene } from "./scene";

export interface Shape {
  collection: Collection;
  /** The name of a region, route or unit. */
  name?: string;
  data: Json;
  /** For a gate: the node that closes it. */
  gate?: JsonObject;
}

export const MIRRORS = {
  "West and east": ([x, y]: Point): Point => [-x, y],
  "North and south": ([x, y]: Point): Point => [x, -y],
  "Half a turn": ([x, y]: Point): Point => [-x, -y],
  "Diagonal ╲": ([x, y]: Point): Point => [-y, -x],
  "Diagonal ╱": ([x, y]: Point): Point => [y, x],
};
export type Mirror = keyof typeof MIRRORS;

const TEAM_WORDS: Record<number, string> = { 1: "blue", 2: "red" };

export function mirrorPoint(at: Point, mirror: Mirror, bounds: Box): Point {
  const middle = midpoint(...bounds);
  return plus(middle, MIRRORS[mirror](minus(at, middle)));
}

/** Returns a name for a placed unit, such as `blue_tower`, that an expression can use. */
export function unitName(unit: string, team: number): string {
  return `${TEAM_WORDS[team] ?? "the"}_${unit.replace(/\W+/g, "_")}`;
}

/** Copies the level's own shapes among some figures. `nodes` are the level's nodes. */
export function copyShapes(scene: Scene, figures: Figure[], nodes: FoundNode[]): Shape[] {
  return figures.flatMap((figure) => {
    const collection = collectionOf(figure);
    if (!collection || figure.isFromTiled) return [];
    const step = figure.path.at(-1)!;
    const name = typeof step === "string" ? step : undefined;
    const closes = ({ data }: FoundNode) => data.type === "close_gate" && data.region === name;
    const node = figure.kind === "gate" ? nodes.find(closes)?.data : undefined;
    const gate = node && Object.fromEntries(Object.entries(node).filter(([f]) => f !== "editor"));
    const data = valueAt(scene.source.data, figure.path) ?? null;
    return [{ collection, name, data, gate }];
  });
}

function withPointsMoved(data: Json, move: (at: Point) => Point): Json {
  const at = toPlainPoint(data);
  if (at) return movedTo(data, tidy(move(at)));
  return Array.isArray(data) ? mapChildren(data, (item) => withPointsMoved(item, move)) : data;
}

/** Returns a shape with each of its points moved. */
export function movedShape(shape: Shape, move: (at: Point) => Point): Shape {
  const { data, collection } = shape;
  if (!isObject(data)) return { ...shape, data: withPointsMoved(data, move) };
  const placed = collection === "unit" ? { ...data, at: data.at ?? [0, 0] } : data;
  const moved = (value: Json, name: string | number) =>
    name === "at" || name === "points" ? withPointsMoved(value, move) : value;
  return { ...shape, data: mapChildren(placed, moved) };
}

/** Swaps the words of a name that tell the two sides apart, as in `blue_top` and `red_top`. */
function mirroredName(name: string, mirror: Mirror): string {
  const pairs = [["blue", "red"]];
  const [x, y] = MIRRORS[mirror]([1, 2]);
  if (x === -1) pairs.push(["west", "east"], ["left", "right"]);
  if (y === -2) pairs.push(["north", "south"]);
  const swap = (word: string) =>
    pairs.find((pair) => pair.includes(word))?.find((each) => each !== word) ?? word;
  return name.split("_").map(swap).join("_");
}

/** Returns a shape as the other side has it, with teams 1 and 2 swapped. */
export function mirroredShape(shape: Shape, mirror: Mirror, bounds: Box): Shape {
  const move = (at: Point) => mirrorPoint(at, mirror, bounds);
  // A clone has no ids, so comments about one side of the map don't go to the other.
  const moved = movedShape(structuredClone(shape), move);
  const name = shape.name && mirroredName(shape.name, mirror);
  if (!isObject(moved.data) || !["seat", "unit"].includes(shape.collection))
    return { ...moved, name };
  const data = { ...moved.data };
  const team = data.team ?? 1;
  if (team === 1 || team === 2) data.team = 3 - team;
  if (isObject(data.blackboard)) {
    const keys = Object.entries(data.blackboard);
    data.blackboard = Object.fromEntries(keys.map(([key, v]) => [key, withPointsMoved(v, move)]));
  }
  return { ...moved, name, data };
}

/** Returns text that is the same for two shapes which cover the same ground in the same way. */
function footprintOf({ collection, data }: Shape): string {
  const field = (name: string) => valueAt(data, [name]);
  const written = isObject(data) ? (field("points") ?? [field("at") ?? [0, 0]]) : data;
  const points = (Array.isArray(written) ? written : []).map((each) => `${toPlainPoint(each)}`);
  // A route that runs the other way is another route.
  if (collection !== "route") points.sort();
  return JSON.stringify([collection, points, field("radius"), field("look"), field("width")]);
}

/** Mirrors shapes, and leaves out those whose image is among them or in the level already. */
export function mirrorImages(scene: Scene, shapes: Shape[], mirror: Mirror): Shape[] {
  const there = new Set([...copyShapes(scene, scene.figures, []), ...shapes].map(footprintOf));
  const images = shapes.map((shape) => mirroredShape(shape, mirror, scene.bounds));
  return images.filter((image) => !there.has(footprintOf(image)));
}

/** Gives each shape whose name is taken the next free number. */
export function withFreeNames(scene: Scene, level: JsonObject, shapes: Shape[]): Shape[] {
  const taken = new Set(scene.figures.map((figure) => figure.path.join("/")));
  // A unit's name is a level key.
  for (const field of ["blackboard", "unit_blackboard", "values"]) {
    for (const name of Object.keys(level[field] ?? {})) taken.add(`units/${name}`);
  }
  return shapes.map((shape) => {
    if (shape.name === undefined) return shape;
    const pathOf = (name: string) => [...COLLECTIONS[shape.collection], name].join("/");
    const stem = shape.name.replace(/_\d+$/, "");
    let name = shape.name;
    for (let number = 2; taken.has(pathOf(name)); number++) name = `${stem}_${number}`;
    taken.add(pathOf(name));
    return { ...shape, name };
  });
}
