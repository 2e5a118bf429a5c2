/**
 * Edits a document from the canvas: attaches, connects, moves and removes cards.
 * The edits that add or move cards return the cards' data.
 */

import type { Point, Rect } from "../graph/layout";
import { isObject, locate, valueAt } from "../workspace/paths";
import type { Docs, Json, JsonObject } from "../workspace/types";
import { type Arrangement, centreX } from "./arrange";
import type { Transaction } from "./transaction";
import {
  subtreeOf,
  childrenOf,
  isOnClient,
  type CardItem,
  selfAndAncestors,
  NOTES_PATH,
  type Port,
} from "./model";
import { entriesAt, listAt, type BuffReference } from "./ports";
import { type Clip, type TimeField, writeTime } from "./timeline";

type Rects = Map<string, Rect>;

export const isNodeOrEffect = (item: CardItem): item is CardItem & { kind: "node" | "effect" } =>
  item.kind === "node" || item.kind === "effect";
/**
 * Tells whether a card can be deleted.
 * The document's own card, its trees' entry cards and external buffs only show what is there.
 */
export const isRemovable = (item: CardItem) =>
  isNodeOrEffect(item) || item.kind === "note" || (item.kind === "buff" && item.path.length > 0);
export const topCentreOf = (rect: Rect): Point => ({ x: centreX(rect), y: rect.y });

/** Returns why a card cannot be connected to a port, or undefined if it can. */
export function whyNotConnect(port: Port, item: CardItem): string | undefined {
  const { title } = item.content;
  if (item.kind !== port.takes) {
    const wanted = port.takes === "node" ? "a node" : "a buff's effect";
    const given = { node: "a node", effect: "an effect" }[item.kind as string] ?? "not one";
    return `${port.label} takes ${wanted}, and ${title} is ${given}.`;
  }
  if (selfAndAncestors(port.owner).includes(item)) return `${title} cannot run below itself.`;
  const onServer =
    isOnClient(port) && subtreeOf(item).find((each) => each.form?.onClient === false);
  if (onServer) return `${onServer.content.title} acts on the game, which a client's tree cannot.`;
  return undefined;
}

/** Returns why a card cannot refer to a buff, or undefined if it can. */
export function whyNotLink(docs: Docs, from: CardItem, buff: string): string | undefined {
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

/** Returns the index among a port's children for a card at the horizontal position `x`. */
export function indexAt(port: Port, rects: Rects, x: number): number {
  return port.children.filter((child) => centreX(rects.get(child.id)!) < x).length;
}

/** Inserts a value into a port. A child that it displaces is kept as a loose card. */
export function attach(
  tx: Transaction,
  rects: Rects,
  port: Port,
  value: Json,
  index?: number,
): Json {
  const [displaced] = port.many ? [] : port.children;
  if (displaced) {
    const rect = rects.get(displaced.id)!;
    const at = { x: centreX(rect) + rect.width + 60, y: rect.y + 40 };
    tx.addLoose(port.takes, tx.detach(displaced), at);
  }
  return tx.insert(port, value, index);
}

/** Moves a card into a port, at the index that its position gives. */
export function connect(tx: Transaction, rects: Rects, port: Port, item: CardItem): Json {
  if (item.parent === port) return tx.at(item.path)!;
  const index = indexAt(port, rects, centreX(rects.get(item.id)!));
  return attach(tx, rects, port, tx.detach(item), index);
}

/** Takes a card out of its port, and keeps it as a loose card. */
export function disconnect(tx: Transaction, rects: Rects, item: CardItem): Json {
  const { x, y } = topCentreOf(rects.get(item.id)!);
  // Put the card below all that was beside it, since its siblings now close the gap.
  const beside = childrenOf(item.parent!.owner).filter((each) => each !== item);
  const siblingRects = beside.flatMap(subtreeOf).map((each) => rects.get(each.id)!);
  const below = Math.max(y, ...siblingRects.map((rect) => rect.y + rect.height)) + 40;
  return tx.addLoose(item.parent!.takes, tx.detach(item), { x, y: below });
}

export function addReference(
  tx: Transaction,
  from: CardItem,
  reference: BuffReference,
  id: string,
): void {
  if (reference.ids.includes(id)) return;
  if (reference.many) tx.ensureList([...from.path, reference.field]).push(id);
  else tx.ensureMapping(from.path)[reference.field] = id;
}

export function removeReference(
  tx: Transaction,
  from: CardItem,
  reference: BuffReference,
  id: string,
): void {
  const path = [...from.path, reference.field];
  if (!reference.many) tx.remove(path);
  listAt(tx.data, path).forEach((each, at) => each === id && tx.remove([...path, at]));
}

/** Removes a card with its subtree, and for a buff the links to it. */
export function remove(tx: Transaction, item: CardItem): void {
  tx.detach(item);
  if (item.buff === undefined) return;
  // A node that needs the buff stays, with a fault. A link to the buff is only an edge, and goes.
  for (const from of tx.graph.items.values()) {
    for (const each of from.references) if (each.many) removeReference(tx, from, each, item.buff);
  }
}

/** Removes one card. Its children take its place if they fit, and else become loose cards. */
export function removeKeepingChildren(tx: Transaction, rects: Rects, item: CardItem): Json[] {
  const port = item.parent;
  const children = childrenOf(item).filter(isNodeOrEffect);
  const fit = port && children.every((each) => each.kind === port.takes);
  const kept = children.map((child) => {
    const value = tx.detach(child);
    return fit && (port.many || children.length === 1)
      ? () => tx.insert(port, value, port.children.indexOf(item))
      : () => tx.addLoose(child.kind, value, topCentreOf(rects.get(child.id)!));
  });
  tx.detach(item);
  return kept.map((keep) => keep());
}

/** Returns a port's children from left to right, once some of them have moved by `dx`. */
export function orderAfter(port: Port, rects: Rects, moved: Set<CardItem>, dx: number): CardItem[] {
  const xOf = (item: CardItem) => centreX(rects.get(item.id)!) + (moved.has(item) ? dx : 0);
  return port.children.toSorted((a, b) => xOf(a) - xOf(b));
}

const SNAP_BACK_PX = 4;

/**
 * Moves cards, and stores their new positions.
 * A card that passes a sibling takes its new place in the list, and nothing else is written.
 */
export function move(
  tx: Transaction,
  { rects, shifts }: Arrangement,
  roots: CardItem[],
  by: Point,
): void {
  const moved = new Set(roots);
  for (const root of roots.filter((item) => !item.parent)) {
    const { x, y } = topCentreOf(rects.get(root.id)!);
    tx.setMeta(root, "at", { x: x + by.x, y: y + by.y });
  }
  for (const port of new Set(roots.flatMap((item) => item.parent ?? []))) {
    const order = orderAfter(port, rects, moved, by.x);
    const isReordered = order.some((item, index) => item !== port.children[index]);
    for (const child of port.children) {
      const { x, y } = shifts.get(child.id)!;
      const shift = moved.has(child) ? { x: x + by.x, y: y + by.y } : { x, y };
      const isUnshifted =
        isReordered || Math.max(Math.abs(shift.x), Math.abs(shift.y)) < SNAP_BACK_PX;
      tx.setMeta(child, "shift", isUnshifted ? undefined : shift);
    }
    if (isReordered) {
      for (const child of order) tx.insert(port, tx.detach(child), 0);
    }
  }
}

/** Clears every stored position, so that the automatic layout applies again. */
export function clearPositions(tx: Transaction): void {
  for (const item of tx.graph.items.values()) {
    tx.setMeta(item, "at", undefined);
    tx.setMeta(item, "shift", undefined);
  }
  // Also clear stale entries, such as that of an external buff which nothing names any more.
  for (const [name, card] of entriesAt(tx.data, ["editor", "cards"])) {
    if (valueAt(card, ["at"])) tx.remove(["editor", "cards", name]);
  }
}

const positionData = (at?: Point): JsonObject => (at ? { at: [at.x, at.y].map(Math.round) } : {});

export function addNote(tx: Transaction, note: JsonObject, at: Point): Json {
  const value = { ...note, ...positionData(at) };
  tx.ensureList(NOTES_PATH).push(value);
  return value;
}

export function addBuff(tx: Transaction, id: string, buff: JsonObject, at?: Point): Json {
  const editor = { ...(isObject(buff.editor) ? buff.editor : {}), ...positionData(at) };
  const value = Object.keys(editor).length ? { ...buff, editor } : buff;
  tx.ensureMapping(["buffs"])[id] = value;
  return value;
}

export interface ClipChange extends Partial<Record<TimeField, number>> {
  track?: number;
}

/**
 * Changes a clip's times or track, or without a clip the timeline's own length.
 * Returns a message for each expression that was replaced.
 */
export function retime(
  tx: Transaction,
  item: CardItem,
  clip: Clip | null,
  change: ClipChange,
): string[] {
  const clipsOf = (track: number) => [...item.path, "tracks", track, "clips"];
  const path = clip ? [...clipsOf(clip.track), clip.index] : item.path;
  const data = tx.ensureMapping(path);
  const before = clip ?? { at: 0, length: item.tracks!.length };
  const replaced = (["at", "length"] as const).flatMap((time) => {
    const ticks = change[time];
    if (ticks === undefined || ticks === before[time]) return [];
    return writeTime(data, time, ticks, item.tracks!.rate) ?? [];
  });
  if (clip && change.track !== undefined && change.track !== clip.track) {
    tx.ensureList(clipsOf(change.track)).push(data);
    tx.remove(path, false);
  }
  return replaced;
}

export function groupOf(data: Json | undefined, item: CardItem): string | undefined {
  const name = valueAt(data, [...item.metaPath, "group"]);
  return typeof name === "string" ? name : undefined;
}
