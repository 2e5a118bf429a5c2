import {
  Background,
  Controls,
  type Edge,
  type EdgeChange,
  MiniMap,
  type NodeChange,
  ReactFlow,
  SelectionMode,
  useReactFlow,
  useViewportStore,
  ViewportPortal,
} from "@xyflow/react";
import { type DragEvent, type MouseEvent, useEffect, useMemo, useRef, useState } from "react";
import { lookOf } from "../graph/categories";
import { useWorkspace, workspace } from "../workspace/store";
import { centredOn, including, overview } from "./camera";
import { EDGE_TYPES, NODE_TYPES } from "./cards";
import * as commands from "./commands";
import { canConnect, cardAt, endConnection } from "./connections";
import { type CardNode, dragged, Drawing, type FrameNode, outlineOf } from "./drawing";
import { offersFor, socketOn } from "./offers";
import { OFFER_TYPE } from "./Palette";
import type { Scene } from "./scene";
import { isLarge, type Session, useSession, useSessionState } from "./session";

type AnyNode = CardNode | FrameNode;

const MULTI_SELECTION_KEYS = ["Control", "Meta", "Shift"];
const LEGIBLE_ZOOM = 0.25;
const NO_EDGES: Edge[] = [];
const MINIMAP_SIZE = { width: 140, height: 82, marginLeft: 46 };

const pointOf = (event: { clientX: number; clientY: number }) => ({
  x: event.clientX,
  y: event.clientY,
});
const colourOf = (node: AnyNode) =>
  node.type === "card" ? lookOf(node.data.face.category).colour : "#fff1";

function applySelection(session: Session, changes: (NodeChange<AnyNode> | EdgeChange)[]): void {
  const selects = changes.filter((change) => change.type === "select");
  if (!selects.length) return;
  const selection = new Set(session.store.getState().selection);
  for (const { id, selected } of selects) selection[selected ? "add" : "delete"](id);
  session.select(selection);
}

function applyMoves(session: Session, changes: NodeChange<AnyNode>[]): void {
  const moves = changes.filter((change) => change.type === "position");
  const [first] = moves;
  if (!first?.position) return;
  const { places, frames } = session.scene;
  const { drag } = session.store.getState();
  const from = places.get(first.id) ?? frames.get(first.id);
  const tops = drag?.tops ?? session.tops(moves.map((move) => move.id));
  const by = from && { x: first.position.x - from.x, y: first.position.y - from.y };
  session.store.setState({ drag: first.dragging && by ? { tops, by } : undefined });
  // Without a drag it came from an arrow key, and a run of those is one step.
  if (by && !first.dragging) commands.move(session, tops, by, drag ? undefined : "arrows");
}

function handlersFor(session: Session, flow: ReturnType<typeof useReactFlow>) {
  const showActions = (event: MouseEvent, target?: { id: string } | unknown[]) => {
    event.preventDefault();
    const id = Array.isArray(target) ? undefined : target?.id;
    if (id && !session.store.getState().selection.has(id)) session.select([id]);
    session.store.setState({ popup: { shows: "actions", at: pointOf(event) } });
  };
  const props: Parameters<typeof ReactFlow<AnyNode>>[0] = {
    onNodesChange(changes) {
      applySelection(session, changes.toArray());
      applyMoves(session, changes.toArray());
    },
    onEdgesChange: (changes) => applySelection(session, changes.toArray()),
    // The inspector opens over the right of the view.
    onNodeClick: (_, { id }) => session.store.setState({ look: { id } }),
    isValidConnection: (connection) => canConnect(session.scene, connection),
    onConnectEnd(event, state) {
      const screen = pointOf("changedTouches" in event ? event.changedTouches[0]! : event);
      endConnection(session, state, screen, flow.screenToFlowPosition(screen));
    },
    onNodeContextMenu: showActions,
    onEdgeContextMenu: showActions,
    onSelectionContextMenu: showActions,
    onPaneContextMenu(event) {
      event.preventDefault();
      const shows = session.isLocked ? "actions" : "palette";
      session.store.setState({ popup: { shows, at: pointOf(event) } });
    },
    onDragOver(event: DragEvent) {
      if (event.dataTransfer.types.includes(OFFER_TYPE)) event.preventDefault();
    },
    onDrop(event: DragEvent) {
      const { forms, docs } = workspace();
      const { scene } = session;
      const id = event.dataTransfer.getData(OFFER_TYPE);
      const offer = offersFor(forms, docs, scene.graph.doc.kind).find((each) => each.id === id);
      if (!offer) return;
      event.preventDefault();
      const at = flow.screenToFlowPosition(pointOf(event));
      const card = cardAt(scene, at);
      const socket = card && socketOn(card, offer);
      if (card && !socket)
        session.refuse(`${card.face.title} has no free port for ${offer.title}.`);
      else commands.add(session, offer, socket, { x: at.x, y: at.y - 12 });
    },
  };
  return props;
}

export function Board({ scene }: { scene: Scene }) {
  const session = useSession();
  const flow = useReactFlow();
  const selection = useSessionState((state) => state.selection);
  const drag = useSessionState((state) => state.drag);
  const look = useSessionState((state) => state.look);
  const problems = useWorkspace((state) => state.problems);
  const [drawing] = useState(() => new Drawing());
  const { nodes, edges } = useMemo(
    () => drawing.draw(scene, selection, problems),
    [drawing, scene, selection, problems],
  );
  const shown = useMemo(() => dragged(nodes, scene, drag), [nodes, scene, drag]);
  const handlers = useMemo(() => handlersFor(session, flow), [session, flow]);

  const box = useRef<HTMLDivElement>(null);
  const [opening, setOpening] = useState<ReturnType<typeof overview>>();
  useEffect(() => {
    const view = box.current!.getBoundingClientRect();
    const rect = look?.id === undefined ? undefined : session.scene.places.get(look.id);
    if (look?.id !== undefined && !rect && flow.viewportInitialized) return;
    const now =
      flow.viewportInitialized && rect ? flow.getViewport() : overview(session.scene, view);
    const next = rect ? (look?.centres ? centredOn : including)(rect, now, view) : now;
    if (!flow.viewportInitialized) setOpening((first) => first ?? next);
    else if (look) void flow.setViewport(next);
  }, [session, flow, look]);

  const isDistant = useViewportStore(({ transform }) => transform[2] < LEGIBLE_ZOOM);
  const outline = outlineOf(scene, drag);
  const isEditable = !scene.graph.doc.inherited;
  return (
    <div ref={box} className={isDistant ? "canvas-board canvas-distant" : "canvas-board"}>
      {opening && (
        <ReactFlow
          className="graph-flow"
          nodes={shown}
          edges={isDistant && isLarge(scene) ? NO_EDGES : edges}
          nodeTypes={NODE_TYPES}
          edgeTypes={EDGE_TYPES}
          defaultViewport={opening}
          minZoom={0.05}
          nodesDraggable={isEditable}
          nodesConnectable={isEditable}
          selectNodesOnDrag={false}
          selectionMode={SelectionMode.Full}
          multiSelectionKeyCode={MULTI_SELECTION_KEYS}
          deleteKeyCode={null}
          connectOnClick={false}
          connectionDragThreshold={4}
          nodeDragThreshold={2}
          zoomOnDoubleClick={false}
          edgesFocusable={false}
          zIndexMode="manual"
          onlyRenderVisibleElements={isLarge(scene)}
          {...handlers}
        >
          {!isDistant && <Background gap={24} />}
          {outline && (
            <ViewportPortal>
              <div
                className="canvas-outline"
                style={{
                  width: outline.width,
                  height: outline.height,
                  translate: `${outline.x}px ${outline.y}px`,
                }}
              />
            </ViewportPortal>
          )}
          <Controls showInteractive={false} />
          <MiniMap
            position="bottom-left"
            pannable
            zoomable
            nodeColor={colourOf}
            style={MINIMAP_SIZE}
          />
        </ReactFlow>
      )}
    </div>
  );
}
