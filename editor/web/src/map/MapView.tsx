/** The Map tab: a level's map with its tools, or the map behind another document's node. */

import { memo, useEffect, useLayoutEffect, useState } from "react";
import type { DocKey, Path } from "../workspace/types";
import { Board } from "./Board";
import { listenToKeys } from "./input/keyboard";
import { SidePanel } from "./panels/SidePanel";
import { selectedNodeIn } from "./requests";
import { MapSession, MapSessionContext } from "./session";
import { Toolbar, ToolRail } from "./Toolbar";
import "./map.css";

interface Props {
  docKey: DocKey;
  /** A place in a level's shapes. Whenever the path changes, that shape is selected. */
  path?: Path;
}

/** Shows a document on the map. The view fills its parent, and is for one document only. */
export const MapView = memo(function MapView({ docKey, path }: Props) {
  const [session] = useState(() => new MapSession(docKey));
  useEffect(() => {
    const node = selectedNodeIn(docKey);
    if (path) session.open({ place: { key: docKey, path } });
    else if (node) session.selectNode({ key: docKey, path: node });
  }, [session, docKey, path]);
  useEffect(() => session.subscribe(), [session]);
  useLayoutEffect(() => listenToKeys(session), [session]);
  return (
    <MapSessionContext value={session}>
      <div className="map">
        <Toolbar />
        <ToolRail />
        <Board />
        <SidePanel reveal={path} />
      </div>
    </MapSessionContext>
  );
});
