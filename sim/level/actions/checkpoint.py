"""A place where the fallen come back."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sim.core.geometry import Point
from sim.level.event import Fields, TickEvent
from sim.trees.node import FAILURE, RUNNING

if TYPE_CHECKING:
    from sim.match import Match
    from sim.units.unit import Unit


class Checkpoint(TickEvent):
    def __init__(self, match: Match) -> None:
        super().__init__(match)
        self.at = Point(0.0, 0.0)
        self.fallen: list[Unit] = []
        self.due_ticks: list[int] = []  # for each of `fallen`

    def begin(self, fields: Fields) -> int:
        self.at = fields.point("at")
        return self.advance()

    def advance(self) -> int:
        fields = self.fields()
        now = self.match.clock.now
        units = fields.units("units")
        fallen: list[Unit] = []
        due_ticks: list[int] = []
        for unit in units:
            if unit.alive or unit in fallen:
                continue
            if unit in self.fallen:
                due = self.due_ticks[self.fallen.index(unit)]
            else:
                due = now + fields.ticks("revive_ms")
            fallen.append(unit)
            due_ticks.append(due)
        if fallen and fields.flag("fail_on_wipe") and not fields.living("units"):
            return FAILURE
        self.fallen = []
        self.due_ticks = []
        for index, unit in enumerate(fallen):
            if due_ticks[index] <= now:
                self.match.deaths.revive(unit, self.at, fields.number("health_percent"))
            else:
                self.fallen.append(unit)
                self.due_ticks.append(due_ticks[index])
        self.show()
        return RUNNING

    def shown(self) -> dict[str, object] | None:
        return {
            "at": [self.at.x, self.at.y],
            "fallen": [unit.id for unit in self.fallen],
            "revives": self.due_ticks.copy(),
        }
