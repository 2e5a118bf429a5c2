/** Turns the mouse's events on the board into the gestures of the current tool. */

import type { Point } from "../../workspace/types";
import { deleteCorner } from "../commands";
import { distance, fromScreen, minus, plus, snapToGrid, zoomView } from "../model/geometry";
import type { MapSession } from "../session";
import { hoverToDraw, pressToDraw } from "./drawing";
import { handleAt } from "./handles";
import { hoverToPick, pressToPick } from "./picking";
import type { Gesture, Pointer } from "./pointer";
import { hoverToSelect, pressToSelect } from "./selecting";
import { draws } from "./tools";

/** A press that moves less than this is a click. */
const CLICK_PX = 4;
const WHEEL_PX_PER_E_FOLD = 500;
const WHEEL_LINE_PX = 33;

function pressToSurvey(session: MapSession, pointer: Pointer): Gesture {
  const { tool, walkEnds } = session.state;
  const at = snapToGrid(pointer.at, 1);
  const ends = walkEnds.length === 1 ? [...walkEnds, at] : [at];
  return {
    pans: true,
    click: () => session.set(tool === "path" ? { walkEnds: ends } : { eye: at }),
  };
}

function press(session: MapSession, pointer: Pointer): Gesture {
  const { pick, tool } = session.state;
  if (pick) return pressToPick(session, pointer);
  if (tool === "select") return pressToSelect(session, pointer);
  return draws(tool) ? pressToDraw(session, pointer) : pressToSurvey(session, pointer);
}

function hover(session: MapSession, pointer: Pointer): void {
  const { pick, tool } = session.state;
  if (pick) hoverToPick(session, pointer);
  else if (tool === "select") hoverToSelect(session, pointer);
  else if (draws(tool)) hoverToDraw(session, pointer);
  else session.set({ pointer: { at: pointer.at, cursor: "crosshair" } });
}

/** Listens to the mouse on the board, and returns a function that stops that. */
export function listenToMouse(session: MapSession, board: HTMLElement): () => void {
  let held: { gesture: Gesture; number: number; last: Point; isDrag: boolean } | undefined;

  function pixelOf({ clientX, clientY }: MouseEvent): Point {
    const { left, top } = board.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }
  const pointerOf = (event: MouseEvent): Pointer => ({
    at: fromScreen(pixelOf(event), session.state.view),
    isFree: event.altKey,
    hasShift: event.shiftKey,
    hasControl: event.ctrlKey || event.metaKey,
  });

  function onDown(event: PointerEvent) {
    if (held) return;
    board.focus();
    board.setPointerCapture(event.pointerId);
    const gesture = event.button === 0 ? press(session, pointerOf(event)) : { pans: true };
    held = { gesture, number: session.gestureNumber, last: pixelOf(event), isDrag: false };
  }
  function onMove(event: PointerEvent) {
    if (!held) return hover(session, pointerOf(event));
    const pixel = pixelOf(event);
    held.isDrag ||= distance(pixel, held.last) > CLICK_PX;
    if (!held.isDrag) return;
    const { view } = session.state;
    const shift = minus(fromScreen(held.last, view), fromScreen(pixel, view));
    if (held.gesture.pans) session.viewport.setView({ ...view, center: plus(view.center, shift) });
    else if (held.number === session.gestureNumber) held.gesture.drag?.(pointerOf(event));
    held.last = pixel;
  }
  function onUp(event: PointerEvent) {
    const ended = held;
    held = undefined;
    if (!ended) return;
    if (!ended.isDrag) ended.gesture.click?.();
    else if (ended.number === session.gestureNumber) ended.gesture.drop?.(pointerOf(event));
    hover(session, pointerOf(event));
  }
  function onCancel() {
    held = undefined;
    session.cancelGesture();
  }
  function onLeave() {
    const { draft, sketch } = session.state;
    if (!held) session.set({ pointer: undefined, sketch: draft.length ? sketch : undefined });
  }
  function onDoubleClick(event: MouseEvent) {
    const handle = handleAt(session, pointerOf(event).at);
    const { corner } = session.state;
    // A double click that has just ended a line selects no corner, and must not delete one.
    const isSelected = handle?.figure.id === corner?.id && handle?.index === corner?.index;
    if (handle?.does === "move" && handle.figure.list && isSelected)
      deleteCorner(session, handle.figure, handle.index);
  }
  function onWheel(event: WheelEvent) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? WHEEL_LINE_PX : 1);
    const factor = Math.exp(-pixels / WHEEL_PX_PER_E_FOLD);
    session.viewport.setView(zoomView(session.state.view, factor, pixelOf(event)));
  }

  const stopper = new AbortController();
  const options = { signal: stopper.signal };
  board.addEventListener("pointerdown", onDown, options);
  board.addEventListener("pointermove", onMove, options);
  board.addEventListener("pointerup", onUp, options);
  board.addEventListener("pointercancel", onCancel, options);
  board.addEventListener("pointerleave", onLeave, options);
  board.addEventListener("dblclick", onDoubleClick, options);
  board.addEventListener("wheel", onWheel, { ...options, passive: false });
  board.addEventListener("contextmenu", (event) => event.preventDefault(), options);
  return () => stopper.abort();
}
