/** The state and operations that live and replayed debug sessions share. */

import { decodeMulti } from "@msgpack/msgpack";
import { createContext, use } from "react";
import { createStore, useStore } from "zustand";
import type { SnapshotFrame, TickFrame } from "@tickwood/client";
import { Camera, Scene } from "../arena/stage";
import { errorMessage } from "../shell/http";
import { defaultTree } from "./display";
import type { RemoteSession } from "./remoteSession";
import type {
  Breakpoint,
  MatchInfo,
  ScenarioFailure,
  Hit,
  HitId,
  HitSummary,
  Marks,
  TickState,
  TreeNode,
} from "./types";
import { LEVEL_ID } from "./types";

export interface DebugState {
  matchInfo?: MatchInfo;
  tickState?: TickState;
  scene?: Scene;
  /** The selected unit; undefined until the first tick's state shows which units there are. */
  unit?: number;
  /** The refs of the selected tree, or buff's effect, and of the selected node in it. */
  tree?: string;
  node?: string;
  instance?: number;
  breakpoints: Breakpoint[];
  hit?: Hit;
  error?: string;
  isTreeLarge: boolean;
  isRunning: boolean;
  /** Whether a live match has ended, or has left this server. */
  isOver: boolean;
  /**
   * The ticks that a replay covers.
   * This and the fields below are for replays alone. `target` is the scrubber's tick, which
   * `tickState` may lag behind.
   */
  range?: [first: number, last: number];
  target: number;
  speed: number;
  marks?: Marks;
  /** The tick that the scan for marks has reached; undefined once it is done. */
  scannedTick?: number;
  failures?: ScenarioFailure[];
}

/** What a session is opened at: the part of its state that a reload keeps. */
export type Place = { tick?: number } & Partial<
  Pick<DebugState, "unit" | "tree" | "node" | "breakpoints" | "isTreeLarge" | "speed">
>;

function sceneOf({ frames }: TickState): Scene {
  const text = atob(frames);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return Scene.of(decodeMulti(bytes) as Iterable<SnapshotFrame | TickFrame>);
}

function firstUnit({ view }: Scene): number {
  const ids = view.units().map((unit) => unit.id);
  const played = ids.filter((id) => view.seats.get(id)?.controller === "player");
  return ids.length ? Math.min(...(played.length ? played : ids)) : LEVEL_ID;
}

/** A debug session of one match. `LiveSession` and `ReplaySession` supply the ticks. */
export abstract class DebugSession {
  readonly store = createStore<DebugState>(() => ({
    breakpoints: [],
    isTreeLarge: false,
    isRunning: false,
    isOver: false,
    target: 0,
    speed: 1,
  }));
  readonly camera = new Camera();
  protected readonly set = this.store.setState;
  protected isClosed = false;
  #outlines = new Map<string, Promise<TreeNode>>();
  #requestedHit?: HitId;
  #isOpening = true;

  constructor(protected readonly remote: RemoteSession) {}

  get state(): DebugState {
    return this.store.getState();
  }

  abstract start(): Promise<void>;
  abstract run(): void;
  abstract pause(): void;
  abstract step(): void;
  /** Fetches the state again, after the unit or the breakpoints have changed. */
  protected abstract refresh(): void;
  protected abstract fetchHit(id: HitId): Promise<Hit>;

  close(): void {
    this.isClosed = true;
    this.remote.close();
  }

  fail = (error: unknown): void => this.set({ error: errorMessage(error) });

  protected viewParams() {
    const { unit = LEVEL_ID, breakpoints } = this.state;
    return { unit, breakpoints: breakpoints.map(({ ref, unit }) => [ref, unit]) };
  }

  /** Shows a tick's state. With `isNew`, a breakpoint that was reached is brought into view. */
  protected show(tickState: TickState, isNew: boolean): void {
    const scene = sceneOf(tickState);
    const { unit, tree } = this.state;
    const chosen = tree ?? (tickState.owner === unit ? defaultTree(tickState.trees) : undefined);
    this.set({ tickState, scene, tree: chosen });
    if (tickState.stop && isNew) {
      this.closeHit();
      this.selectUnit(tickState.stop.unit, tickState.stop.tree, tickState.stop.ref);
    } else if (unit === undefined) this.selectUnit(firstUnit(scene));
    else if (this.#isOpening && tickState.owner === unit) {
      this.#isOpening = false;
      // A skill may act through a buff on its victim, long after the caster's own trees have ended.
      const hit = tickState.hits.find(({ source, cause }) => cause && source?.id === unit);
      if (hit && !chosen) this.#selectCause(hit);
    }
  }

  /** Selects the node or effect that dealt a hit, or else the hit's source. */
  #selectCause({ cause, source, target }: HitSummary | Hit): void {
    if (cause) this.selectUnit(cause.unit ?? target.id, cause.tree ?? cause.ref, cause.ref);
    else if (source) this.selectUnit(source.id);
  }

  /** Selects a unit and has the camera follow it, optionally with one of its trees and nodes. */
  selectUnit(unit: number, tree?: string, node?: string): void {
    const isOther = unit !== this.state.unit;
    this.camera.follow(unit || null);
    if (isOther || tree) this.set({ unit, tree, node, instance: undefined });
    if (isOther) this.refresh();
  }

  /** Selects a unit for the user, who then wants its inspector and no longer an explanation. */
  pickUnit(unit: number): void {
    this.closeHit();
    this.selectUnit(unit);
  }

  /** Shows a tree for the user, in the same way. */
  pickTree(tree: string, node?: string): void {
    this.closeHit();
    this.showTree(tree, node);
  }

  showTree = (tree: string, node?: string) => this.set({ tree, node, instance: undefined });
  showNode = (node?: string) => this.set({ node });
  showInstance = (instance: number) => this.set({ instance });
  toggleTreeSize = () => this.set({ isTreeLarge: !this.state.isTreeLarge });
  dismissError = () => this.set({ error: undefined });

  /** Sets a node's one breakpoint, or clears it with undefined. */
  setBreakpoint(ref: string, breakpoint: Breakpoint | undefined): void {
    const others = this.state.breakpoints.filter((each) => each.ref !== ref);
    this.set({ breakpoints: breakpoint ? [...others, breakpoint] : others });
    this.refresh();
  }

  outline(ref: string): Promise<TreeNode> {
    if (!this.#outlines.has(ref)) {
      const pending = this.remote.query<TreeNode>("outline", { ref });
      pending.catch(() => this.#outlines.delete(ref));
      this.#outlines.set(ref, pending);
    }
    return this.#outlines.get(ref)!;
  }

  /** Fetches a hit's explanation, and shows it with the node that caused it. */
  async explain({ tick, index, is_heal }: HitId): Promise<void> {
    const id = { tick, index, is_heal };
    const fetching = this.fetchHit(id); // this may seek, which gives up any earlier request
    this.#requestedHit = id;
    const hit = await fetching.catch(
      (error) => void (id === this.#requestedHit && this.fail(error)),
    );
    if (!hit || id !== this.#requestedHit) return;
    this.set({ hit, error: undefined });
    this.#selectCause(hit);
  }

  closeHit(): void {
    this.#requestedHit = undefined;
    this.set({ hit: undefined });
  }
}

export const DebugSessionContext = createContext<DebugSession | null>(null);

export function useDebugSession(): DebugSession {
  return use(DebugSessionContext)!;
}

export function useDebugState<Part>(select: (state: DebugState) => Part): Part {
  return useStore(useDebugSession().store, select);
}
