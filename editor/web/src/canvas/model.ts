/** A document as cards. The document stays the only truth: this is made anew after each edit. */

import { formOfShape } from "../forms/schemes";
import { type Face, faceOf, textWidth } from "../graph/face";
import { docLink } from "../pack/links";
import { findDoc, locate, startsWith, valueAt } from "../workspace/paths";
import type { Doc, Docs, Form, Forms, Json, Path } from "../workspace/types";
import { buffFace, documentFace, nodeFace, textAt } from "./facts";
import { entriesAt, listAt, type Reference, referencesOf, type Slot, slotsOf } from "./ports";
import { DEFAULT_TICK_RATE, hasTracks, type Tracks, tracksOf } from "./timeline";

/** An `entry` heads one of the document's trees, and a `far` buff is defined elsewhere. */
export type ItemKind = "document" | "entry" | "node" | "effect" | "buff" | "far" | "note";

export interface Port extends Slot {
  id: string;
  owner: Item;
  children: Item[];
  /** Empty and optional, so it is offered only while its card is selected. */
  isSpare: boolean;
}

export interface Item {
  id: string;
  kind: ItemKind;
  path: Path;
  /** Of the mapping that holds its `at`, `shift` and `group`. */
  metaPath: Path;
  data: Json;
  form?: Form;
  face: Face;
  ports: Port[];
  references: Reference[];
  parent?: Port;
  tracks?: Tracks;
  /** The id of a buff, near or far. */
  buff?: string;
  width: number;
  height: number;
}

export interface Graph {
  doc: Doc;
  /** Parents before their children. */
  items: Map<string, Item>;
  roots: Item[];
  buffs: Map<string, Item>;
  groups: Map<string, Item[]>;
}

export const LOOSE = { node: ["editor", "loose"], effect: ["editor", "loose_effects"] } as const;
export const NOTES = ["editor", "notes"] as const;
export const PORT_ROW_HEIGHT = 18;

/** Safe within a CSS selector, where React Flow puts it. */
export function idOf(path: Path): string {
  const escape = (step: string | number) =>
    `${step}`.replace(/[%/"\\\s]/g, (letter) => `%${letter.charCodeAt(0)};`);
  return `/${path.map(escape).join("/")}`;
}

export const childrenOf = (item: Item): Item[] => item.ports.flatMap((port) => port.children);
export const branchOf = (item: Item): Item[] => [item, ...childrenOf(item).flatMap(branchOf)];
export const lineOf = (item: Item): Item[] => [
  item,
  ...(item.parent ? lineOf(item.parent.owner) : []),
];
export const isLoose = (item: Item) => item.path[0] === "editor" && item.kind !== "note";
export const isOnClient = (port: Port): boolean =>
  port.client || (port.owner.parent !== undefined && isOnClient(port.owner.parent));

/** Those that are not below another of them. */
export function topsOf(items: Item[]): Item[] {
  const all = new Set(items);
  return [...all].filter(
    (item) =>
      !lineOf(item)
        .slice(1)
        .some((above) => all.has(above)),
  );
}

/** The ports along a card's lower edge. */
export const shownPorts = (item: Item) => item.ports.filter((port) => !port.isSpare && !port.seed);

export function hasPortRow(item: Item): boolean {
  if (item.kind === "entry" || item.tracks) return false;
  const ports = shownPorts(item);
  return ports.length > 1 || ports.some((port) => !/^child(ren)?$/.test(port.label));
}

/** The card on which a place of the document shows. */
export function itemAt(graph: Graph, path: Path): Item {
  for (let length = path.length; length > 0; length--) {
    const id = idOf(path.slice(0, length));
    const item = graph.items.get(id) ?? graph.items.get(`entry${id}`);
    if (item) return item;
  }
  return graph.roots[0]!;
}

function tickRateOf(doc: Doc, docs: Docs): number {
  const level = findDoc(docs, "level", textAt(doc.data, ["level"]));
  const rate = doc.data.tick_rate ?? level?.data.tick_rate;
  return typeof rate === "number" && rate >= 1 ? rate : DEFAULT_TICK_RATE;
}

class Builder {
  readonly graph: Graph;
  private readonly rate: number;

  constructor(
    private readonly doc: Doc,
    private readonly docs: Docs,
    private readonly forms: Forms,
  ) {
    this.graph = { doc, items: new Map(), roots: [], buffs: new Map(), groups: new Map() };
    this.rate = tickRateOf(doc, docs);
    const { data } = doc;
    if (doc.kind === "buff") this.addBuff(doc.id, [], data);
    else this.addDocument();
    if (doc.kind === "skill") {
      for (const [id, buff] of entriesAt(data, ["buffs"])) this.addBuff(id, ["buffs", id], buff);
    }
    for (const kind of ["node", "effect"] as const) {
      listAt(data, LOOSE[kind]).forEach((each, at) =>
        this.addNode(kind, [...LOOSE[kind], at], each),
      );
    }
    for (const item of [...this.graph.items.values()]) {
      for (const id of item.references.flatMap((reference) => reference.ids)) this.addFar(id);
    }
    listAt(data, NOTES).forEach((note, index) => {
      const facts = [{ text: textAt(note, ["text"]) }];
      const face = faceOf("Note", "Note", facts, { minWidth: 140, maxWidth: 240, rowsPerFact: 30 });
      this.add("note", [...NOTES, index], note, face, { metaPath: [...NOTES, index] });
    });
  }

  private add(kind: ItemKind, path: Path, data: Json, face: Face, more: Partial<Item>): Item {
    const { width, height } = face;
    const item: Item = {
      ...{ id: idOf(path), kind, path, metaPath: [...path, "editor"], data, face, width, height },
      ports: [],
      references: more.form ? referencesOf(more.form, data) : [],
      ...more,
    };
    const { items, roots, buffs, groups } = this.graph;
    items.set(item.id, item);
    if (!item.parent) roots.push(item);
    if (item.buff !== undefined) buffs.set(item.buff, item);
    const group = valueAt(this.doc.data, [...item.metaPath, "group"]);
    if (typeof group === "string") groups.set(group, [...(groups.get(group) ?? []), item]);
    return item;
  }

  private addPorts(owner: Item, slots: Slot[]): void {
    const isFilled = (slot: Slot) => (valueAt(this.doc.data, slot.path) ?? "...") !== "...";
    const isBare = !slots.some(isFilled) && owner.kind !== "document";
    owner.ports = slots.map((slot, index) => {
      const isSpare = !isFilled(slot) && !slot.required && !(index === 0 && (isBare || slot.many));
      const port: Port = { ...slot, id: idOf(slot.path), owner, children: [], isSpare };
      if (isFilled(slot)) {
        const value = valueAt(this.doc.data, slot.path)!;
        port.children = Array.isArray(value)
          ? value.map((each, at) => this.addNode(slot.takes, [...slot.path, at], each, port))
          : [this.addNode(slot.takes, slot.path, value, port)];
      }
      return port;
    });
    if (hasPortRow(owner)) {
      const labels = shownPorts(owner).map((port) => textWidth(port.label) + 10);
      owner.width = Math.max(owner.width, 2 * Math.ceil((Math.max(...labels) * labels.length) / 2));
      owner.height += PORT_ROW_HEIGHT;
    }
  }

  private addNode(kind: "node" | "effect", path: Path, data: Json, parent?: Port): Item {
    const form = formOfShape(this.forms, { widget: kind }, data);
    const isTimeline = kind === "node" && hasTracks(form);
    const category = kind === "effect" ? "Effects" : (form?.category ?? "");
    const face = nodeFace(form, data, category, isTimeline ? ["tracks"] : []);
    const item = this.add(kind, path, data, face, { form, parent });
    // A misspelt type must not hide its children.
    const stand = valueAt(data, ["children"])
      ? "sequence"
      : valueAt(data, ["child"]) && "succeeder";
    const ported = form ?? (stand ? this.forms.nodes[stand] : undefined);
    const slots = ported ? slotsOf(this.forms, ported, data, path) : [];
    this.addPorts(item, isTimeline ? this.withTracks(item, slots) : slots);
    return item;
  }

  /** The clips' ports in the order that they start, and one on each track for a new clip. */
  private withTracks(item: Item, slots: Slot[]): Slot[] {
    const home = item.path[0] === "buffs" ? valueAt(this.doc.data, item.path.slice(0, 2)) : null;
    const values = Object.fromEntries(
      [this.doc.data, home].flatMap((each) => entriesAt(each, ["values"])),
    );
    const tracks = (item.tracks = tracksOf(item.data, this.rate, values));
    item.width = tracks.width;
    item.height += tracks.height;
    const clipsOf = (track: number) => [...item.path, "tracks", track, "clips"];
    const clips = tracks.clips.flatMap(({ track, index, order }) =>
      slots
        .filter((slot) => startsWith(slot.path, [...clipsOf(track), index]))
        .map((slot) => ({ ...slot, label: `clip ${order}` })),
    );
    const fresh = tracks.rows.map(({ name }, track): Slot => {
      const holder = [...clipsOf(track), listAt(this.doc.data, clipsOf(track)).length];
      return {
        ...{ label: `a new clip on ${name}`, help: "", path: [...holder, "node"], holder },
        ...{ takes: "node", many: false, required: false, client: false, seed: { at_ms: 0 } },
      };
    });
    return [...clips, ...fresh];
  }

  private addBuff(buff: string, path: Path, data: Json): void {
    const form = this.forms.documents.buff;
    const item = this.add("buff", path, data, buffFace(form, buff, data), { form, buff });
    this.addPorts(item, slotsOf(this.forms, form, data, path));
  }

  private addDocument(): void {
    const { data, id, kind, inherited } = this.doc;
    const form = this.forms.documents[kind];
    const slots = slotsOf(this.forms, form, data, []);
    const item = this.add("document", [], data, documentFace(form, id, data, slots), { form });
    const spare: Slot[] = [];
    for (const slot of slots) {
      if (valueAt(data, slot.path) == null && (slot.holder || inherited)) {
        spare.push(slot);
        continue;
      }
      const face = faceOf(slot.label, slot.client ? "Entry on clients" : "Entry", []);
      const more = { id: `entry${idOf(slot.path)}`, metaPath: ["editor", "cards", slot.label] };
      this.addPorts(this.add("entry", slot.path, null, face, more), [slot]);
    }
    this.addPorts(item, spare);
  }

  private addFar(buff: string): void {
    const place = this.graph.buffs.has(buff) ? undefined : locate(this.docs, "buff", buff);
    if (!place) return;
    const home = this.docs[place.key]!;
    const fact = { label: "in", text: place.path.length ? home.id : home.file };
    const face = faceOf(buff, "Buffs", [{ ...fact, link: docLink("buff", buff) }]);
    const more = { id: `far${idOf([buff])}`, metaPath: ["editor", "cards", `buff ${buff}`], buff };
    this.add("far", [], null, face, more);
  }
}

export function graphOf(doc: Doc, docs: Docs, forms: Forms): Graph {
  return new Builder(doc, docs, forms).graph;
}
