/**
 * Turns a node into figures, by its scheme, so that a plug-in's nodes show like the built-in ones.
 * Each point is a dot, a `radius` is a circle round the node's place, and `toward` is an arrow.
 */

import { formatExpression } from "../../forms/literals";
import { toPlainPoint } from "../../forms/points";
import { formAt } from "../../forms/schemes";
import { midpoint } from "../../shell/points";
import { isObject, samePath, valueAt } from "../../workspace/paths";
import type { Doc, Docs, Field, Form, Forms, Json } from "../../workspace/types";
import type { Path, Place, Point, Shape } from "../../workspace/types";
import { type Figure, type FigureFields, figureId, makeFigure } from "./figure";
import { bearing, cornersOf, distance, type Frame, offsetToMap } from "./geometry";
import { cornersIn, numberIn } from "./levelFigures";
import { type Located, locatePoint, placesUsedBy } from "./locate";
import { AIMING_FIELDS, itemsOf, placeFieldOf, placeTypeOf } from "./placeFields";
import type { Scene } from "./scene";

/** A node, as the map shows it. */
export interface ShownNode extends Place {
  form: Form;
  figures: Figure[];
  /** The level's regions and routes that the node uses. */
  uses: Figure[];
  frame: Frame;
  /** The path of a formation's points, if the node has a formation. */
  formation?: Path;
}

const BODY_CM = 40;
const ARROW_CM = 160;

class NodeReader {
  readonly figures: Figure[] = [];
  readonly frame: Frame;
  formation?: Path;
  private readonly own?: Located;
  /** The centre of the next circle. A part without a place of its own stays at the last one. */
  private centre?: Point;
  private usesFrame = false;

  constructor(
    private readonly scene: Scene,
    private readonly forms: Forms,
    private readonly doc: Doc,
    private readonly path: Path,
    private readonly form: Form,
    preview: Partial<Frame>,
  ) {
    const place = placeFieldOf(form);
    this.own = place && this.locate([...path, place.name]);
    const exact = this.own?.isExact ? this.own.at : undefined;
    const at = exact ?? preview.at ?? this.own?.at ?? midpoint(...scene.bounds);
    const toward = this.locate([...path, "toward"])?.at;
    const facing = this.number([...path, "facing_deg"]) ?? (toward && bearing(at, toward));
    this.frame = { at, facingDeg: facing ?? preview.facingDeg ?? 0 };
    this.centre = place && at;
    this.readFields(form, path, "");
    this.addColumn();
    this.addFacing();
    if (!exact && (this.usesFrame || this.own)) this.addPreview(place);
    if (doc.kind === "scenario") this.addScenarioUnits();
  }

  private value = (path: Path) => valueAt(this.doc.data, path) ?? undefined;
  private number = (path: Path) => numberIn(this.doc.data, this.value(path));
  private locate = (path: Path) =>
    locatePoint(this.scene, this.doc.data, this.path, this.value(path));

  private add(fields: Omit<FigureFields, "key" | "kind" | "title"> & Partial<Figure>): void {
    const id = figureId(["node", this.figures.length, ...fields.path]);
    const title = fields.label ?? String(fields.path.findLast((step) => typeof step === "string"));
    this.figures.push(makeFigure({ id, key: this.doc.key, kind: "field", title, ...fields }));
  }

  private readFields(form: Form, path: Path, prefix: string): void {
    const place = placeFieldOf(form);
    if (place && path !== this.path)
      this.centre = this.locate([...path, place.name])?.at ?? this.centre;
    const has = (name: string) => form.fields.some((field) => field.name === name);
    for (const name of ["radius", "inner_radius"].filter(has))
      this.addCircle([...path, name], prefix || name);
    if (has("length") && has("width")) this.addBox(path);
    if (has("points") && this.value([...path, "type"]) === "formation") {
      this.formation = [...path, "points"];
      this.usesFrame = true;
    }
    for (const { name, shape } of form.fields)
      this.read(shape, [...path, name], `${prefix} ${name}`.trim());
  }

  private read(shape: Shape, path: Path, label: string): void {
    const value = this.value(path);
    if (value === undefined) return;
    const type = placeTypeOf(shape, value);
    if (type?.takes === "point") this.addPoint(path, label, type.isRelative);
    else if (type?.takes === "points") this.addPoints(shape, path, label, type.isRelative);
    else if (shape.widget === "part" && isObject(value))
      this.readFields(this.forms.parts[shape.form]!, path, label);
    else if (shape.widget !== "node") {
      for (const [inner, , step] of itemsOf(shape, value)) {
        const name = typeof step === "number" ? `${label.replace(/s$/, "")} ${step + 1}` : step;
        this.read(inner, [...path, step], name);
      }
    }
  }

  private addCircle(path: Path, label: string): void {
    const radius = this.number(path);
    if (radius === undefined || radius < 0 || !this.centre) return;
    this.usesFrame = true;
    const radiusPath = typeof this.value(path) === "number" ? path : undefined;
    const corners = [{ at: this.centre }];
    this.add({
      outline: "circle",
      path,
      label: `${label}: ${radius}`,
      corners,
      radius,
      radiusPath,
    });
  }

  private addBox(path: Path): void {
    const [length, width] = [this.number([...path, "length"]), this.number([...path, "width"])];
    if (!length || !width) return;
    this.usesFrame = true;
    const offsets = cornersOf([
      [-length / 2, -width / 2],
      [length / 2, width / 2],
    ]);
    const corners = offsets.map((offset) => ({ at: offsetToMap(offset, this.frame) }));
    this.add({ outline: "area", path, corners });
  }

  private addPoint(path: Path, label: string, isRelative: boolean): void {
    const found = this.locate(path);
    const isOwnPlace =
      path.length === this.path.length + 1 && path.at(-1) === placeFieldOf(this.form)?.name;
    if (!found || (isOwnPlace && !found.isExact)) return;
    const at = isRelative ? offsetToMap(found.at, this.frame) : found.at;
    const corner = { at, path: toPlainPoint(this.value(path)) && path };
    const frame = isRelative ? this.frame : undefined;
    if (isRelative || (AIMING_FIELDS.includes(String(path.at(-1))) && this.own)) {
      this.usesFrame ||= isRelative;
      this.add({ outline: "arrow", path, label, frame, corners: [{ at: this.frame.at }, corner] });
    } else {
      const isRing = isOwnPlace && this.form.fields.some((field) => field.name === "facing_deg");
      this.add({ outline: "dot", path, label, corners: [corner], isRing });
    }
  }

  private addPoints(shape: Shape, path: Path, label: string, isRelative: boolean): void {
    const frame = isRelative ? this.frame : undefined;
    const corners = cornersIn(this.value(path), path).map((corner) =>
      frame ? { ...corner, at: offsetToMap(corner.at, frame) } : corner,
    );
    if (corners.length === 0) return;
    this.usesFrame ||= isRelative;
    const atLeast = shape.widget === "list" ? shape.atLeast : 1;
    if (atLeast > 0) {
      const outline = atLeast > 2 ? "area" : "line";
      return this.add({ outline, path, label, corners, frame, list: { path, atLeast } });
    }
    for (const corner of corners) {
      const rank = Number(corner.path!.at(-1));
      const dot = {
        path: corner.path!,
        corners: [corner],
        radius: BODY_CM,
        list: { path, atLeast },
      };
      this.add({ ...dot, outline: "dot", title: `point ${rank + 1}`, frame, rank });
    }
  }

  /** Adds the places of units that stand behind each other, as a wave's do. */
  private addColumn(): void {
    const field = this.form.fields.find((each) => each.name === "spacing");
    const units = this.value([...this.path, "units"]);
    if (!field || !Array.isArray(units)) return;
    const spacing = this.number([...this.path, "spacing"]) ?? Number(field.default);
    const team = Math.max(0, Math.trunc(this.number([...this.path, "team"]) ?? 0));
    this.usesFrame = true;
    for (const index of units.keys()) {
      const corners = [{ at: offsetToMap([-spacing * index, 0], this.frame) }];
      const path = [...this.path, "units", index];
      this.add({ outline: "dot", path, corners, radius: BODY_CM, team });
    }
  }

  /** Adds the other units of a scenario, which its level does not have. */
  private addScenarioUnits(): void {
    for (const field of ["units", "players"]) {
      const placed = this.value([field]);
      for (const label of isObject(placed) ? Object.keys(placed) : []) {
        const path = [field, label];
        const at = toPlainPoint(this.value([...path, "at"]));
        if (!at || samePath(path, this.path)) continue;
        const team = Math.max(0, Math.trunc(this.number([...path, "team"]) ?? 0));
        this.add({ outline: "dot", path, label, corners: [{ at }], radius: BODY_CM, team });
      }
    }
  }

  private addFacing(): void {
    if (!this.form.fields.some((field) => field.name === "facing_deg")) return;
    const path = [...this.path, "facing_deg"];
    const { at } = this.frame;
    // The arrow's head stays clear of a formation's points, which would hide it.
    const reaches = this.figures.map((each) => distance(each.corners[0]!.at, at));
    const tip = offsetToMap([Math.max(0, ...reaches) + ARROW_CM, 0], this.frame);
    const isPlain = typeof (this.value(path) ?? 0) === "number";
    const canTurn = isPlain || this.number(path) === undefined;
    this.add({
      ...{ outline: "arrow", path, corners: [{ at }, { at: tip }] },
      kind: isPlain ? "field" : "preview",
      label: `facing ${this.frame.facingDeg}°`,
      turns: canTurn ? { path: isPlain ? path : undefined } : undefined,
    });
  }

  private addPreview(place: Field | undefined): void {
    const path = [...this.path, place?.name ?? ""];
    const written: Json | undefined = this.value(path) ?? place?.default;
    const label = `${formatExpression(written) || place?.name || "origin"} (preview)`;
    this.add({
      kind: "preview",
      outline: "dot",
      isRing: true,
      path,
      label,
      corners: [{ at: this.frame.at }],
    });
  }
}

/** Returns the node, effect or part at a place as the map shows it, if there is one. */
export function showNode(
  scene: Scene,
  docs: Docs,
  forms: Forms,
  place: Place,
  preview: Partial<Frame> = {},
): ShownNode | undefined {
  const doc = docs[place.key];
  const form = doc && isObject(valueAt(doc.data, place.path)) && formAt(forms, doc, place.path);
  if (!form || place.path.length === 0) return undefined;
  const { figures, frame, formation } = new NodeReader(
    scene,
    forms,
    doc,
    place.path,
    form,
    preview,
  );
  const uses = placesUsedBy(scene, docs, place, form);
  return { key: place.key, path: place.path, form, figures, uses, frame, formation };
}
