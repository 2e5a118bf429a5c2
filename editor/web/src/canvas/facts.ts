/** What each kind of card says. */

import { type Face, faceOf, type Fact } from "../graph/face";
import { docLink } from "../pack/links";
import { isObject, valueAt } from "../workspace/paths";
import type { Form, Json, JsonObject, Kind, Path } from "../workspace/types";
import { entriesAt, isPort, itemOf, type Slot } from "./ports";

const MAX_FACTS = 7;
const MAX_DOCUMENT_FACTS = 24;
const UNSAID = ["kind", "id", "type", "editor"];
const LINKED = ["skill", "buff", "unit", "tree", "level"];

function inWords(value: Json, isInner = false): string {
  if (Array.isArray(value)) {
    const items = value.slice(0, 20).map((item) => inWords(item, true));
    const isPoint = value.length === 2 && value.every((item) => typeof item === "number");
    return isInner || isPoint ? `[${items.join(", ")}]` : items.join(", ") || "none";
  }
  if (!isObject(value)) return String(value);
  const text = Object.entries(value)
    .slice(0, 20)
    .map(([name, each]) => `${name === "type" ? "" : `${name}: `}${inWords(each, true)}`)
    .join(", ");
  return isInner ? `{${text}}` : text;
}

function factsOf(form: Form | undefined, data: Json | undefined, omit: string[] = []): Fact[] {
  return entriesAt(data, []).flatMap(([label, value]): Fact[] => {
    const field = form?.fields.find((each) => each.name === label);
    if (UNSAID.includes(label) || omit.includes(label) || value === null) return [];
    if (field && isPort(field)) return [];
    const item = field && itemOf(field.shape);
    if (item?.widget === "name" && LINKED.includes(item.refers)) {
      return [value].flat().map((id, index) => ({
        label: index ? undefined : label,
        text: inWords(id),
        link: docLink(item.refers as Kind, inWords(id)),
      }));
    }
    if (item?.widget === "part" && Array.isArray(value))
      return [{ label, text: `${value.length}` }];
    if (isObject(value) && field && item?.widget !== "part" && Object.keys(value).length) {
      const lines = Object.entries(value).map(([name, each]) => inWords({ [name]: each }));
      return [{ label, text: lines.join(lines.length > 4 ? ", " : "\n") }];
    }
    return [{ label, text: value === true ? "yes" : value === false ? "no" : inWords(value) }];
  });
}

function atMost(count: number, facts: Fact[]): Fact[] {
  if (facts.length <= count) return facts;
  return [
    ...facts.slice(0, count - 1),
    { label: `and ${facts.length - count + 1} more`, text: "" },
  ];
}

export function textAt(data: Json | undefined, path: Path): string {
  const text = valueAt(data, path);
  return typeof text === "string" ? text : "";
}

const faces = new WeakMap<JsonObject, Face>();

/** Unchanged data keeps its identity, so a keystroke rewrites only the cards above it. */
export function nodeFace(form: Form | undefined, data: Json, category: string, omit?: string[]) {
  if (!isObject(data)) return faceOf("not a node", "", [{ text: inWords(data) }]);
  let face = faces.get(data);
  if (face?.category !== category) {
    const facts = factsOf(form, data, form ? omit : ["child", "children"]);
    face = faceOf(textAt(data, ["type"]) || "no type", category, atMost(MAX_FACTS, facts));
    faces.set(data, face);
  }
  return face;
}

export function buffFace(form: Form, id: string, data: Json): Face {
  const name = textAt(data, ["describe", "name"]);
  const facts = [
    ...(name ? [{ label: "name", text: name }] : []),
    ...factsOf(form, data, ["describe"]),
  ];
  return faceOf(id, "Buffs", atMost(MAX_FACTS, facts), { minWidth: 130, maxWidth: 200 });
}

/** Without the trees within its parts, which have cards of their own. */
function withoutTrees(data: JsonObject, slots: Slot[]): JsonObject {
  const shown = { ...data };
  for (const [part, name] of slots.map((slot) => slot.path).filter((path) => path.length === 2)) {
    const rest = entriesAt(shown, [part!]).filter(([each]) => each !== name);
    shown[part!] = rest.length ? Object.fromEntries(rest) : null;
  }
  return shown;
}

export function documentFace(form: Form, id: string, whole: JsonObject, slots: Slot[]): Face {
  const data = withoutTrees(whole, slots);
  const text = textAt(data, ["describe", "text"]);
  const values = entriesAt(data, ["values"]).map(([label, value]) => ({
    label,
    text: Array.isArray(value)
      ? value.map((each) => inWords(each, true)).join("/")
      : inWords(value),
  }));
  const settings = [
    ...factsOf(undefined, data.describe, ["name", "text", "icon"]),
    ...factsOf(form, data, ["describe", "values", "events", "blackboard", "unit_blackboard"]),
  ];
  const headed = (label: string, facts: Fact[]) =>
    facts.length ? [{ label, text: "", isHeading: true }, ...facts] : [];
  const facts = [
    ...(text ? [{ text }] : []),
    ...headed(form.name, settings),
    ...headed("values", values),
  ];
  return faceOf(
    textAt(data, ["describe", "name"]) || id,
    "Document",
    facts.length
      ? atMost(MAX_DOCUMENT_FACTS, facts)
      : [{ label: "Click to describe it.", text: "" }],
    { minWidth: 200, maxWidth: 260, rowsPerFact: 6 },
  );
}
