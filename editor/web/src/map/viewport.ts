/** Pans and zooms a map, and remembers each document's last view. */

import type { StoreApi } from "zustand";
import { midpoint } from "../shell/points";
import type { DocKey } from "../workspace/types";
import { boxOfFigures } from "./model/figure";
import { type Box, boxHolds, fitView, type View, visibleBox } from "./model/geometry";
import type { ShownNode } from "./model/nodeFigures";
import { type MapState, selectedFigures } from "./state";

const NODE_MARGIN_CM = 400;

const lastViews = new Map<DocKey, View>();

export class Viewport {
  /** Whether the view still follows the bounds, which a Tiled map gives only after a moment. */
  isFitted: boolean;

  constructor(
    private readonly key: DocKey,
    private readonly store: StoreApi<MapState>,
  ) {
    const view = lastViews.get(key);
    this.isFitted = !view;
    if (view) store.setState({ view: { ...view, width: 0, height: 0 } });
  }

  /** Keeps the view for the next time that this document's map opens. */
  remember(): void {
    if (!this.isFitted) lastViews.set(this.key, this.store.getState().view);
  }

  setView(view: View): void {
    this.isFitted = false;
    this.store.setState({ view });
  }

  resize(width: number, height: number): void {
    this.store.setState({ view: { ...this.store.getState().view, width, height } });
    if (this.isFitted) this.fit();
  }

  /** Shows the whole map, or the selected node if that is a formation or stands on open ground. */
  fit(): void {
    const { view, scene, node, level } = this.store.getState();
    const close = node && (node.formation || !level) ? this.boxOfNode(node) : undefined;
    this.store.setState({ view: fitView(view, close ?? scene.bounds) });
  }

  private boxOfNode({ figures, uses }: ShownNode): Box | undefined {
    return boxOfFigures([...figures, ...uses], NODE_MARGIN_CM);
  }

  /** Zooms to what is selected, or with nothing selected to the whole map. */
  zoomToSelection(): void {
    const state = this.store.getState();
    const { view, scene, node } = state;
    const box = node ? this.boxOfNode(node) : boxOfFigures(selectedFigures(state), NODE_MARGIN_CM);
    this.setView(fitView(view, box ?? scene.bounds));
  }

  /** Brings a box into view, if it is not in view already. */
  bringIntoView(box: Box | undefined): void {
    const { view } = this.store.getState();
    if (!box || !view.width || boxHolds(visibleBox(view), box)) return;
    const scale = Math.min(view.scale, fitView(view, box).scale);
    this.setView({ ...view, center: midpoint(...box), scale });
  }
}
