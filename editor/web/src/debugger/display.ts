/** Pure helpers that turn the server's debug responses into text, statuses and folded trees. */

import type { NodeStatus } from "../graph/TreeView";
import type { Buff, TreeInstance, DamageStep, Tree, TreeNode } from "./types";

/** Formats a number with as many decimals as it needs, up to `maxDecimals`. */
export function formatNumber(amount: number, maxDecimals = 2): string {
  return String(Number(amount.toFixed(maxDecimals)));
}

export function formatSigned(amount: number): string {
  return `${amount < 0 ? "−" : "+"}${formatNumber(Math.abs(amount))}`;
}

export function formatTickTime(tick: number, rate: number): string {
  const hundredths = Math.round((Math.max(0, tick) * 100) / rate);
  const seconds = ((hundredths % 6000) / 100).toFixed(2).padStart(5, "0");
  return `${Math.floor(hundredths / 6000)}:${seconds}`;
}

/** Formats what a damage step does to the amount, as in `× 0.5 +5`. */
export function formatOperation({ times, plus }: DamageStep): string {
  const scaled = times === undefined || (times === 1 && plus) ? "" : `× ${formatNumber(times, 4)}`;
  return [scaled, plus ? formatSigned(plus) : ""].filter(Boolean).join(" ");
}

export function formatStatChanges({ changes }: Buff): string[] {
  return changes.map(({ stat, add, percent, set }) => {
    if (set !== undefined) return `${stat} set to ${set}`;
    const parts = [add ? formatSigned(add) : "", percent ? `${formatSigned(percent * 100)}%` : ""];
    return [...parts.filter(Boolean), stat].join(" ");
  });
}

/** Returns the tree to show first: a cast, or else one that has just done something, if any. */
export function defaultTree(trees: Tree[]): string | undefined {
  const score = ({ label, instances }: Tree) =>
    (label === "cast" ? 1000 : 0) + Object.keys(instances[0]!.nodes).length;
  const active = trees.filter((tree) => tree.instances.length > 0);
  return active.toSorted((a, b) => score(b) - score(a))[0]?.ref;
}

export function flattenTree(root: TreeNode): TreeNode[] {
  return [root, ...root.children.flatMap(flattenTree)];
}

/**
 * Tells whether a node is a subtree that can fold.
 * A root cannot, since the tree would fold to a single card.
 */
export function isFoldable({ type, index }: TreeNode): boolean {
  return type === "subtree" && index !== 0;
}

/** Returns the subtree nodes that contain `id`, outermost first; undefined if `id` is absent. */
export function enclosingSubtrees(root: TreeNode, id: string | undefined): TreeNode[] | undefined {
  if (root.id === id) return [];
  for (const child of root.children) {
    const around = enclosingSubtrees(child, id);
    if (around) return isFoldable(root) ? [root, ...around] : around;
  }
}

export function withSubtreesFolded(root: TreeNode): TreeNode {
  const children = isFoldable(root) ? [] : root.children.map(withSubtreesFolded);
  return { ...root, children };
}

/** Returns each node's status, and the ids of the nodes that ended before `tick`. */
export function statusesOf(nodes: TreeNode[], instance: TreeInstance | undefined, tick: number) {
  const statuses: Record<string, NodeStatus> = {};
  const earlier = new Set<string>();
  for (const { id, index } of nodes) {
    const known = instance?.nodes[index];
    if (known) statuses[id] = known[0];
    if (known && known[1] < tick) earlier.add(id);
  }
  return { statuses, earlier };
}

/**
 * Returns the next of these ascending ticks after `tick`.
 * With a negative `direction`, returns the last before it.
 */
export function adjacentTick(ticks: number[], tick: number, direction: number): number | undefined {
  return direction > 0 ? ticks.find((each) => each > tick) : ticks.findLast((each) => each < tick);
}
