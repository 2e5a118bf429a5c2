/** The open pack. `types.ts` describes all that it offers, and `hooks.ts` has ways to read it. */

import { create } from "zustand";
import type { Workspace } from "./types";

/** Read with a selector, as in `useWorkspace((state) => state.docs[key])`. */
export const useWorkspace = create<Workspace>()(() => ({ status: "loading" }) as Workspace);

/** For handlers, as in `workspace().undo()`. */
export const workspace = useWorkspace.getState;
