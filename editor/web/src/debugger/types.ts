/** Types of the responses of the debugger's routes. */

import type { Content, Point } from "@tickwood/client";
import type { Outline, NodeStatus } from "../graph/TreeView";
import type { CardRow } from "../graph/cardContent";
import type { Kind } from "../workspace/types";

/** The id that stands for the level, in place of a unit's id. */
export const LEVEL_ID = 0;

/** A name with its value. A subtree's own key also has the id of that subtree's node. */
export type KeyValueRow = [name: string, value: string, subtree?: string];

export interface MatchInfo {
  level: string;
  tick_rate: number;
  content: Content;
  /** The level's own names for its units, by id. */
  names: Record<string, string>;
}

export interface ReplayInfo extends MatchInfo {
  first: number;
  last: number;
  /** The error that ended the match, if it crashed. */
  error: string | null;
}

export interface TreeNode extends Outline {
  index: number;
  summary: CardRow[];
  origin: string;
  place: [Kind, string, ...(string | number)[]] | null;
  trees: { ref: string; label: string }[];
  children: TreeNode[];
}

export interface TreeInstance {
  state: NodeStatus;
  tick: number;
  /** Each node's status and the tick of that status, by node index. */
  nodes: Record<string, [status: NodeStatus, tick: number]>;
  keys: KeyValueRow[];
  roles: KeyValueRow[];
}

export interface Tree {
  ref: string;
  document: string;
  kind: string;
  group: string;
  label: string;
  instances: TreeInstance[];
}

export interface Buff {
  instance: number;
  id: string;
  name: string;
  harmful: boolean;
  stacks: number;
  caster: string | null;
  expires: number | null;
  changes: { stat: string; add: number; percent: number; set?: number }[];
  keys: KeyValueRow[];
}

export interface Skill {
  slot: string;
  name: string;
  rank: number;
  ready: number;
  charges: number | null;
  recasts: number;
}

export interface Unit {
  name: string;
  team: number;
  level: number;
  alive: boolean;
  at: Point;
  health: [number, number];
  shield: number;
  resources: [name: string, amount: number, maximum: number][];
  states: string[];
  stats: { name: string; base: number; total: number }[];
  skills: Skill[];
  buffs: Buff[];
  keys: KeyValueRow[];
}

export interface UnitRef {
  id: number;
  name: string;
}

export interface HitId {
  tick: number;
  /** The index among the tick's damage events, or its heals. Negative if it was stopped. */
  index: number;
  is_heal: boolean;
}

export interface HitSummary extends HitId {
  amount: number;
  school: string;
  crit: boolean;
  stopped_by: string | null;
  source: UnitRef | null;
  target: UnitRef;
  what: string | null;
  /** The node or effect that dealt the hit; null for a basic attack, or lifesteal. */
  cause: { ref: string; origin: string; tree?: string; unit?: number; buff?: string } | null;
}

/** One step in the calculation of a hit's damage or healing. */
export interface DamageStep {
  label: string;
  amount: number;
  times?: number;
  plus?: number;
  note?: string;
  terms?: { text: string; depth: number; value: string }[];
  /** The ref of the buff's effect that made this step, if any. */
  ref?: string;
  origin?: string;
  is_dealt?: boolean;
}

export interface Hit extends Omit<HitSummary, "what"> {
  source: (UnitRef & { buffs: Buff[] }) | null;
  target: UnitRef & { buffs: Buff[] };
  skill: string | null;
  tags: string[];
  /** The past tick on which lag compensation found the target, and how far off it was then. */
  rewind: { tick: number; ms: number; cm: number } | null;
  steps: DamageStep[];
  health: number;
  lost: number;
}

export interface BreakpointStop {
  tick: number;
  ref: string;
  origin: string;
  tree: string;
  unit: number;
  keys: KeyValueRow[];
}

/** What the debugger shows of one tick. */
export interface TickState {
  tick: number;
  /** A snapshot and tick frames, in base 64. */
  frames: string;
  owner: number;
  unit: Unit | null;
  trees: Tree[];
  level_keys: KeyValueRow[];
  hits: HitSummary[];
  notes: { tick: number; text: string; fault: boolean }[];
  stop: BreakpointStop | null;
  /** Why the replay cannot be run again here, if only its frames can be shown. */
  only_frames?: string;
}

export interface ScenarioFailure {
  tick: number;
  origin: string;
  message: string;
  sides: KeyValueRow[][];
}

export const MARK_KINDS = ["hit", "cast", "death"] as const;
export type Marks = Record<(typeof MARK_KINDS)[number], number[]>;

export interface Breakpoint {
  ref: string;
  tree: string;
  title: string;
  /** The unit to break for; null for any. */
  unit: number | null;
}
