import type { DocKey, Path } from "../workspace/types";

export interface CanvasProps {
  docKey: DocKey;
  /** The card that holds this place is selected and centred, whenever the path changes. */
  path?: Path;
}

/** A document's trees and buffs, with the palette and the inspector. It fills its parent. */
export default function Canvas({ docKey }: CanvasProps) {
  return <div className="canvas" data-document={docKey} />;
}
