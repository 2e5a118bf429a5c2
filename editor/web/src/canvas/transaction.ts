/** Collects one gesture's changes to a document, and applies them together. */

import type { Point } from "../graph/layout";
import { isEmpty, isObject, valueAt } from "../workspace/paths";
import type { Json, JsonObject, Path } from "../workspace/types";
import { type Graph, type CardItem, LOOSE_PATHS, type Port } from "./model";
import { entriesAt } from "./ports";

type MetaField = "at" | "shift" | "group";

/**
 * Returns what a card loses by leaving its place, to be kept under its `editor` while it is loose:
 * the times of its `clip`, and the `buff` whose values and keys it reads.
 */
export function originOf(data: JsonObject, item: CardItem): JsonObject {
  const origin: JsonObject = {};
  const port = item.parent;
  if (port?.owner.tracks && port.containerPath) {
    const times = entriesAt(data, port.containerPath).filter(([name]) => name !== "node");
    origin.clip = Object.fromEntries(times.filter(([, time]) => typeof time !== "object"));
  }
  const buff = port && buffAround(data, item.path);
  if (buff !== undefined && declaresNames(valueAt(data, ["buffs", buff]))) origin.buff = buff;
  return origin;
}

const declaresNames = (buff: Json | undefined) =>
  ["values", "blackboard"].some((field) => valueAt(buff, [field]));

/** Returns the id of the skill's buff that a path lies in, or that its loose card came from. */
export function buffAround(data: JsonObject, path: Path): string | undefined {
  const id = path[0] === "editor" ? valueAt(data, [...path.slice(0, 3), "editor", "buff"]) : null;
  return path[0] === "buffs" ? String(path[1]) : typeof id === "string" ? id : undefined;
}

/** Removes what `originOf` gave from a card's data, and returns the times of its clip. */
function takeOrigin(value: Json): Json | undefined {
  if (!isObject(value) || !isObject(value.editor)) return undefined;
  const { clip, buff, ...rest } = value.editor;
  if (clip === undefined && buff === undefined) return undefined;
  if (Object.keys(rest).length) value.editor = rest;
  else delete value.editor;
  return clip;
}

interface Location {
  container: Json | undefined;
  name: string | number;
}

function pathTo(data: Json, tracked: Json): Path | undefined {
  if (data === tracked) return [];
  if (typeof data !== "object" || data === null) return undefined;
  for (const [step, value] of Array.isArray(data) ? data.entries() : Object.entries(data)) {
    const rest = pathTo(value, tracked);
    if (rest) return [step, ...rest];
  }
  return undefined;
}

/**
 * One gesture's changes to a document.
 * Cards are named by their paths in the graph from before the gesture. To keep those paths valid,
 * every change that would shift a list's items is put off until `finish`.
 */
export class Transaction {
  /** The pending removals. With `above`, the container is removed too if it ends up empty. */
  private readonly removals: (Location & { above?: Location })[] = [];
  private readonly insertions: { list: Json[]; index: number; value: Json }[] = [];
  private readonly refilled: Location[] = [];

  constructor(
    readonly data: JsonObject,
    readonly graph: Graph,
  ) {}

  at(path: Path): Json | undefined {
    return valueAt(this.data, path);
  }

  /** Returns the mapping at a path, and creates it if need be. */
  ensureMapping(path: Path): JsonObject {
    let current = this.data;
    path.forEach((step, index) => {
      const existing = valueAt(current, [step]);
      const wantsList = typeof path[index + 1] === "number";
      if (wantsList ? !Array.isArray(existing) : !isObject(existing)) {
        // `editor` may be of any shape, so what somebody wrote there is kept under `was`.
        current[step] = wantsList ? [] : step === "editor" && existing ? { was: existing } : {};
      }
      current = current[step] as JsonObject;
    });
    return current;
  }

  ensureList(path: Path): Json[] {
    if (!Array.isArray(this.at(path))) this.ensureMapping(path.slice(0, -1))[path.at(-1)!] = [];
    return this.at(path) as Json[];
  }

  /** Sets or clears an entry of a card's `editor` data, and leaves no empty mapping behind. */
  setMeta(item: CardItem, name: MetaField, value: Point | string | undefined): void {
    if (!isObject(item.data) && (item.kind === "node" || item.kind === "effect")) return;
    if (value !== undefined) {
      const written = typeof value === "string" ? value : [value.x, value.y].map(Math.round);
      const meta = this.ensureMapping(item.metaPath);
      if (`${meta[name]}` !== `${written}`) meta[name] = written;
    } else if (this.at([...item.metaPath, name]) !== undefined) {
      delete this.ensureMapping(item.metaPath)[name];
      if (item.kind !== "note") this.prune(item.metaPath);
    }
  }

  private prune(path: Path): void {
    for (; path.includes("editor") && isEmpty(this.at(path)); path = path.slice(0, -1)) {
      if (typeof path.at(-1) === "number") break;
      delete this.ensureMapping(path.slice(0, -1))[path.at(-1)!];
    }
  }

  remove(path: Path, prunes = true): void {
    const above = prunes && path.length > 1 ? this.locationOf(path.slice(0, -1)) : undefined;
    this.removals.push({ ...this.locationOf(path), above });
  }

  private locationOf(path: Path): Location {
    return { container: this.at(path.slice(0, -1)), name: path.at(-1)! };
  }

  /** Removes a card and its subtree from their position, and returns the card's data. */
  detach(item: CardItem): Json {
    this.setMeta(item, "at", undefined);
    this.setMeta(item, "shift", undefined);
    const origin = originOf(this.graph.doc.data, item);
    if (isObject(item.data) && Object.keys(origin).length)
      Object.assign(this.ensureMapping(item.metaPath), origin);
    const port = item.parent;
    if (port?.containerPath && port.required && !port.many) this.remove(port.containerPath, false);
    else this.remove(item.path, !port?.required && !(port?.containerPath && !port.many));
    return this.at(item.path)!;
  }

  /** Inserts a value into a port: for a list, before the child at `index`. */
  insert(port: Port, value: Json, index = port.children.length): Json {
    const clip = takeOrigin(value);
    if (port.many) {
      this.insertions.push({ list: this.ensureList(port.path), index, value });
    } else {
      if (port.newContainer)
        this.ensureList(port.containerPath!.slice(0, -1)).push({
          ...(isObject(clip) ? clip : port.newContainer),
        });
      this.ensureMapping(port.path.slice(0, -1))[port.path.at(-1)!] = value;
      this.refilled.push(
        this.locationOf(port.path),
        this.locationOf(port.containerPath ?? port.path),
      );
    }
    return value;
  }

  /** Adds a node or an effect at a point of the canvas, connected to nothing. */
  addLoose(kind: "node" | "effect", value: Json, at: Point): Json {
    if (isObject(value)) {
      const kept = isObject(value.editor)
        ? value.editor
        : value.editor
          ? { was: value.editor }
          : {};
      value.editor = { ...kept, at: [Math.round(at.x), Math.round(at.y)] };
    }
    const list = this.ensureList(LOOSE_PATHS[kind]);
    this.insertions.push({ list, index: list.length, value });
    return value;
  }

  /** Applies the pending changes, and returns the paths where the `tracked` values ended up. */
  finish(tracked: Json[] = []): Path[] {
    const tombstone: JsonObject = {};
    const removals = this.removals.filter(
      ({ container, name }) =>
        !this.refilled.some((each) => each.container === container && each.name === name),
    );
    for (const { container, name } of removals) {
      if (Array.isArray(container)) container[name as number] = tombstone;
      else if (isObject(container)) delete container[name];
    }
    this.insertions
      .toReversed()
      .sort((a, b) => b.index - a.index)
      .forEach(({ list, index, value }) => list.splice(index, 0, value));
    for (const { container, above } of removals) {
      if (Array.isArray(container)) {
        for (let at; (at = container.indexOf(tombstone)) >= 0;) container.splice(at, 1);
      }
      if (above && isEmpty(container)) delete (above.container as JsonObject)[above.name];
    }
    if (removals.length) this.prune(["editor"]);
    return tracked.flatMap((value) => {
      const path = isObject(value) ? pathTo(this.data, value) : undefined;
      return path ? [path] : [];
    });
  }
}
