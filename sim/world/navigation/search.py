"""Finds the shortest path across a mesh, at any angle, in as many instalments as the caller likes.

This is A* over the corners at which a path may bend. As in Polyanya, the corners that a corner sees
are not listed beforehand: cones of sight spread from it through the portals, and only as far as
they could still belong to the shortest path.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import mypyc_attr

from sim.core.geometry import Point, length
from sim.world.navigation.cells import HAIR, Cell, Corner, Portal
from sim.world.navigation.view import MeshView, Place

_SAME_PLACE: Final = 1e-4
_LEEWAY: Final = 1e-5  # in radians, so that a path may run straight on along a wall
_HEAD_ON: Final = 0.72  # the cosine of just under 45 degrees
_LONGEST_RUN: Final = 16


@final
@mypyc_attr(acyclic=True)
class _Bend:
    """A point of a path, the length up to it, and the directions in which the path may go on."""

    def __init__(self, x: float, y: float, cost: float, cell: Cell, before: _Bend | None) -> None:
        self.x = x
        self.y = y
        self.cost = cost
        self.cell = cell
        self.before = before
        self.corner: Corner | None = None


@final
@mypyc_attr(acyclic=True)
class _Entry:
    """What is yet to be explored: a bend, or its cone of sight from `low` to `high` on a portal."""

    def __init__(
        self, estimate: float, bend: _Bend, portal: Portal | None, low: float, high: float
    ) -> None:
        self.estimate = estimate
        self.bend = bend
        self.portal = portal
        self.low = low
        self.high = high


@final
class Search:
    """`steps` counts its work. How that work is divided into calls changes nothing."""

    def __init__(self, view: MeshView, start: Place, goal: Place) -> None:
        self.view = view
        self.steps = 0
        self.is_done = False
        self._goal_x = goal.point.x
        self._goal_y = goal.point.y
        self._goal_cell = goal.cell
        self._costs: dict[Corner, float] = {}
        self._first = _Bend(start.point.x, start.point.y, 0.0, start.cell, None)
        self._last: _Bend | None = None  # the goal, by the best path so far
        self._heap = [_Entry(0.0, self._first, None, 0.0, 0.0)]

    def run_until(self, steps: int) -> None:
        """Search until done, or until `self.steps` has reached `steps`."""
        while not self.is_done and self.steps < steps:
            last = self._last
            if not self._heap or (last is not None and last.cost <= self._heap[0].estimate + 1e-6):
                self.is_done = True
                return
            entry = self._pop()
            self.steps += 1
            portal = entry.portal
            if portal is None:
                self._look_round(entry.bend)
            else:
                self._look_through(entry.bend, portal, entry.low, entry.high)

    def path(self) -> list[Point]:
        """Give the points from start to goal, or the start alone if there is no way."""
        points: list[Point] = []
        bend: _Bend | None = self._first if self._last is None else self._last
        while bend is not None:
            point = Point(bend.x, bend.y)
            if len(points) > 1 and _is_straight(point, points[-1], points[-2]):
                points.pop()
            points.append(point)
            bend = bend.before
        points.reverse()
        return points

    def _look_round(self, bend: _Bend) -> None:
        """Send cones from a bend through the cells that touch it."""
        corner = bend.corner
        if corner is not None and self._costs[corner] < bend.cost:
            return
        cells = [bend.cell]
        done = 0
        while done < len(cells):
            cell = cells[done]
            done += 1
            if cell is self._goal_cell:
                self._reach_goal(bend)
            for side in range(2):
                eastward = side == 0
                for portal in self.view.portals(cell, eastward):
                    beyond = portal.east if eastward else portal.west
                    if portal.x != bend.x:
                        self._open_cone(bend, portal, cell)
                        continue
                    # Seen edge on. The cell beyond touches the bend, or lies round a corner.
                    if portal.low - _SAME_PLACE <= bend.y <= portal.high + _SAME_PLACE:
                        if beyond not in cells:
                            cells.append(beyond)
                    self._reach_corner(bend, portal.low_corner, cell)
                    self._reach_corner(bend, portal.high_corner, cell)

    def _open_cone(self, bend: _Bend, portal: Portal, cell: Cell) -> None:
        """Look through as much of a portal as a path can reach that is taut round the bend."""
        low = portal.low - bend.y
        high = portal.high - bend.y
        corner = bend.corner
        before = bend.before
        if corner is not None and before is not None:
            ux = bend.x - before.x
            uy = bend.y - before.y
            turn = 1.0 if ux * corner.inward_y - uy * corner.inward_x > 0.0 else -1.0
            dx = portal.x - bend.x
            # The way on lies between the way in and the wall.
            ax = turn * ux + _LEEWAY * uy
            ay = turn * uy - _LEEWAY * ux
            low, high = _left_of(ax, ay, dx, low, high)
            low, high = _left_of(-turn * corner.inward_x, -turn * corner.inward_y, dx, low, high)
            if low > high + HAIR:
                return
        self.steps += 1
        low += bend.y
        high += bend.y
        if low <= portal.low + HAIR:
            self._reach_corner(bend, portal.low_corner, cell)
        if high >= portal.high - HAIR:
            self._reach_corner(bend, portal.high_corner, cell)
        if low < high:
            self._push_cone(bend, portal, low, high)

    def _look_through(self, bend: _Bend, portal: Portal, low: float, high: float) -> None:
        """Carry a cone on from cell to cell, until it splits or ends."""
        eastward = portal.x > bend.x
        for _ in range(_LONGEST_RUN):
            cell = portal.east if eastward else portal.west
            low_slope = (low - bend.y) / (portal.x - bend.x)
            high_slope = (high - bend.y) / (portal.x - bend.x)
            if cell is self._goal_cell:
                dx = self._goal_x - bend.x
                if low_slope * dx - HAIR <= self._goal_y - bend.y <= high_slope * dx + HAIR:
                    self._reach_goal(bend)
                    return
            dx = (cell.x1 if eastward else cell.x0) - bend.x
            bottom = bend.y + low_slope * dx
            top = bend.y + high_slope * dx
            onward: Portal | None = None
            has_split = False
            for each in self.view.portals(cell, eastward):
                if each.low > top + HAIR or each.high < bottom - HAIR:
                    continue
                if bottom <= each.low + HAIR:
                    self._reach_corner(bend, each.low_corner, cell)
                if top >= each.high - HAIR:
                    self._reach_corner(bend, each.high_corner, cell)
                if min(top, each.high) > max(bottom, each.low):
                    if onward is not None:
                        self._push_cone(bend, onward, low, high)
                        has_split = True
                    onward = each
                    low = max(bottom, each.low)
                    high = min(top, each.high)
            if onward is None:
                return
            portal = onward
            if has_split:
                break
            self.steps += 1
        self._push_cone(bend, portal, low, high)

    def _reach_goal(self, bend: _Bend) -> None:
        cost = bend.cost + length(self._goal_x - bend.x, self._goal_y - bend.y)
        if self._last is None or cost < self._last.cost:
            self._last = _Bend(self._goal_x, self._goal_y, cost, self._goal_cell, bend)

    def _reach_corner(self, bend: _Bend, corner: Corner | None, cell: Cell) -> None:
        if corner is None:
            return
        dx = corner.x - bend.x
        dy = corner.y - bend.y
        gap = length(dx, dy)
        if gap < _SAME_PLACE and dx == 0.0:
            return
        cost = bend.cost + gap
        known = self._costs.get(corner)
        if known is not None and known <= cost + 1e-7:
            return
        self._costs[corner] = cost
        # A path that meets the wall head on can't be taut round it.
        if dx * corner.inward_x + dy * corner.inward_y < _HEAD_ON * gap:
            reached = _Bend(corner.x, corner.y, cost, cell, bend)
            reached.corner = corner
            rest = length(self._goal_x - corner.x, self._goal_y - corner.y)
            self._push(_Entry(cost + rest, reached, None, 0.0, 0.0))

    def _push_cone(self, bend: _Bend, portal: Portal, low: float, high: float) -> None:
        """Queue a cone by the length of the shortest line to the goal that touches its portal."""
        before = abs(portal.x - bend.x)
        after = abs(self._goal_x - portal.x)
        y = bend.y + (self._goal_y - bend.y) * before / (before + after)
        y = min(high, max(low, y))
        estimate = bend.cost + length(before, y - bend.y) + length(after, self._goal_y - y)
        self._push(_Entry(estimate, bend, portal, low, high))

    # A heap of our own: compiled, it compares plain floats, where `heapq` compares tuples.
    def _push(self, entry: _Entry) -> None:
        heap = self._heap
        place = len(heap)
        heap.append(entry)
        while place > 0:
            parent = heap[(place - 1) >> 1]
            if parent.estimate < entry.estimate:
                break
            heap[place] = parent
            place = (place - 1) >> 1
        heap[place] = entry

    def _pop(self) -> _Entry:
        heap = self._heap
        best = heap[0]
        entry = heap.pop()
        count = len(heap)
        if count > 0:
            place = 0
            child = 1
            while child < count:
                lesser = heap[child]
                if child + 1 < count and heap[child + 1].estimate < lesser.estimate:
                    child += 1
                    lesser = heap[child]
                if entry.estimate <= lesser.estimate:
                    break
                heap[place] = lesser
                place = child
                child = 2 * place + 1
            heap[place] = entry
        return best


def _left_of(ax: float, ay: float, dx: float, low: float, high: float) -> tuple[float, float]:
    """Narrow the range of y to where (dx, y) lies to the left of the direction a."""
    if ax > 0.0:
        return max(low, ay * dx / ax), high
    if ax < 0.0:
        return low, min(high, ay * dx / ax)
    return (low, high) if ay * dx <= 0.0 else (1e30, -1e30)


def _is_straight(a: Point, b: Point, c: Point) -> bool:
    cross = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)
    return abs(cross) <= 1e-7 * length(c.x - a.x, c.y - a.y)
