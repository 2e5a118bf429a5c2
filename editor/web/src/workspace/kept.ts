/** The drafts in the form that is kept for other tabs and for the next visit. */

import { baseOf, type Book, dirtyKeys, freeKey, keysOf, nameOf, own, put, settled } from "./book";
import type { RowRename } from "./book";
import { equal, merge } from "./merge";
import type { Doc, DocKey, JsonObject } from "./types";

interface Entry {
  file: string;
  base: JsonObject | null;
  data: JsonObject | null;
}

export interface Kept {
  /** By a name that every tab gives the same document, since keys are each tab's own. */
  entries: Record<string, Entry>;
  rows: RowRename[];
}

export const NOTHING_KEPT: Kept = { entries: {}, rows: [] };

const named = (data: JsonObject) => `${data.kind}:${data.id}`;

function keysByName(book: Book): Map<string, DocKey> {
  const keys = new Map<string, DocKey>();
  for (const key of keysOf(book.saved, book.docs)) {
    const [base, data] = [baseOf(book, key), own(book.docs[key])];
    let name = base ? named(base) : data && `+${named(data)}`;
    if (!name) continue;
    while (keys.has(name)) name += "\n"; // a pack with faults may have an id twice
    keys.set(name, key);
  }
  return keys;
}

export function keptOf(book: Book): Kept {
  const dirty = new Set(dirtyKeys(book));
  const entries: Kept["entries"] = {};
  for (const [name, key] of keysByName(book)) {
    if (!dirty.has(key)) continue;
    const { file } = (own(book.docs[key]) ? book.docs[key] : book.saved[key])!;
    entries[name] = { file, base: baseOf(book, key), data: own(book.docs[key]) };
  }
  return { entries, rows: book.rows };
}

/** Makes the changes that lead from one kept state to another, and keeps this tab's own. */
export function adopted(book: Book, from: Kept, to: Kept): Book {
  const keys = keysByName(book);
  const rows = merge(from.rows, book.rows, to.rows) as RowRename[];
  let next = { ...book, bases: { ...book.bases }, rows };
  // What goes first, and what is new last, since it may take the id that another gives up.
  const turn = (name: string) => (name in to.entries ? 1 + Number(name.startsWith("+")) : 0);
  for (const name of keysOf(from.entries, to.entries).sort((a, b) => turn(a) - turn(b))) {
    const [before, after] = [from.entries[name], to.entries[name]];
    if (equal(before, after)) continue;
    // It was saved, and the page or the server went before that could be noted.
    const isSaved = (doc: Doc) => after?.data && equal(own(doc), after.data);
    if (!before && Object.values(book.saved).some(isSaved)) continue;
    let key = keys.get(name);
    if (key === undefined) {
      if (!after?.data) continue;
      const wanted = named(after.data);
      const twin = Object.values(next.docs).find((doc) => nameOf(doc) === wanted);
      key = twin?.key ?? freeKey(wanted, next.docs, next.saved);
    }
    const onDisk = own(book.saved[key]);
    const prior = before ? before.data : onDisk;
    const data = merge(prior, own(next.docs[key]), after ? after.data : onDisk);
    const isClean = equal(own(next.docs[key]), onDisk);
    next = put(
      next,
      key,
      (isClean && after ? after.data : data) as JsonObject | null,
      (after ?? before)!.file,
    );
    if (after) next.bases[key] = after.base;
    else if (equal(data, onDisk)) delete next.bases[key];
  }
  return settled(next, book.docs);
}
