/** Draws the minimap: the terrain, fog, zones, units and the camera's rectangle. */

import type { Level, Point } from "@tickwood/client";
import { midpoint } from "../../shell/points";
import { Camera } from "./camera";
import type { Fog } from "./fog";
import { drawGround } from "./ground";
import {
  hasTag,
  isNotable,
  kindName,
  monogram,
  OWN_COLOUR,
  teamColour,
  colourForId,
} from "./appearance";
import {
  circle,
  fill,
  drawLabel,
  newCanvas,
  type DrawContext,
  regularPolygon,
  stroke,
} from "./drawing";
import { drawZones } from "./zones";

export class Minimap {
  readonly camera = new Camera();
  #ground: HTMLCanvasElement;

  /** Creates a minimap that fits in a box `size` high and somewhat wider. */
  constructor(
    level: Level,
    readonly size: number,
    readonly pixelRatio: number,
  ) {
    const [low, high] = level.bounds;
    const [wide, tall] = [high[0] - low[0], high[1] - low[1]];
    const scale = Math.min((size * 1.3) / wide, size / tall);
    const [width, height] = [Math.ceil(wide * scale), Math.ceil(tall * scale)];
    const [x, y] = midpoint(low, high);
    Object.assign(this.camera, { x, y, scale, width, height });
    const ctx = newCanvas(width * pixelRatio, height * pixelRatio);
    ctx.scale(pixelRatio, pixelRatio);
    drawGround(ctx, this.camera, level);
    this.#ground = ctx.canvas;
  }

  draw(canvas: HTMLCanvasElement, main: DrawContext, fog: Fog | undefined): void {
    const { camera, pixelRatio } = this;
    const { view, content, tick } = main;
    if (canvas.width !== this.#ground.width || canvas.height !== this.#ground.height) {
      Object.assign(canvas, { width: this.#ground.width, height: this.#ground.height });
      canvas.style.width = `${camera.width}px`;
    }
    const ctx = canvas.getContext("2d")!;
    ctx.setTransform(pixelRatio, 0, 0, pixelRatio, 0, 0);
    ctx.textAlign = "center";
    ctx.textBaseline = "middle";
    ctx.drawImage(this.#ground, 0, 0, camera.width, camera.height);
    fog?.draw({ ...main, ctx, camera });
    drawZones({ ...main, ctx, camera }, false);
    const heroes = [];
    for (const unit of view.units()) {
      if (!unit.alive) continue;
      const at = camera.toScreen(view.position(unit, tick));
      if (isNotable(content, view, unit)) heroes.push({ unit, at });
      else {
        if (hasTag(content, unit, "structure")) regularPolygon(ctx, at, 4.5, 4);
        else circle(ctx, at, 1.8);
        fill(ctx, teamColour(unit.team));
      }
    }
    for (const { unit, at } of heroes) {
      circle(ctx, at, 7);
      fill(ctx, colourForId(unit.form, 28, 45));
      stroke(ctx, unit.id === view.you ? OWN_COLOUR : teamColour(unit.team), 1.5);
      drawLabel(ctx, monogram(kindName(content, unit.form)), [at[0], at[1] + 0.5], 7, "#ffffff");
    }
    const corner = (pixel: Point) => camera.toScreen(main.camera.toWorld(pixel));
    const [left, top] = corner([0, 0]);
    const [right, bottom] = corner([main.camera.width, main.camera.height]);
    ctx.beginPath();
    ctx.rect(left, top, right - left, bottom - top);
    stroke(ctx, "#ffffff", 1, 0.8);
  }
}
