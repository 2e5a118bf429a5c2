/** All that is drawn of one state of a document. */

import type { Rect } from "../graph/layout";
import type { Doc, Docs, Forms } from "../workspace/types";
import { arrange, type Arrangement, frameOf } from "./arrange";
import { type Graph, graphOf, idOf, type Item } from "./model";
import type { Reference } from "./ports";

/** An edge to a buff. */
export interface Mention {
  from: Item;
  reference: Reference;
  to: Item;
}

export interface Frame extends Rect {
  name: string;
  members: Item[];
}

export interface Scene extends Arrangement {
  graph: Graph;
  /** These three are by the id of what is drawn. A branch is the edge above a card. */
  branches: Map<string, Item>;
  mentions: Map<string, Mention>;
  frames: Map<string, Frame>;
}

export const frameId = (name: string) => `group${idOf([name])}`;

export function sceneOf(doc: Doc, docs: Docs, forms: Forms, width?: number): Scene {
  const graph = graphOf(doc, docs, forms);
  const arrangement = arrange(graph, width);
  const scene: Scene = {
    ...arrangement,
    graph,
    branches: new Map(),
    mentions: new Map(),
    frames: new Map(),
  };
  for (const from of graph.items.values()) {
    if (from.parent) scene.branches.set(`edge${from.id}`, from);
    for (const reference of from.references) {
      for (const id of reference.ids) {
        const to = graph.buffs.get(id);
        const edge = `mention${idOf([...from.path, reference.field, id])}`;
        if (to) scene.mentions.set(edge, { from, reference, to });
      }
    }
  }
  for (const [name, members] of graph.groups) {
    scene.frames.set(frameId(name), { name, members, ...frameOf(members, scene.places) });
  }
  return scene;
}
