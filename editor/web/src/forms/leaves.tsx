/** The widgets for single values. */

import { ArrowUpRight, SquareFunction } from "lucide-react";
import { openDoc } from "../pack/links";
import { isObject, locate } from "../workspace/paths";
import { useWorkspace } from "../workspace/store";
import type { Json, Kind, NameKind, Shape } from "../workspace/types";
import { IconButton, NumberBox } from "./controls";
import { hasError, useFaults } from "./Faults";
import * as literals from "./literals";
import { offersFor, offerValue } from "./offers";
import type { Option } from "./Options";
import { type Axis, flat, partOf, withPart } from "./points";
import { isUnset, runOf, savedAt, type Spot, useScope } from "./spot";
import { TextBox } from "./TextBox";
import type { Notation } from "./useTyping";

export type ShapeOf<Widget> = Extract<Shape, { widget: Widget }>;

const unlessBlank = (parse: (text: string) => Json) => (text: string) =>
  text === "" ? undefined : parse(text);

const TEXT: Notation = { format: literals.formatExpression, parse: unlessBlank((text) => text) };
export const LITERAL: Notation = {
  format: literals.formatLiteral,
  parse: unlessBlank(literals.parseLiteral),
};
const EXPRESSION: Notation = {
  format: literals.formatExpression,
  parse: unlessBlank(literals.parseExpression),
};
/** Of unknown type: a string is shown as it is, while those in a list keep their quotes. */
const UNTYPED: Notation = {
  format: (value) => (typeof value === "string" ? value : literals.formatLiteral(value)),
  parse: unlessBlank((text) => {
    const literal = literals.parseLiteral(text);
    return typeof literal === "string" ? text : literal;
  }),
};
const COMPUTED: Notation = {
  format: (value) => (isObject(value) ? literals.formatExpression(Object.values(value)[0]) : ""),
  parse: (expression) => ({ expression }),
};

const ARITHMETIC = ["+", "-", "*", "/"];
const OPERATORS: Record<string, string[]> = {
  number: ARITHMETIC,
  point: ARITHMETIC,
  any: ARITHMETIC,
  bool: ["==", "!=", "<", "<=", ">", ">=", "and", "or"],
};

export const TextField = ({ spot }: { spot: Spot }) => <TextBox spot={spot} notation={TEXT} />;
export const AnyField = ({ spot }: { spot: Spot }) => <TextBox spot={spot} notation={LITERAL} />;

/** Going back to the default writes nothing, unless the file spells the field out. */
function useChoose(spot: Spot) {
  const { docKey } = useScope();
  return (value: Json) =>
    spot.set(value === spot.fallback && isUnset(savedAt(docKey, spot.path)) ? undefined : value);
}

export function FlagField({ spot }: { spot: Spot }) {
  const choose = useChoose(spot);
  const isOn = (spot.value ?? spot.fallback) === true;
  return (
    <label className={`form-flag ${isUnset(spot.value) ? "muted" : ""}`}>
      <input
        type="checkbox"
        aria-label={spot.label}
        disabled={useScope().readOnly}
        checked={isOn}
        onChange={(event) => choose(event.target.checked)}
      />
      {isOn ? "yes" : "no"}
    </label>
  );
}

export function WordField({ spot, words }: { spot: Spot; words: string[] }) {
  const choose = useChoose(spot);
  const word = literals.formatExpression(spot.value ?? spot.fallback);
  return (
    <select
      className={isUnset(spot.value) ? "form-default" : undefined}
      aria-label={spot.label}
      aria-invalid={hasError(useFaults(spot.path)) || undefined}
      disabled={useScope().readOnly}
      value={word}
      onChange={(event) => choose(event.target.value)}
    >
      {!words.includes(word) && (
        <option value={word} disabled>
          {word || "not set"}
        </option>
      )}
      {words.map((each) => (
        <option key={each}>{each}</option>
      ))}
    </select>
  );
}

export function IntegerField({ spot, shape }: { spot: Spot; shape: ShapeOf<"integer"> }) {
  return (
    <NumberBox
      label={spot.label}
      name={spot.name}
      value={spot.value}
      fallback={spot.fallback}
      min={shape.min}
      max={shape.max}
      isWhole
      readOnly={useScope().readOnly}
      isFaulty={hasError(useFaults(spot.path))}
      onChange={(value) => spot.set(value, runOf(spot))}
    />
  );
}

export function NameField({ spot, refers }: { spot: Spot; refers: NameKind }) {
  const { docKey } = useScope();
  const id = String(spot.value);
  const exists = useWorkspace((state) => !!spot.value && !!locate(state.docs, refers as Kind, id));
  return (
    <TextBox
      spot={spot}
      notation={TEXT}
      picks="name"
      offers={() => offersFor(docKey, spot, refers)}
    >
      {exists && (
        <IconButton
          icon={ArrowUpRight}
          label={`Open ${id}`}
          onClick={() => openDoc(refers as Kind, id)}
        />
      )}
    </TextBox>
  );
}

export function PointField({ spot, height }: { spot: Spot; height?: boolean }) {
  const { readOnly } = useScope();
  const point = spot.value ?? undefined;
  const hasHeight = partOf(point, "z") !== undefined || (height && isObject(point));
  const axes: Axis[] = hasHeight ? ["x", "y", "z"] : ["x", "y"];
  return (
    <div className="form-point">
      {axes.map((axis) => (
        <NumberBox
          key={axis}
          label={`${spot.label} ${axis}`}
          name={axis}
          prefix={axis}
          value={partOf(point, axis)}
          fallback={point ? 0 : partOf(spot.fallback, axis)}
          readOnly={readOnly}
          onChange={(part) =>
            spot.set(withPart(point ?? spot.fallback, axis, part ?? 0), runOf(spot) + axis)
          }
        />
      ))}
    </div>
  );
}

/** It is taken as written, unless it is marked as an expression. */
function ComputableText({ spot, refers }: { spot: Spot; refers?: NameKind }) {
  const isComputed = isObject(spot.value);
  const text = (isComputed ? COMPUTED : TEXT).format(spot.value);
  const picks = refers && !isComputed ? "name" : undefined;
  return (
    <TextBox spot={spot} notation={isComputed ? COMPUTED : TEXT} picks={picks}>
      <IconButton
        icon={SquareFunction}
        label={`Compute ${spot.label}`}
        aria-pressed={isComputed}
        disabled={useScope().readOnly}
        onClick={() => spot.set((isComputed ? TEXT : COMPUTED).parse(text))}
      />
    </TextBox>
  );
}

export function ExpressionField({ spot, shape }: { spot: Spot; shape: ShapeOf<"expression"> }) {
  const { docKey } = useScope();
  const { type } = shape;
  if (type === "text") return <ComputableText spot={spot} refers={shape.refers} />;
  function offers(): Option[] {
    const plain = (name: string, value: Json) => ({
      name,
      group: "Plain",
      pick: () => spot.set(value),
    });
    const takes = (wanted: string) => type === wanted || type === "any";
    const start = typeof spot.fallback === "number" ? spot.fallback : Math.max(shape.min ?? 0, 0);
    return [
      ...(takes("number") && typeof spot.value === "string" ? [plain("A number", start)] : []),
      ...(takes("bool") ? [plain("true", true), plain("false", false)] : []),
      ...(takes("point") && !flat(spot.value) ? [plain("A point", [0, 0])] : []),
      ...offerValue(docKey, spot),
    ];
  }
  return (
    <>
      <TextBox
        spot={spot}
        notation={type === "any" ? UNTYPED : EXPRESSION}
        picks="expression"
        offers={offers}
        operators={OPERATORS[type]}
        range={type === "number" || type === "any" ? shape : undefined}
      />
      {type === "point" && flat(spot.value) && <PointField spot={spot} />}
    </>
  );
}
