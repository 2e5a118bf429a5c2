/** The stage's camera: converts between the world and the screen, pans, zooms and follows. */

import type { Level, Point } from "@tickwood/client";
import { midpoint } from "../../shell/points";

const MAX_SCALE = 1.2;
/** The scale at which a fight is easy to read, in pixels per centimetre. */
const FIGHT_SCALE = 0.44;

/** Maps the world, whose y points north, to CSS pixels. */
export class Camera {
  x = 0;
  y = 0;
  scale = FIGHT_SCALE;
  width = 0;
  height = 0;
  /** The unit that the camera keeps in the middle. Panning stops the following. */
  followedUnit: number | null = null;
  /** False until the stage, or its owner, has first pointed the camera somewhere. */
  isPositioned = false;
  bounds: Level["bounds"] = [
    [0, 0],
    [0, 0],
  ];

  resize(width: number, height: number): void {
    this.width = width;
    this.height = height;
  }

  toScreen([x, y]: Point): Point {
    const { scale } = this;
    return [this.width / 2 + (x - this.x) * scale, this.height / 2 - (y - this.y) * scale];
  }

  toWorld([x, y]: Point): Point {
    const { scale } = this;
    return [this.x + (x - this.width / 2) / scale, this.y - (y - this.height / 2) / scale];
  }

  /** Tells whether a point is in view, or within `margin` pixels of it. */
  isVisible([x, y]: Point, margin = 0): boolean {
    const { scale } = this;
    return (
      Math.abs(x - this.x) * scale < this.width / 2 + margin &&
      Math.abs(y - this.y) * scale < this.height / 2 + margin
    );
  }

  lookAt([x, y]: Point): void {
    const [low, high] = this.bounds;
    this.x = Math.min(high[0], Math.max(low[0], x));
    this.y = Math.min(high[1], Math.max(low[1], y));
  }

  /** Moves part of the way to a point, so that a blink does not jolt the picture. */
  glideTo([x, y]: Point, seconds: number): void {
    const isThere = Math.hypot(x - this.x, y - this.y) * this.scale < 0.5;
    const part = isThere ? 1 : 1 - Math.exp(-seconds * 10);
    this.lookAt([this.x + (x - this.x) * part, this.y + (y - this.y) * part]);
  }

  follow(unit: number | null): void {
    this.followedUnit = unit;
  }

  /** Moves the picture by a number of pixels. */
  pan(right: number, down: number): void {
    this.followedUnit = null;
    this.lookAt([this.x - right / this.scale, this.y + down / this.scale]);
  }

  /** Zooms, keeping the point under `pixel` in place unless the camera follows a unit. */
  zoom(factor: number, pixel: Point = [this.width / 2, this.height / 2]): void {
    const before = this.toWorld(pixel);
    const minScale = Math.min(FIGHT_SCALE / 2, this.#scaleToFit(...this.bounds) * 0.9);
    this.scale = Math.min(MAX_SCALE, Math.max(minScale, this.scale * factor));
    const after = this.toWorld(pixel);
    if (this.followedUnit === null) {
      this.lookAt([this.x + before[0] - after[0], this.y + before[1] - after[1]]);
    }
  }

  /** Fits all the positions into view, zooming in no further than a fight needs. */
  fit(positions: Point[]): void {
    const [xs, ys] = [positions.map(([x]) => x), positions.map(([, y]) => y)];
    const low: Point = [Math.min(...xs) - 400, Math.min(...ys) - 400];
    const high: Point = [Math.max(...xs) + 400, Math.max(...ys) + 400];
    this.scale = Math.min(FIGHT_SCALE, this.#scaleToFit(low, high));
    this.lookAt(midpoint(low, high));
    this.isPositioned = true;
  }

  #scaleToFit(low: Point, high: Point): number {
    return Math.min(this.width / (high[0] - low[0]), this.height / (high[1] - low[1]));
  }
}
