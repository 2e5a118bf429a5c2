/** The canvas's commands: one function for each gesture, each of them one undo step. */

import { unusedName } from "../forms/literals";
import type { Point } from "../graph/layout";
import { locate } from "../workspace/paths";
import { workspace } from "../workspace/store";
import type { Json, JsonObject, Path } from "../workspace/types";
import * as clipboard from "./clipboard";
import { askAboutClashes } from "./ClashDialog";
import { declarationsRead, declare, newNamesFor, type Plan, planFor } from "./declarations";
import { replaceNames } from "./names";
import { buffAround, type Transaction } from "./transaction";
import * as edits from "./edits";
import { type CardItem, type Port } from "./model";
import type { PaletteEntry, ConnectionTarget } from "./paletteEntries";
import type { BuffReference } from "./ports";
import { groupId } from "./scene";
import type { CanvasSession } from "./session";
import { hasTracks } from "./timeline";

const NEW_BUFF: JsonObject = { duration_ms: 3000 };

const isBuff = (id: string) => locate(workspace().docs, "buff", id) !== undefined;
const describeCards = (items: CardItem[]) =>
  items.length === 1 ? items[0]!.content.title : `${items.length} cards`;

function templateOf(entry: PaletteEntry & { kind: "node" | "effect" }): JsonObject {
  const template = structuredClone(entry.form.template);
  if (!hasTracks(entry.form)) return template;
  return { type: "timeline", length_ms: 1000, tracks: [{ clips: [] }] };
}

/** Adds a card from the palette, connected to `target`, or else unconnected at `at`. */
export function add(
  session: CanvasSession,
  entry: PaletteEntry,
  target: ConnectionTarget | undefined,
  at: Point,
): void {
  const { graph, rects } = session.scene;
  const buffTarget = target && "reference" in target ? target : undefined;
  if (entry.kind === "known buff") {
    if (buffTarget)
      linkToBuff(session, buffTarget.from, buffTarget.reference, entry.title, entry.title);
    return;
  }
  session.changeAndSelect(`Add ${entry.title}`, (tx) => {
    if ("form" in entry) {
      const value = templateOf(entry);
      if (!target || !("port" in target)) return [tx.addLoose(entry.kind, value, at)];
      return [edits.attach(tx, rects, target.port, value, target.index)];
    }
    if (entry.kind === "note") return [edits.addNote(tx, { text: "" }, at)];
    const id = unusedName(`${graph.doc.id}_buff`, isBuff);
    if (buffTarget) edits.addReference(tx, buffTarget.from, buffTarget.reference, id);
    return [edits.addBuff(tx, id, { ...NEW_BUFF }, buffTarget ? undefined : at)];
  });
}

/**
 * Runs an edit that takes cards away from their values and keys, once its clashes are decided.
 * The edit returns the names that it declared, if it was not refused.
 */
function withDeclarations(
  session: CanvasSession,
  verb: string,
  plan: Plan,
  edit: (plan: Plan) => string[] | undefined,
): void {
  const { data } = session.scene.graph.doc;
  function onDecide(clashes: Plan["clashes"]) {
    if (session.scene.graph.doc.data !== data)
      return session.showRefusal("The document has changed meanwhile. Please do that again.");
    const declared = edit({ ...plan, clashes });
    if (declared?.length) session.showNotice(`These came along: ${declared.join(", ")}.`);
  }
  if (plan.clashes.length && !session.isReadOnly)
    askAboutClashes({ verb, clashes: plan.clashes, onDecide });
  else onDecide([]);
}

export function connect(session: CanvasSession, port: Port, item: CardItem): void {
  const reason = edits.whyNotConnect(port, item);
  if (reason) return session.showRefusal(reason);
  const { rects, graph } = session.scene;
  const scopeAt = (path: Path) => ({ doc: graph.doc, buff: buffAround(graph.doc.data, path) });
  const scope = scopeAt(port.path);
  const reads = declarationsRead(workspace(), scopeAt(item.path), item);
  withDeclarations(session, "Connect", planFor(workspace(), scope, reads), (plan) => {
    let declared: string[] = [];
    const isDone = session.changeAndSelect(`Connect ${item.content.title}`, (tx) => {
      declared = declare(tx, scope, plan);
      const card = { kind: item.kind, data: tx.at(item.path)! };
      replaceNames(workspace().forms, card, newNamesFor(reads, plan));
      return [edits.connect(tx, rects, port, item)];
    });
    return isDone ? declared : undefined;
  });
}

/** Makes a card's field refer to a buff, or shows why it cannot. */
export function linkToBuff(
  session: CanvasSession,
  from: CardItem,
  reference: BuffReference,
  buff: string | undefined,
  title: string,
): void {
  if (buff === undefined)
    return session.showRefusal(`${reference.field} takes a buff, and ${title} is not one.`);
  const reason = edits.whyNotLink(workspace().docs, from, buff);
  if (reason) return session.showRefusal(reason);
  session.change(`Link to ${buff}`, (tx) => edits.addReference(tx, from, reference, buff));
}

/** Moves cards by an offset, and keeps them selected. */
export function move(
  session: CanvasSession,
  roots: CardItem[],
  by: Point,
  coalesce?: string,
): void {
  const { scene, store } = session;
  const { selection } = store.getState();
  const selected = [...selection].flatMap((id) => scene.graph.items.get(id) ?? []);
  // Reordering changes paths, and so the ids of selected cards.
  const reselected = selected.filter(edits.isNodeOrEffect);
  const recipe = (tx: Transaction) => {
    const values = reselected.map((item) => tx.at(item.path)!);
    edits.move(tx, scene, roots, by);
    return values;
  };
  const ids = session.change(`Move ${describeCards(roots)}`, recipe, { coalesce });
  const others = [...selection].filter((id) => !reselected.some((item) => item.id === id));
  if (ids) session.select([...others, ...ids]);
}

function selectedEdges(session: CanvasSession) {
  const { treeEdges, buffEdges } = session.scene;
  const ids = [...session.store.getState().selection];
  return {
    treeEdges: ids.flatMap((id) => treeEdges.get(id) ?? []),
    buffEdges: ids.flatMap((id) => buffEdges.get(id) ?? []),
  };
}

export function selectedCards(session: CanvasSession): CardItem[] {
  const { items } = session.scene.graph;
  return [...session.store.getState().selection].flatMap((id) => items.get(id) ?? []);
}

function removableCards(session: CanvasSession): CardItem[] {
  const cards = selectedCards(session);
  return session.roots(cards.filter(edits.isRemovable).map((item) => item.id));
}

const selectedGroups = (session: CanvasSession) =>
  [...session.store.getState().selection].flatMap((id) => session.scene.groupBoxes.get(id) ?? []);

export function canRemove(session: CanvasSession): boolean {
  const { treeEdges, buffEdges } = selectedEdges(session);
  return [treeEdges, buffEdges, removableCards(session), selectedGroups(session)].some(
    (each) => each.length,
  );
}

/**
 * Deletes the selection.
 * Cards are deleted with their subtrees, but the cards of edges and groups stay.
 */
export function remove(session: CanvasSession): void {
  const items = removableCards(session);
  const { treeEdges, buffEdges } = selectedEdges(session);
  const { rects } = session.scene;
  session.changeAndSelect(items.length ? `Delete ${describeCards(items)}` : "Delete", (tx) => {
    for (const { members } of selectedGroups(session)) {
      for (const member of members) tx.setMeta(member, "group", undefined);
    }
    // A selection box also takes in the edges that lead out of it.
    if (!items.length) {
      for (const { from, reference, to } of buffEdges)
        edits.removeReference(tx, from, reference, to.buff!);
      for (const item of treeEdges) edits.disconnect(tx, rects, item);
    }
    for (const item of items) edits.remove(tx, item);
  });
}

/** Returns the topmost selected cards that have a parent. */
export const connectedCards = (session: CanvasSession) =>
  session.roots(selectedCards(session).flatMap((item) => (item.parent ? item.id : [])));

export function disconnect(session: CanvasSession): void {
  const items = connectedCards(session);
  const { rects } = session.scene;
  session.changeAndSelect(`Disconnect ${describeCards(items)}`, (tx) =>
    items.map((item) => edits.disconnect(tx, rects, item)),
  );
}

/** Deletes one card, and keeps its children. */
export function removeKeepingChildren(session: CanvasSession, item: CardItem): void {
  const { rects } = session.scene;
  session.changeAndSelect(`Delete ${item.content.title}`, (tx) =>
    edits.removeKeepingChildren(tx, rects, item),
  );
}

/** Returns the selected cards that can be copied. A tree's entry card stands for its tree. */
export function copyableCards(session: CanvasSession): CardItem[] {
  return session
    .roots()
    .flatMap((item) => (item.kind === "entry" ? item.ports[0]!.children : item))
    .filter((item) => edits.isRemovable(item) || item.kind === "buff");
}

function copySelection(session: CanvasSession): clipboard.ClipboardData {
  const { graph, rects } = session.scene;
  return clipboard.copyCards(workspace(), graph, rects, copyableCards(session));
}

export function copy(session: CanvasSession): boolean {
  try {
    clipboard.save(copySelection(session));
  } catch {
    session.showRefusal("The browser has no room to keep this copy.");
    return false;
  }
  session.showNotice(`Copied ${describeCards(copyableCards(session))}.`);
  return true;
}

export function cut(session: CanvasSession): void {
  const items = copyableCards(session).filter(edits.isRemovable);
  if (!copy(session)) return;
  // Links to a buff stay, since it will be pasted under the same id.
  session.changeAndSelect(`Cut ${describeCards(items)}`, (tx) =>
    items.forEach((item) => tx.detach(item)),
  );
}

const ONLY_SKILLS = "Only a skill can hold buffs of its own.";

export function paste(session: CanvasSession, at: Point): void {
  const copied = clipboard.load();
  if (!copied?.cards.length) return session.showRefusal("Nothing has been copied yet.");
  const { graph } = session.scene;
  const cards = clipboard.withUnusedNames(copied, graph, isBuff);
  if (graph.doc.kind !== "skill" && cards.some((card) => card.kind === "buff")) {
    return session.showRefusal(ONLY_SKILLS);
  }
  const scope = { doc: graph.doc };
  const reads = cards.flatMap((card) => card.reads);
  withDeclarations(session, "Paste", planFor(workspace(), scope, reads), (plan) => {
    let declared: string[] = [];
    const isDone = session.changeAndSelect("Paste", (tx) => {
      declared = declare(tx, scope, plan);
      return cards.map((card) => {
        replaceNames(workspace().forms, card, newNamesFor(card.reads, plan));
        clipboard.leaveBuff(card);
        return clipboard.pasteCard(tx, card, at);
      });
    });
    return isDone ? declared : undefined;
  });
}

/** Duplicates the selection. A card in a list of children gets its copy beside it in the list. */
export function duplicate(session: CanvasSession): void {
  const { graph, rects } = session.scene;
  const items = copyableCards(session).filter((item) => typeof item.data === "object");
  if (items.some((item) => !item.path.length)) return session.showRefusal(ONLY_SKILLS);
  const cards = clipboard.withUnusedNames(copySelection(session), graph, isBuff);
  session.changeAndSelect(`Duplicate ${describeCards(items)}`, (tx) =>
    cards.map((card, index): Json => {
      const item = items[index]!;
      const parentPort = item.parent;
      if (parentPort?.many)
        return tx.insert(parentPort, card.data, parentPort.children.indexOf(item) + 1);
      const { x, y } = edits.topCentreOf(rects.get(item.id)!);
      const beside = { x: x + item.width + 40, y: y + 24 };
      return clipboard.pasteCard(tx, { ...card, offset: { x: 0, y: 0 } }, beside);
    }),
  );
}

/** Puts the selected cards into a new group. */
export function group(session: CanvasSession): void {
  const items = session.roots();
  const { groups } = session.scene.graph;
  const name = unusedName("Group", (each) => groups.has(each), " ");
  const ids = session.change("Group", (tx) =>
    items.forEach((item) => tx.setMeta(item, "group", name)),
  );
  if (ids) session.select([groupId(name)]);
}

export function renameGroup(session: CanvasSession, from: string, to: string): void {
  const { groups } = session.scene.graph;
  if (groups.has(to)) return session.showRefusal(`There is a group called ${to} already.`);
  const recipe = (tx: Transaction) =>
    groups.get(from)?.forEach((item) => tx.setMeta(item, "group", to));
  if (session.change("Rename the group", recipe)) session.select([groupId(to)]);
}

/** Drops the stored positions, and lays all the cards out automatically. */
export function arrange(session: CanvasSession): void {
  if (!session.isReadOnly) session.change("Arrange", edits.clearPositions);
  session.resetLayout();
}
