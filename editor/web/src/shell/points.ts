/** Arithmetic on points that the arena and the map editor share. */

import type { Point } from "@tickwood/client";

export const midpoint = (a: Point, b: Point): Point => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
