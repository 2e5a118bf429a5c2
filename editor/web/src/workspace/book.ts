/** The drafts beside the pack on disk. Each function gives a new book, and changes nothing. */

import { equal, merge, share } from "./merge";
import type { Conflict, Doc, DocKey, Docs, JsonObject, Kind, PackInfo, Path } from "./types";

export interface Stored {
  /** How the server knows it, in this `version` of the pack. */
  address: string;
  kind: Kind;
  id: string;
  file: string;
  pack: string;
  data: JsonObject;
}

export interface Disk {
  version: string;
  pack: PackInfo;
  /** The pack's name, if it is a single file. */
  onlyFile: string | null;
  documents: Stored[];
  inherited: Stored[];
}

/** A row of the bound sheets gets another `id` or `key`. */
export type RowRename = { old: [string, string]; new: [string, string] };

export interface Book {
  disk: Disk;
  saved: Docs;
  addresses: Record<DocKey, string>;
  docs: Docs;
  /** For each draft in conflict: what it was made from, which the disk no longer has. */
  bases: Record<DocKey, JsonObject | null>;
  rows: RowRename[];
}

export const EMPTY_BOOK: Book = {
  disk: {
    version: "",
    pack: { id: "", path: "", readOnly: null },
    onlyFile: null,
    documents: [],
    inherited: [],
  },
  saved: {},
  addresses: {},
  docs: {},
  bases: {},
  rows: [],
};

export const nameOf = (doc: { kind: Kind; id: string }) => `${doc.kind}:${doc.id}`;

/** What the pack itself has under a key. */
export function own(doc: Doc | undefined): JsonObject | null {
  return doc && !doc.inherited ? doc.data : null;
}

export function baseOf(book: Book, key: DocKey): JsonObject | null {
  const base = book.bases[key];
  return base === undefined ? own(book.saved[key]) : base;
}

export function keysOf(...all: object[]): DocKey[] {
  return [...new Set(all.flatMap(Object.keys))];
}

export function freeKey(name: string, ...taken: object[]): DocKey {
  while (taken.some((each) => name in each)) name += "'";
  return name;
}

export function ownDoc(book: Book, key: DocKey, file: string, data: JsonObject): Doc {
  const [kind, id] = [data.kind as Kind, String(data.id)];
  return { key, kind, id, file, pack: book.disk.pack.id, inherited: false, data };
}

function docOf({ kind, id, file, pack, data, address }: Stored, key: DocKey): Doc {
  return { key, kind, id, file, pack, inherited: address.startsWith("^"), data };
}

/** Sets or deletes the pack's own document under a key. Call `settled` afterwards. */
export function put(book: Book, key: DocKey, data: JsonObject | null, file: string): Book {
  const docs = { ...book.docs };
  const old = docs[key];
  const home = own(book.saved[key]) ? book.saved[key]!.file : file;
  if (data) docs[key] = share(old, ownDoc(book, key, home, data));
  else if (own(old)) delete docs[key];
  return { ...book, docs };
}

/** Shows each inherited document that nothing overrides, under the key that its name last had. */
function withInherited(docs: Docs, disk: Disk, earlier: Docs[]): Docs {
  const result = Object.fromEntries(Object.entries(docs).filter(([, doc]) => !doc.inherited));
  const overridden = new Set(Object.values(result).map(nameOf));
  const known = new Map(earlier.flatMap(Object.values<Doc>).map((doc) => [nameOf(doc), doc]));
  for (const stored of disk.inherited) {
    if (overridden.has(nameOf(stored))) continue;
    const last = known.get(nameOf(stored));
    const key =
      last && !(last.key in result) ? last.key : freeKey(nameOf(stored), result, ...earlier);
    result[key] = share(last, docOf(stored, key));
  }
  return result;
}

/** Drops the conflicts that are none any more, and brings the inherited documents in line. */
export function settled(book: Book, before: Docs = book.docs): Book {
  const bases = { ...book.bases };
  for (const [key, base] of Object.entries(bases)) {
    const [mine, theirs] = [own(book.docs[key]), own(book.saved[key])];
    if (equal(mine, base)) book = put(book, key, theirs, "");
    if (equal(mine, base) || equal(mine, theirs) || equal(base, theirs)) delete bases[key];
  }
  const docs = withInherited(book.docs, book.disk, [book.saved, before]);
  const keys = keysOf(docs, book.docs);
  const isSame = keys.every((key) => docs[key] === book.docs[key]);
  return { ...book, bases, docs: isSame ? book.docs : docs };
}

/** The key that each of the disk's own documents had, by the surest sign that is left. */
function keysFor(book: Book, disk: Disk): Map<Stored, DocKey> {
  const keys = new Map<Stored, DocKey>();
  const taken: Record<DocKey, true> = {};
  const saved = Object.values(book.saved).filter(own);
  const inFile = (doc: Doc | Stored) => `${nameOf(doc)}\n${doc.file}`;
  const inPlace = (doc: Doc | Stored) =>
    `${doc.kind}\n${"address" in doc ? doc.address : book.addresses[doc.key]}`;
  const signs: [Doc[], (doc: Doc | Stored) => string][] = [
    [saved, inFile],
    [saved, nameOf],
    [Object.values(book.docs), nameOf],
    [saved, inPlace],
  ];
  for (const [candidates, sign] of signs) {
    const waiting = new Map<string, DocKey[]>();
    for (const doc of candidates.filter((each) => !taken[each.key])) {
      waiting.set(sign(doc), [...(waiting.get(sign(doc)) ?? []), doc.key]);
    }
    for (const stored of disk.documents.filter((each) => !keys.has(each))) {
      const key = waiting.get(sign(stored))?.shift();
      if (key === undefined) continue;
      keys.set(stored, key);
      taken[key] = true;
    }
  }
  for (const stored of disk.documents.filter((each) => !keys.has(each))) {
    const key = freeKey(nameOf(stored), taken, book.docs, book.saved);
    keys.set(stored, key);
    taken[key] = true;
  }
  return keys;
}

/** Takes in what the disk has now. A draft of a document that has changed there is in conflict. */
export function rebased(book: Book, disk: Disk): Book {
  const keys = keysFor(book, disk);
  const addresses: Record<DocKey, string> = {};
  let saved: Docs = {};
  for (const stored of disk.documents) {
    const key = keys.get(stored)!;
    addresses[key] = stored.address;
    saved[key] = share(book.docs[key] ?? book.saved[key], docOf(stored, key));
  }
  saved = withInherited(saved, disk, [book.saved, book.docs]);
  let next: Book = { ...book, disk, saved, addresses, docs: saved, bases: {} };
  for (const key of keysOf(book.docs, book.saved, book.bases)) {
    const [base, mine] = [baseOf(book, key), own(book.docs[key])];
    if (equal(base, mine)) continue;
    next = put(next, key, mine, book.docs[key]?.file ?? "");
    next.bases[key] = base;
  }
  return settled(next, book.docs);
}

/** After `sent` was saved. What was edited meanwhile stays a draft, on top of the migrations. */
export function afterSave(book: Book, sent: Book, disk: Disk): Book {
  const rows = book.rows.slice(sent.rows.length);
  let next = rebased({ ...book, saved: sent.docs, addresses: {}, bases: {}, rows }, disk);
  for (const key of Object.keys(next.bases)) next = resolved(next, key, "mine");
  return next;
}

export function resolved(book: Book, key: DocKey, winner: "mine" | "theirs"): Book {
  const [mine, theirs] = [own(book.docs[key]), own(book.saved[key])];
  const [first, second] = winner === "mine" ? [mine, theirs] : [theirs, mine];
  const data = merge(baseOf(book, key), first, second) as JsonObject | null;
  const bases = { ...book.bases };
  delete bases[key];
  return settled({ ...put(book, key, data, book.docs[key]?.file ?? ""), bases }, book.docs);
}

export function dirtyKeys(book: Book): DocKey[] {
  const keys = keysOf(book.docs, book.saved);
  return keys.filter((key) => !equal(own(book.docs[key]), own(book.saved[key])));
}

export function conflictsOf(book: Book): Conflict[] {
  return Object.entries(book.bases).map(([key, base]) => {
    const [mine, theirs] = [own(book.docs[key]), own(book.saved[key])];
    const { kind, id, file } = (mine ? book.docs[key] : book.saved[key])!;
    const paths: Path[] = [];
    merge(base, mine, theirs, paths);
    return { key, kind, id, file, mine, theirs, paths };
  });
}
