/** Renders one frame of a scene, layer by layer, and finds what lies under a pixel of it. */

import type { Content, Entity, Point } from "@tickwood/client";
import { midpoint } from "../../shell/points";
import type { Camera } from "./camera";
import { drawColliders, drawEventEffects, drawProjectiles } from "./effects";
import { Fog } from "./fog";
import { Ground } from "./ground";
import { isNotable, teamColour } from "./appearance";
import { Minimap } from "./minimap";
import { NUMBER_S, type NumberBox, FloatingNumbers } from "./numbers";
import type { DrawContext } from "./drawing";
import { type Hit, hitOf, type Scene } from "./scene";
import { drawBody, drawNameplate, type Sprite, visibleSprites } from "./units";
import { drawZones } from "./zones";

/** The handler of a player's pointer input on the stage. */
export interface StageInput {
  /** Handles a press, and returns true if it used it. A used press neither selects nor pans. */
  press(button: number, position: Point, unit: Entity | undefined, isShifted: boolean): boolean;
  pressOnMinimap(button: number, position: Point): boolean;
  /** Handles the pointer on each frame. `position` is undefined while the pointer is elsewhere. */
  hover(position: Point | undefined, unit: Entity | undefined, buttons: number): void;
  /** Draws the aiming indicators on the ground, under the units. */
  draw(drawContext: DrawContext): void;
  cursor(): string;
  /** Returns a key that changes whenever what `draw` draws does, apart from time. */
  drawKey(): string;
}

export interface RenderOptions {
  scene: Scene;
  tick: number;
  selected?: number | null;
  input?: StageInput;
  showsAllNumbers: boolean;
  showsCueNames: boolean;
}

const MINIMAP_EVERY_MS = 100;
const PICK_TOLERANCE = 6; // pixels

export class Renderer {
  sprites: Sprite[] = [];
  numberBoxes: NumberBox[] = [];
  pointer?: Point;
  buttons = 0;
  minimap?: Minimap;
  #ground: Ground;
  #fog?: Fog;
  #numbers = new FloatingNumbers();
  #lastInputs: unknown[] = [];
  #drawnAt = 0;
  #minimapDrawnAt = -Infinity;
  #isMinimapStale = true;
  #selected?: number | null;

  constructor(
    readonly canvas: HTMLCanvasElement,
    readonly mapCanvas: HTMLCanvasElement,
    readonly content: Content,
    readonly camera: Camera,
  ) {
    this.#ground = new Ground(content.level);
    const [low, high] = (camera.bounds = content.level.bounds);
    // A match that waits for its players has no unit to look at yet.
    if (!camera.isPositioned) camera.lookAt(midpoint(low, high));
  }

  setPointer(pointer: Point | undefined, buttons: number): void {
    this.pointer = pointer;
    this.buttons = buttons;
  }

  unitAt([x, y]: Point): Entity | undefined {
    const gap = ({ at, radius, unit }: Sprite) => {
      const distance = Math.hypot(at[0] - x, at[1] - y);
      return distance > radius + PICK_TOLERANCE
        ? Infinity
        : distance / radius + (unit.alive ? 0 : 100);
    };
    const near = this.sprites.filter((each) => gap(each) < Infinity);
    return near.sort((a, b) => gap(a) - gap(b))[0]?.unit;
  }

  hitAt([x, y]: Point): Hit | undefined {
    const box = this.numberBoxes.findLast(
      ({ at, width, height }) =>
        Math.abs(at[0] - x) <= width / 2 && Math.abs(at[1] - y) <= height / 2,
    );
    return box && hitOf(box.entry);
  }

  /** Draws a frame, or returns false if it would equal the last. `now` is in milliseconds. */
  render(options: RenderOptions, now: number): boolean {
    const { camera, canvas, content } = this;
    const { scene, tick, selected, input } = options;
    const { view } = scene;
    if (!camera.width || !camera.height) return false;
    this.#updateCamera(options, (now - this.#drawnAt) / 1000);
    this.#drawnAt = now;
    const hovered = this.pointer && this.unitAt(this.pointer);
    input?.hover(this.pointer && camera.toWorld(this.pointer), hovered, this.buttons);

    const pixelRatio = Math.min(2, devicePixelRatio);
    const { x, y, scale, width, height } = camera;
    const inputs: unknown[] = [
      scene,
      scene.version,
      tick,
      selected,
      hovered,
      x,
      y,
      scale,
      width,
      height,
      pixelRatio,
    ];
    if (input) inputs.push(input.drawKey());
    const isNew = inputs.some((each, at) => each !== this.#lastInputs[at]);
    this.#lastInputs = inputs;
    this.#isMinimapStale ||= isNew;

    const ctx = canvas.getContext("2d", { alpha: false })!;
    const drawContext = { ctx, camera, content, scene, view, tick, seconds: tick / view.tick_rate };
    const fog =
      content.level.fog && view.team !== null ? (this.#fog ??= new Fog(content.level)) : undefined;
    if (isNew) this.#draw(drawContext, options, pixelRatio, fog, hovered);
    if (this.#isMinimapStale && now - this.#minimapDrawnAt >= MINIMAP_EVERY_MS) {
      const size = Math.round(Math.min(220, Math.min(width, height) * 0.27));
      if (this.minimap?.size !== size || this.minimap.pixelRatio !== pixelRatio) {
        this.minimap = new Minimap(content.level, size, pixelRatio);
      }
      this.minimap.draw(this.mapCanvas, drawContext, fog);
      [this.#minimapDrawnAt, this.#isMinimapStale] = [now, false];
    }
    return isNew;
  }

  #updateCamera({ scene: { view }, tick, selected }: RenderOptions, seconds: number): void {
    const { camera, content } = this;
    const followed = view.entities.get(camera.followedUnit ?? 0);
    if (!camera.isPositioned && view.entities.size) {
      const notable = view.units().filter((unit) => isNotable(content, view, unit));
      const shown = followed ? [followed] : notable.length ? notable : [...view.entities.values()];
      camera.fit(shown.map((unit) => view.position(unit, tick)));
    }
    const chosen = view.entities.get(selected ?? 0);
    if (chosen && selected !== this.#selected && !followed) {
      const position = view.position(chosen, tick);
      if (!camera.isVisible(position)) camera.lookAt(position);
    }
    this.#selected = selected;
    if (followed) camera.glideTo(view.position(followed, tick), seconds);
  }

  #draw(
    drawContext: DrawContext,
    options: RenderOptions,
    pixelRatio: number,
    fog?: Fog,
    hovered?: Entity,
  ): void {
    const { ctx, camera, scene, tick } = drawContext;
    const [width, height] = [camera.width, camera.height].map((part) =>
      Math.round(part * pixelRatio),
    );
    if (this.canvas.width !== width || this.canvas.height !== height) {
      Object.assign(this.canvas, { width, height });
    }
    ctx.resetTransform();
    this.#ground.draw(ctx, camera, pixelRatio);
    ctx.scale(pixelRatio, pixelRatio);
    ctx.textAlign = "center";
    ctx.textBaseline = "middle";
    ctx.lineJoin = "round";
    const recent = scene.recent(tick, NUMBER_S);
    fog?.draw(drawContext);
    drawZones(drawContext, camera.scale > 0.1);
    drawColliders(drawContext, recent);
    options.input?.draw(drawContext);
    this.sprites = visibleSprites(drawContext);
    for (const sprite of this.sprites) {
      const { unit } = sprite;
      const isSelected = unit.id === options.selected;
      drawBody(
        drawContext,
        sprite,
        isSelected ? "#ffffff" : unit === hovered ? teamColour(unit.team) : null,
      );
    }
    drawProjectiles(drawContext);
    drawEventEffects(drawContext, recent, options.showsCueNames);
    for (const sprite of this.sprites) drawNameplate(drawContext, sprite);
    this.numberBoxes = this.#numbers.draw(
      drawContext,
      recent,
      this.sprites,
      options.showsAllNumbers,
    );
  }
}
