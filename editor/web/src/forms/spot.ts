/** What every widget is given. */

import { createContext, useContext } from "react";
import { isObject, valueAt } from "../workspace/paths";
import { workspace } from "../workspace/store";
import type { DocKey, Json, Path, Problem } from "../workspace/types";

export interface Spot {
  path: Path;
  /** The nearest field's or key's name. */
  name: string;
  /** The control's accessible name. */
  label: string;
  value: Json | undefined;
  /** What holds while it is left out. */
  fallback: Json;
  /** What it takes, in words. */
  takes: string;
  /** The path and the field by which `choices` knows it. */
  question: [Path, string];
  /** `undefined` clears it. Changes of one `run`, such as a word's letters, are one undo step. */
  set(value: Json | undefined, run?: string): void;
}

export interface FormScope {
  docKey: DocKey;
  readOnly: boolean;
  problems: Problem[];
  reveal?: Path;
}

export const Scope = createContext<FormScope>({ docKey: "", readOnly: true, problems: [] });
export const useScope = () => useContext(Scope);

export const runOf = (spot: Spot) => JSON.stringify(spot.path);
export const isUnset = (value: Json | undefined) => value === undefined || value === null;
export const mappingOf = (value: Json | undefined) => (isObject(value) ? value : {});

/** What the file has there, so that a change which is changed back leaves no trace. */
export function savedAt(docKey: DocKey, path: Path): Json | undefined {
  return valueAt(workspace().saved[docKey]?.data, path);
}

/** For a part, a list or a mapping: with nothing in it, it is not worth writing. */
export function unlessEmpty(docKey: DocKey, spot: Spot, value: Json & object): Json | undefined {
  const isEmpty = (data: Json | undefined) =>
    typeof data === "object" && data !== null && Object.keys(data).length === 0;
  const isIdle = isEmpty(value) && isEmpty(spot.fallback);
  return isIdle && !isEmpty(savedAt(docKey, spot.path)) ? undefined : value;
}
