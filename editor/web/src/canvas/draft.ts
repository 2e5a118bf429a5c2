/** One gesture's changes to a document. */

import type { Point } from "../graph/layout";
import { isObject, valueAt } from "../workspace/paths";
import type { Json, JsonObject, Path } from "../workspace/types";
import { type Graph, type Item, LOOSE, type Port } from "./model";

type Name = "at" | "shift" | "group";

interface Spot {
  container: Json | undefined;
  name: string | number;
}

function pathTo(data: Json, wanted: Json): Path | undefined {
  if (data === wanted) return [];
  if (typeof data !== "object" || data === null) return undefined;
  for (const [step, value] of Array.isArray(data) ? data.entries() : Object.entries(data)) {
    const rest = pathTo(value, wanted);
    if (rest) return [step, ...rest];
  }
  return undefined;
}

const isEmpty = (data: Json | undefined) =>
  typeof data === "object" && data !== null && Object.keys(data).length === 0;

/**
 * Cards are named by their paths in the graph from before the gesture. So that those hold to its
 * end, all that would shift a list's items is put off until `finish`.
 */
export class Draft {
  /** With `above`, the container goes too if that empties it. */
  private readonly removals: (Spot & { above?: Spot })[] = [];
  private readonly insertions: { list: Json[]; index: number; value: Json }[] = [];
  private readonly refilled: Spot[] = [];

  constructor(
    readonly data: JsonObject,
    readonly graph: Graph,
  ) {}

  at(path: Path): Json | undefined {
    return valueAt(this.data, path);
  }

  /** The mapping at a path, made if need be. */
  mapping(path: Path): JsonObject {
    let holder = this.data;
    path.forEach((step, index) => {
      const there = valueAt(holder, [step]);
      const wantsList = typeof path[index + 1] === "number";
      if (wantsList ? !Array.isArray(there) : !isObject(there)) {
        // `editor` may be of any shape, and what somebody wrote there is theirs.
        holder[step] = wantsList ? [] : step === "editor" && there ? { was: there } : {};
      }
      holder = holder[step] as JsonObject;
    });
    return holder;
  }

  list(path: Path): Json[] {
    if (!Array.isArray(this.at(path))) this.mapping(path.slice(0, -1))[path.at(-1)!] = [];
    return this.at(path) as Json[];
  }

  /** Sets or clears a piece of a card's `editor` data, and leaves no empty mapping behind. */
  mark(item: Item, name: Name, value: Point | string | undefined): void {
    if (!isObject(item.data) && (item.kind === "node" || item.kind === "effect")) return;
    if (value !== undefined) {
      const written = typeof value === "string" ? value : [value.x, value.y].map(Math.round);
      const meta = this.mapping(item.metaPath);
      if (`${meta[name]}` !== `${written}`) meta[name] = written;
    } else if (this.at([...item.metaPath, name]) !== undefined) {
      delete this.mapping(item.metaPath)[name];
      if (item.kind !== "note") this.prune(item.metaPath);
    }
  }

  private prune(path: Path): void {
    for (; path.includes("editor") && isEmpty(this.at(path)); path = path.slice(0, -1)) {
      if (typeof path.at(-1) === "number") break;
      delete this.mapping(path.slice(0, -1))[path.at(-1)!];
    }
  }

  remove(path: Path, prunes = true): void {
    const above = prunes && path.length > 1 ? this.spot(path.slice(0, -1)) : undefined;
    this.removals.push({ ...this.spot(path), above });
  }

  private spot(path: Path): Spot {
    return { container: this.at(path.slice(0, -1)), name: path.at(-1)! };
  }

  /** Takes a card and its branch from where it stands, and gives its data. */
  take(item: Item): Json {
    this.mark(item, "at", undefined);
    this.mark(item, "shift", undefined);
    const port = item.parent;
    if (port?.holder && port.required && !port.many) this.remove(port.holder, false);
    else this.remove(item.path, !port?.required && !(port?.holder && !port.many));
    return this.at(item.path)!;
  }

  /** Into a port: for a list, before the child at `index`. */
  give(port: Port, value: Json, index = port.children.length): Json {
    if (port.many) {
      this.insertions.push({ list: this.list(port.path), index, value });
    } else {
      if (port.seed) this.list(port.holder!.slice(0, -1)).push({ ...port.seed });
      this.mapping(port.path.slice(0, -1))[port.path.at(-1)!] = value;
      this.refilled.push(this.spot(port.path), this.spot(port.holder ?? port.path));
    }
    return value;
  }

  /** Onto the ground, connected to nothing. */
  drop(kind: "node" | "effect", value: Json, at: Point): Json {
    if (isObject(value)) {
      const kept = isObject(value.editor)
        ? value.editor
        : value.editor
          ? { was: value.editor }
          : {};
      value.editor = { ...kept, at: [Math.round(at.x), Math.round(at.y)] };
    }
    const list = this.list(LOOSE[kind]);
    this.insertions.push({ list, index: list.length, value });
    return value;
  }

  /** Gives the paths at which the `wanted` values have ended up. */
  finish(wanted: Json[] = []): Path[] {
    const gone: JsonObject = {};
    const removals = this.removals.filter(
      ({ container, name }) =>
        !this.refilled.some((each) => each.container === container && each.name === name),
    );
    for (const { container, name } of removals) {
      if (Array.isArray(container)) container[name as number] = gone;
      else if (isObject(container)) delete container[name];
    }
    this.insertions
      .toReversed()
      .sort((a, b) => b.index - a.index)
      .forEach(({ list, index, value }) => list.splice(index, 0, value));
    for (const { container, above } of removals) {
      if (Array.isArray(container)) {
        for (let at; (at = container.indexOf(gone)) >= 0;) container.splice(at, 1);
      }
      if (above && isEmpty(container)) delete (above.container as JsonObject)[above.name];
    }
    if (removals.length) this.prune(["editor"]);
    return wanted.flatMap((value) => {
      const path = isObject(value) ? pathTo(this.data, value) : undefined;
      return path ? [path] : [];
    });
  }
}
