/** Undo steps. They hold only what they changed, so they outlast saves and changes on disk. */

import { type Book, keysOf, own, put, type RowRename, settled } from "./book";
import { merge } from "./merge";
import type { Doc, DocKey, JsonObject } from "./types";

interface Side {
  docs: Record<DocKey, Doc | undefined>;
  bases: Record<DocKey, JsonObject | null | undefined>;
  rows: RowRename[];
}

export interface Step {
  label: string;
  before: Side;
  after: Side;
}

export function stepBetween(label: string, before: Book, after: Book): Step {
  const docs = keysOf(before.docs, after.docs).filter((k) => before.docs[k] !== after.docs[k]);
  const bases = keysOf(before.bases, after.bases).filter((k) => before.bases[k] !== after.bases[k]);
  const side = (book: Book): Side => ({
    docs: Object.fromEntries(docs.map((key) => [key, book.docs[key]])),
    bases: Object.fromEntries(bases.map((key) => [key, book.bases[key]])),
    rows: book.rows,
  });
  return { label, before: side(before), after: side(after) };
}

export function joined(first: Step, second: Step): Step {
  const over = (below: Side, above: Side): Side => ({
    docs: { ...below.docs, ...above.docs },
    bases: { ...below.bases, ...above.bases },
    rows: above.rows,
  });
  return {
    label: first.label,
    before: over(second.before, first.before),
    after: over(first.after, second.after),
  };
}

function rowsAfter(current: RowRename[], from: RowRename[], to: RowRename[]): RowRename[] {
  if (current === from) return to;
  // The sheets have been saved since, so a rename is taken back by another.
  const taken = from.filter((row) => !to.includes(row)).reverse();
  const added = to.filter((row) => !from.includes(row));
  if (!taken.length && !added.length) return current;
  return [...current, ...taken.map((row) => ({ old: row.new, new: row.old })), ...added];
}

/** From one side of a step to the other, keeping what others have changed since. */
export function crossed(book: Book, from: Side, to: Side): Book {
  let next = { ...book, bases: { ...book.bases }, rows: rowsAfter(book.rows, from.rows, to.rows) };
  for (const [key, doc] of Object.entries(to.docs)) {
    const data = merge(own(from.docs[key]), own(doc), own(book.docs[key])) as JsonObject | null;
    const file = (own(doc) ? doc : book.docs[key])?.file ?? "";
    next = put(next, key, data, file);
  }
  for (const [key, base] of Object.entries(to.bases)) {
    if (base === undefined) delete next.bases[key];
    else next.bases[key] = base;
  }
  return settled(next, book.docs);
}
