/** The map's actions and keyboard shortcuts. Undo, redo and save belong to the editor's page. */

import { ClipboardPaste, Copy, CopyPlus, type LucideIcon, Scissors, Trash2 } from "lucide-react";
import type { Point } from "../../workspace/types";
import * as commands from "../commands";
import { preferences } from "../preferences";
import type { MapSession } from "../session";
import { finishDraft } from "./drawing";
import { finishPickedPoints } from "./picking";
import { type ToolName, TOOLS } from "./tools";

interface Action {
  label: string;
  Icon: LucideIcon;
  /** The letter that runs the action with Ctrl. */
  letter?: string;
  run(session: MapSession): void;
}

export const ACTIONS: Action[] = [
  { label: "Cut", Icon: Scissors, letter: "x", run: commands.cut },
  { label: "Copy", Icon: Copy, letter: "c", run: commands.copy },
  { label: "Paste", Icon: ClipboardPaste, letter: "v", run: commands.paste },
  { label: "Duplicate", Icon: CopyPlus, letter: "d", run: commands.duplicate },
  { label: "Delete", Icon: Trash2, run: commands.deleteSelected },
];

export function isAllowed({ label }: Action, session: MapSession): boolean {
  const hasSelection = session.state.selection.size > 0;
  return label === "Copy"
    ? hasSelection
    : session.isEditable && (hasSelection || label === "Paste");
}

const ARROWS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};
const NODE_STEP_CM = 10;

/** Gives up one thing at a time: the gesture, then the tool or the pick, then the selection. */
function stepBack(session: MapSession): void {
  const { draft, movedBy, marquee, sketch, pick, tool } = session.state;
  const isDragging = movedBy ?? marquee ?? (TOOLS[tool].clicks !== "dot" && sketch);
  if (draft.length || isDragging) session.cancelGesture();
  else if (pick || tool !== "select") session.setTool("select");
  else if (session.isOnLevel) session.select([]);
}

/** Returns what a key does just now, if anything. */
function effectOf(session: MapSession, event: KeyboardEvent): (() => void) | undefined {
  const { key, altKey, shiftKey } = event;
  const letter = key.toLowerCase();
  const { draft, pick, node, selection } = session.state;
  if (event.ctrlKey || event.metaKey) {
    if (letter === "a" && session.isOnLevel) return () => commands.selectAll(session);
    if (letter === "c" && getSelection()?.toString()) return undefined;
    const action = ACTIONS.find((each) => each.letter === letter && isAllowed(each, session));
    return action && (() => action.run(session));
  }
  if (key === "Escape") return () => stepBack(session);
  if (key === "Enter" && draft.length)
    return () => (pick ? finishPickedPoints : finishDraft)(session);
  if (key === "Delete" || key === "Backspace") {
    if (draft.length) return () => session.set({ draft: draft.slice(0, -1), sketch: undefined });
    return () => commands.deleteSelected(session);
  }
  const arrow = ARROWS[key];
  if (arrow && (node || selection.size)) {
    const usual = node ? NODE_STEP_CM : preferences().grid || 1;
    const step = (altKey ? 1 : usual) * (shiftKey ? 10 : 1);
    return () => commands.nudge(session, [arrow[0] * step, arrow[1] * step]);
  }
  if (altKey) return undefined;
  if (letter === "f") return () => session.viewport.zoomToSelection();
  if (letter === "m" && session.isEditable) return () => commands.mirror(session);
  const tool = (Object.keys(TOOLS) as ToolName[]).find((name) => TOOLS[name].key === letter);
  return tool && session.canUse(tool) ? () => session.setTool(tool) : undefined;
}

/** Listens to the keyboard, and returns a function that stops that. */
export function listenToKeys(session: MapSession): () => void {
  function onKey(event: KeyboardEvent) {
    const target = event.target as Element;
    const isOurs = target === document.body || target.closest(".map, .pack-tabs");
    const isTyping = target.closest("input:not([type=checkbox]), textarea, select");
    // Delete on a form's button must not delete the shape whose form it is.
    const isInForm = target.closest(".form") && event.key !== "Escape";
    if (!isOurs || isTyping || isInForm || document.querySelector("dialog[open]")) return;
    const effect = effectOf(session, event);
    if (!effect) return;
    event.preventDefault();
    effect();
  }
  addEventListener("keydown", onKey);
  return () => removeEventListener("keydown", onKey);
}
