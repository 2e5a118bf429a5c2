"""A unit that walks a route for as long as it has company."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, cast

from sim.core.geometry import Point
from sim.level.actions.areas import is_within
from sim.level.event import Fields, TickEvent
from sim.trees.node import FAILURE, RUNNING, SUCCESS
from sim.units.orders import MOVE

if TYPE_CHECKING:
    from sim.match import Match
    from sim.units.unit import Unit

_RETRY_MS: Final = 500.0


class Escort(TickEvent):
    def __init__(self, match: Match) -> None:
        super().__init__(match)
        self.ward: Unit | None = None
        self.route: list[Point] = []
        self.reached = 0
        self.radius = 0.0
        self.is_moving = False
        self.next_order_tick = 0

    def begin(self, fields: Fields) -> int:
        self.ward = fields.expression("unit").unit(fields.tree)
        self.route = fields.expression("route").points(fields.tree).copy()
        self.radius = max(0.0, fields.number("radius"))
        return self.advance()

    def advance(self) -> int:
        ward = cast("Unit", self.ward)
        if not ward.alive:
            return FAILURE
        terrain = self.match.terrain
        while self.reached < len(self.route):
            if not is_within(ward, terrain.nearest_walkable(self.route[self.reached]), 0.0):
                break
            self.reached += 1
            self.next_order_tick = 0
        if self.reached == len(self.route):
            return SUCCESS
        if self._has_company(ward):
            self._walk_on(ward)
        else:
            self._halt()
        self.show()
        return RUNNING

    def _has_company(self, ward: Unit) -> bool:
        for unit in self.fields().living("units"):
            if unit is not ward and is_within(unit, ward.position(), self.radius):
                return True
        return False

    def _walk_on(self, ward: Unit) -> None:
        """An order that a closed gate or another tree has ended is given again, at intervals."""
        clock = self.match.clock
        waypoints = [self.route[self.reached]]
        has_order = ward.orders.kind == MOVE and ward.orders.waypoints == waypoints
        self.is_moving = True
        if not has_order and clock.now >= self.next_order_tick:
            self.next_order_tick = clock.now + clock.ticks(_RETRY_MS)
            ward.orders.give(MOVE, None, waypoints)

    def _halt(self) -> None:
        if self.is_moving and self.ward is not None and self.ward.alive:
            self.ward.orders.stop()
        self.is_moving = False
        self.next_order_tick = 0

    def end(self, status: int) -> None:
        self._halt()

    def shown(self) -> dict[str, object] | None:
        return {
            "unit": cast("Unit", self.ward).id,
            "route": [[point.x, point.y] for point in self.route],
            "reached": self.reached,
            "radius": self.radius,
            "moving": self.is_moving,
        }
