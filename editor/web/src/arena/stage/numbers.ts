/** Damage and heal numbers. All rise alike, so those that start apart stay apart. */

import type { Point } from "../../../client";
import { figure, isNotable, OWN, schoolColour } from "./looks";
import { label, type Pen, setFont } from "./pen";
import type { Happening } from "./scene";

export const NUMBER_S = 1.4;
const RISE = 26; // pixels a second
// Beside the unit, clear of its plate, and then further out.
const SPOTS = [0, 1, 2].flatMap((column) =>
  [0, 1, -1, 2].flatMap((row) => [1, -1].map((side) => ({ column, row, side }))),
);

export interface NumberBox {
  happening: Happening;
  at: Point;
  width: number;
  height: number;
}

function overlaps(a: NumberBox, b: NumberBox): boolean {
  return (
    Math.abs(a.at[0] - b.at[0]) < (a.width + b.width) / 2 &&
    Math.abs(a.at[1] - b.at[1]) < (a.height + b.height) / 2
  );
}

export class Numbers {
  #offsets = new WeakMap<Happening, { offset: Point; width: number }>();
  #scale = 0;

  /** With `showsAll` false, only what the player, or for a spectator any hero, deals or takes. */
  draw(pen: Pen, recent: Happening[], showsAll: boolean): NumberBox[] {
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
        const free = offsets.find(
          (each) => !boxes.some((box) => overlaps(box, boxAt(each, width))),
        );
        this.#offsets.set(happening, (known = { offset: free ?? offsets[0]!, width }));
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
