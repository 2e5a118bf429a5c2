import { expect, test } from "vitest";
import {
  fitting,
  fromScreen,
  offsetOf,
  onMap,
  snapped,
  type Stance,
  toScreen,
  zoomed,
} from "./geometry";

test("a formation turns anticlockwise about its destination", () => {
  const stance: Stance = { to: [1000, 500], facingDeg: 90 };
  expect(snapped(onMap([100, 20], stance), 1)).toEqual([980, 600]);
  expect(snapped(offsetOf([980, 600], stance), 1)).toEqual([100, 20]);
});

test("north is up, and a zoom keeps what is under the pointer", () => {
  const view = fitting([[0, 0]], 500);
  expect(toScreen([0, 100], view)[1]).toBeLessThan(toScreen([0, 0], view)[1]);
  const under = (each: typeof view) => snapped(fromScreen([30, 70], each), 1);
  expect(under(zoomed(view, 3, [30, 70]))).toEqual(under(view));
});
