/** The canvas's keyboard shortcuts. */

import { useReactFlow } from "@xyflow/react";
import { useLayoutEffect } from "react";
import { ACTIONS, isAllowed } from "./actions";
import { useFreePosition } from "./viewport";
import type { CanvasSession } from "./session";

/** Says that a copy or a cut did nothing, since a paste would then bring an older copy. */
function whyNotCopied(session: CanvasSession, key: "c" | "x"): string {
  return key === "x" && session.isReadOnly
    ? "This is read-only, so nothing was cut."
    : "Nothing was copied: select a node, an effect, a buff or a note first.";
}

/** Handles the canvas's shortcuts. Undo, redo and save belong to the editor's page. */
export function useCanvasShortcuts(session: CanvasSession): void {
  const flow = useReactFlow();
  const freePosition = useFreePosition();
  useLayoutEffect(() => {
    let pointer: { x: number; y: number } | undefined;
    const onMove = (event: PointerEvent) => {
      const isOverBoard = (event.target as Element).closest?.(".canvas-board");
      pointer = isOverBoard ? { x: event.clientX, y: event.clientY } : undefined;
    };
    const onKey = (event: KeyboardEvent) => {
      const target = event.target as Element;
      const isForCanvas =
        target === document.body ||
        target.closest(".canvas-board, .canvas-toolbar, .canvas-offers");
      if (!isForCanvas || target.closest("dialog, input, textarea, select") || event.altKey) return;
      if (document.querySelector("dialog[open]")) return;
      const withControl = event.ctrlKey || event.metaKey;
      const key = event.key.length === 1 ? withControl && event.key.toLowerCase() : event.key;
      // Text that was selected after the last press on the board is the browser's to copy.
      if (key === "c" && !target.closest(".canvas-board") && getSelection()?.toString()) return;
      const action = ACTIONS.find((each) => key && each.keys.includes(key));
      if (key === "a") session.select(session.scene.graph.items.keys());
      else if (key === "Escape") session.select([]);
      else if (!action) return;
      else if (!isAllowed(action, session)) {
        if (key === "c" || key === "x") session.showRefusal(whyNotCopied(session, key));
        return;
      } else
        action.run(
          session,
          pointer ? flow.screenToFlowPosition(pointer) : freePosition(session.scene),
        );
      event.preventDefault();
    };
    addEventListener("pointermove", onMove);
    addEventListener("keydown", onKey);
    return () => {
      removeEventListener("pointermove", onMove);
      removeEventListener("keydown", onKey);
    };
  }, [session, flow, freePosition]);
}
