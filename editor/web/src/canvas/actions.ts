/** What the toolbar, the context menu and the keys offer. */

import {
  ClipboardPaste,
  Copy,
  CopyPlus,
  Group,
  type LucideIcon,
  Network,
  Scissors,
  Trash2,
  Unlink,
  Eraser,
} from "lucide-react";
import type { Point } from "../graph/layout";
import * as commands from "./commands";
import { isBranch, isRemovable } from "./edits";
import { childrenOf } from "./model";
import type { Session } from "./session";

export interface Action {
  label: string;
  Icon: LucideIcon;
  /** As the page reports a key; a letter goes with Ctrl or Cmd. */
  keys: string[];
  /** Whether it also works on an inherited document. */
  onlyLooks?: boolean;
  can(session: Session): boolean;
  run(session: Session, at: Point): void;
}

const hasCopyable = (session: Session) => commands.copyable(session).length > 0;

export const ACTIONS: Action[] = [
  {
    ...{ label: "Cut cards", Icon: Scissors, keys: ["x"], run: commands.cut },
    can: (session) => commands.copyable(session).some(isRemovable),
  },
  {
    label: "Copy cards",
    Icon: Copy,
    keys: ["c"],
    onlyLooks: true,
    can: hasCopyable,
    run: commands.copy,
  },
  { label: "Paste cards", Icon: ClipboardPaste, keys: ["v"], can: () => true, run: commands.paste },
  { label: "Duplicate", Icon: CopyPlus, keys: ["d"], can: hasCopyable, run: commands.duplicate },
  {
    ...{ label: "Disconnect", Icon: Unlink, keys: [], run: commands.disconnect },
    can: (session) => commands.connected(session).length > 0,
  },
  {
    ...{ label: "Delete, but keep its children", Icon: Eraser, keys: [] },
    can: (session) => {
      const [item, ...others] = commands.selectedCards(session);
      return item !== undefined && !others.length && isBranch(item) && childrenOf(item).length > 0;
    },
    run: (session) => commands.dissolve(session, commands.selectedCards(session)[0]!),
  },
  {
    ...{ label: "Delete selection", Icon: Trash2, keys: ["Delete", "Backspace"] },
    can: commands.canRemove,
    run: commands.remove,
  },
  {
    ...{ label: "Group", Icon: Group, keys: ["g"], run: commands.group },
    can: (session) => commands.selectedCards(session).length > 0,
  },
  {
    label: "Arrange",
    Icon: Network,
    keys: [],
    onlyLooks: true,
    can: () => true,
    run: commands.arrange,
  },
];

export const isAllowed = (action: Action, session: Session) =>
  (action.onlyLooks || !session.isLocked) && action.can(session);

export function shortcutOf({ keys: [key] }: Action): string {
  return key?.length === 1 ? `Ctrl+${key.toUpperCase()}` : (key ?? "");
}
