/** The canvas's popup: the palette or the context menu. */

import { useReactFlow } from "@xyflow/react";
import { useLayoutEffect, useRef } from "react";
import { useWorkspace, workspace } from "../workspace/store";
import { ACTIONS, isAllowed, shortcutOf } from "./actions";
import { add } from "./commands";
import { paletteEntriesFor } from "./paletteEntries";
import { Palette } from "./Palette";
import { type CanvasState, useCanvasSession } from "./session";

const SIZES = { palette: [250, 420], actions: [250, 290] } as const;

/** Shows the palette or the context menu at the pointer. */
export function Popup({ popup }: { popup: NonNullable<CanvasState["popup"]> }) {
  const session = useCanvasSession();
  const flow = useReactFlow();
  const box = useRef<HTMLDivElement>(null);
  const close = () => session.store.setState({ popup: undefined });
  useLayoutEffect(() => {
    const dismiss = () => session.store.setState({ popup: undefined });
    const onPress = (event: Event) => box.current?.contains(event.target as Node) || dismiss();
    const onKey = (event: KeyboardEvent) => event.key === "Escape" && dismiss();
    addEventListener("pointerdown", onPress, true);
    addEventListener("keydown", onKey, true);
    // Close on any edit, since the popup's target is a port of the document as it was.
    const stop = useWorkspace.subscribe((now, before) => now.docs !== before.docs && dismiss());
    return () => {
      removeEventListener("pointerdown", onPress, true);
      removeEventListener("keydown", onKey, true);
      stop();
    };
  }, [session]);

  const [width, height] = SIZES[popup.shows];
  const left = Math.max(0, Math.min(popup.at.x + 12, innerWidth - width - 8));
  const top = Math.max(0, Math.min(popup.at.y + 4, innerHeight - height - 8));
  const at = flow.screenToFlowPosition(popup.at);
  if (popup.shows === "palette") {
    const { target } = popup;
    const { forms, docs } = workspace();
    const port = target && ("port" in target ? target.port.label : target.reference.field);
    return (
      <div ref={box} className="canvas-popup" style={{ left, top, width, height }}>
        <Palette
          isPopup
          entries={paletteEntriesFor(forms, docs, session.scene.graph.doc.kind, target)}
          hint={port ? `Choose what to connect to ${port}.` : "Choose what to put here."}
          onPick={(entry) => {
            close();
            add(session, entry, target, at);
          }}
        />
      </div>
    );
  }
  return (
    <div ref={box} className="canvas-popup canvas-menu" role="menu" style={{ left, top, width }}>
      {ACTIONS.map((action) => (
        <button
          key={action.label}
          className="quiet"
          role="menuitem"
          disabled={!isAllowed(action, session)}
          onClick={() => {
            close();
            action.run(session, at);
          }}
        >
          <action.Icon size={14} aria-hidden />
          <span>{action.label}</span>
          <small aria-hidden>{shortcutOf(action)}</small>
        </button>
      ))}
    </div>
  );
}
