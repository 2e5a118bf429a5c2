/** Formats data as one line of text, and parses it. Text that is no literal stays a string. */

import { isObject } from "../workspace/paths";
import type { Json, JsonObject } from "../workspace/types";

const NUMBER = /^-?((0|[1-9]\d*)(\.\d*)?|\.\d+)(e[-+]?\d{1,2})?$/;
const BARE_KEY = /^[A-Za-z_]\w*$/;
/** A number with more digits would not come back from a double as it was typed. */
const MAX_DIGITS = 16;

/** Parses a decimal number, or returns undefined if the text is none or would lose digits. */
export function parseNumber(text: string): number | undefined {
  const trimmed = text.trim();
  const digits = trimmed.replace(/e.*|\D/g, "").replace(/^0+/, "");
  if (!NUMBER.test(trimmed)) return undefined;
  const number = Number(trimmed) + 0; // -0 becomes 0
  return digits.length < MAX_DIGITS || String(number) === trimmed ? number : undefined;
}

function rejectNonFinite(_: string, value: unknown): unknown {
  if (typeof value === "number" && !Number.isFinite(value)) throw new RangeError();
  return value;
}

/** Parses JSON in which a mapping's keys need no quotes, or returns the text if it is none. */
export function parseLiteral(text: string): Json {
  const trimmed = text.trim();
  const number = parseNumber(trimmed);
  if (number !== undefined) return number;
  if (!/^([[{"]|true$|false$)/.test(trimmed)) return text;
  const quoted = trimmed.replace(/"(?:[^"\\]|\\.)*"|([A-Za-z_]\w*)(?=\s*:)/g, (whole, key) =>
    key ? `"${key}"` : whole,
  );
  try {
    return JSON.parse(quoted, rejectNonFinite);
  } catch {
    return text;
  }
}

function stringify(data: Json, quote: (text: string) => string): string {
  if (typeof data === "string") return quote(data);
  if (Array.isArray(data)) return `[${data.map((item) => stringify(item, quote)).join(", ")}]`;
  if (!isObject(data)) return String(data);
  const entries = Object.entries(data).map(
    ([key, value]) =>
      `${BARE_KEY.test(key) ? key : JSON.stringify(key)}: ${stringify(value, quote)}`,
  );
  return `{${entries.join(", ")}}`;
}

/** Formats data as text that `parseLiteral` reads back as the same data. */
export function formatLiteral(data: Json | undefined): string {
  if (data === undefined || data === null) return "";
  if (typeof data === "string" && parseLiteral(data) === data) return data;
  return stringify(data, JSON.stringify);
}

/**
 * Formats data as an expression.
 * A string within a list is an expression too, so it gets no quotes.
 */
export function formatExpression(data: Json | undefined): string {
  return data === undefined || data === null ? "" : stringify(data, (text) => text);
}

function containsString(data: Json): boolean {
  if (typeof data !== "object" || data === null) return typeof data === "string";
  return Object.values(data).some(containsString);
}

/** Parses a literal that holds no strings, and returns any other text as it is. */
export function parseExpression(text: string): Json {
  const literal = parseLiteral(text);
  return containsString(literal) ? text : literal;
}

/** Tells whether two values have the same JSON, the order of keys included. */
export function sameData(a: Json | undefined, b: Json | undefined): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}

/** Returns a copy with `key` set in its old position, or removed if `value` is undefined. */
export function withEntry(data: JsonObject, key: string, value: Json | undefined): JsonObject {
  if (value !== undefined) return { ...data, [key]: value };
  return Object.fromEntries(Object.entries(data).filter(([name]) => name !== key));
}

/** Returns the key by which `data` spells a field whose case does not count. */
export function findKeyIgnoringCase(data: JsonObject, name: string): string | undefined {
  return Object.keys(data).find((key) => key.toLowerCase() === name);
}

/** Returns the first name that is not taken: `stem`, or else `stem_2` and so on. */
export function unusedName(
  stem: string,
  isTaken: (name: string) => boolean,
  separator = "_",
): string {
  let name = stem;
  for (let count = 2; isTaken(name); count++) name = `${stem}${separator}${count}`;
  return name;
}
