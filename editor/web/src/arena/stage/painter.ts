/** Draws one picture of a scene, and knows what lies under a pixel of it. */

import type { Content, Entity, Point } from "../../../client";
import type { Camera } from "./camera";
import { drawColliders, drawMarks, drawProjectiles } from "./effects";
import { Fog } from "./fog";
import { Ground } from "./ground";
import { isNotable, teamColour } from "./looks";
import { Minimap } from "./minimap";
import { NUMBER_S, type NumberBox, Numbers } from "./numbers";
import type { Pen } from "./pen";
import { type Hit, hitOf, type Scene } from "./scene";
import { drawBody, drawPlate, type Figure, figuresOf } from "./units";
import { drawZones } from "./zones";

/** A player's hand on the stage. */
export interface Hand {
  /** True if it has used the press, which then neither selects nor pans. */
  press(button: number, place: Point, unit: Entity | undefined): boolean;
  /** Called for each picture; `place` is undefined while the pointer is elsewhere. */
  hover(place: Point | undefined, unit: Entity | undefined, buttons: number): void;
  /** On the ground, under the units. */
  draw(pen: Pen): void;
  cursor(): string;
  /** Changes whenever what it draws does, time aside. */
  intent(): string;
}

export interface Picture {
  scene: Scene;
  tick: number;
  selected?: number | null;
  hand?: Hand;
  showsAllNumbers: boolean;
  namesCues: boolean;
}

const MINIMAP_EVERY_MS = 100;
const SLACK = 6; // pixels

export class Painter {
  figures: Figure[] = [];
  boxes: NumberBox[] = [];
  pointer?: Point;
  buttons = 0;
  minimap?: Minimap;
  #ground: Ground;
  #fog?: Fog;
  #numbers = new Numbers();
  #drawn: unknown[] = [];
  #drawnAt = 0;
  #mappedAt = -Infinity;
  #isMapStale = true;
  #selected?: number | null;

  constructor(
    readonly canvas: HTMLCanvasElement,
    readonly mapCanvas: HTMLCanvasElement,
    readonly content: Content,
    readonly camera: Camera,
  ) {
    this.#ground = new Ground(content.level);
    camera.bounds = content.level.bounds;
  }

  point(pointer: Point | undefined, buttons: number): void {
    this.pointer = pointer;
    this.buttons = buttons;
  }

  unitAt([x, y]: Point): Entity | undefined {
    const gap = ({ at, radius, unit }: Figure) => {
      const distance = Math.hypot(at[0] - x, at[1] - y);
      return distance > radius + SLACK ? Infinity : distance / radius + (unit.alive ? 0 : 100);
    };
    const near = this.figures.filter((each) => gap(each) < Infinity);
    return near.sort((a, b) => gap(a) - gap(b))[0]?.unit;
  }

  hitAt([x, y]: Point): Hit | undefined {
    const box = this.boxes.findLast(
      ({ at, width, height }) =>
        Math.abs(at[0] - x) <= width / 2 && Math.abs(at[1] - y) <= height / 2,
    );
    return box && hitOf(box.happening);
  }

  /** False if the picture would be the same as the last. `now` is in milliseconds. */
  paint(picture: Picture, now: number): boolean {
    const { camera, canvas, content } = this;
    const { scene, tick, selected, hand } = picture;
    const { view } = scene;
    if (!camera.width || !camera.height) return false;
    this.#aim(picture, (now - this.#drawnAt) / 1000);
    this.#drawnAt = now;
    const under = this.pointer && this.unitAt(this.pointer);
    hand?.hover(this.pointer && camera.toWorld(this.pointer), under, this.buttons);

    const density = Math.min(2, devicePixelRatio);
    const { x, y, scale, width, height } = camera;
    const inputs: unknown[] = [
      scene,
      scene.version,
      tick,
      selected,
      under,
      x,
      y,
      scale,
      width,
      height,
      density,
    ];
    if (hand) inputs.push(hand.intent());
    const isNew = inputs.some((each, at) => each !== this.#drawn[at]);
    this.#drawn = inputs;
    this.#isMapStale ||= isNew;

    const ctx = canvas.getContext("2d", { alpha: false })!;
    const pen = { ctx, camera, content, scene, view, tick, seconds: tick / view.tick_rate };
    const fog =
      content.level.fog && view.team !== null ? (this.#fog ??= new Fog(content.level)) : undefined;
    if (isNew) this.#draw(pen, picture, density, fog, under);
    if (this.#isMapStale && now - this.#mappedAt >= MINIMAP_EVERY_MS) {
      const size = Math.round(Math.min(220, Math.min(width, height) * 0.27));
      if (this.minimap?.size !== size || this.minimap.density !== density) {
        this.minimap = new Minimap(content.level, size, density);
      }
      this.minimap.draw(this.mapCanvas, pen, fog);
      [this.#mappedAt, this.#isMapStale] = [now, false];
    }
    return isNew;
  }

  #aim({ scene: { view }, tick, selected }: Picture, seconds: number): void {
    const { camera, content } = this;
    const followed = view.entities.get(camera.follows ?? 0);
    if (!camera.isAimed && view.entities.size) {
      const notable = view.units().filter((unit) => isNotable(content, view, unit));
      const shown = followed ? [followed] : notable.length ? notable : [...view.entities.values()];
      camera.frame(shown.map((unit) => view.position(unit, tick)));
    }
    const chosen = view.entities.get(selected ?? 0);
    if (chosen && selected !== this.#selected && !followed) {
      const place = view.position(chosen, tick);
      if (!camera.shows(place)) camera.lookAt(place);
    }
    this.#selected = selected;
    if (followed) camera.glideTo(view.position(followed, tick), seconds);
  }

  #draw(pen: Pen, picture: Picture, density: number, fog?: Fog, under?: Entity): void {
    const { ctx, camera, scene, tick } = pen;
    const [width, height] = [camera.width, camera.height].map((part) => Math.round(part * density));
    if (this.canvas.width !== width || this.canvas.height !== height) {
      Object.assign(this.canvas, { width, height });
    }
    ctx.resetTransform();
    this.#ground.draw(ctx, camera, density);
    ctx.scale(density, density);
    ctx.textAlign = "center";
    ctx.textBaseline = "middle";
    ctx.lineJoin = "round";
    const recent = scene.recent(tick, NUMBER_S);
    fog?.draw(pen);
    drawZones(pen, camera.scale > 0.1);
    drawColliders(pen, recent);
    picture.hand?.draw(pen);
    this.figures = figuresOf(pen);
    for (const figure of this.figures) {
      const { unit } = figure;
      const isSelected = unit.id === picture.selected;
      drawBody(pen, figure, isSelected ? "#ffffff" : unit === under ? teamColour(unit.team) : null);
    }
    drawProjectiles(pen);
    drawMarks(pen, recent, picture.namesCues);
    for (const figure of this.figures) drawPlate(pen, figure);
    this.boxes = this.#numbers.draw(pen, recent, this.figures, picture.showsAllNumbers);
  }
}
