/** A value as a row of cells: a list has one for each rank, and a single value stands in the first. */

import type { Json } from "../workspace/types";

export const cellsOf = (value: Json | undefined): Json[] =>
  Array.isArray(value) ? value : [value ?? ""];

/**
 * Filling the cell after the last adds a rank, and emptying the last takes it away. One cell is a
 * single value, unless the file has a list.
 */
export function withCell(
  value: Json | undefined,
  index: number,
  cell: Json | undefined,
  saved: Json | undefined,
): Json {
  const cells = [...cellsOf(value)];
  if (cell === undefined && index > 0 && index >= cells.length - 1) cells.length = index;
  else cells[index] = cell ?? "";
  const wasList = Array.isArray(value) && value.length === 1;
  return cells.length > 1 || wasList || Array.isArray(saved) ? cells : cells[0]!;
}
