import { isObject } from "../workspace/paths";
import type { Json, Shape } from "../workspace/types";
import { ListField, MapField } from "./collections";
import { Declarations } from "./Declarations";
import { Faults } from "./Faults";
import * as leaves from "./leaves";
import { BuffsField, PartField, TypedField } from "./nested";
import { hasPointForm } from "./points";
import { isUnset, type Spot } from "./spot";

/** Whether it holds forms or rows of its own, and so needs the whole width. */
export function isWide(shape: Shape): boolean {
  if (shape.widget === "list") return isWide(shape.item);
  if (shape.widget === "map") return isWide(shape.value);
  return ["part", "node", "effect", "declarations", "buffs"].includes(shape.widget);
}

function fits(shape: Shape, value: Json | undefined): boolean {
  if (isUnset(value)) return true;
  if (shape.widget === "list") return Array.isArray(value);
  if (shape.widget === "point") return hasPointForm(value);
  if (shape.widget === "flag") return typeof value === "boolean";
  if (shape.widget === "node" && Array.isArray(value)) return true;
  return isWide(shape) || shape.widget === "map" ? isObject(value) : true;
}

function Leaf({ shape, spot }: { shape: Shape; spot: Spot }) {
  switch (shape.widget) {
    case "text":
      return <leaves.TextField spot={spot} />;
    case "flag":
      return <leaves.FlagField spot={spot} />;
    case "integer":
      return <leaves.IntegerField spot={spot} shape={shape} />;
    case "word":
      return <leaves.WordField spot={spot} words={shape.words} />;
    case "name":
      return <leaves.NameField spot={spot} refers={shape.refers} />;
    case "expression":
      return <leaves.ExpressionField spot={spot} shape={shape} />;
    case "point":
      return <leaves.PointField spot={spot} height={shape.height} />;
    default:
      return <leaves.AnyField spot={spot} />;
  }
}

/** The control for a shape, with its faults. Data of another shape is shown as it is written. */
export function Widget({ shape: wanted, spot }: { shape: Shape; spot: Spot }) {
  const shape: Shape = fits(wanted, spot.value) ? wanted : { widget: "any" };
  switch (shape.widget) {
    case "list":
      return <ListField spot={spot} item={shape.item} />;
    case "map":
      return <MapField spot={spot} shape={shape} />;
    case "part":
      return <PartField spot={spot} shape={shape} />;
    case "node":
      if (Array.isArray(spot.value)) return <ListField spot={spot} item={shape} />;
      return <TypedField spot={spot} shape={shape} />;
    case "effect":
      return <TypedField spot={spot} shape={shape} />;
    case "declarations":
      return <Declarations spot={spot} shape={shape} />;
    case "buffs":
      return <BuffsField spot={spot} />;
    default:
      return (
        <>
          <Leaf shape={shape} spot={spot} />
          <Faults path={spot.path} />
        </>
      );
  }
}
