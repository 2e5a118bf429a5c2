/** A scene as React Flow's nodes and edges. */

import { type Edge, MarkerType, type Node, type NodeHandle, Position } from "@xyflow/react";
import type { Face } from "../graph/face";
import { boundsOf, type Rect } from "../graph/layout";
import type { Problem } from "../workspace/types";
import { frameOf } from "./arrange";
import { isBranch, orderAfter } from "./edits";
import { branchOf, childrenOf, hasPortRow, isLoose, type Item, itemAt, shownPorts } from "./model";
import type { Mention, Scene } from "./scene";
import type { State } from "./session";
import { LANE_HEIGHT, type Tracks } from "./timeline";

export const INPUT = "in";
export const MENTION_PREFIX = "mention:";
export const HANDLE_SIZE = 12;
const SPARE_HEIGHT = 20;
const MAX_SPARE_PORTS = 8; // the inspector has them all
export const TITLE_MIDDLE = 14;
const MOST_CARDS_IN_MOTION = 60;
const BUFF_COLOUR = "#b794f6";

export interface Pin {
  id: string;
  style: "input" | "buff" | "port" | "spare" | "mention" | "track";
  label: string;
  help: string;
  isFilled: boolean;
  /** Of its centre, within the card. */
  x: number;
  y: number;
}

export type CardData = {
  face: Face;
  className: string;
  order?: number;
  pins: Pin[];
  hasPortRow: boolean;
  tracks?: Tracks;
  faults: Pick<Problem, "severity" | "message">[];
};
export type CardNode = Node<CardData, "card">;
export type FrameNode = Node<{ name: string }, "frame">;

const SIDES = { input: Position.Top, buff: Position.Left, port: Position.Bottom };
export const sideOf = (pin: Pin) => SIDES[pin.style as keyof typeof SIDES] ?? Position.Right;
export const typeOf = (pin: Pin) => (pin.id === INPUT ? "target" : "source");

function pinsOf(item: Item, showsSpare: boolean): Pin[] {
  const { width, height, tracks } = item;
  const pins: Pin[] = [];
  const input = { id: INPUT, label: "input", help: "", isFilled: item.parent !== undefined };
  if (isBranch(item)) pins.push({ ...input, style: "input", x: width / 2, y: 0 });
  if (item.buff !== undefined) pins.push({ ...input, style: "buff", x: 0, y: TITLE_MIDDLE });
  const shown = shownPorts(item);
  shown.forEach(({ id, label, help, children }, index) => {
    const x = (width * (index + 0.5)) / shown.length;
    pins.push({ id, label, help, isFilled: children.length > 0, style: "port", x, y: height });
  });
  let y = TITLE_MIDDLE - SPARE_HEIGHT;
  for (const { field, help, ids } of item.references) {
    const pin = { id: MENTION_PREFIX + field, label: field, help, isFilled: ids.length > 0 };
    pins.push({ ...pin, style: "mention", x: width, y: (y += SPARE_HEIGHT) });
  }
  const spare = item.ports.filter((port) => port.isSpare && !port.seed && showsSpare);
  for (const { id, label, help } of spare.slice(0, MAX_SPARE_PORTS)) {
    pins.push({
      id,
      label,
      help,
      isFilled: false,
      style: "spare",
      x: width,
      y: (y += SPARE_HEIGHT),
    });
  }
  item.ports
    .filter((port) => port.seed)
    .forEach(({ id, label, help }, track) => {
      const y = height - tracks!.height + tracks!.rows[track]!.top + LANE_HEIGHT / 2 - 1;
      pins.push({ id, label, help, isFilled: false, style: "track", x: width, y });
    });
  return pins;
}

function handleOf(pin: Pin): NodeHandle {
  const [x, y] = [pin.x - HANDLE_SIZE / 2, pin.y - HANDLE_SIZE / 2];
  const size = { width: HANDLE_SIZE, height: HANDLE_SIZE };
  return { id: pin.id, type: typeOf(pin), position: sideOf(pin), x, y, ...size };
}

function orderOf(item: Item): number | undefined {
  const port = item.parent;
  if (port?.owner.tracks) return port.owner.ports.indexOf(port) + 1;
  return port && port.children.length > 1 ? port.children.indexOf(item) + 1 : undefined;
}

function classOf(item: Item): string {
  const isEmpty = item.kind === "entry" && !childrenOf(item).length;
  return `canvas-${item.kind}${isLoose(item) ? " canvas-loose" : ""}${isEmpty ? " canvas-empty" : ""}`;
}

function boxed({ x, y, width, height }: Rect) {
  return { position: { x, y }, width, height, measured: { width, height } };
}

/** What has not changed is given as the same object, which spares React Flow from drawing it. */
export class Drawing {
  private known = new Map<string, { text: string; value: unknown }>();
  private fresh = new Map<string, { text: string; value: unknown }>();

  private same<T>(key: string, value: T): T {
    const text = JSON.stringify(value);
    const known = this.known.get(key);
    const kept = known?.text === text ? known : { text, value };
    this.fresh.set(key, kept);
    return kept.value as T;
  }

  draw(scene: Scene, selection: ReadonlySet<string>, problems: Problem[]) {
    [this.known, this.fresh] = [this.fresh, new Map()];
    return { nodes: this.nodes(scene, selection, problems), edges: this.edges(scene, selection) };
  }

  private nodes(scene: Scene, selection: ReadonlySet<string>, problems: Problem[]) {
    const { graph, places } = scene;
    const faults = new Map<Item, CardData["faults"]>();
    for (const { key, path, severity, message } of problems) {
      const item = key === graph.doc.key && itemAt(graph, path);
      if (item) faults.set(item, [...(faults.get(item) ?? []), { severity, message }]);
    }
    const frames = [...scene.frames].map(([id, frame]) =>
      this.same<FrameNode>(id, {
        ...{ id, type: "frame", data: { name: frame.name }, ...boxed(frame), zIndex: -1 },
        ...{ selected: selection.has(id), ariaLabel: `group ${frame.name}` },
        style: { pointerEvents: "none" },
      }),
    );
    const cards = [...graph.items.values()].map((item) => {
      const { id, face, tracks } = item;
      const selected = selection.has(id);
      const pins = pinsOf(item, selected && selection.size === 1 && !graph.doc.inherited);
      const data = this.same<CardData>(`data${id}`, {
        ...{ face, tracks, pins, className: classOf(item), order: orderOf(item) },
        ...{ hasPortRow: hasPortRow(item), faults: faults.get(item) ?? [] },
      });
      const { x, y, width, height } = places.get(id)!;
      const text = `${x} ${y} ${width} ${height} ${selected}`;
      const known = this.known.get(id) as { text: string; value: CardNode } | undefined;
      const value: CardNode =
        known?.text === text && known.value.data === data
          ? known.value
          : {
              ...{ id, type: "card", data, selected, ariaLabel: face.title },
              ...{ ...boxed({ x, y, width, height }), handles: pins.map(handleOf) },
            };
      this.fresh.set(id, { text, value });
      return value;
    });
    return [...frames, ...cards];
  }

  private edges({ branches, mentions }: Scene, selection: ReadonlySet<string>): Edge[] {
    const edges: Edge[] = [];
    for (const [id, item] of branches) {
      const port = item.parent!;
      const filled = port.owner.ports.filter((each) => each.children.length);
      const index = filled.indexOf(port);
      // Outer ports turn first, so that edges never run along one another.
      const drop = 8 + Math.min(10, 5 * Math.min(index, filled.length - 1 - index));
      edges.push({
        ...{ id, type: "branch", source: port.owner.id, sourceHandle: port.id, data: { drop } },
        ...{ target: item.id, targetHandle: INPUT, selected: selection.has(id) },
        ariaLabel: `${port.owner.face.title} runs ${item.face.title}`,
      });
    }
    // Links come last, so that they lie on top.
    const isLast = ([, { from }]: [string, Mention]) => Number(from.kind === "buff");
    for (const [id, { from, reference, to }] of [...mentions].sort(
      (a, b) => isLast(a) - isLast(b),
    )) {
      const isLink = from.kind === "buff";
      const isLit = selection.has(from.id) || selection.has(to.id);
      edges.push({
        ...{ id, type: "mention", source: from.id, sourceHandle: MENTION_PREFIX + reference.field },
        ...{ target: to.id, targetHandle: INPUT, selected: selection.has(id) },
        className: isLink ? "canvas-link" : isLit ? "canvas-mention canvas-lit" : "canvas-mention",
        data: { buffWidth: to.width },
        label: isLink ? "link" : undefined,
        markerEnd: { type: MarkerType.ArrowClosed, color: BUFF_COLOUR, width: 14, height: 14 },
        ariaLabel: `${from.face.title} ${isLink ? "links to" : "names"} ${to.face.title}`,
      });
    }
    return edges.map((edge) => this.same(edge.id, edge));
  }
}

/** Of a great many cards in mid-drag, only their outline moves. */
export function outlineOf(scene: Scene, drag: State["drag"]): Rect | undefined {
  const cards = drag?.tops.flatMap(branchOf) ?? [];
  if (!drag || cards.length <= MOST_CARDS_IN_MOTION) return undefined;
  const box = boundsOf(cards.flatMap(({ id }) => scene.places.get(id) ?? []));
  return { ...box, x: box.x + drag.by.x, y: box.y + drag.by.y };
}

/** The nodes in mid-drag: branches follow their tops, and numbers show the order to be. */
export function dragged(nodes: (CardNode | FrameNode)[], scene: Scene, drag: State["drag"]) {
  if (!drag) return nodes;
  const { tops, by } = drag;
  const places = new Map(scene.places);
  const cards = tops.flatMap(branchOf);
  for (const { id } of cards.length > MOST_CARDS_IN_MOTION ? tops.slice(0, 1) : cards) {
    const rect = places.get(id);
    if (rect) places.set(id, { ...rect, x: rect.x + by.x, y: rect.y + by.y });
  }
  const orders = new Map<string, number>();
  for (const port of new Set(tops.flatMap((item) => item.parent ?? []))) {
    if (port.children.length < 2 || !port.children.every((each) => places.has(each.id))) continue;
    orderAfter(port, scene.places, new Set(tops), by.x).forEach(({ id }, at) =>
      orders.set(id, at + 1),
    );
  }
  return nodes.map((node): CardNode | FrameNode => {
    if (node.type === "frame") {
      return { ...node, ...boxed(frameOf(scene.frames.get(node.id)!.members, places)) };
    }
    const rect = places.get(node.id)!;
    const order = orders.get(node.id) ?? node.data.order;
    const data = order === node.data.order ? node.data : { ...node.data, order };
    if (rect === scene.places.get(node.id)) return data === node.data ? node : { ...node, data };
    return { ...node, data, position: { x: rect.x, y: rect.y }, zIndex: 2 };
  });
}
