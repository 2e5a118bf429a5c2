/** The numbers that the overview shows beside a description. */

import { formatExpression } from "../forms/literals";
import { isObject, valueAt } from "../workspace/paths";
import type { Json } from "../workspace/types";
import type { Entry } from "./entries";

export type Figure = [label: string, text: string];

const LONGEST_LIST = 6;

function byRank(value: Json): string {
  if (!Array.isArray(value)) return formatExpression(value);
  const cells = value.map(formatExpression);
  return cells.length > LONGEST_LIST
    ? `${cells[0]} … ${cells.at(-1)} (${cells.length})`
    : cells.join(" / ");
}

const entriesAt = (data: Json | undefined, ...path: string[]) => {
  const found = valueAt(data, path);
  return isObject(found) ? Object.entries(found) : [];
};

/** `valueOf` gives the value in force for a name. One that a field has shown is not repeated. */
export function figuresOf(entry: Entry, valueOf: (name: string) => Json | undefined): Figure[] {
  const { kind, data } = entry;
  const figures: Figure[] = [];
  const shown = new Set<string>();
  function add(label: string, written: Json | undefined) {
    if (written === undefined || written === null) return;
    const name =
      typeof written === "string" ? written.replace(/^by_(?:rank|level)\((.+)\)$/, "$1") : "";
    const value = valueOf(name);
    if (value !== undefined) shown.add(name);
    figures.push([label, byRank(value ?? written)]);
  }
  const count = (field: string) => {
    const found = data[field];
    if (found && typeof found === "object") add(field, Object.keys(found).length);
  };
  if (kind === "skill") {
    for (const field of ["cooldown_ms", "range"]) add(field, valueAt(data, ["describe", field]));
    for (const [resource, cost] of entriesAt(data, "describe", "cost"))
      add(`${resource} cost`, cost);
  } else if (kind === "buff") {
    for (const field of ["duration_ms", "max_stacks"]) add(field, data[field]);
    const effects = Array.isArray(data.effects) ? data.effects : [];
    const types = new Set(effects.map((effect) => formatExpression(valueAt(effect, ["type"]))));
    if (types.size > 0) figures.push(["effects", [...types].join(", ")]);
  } else if (kind === "unit" || kind === "pack") {
    for (const [stat, value] of entriesAt(data, "stats")) add(stat, value);
  } else {
    ["seats", "units", "regions", "steps"].forEach(count);
  }
  for (const [name, value] of entriesAt(data, "values")) {
    if (!shown.has(name)) figures.push([name, byRank(valueOf(name) ?? value)]);
  }
  return figures;
}
