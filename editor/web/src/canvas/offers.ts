/** What the palette has. */

import { isObject } from "../workspace/paths";
import type { Docs, Form, Forms, Kind } from "../workspace/types";
import { isOnClient, type Item, type Port } from "./model";
import { entriesAt, type Reference } from "./ports";

export type Offer = { id: string; title: string; category: string; help: string } & (
  { kind: "node" | "effect"; form: Form } | { kind: "buff" | "note" | "known buff" }
);

/** Where a new card is to be connected. */
export type Socket = { port: Port; index?: number } | { from: Item; reference: Reference };

const FIRST_CATEGORIES = ["Flow", "Combat", "Buffs", "Effects of buffs"];

function fromForms(kind: "node" | "effect", forms: Record<string, Form>): Offer[] {
  return Object.values(forms).map((form) => ({
    ...{ id: `${kind} ${form.name}`, title: form.name, help: form.help, kind, form },
    category: kind === "node" ? form.category : "Effects of buffs",
  }));
}

function knownBuffs(docs: Docs): Offer[] {
  const homes = Object.values(docs).flatMap(({ kind, id, data, file }) => {
    const inner = kind === "skill" ? entriesAt(data, ["buffs"]) : [];
    const ids =
      kind === "buff" ? [id] : inner.filter(([, buff]) => isObject(buff)).map(([id]) => id);
    return ids.map((each) => [each, file] as const);
  });
  return [...new Map(homes)].sort().map(([title, file]) => ({
    ...{ id: `known ${title}`, title, help: `It is defined in ${file}.` },
    ...{ kind: "known buff", category: "Buffs of the pack" },
  }));
}

export function offersFor(forms: Forms, docs: Docs, kind: Kind, socket?: Socket): Offer[] {
  const newBuff: Offer = {
    ...{ id: "buff", kind: "buff", title: "new buff", category: "Buffs" },
    help: "Sits on a unit, and does what its effects say. It reads this skill's values.",
  };
  const note: Offer = {
    ...{ id: "note", kind: "note", title: "note", category: "Notes" },
    help: "Text for other designers, which the game ignores.",
  };
  const buffs = kind === "skill" ? [newBuff] : [];
  if (socket && "reference" in socket) return [...buffs, ...knownBuffs(docs)];
  const effects = kind === "skill" || kind === "buff" ? fromForms("effect", forms.effects) : [];
  const rank = ({ category }: Offer) => (FIRST_CATEGORIES.indexOf(category) + 99) % 99;
  return [...fromForms("node", forms.nodes), ...buffs, ...effects, note]
    .filter((offer) => !socket || fits(offer, socket.port))
    .sort((a, b) => rank(a) - rank(b));
}

export function fits(offer: Offer, port: Port): boolean {
  return "form" in offer && offer.kind === port.takes && (offer.form.onClient || !isOnClient(port));
}

/** Those with all the words, and first those that have them in their names. */
export function search(offers: Offer[], query: string): Offer[] {
  const fold = (text: string) => text.toLowerCase().replaceAll("_", " ").trim();
  const words = fold(query).split(/\s+/);
  const has = (text: string) => words.every((word) => fold(text).includes(word));
  const rank = ({ title }: Offer) =>
    [
      fold(title) === fold(query),
      fold(title).startsWith(words[0]!) && has(title),
      has(title),
      true,
    ].indexOf(true);
  return offers
    .filter((offer) => has(`${offer.title} ${offer.category} ${offer.help}`))
    .sort((a, b) => rank(a) - rank(b));
}

/** Where a new card goes when it is given to `item`: below it, or else after it. */
export function socketOn(item: Item, offer: Offer): Socket | undefined {
  if (offer.kind === "buff") {
    const reference = item.references.find((each) => each.many || !each.ids.length);
    return reference && item.kind !== "document" ? { from: item, reference } : undefined;
  }
  const hasRoom = (port: Port) => fits(offer, port) && (port.many || !port.children.length);
  const port = item.ports.find((each) => hasRoom(each) && (!each.isSpare || each.seed));
  if (port) return { port };
  const row = item.parent;
  return row?.many && fits(offer, row)
    ? { port: row, index: row.children.indexOf(item) + 1 }
    : undefined;
}
