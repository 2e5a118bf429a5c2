/** Copies of cards, which outlast a change of document or of tab. */

import { boundsOf, type Point, type Rect } from "../graph/layout";
import { isObject, valueAt } from "../workspace/paths";
import type { Forms, Json, JsonObject, Path } from "../workspace/types";
import type { Draft } from "./draft";
import { addBuff, addNote, freshName, groupOf, headOf } from "./edits";
import { branchOf, type Graph, type Item } from "./model";
import { entriesAt } from "./ports";

const STORAGE_KEY = "tickwood.canvas.clipboard";
const DECLARING = ["values", "blackboard"];

interface Copied {
  kind: "node" | "effect" | "buff" | "note";
  data: JsonObject;
  buff?: string;
  /** From the top middle of all that was copied. */
  offset: Point;
  /** The places within `data` that name a buff, and those that name a group. */
  buffNames: Path[];
  groupNames: Path[];
}

export interface Clipping {
  cards: Copied[];
  /** The values and keys that the cards read, for a document that lacks them. */
  declared: [field: string, name: string, value: Json][];
}

function wordsIn(data: Json): string[] {
  if (typeof data === "string") return data.match(/[\p{L}\p{N}_]+/gu) ?? [];
  if (typeof data !== "object" || data === null) return [];
  return Object.entries(data).flatMap(([name, value]) =>
    name === "type" || name === "editor" ? [] : wordsIn(value),
  );
}

function write(data: Json, path: Path, value: Json | undefined): void {
  const holder = valueAt(data, path.slice(0, -1));
  if (typeof holder !== "object" || holder === null) return;
  if (value !== undefined) (holder as JsonObject)[path.at(-1)!] = value;
  else delete (holder as JsonObject)[path.at(-1)!];
  if (path.at(-2) === "editor" && !Object.keys(holder).length) {
    write(data, path.slice(0, -1), undefined);
  }
}

export function clip(graph: Graph, places: Map<string, Rect>, tops: Item[]): Clipping {
  const items = tops.filter((item) => isObject(item.data) && item.kind !== "document");
  const all = new Set(items.flatMap(branchOf));
  const origin = headOf(boundsOf(items.map((item) => places.get(item.id)!)));
  const cards = items.map((item): Copied => {
    const data = structuredClone(item.data) as JsonObject;
    const within = (path: Path) => path.slice(item.path.length);
    const [buffNames, groupNames]: [Path[], Path[]] = [[], []];
    for (const each of branchOf(item)) {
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
    const { x, y } = headOf(places.get(item.id)!);
    const offset = { x: x - origin.x, y: y - origin.y };
    return {
      kind: item.kind as Copied["kind"],
      data,
      buff: item.buff,
      offset,
      buffNames,
      groupNames,
    };
  });
  const words = new Set(cards.flatMap((card) => wordsIn(card.data)));
  const declared = DECLARING.flatMap((field) =>
    entriesAt(graph.doc.data, [field])
      .filter(([name]) => words.has(name))
      .map(([name, value]): Clipping["declared"][number] => [field, name, value]),
  );
  return { cards, declared };
}

export function keep(clipping: Clipping): void {
  localStorage.setItem(STORAGE_KEY, JSON.stringify(clipping));
}

export function kept(): Clipping | undefined {
  const text = localStorage.getItem(STORAGE_KEY);
  return text ? (JSON.parse(text) as Clipping) : undefined;
}

/** Gives copied buffs and groups names of their own, which the other copies then use. */
export function renamed(clipping: Clipping, graph: Graph, isBuff: (id: string) => boolean) {
  const cards = structuredClone(clipping.cards);
  const ids = new Map<Json | undefined, string>();
  for (const card of cards) {
    if (card.buff === undefined) continue;
    const id = freshName(card.buff, (name) => isBuff(name) || [...ids.values()].includes(name));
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
        freshName(`${valueAt(data, path)}`, (name) => graph.groups.has(name), " "),
      );
    }
  }
  return cards;
}

export function putDown(draft: Draft, card: Copied, { x, y }: Point): Json {
  const at = { x: x + card.offset.x, y: y + card.offset.y };
  if (card.kind === "note") return addNote(draft, card.data, at);
  if (card.kind === "buff") return addBuff(draft, card.buff!, card.data, at);
  return draft.drop(card.kind, card.data, at);
}

/** Gives the names that it had to declare. */
export function declare(draft: Draft, forms: Forms, { declared }: Clipping): string[] {
  const { fields } = forms.documents[draft.graph.doc.kind];
  return declared.flatMap(([field, name, value]) => {
    const isKnown = DECLARING.some((each) => draft.at([each, name]) !== undefined);
    if (isKnown || !fields.some((each) => each.name === field)) return [];
    draft.mapping([field])[name] = structuredClone(value);
    return [name];
  });
}
