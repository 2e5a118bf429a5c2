"""Infers the types of a lookup table's columns, and reads its cells as those types."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from content.problems import Problems, describe_value
from content.sheets.cells import NumberReader, as_flag, as_text, looks_numeric
from content.sheets.column_types import split_list
from content.sheets.grid import BadCell, Cell, Grid, GroupedNumber, UnusableCell
from content.sheets.table_headers import TableHeader
from content.sheets.value_rows import find_header

_LIKE_LIST_TYPE = re.compile(r"[\[<(,]|^(list|array|set|map|dict|repeated)\b", re.IGNORECASE)
_LIKE_NUMBER_LIST = re.compile(
    r"[-+\d.\s\[\]{}()]*\d\s*[,;|\uff0c\uff1b\s][-+\d.,;|\uff0c\uff1b\s\[\]{}()]+"
)
_LIKE_PAIR = re.compile(r"-?\d+,\d+")
_EXACT_BELOW = 2**53


@dataclass
class Column:
    """Describes one column of a table."""

    name: str
    index: int
    type: str  # "int", "number", "text" or "bool"; "" until it is known, or if each cell decides
    is_list: bool = False
    separators: str = ""  # of a list's items, if its heading names them
    is_declared: bool = False  # whether its type is written in the sheet


class CellReader:
    """Reads the cells of one table. Call `settle_types` first."""

    def __init__(self, grid: Grid, header: TableHeader, problems: Problems) -> None:
        self.grid = grid
        self.header = header
        self.problems = problems
        self.item_numbers = NumberReader([], True)

    def settle_types(self, columns: list[Column], id_column: Column, body: list[int]) -> None:
        """Infer the types that the sheet doesn't declare, and the sheet's decimal sign."""
        grid = self.grid
        # An exported sheet mixes numbers and texts, since each of its rows is another value.
        is_mixed = self.header.types is None and find_header(grid) is not None
        for column in columns:
            if not column.type and not is_mixed:
                cells = [grid.cell(row, column.index) for row in body]
                column.type = _inferred(cells, column is id_column)
                if self._refuse_unknown_type(column, body):
                    column.type = "text"
        numeric = [each.index for each in columns if each.type != "text" and not each.is_list]
        self.numbers = NumberReader(
            (grid.cell(r, c) for r in body for c in numeric), grid.favours_point
        )
        for column in columns:
            if column.type == "number" and not column.is_declared:
                self._report_likely_lists(column, body)

    def _refuse_unknown_type(self, column: Column, body: list[int]) -> bool:
        """Report an unknown type that may be a list's. Others, such as enums, read as shown."""
        grid, types = self.grid, self.header.types
        written = None if types is None else grid.cell(types, column.index)
        if types is None or not isinstance(written, str):
            return False
        cells = (grid.cell(row, column.index) for row in body)
        if not _LIKE_LIST_TYPE.search(written) and not any(map(_is_like_number_list, cells)):
            return False
        message = (
            f"unknown type {describe_value(written)}, whose cells may be lists: write a type such "
            "as int[], float or string, or put # before it to leave the column out"
        )
        grid.error(types, column.index, message, self.problems)
        return True

    def _report_likely_lists(self, column: Column, body: list[int]) -> None:
        """Report each `14,15` of a column with no type, if a decimal comma is unlikely there."""
        cells = {row: self.grid.cell(row, column.index) for row in body}
        # Tables with markers come from tools that write lists so, and have no decimal commas.
        has_markers = self.header.markers is not None
        # Where commas are decimal, the spreadsheet would have stored the cell as a number too.
        has_stored_numbers = any(isinstance(cell, int | float) for cell in cells.values())
        is_doubtful = has_markers or has_stored_numbers or "." in self.numbers.decimal_signs
        report = self.grid.error if has_markers else self.grid.warn
        for row, cell in cells.items() if is_doubtful else ():
            is_pair = isinstance(cell, str) and _LIKE_PAIR.fullmatch(cell)
            # `NumberReader` judges 1,250.
            if is_pair and len(str(cell).partition(",")[2]) != 3:
                message = (
                    f"{describe_value(cell)} may be a list or a fraction: give the column a type, "
                    f"such as int[] or float (column {column.name})"
                )
                report(row, column.index, message, self.problems)

    def read(self, row: int, column: Column) -> object:
        """Return a cell's value. A bad cell is reported, and gives None."""
        cell = self.grid.cell(row, column.index)
        if cell is None:
            return [] if column.is_list else "" if column.type == "text" else None
        try:
            is_text = column.is_declared and column.type == "text"
            if isinstance(cell, GroupedNumber) and (column.is_list or is_text):
                raise BadCell(
                    f"the spreadsheet shows {cell:,.0f} but holds the one number {as_text(cell)}: "
                    "format the cell as text, and type it again"
                )
            if not column.is_list:
                return self._reader(column.type or _inferred([cell], False))(cell)
            return [*map(self._reader(column.type, in_list=True), self._items(row, column))]
        except BadCell as error:
            self.grid.error(row, column.index, f"{error} (column {column.name})", self.problems)
            return None

    def _items(self, row: int, column: Column) -> list[Cell]:
        cell = self.grid.cell(row, column.index)
        if not isinstance(cell, str):
            return [cell]
        is_fraction = column.type == "number" and "," in self.numbers.decimal_signs
        if is_fraction and not column.separators and _LIKE_PAIR.fullmatch(cell):
            raise BadCell(
                f"{describe_value(cell)} may be one item or two, since the sheet has decimal "
                f"commas: write {cell}; or {cell.replace(',', ';')}"
            )
        items = split_list(cell, column.type, column.separators)
        if column.type == "number" and not is_fraction and any("," in each for each in items):
            message = (
                f"the commas in {describe_value(cell)} may be decimal, or separate the items of "
                "lists within the list: write fractions with a point, and ; between all items"
            )
            if self.header.markers is not None:
                raise BadCell(message)
            self.grid.warn(row, column.index, f"{message} (column {column.name})", self.problems)
        return [*items]

    def _reader(self, type: str, in_list: bool = False) -> Callable[[Cell], object]:
        numbers = self.item_numbers if in_list else self.numbers

        def whole(cell: Cell) -> float:
            number = numbers.read(cell)
            if isinstance(cell, float) and abs(cell) >= _EXACT_BELOW:
                raise BadCell("a number this long has lost its last digits: store it as text")
            if not isinstance(number, int):
                raise BadCell(f"expected a whole number, not {describe_value(number)}")
            return number

        readers: dict[str, Callable[[Cell], object]] = {
            "int": whole,
            "number": numbers.read,
            "text": as_text,
            "bool": as_flag,
        }
        return readers[type]


def _is_like_number_list(cell: Cell) -> bool:
    if isinstance(cell, str):
        return _LIKE_NUMBER_LIST.fullmatch(cell[:200]) is not None
    return isinstance(cell, GroupedNumber)


def _inferred(cells: list[Cell], is_id: bool) -> str:
    """Infer a column's type.

    A column of mostly numbers is numeric, so that a slip in it is a fault and doesn't turn all to
    text.
    """
    cells = [cell for cell in cells if cell is not None and not isinstance(cell, UnusableCell)]
    if cells and all(str(cell).lower() in ("true", "false") for cell in cells):
        return "bool"
    count = sum(map(looks_numeric, cells))
    is_code = any(isinstance(cell, str) and re.fullmatch(r"0\d+", cell) for cell in cells)
    is_numeric = count == len(cells) if is_id or is_code else 2 * count >= len(cells)
    return "number" if is_numeric else "text"
