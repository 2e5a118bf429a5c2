/** The tree that is on show. */

import { useEffect, useMemo, useState } from "react";
import { messageOf } from "../shell/http";
import { useDebug, useDebugging } from "./debugging";
import { nodesOf, subtreesAround, withSubtreesFolded } from "./reading";
import type { TreeNode } from "./types";

/** A larger tree shows one subtree at a time: the one that holds the chosen node. */
const MAX_NODES_UNFOLDED = 30;

export function useShownTree() {
  const debugging = useDebugging();
  const { tree: ref, node: nodeRef, instance: wanted, moment } = useDebug((state) => state);
  const [found, setFound] = useState<{ ref: string; outline?: TreeNode; error?: string }>();
  useEffect(() => {
    if (!ref) return;
    let isWanted = true;
    debugging.outline(ref).then(
      (outline) => isWanted && setFound({ ref, outline }),
      (error) => isWanted && setFound({ ref, error: messageOf(error) }),
    );
    return () => void (isWanted = false);
  }, [debugging, ref]);

  const { outline, error } = (found?.ref === ref ? found : undefined) ?? {};
  const nodes = useMemo(() => (outline ? nodesOf(outline) : []), [outline]);
  const node = nodes.find((each) => each.id === nodeRef);
  const isFolded = nodes.length > MAX_NODES_UNFOLDED;
  const around = (isFolded && outline && subtreesAround(outline, nodeRef)) || [];
  const top = around.at(-1)?.children[0] ?? outline;
  const drawn = useMemo(() => (top && isFolded ? withSubtreesFolded(top) : top), [top, isFolded]);
  const tree = moment!.trees.find((each) => each.ref === ref);
  const instances = tree?.instances ?? [];
  // Of several, the one in which the chosen node has just acted.
  const acting = instances.findIndex((each) => each.nodes[node?.index ?? -1]?.[1] === moment!.tick);
  const number = wanted !== undefined && wanted < instances.length ? wanted : Math.max(0, acting);
  const instance = instances[number];
  return { ref, tree, outline: drawn, isFolded, around, error, nodes, node, number, instance };
}

export type ShownTree = ReturnType<typeof useShownTree>;
