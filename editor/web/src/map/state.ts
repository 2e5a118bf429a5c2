/** The state of one open map. */

import type { Doc, JsonObject, Point } from "../workspace/types";
import type { ToolName } from "./input/tools";
import type { MapFault } from "./model/faults";
import type { Figure } from "./model/figure";
import type { Box, Frame, View } from "./model/geometry";
import type { ShownNode } from "./model/nodeFigures";
import type { FoundNode } from "./model/placeFields";
import type { LevelFacts, Scene } from "./model/scene";
import type { Pick } from "./requests";
import type { Sight, Standable, Walk } from "./server";

export interface MapState {
  /** The level that is shown. A document that is no level is shown on a level, or on none. */
  level?: Doc;
  facts?: LevelFacts;
  scene: Scene;
  /** The nodes of the document, and of the trees that it runs. */
  nodes: FoundNode[];
  /** The level's `close_gate` nodes. */
  gates: JsonObject[];
  faults: MapFault[];
  view: View;
  tool: ToolName;
  pick?: Pick;
  /** The ids of the selected shapes. Either shapes or a node are selected, never both. */
  selection: ReadonlySet<string>;
  node?: ShownNode;
  /** Where the node is shown, as far as only a match can tell. */
  preview: Partial<Frame>;
  /** The corner that was last clicked, which the keys then move or delete. */
  corner?: { id: string; index: number };
  /** How many of a formation's points are in use, and which have room to stand. */
  formation?: { count: number; walkable: boolean[] };
  notice?: { text: string; isRefusal: boolean };

  /** Where a click would land, and what it would take. */
  pointer?: { at: Point; figure?: Figure; hint?: string; cursor?: string };
  /** The corners that were clicked so far, of a shape that is being drawn. */
  draft: Point[];
  /** What the gesture under way would add or make, in place of the shape `replaced`. */
  sketch?: { figures: Figure[]; replaced?: string; node?: ShownNode };
  /** How far the selected shapes have been dragged. The document changes when they are dropped. */
  movedBy?: Point;
  marquee?: Box;

  /** The clicks of the path and sight tools, and the server's answers. */
  walkEnds: Point[];
  eye?: Point;
  standable?: Standable;
  walk?: Walk;
  sight?: Sight;
}

export const selectedFigures = ({ scene, selection }: MapState): Figure[] =>
  selection.size ? scene.figures.filter((figure) => selection.has(figure.id)) : [];
