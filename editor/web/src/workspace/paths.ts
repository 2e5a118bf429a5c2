/** Helpers that find documents, and values by their paths within documents. */

import type { Doc, Docs, Json, JsonObject, Kind, Path, Place } from "./types";

export function isObject(data: Json | undefined): data is JsonObject {
  return typeof data === "object" && data !== null && !Array.isArray(data);
}

/** Tells whether `data` is a list or a mapping with nothing in it. */
export const isEmpty = (data: Json | undefined) =>
  typeof data === "object" && data !== null && Object.keys(data).length === 0;

/**
 * Returns the value at `path`.
 * Only own keys count, since a designer may call a value `constructor`.
 */
export function valueAt(data: Json | undefined, path: Path): Json | undefined {
  for (const step of path) {
    if (typeof data !== "object" || data === null || !Object.hasOwn(data, step)) return undefined;
    data = (data as JsonObject)[step];
  }
  return data;
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.length <= path.length && prefix.every((step, index) => step === path[index]);
}

export function samePath(a: Path, b: Path): boolean {
  return a.length === b.length && startsWith(a, b);
}

export function findDoc(docs: Docs, kind: Kind, id: string): Doc | undefined {
  return Object.values(docs).find((doc) => doc.kind === kind && doc.id === id);
}

/**
 * Finds a document by kind and id, or a buff within a skill.
 * The pack's own comes before an inherited one.
 */
export function locate(docs: Docs, kind: Kind, id: string): Place | undefined {
  let inherited: Place | undefined;
  for (const doc of Object.values(docs)) {
    const isMatch = doc.kind === kind && doc.id === id;
    const containsMatch =
      kind === "buff" && doc.kind === "skill" && valueAt(doc.data, ["buffs", id]) !== undefined;
    if (!isMatch && !containsMatch) continue;
    const place = { key: doc.key, path: isMatch ? [] : ["buffs", id] };
    if (!doc.inherited) return place;
    inherited ??= place;
  }
  return inherited;
}
