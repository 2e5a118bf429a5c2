/** One tree, lit as it stands on the tick, with the node that is chosen. */

import { CornerLeftUp, ExternalLink, Maximize2, Minimize2 } from "lucide-react";
import { type KeyboardEvent, use, useMemo } from "react";
import { TreeView } from "../graph/TreeView";
import { docLink } from "../pack/links";
import { CanEdit } from "../shell/about";
import { useDebug, useDebugging } from "./debugging";
import { isFolding, statusesOf } from "./reading";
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
      {shown.isFolded && isFolding(node) && (
        <button onClick={() => debugging.showNode(node.children[0]!.id)}>Go inside</button>
      )}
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
  const isLarge = useDebug((state) => state.isTreeLarge);
  const { ref = "", tree, instance, number, around } = shown;
  const ending = instance?.tick === now ? "on this tick" : `on tick ${instance?.tick}`;
  const state =
    instance && (instance.state === "running" ? "running" : `${instance.state} ${ending}`);
  return (
    <div className="debug-bar">
      <h1>{tree ? `${tree.group}: ${tree.label}` : ref.replace(/#tree$/, "")}</h1>
      {around.map(({ id, children }) => (
        <button key={id} title="Leave this subtree" onClick={() => debugging.showNode(id)}>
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
      <button
        className="quiet"
        aria-label="Enlarge the tree"
        title="Enlarge the tree"
        aria-pressed={isLarge}
        onClick={debugging.toggleTreeSize}
      >
        {isLarge ? <Minimize2 size={14} /> : <Maximize2 size={14} />}
      </button>
    </div>
  );
}

export function TreePane({ shown }: { shown: ShownTree }) {
  const debugging = useDebugging();
  const { tick, only_frames } = useDebug((state) => state.moment!);
  const unit = useDebug((state) => state.unit ?? LEVEL);
  const isLarge = useDebug((state) => state.isTreeLarge);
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
  const pick = (id: string, isDouble: boolean) => {
    const { type, children, trees } = nodes.find((each) => each.id === id)!;
    if (isDouble && trees[0]) debugging.showTree(trees[0].ref);
    else debugging.showNode(isDouble && type === "subtree" ? children[0]!.id : id);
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
          <p className="muted">No tree runs here. Pick another unit, on the map or in the list.</p>
        )}
      </section>
    );
  }
  return (
    <section className="debug-tree" aria-label="Tree">
      <Heading shown={shown} />
      <div className={outline ? "debug-canvas" : "debug-canvas debug-empty"} onKeyDown={press}>
        {outline ? (
          <TreeView
            key={String(isLarge)} // so that it is fitted again
            outline={outline}
            statuses={isTree ? statuses : undefined}
            faded={earlier}
            breakpoints={broken}
            highlight={node?.id}
            onNodeClick={(id, event) => pick(id, event.detail > 1)}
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
          Click a node to see where it is written, or to break on it. Double-click to go inside.
        </div>
      )}
    </section>
  );
}
