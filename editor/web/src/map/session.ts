/** Keeps one open map in step with the workspace, and turns a gesture into an undo step. */

import { createContext, use } from "react";
import { createStore, useStore } from "zustand";
import { errorMessage } from "../shell/http";
import { findDoc, valueAt } from "../workspace/paths";
import { useWorkspace, workspace } from "../workspace/store";
import type { Doc, DocKey, Docs, EditOptions, Place } from "../workspace/types";
import { draws, type ToolName } from "./input/tools";
import { faultsOn } from "./model/faults";
import { boxOfFigures, type Figure, figureId } from "./model/figure";
import type { Frame } from "./model/geometry";
import { shapePathOf } from "./model/levelFigures";
import { showNode } from "./model/nodeFigures";
import { nodesFrom, ownerOf } from "./model/placeFields";
import { followIds, type LevelFacts, sceneOf } from "./model/scene";
import { setHidden } from "./preferences";
import { type MapRequest, useMapRequests } from "./requests";
import { type MapState, selectedFigures } from "./state";
import { Viewport } from "./viewport";

const NO_GESTURE = { sketch: undefined, movedBy: undefined, marquee: undefined };

/** The level that was chosen to show each document on. */
const chosenLevels = new Map<DocKey, string>();

/** Returns the level of a level or a scenario, or else the chosen one, or one that runs `doc`. */
function levelFor(doc: Doc): Doc | undefined {
  const { docs, forms } = workspace();
  if (doc.kind === "level") return doc;
  if (doc.kind === "scenario") return findDoc(docs, "level", String(doc.data.level));
  if (!chosenLevels.has(doc.key)) {
    const runsDoc = (each: Doc) =>
      each.kind === "level" && nodesFrom(each, docs, forms).some((node) => node.key === doc.key);
    chosenLevels.set(doc.key, Object.values(docs).find(runsDoc)?.id ?? "");
  }
  return findDoc(docs, "level", chosenLevels.get(doc.key)!);
}

export class MapSession {
  readonly store = createStore<MapState>(() => ({
    scene: sceneOf(undefined, undefined, []),
    nodes: [],
    gates: [],
    faults: [],
    view: { center: [0, 0], scale: 1, width: 0, height: 0 },
    tool: "select",
    selection: new Set(),
    preview: {},
    draft: [],
    walkEnds: [],
  }));
  readonly set = this.store.setState;
  /** A counter that rises when a gesture under way must be given up. */
  gestureNumber = 0;
  readonly viewport: Viewport;

  constructor(readonly key: DocKey) {
    this.viewport = new Viewport(key, this.store);
    this.refresh();
  }

  get state(): MapState {
    return this.store.getState();
  }

  /** Whether this is a level's own page. For any other document the level is only a backdrop. */
  get isOnLevel(): boolean {
    return this.state.level?.key === this.key;
  }

  get isEditable(): boolean {
    return this.isOnLevel && !this.state.level!.inherited;
  }

  /** Tells whether a tool is of use here. A Tiled map gives the bounds. */
  canUse(tool: ToolName): boolean {
    return !draws(tool) || (this.isEditable && !(tool === "bounds" && this.state.facts?.imported));
  }

  get selected(): Figure[] {
    return selectedFigures(this.state);
  }

  /** Follows the workspace and the forms' requests, and returns a function that stops that. */
  subscribe(): () => void {
    const takeRequest = () => {
      const { pending } = useMapRequests.getState();
      if (!pending) return;
      useMapRequests.setState({ pending: undefined });
      this.open(pending);
    };
    const stops = [
      useWorkspace.subscribe((now, before) => {
        if (now.docs !== before.docs) {
          // The path of the field that is being picked may lead elsewhere now.
          if (this.state.pick) this.setTool("select");
          this.refresh();
        }
        if (now.problems !== before.problems || now.checking !== before.checking)
          this.placeFaults();
      }),
      useMapRequests.subscribe(takeRequest),
      this.store.subscribe(({ pick, node }, before) => {
        if (pick !== before.pick) useMapRequests.setState({ picking: pick });
        if (node !== before.node)
          useMapRequests.setState({ selectedNode: node && { key: node.key, path: node.path } });
      }),
    ];
    this.refresh();
    takeRequest();
    return () => {
      stops.forEach((stop) => stop());
      useMapRequests.setState({ picking: undefined });
      this.viewport.remember();
    };
  }

  /** Reads the documents again, and keeps what is selected if it is still there. */
  private refresh(): void {
    const { docs, forms } = workspace();
    const doc = docs[this.key];
    if (!doc) return;
    const before = this.state;
    const level = levelFor(doc);
    const facts = level?.key === before.level?.key ? before.facts : undefined;
    const nodes = nodesFrom(doc, docs, forms);
    const gates = (level && level !== doc ? nodesFrom(level, docs, forms) : nodes).flatMap(
      ({ data }) => (data.type === "close_gate" ? [data] : []),
    );
    const scene = sceneOf(
      level,
      facts,
      gates.map((gate) => String(gate.region)),
      before.scene,
    );
    const shown = before.node && showNode(scene, docs, forms, before.node, before.preview);
    const node = shown?.form === before.node?.form ? shown : undefined;
    const selection =
      scene === before.scene ? before.selection : followIds(before.selection, before.scene, scene);
    this.gestureNumber++;
    this.set({ level, facts, nodes, gates, scene, node, selection, ...NO_GESTURE });
    if (scene === before.scene) return;
    this.set({ pointer: undefined });
    this.placeFaults();
  }

  /** Places the last check's problems. Those of a changed shape wait for the next check. */
  private placeFaults(): void {
    const { problems, checking } = workspace();
    const { scene, faults } = this.state;
    if (!checking) return this.set({ faults: faultsOn(scene, problems) });
    const cornersOf = (figure?: Figure) => JSON.stringify(figure?.corners);
    const unmoved = faults.filter(
      ({ figure }) => !figure || cornersOf(figure) === cornersOf(scene.byId.get(figure.id)),
    );
    if (unmoved.length < faults.length) this.set({ faults: unmoved });
  }

  setFacts(facts: LevelFacts): void {
    const isFirst = !this.state.facts;
    if (JSON.stringify(facts) === JSON.stringify(this.state.facts)) return;
    this.set({ facts });
    this.refresh();
    if (isFirst && this.viewport.isFitted) this.viewport.fit();
  }

  chooseLevel(id: string): void {
    chosenLevels.set(this.key, id);
    this.set({ preview: {} });
    this.viewport.isFitted = true;
    this.refresh();
    this.viewport.fit();
  }

  select(ids: Iterable<string>): void {
    const cleared = { node: undefined, corner: undefined, pick: undefined };
    this.set({ selection: new Set(ids), ...cleared });
  }

  selectNode(place: Place): void {
    const { docs, forms } = workspace();
    const { node: old, scene } = this.state;
    if (old?.key === place.key && figureId(old.path) === figureId(place.path)) return;
    const node = showNode(scene, docs, forms, place);
    this.select([]);
    this.set({ node, preview: {}, formation: undefined, tool: "select", draft: [] });
    if (this.viewport.isFitted || node?.formation) this.viewport.fit();
    else if (node) this.viewport.bringIntoView(boxOfFigures([...node.figures, ...node.uses]));
  }

  setPreview(change: Partial<Frame>): void {
    const { docs, forms } = workspace();
    const { scene, node } = this.state;
    const preview = { ...this.state.preview, ...change };
    this.set({ preview, node: node && showNode(scene, docs, forms, node, preview) });
  }

  /** Selects the shape or node that holds a place, and starts the pick if there is one. */
  open({ place, pick }: MapRequest): void {
    const { docs, forms } = workspace();
    const doc = docs[place.key];
    if (!doc) return;
    const shapePath = doc.kind === "level" ? shapePathOf(place.path) : undefined;
    if (shapePath) {
      this.select(valueAt(doc.data, shapePath) === undefined ? [] : [figureId(shapePath)]);
      this.viewport.bringIntoView(boxOfFigures(this.selected));
    } else this.selectNode({ key: place.key, path: ownerOf(forms, doc, place.path) });
    this.setTool("select");
    this.set({ pick });
  }

  setTool(tool: ToolName): void {
    setHidden(tool, false);
    this.cancelGesture();
    this.set({ tool, pick: undefined, corner: undefined, notice: undefined, pointer: undefined });
  }

  cancelGesture(): void {
    this.gestureNumber++;
    this.set({ ...NO_GESTURE, draft: [] });
  }

  showNotice(text: string, isRefusal = false): void {
    this.set({ notice: { text, isRefusal } });
  }

  /** Runs a recipe as one undo step. Returns false, and shows why, if the edit is refused. */
  change(label: string, recipe: (docs: Docs) => void, options?: EditOptions): boolean {
    this.viewport.isFitted = false;
    try {
      workspace().edit(label, recipe, options);
      this.set({ ...NO_GESTURE, notice: undefined });
      return true;
    } catch (error) {
      this.cancelGesture();
      this.showNotice(errorMessage(error), true);
      return false;
    }
  }
}

export const MapSessionContext = createContext<MapSession | null>(null);

export const useMapSession = () => use(MapSessionContext)!;

export function useMapState<T>(select: (state: MapState) => T): T {
  return useStore(useMapSession().store, select);
}
