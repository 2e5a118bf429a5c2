/** The edits that need no server. Each gives a new book, or throws a message for the designer. */

import { produce } from "immer";
import { type Book, freeKey, keysOf, nameOf, own, put } from "./book";
import { isObject, locate, valueAt } from "./paths";
import type { Doc, DocKey, Docs, Json, JsonObject, Kind, Place } from "./types";

const MAX_ID_CHARACTERS = 200;
const MAX_STEM_CHARACTERS = 60;
const RESERVED_ON_WINDOWS = /^(con|prn|aux|nul|com\d|lpt\d)$/;

export function docAt(book: Book, key: DocKey): Doc {
  const doc = book.docs[key];
  if (!doc) throw new Error("That document is gone.");
  return doc;
}

function refuseInherited(doc: Doc): never {
  throw new Error(`${doc.id} is from the pack ${doc.pack}. Override it to change it.`);
}

export function edited(book: Book, recipe: (docs: Docs) => void): Book {
  const docs = produce(book.docs, (draft) => void recipe(draft as Docs));
  let next = book;
  for (const key of keysOf(book.docs, docs)) {
    const [before, after] = [book.docs[key], docs[key]];
    if (before === after) continue;
    if (before?.inherited) refuseInherited(before);
    next = put(next, key, own(after), after?.file ?? "");
  }
  return next;
}

/** For use in a recipe. `undefined` removes what is there. */
export function setIn(docs: Docs, { key, path }: Place, value: Json | undefined): void {
  const doc = docs[key];
  if (!doc) throw new Error("That document is gone.");
  if (path.includes("__proto__")) throw new Error("__proto__ cannot be a name.");
  const last = path.at(-1);
  if (last === undefined) {
    if (isObject(value)) doc.data = value;
    return;
  }
  let holder: Json = doc.data;
  for (const [depth, step] of path.slice(0, -1).entries()) {
    const inner = valueAt(holder, [step]);
    if (typeof inner !== "object" || inner === null) {
      if (value === undefined) return;
      (holder as JsonObject)[step] = typeof path[depth + 1] === "number" ? [] : {};
    }
    holder = (holder as JsonObject)[step]!;
  }
  if (value !== undefined) (holder as JsonObject)[last] = value;
  else if (Array.isArray(holder)) holder.splice(Number(last), 1);
  else delete (holder as JsonObject)[last];
}

/** An id may be any text, so only its letters and digits go into the name of a file. */
export function fileFor(book: Book, kind: Kind, id: string): string {
  if (book.disk.onlyFile) return book.disk.onlyFile;
  const letters = [...id.toLowerCase().replace(/[^\p{L}\p{N}_-]+/gu, "_")];
  const stem =
    letters
      .slice(0, MAX_STEM_CHARACTERS)
      .join("")
      .replace(/^_+|_+$/g, "") || kind;
  const files = [book.docs, book.saved].flatMap(Object.values<Doc>).filter(own);
  const taken = new Set(files.map((doc) => doc.file.toLowerCase()));
  for (let number = RESERVED_ON_WINDOWS.test(stem) ? 2 : 1; ; number++) {
    const file = `${kind}s/${stem}${number > 1 ? `_${number}` : ""}.yaml`;
    if (!taken.has(file)) return file;
  }
}

export function checkNewId(book: Book, kind: Kind, id: string): void {
  if (!id.trim() || id !== id.trim() || /\p{Cc}/u.test(id)) {
    throw new Error("An id needs some text, with no spaces around it.");
  }
  if ([...id].length > MAX_ID_CHARACTERS) {
    throw new Error(`An id has at most ${MAX_ID_CHARACTERS} characters.`);
  }
  if (locate(book.docs, kind, id)) throw new Error(`There is already a ${kind} “${id}”.`);
}

export function added(book: Book, data: JsonObject, file?: string): [Book, DocKey] {
  const [kind, id] = [data.kind as Kind, String(data.id)];
  checkNewId(book, kind, id);
  if (kind === "pack" && Object.values(book.docs).some((doc) => doc.kind === "pack")) {
    throw new Error("A pack has one manifest.");
  }
  if (file && !/^(?:[^./\\][^/\\]*\/)*[^./\\~#][^/\\]*\.(?:ya?ml|json)$/i.test(file)) {
    throw new Error("A file is a path within the pack, such as skills/ember.yaml.");
  }
  // One that was deleted and is made again takes its old place.
  const deleted = Object.values(book.saved).find(
    (doc) => nameOf(doc) === nameOf({ kind, id }) && !book.docs[doc.key],
  );
  const key = deleted?.key ?? freeKey(nameOf({ kind, id }), book.docs, book.saved);
  return [put(book, key, data, book.disk.onlyFile ?? (file || fileFor(book, kind, id))), key];
}

export function overridden(book: Book, key: DocKey): Book {
  const doc = docAt(book, key);
  return doc.inherited ? put(book, key, doc.data, fileFor(book, doc.kind, doc.id)) : book;
}

export function removed(book: Book, place: Place): Book {
  const doc = docAt(book, place.key);
  if (doc.inherited) refuseInherited(doc);
  if (!place.path.length) {
    if (doc.kind === "pack") throw new Error("A pack cannot do without its manifest.");
    return put(book, doc.key, null, "");
  }
  return edited(book, (docs) => {
    setIn(docs, place, undefined);
    // A mapping that only this entry had brought about goes with it.
    const around = place.path.slice(0, -1);
    const isNew = valueAt(book.saved[place.key]?.data, around) === undefined;
    if (isNew && JSON.stringify(valueAt(docs[place.key]!.data, around)) === "{}")
      setIn(docs, { ...place, path: around }, undefined);
    // A stolen variant cannot outlive the value that it varies.
    if (place.path[0] === "values")
      setIn(docs, { ...place, path: ["stolen", ...place.path] }, undefined);
  });
}

export function reverted(book: Book, key?: DocKey): Book {
  if (key === undefined) return { ...book, docs: book.saved, bases: {}, rows: [] };
  const data = own(book.saved[key]);
  const buffs = valueAt(data, ["buffs"]);
  const ids = [String(data?.id), ...Object.keys(isObject(buffs) ? buffs : {})];
  const isIts = (id: string) => ids.includes(id) || ids.includes(id.replace(/^\w+:/, ""));
  const rows = book.rows.filter((row) => !isIts(row.old[0]));
  const next = put(book, key, data, "");
  return rows.length === book.rows.length ? next : { ...next, rows };
}
