/**
 * Tidy trees, from the top down. General graph layouts are free to swap siblings, which here would
 * show the wrong order of running, and are too slow to run on each keystroke.
 */

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Rect = Point & Size;

export interface Branch extends Size {
  id: string;
  children: Branch[];
  /** Room to keep free around the whole branch, and twice as much below it. */
  margin?: number;
}

export const SIBLING_GAP = 14;
export const LEVEL_GAP = 34;
const BAND = 6;

/** A branch's reach to either side of its top card's centre, for each band of height. */
interface Shape {
  branch: Branch;
  left: number[];
  right: number[];
  children: { shape: Shape; x: number; y: number }[];
}

function cover(shape: Pick<Shape, "left" | "right">, band: number, left: number, right: number) {
  shape.left[band] = Math.min(shape.left[band] ?? Infinity, left);
  shape.right[band] = Math.max(shape.right[band] ?? -Infinity, right);
}

function shapeOf(branch: Branch): Shape {
  const margin = Math.max(0, ...branch.children.map((child) => child.margin ?? 0));
  const ownBands = Math.ceil(branch.height / BAND);
  const childBand = Math.ceil((branch.height + LEVEL_GAP + margin) / BAND);
  const row = { left: [] as number[], right: [] as number[] };
  const children = branch.children.map((child) => {
    const shape = shapeOf(child);
    let x = 0;
    for (let band = 0; band < Math.min(row.right.length, shape.left.length); band++) {
      x = Math.max(x, row.right[band]! + SIBLING_GAP - shape.left[band]!);
    }
    shape.left.forEach((left, band) => cover(row, band, left + x, shape.right[band]! + x));
    return { shape, x, y: childBand * BAND };
  });
  const middle = Math.round((children.at(-1)?.x ?? 0) / 2);
  const shape: Shape = { branch, left: [], right: [], children };
  for (let band = 0; band < (children.length ? childBand : ownBands + 2); band++) {
    cover(shape, band, -branch.width / 2, branch.width / 2);
    if (band >= ownBands) cover(shape, band, -middle, middle); // the edges
  }
  row.left.forEach((left, band) =>
    cover(shape, childBand + band, left - middle, row.right[band]! - middle),
  );
  for (const child of children) child.x -= middle;
  if (branch.margin) {
    const [left, right] = [Math.min(...shape.left), Math.max(...shape.right)];
    const bands = shape.left.length + Math.ceil((2 * branch.margin) / BAND);
    for (let band = 0; band < bands; band++) {
      cover(shape, band, left - branch.margin, right + branch.margin);
    }
  }
  return shape;
}

/** Where each card goes, with the middle of the top card's upper edge at the origin. */
export function layOutTree(root: Branch): Map<string, Rect> {
  const places = new Map<string, Rect>();
  const place = ({ branch: { id, width, height }, children }: Shape, x: number, y: number) => {
    places.set(id, { x: x - width / 2, y, width, height });
    for (const child of children) place(child.shape, x + child.x, y + child.y);
  };
  place(shapeOf(root), 0, 0);
  return places;
}

export function boundsOf(rects: Iterable<Rect>): Rect {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of rects) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
  }
  return left > right
    ? { x: 0, y: 0, width: 0, height: 0 }
    : { x: left, y: top, width: right - left, height: bottom - top };
}
