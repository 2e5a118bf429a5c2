/** Damage and heal numbers. All rise alike, so those that start apart stay apart. */

import type { Entity, Point } from "../../../client";
import { figure, isNotable, OWN, schoolColour } from "./looks";
import { label, type Pen, setFont } from "./pen";
import type { Happening } from "./scene";
import type { Figure } from "./units";

export const NUMBER_S = 1.4;
const RISE = 26; // pixels a second
// Beside the unit, clear of its plate, and then further out.
const SPOTS = [0, 1, 2].flatMap((column) =>
  [0, 1, -1, 2].flatMap((row) => [1, -1].map((side) => ({ column, row, side }))),
);

interface Box {
  at: Point;
  width: number;
  height: number;
}

export interface NumberBox extends Box {
  happening: Happening;
}

function overlaps(a: Box, b: Box): boolean {
  return (
    Math.abs(a.at[0] - b.at[0]) < (a.width + b.width) / 2 &&
    Math.abs(a.at[1] - b.at[1]) < (a.height + b.height) / 2
  );
}

/** A number on another is unreadable, and one on another unit would seem to be that unit's. */
function crowding(box: Box, numbers: Box[], figures: Figure[], own?: Entity): number {
  let cost = numbers.some((each) => overlaps(each, box)) ? 1000 : 0;
  for (const { unit, at, radius, isNotable } of figures) {
    const body = { at, width: 1.7 * radius, height: 1.7 * radius };
    const plate: Box = { at: [at[0], at[1] - radius - 24], width: 94, height: 26 };
    if (unit !== own && overlaps(body, box)) cost += isNotable ? 20 : 4;
    if (isNotable && overlaps(plate, box)) cost += 8;
  }
  return cost;
}

export class Numbers {
  #offsets = new WeakMap<Happening, { offset: Point; width: number }>();
  #scale = 0;

  /** With `showsAll` false, only what the player, or for a spectator any hero, deals or takes. */
  draw(pen: Pen, recent: Happening[], figures: Figure[], showsAll: boolean): NumberBox[] {
    const { ctx, camera, content, view, tick } = pen;
    if (camera.scale !== this.#scale) this.#offsets = new WeakMap();
    this.#scale = camera.scale;
    const boxes: NumberBox[] = [];
    for (const happening of recent) {
      const { event, subject, other, at: place } = happening;
      if (event.event !== "damage" && event.event !== "heal") continue;
      if (!place || !camera.shows(place, 40) || event.amount < 0.05) continue;
      const isOwn = view.you !== null && (event.unit === view.you || event.source === view.you);
      const isHeroic = [subject, other].some((unit) => unit && isNotable(content, view, unit));
      const isOnHero = subject !== undefined && isNotable(content, view, subject);
      if (!showsAll && !isOwn && !(view.you === null ? isHeroic : isOnHero)) continue;
      if (!showsAll && camera.scale < 0.16) continue;

      const isHeal = event.event === "heal";
      const text = isHeal
        ? `+${figure(event.amount)}`
        : figure(event.amount) + (event.crit ? "!" : "");
      const weight = isOwn || (view.you === null && isHeroic) ? 1 : 0.8;
      const size = weight * Math.min(26, 13 + Math.sqrt(event.amount) * 0.65);
      const age = (tick - event.tick) / view.tick_rate;
      const [x, y] = camera.toScreen(place);
      const boxAt = ([dx, dy]: Point, width: number): NumberBox => {
        return { happening, at: [x + dx, y + dy - age * RISE], width, height: size + 2 };
      };
      let known = this.#offsets.get(happening);
      if (!known) {
        setFont(ctx, size);
        const width = ctx.measureText(text).width + 6;
        const clear = Math.max(10, (subject?.radius ?? 0) * camera.scale) + 8 + width / 2;
        const offsets = SPOTS.map(({ column, row, side }): Point => {
          return [side * (clear + column * 40), 8 + row * 24];
        });
        const costs = offsets.map(
          (each, nth) => nth + crowding(boxAt(each, width), boxes, figures, subject),
        );
        known = { offset: offsets[costs.indexOf(Math.min(...costs))]!, width };
        this.#offsets.set(happening, known);
      }
      const box = boxAt(known.offset, known.width);
      const isSuffered = event.unit === view.you;
      const colour = isHeal ? OWN : isSuffered ? "#ff6257" : schoolColour(event.school);
      ctx.globalAlpha = Math.min(1, 0.25 + 3 * (1 - age / NUMBER_S));
      label(ctx, text, box.at, size, colour);
      ctx.globalAlpha = 1;
      boxes.push(box);
    }
    return boxes;
  }
}
