/** The designer's gestures, each of them one undo step. */

import type { Point } from "../graph/layout";
import { locate } from "../workspace/paths";
import { workspace } from "../workspace/store";
import type { Json, JsonObject } from "../workspace/types";
import * as clipboard from "./clipboard";
import type { Draft } from "./draft";
import * as edits from "./edits";
import { type Item, type Port } from "./model";
import type { Offer, Socket } from "./offers";
import type { Reference } from "./ports";
import { frameId } from "./scene";
import type { Session } from "./session";
import { hasTracks } from "./timeline";

const NEW_BUFF: JsonObject = { duration_ms: 3000 };

const isBuff = (id: string) => locate(workspace().docs, "buff", id) !== undefined;
const named = (items: Item[]) =>
  items.length === 1 ? items[0]!.face.title : `${items.length} cards`;

function templateOf(offer: Offer & { kind: "node" | "effect" }): JsonObject {
  const template = structuredClone(offer.form.template);
  if (!hasTracks(offer.form)) return template;
  return { type: "timeline", length_ms: 1000, tracks: [{ clips: [] }] };
}

/** `at` is for a card that is connected to nothing. */
export function add(session: Session, offer: Offer, socket: Socket | undefined, at: Point): void {
  const { graph, places } = session.scene;
  const mention = socket && "reference" in socket ? socket : undefined;
  if (offer.kind === "known buff") {
    if (mention) refer(session, mention.from, mention.reference, offer.title, offer.title);
    return;
  }
  session.make(`Add ${offer.title}`, (draft) => {
    if ("form" in offer) {
      const value = templateOf(offer);
      if (!socket || !("port" in socket)) return [draft.drop(offer.kind, value, at)];
      return [edits.attach(draft, places, socket.port, value, socket.index)];
    }
    if (offer.kind === "note") return [edits.addNote(draft, { text: "" }, at)];
    const id = edits.freshName(`${graph.doc.id}_buff`, isBuff);
    if (mention) edits.refer(draft, mention.from, mention.reference, id);
    return [edits.addBuff(draft, id, { ...NEW_BUFF }, mention ? undefined : at)];
  });
}

export function connect(session: Session, port: Port, item: Item): void {
  const reason = edits.whyNotConnect(port, item);
  if (reason) return session.refuse(reason);
  const { places } = session.scene;
  session.make(`Connect ${item.face.title}`, (draft) => [edits.connect(draft, places, port, item)]);
}

export function refer(
  session: Session,
  from: Item,
  reference: Reference,
  buff: string | undefined,
  title: string,
): void {
  if (buff === undefined)
    return session.refuse(`${reference.field} takes a buff, and ${title} is not one.`);
  const reason = edits.whyNotRefer(workspace().docs, from, buff);
  if (reason) return session.refuse(reason);
  session.change(`Link to ${buff}`, (draft) => edits.refer(draft, from, reference, buff));
}

export function move(session: Session, tops: Item[], by: Point, coalesce?: string): void {
  const { scene, store } = session;
  const { selection } = store.getState();
  const selected = [...selection].flatMap((id) => scene.graph.items.get(id) ?? []);
  // Reordering changes paths, and so the ids of selected cards.
  const followed = selected.filter(edits.isBranch);
  const recipe = (draft: Draft) => {
    const values = followed.map((item) => draft.at(item.path)!);
    edits.move(draft, scene, tops, by);
    return values;
  };
  const ids = session.change(`Move ${named(tops)}`, recipe, { coalesce });
  const others = [...selection].filter((id) => !followed.some((item) => item.id === id));
  if (ids) session.select([...others, ...ids]);
}

function selectedEdges(session: Session) {
  const { branches, mentions } = session.scene;
  const ids = [...session.store.getState().selection];
  return {
    branches: ids.flatMap((id) => branches.get(id) ?? []),
    mentions: ids.flatMap((id) => mentions.get(id) ?? []),
  };
}

export function selectedCards(session: Session): Item[] {
  const { items } = session.scene.graph;
  return [...session.store.getState().selection].flatMap((id) => items.get(id) ?? []);
}

function removable(session: Session): Item[] {
  const cards = selectedCards(session);
  return session.tops(cards.filter(edits.isRemovable).map((item) => item.id));
}

const selectedFrames = (session: Session) =>
  [...session.store.getState().selection].flatMap((id) => session.scene.frames.get(id) ?? []);

export function canRemove(session: Session): boolean {
  const { branches, mentions } = selectedEdges(session);
  return [branches, mentions, removable(session), selectedFrames(session)].some(
    (each) => each.length,
  );
}

/** Cards go with their branches. Edges and groups leave their cards. */
export function remove(session: Session): void {
  const items = removable(session);
  const { branches, mentions } = selectedEdges(session);
  const { places } = session.scene;
  session.make(items.length ? `Delete ${named(items)}` : "Delete", (draft) => {
    for (const { members } of selectedFrames(session)) {
      for (const member of members) draft.mark(member, "group", undefined);
    }
    // A selection box also takes in the edges that lead out of it.
    if (!items.length) {
      for (const { from, reference, to } of mentions)
        edits.unrefer(draft, from, reference, to.buff!);
      for (const item of branches) edits.disconnect(draft, places, item);
    }
    for (const item of items) edits.remove(draft, item);
  });
}

export const connected = (session: Session) =>
  session.tops(selectedCards(session).flatMap((item) => (item.parent ? item.id : [])));

export function disconnect(session: Session): void {
  const items = connected(session);
  const { places } = session.scene;
  session.make(`Disconnect ${named(items)}`, (draft) =>
    items.map((item) => edits.disconnect(draft, places, item)),
  );
}

export function dissolve(session: Session, item: Item): void {
  const { places } = session.scene;
  session.make(`Delete ${item.face.title}`, (draft) => edits.dissolve(draft, places, item));
}

/** The head of a tree stands for its tree. */
export function copyable(session: Session): Item[] {
  return session
    .tops()
    .flatMap((item) => (item.kind === "entry" ? item.ports[0]!.children : item))
    .filter((item) => edits.isRemovable(item) || item.kind === "buff");
}

function clipping(session: Session): clipboard.Clipping {
  return clipboard.clip(session.scene.graph, session.scene.places, copyable(session));
}

export function copy(session: Session): boolean {
  try {
    clipboard.keep(clipping(session));
  } catch {
    session.refuse("The browser has no room to keep this copy.");
    return false;
  }
  session.say(`Copied ${named(copyable(session))}.`);
  return true;
}

export function cut(session: Session): void {
  const items = copyable(session).filter(edits.isRemovable);
  if (!copy(session)) return;
  // Links to a buff stay, since it will be pasted under the same id.
  session.make(`Cut ${named(items)}`, (draft) => items.forEach((item) => draft.take(item)));
}

const ONLY_SKILLS = "Only a skill can hold buffs of its own.";

export function paste(session: Session, at: Point): void {
  const copied = clipboard.kept();
  if (!copied?.cards.length) return session.refuse("Nothing has been copied yet.");
  const { graph } = session.scene;
  const cards = clipboard.renamed(copied, graph, isBuff);
  if (graph.doc.kind !== "skill" && cards.some((card) => card.kind === "buff")) {
    return session.refuse(ONLY_SKILLS);
  }
  let declared: string[] = [];
  const isDone = session.make("Paste", (draft) => {
    declared = clipboard.declare(draft, workspace().forms, copied);
    return cards.map((card) => clipboard.putDown(draft, card, at));
  });
  if (isDone && declared.length) session.say(`These came along: ${declared.join(", ")}.`);
}

/** One of a row gets its copy beside it in the row. */
export function duplicate(session: Session): void {
  const { graph, places } = session.scene;
  const items = copyable(session).filter((item) => typeof item.data === "object");
  if (items.some((item) => !item.path.length)) return session.refuse(ONLY_SKILLS);
  const cards = clipboard.renamed(clipping(session), graph, isBuff);
  session.make(`Duplicate ${named(items)}`, (draft) =>
    cards.map((card, index): Json => {
      const item = items[index]!;
      const row = item.parent;
      if (row?.many) return draft.give(row, card.data, row.children.indexOf(item) + 1);
      const { x, y } = edits.headOf(places.get(item.id)!);
      const beside = { x: x + item.width + 40, y: y + 24 };
      return clipboard.putDown(draft, { ...card, offset: { x: 0, y: 0 } }, beside);
    }),
  );
}

export function group(session: Session): void {
  const items = session.tops();
  const { groups } = session.scene.graph;
  const name = edits.freshName("Group", (each) => groups.has(each), " ");
  const ids = session.change("Group", (draft) =>
    items.forEach((item) => draft.mark(item, "group", name)),
  );
  if (ids) session.select([frameId(name)]);
}

export function renameGroup(session: Session, from: string, to: string): void {
  const { groups } = session.scene.graph;
  if (groups.has(to)) return session.refuse(`There is a group called ${to} already.`);
  const recipe = (draft: Draft) =>
    groups.get(from)?.forEach((item) => draft.mark(item, "group", to));
  if (session.change("Rename the group", recipe)) session.select([frameId(to)]);
}

export function arrange(session: Session): void {
  if (!session.isLocked) session.change("Arrange", edits.forgetPlaces);
  session.layOutAnew();
}
