/** What every widget is given: the binding to its value, and the scope of its form. */

import { createContext, useContext } from "react";
import { isEmpty, isObject, valueAt } from "../workspace/paths";
import { workspace } from "../workspace/store";
import type { DocKey, Json, Path, Problem } from "../workspace/types";

/** Ties a widget to one value of a document. */
export interface FieldBinding {
  path: Path;
  /** The nearest field's or key's name. */
  name: string;
  /** The control's accessible name. */
  label: string;
  value: Json | undefined;
  /** The value that applies while the field is left out. */
  fallback: Json;
  /** What the field accepts, in words. */
  takes: string;
  /** The path and the field to pass to the workspace's `choices`. */
  choicesQuery: [Path, string];
  /**
   * Sets the value, or clears it with `undefined`.
   * Changes with the same `undoKey`, such as a word's letters, are one undo step.
   */
  set(value: Json | undefined, undoKey?: string): void;
}

export interface FormScope {
  docKey: DocKey;
  readOnly: boolean;
  problems: Problem[];
  reveal?: Path;
}

export const FormScopeContext = createContext<FormScope>({
  docKey: "",
  readOnly: true,
  problems: [],
});
export const useFormScope = () => useContext(FormScopeContext);

/** Returns the key that makes consecutive changes of a binding one undo step. */
export const undoKeyOf = (binding: FieldBinding) => JSON.stringify(binding.path);
export const isUnset = (value: Json | undefined) => value === undefined || value === null;
/** Returns the value if it is a mapping, or else an empty mapping. */
export const asMapping = (value: Json | undefined) => (isObject(value) ? value : {});

/** Returns the saved value at a path, so that a change which is changed back leaves no trace. */
export function savedAt(docKey: DocKey, path: Path): Json | undefined {
  return valueAt(workspace().saved[docKey]?.data, path);
}

/** Returns a part, list or mapping, or undefined if it is empty and so not worth writing. */
export function unlessEmpty(
  docKey: DocKey,
  binding: FieldBinding,
  value: Json & object,
): Json | undefined {
  const isRedundant = isEmpty(value) && isEmpty(binding.fallback);
  return isRedundant && !isEmpty(savedAt(docKey, binding.path)) ? undefined : value;
}
