import { ReactFlowProvider } from "@xyflow/react";
import { X } from "lucide-react";
import { memo, useEffect, useMemo, useState } from "react";
import { useWorkspace, workspace } from "../workspace/store";
import type { DocKey, Kind, Path } from "../workspace/types";
import { Board } from "./Board";
import { useFreeSpot } from "./camera";
import "./canvas.css";
import { add, selectedCards } from "./commands";
import { Inspector } from "./Inspector";
import { useKeys } from "./keys";
import { type Offer, offersFor, socketOn } from "./offers";
import { Palette } from "./Palette";
import { Popup } from "./Popup";
import { Session, SessionContext, useSession, useSessionState } from "./session";
import { Toolbar } from "./Toolbar";

export interface CanvasProps {
  docKey: DocKey;
  /** The card that holds this place is selected and centred, whenever the path changes. */
  path?: Path;
}

/** A larger document opens with all the room for its cards. */
const MOST_CARDS_WITH_PALETTE = 9;
const NOTICE_MS = 8000;

const SidePalette = memo(function SidePalette({ kind }: { kind: Kind }) {
  const session = useSession();
  const forms = useWorkspace((state) => state.forms);
  const offers = useMemo(() => offersFor(forms, workspace().docs, kind), [forms, kind]);
  const freeSpot = useFreeSpot();
  const pick = (offer: Offer) => {
    const [card, another] = selectedCards(session);
    const socket = card && !another ? socketOn(card, offer) : undefined;
    add(session, offer, socket, freeSpot(session.scene));
  };
  const hint = "Click to add below the selected card, or drag onto a card or the ground.";
  return <Palette offers={offers} hint={hint} onPick={pick} />;
});

function Notice() {
  const { store } = useSession();
  const notice = useSessionState((state) => state.notice);
  useEffect(() => {
    const timer = notice && setTimeout(() => store.setState({ notice: undefined }), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [store, notice]);
  if (!notice) return null;
  return (
    <p className={`canvas-notice notice ${notice.isRefusal ? "error" : ""}`} role="alert">
      {notice.text}
      <button
        className="quiet"
        aria-label="Dismiss"
        onClick={() => store.setState({ notice: undefined })}
      >
        <X size={13} aria-hidden />
      </button>
    </p>
  );
}

/** The page around it is drawn on each keystroke, and this only when the session says so. */
const Workbench = memo(function Workbench() {
  const session = useSession();
  const docs = useSessionState((state) => state.docs);
  const forms = useWorkspace((state) => state.forms);
  const popup = useSessionState((state) => state.popup);
  useSessionState((state) => state.layouts);
  const scene = session.sceneFor(docs, forms);
  const { doc, items } = scene.graph;
  const [hasPalette, setHasPalette] = useState(items.size <= MOST_CARDS_WITH_PALETTE);
  useKeys(session);
  return (
    <div className="canvas">
      <Toolbar scene={scene} hasPalette={hasPalette} onPalette={setHasPalette} />
      {hasPalette && !doc.inherited && <SidePalette kind={doc.kind} />}
      <Board scene={scene} />
      <Notice />
      <Inspector scene={scene} />
      {popup && <Popup popup={popup} />}
    </div>
  );
});

function OpenCanvas({ docKey, path }: CanvasProps) {
  const [session] = useState(() => new Session(docKey));
  useEffect(() => session.follow(), [session]);
  const where = JSON.stringify(path ?? []);
  useEffect(() => {
    if (where !== "[]") session.goTo(JSON.parse(where));
  }, [session, where]);
  return (
    <SessionContext value={session}>
      <ReactFlowProvider>
        <Workbench />
      </ReactFlowProvider>
    </SessionContext>
  );
}

/** A document's trees and buffs, with the palette and the inspector. It fills its parent. */
export default function Canvas(props: CanvasProps) {
  const exists = useWorkspace((state) => props.docKey in state.docs);
  return exists ? <OpenCanvas key={props.docKey} {...props} /> : null;
}
