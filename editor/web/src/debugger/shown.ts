/** The tree that is on show. */

import { useEffect, useMemo, useState } from "react";
import { messageOf } from "../shell/http";
import { useDebug, useDebugging } from "./debugging";
import { nodesOf } from "./reading";
import type { TreeNode } from "./types";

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
  const tree = moment!.trees.find((each) => each.ref === ref);
  const instances = tree?.instances ?? [];
  // Of several, the one in which the chosen node has just acted.
  const acting = instances.findIndex((each) => each.nodes[node?.index ?? -1]?.[1] === moment!.tick);
  const number = wanted !== undefined && wanted < instances.length ? wanted : Math.max(0, acting);
  return { ref, tree, outline, error, nodes, node, number, instance: instances[number] };
}

export type ShownTree = ReturnType<typeof useShownTree>;
