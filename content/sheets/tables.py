"""Reads a designer's lookup table from a sheet: finds its worksheet, columns and rows."""

from __future__ import annotations

import re
from dataclasses import dataclass

from content.layers import PlainTable
from content.problems import Mark, Problems, describe_value, fold_name, suggestion
from content.sheets.cells import as_text, looks_numeric
from content.sheets.column_types import ColumnType, read_type, separator_in
from content.sheets.grid import BadCell, Grid, UnusableCell, is_comment
from content.sheets.table_cells import CellReader, Column
from content.sheets.table_headers import (
    TableHeader,
    comment_columns,
    find_table_header,
    nested_headings,
)
from sim.expressions.functions import row_key

_SWITCHED_OFF = ("no", "false", "否")
_SWITCHED_ON = ("yes", "true", "是")
_TOTALS = ("total", "totals", "sum", "summe", "gesamt", "合计", "总计")


@dataclass
class Table:
    """Holds a table as it was read from its grid."""

    grid: Grid
    columns: list[Column]
    rows: dict[int, dict[str, object]]  # by row of the sheet

    @property
    def id_column(self) -> Column:
        return next(
            (each for each in self.columns if fold_name(each.name) == "id"), self.columns[0]
        )

    def plain(self, problems: Problems) -> PlainTable:
        """Convert the table to plain data by row id, and report missing or repeated ids."""
        id = self.id_column
        columns = [id, *(each for each in self.columns if each is not id)]
        rows: dict[str, list[object]] = {}
        first_rows: dict[str, int] = {}
        for row, cells in self.rows.items():
            key = row_key(cells[id.name])
            if self.grid.cell(row, id.index) is None:
                self.grid.error(row, id.index, "this row has no id", problems)
            elif cells[id.name] is not None and first_rows.setdefault(key, row) != row:
                first = self.grid.name(first_rows[key], id.index)
                self.grid.error(
                    row, id.index, f"the id {describe_value(key)} is in {first} too", problems
                )
            else:
                rows[key] = [_storable(cells[each.name]) for each in columns]
        types = {
            each.name: ("number" if each.type == "int" else each.type or "text")
            + "s" * each.is_list
            for each in columns
        }
        return {"columns": types, "rows": rows}


def _storable(cell: object) -> object:
    if isinstance(cell, list):
        return [_storable(each) for each in cell]
    return float(cell) if isinstance(cell, int) and abs(cell) >= 2**63 else cell


def read_table(grids: list[Grid], title: str | None, problems: Problems) -> Table | None:
    """Read the worksheet with that title, or else the first that looks most like a table."""
    if grids and title is not None:
        titles = [grid.title for grid in grids if grid.title]
        if title not in titles:
            message = f"there is no worksheet {title!r} with cells in it{suggestion(title, titles)}"
            problems.error(Mark(grids[0].file), message)
        grids = [grid for grid in grids if grid.title == title]
    if not grids:
        return None
    headed = [(grid, find_table_header(grid)) for grid in grids]
    ranks = [
        (
            header.types is not None,
            header.has_id,
            header.markers is not None,
            len(grid.filled(header.names)) > 1,
        )
        for grid, header in headed
    ]
    grid, header = headed[ranks.index(max(ranks))]
    if ranks.count(max(ranks)) > 1:
        message = f"of its worksheets only {grid.title!r} is read; name another as FILE#TITLE"
        problems.warning(Mark(grid.file), message)
    return _Reader(grid, header, problems).read()


class _Reader:
    def __init__(self, grid: Grid, header: TableHeader, problems: Problems) -> None:
        self.grid = grid
        self.header = header
        self.problems = problems
        self.seen_markers: set[str] = set()
        self.comment_columns = comment_columns(grid, header)

    def read(self) -> Table | None:
        grid = self.grid
        if nested := list(nested_headings(grid, self.header, self.comment_columns)):
            for row, index, message in nested:
                grid.error(row, index, message, self.problems)
            return None
        columns = self._columns()
        if not columns:
            grid.error(self.header.names, 0, "expected a row of column names", self.problems)
            return None
        table = Table(grid, columns, {})
        body = self._body(table)
        cells = CellReader(grid, self.header, self.problems)
        cells.settle_types(columns, table.id_column, body)
        for row in body:
            table.rows[row] = {column.name: cells.read(row, column) for column in columns}
        return table

    def _columns(self) -> list[Column]:
        grid, header = self.grid, self.header
        columns: dict[str, Column] = {}
        for index, cell in grid.filled(header.names).items():
            if index in self.comment_columns:
                continue
            try:
                heading = as_text(cell)
                # With markers, options follow a name, as in `drops#sep=|`.
                name = heading if header.markers is None else re.split("[#&]", heading)[0].strip()
                if name in columns:
                    raise BadCell(f"a second column is named {name!r}")
            except BadCell as error:
                grid.error(header.names, index, str(error), self.problems)
                continue
            written = None if header.types is None else grid.cell(header.types, index)
            type = read_type(written) or ColumnType("", False)
            separators = separator_in(f"{written} {heading}")
            columns[name] = Column(name, index, *type, separators, is_declared=bool(type.item))
        return list(columns.values())

    def _body(self, table: Table) -> list[int]:
        """Return the rows that hold data, without comments and a last row of totals."""
        grid, header, id = self.grid, self.header, table.id_column.index
        named = {column.index for column in table.columns}
        known = self.comment_columns | set(grid.filled(header.names))
        body = []
        for row in range(header.last + 1, len(grid.rows)):
            if header.markers is not None and self._is_marked_out(row, header.markers):
                continue
            cells = {
                c: cell for c, cell in grid.filled(row).items() if c not in self.comment_columns
            }
            first = next(iter(cells), None)
            if first is None or (first <= min(id, *named) and is_comment(cells[first])):
                continue
            for column in cells.keys() - known:
                known.add(column)
                self._report_unnamed(table, row, column)
            if not named.isdisjoint(cells):
                body.append(row)
        ids = [grid.cell(row, id) for row in body]
        is_total = len(ids) > 1 and str(ids[-1]).lower().rstrip(":") in _TOTALS
        if is_total and all(map(looks_numeric, ids[:-1])):
            grid.warn(body.pop(), id, "this row of totals is left out", self.problems)
        return body

    def _report_unnamed(self, table: Table, row: int, index: int) -> None:
        """Report a cell in a column without a name. With markers, it may go on with a list."""
        before = next((each for each in table.columns if each.index == index - 1), None)
        if self.header.markers is None or before is None or not before.is_list:
            self.grid.warn(row, index, "its column has no name, and is left out", self.problems)
            return
        message = (
            f"the list {before.name!r} seems to go on in this column, which has no name: put its "
            "items in one cell, or head the column with # to leave it out"
        )
        self.grid.error(row, index, message, self.problems)

    def _is_marked_out(self, row: int, markers: int) -> bool:
        """Tell whether a row's marker leaves it out. Report a marker that only seems to."""
        marker = self.grid.cell(row, markers)
        if marker is None or is_comment(marker):
            return marker is not None
        word = str(marker).lower()
        advice = "write ## to leave the row out"
        if word in _SWITCHED_OFF or isinstance(marker, UnusableCell):
            message = f"this marker is not understood: {advice}, or clear the cell to keep it"
            self.grid.error(row, markers, message, self.problems)
        elif word not in _SWITCHED_ON and word not in self.seen_markers:
            self.seen_markers.add(word)
            message = f"rows marked {describe_value(marker)} are read like the others: {advice}"
            self.grid.warn(row, markers, message, self.problems)
        return False
