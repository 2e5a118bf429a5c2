/** The board: the canvases on which the map is drawn, and the notes that lie over them. */

import { CircleAlert, Maximize, TriangleAlert, X, ZoomIn, ZoomOut } from "lucide-react";
import { useEffect, useRef } from "react";
import { IconButton } from "../forms/controls";
import { TextWithCode } from "../forms/Faults";
import { keepDrawn } from "./drawing/renderer";
import { listenToMouse } from "./input/mouse";
import { radiusPathOf } from "./input/picking";
import { TOOLS } from "./input/tools";
import { boxHolds, fitView, snapToGrid, toScreen, visibleBox, zoomView } from "./model/geometry";
import { type MapSession, useMapSession, useMapState } from "./session";

const MAX_PINS = 40;
/** With more faults in view, only the shape under the pointer or in the selection has its text. */
const MAX_OPEN_PINS = 4;
const NOTICE_MS = 6000;
const ZOOM_STEP = 1.5;

function FaultPins() {
  const faults = useMapState((state) => state.faults);
  const view = useMapState((state) => state.view);
  const selection = useMapState((state) => state.selection);
  const hovered = useMapState((state) => state.pointer?.figure?.id);
  const visible = visibleBox(view);
  const shown = faults.filter(({ at }) => at && boxHolds(visible, [at, at])).slice(0, MAX_PINS);
  return shown.map(({ problem, figure, at }, index) => {
    const [left, top] = toScreen(at!, view);
    const Icon = problem.severity === "error" ? CircleAlert : TriangleAlert;
    const isOpen =
      shown.length <= MAX_OPEN_PINS ||
      (figure && (figure.id === hovered || selection.has(figure.id)));
    return (
      <p
        key={index}
        role="note"
        className={`map-pin ${problem.severity}`}
        data-side={left > view.width / 2 ? "left" : "right"}
        style={{ left, top }}
      >
        <Icon size={14} aria-hidden />
        {isOpen && (
          <span>
            <TextWithCode text={problem.message.replace(/ near \[.*\]$/, " here")} />
          </span>
        )}
      </p>
    );
  });
}

function pickHint(session: MapSession): string {
  const pick = session.state.pick!;
  const { takes, isExpression, isRelative } = pick;
  if (takes === "region") return `click a region${session.isEditable ? ", or drag a new one" : ""}`;
  const clicks = "each point, and the last one twice";
  if (takes === "points") return isExpression ? `click a route, or ${clicks}` : `click ${clicks}`;
  if (radiusPathOf(pick)) return "click the centre, or drag from there to set the radius too";
  const canName = isExpression && !isRelative;
  return canName ? "click a point, a region's centre or a route's corner" : "click a point";
}

function Banner() {
  const session = useMapSession();
  const pick = useMapState((state) => state.pick);
  const notice = useMapState((state) => state.notice);
  const dismiss = () => session.set({ notice: undefined });
  useEffect(() => {
    const timer = notice && setTimeout(() => session.set({ notice: undefined }), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [session, notice]);
  return (
    <div className="map-banners">
      {pick && (
        <p className="notice warning" role="status">
          <span>
            Pick <b>{pick.label}</b>: {pickHint(session)}.
          </span>
          <button onClick={() => session.setTool("select")}>Cancel</button>
        </p>
      )}
      {notice && (
        <p className={`notice ${notice.isRefusal ? "error" : ""}`} role="alert">
          {notice.text}
          <IconButton icon={X} label="Dismiss" onClick={dismiss} />
        </p>
      )}
    </div>
  );
}

function Position() {
  const text = useMapState(({ pointer }) => pointer && snapToGrid(pointer.at, 1).join(", "));
  return (
    <output aria-label="Pointer" aria-live="off">
      {text}
    </output>
  );
}

function Footer() {
  const session = useMapSession();
  const tool = useMapState((state) => state.tool);
  const hasHandles = useMapState(({ selection, scene }) => {
    const figure = selection.size === 1 ? scene.byId.get([...selection][0]!) : undefined;
    return !!figure?.list && !figure.isFromTiled && session.isEditable;
  });
  const hasNode = useMapState((state) => !!state.node);
  const selectHint = hasNode
    ? "Drag the node's handles. Drag the ground to look around."
    : hasHandles && "Drag a corner, or an edge's dot to add one. Double-click deletes one.";
  const zoom = (factor: number) => session.viewport.setView(zoomView(session.state.view, factor));
  const showAll = () =>
    session.viewport.setView(fitView(session.state.view, session.state.scene.bounds));
  return (
    <footer className="map-footer">
      <span className="muted">{(tool === "select" && selectHint) || TOOLS[tool].hint}</span>
      <Position />
      <IconButton icon={ZoomOut} label="Zoom out" onClick={() => zoom(1 / ZOOM_STEP)} />
      <IconButton icon={ZoomIn} label="Zoom in" onClick={() => zoom(ZOOM_STEP)} />
      <IconButton icon={Maximize} label="Show the whole map" onClick={showAll} />
    </footer>
  );
}

export function Board() {
  const session = useMapSession();
  const board = useRef<HTMLDivElement>(null);
  const cursor = useMapState((state) => state.pointer?.cursor);
  useEffect(() => {
    const element = board.current!;
    const resize = () =>
      element.clientWidth && session.viewport.resize(element.clientWidth, element.clientHeight);
    const observer = new ResizeObserver(resize);
    observer.observe(element);
    resize();
    const stops = [
      keepDrawn(session, [...element.querySelectorAll("canvas")]),
      listenToMouse(session, element),
      () => observer.disconnect(),
    ];
    return () => stops.forEach((stop) => stop());
  }, [session]);
  return (
    <>
      <div
        ref={board}
        className="map-board"
        role="application"
        aria-label="Map"
        tabIndex={0}
        style={{ cursor }}
      >
        <canvas />
        <canvas />
        <canvas />
        <FaultPins />
      </div>
      <Banner />
      <Footer />
    </>
  );
}
