/** What gestures do to a document. Those that make or move cards give their data, to be selected. */

import type { Point, Rect } from "../graph/layout";
import { isObject, locate, valueAt } from "../workspace/paths";
import type { Docs, Json, JsonObject } from "../workspace/types";
import { type Arrangement, middleOf } from "./arrange";
import type { Draft } from "./draft";
import { branchOf, childrenOf, isOnClient, type Item, lineOf, NOTES, type Port } from "./model";
import { entriesAt, listAt, type Reference } from "./ports";
import { type Clip, type Time, writeTime } from "./timeline";

type Places = Map<string, Rect>;

export const isBranch = (item: Item): item is Item & { kind: "node" | "effect" } =>
  item.kind === "node" || item.kind === "effect";
/** The document's own card, the heads of its trees and far buffs only show what is there. */
export const isRemovable = (item: Item) =>
  isBranch(item) || item.kind === "note" || (item.kind === "buff" && item.path.length > 0);
export const headOf = (rect: Rect): Point => ({ x: middleOf(rect), y: rect.y });

export function freshName(stem: string, isTaken: (name: string) => boolean, joint = "_"): string {
  let name = stem;
  for (let number = 2; isTaken(name); number++) name = `${stem}${joint}${number}`;
  return name;
}

export function whyNotConnect(port: Port, item: Item): string | undefined {
  const { title } = item.face;
  if (item.kind !== port.takes) {
    const wanted = port.takes === "node" ? "a node" : "a buff's effect";
    const given = { node: "a node", effect: "an effect" }[item.kind as string] ?? "not one";
    return `${port.label} takes ${wanted}, and ${title} is ${given}.`;
  }
  if (lineOf(port.owner).includes(item)) return `${title} cannot run below itself.`;
  const onServer = isOnClient(port) && branchOf(item).find((each) => each.form?.onClient === false);
  if (onServer) return `${onServer.face.title} acts on the game, which a client's tree cannot.`;
  return undefined;
}

export function whyNotRefer(docs: Docs, from: Item, buff: string): string | undefined {
  if (from.buff === undefined) return undefined;
  const reached = new Set([buff]);
  for (const id of reached) {
    const place = locate(docs, "buff", id);
    const links = place ? listAt(docs[place.key]!.data, [...place.path, "links"]) : [];
    for (const link of links) reached.add(`${link}`);
  }
  return reached.has(from.buff)
    ? `Links cannot form a cycle, and ${from.buff} would apply itself.`
    : undefined;
}

/** Among a port's children, by how far to the right it is. */
export function indexAt(port: Port, places: Places, x: number): number {
  return port.children.filter((child) => middleOf(places.get(child.id)!) < x).length;
}

/** A child that has to give way is kept, on the ground. */
export function attach(
  draft: Draft,
  places: Places,
  port: Port,
  value: Json,
  index?: number,
): Json {
  const [ousted] = port.many ? [] : port.children;
  if (ousted) {
    const rect = places.get(ousted.id)!;
    const at = { x: middleOf(rect) + rect.width + 60, y: rect.y + 40 };
    draft.drop(port.takes, draft.take(ousted), at);
  }
  return draft.give(port, value, index);
}

export function connect(draft: Draft, places: Places, port: Port, item: Item): Json {
  if (item.parent === port) return draft.at(item.path)!;
  const index = indexAt(port, places, middleOf(places.get(item.id)!));
  return attach(draft, places, port, draft.take(item), index);
}

export function disconnect(draft: Draft, places: Places, item: Item): Json {
  const { x, y } = headOf(places.get(item.id)!);
  // Below all that was beside it, since its siblings now close the gap.
  const beside = childrenOf(item.parent!.owner).filter((each) => each !== item);
  const rects = beside.flatMap(branchOf).map((each) => places.get(each.id)!);
  const below = Math.max(y, ...rects.map((rect) => rect.y + rect.height)) + 40;
  return draft.drop(item.parent!.takes, draft.take(item), { x, y: below });
}

export function refer(draft: Draft, from: Item, reference: Reference, id: string): void {
  if (reference.ids.includes(id)) return;
  if (reference.many) draft.list([...from.path, reference.field]).push(id);
  else draft.mapping(from.path)[reference.field] = id;
}

export function unrefer(draft: Draft, from: Item, reference: Reference, id: string): void {
  const path = [...from.path, reference.field];
  if (!reference.many) draft.remove(path);
  listAt(draft.data, path).forEach((each, at) => each === id && draft.remove([...path, at]));
}

export function remove(draft: Draft, item: Item): void {
  draft.take(item);
  if (item.buff === undefined) return;
  // A node that needs the buff stays, with a fault. A link to it is only an edge, and goes.
  for (const from of draft.graph.items.values()) {
    for (const each of from.references) if (each.many) unrefer(draft, from, each, item.buff);
  }
}

/** Removes one card. Its children take its place if they fit there, and else stay on the ground. */
export function dissolve(draft: Draft, places: Places, item: Item): Json[] {
  const port = item.parent;
  const children = childrenOf(item).filter(isBranch);
  const fit = port && children.every((each) => each.kind === port.takes);
  const kept = children.map((child) => {
    const value = draft.take(child);
    return fit && (port.many || children.length === 1)
      ? () => draft.give(port, value, port.children.indexOf(item))
      : () => draft.drop(child.kind, value, headOf(places.get(child.id)!));
  });
  draft.take(item);
  return kept.map((keep) => keep());
}

/** A port's children from left to right, once some of them have moved by `dx`. */
export function orderAfter(port: Port, places: Places, moved: Set<Item>, dx: number): Item[] {
  const xOf = (item: Item) => middleOf(places.get(item.id)!) + (moved.has(item) ? dx : 0);
  return port.children.toSorted((a, b) => xOf(a) - xOf(b));
}

const SNAP_HOME = 4;

/** A card that passes a sibling takes its new place in the row, and nothing else is written. */
export function move(draft: Draft, { places, shifts }: Arrangement, tops: Item[], by: Point): void {
  const moved = new Set(tops);
  for (const root of tops.filter((item) => !item.parent)) {
    const { x, y } = headOf(places.get(root.id)!);
    draft.mark(root, "at", { x: x + by.x, y: y + by.y });
  }
  for (const port of new Set(tops.flatMap((item) => item.parent ?? []))) {
    const order = orderAfter(port, places, moved, by.x);
    const isReordered = order.some((item, index) => item !== port.children[index]);
    for (const child of port.children) {
      const { x, y } = shifts.get(child.id)!;
      const shift = moved.has(child) ? { x: x + by.x, y: y + by.y } : { x, y };
      const isHome = isReordered || Math.max(Math.abs(shift.x), Math.abs(shift.y)) < SNAP_HOME;
      draft.mark(child, "shift", isHome ? undefined : shift);
    }
    if (isReordered) {
      for (const child of order) draft.give(port, draft.take(child), 0);
    }
  }
}

export function forgetPlaces(draft: Draft): void {
  for (const item of draft.graph.items.values()) {
    draft.mark(item, "at", undefined);
    draft.mark(item, "shift", undefined);
  }
  // Such as the place of a far buff that nothing names any more.
  for (const [name, card] of entriesAt(draft.data, ["editor", "cards"])) {
    if (valueAt(card, ["at"])) draft.remove(["editor", "cards", name]);
  }
}

const placed = (at?: Point): JsonObject => (at ? { at: [at.x, at.y].map(Math.round) } : {});

export function addNote(draft: Draft, note: JsonObject, at: Point): Json {
  const value = { ...note, ...placed(at) };
  draft.list(NOTES).push(value);
  return value;
}

export function addBuff(draft: Draft, id: string, buff: JsonObject, at?: Point): Json {
  const editor = { ...(isObject(buff.editor) ? buff.editor : {}), ...placed(at) };
  const value = Object.keys(editor).length ? { ...buff, editor } : buff;
  draft.mapping(["buffs"])[id] = value;
  return value;
}

export interface ClipChange extends Partial<Record<Time, number>> {
  track?: number;
}

/** Without a clip, it is the timeline's own length. Gives word of each expression replaced. */
export function retime(draft: Draft, item: Item, clip: Clip | null, change: ClipChange): string[] {
  const clipsOf = (track: number) => [...item.path, "tracks", track, "clips"];
  const path = clip ? [...clipsOf(clip.track), clip.index] : item.path;
  const data = draft.mapping(path);
  const before = clip ?? { at: 0, length: item.tracks!.length };
  const replaced = (["at", "length"] as const).flatMap((time) => {
    const ticks = change[time];
    if (ticks === undefined || ticks === before[time]) return [];
    return writeTime(data, time, ticks, item.tracks!.rate) ?? [];
  });
  if (clip && change.track !== undefined && change.track !== clip.track) {
    draft.list(clipsOf(change.track)).push(data);
    draft.remove(path, false);
  }
  return replaced;
}

export function groupOf(data: Json | undefined, item: Item): string | undefined {
  const name = valueAt(data, [...item.metaPath, "group"]);
  return typeof name === "string" ? name : undefined;
}
