/** One tree, lit as it stands on the tick, with the node that is chosen. */

import { ExternalLink } from "lucide-react";
import { use, useMemo } from "react";
import { TreeView } from "../graph/TreeView";
import { docLink } from "../pack/links";
import { CanEdit } from "../shell/about";
import { useDebug, useDebugging } from "./debugging";
import { statusesOf } from "./reading";
import type { ShownTree } from "./shown";
import { LEVEL, type TreeNode } from "./types";

export function Origin({ node }: { node: TreeNode }) {
  const canEdit = use(CanEdit);
  const [kind, id, ...path] = node.place ?? [];
  return (
    <span className="debug-origin">
      <code>{node.origin}</code>
      {canEdit && kind && id && (
        <a href={docLink(kind, id, path)}>
          <ExternalLink size={13} aria-hidden /> Open in the editor
        </a>
      )}
    </span>
  );
}

function useBreaking({ ref: tree }: ShownTree) {
  const debugging = useDebugging();
  return (node: TreeNode, unit: number | null | undefined) => {
    const title = `${node.type}, ${node.origin.split("/").at(-1)}`;
    const breakpoint = unit === undefined ? unit : { ref: node.id, tree: tree!, title, unit };
    debugging.setBreakpoint(node.id, breakpoint);
  };
}

function NodeBar({ shown, node }: { shown: ShownTree; node: TreeNode }) {
  const debugging = useDebugging();
  const unit = useDebug((state) => state.unit ?? LEVEL);
  const breakpoint = useDebug((state) => state.breakpoints.find((each) => each.ref === node.id));
  const breakOn = useBreaking(shown);
  const [status, tick] = shown.instance?.nodes[node.index] ?? [];
  const toggle = (whose: number | null, label: string) => (
    <button
      aria-pressed={breakpoint?.unit === whose}
      onClick={() => breakOn(node, breakpoint?.unit === whose ? undefined : whose)}
    >
      {label}
    </button>
  );
  return (
    <div className="debug-bar debug-node" role="group" aria-label="Node">
      <strong>{node.type}</strong>
      {status && <span>{status === "running" ? status : `${status} on tick ${tick}`}</span>}
      <Origin node={node} />
      <span className="debug-fill" />
      {node.trees.map(({ ref, label }) => (
        <button key={ref} onClick={() => debugging.showTree(ref)}>
          Show its {label}
        </button>
      ))}
      {shown.ref?.endsWith("#tree") && (
        <>
          {toggle(unit, unit === LEVEL ? "Break for the level" : "Break for this unit")}
          {toggle(null, "Break for any")}
        </>
      )}
    </div>
  );
}

function Heading({ shown }: { shown: ShownTree }) {
  const debugging = useDebugging();
  const now = useDebug((state) => state.moment!.tick);
  const { ref = "", tree, instance, number } = shown;
  const ending = instance?.tick === now ? "on this tick" : `on tick ${instance?.tick}`;
  const state =
    instance && (instance.state === "running" ? "running" : `${instance.state} ${ending}`);
  return (
    <div className="debug-bar">
      <h1>{tree ? `${tree.group}: ${tree.label}` : ref.replace(/#tree$/, "")}</h1>
      {ref.endsWith("#tree") && (
        <span className={`debug-chip debug-${instance?.state ?? "idle"}`}>
          {state ?? "not running"}
        </span>
      )}
      {tree && tree.instances.length > 1 && (
        <select
          aria-label="Instance"
          value={number}
          onChange={(event) => debugging.showInstance(Number(event.target.value))}
        >
          {tree.instances.map(({ state, roles }, at) => (
            <option key={at} value={at}>
              {at + 1} of {tree.instances.length}: {state}
              {roles.map(([name, value]) => (name === "target" ? `, at ${value}` : ""))}
            </option>
          ))}
        </select>
      )}
      <span className="debug-fill" />
      <span className="muted debug-hint">Faded results are from earlier ticks</span>
    </div>
  );
}

export function TreePane({ shown }: { shown: ShownTree }) {
  const debugging = useDebugging();
  const { tick, only_frames } = useDebug((state) => state.moment!);
  const unit = useDebug((state) => state.unit ?? LEVEL);
  const breakpoints = useDebug((state) => state.breakpoints);
  const broken = useMemo(() => new Set(breakpoints.map((each) => each.ref)), [breakpoints]);
  const breakOn = useBreaking(shown);
  const { ref, outline, error, nodes, node, instance } = shown;
  const { statuses, earlier } = statusesOf(nodes, instance, tick);
  const isTree = ref?.endsWith("#tree");
  const toggle = (id: string) =>
    breakOn(
      nodes.find((each) => each.id === id)!,
      broken.has(id) ? undefined : unit,
    );

  if (only_frames || !ref) {
    return (
      <section className="debug-tree debug-empty" aria-label="Tree">
        {only_frames ? (
          <p className="notice warning">
            Only the recorded picture can be shown here: {only_frames}. Trees, blackboards,
            breakpoints and the arithmetic of hits need the match to run again.
          </p>
        ) : (
          <p className="muted">No tree runs here. Pick another unit, on the map or in the list.</p>
        )}
      </section>
    );
  }
  return (
    <section className="debug-tree" aria-label="Tree">
      <Heading shown={shown} />
      <div className={outline ? "debug-canvas" : "debug-canvas debug-empty"}>
        {outline ? (
          <TreeView
            outline={outline}
            statuses={isTree ? statuses : undefined}
            faded={earlier}
            breakpoints={broken}
            highlight={node?.id}
            onNodeClick={debugging.showNode}
            onToggleBreakpoint={isTree ? toggle : undefined}
          />
        ) : (
          <p className={error ? "notice error" : "muted"}>{error ?? "Reading the tree…"}</p>
        )}
      </div>
      {node ? (
        <NodeBar shown={shown} node={node} />
      ) : (
        <div className="debug-bar debug-node muted">
          Click a node to see where it is written, or to break on it.
        </div>
      )}
    </section>
  );
}
