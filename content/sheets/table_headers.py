"""Finds a table's header: its rows of names and types, and its columns of markers and comments."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import islice, takewhile

from content.problems import describe_value, fold_name
from content.sheets.cells import looks_numeric
from content.sheets.column_types import read_type
from content.sheets.grid import Cell, Grid, cell_name, is_comment

_HEADER_ROWS = 50  # how far down a header is looked for
_FIRST_NAME_MARKER = re.compile(r"##(var|column)\b")
_NAME_MARKERS = ("##var", "##+")
_FLATTEN = "give each column a name of its own in one row, or put # before a name to leave it out"

Cells = dict[int, Cell]  # the filled cells of a row, by column


@dataclass(frozen=True)
class TableHeader:
    """Locates a table's header, by the indexes of its rows."""

    names: int
    types: int | None
    has_id: bool
    markers: int | None = None  # the column that holds `##var`, `##type` and `##`, and no data

    @property
    def last(self) -> int:
        return max(self.names, self.types or 0)


def find_table_header(grid: Grid) -> TableHeader:
    filled = ((row, cells) for row in range(len(grid.rows)) if (cells := grid.filled(row)))
    rows = dict(islice(filled, _HEADER_ROWS))
    return _marked_header(rows) or _plain_header(rows)


def _id_columns(cells: Cells) -> set[int]:
    return {c for c, cell in cells.items() if isinstance(cell, str) and fold_name(cell) == "id"}


def _marker(cell: Cell) -> str:
    """Return a cell such as `##var` in lower case, or "" if the cell is no marker."""
    return cell.lower().replace(" ", "") if isinstance(cell, str) and cell.startswith("##") else ""


def _is_types(cells: Cells, below: Cells | None = None) -> bool:
    """Tell whether a row holds types. Numbers in the row `below` speak for a doubtful one."""
    known = [read_type(cell) is not None for cell in cells.values()]
    if not any(known) or any(map(looks_numeric, cells.values())):
        return False
    is_mostly_known = 2 * sum(known) > len(known)
    has_numbers_below = any(looks_numeric((below or {}).get(column)) for column in cells)
    return known[0] + is_mostly_known + has_numbers_below >= 2


def _marked_header(rows: dict[int, Cells]) -> TableHeader | None:
    """Return the header of a table with a column of markers, or None for another table."""
    starts = (
        (row, column)
        for row, cells in rows.items()
        for index, (column, cell) in enumerate(cells.items())
        if len(cells) > 1 and _marker(cell) and (index == 0 or _marker(cell) in ("##var", "##type"))
    )
    top, column = next(starts, (0, None))
    if column is None:
        return None
    markers = {row: _marker(cells.get(column)) for row, cells in rows.items() if row >= top}
    rest = {row: {c: cell for c, cell in rows[row].items() if c != column} for row in markers}
    heading = [row for row in takewhile(markers.get, markers) if rest[row]]
    body = [row for row in markers if not markers[row]]
    named = next((row for row in heading if _FIRST_NAME_MARKER.match(markers[row])), None)
    types = next((row for row in heading if markers[row] == "##type"), None)
    bare = next((row for row in heading if markers[row] == "##"), None)
    if named is None:
        above = [cells for row, cells in rows.items() if row < top]
        below = [rows[row] for row in body]
        if bare is None or (types is None and _is_comment_row(rest[bare], column, above, below)):
            return None
        named = bare
    elif bare is not None and bare < named and not _id_columns(rest[named]):
        # Older tables name their columns after a bare `##`, and keep `##var` for nested names.
        named = bare if min(rest[bare]) < min(rest[named]) else named
    if types is None:
        others = (row for row in (*heading, *body[:1]) if row > named)
        types = next((row for row in others if _is_types(rest[row])), None)
    return TableHeader(named, types, bool(_id_columns(rest[named])), column)


def _is_comment_row(cells: Cells, column: int, above: list[Cells], below: list[Cells]) -> bool:
    """Tell whether the cells after a bare `##` are a comment, since another row has the names."""
    starts_with_text = bool(below) and all(
        isinstance(cell, str) and not looks_numeric(cell) for cell in below[0].values()
    )
    if any(map(_id_columns, above + below[:3] * starts_with_text)):
        return True
    if _id_columns(cells):
        return False
    if any(len(each) >= max(2, len(cells)) for each in above):
        return True
    if not starts_with_text:
        return False
    firsts = [each.get(column) for each in below]
    are_ids = None not in firsts and len(set(firsts)) == len(firsts)
    is_wider = firsts[0] is None and len(below[0]) > len(cells)
    return are_ids or is_wider or any(map(_is_types, below[1:3]))


def _plain_header(filled: dict[int, Cells]) -> TableHeader:
    rows = {
        row: {column: cell for column, cell in cells.items() if not is_comment(cell)}
        for row, cells in filled.items()
    }
    order = list(rows)
    widest = max(map(len, rows.values()))
    full = [row for row in order if 2 * len(rows[row]) > widest] or order
    with_id = [row for row in order if _id_columns(rows[row]) and len(rows[row]) >= min(2, widest)]
    for above, row, below in zip([None, *order], order, [*order[1:], None], strict=False):
        if row not in full:
            continue
        if below is not None and with_id[:1] == [below] and _is_types(rows[row]):
            return TableHeader(below, row, True)
        is_under_names = above in with_id or above == full[0]
        numbers = rows[below] if below is not None and is_under_names else None
        if above is not None and _is_types(rows[row], numbers):
            return TableHeader(above, row, bool(_id_columns(rows[above])))
    if not with_id:
        return TableHeader(full[0], None, False)
    names = with_id[0]
    if names + 1 in with_id and _id_columns(rows[names]) == _id_columns(rows[names + 1]):
        names += 1  # the first was a row of labels
    return TableHeader(names, None, True)


def comment_columns(grid: Grid, header: TableHeader) -> set[int]:
    """Return the columns that hold no data, with those that their merged headings span."""
    return {
        spanned
        for column in _marked_as_comments(grid, header)
        for spanned in range(column, grid.merged_to.get((header.names, column), column) + 1)
    }


def _marked_as_comments(grid: Grid, header: TableHeader) -> set[int]:
    """Find the columns where a `#` leads the name, type or label, or stands alone above them."""
    if header.markers is not None:
        names = grid.filled(header.names)
        return {header.markers, *(column for column in names if is_comment(names[column]))}
    found = set()
    for row in range(max(0, header.names - 3), header.last + 1):
        cells = grid.filled(row)
        first = str(next(iter(cells.values()), ""))
        is_short = len(cells) < len(grid.filled(header.names))
        if row < header.names and (first == "##" or (first.startswith("# ") and is_short)):
            continue  # a comment above the table, and no row of labels
        is_heading = row >= header.names or (row == header.names - 1 and len(cells) > 1)
        for column, cell in cells.items():
            is_id = fold_name(str(grid.cell(header.names, column))) == "id"
            if (cell == "#" or (is_heading and is_comment(cell))) and not is_id:
                found.add(column)
    return found


def nested_headings(
    grid: Grid, header: TableHeader, left_out: Container[int]
) -> Iterator[tuple[int, int, str]]:
    """Yield the row, column and fault of each heading that is not one name over one column."""
    names = {c: cell for c, cell in grid.filled(header.names).items() if c not in left_out}
    below = range(header.last + 1, len(grid.rows))
    used = {column for row in below for column in grid.filled(row)} if grid.merged_to else set()
    for column, name in names.items():
        last = grid.merged_to.get((header.names, column), column)
        start = f"the heading {describe_value(name)} is nested"
        if not used.isdisjoint(range(column + 1, last + 1)):
            end = cell_name(header.names, last)
            yield header.names, column, f"{start}, since it spans the columns to {end}: {_FLATTEN}"
        elif header.markers is not None and str(name).startswith(("*", "[")):
            yield header.names, column, f"{start}, over several rows or columns: {_FLATTEN}"
    if header.markers is None:
        return
    if "column" in _marker(grid.cell(header.names, header.markers)):
        message = "this table runs sideways: transpose it, so that each row has an id"
        yield header.names, header.markers, message
    for row in range(header.names + 1, len(grid.rows)):
        if _marker(grid.cell(row, header.markers)) in _NAME_MARKERS:
            inner = next((column for column in grid.filled(row) if column not in left_out), None)
            if inner is not None:
                yield row, inner, f"a second row of names makes nested headings: {_FLATTEN}"
