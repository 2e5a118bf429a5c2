/** Dragging an edge from one card to another. */

import type { Connection, Edge, FinalConnectionState } from "@xyflow/react";
import type { Point } from "../graph/layout";
import { workspace } from "../workspace/store";
import * as commands from "./commands";
import { INPUT, MENTION_PREFIX } from "./drawing";
import { indexAt, whyNotConnect, whyNotRefer } from "./edits";
import type { Item } from "./model";
import type { Socket } from "./offers";
import type { Scene } from "./scene";
import type { Session } from "./session";

export function socketAt(scene: Scene, card: string, pin?: string | null): Socket | undefined {
  const from = scene.graph.items.get(card);
  const port = from?.ports.find((each) => each.id === pin);
  const reference = from?.references.find((each) => MENTION_PREFIX + each.field === pin);
  return port ? { port } : from && reference && { from, reference };
}

export function cardAt({ graph, places }: Scene, { x, y }: Point): Item | undefined {
  return [...graph.items.values()].findLast(({ id }) => {
    const rect = places.get(id)!;
    return x >= rect.x && x <= rect.x + rect.width && y >= rect.y && y <= rect.y + rect.height;
  });
}

export function canConnect(scene: Scene, { source, sourceHandle, target }: Connection | Edge) {
  const [socket, item] = [socketAt(scene, source, sourceHandle), scene.graph.items.get(target)];
  if (!socket || !item) return false;
  if ("port" in socket) return !whyNotConnect(socket.port, item);
  return item.buff !== undefined && !whyNotRefer(workspace().docs, socket.from, item.buff);
}

function join(session: Session, socket: Socket, item: Item): void {
  if ("port" in socket) commands.connect(session, socket.port, item);
  else commands.refer(session, socket.from, socket.reference, item.buff, item.face.title);
}

/** For an edge that was drawn backwards, and let go over a card's body. */
function socketFor(parent: Item, item: Item): Socket | undefined {
  const [reference] = parent.references;
  if (item.buff !== undefined) return reference && { from: parent, reference };
  const ports = parent.ports.filter((port) => port.takes === item.kind);
  const port =
    ports.find((each) => each.many || !each.children.length) ?? ports[0] ?? parent.ports[0];
  return port && { port };
}

/** Anywhere on a card will do. On empty ground, the palette offers what fits the port. */
export function endConnection(
  session: Session,
  state: FinalConnectionState,
  screen: Point,
  at: Point,
) {
  const { scene } = session;
  const { fromHandle: from, toHandle: to } = state;
  const start = from && scene.graph.items.get(from.nodeId);
  if (!start) return;
  const isOnPin = to && to.type !== from.type;
  const end = isOnPin ? scene.graph.items.get(to.nodeId) : cardAt(scene, at);
  if (from.id !== INPUT) {
    const socket = socketAt(scene, start.id, from.id);
    if (!socket || (end === start && !isOnPin)) return;
    if (end) return join(session, socket, end);
    const index = "port" in socket ? indexAt(socket.port, scene.places, at.x) : undefined;
    session.store.setState({
      popup: { shows: "palette", at: screen, socket: { ...socket, index } },
    });
  } else if (end && (end !== start || isOnPin)) {
    const socket = isOnPin ? socketAt(scene, end.id, to.id) : socketFor(end, start);
    if (socket) join(session, socket, start);
    else session.refuse(`${end.face.title} has no port for ${start.face.title}.`);
  }
}
