/** One open canvas: what is selected and shown, and the way from a gesture to an undo step. */

import { createContext, use } from "react";
import { createStore, useStore } from "zustand";
import type { Point } from "../graph/layout";
import { messageOf } from "../shell/http";
import { useWorkspace, workspace } from "../workspace/store";
import type { DocKey, Docs, EditOptions, Forms, Json, Path } from "../workspace/types";
import { Draft } from "./draft";
import { idOf, type Item, itemAt, topsOf } from "./model";
import type { Socket } from "./offers";
import { type Scene, sceneOf } from "./scene";

const MANY_CARDS = 150;
const TYPING_PAUSE_MS = 250;

export const isLarge = (scene: Scene) => scene.places.size > MANY_CARDS;

export interface State {
  /** As they are drawn. */
  docs: Docs;
  /** The ids of cards, edges and groups. */
  selection: ReadonlySet<string>;
  /** A field of the selected card, for the inspector to show. */
  field?: Path;
  /** The cards in hand, each with its branch, and how far they have come. */
  drag?: { tops: Item[]; by: Point };
  /** Opens at a point of the screen. */
  popup?: { at: Point } & ({ shows: "palette"; socket?: Socket } | { shows: "actions" });
  notice?: { text: string; isRefusal: boolean };
  /** Goes up when the cards are laid out anew, though the document is the same. */
  layouts: number;
  /** A request to the view. Without an id, it is for everything. */
  look?: { id?: string; centres?: boolean };
}

export class Session {
  readonly store = createStore<State>(() => ({
    docs: workspace().docs,
    selection: new Set(),
    layouts: 0,
  }));
  private last?: { docs: Docs; forms: Forms; scene: Scene };
  private width?: number;

  constructor(readonly key: DocKey) {}

  /** Draws each change at once, except that a large canvas waits for a pause in typing. */
  follow(): () => void {
    let timer: number | undefined;
    const catchUp = () => this.store.setState({ docs: workspace().docs });
    const stop = useWorkspace.subscribe((now, before) => {
      if (now.docs === before.docs) return;
      clearTimeout(timer);
      const isTyping = document.activeElement?.matches(".canvas-inspector :is(input, textarea)");
      if (isTyping && this.last && isLarge(this.last.scene))
        timer = setTimeout(catchUp, TYPING_PAUSE_MS);
      else catchUp();
    });
    catchUp();
    return () => {
      clearTimeout(timer);
      stop();
    };
  }

  sceneFor(docs: Docs, forms: Forms): Scene {
    const doc = docs[this.key];
    if (doc && (this.last?.docs !== docs || this.last.forms !== forms)) {
      this.last = { docs, forms, scene: sceneOf(doc, docs, forms, this.width) };
      this.width = this.last.scene.width;
    }
    return this.last!.scene;
  }

  get scene(): Scene {
    return this.sceneFor(workspace().docs, workspace().forms);
  }

  get isLocked(): boolean {
    return workspace().docs[this.key]?.inherited ?? true;
  }

  /** Lets the trees take other rows, and shows them all. */
  layOutAnew(): void {
    this.width = undefined;
    this.last &&= { ...this.last, docs: {} };
    this.store.setState(({ layouts }) => ({ layouts: layouts + 1, look: {} }));
  }

  /** The cards that some ids stand for, less those that are below another. */
  tops(ids: Iterable<string> = this.store.getState().selection): Item[] {
    const { graph, frames } = this.scene;
    const wanted = new Set(
      [...ids].flatMap((id) => frames.get(id)?.members ?? graph.items.get(id) ?? []),
    );
    return topsOf([...graph.items.values()].filter((item) => wanted.has(item)));
  }

  select(ids: Iterable<string>): void {
    this.store.setState({ selection: new Set(ids), field: undefined });
  }

  goTo(path: Path): void {
    const { id } = itemAt(this.scene.graph, path);
    this.store.setState({ selection: new Set([id]), field: path, look: { id, centres: true } });
  }

  say(text: string, isRefusal = false): void {
    this.store.setState({ notice: { text, isRefusal } });
  }

  refuse(text: string): void {
    this.say(text, true);
  }

  /** One undo step. Gives the ids of the cards whose data the recipe gave, or nothing if refused. */
  change(label: string, recipe: (draft: Draft) => Json[] | void, options?: EditOptions) {
    const { graph } = this.scene;
    let paths: Path[] = [];
    try {
      if (this.isLocked)
        throw new Error(`This is from the pack ${graph.doc.pack}, and is read-only.`);
      const apply = (docs: Docs) => {
        const draft = new Draft(docs[this.key]!.data, graph);
        paths = draft.finish(recipe(draft) ?? []);
      };
      workspace().edit(label, apply, options);
    } catch (error) {
      this.refuse(messageOf(error));
      return undefined;
    }
    this.store.setState({ notice: undefined });
    return paths.map(idOf);
  }

  /** Like `change`, and then selects those cards and brings the first into view. */
  make(label: string, recipe: (draft: Draft) => Json[] | void): boolean {
    const ids = this.change(label, recipe);
    if (ids) this.select(ids);
    if (ids?.length) this.store.setState({ look: { id: ids[0] } });
    return ids !== undefined;
  }
}

export const SessionContext = createContext<Session | null>(null);

export const useSession = () => use(SessionContext)!;

export function useSessionState<T>(select: (state: State) => T): T {
  return useStore(useSession().store, select);
}
