/** A blackboard key is declared by its default alone, or as `{type, default}`. */

import { isObject } from "../workspace/paths";
import type { Json } from "../workspace/types";
import { spelling } from "./literals";

const isLong = (data: Json | undefined) => isObject(data) && spelling(data, "type") !== undefined;

function typeOfDefault(data: Json | undefined): string {
  if (typeof data === "boolean") return "bool";
  if (typeof data === "number") return "number";
  if (typeof data === "string") return "text";
  if (!Array.isArray(data)) return isObject(data) ? "point" : "";
  if (data.length === 0) return "units";
  return data.length === 2 && typeof data[0] === "number" ? "point" : `${typeOfDefault(data[0])}s`;
}

export function readKey(data: Json | undefined): { type: string; start: Json | undefined } {
  if (!isObject(data) || !isLong(data)) return { type: typeOfDefault(data), start: data };
  return {
    type: String(data[spelling(data, "type")!]),
    start: data[spelling(data, "default") ?? "default"],
  };
}

/** In the short form where that says the same, unless the file has the long one. */
export function writeKey(type: string, start: Json | undefined, saved: Json | undefined): Json {
  if (start === undefined) return { type };
  return typeOfDefault(start) === type && !isLong(saved) ? start : { type, default: start };
}
