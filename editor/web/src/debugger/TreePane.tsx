/** The pane that shows one tree with its statuses on the current tick, and the selected node. */

import { CornerLeftUp, ExternalLink, Maximize2, Minimize2 } from "lucide-react";
import { type KeyboardEvent, use, useMemo } from "react";
import { TreeView } from "../graph/TreeView";
import { docLink } from "../pack/links";
import { CanEditContext } from "../shell/canEdit";
import { useDebugState, useDebugSession } from "./session";
import { isFoldable, statusesOf } from "./display";
import type { SelectedTree } from "./useSelectedTree";
import { LEVEL_ID, type TreeNode } from "./types";

/** Shows where a node is written, with a link to it if the server has the editor. */
export function Origin({ node }: { node: TreeNode }) {
  const canEdit = use(CanEditContext);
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

function useSetBreakpoint({ ref: tree }: SelectedTree) {
  const session = useDebugSession();
  return (node: TreeNode, unit: number | null | undefined) => {
    const title = `${node.type}, ${node.origin.split("/").at(-1)}`;
    const breakpoint = unit === undefined ? unit : { ref: node.id, tree: tree!, title, unit };
    session.setBreakpoint(node.id, breakpoint);
  };
}

function NodeBar({ selectedTree, node }: { selectedTree: SelectedTree; node: TreeNode }) {
  const session = useDebugSession();
  const unit = useDebugState((state) => state.unit ?? LEVEL_ID);
  const breakpoint = useDebugState((state) =>
    state.breakpoints.find((each) => each.ref === node.id),
  );
  const breakOn = useSetBreakpoint(selectedTree);
  const [status, tick] = selectedTree.instance?.nodes[node.index] ?? [];
  const toggle = (forUnit: number | null, label: string) => (
    <button
      aria-pressed={breakpoint?.unit === forUnit}
      onClick={() => breakOn(node, breakpoint?.unit === forUnit ? undefined : forUnit)}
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
      {selectedTree.isFolded && isFoldable(node) && (
        <button onClick={() => session.showNode(node.children[0]!.id)}>Go inside</button>
      )}
      {node.trees.map(({ ref, label }) => (
        <button key={ref} onClick={() => session.showTree(ref)}>
          Show its {label}
        </button>
      ))}
      {selectedTree.ref?.endsWith("#tree") && (
        <>
          {toggle(unit, unit === LEVEL_ID ? "Break for the level" : "Break for this unit")}
          {toggle(null, "Break for any")}
        </>
      )}
    </div>
  );
}

function Heading({ selectedTree }: { selectedTree: SelectedTree }) {
  const session = useDebugSession();
  const now = useDebugState((state) => state.tickState!.tick);
  const isLarge = useDebugState((state) => state.isTreeLarge);
  const { ref = "", tree, instance, number, around } = selectedTree;
  const ending = instance?.tick === now ? "on this tick" : `on tick ${instance?.tick}`;
  const state =
    instance && (instance.state === "running" ? "running" : `${instance.state} ${ending}`);
  return (
    <div className="debug-bar">
      <h1>{tree ? `${tree.group}: ${tree.label}` : ref.replace(/#tree$/, "")}</h1>
      {around.map(({ id, children }) => (
        <button key={id} title="Leave this subtree" onClick={() => session.showNode(id)}>
          <CornerLeftUp size={13} aria-hidden /> {children[0]!.place?.[1]}
        </button>
      ))}
      {ref.endsWith("#tree") && (
        <span className={`debug-chip debug-${instance?.state ?? "idle"}`}>
          {state ?? "not running"}
        </span>
      )}
      {tree && tree.instances.length > 1 && (
        <select
          aria-label="Instance"
          value={number}
          onChange={(event) => session.showInstance(Number(event.target.value))}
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
      <button
        className="quiet"
        aria-label="Enlarge the tree"
        title="Enlarge the tree"
        aria-pressed={isLarge}
        onClick={session.toggleTreeSize}
      >
        {isLarge ? <Minimize2 size={14} /> : <Maximize2 size={14} />}
      </button>
    </div>
  );
}

export function TreePane({ selectedTree }: { selectedTree: SelectedTree }) {
  const session = useDebugSession();
  const { tick, only_frames } = useDebugState((state) => state.tickState!);
  const unit = useDebugState((state) => state.unit ?? LEVEL_ID);
  const isLarge = useDebugState((state) => state.isTreeLarge);
  const breakpoints = useDebugState((state) => state.breakpoints);
  const breakpointRefs = useMemo(() => new Set(breakpoints.map((each) => each.ref)), [breakpoints]);
  const breakOn = useSetBreakpoint(selectedTree);
  const { ref, outline, error, nodes, node, instance } = selectedTree;
  const { statuses, earlier } = statusesOf(nodes, instance, tick);
  const isTree = ref?.endsWith("#tree");
  const toggle = (id: string) =>
    breakOn(
      nodes.find((each) => each.id === id)!,
      breakpointRefs.has(id) ? undefined : unit,
    );
  const pick = (id: string, isDouble: boolean) => {
    const { type, children, trees } = nodes.find((each) => each.id === id)!;
    if (isDouble && trees[0]) session.showTree(trees[0].ref);
    else session.showNode(isDouble && type === "subtree" ? children[0]!.id : id);
  };
  const press = ({ key, target }: KeyboardEvent) => {
    const id = (target as HTMLElement).dataset.id;
    if (key === "Enter" && id) pick(id, false);
  };

  if (only_frames || !ref) {
    return (
      <section className="debug-tree debug-empty" aria-label="Tree">
        {only_frames ? (
          <p className="notice warning">
            Only the recorded picture can be shown here: {only_frames}. Trees, blackboards,
            breakpoints and the arithmetic of hits need the match to run again.
          </p>
        ) : (
          <p className="muted">
            No tree is running here. Pick a tree or another unit, or go to another tick.
          </p>
        )}
      </section>
    );
  }
  return (
    <section className="debug-tree" aria-label="Tree">
      <Heading selectedTree={selectedTree} />
      <div className={outline ? "debug-canvas" : "debug-canvas debug-empty"} onKeyDown={press}>
        {outline ? (
          <TreeView
            key={String(isLarge)} // a new key fits the tree again
            outline={outline}
            statuses={isTree ? statuses : undefined}
            faded={earlier}
            breakpoints={breakpointRefs}
            highlight={node?.id}
            onNodeClick={(id, event) => pick(id, event.detail > 1)}
            onToggleBreakpoint={isTree ? toggle : undefined}
          />
        ) : (
          <p className={error ? "notice error" : "muted"}>{error ?? "Reading the tree…"}</p>
        )}
      </div>
      {node ? (
        <NodeBar selectedTree={selectedTree} node={node} />
      ) : (
        <div className="debug-bar debug-node muted">
          Click a node to see where it is written, or to break on it. Double-click to go inside.
        </div>
      )}
    </section>
  );
}
