/** Copies and pastes cards through a clipboard that outlasts a change of document or tab. */

import { asMapping } from "../forms/binding";
import { unusedName } from "../forms/literals";
import { boundsOf, type Point, type Rect } from "../graph/layout";
import {
  cloneWithIds,
  copyOf,
  toPortable,
  type Portable,
  fromPortable,
} from "../workspace/identity";
import { isObject, valueAt } from "../workspace/paths";
import type { Json, JsonObject, Path } from "../workspace/types";
import { type Declaration, declarationsRead, type PackState } from "./declarations";
import { buffAround, originOf, type Transaction } from "./transaction";
import { addBuff, addNote, groupOf, topCentreOf } from "./edits";
import { subtreeOf, type Graph, type CardItem } from "./model";

const STORAGE_KEY = "tickwood.canvas.clipboard.2";

interface CopiedCard {
  kind: "node" | "effect" | "buff" | "note";
  data: JsonObject;
  buff?: string;
  /** The card's offset from the top middle of all that was copied. */
  offset: Point;
  /** The paths within `data` that name a buff, and those that name a group. */
  buffNames: Path[];
  groupNames: Path[];
  /** The values, keys and events that the card reads. */
  reads: Declaration[];
}

export interface ClipboardData {
  cards: CopiedCard[];
}

function write(data: Json, path: Path, value: Json | undefined): void {
  const container = valueAt(data, path.slice(0, -1));
  if (typeof container !== "object" || container === null) return;
  if (value !== undefined) (container as JsonObject)[path.at(-1)!] = value;
  else delete (container as JsonObject)[path.at(-1)!];
  if (path.at(-2) === "editor" && !Object.keys(container).length) {
    write(data, path.slice(0, -1), undefined);
  }
}

/** Copies cards with their subtrees, and the declarations that they read. */
export function copyCards(
  state: PackState,
  graph: Graph,
  rects: Map<string, Rect>,
  roots: CardItem[],
): ClipboardData {
  const items = roots.filter((item) => isObject(item.data) && item.kind !== "document");
  const all = new Set(items.flatMap(subtreeOf));
  const top = topCentreOf(boundsOf(items.map((item) => rects.get(item.id)!)));
  const cards = items.map((item): CopiedCard => {
    const data = cloneWithIds(item.data as JsonObject);
    const within = (path: Path) => path.slice(item.path.length);
    const [buffNames, groupNames]: [Path[], Path[]] = [[], []];
    for (const each of subtreeOf(item)) {
      for (const { field, many } of each.references) {
        const path = within([...each.path, field]);
        const written = valueAt(data, path);
        buffNames.push(
          ...(many && Array.isArray(written) ? written.map((_, at) => [...path, at]) : [path]),
        );
      }
      const group = groupOf(graph.doc.data, each);
      if (group === undefined) continue;
      const path = within([...each.metaPath, "group"]);
      if (graph.groups.get(group)!.every((member) => all.has(member))) groupNames.push(path);
      else write(data, path, undefined);
    }
    for (const name of ["at", "shift"]) write(data, within([...item.metaPath, name]), undefined);
    if (item.kind === "buff") for (const name of ["kind", "id"]) delete data[name];
    const origin = originOf(graph.doc.data, item);
    if (Object.keys(origin).length) data.editor = { ...asMapping(data.editor), ...origin };
    const scope = {
      doc: graph.doc,
      buff: item.kind === "buff" ? undefined : buffAround(graph.doc.data, item.path),
    };
    const { x, y } = topCentreOf(rects.get(item.id)!);
    const offset = { x: x - top.x, y: y - top.y };
    return {
      kind: item.kind as CopiedCard["kind"],
      data,
      buff: item.buff,
      offset,
      buffNames,
      groupNames,
      reads: declarationsRead(state, scope, item),
    };
  });
  return { cards };
}

export function save(copied: ClipboardData): void {
  localStorage.setItem(STORAGE_KEY, JSON.stringify(toPortable(copied)));
}

export function load(): ClipboardData | undefined {
  const text = localStorage.getItem(STORAGE_KEY);
  return text ? fromPortable(JSON.parse(text) as Portable<ClipboardData>) : undefined;
}

/**
 * Returns the copied cards with unused names for their buffs and groups.
 * The other copied cards then use those names.
 */
export function withUnusedNames(
  copied: ClipboardData,
  graph: Graph,
  isBuff: (id: string) => boolean,
) {
  const cards = copied.cards.map((card) => ({ ...card, data: copyOf(card.data) }));
  const ids = new Map<Json | undefined, string>();
  for (const card of cards) {
    if (card.buff === undefined) continue;
    const id = unusedName(card.buff, (name) => isBuff(name) || [...ids.values()].includes(name));
    ids.set(card.buff, id);
    card.buff = id;
  }
  for (const { data, buffNames, groupNames } of cards) {
    for (const path of buffNames) {
      const id = ids.get(valueAt(data, path));
      if (id !== undefined) write(data, path, id);
    }
    for (const path of groupNames) {
      write(
        data,
        path,
        unusedName(`${valueAt(data, path)}`, (name) => graph.groups.has(name), " "),
      );
    }
  }
  return cards;
}

/** Makes a copied card forget the buff that it came from, once what it reads has come along. */
export function leaveBuff({ data }: CopiedCard): void {
  write(data, ["editor", "buff"], undefined);
}

/** Adds a copied card to the document, connected to nothing. */
export function pasteCard(tx: Transaction, card: CopiedCard, { x, y }: Point): Json {
  const at = { x: x + card.offset.x, y: y + card.offset.y };
  if (card.kind === "note") return addNote(tx, card.data, at);
  if (card.kind === "buff") return addBuff(tx, card.buff!, card.data, at);
  return tx.addLoose(card.kind, card.data, at);
}
