import { useReactFlow } from "@xyflow/react";
import { useEffect } from "react";
import { ACTIONS, isAllowed } from "./actions";
import { useFreeSpot } from "./camera";
import type { Session } from "./session";

/** Undo, redo and saving belong to the editor's frame. */
export function useKeys(session: Session): void {
  const flow = useReactFlow();
  const freeSpot = useFreeSpot();
  useEffect(() => {
    let pointer: { x: number; y: number } | undefined;
    const onMove = (event: PointerEvent) => {
      const isOverBoard = (event.target as Element).closest?.(".canvas-board");
      pointer = isOverBoard ? { x: event.clientX, y: event.clientY } : undefined;
    };
    const onKey = (event: KeyboardEvent) => {
      const target = event.target as Element;
      const isOurs =
        target === document.body ||
        target.closest(".canvas-board, .canvas-toolbar, .canvas-offers");
      if (!isOurs || target.closest("dialog, input, textarea, select") || event.altKey) return;
      if (document.querySelector("dialog[open]")) return;
      const withControl = event.ctrlKey || event.metaKey;
      const key = event.key.length === 1 ? withControl && event.key.toLowerCase() : event.key;
      if (key === "c" && getSelection()?.toString()) return;
      const action = ACTIONS.find((each) => key && each.keys.includes(key));
      if (key === "a") session.select(session.scene.graph.items.keys());
      else if (key === "Escape") session.select([]);
      else if (!action || !isAllowed(action, session)) return;
      else
        action.run(session, pointer ? flow.screenToFlowPosition(pointer) : freeSpot(session.scene));
      event.preventDefault();
    };
    addEventListener("pointermove", onMove);
    addEventListener("keydown", onKey);
    return () => {
      removeEventListener("pointermove", onMove);
      removeEventListener("keydown", onKey);
    };
  }, [session, flow, freeSpot]);
}
