/** Where the cards stand: laid out by themselves, except for what the designer has moved. */

import {
  boundsOf,
  type Branch,
  layOutTree,
  LEVEL_GAP,
  type Point,
  type Rect,
} from "../graph/layout";
import { valueAt } from "../workspace/paths";
import { branchOf, childrenOf, type Graph, isLoose, type Item } from "./model";

export interface Arrangement {
  places: Map<string, Rect>;
  /** How far each card stands from where its parent would put it. */
  shifts: Map<string, Point>;
  /** The width that the trees were packed into. Pass it back, and they keep their rows. */
  width: number;
}

/** Cards that keep their places relative to one another. */
type Piece = Map<string, Rect>;

const GROUP_MARGIN = 14;
const GROUP_TITLE_HEIGHT = 14; // at its foot, where no edges cross;
const GAP = 48;
const COLUMN = 16;
const LEAST_WIDTH = 1000;
const SCREEN_SHAPE = 1.7;
const NO_SHIFT = { x: 0, y: 0 };

export const middleOf = (rect: Rect) => rect.x + rect.width / 2;

function pointAt(graph: Graph, item: Item, name: "at" | "shift"): Point | undefined {
  const point = valueAt(graph.doc.data, [...item.metaPath, name]);
  const [x, y] = Array.isArray(point) ? point : [];
  return typeof x === "number" && typeof y === "number" ? { x, y } : undefined;
}

function moveInto(target: Piece, piece: Piece, x: number, y: number): void {
  for (const [id, rect] of piece) target.set(id, { ...rect, x: rect.x + x, y: rect.y + y });
}

/** How far below its box's top a piece starts, in each column. Hollows between cards are filled. */
function outlineOf(piece: Piece, box: Rect): number[] {
  const tops = Array<number>(Math.ceil(box.width / COLUMN)).fill(Infinity);
  for (const { x, y, width } of piece.values()) {
    const last = Math.min(tops.length, Math.ceil((x + width - box.x) / COLUMN));
    for (let at = Math.floor((x - box.x) / COLUMN); at < last; at++) {
      tops[at] = Math.min(tops[at]!, Math.max(0, y - box.y - LEVEL_GAP));
    }
  }
  const peak = tops.indexOf(0);
  for (let at = 1; at < peak; at++) tops[at] = Math.min(tops[at]!, tops[at - 1]!);
  for (let at = tops.length - 2; at > peak; at--) tops[at] = Math.min(tops[at]!, tops[at + 1]!);
  return tops;
}

/** Slides each piece up as far as it will go, from the left, so small ones fill the corners. */
function pack(pieces: Piece[], width: number, gap = GAP): Piece {
  const packed: Piece = new Map();
  const floor: number[] = [];
  for (const piece of pieces) {
    const box = boundsOf(piece.values());
    const tops = outlineOf(piece, box);
    let best = { x: 0, y: Infinity };
    for (let first = 0; first === 0 || first * COLUMN + box.width <= width; first++) {
      let y = 0;
      for (let at = 0; at < tops.length && y < best.y - gap; at++) {
        y = Math.max(y, (floor[first + at] ?? 0) - tops[at]!);
      }
      if (y < best.y - gap) best = { x: first * COLUMN, y };
    }
    moveInto(packed, piece, best.x - box.x, best.y - box.y);
    const rects = [...piece.keys()].map((id) => packed.get(id)!);
    // Edges run between the cards, so no column of its box is left open to the top.
    const shallowest = Math.min(...rects.map((rect) => rect.y + rect.height));
    for (const rect of [...rects, { ...best, width: box.width, height: shallowest - best.y }]) {
      const last = Math.ceil((rect.x + rect.width + gap) / COLUMN);
      for (let at = Math.max(0, Math.floor((rect.x - gap) / COLUMN)); at < last; at++) {
        floor[at] = Math.max(floor[at] ?? 0, rect.y + rect.height + gap);
      }
    }
  }
  return packed;
}

/** A buff comes before those that it links to, so that links run from left to right. */
function inLinkOrder(graph: Graph): Item[] {
  const seen = new Set<Item>();
  const order: Item[] = [];
  const visit = (item: Item | undefined) => {
    if (!item || seen.has(item)) return;
    seen.add(item);
    const ids = item.references.flatMap((reference) => reference.ids);
    for (const id of ids.toReversed()) visit(graph.buffs.get(id));
    order.unshift(item);
  };
  [...graph.buffs.values()].toReversed().forEach(visit);
  return order;
}

function automatic(graph: Graph, keptWidth?: number): { piece: Piece; width: number } {
  const grouped = new Set([...graph.groups.values()].flat());
  const branch = (item: Item): Branch => ({
    ...{ id: item.id, width: item.width, height: item.height },
    children: childrenOf(item).map(branch),
    margin: grouped.has(item) ? GROUP_MARGIN : 0,
  });
  const piecesOf = (items: Item[]) => items.map((item) => layOutTree(branch(item)));

  const entries = graph.roots.filter((item) => item.kind === "entry");
  const filled = entries.filter((entry) => childrenOf(entry).length);
  const main = filled.length ? filled : entries.slice(0, 1);
  const empty = entries.filter((entry) => !main.includes(entry));
  const [document] = piecesOf(graph.roots.filter((item) => item.kind === "document"));
  const trees = piecesOf(main);
  if (document) {
    trees.unshift(pack([document, ...piecesOf(empty)], graph.roots[0]!.width, 16));
  }
  const buffs = piecesOf(inLinkOrder(graph));
  const rest = piecesOf(graph.roots.filter((item) => item.kind === "note" || isLoose(item)));
  const unplaced = rest.filter((piece) => {
    const [id] = piece.keys();
    return !pointAt(graph, graph.items.get(id!)!, "at");
  });

  const packAt = (width: number) => {
    const piece = pack(
      [...trees, ...(buffs.length ? [pack(buffs, width)] : []), ...unplaced],
      width,
    );
    const box = boundsOf(piece.values());
    return { piece, width, cost: Math.max(box.width, box.height * SCREEN_SHAPE) };
  };
  const firstRow = trees.slice(0, 2).map((piece) => boundsOf(piece.values()).width + GAP + COLUMN);
  const least = Math.max(LEAST_WIDTH, (firstRow[0] ?? 0) + (firstRow[1] ?? 0));
  const widths = keptWidth
    ? [keptWidth]
    : [1, 1.1, 1.2, 1.35, 1.5, 2, 3].map((each) => each * least);
  const { piece, width } = widths
    .map((each) => packAt(Math.max(each, least)))
    .reduce((best, each) => (each.cost < best.cost * 0.97 ? each : best));

  // The first tree's head is the origin, so that it stays still while the tree grows.
  const head = piece.get((main[0] ?? graph.roots[0]!).id)!;
  const centred: Piece = new Map();
  for (const each of rest) moveInto(centred, each, 0, 0);
  moveInto(centred, piece, -middleOf(head), -head.y);
  return { piece: centred, width };
}

export function arrange(graph: Graph, keptWidth?: number): Arrangement {
  const { piece, width } = automatic(graph, keptWidth);
  const places: Piece = new Map();
  const shifts = new Map<string, Point>();
  const place = (item: Item, x: number, y: number) => {
    const rect = piece.get(item.id)!;
    places.set(item.id, { ...rect, x: rect.x + x, y: rect.y + y });
    for (const { children } of item.ports) {
      const wanted = children.map((child) => pointAt(graph, child, "shift") ?? NO_SHIFT);
      const xs = children.map((child, at) => middleOf(piece.get(child.id)!) + wanted[at]!.x);
      // The picture must never lie about the order, even after the file was edited by hand.
      const isInOrder = xs.every((each, at) => at === 0 || xs[at - 1]! < each);
      children.forEach((child, at) => {
        const shift = { x: isInOrder ? wanted[at]!.x : 0, y: wanted[at]!.y };
        shifts.set(child.id, shift);
        place(child, x + shift.x, y + shift.y);
      });
    }
  };
  for (const root of graph.roots) {
    const [at, rect] = [pointAt(graph, root, "at"), piece.get(root.id)!];
    place(root, at ? at.x - middleOf(rect) : 0, at ? at.y - rect.y : 0);
  }
  return { places, shifts, width };
}

export function frameOf(members: Item[], places: Map<string, Rect>): Rect {
  const box = boundsOf(members.flatMap(branchOf).map((item) => places.get(item.id)!));
  return {
    x: box.x - GROUP_MARGIN,
    y: box.y - GROUP_MARGIN - 2,
    width: box.width + 2 * GROUP_MARGIN,
    height: box.height + 2 * GROUP_MARGIN + GROUP_TITLE_HEIGHT,
  };
}
