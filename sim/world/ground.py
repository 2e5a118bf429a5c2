"""A level's fixed map, shared by all its matches."""

from __future__ import annotations

import math
from typing import Final, final

from sim.core.geometry import EAST, Point, direction
from sim.world.polygon import Polygon

CLEARANCE: Final = 40.0
"""How near a unit's centre may come to a wall."""

_CORNER_OFFSET: Final = CLEARANCE + 5.0
_SHORT_WAY: Final = 1300.0
_MIN_CELL: Final = 1000.0
_MAX_CELLS_A_SIDE: Final = 100


def turning_points(wall: Polygon) -> list[Point]:
    """Where a shortest path round `wall` may bend: just outside its convex corners."""
    points: list[Point] = []
    corners = wall.corners
    for index, corner in enumerate(corners):
        arriving = direction(corners[index - 1], corner, EAST)
        leaving = direction(corner, corners[(index + 1) % len(corners)], EAST)
        if arriving.x * leaving.y - arriving.y * leaving.x <= 0.0:
            continue
        bend = arriving.x * leaving.x + arriving.y * leaving.y
        if bend > -0.1:
            reach = _CORNER_OFFSET / (1.0 + bend)
            offsets = [Point((arriving.y + leaving.y) * reach, -(arriving.x + leaving.x) * reach)]
        else:
            # The mitre of a sharp corner lies far out, so square it off.
            offsets = [
                Point(
                    (arriving.y + arriving.x) * _CORNER_OFFSET,
                    (arriving.y - arriving.x) * _CORNER_OFFSET,
                ),
                Point(
                    (leaving.y - leaving.x) * _CORNER_OFFSET,
                    (-leaving.x - leaving.y) * _CORNER_OFFSET,
                ),
            ]
        points.extend([Point(corner.x + offset.x, corner.y + offset.y) for offset in offsets])
    return points


@final
class Ground:
    def __init__(self, low: Point, high: Point, walls: list[Polygon], brush: list[Polygon]) -> None:
        self.low = low
        self.high = high
        self.walls = walls
        self.brush = brush
        side = max(high.x - low.x, high.y - low.y)
        self.cell_size = max(_MIN_CELL, side / _MAX_CELLS_A_SIDE)
        self.columns = math.floor((high.x - low.x) / self.cell_size) + 1
        self.rows = math.floor((high.y - low.y) / self.cell_size) + 1
        self._walls_at = self._by_cell(walls, CLEARANCE)
        self._walls_around = self._by_cell(walls, _SHORT_WAY + CLEARANCE)
        self._brush_at = self._by_cell(brush, 0.0)
        self.turns: list[Point] = []
        self._links: dict[int, list[int]] = {}
        self.turns = [
            point
            for wall in walls
            for point in turning_points(wall)
            if self.is_walkable(point.x, point.y)
        ]

    def _by_cell(self, polygons: list[Polygon], margin: float) -> list[list[Polygon]]:
        cells: list[list[Polygon]] = [[]] * (self.columns * self.rows)
        for polygon in polygons:
            first = self.column(polygon.min_x - margin)
            last = self.column(polygon.max_x + margin)
            for row in range(
                self.row(polygon.min_y - margin), self.row(polygon.max_y + margin) + 1
            ):
                for cell in range(row * self.columns + first, row * self.columns + last + 1):
                    if cells[cell]:
                        cells[cell].append(polygon)
                    else:  # the empty cells share one list
                        cells[cell] = [polygon]
        return cells

    def column(self, x: float) -> int:
        column = int((x - self.low.x) / self.cell_size)
        return 0 if column < 0 else min(column, self.columns - 1)

    def row(self, y: float) -> int:
        row = int((y - self.low.y) / self.cell_size)
        return 0 if row < 0 else min(row, self.rows - 1)

    def cell(self, x: float, y: float) -> int:
        return self.row(y) * self.columns + self.column(x)

    def in_bounds(self, x: float, y: float) -> bool:
        return self.low.x <= x <= self.high.x and self.low.y <= y <= self.high.y

    def clamped(self, point: Point) -> Point:
        if self.in_bounds(point.x, point.y):
            return point
        return Point(
            min(max(point.x, self.low.x), self.high.x), min(max(point.y, self.low.y), self.high.y)
        )

    def is_walkable(self, x: float, y: float) -> bool:
        for wall in self._walls_at[self.cell(x, y)]:
            if wall.overlaps_circle(x, y, CLEARANCE):
                return False
        return self.in_bounds(x, y)

    def walls_along(self, ax: float, ay: float, bx: float, by: float) -> list[Polygon]:
        if abs(bx - ax) <= _SHORT_WAY and abs(by - ay) <= _SHORT_WAY:
            return self._walls_around[self.cell(ax, ay)]
        return self.walls

    def is_clear(self, ax: float, ay: float, bx: float, by: float) -> bool:
        for wall in self.walls_along(ax, ay, bx, by):
            if wall.obstructs(ax, ay, bx, by, CLEARANCE):
                return False
        return self.in_bounds(bx, by)

    def has_line_of_sight(self, ax: float, ay: float, bx: float, by: float) -> bool:
        for wall in self.walls_along(ax, ay, bx, by):
            if wall.crossing(ax, ay, bx, by) >= 0.0:
                return False
        return True

    def brush_at(self, x: float, y: float) -> Polygon | None:
        for patch in self._brush_at[self.cell(x, y)]:
            if patch.contains(x, y):
                return patch
        return None

    def links(self, turn: int) -> list[int]:
        """The turning points in a straight walk from this one, worked out when first needed."""
        links = self._links.get(turn)
        if links is None:
            start = self.turns[turn]
            links = [
                other
                for other, end in enumerate(self.turns)
                if other != turn and self.is_clear(start.x, start.y, end.x, end.y)
            ]
            self._links[turn] = links
        return links
