/** Save, undo and redo, and their keys. */

import { useEffect } from "react";
import { workspace } from "../workspace/store";
import { ConflictDialog } from "./ConflictDialog";
import { orTell, showDialog, tell } from "./dialogs";
import { counted } from "./NameDialogs";

export const showConflicts = () => showDialog(<ConflictDialog />);

export function save(): Promise<void> {
  return orTell(async () => {
    try {
      const { files, isLive } = await workspace().save();
      const saved =
        files.length === 0
          ? "No file had to change."
          : `Saved ${files.length === 1 ? files[0] : counted(files.length, "file")}.`;
      if (isLive) tell(saved);
      else
        tell(`${saved} Until its errors are mended, matches play the pack as it was.`, "warning");
    } catch (error) {
      if (workspace().conflicts.length === 0) throw error;
      showConflicts();
    }
  });
}

/** A text field that does not write to a document, such as a search, keeps the browser's undo. */
function hasOwnUndo(target: EventTarget | null): boolean {
  const typed = "textarea, input:not([type=checkbox], [type=radio], [type=range])";
  return target instanceof Element && target.matches(typed) && !target.matches("[data-live]");
}

export function useKeys(onSearch: () => void): void {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (!(event.ctrlKey || event.metaKey) || event.altKey || event.defaultPrevented) return;
      const key = event.key.toLowerCase();
      const isBlocked = document.querySelector("dialog[open]:not([data-live])") !== null;
      if (key === "s") {
        if (!isBlocked && !event.repeat) void save();
      } else if (key === "k") onSearch();
      else if (isBlocked || hasOwnUndo(event.target)) return;
      else if (key === "y" || (key === "z" && event.shiftKey)) workspace().redo();
      else if (key === "z") workspace().undo();
      else return;
      event.preventDefault();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [onSearch]);
}
