import {
  BaseEdge,
  type Edge,
  type EdgeProps,
  Position,
  getBezierPath,
  Handle,
  type NodeProps,
} from "@xyflow/react";
import { memo } from "react";
import { BranchEdge } from "../graph/BranchEdge";
import { Card } from "../graph/Card";
import "./cards.css";
import { socketAt } from "./connections";
import {
  type CardData,
  type CardNode,
  type FrameNode,
  HANDLE_SIZE,
  type Pin,
  sideOf,
  TITLE_MIDDLE,
  typeOf,
} from "./drawing";
import { useSession } from "./session";
import { TrackView } from "./TrackView";

function PinView({ card, pin }: { card: string; pin: Pin }) {
  const session = useSession();
  const isInput = typeOf(pin) === "target";
  // From the card's outer edge, which is one pixel beyond where its contents start.
  const [left, top] = [pin.x - 1, pin.y - 1];
  return (
    <Handle
      id={pin.id}
      type={typeOf(pin)}
      position={sideOf(pin)}
      isConnectable={!session.isLocked}
      className={`canvas-pin canvas-pin-${pin.style}${pin.isFilled ? " canvas-filled" : ""}`}
      style={{ left: left - HANDLE_SIZE / 2, top: top - HANDLE_SIZE / 2 }}
      data-port={pin.label}
      title={isInput ? undefined : `${pin.label}: ${pin.help} Drag from here, or click.`}
      onClick={(event) => {
        if (isInput || session.isLocked) return;
        event.stopPropagation();
        const socket = socketAt(session.scene, card, pin.id);
        const at = { x: event.clientX, y: event.clientY };
        session.store.setState({ popup: { shows: "palette", at, socket } });
      }}
    >
      {(pin.style === "spare" || pin.style === "mention") && <span>{pin.label}</span>}
    </Handle>
  );
}

const isError = (fault: CardData["faults"][number]) => fault.severity === "error";

function Faults({ faults }: Pick<CardData, "faults">) {
  const severity = faults.some(isError) ? "error" : "warning";
  return (
    <div className={`canvas-faults canvas-${severity}`}>
      <b aria-label={severity}>{faults.length > 1 ? faults.length : "!"}</b>
      <p>
        {faults
          .slice(0, 3)
          .map((fault) => fault.message.replaceAll("`", ""))
          .join("\n")}
      </p>
    </div>
  );
}

function follow(link: string): void {
  location.hash = link;
}

const CardBody = memo(function CardBody({ id, data }: { id: string; data: CardData }) {
  const { face, className, order, pins, tracks, faults } = data;
  return (
    <Card
      face={face}
      className={faults.some(isError) ? `${className} canvas-faulty` : className}
      order={order}
      onLink={follow}
    >
      {tracks && <TrackView card={id} tracks={tracks} />}
      {data.hasPortRow && (
        <div className="canvas-ports">
          {pins.map((pin) => pin.style === "port" && <span key={pin.id}>{pin.label}</span>)}
        </div>
      )}
      {faults.length > 0 && <Faults faults={faults} />}
      {pins.map((pin) => (
        <PinView key={pin.id} card={id} pin={pin} />
      ))}
    </Card>
  );
});

/** React Flow draws this on each step of a drag, and the body is spared that. */
function CardView({ id, data }: NodeProps<CardNode>) {
  return <CardBody id={id} data={data} />;
}

function FrameView({ data }: NodeProps<FrameNode>) {
  return (
    <div className="canvas-frame">
      <span>{data.name}</span>
    </div>
  );
}

function MentionEdge({ label, markerEnd, data, ...ends }: EdgeProps<Edge<{ buffWidth: number }>>) {
  const { sourceX, sourceY, targetX, targetY } = ends;
  // To come round to the buff's left, it would have to pass behind the buff.
  const comesFromAbove = targetX < sourceX + 20 && targetY > sourceY - 20;
  const top = {
    targetX: targetX + (HANDLE_SIZE + data!.buffWidth) / 2,
    targetY: targetY - TITLE_MIDDLE - 1,
    targetPosition: Position.Top,
  };
  const [path, x, y] = getBezierPath(comesFromAbove ? { ...ends, ...top, curvature: 0.12 } : ends);
  return (
    <>
      <BaseEdge path={path} markerEnd={markerEnd} interactionWidth={10} />
      {label && (
        <text className="graph-edge-label" x={x} y={y - 6} textAnchor="middle">
          {label}
        </text>
      )}
    </>
  );
}

export const NODE_TYPES = { card: CardView, frame: FrameView };
export const EDGE_TYPES = { branch: BranchEdge, mention: MentionEdge };
