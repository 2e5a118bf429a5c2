/** The save command, and the keyboard shortcuts for save, search, undo and redo. */

import { useLayoutEffect } from "react";
import { workspace } from "../workspace/store";
import { ConflictDialog } from "./ConflictDialog";
import { withErrorToast, showDialog, showToast } from "./dialogs";
import { pluralize } from "./NameDialogs";

export const showConflicts = () => showDialog(<ConflictDialog />);

/** Saves the drafts, and shows the outcome or the conflicts that prevented it. */
export function save(): Promise<void> {
  return withErrorToast(async () => {
    try {
      const { files, isLive } = await workspace().save();
      const saved =
        files.length === 0
          ? "No file had to change."
          : `Saved ${files.length === 1 ? files[0] : pluralize(files.length, "file")}.`;
      if (isLive) showToast(saved);
      else
        showToast(
          `${saved} Until its errors are mended, matches play the pack as it was.`,
          "warning",
        );
    } catch (error) {
      if (workspace().conflicts.length === 0) throw error;
      showConflicts();
    }
  });
}

/**
 * Tells whether `target` keeps the browser's undo.
 * That is a text field which does not write to a document, such as a search.
 */
function usesNativeUndo(target: EventTarget | null): boolean {
  const textFields = "textarea, input:not([type=checkbox], [type=radio], [type=range])";
  return target instanceof Element && target.matches(textFields) && !target.matches("[data-live]");
}

export function useEditorShortcuts(onSearch: () => void): void {
  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (!(event.ctrlKey || event.metaKey) || event.altKey || event.defaultPrevented) return;
      const key = event.key.toLowerCase();
      const isBlocked = document.querySelector("dialog[open]:not([data-live])") !== null;
      if (key === "s") {
        if (!isBlocked && !event.repeat) void save();
      } else if (key === "k") onSearch();
      else if (isBlocked || usesNativeUndo(event.target)) return;
      else if (key === "y" || (key === "z" && event.shiftKey)) workspace().redo();
      else if (key === "z") workspace().undo();
      else return;
      event.preventDefault();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [onSearch]);
}
