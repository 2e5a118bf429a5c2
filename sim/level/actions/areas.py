"""Level actions about who stands in a circle: gatherings and capture points."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from sim.core.geometry import Point, distance
from sim.level.actions.teleport import teleport
from sim.level.event import Fields, TickEvent
from sim.trees.blackboard import Key
from sim.trees.node import FAILURE, RUNNING, SUCCESS

if TYPE_CHECKING:
    from sim.match import Match
    from sim.units.unit import Unit

_NONE: Final = -1  # of a tick or a team
_FLOAT_NOISE: Final = 1e-6


def is_within(unit: Unit, center: Point, radius: float) -> bool:
    """By where it is on this tick: level events run before movement, yet an arrival counts."""
    return distance(unit.catch_up(), center) <= radius + _FLOAT_NOISE


class Gather(TickEvent):
    """`units` is read on each tick, so that one who joins meanwhile is waited for too."""

    def __init__(self, match: Match) -> None:
        super().__init__(match)
        self.center = Point(0.0, 0.0)
        self.radius = 0.0
        self.hold_ticks = 0
        self.last_tick = _NONE
        self.complete_tick = _NONE  # while all are inside
        self.inside: list[Unit] = []
        self.outside: list[Unit] = []

    def begin(self, fields: Fields) -> int:
        self.center = fields.point("at")
        self.radius = max(0.0, fields.number("radius"))
        self.hold_ticks = fields.ticks("hold_ms")
        if fields.has("timeout_ms"):
            self.last_tick = self.started_tick + fields.ticks("timeout_ms")
        return self.advance()

    def advance(self) -> int:
        fields = self.fields()
        now = self.match.clock.now
        self.inside = []
        self.outside = []
        for unit in fields.living("units"):
            (self.inside if is_within(unit, self.center, self.radius) else self.outside).append(
                unit
            )
        if not self.inside and not self.outside:
            return FAILURE
        if self.outside:
            self.complete_tick = _NONE
        elif self.complete_tick == _NONE:
            self.complete_tick = now + self.hold_ticks
        if self.complete_tick == now:
            return SUCCESS
        if self.last_tick == _NONE or now < self.last_tick:
            self.show()
            return RUNNING
        if not fields.flag("teleport_stragglers"):
            return FAILURE
        for unit in self.outside:
            teleport(unit, self.center)
        return SUCCESS

    def calls(self, unit: Unit) -> bool:
        return unit in self.inside or unit in self.outside

    def shown(self) -> dict[str, object] | None:
        return {
            "at": [self.center.x, self.center.y],
            "radius": self.radius,
            "inside": [unit.id for unit in self.inside],
            "outside": [unit.id for unit in self.outside],
            "completes": None if self.complete_tick == _NONE else self.complete_tick,
            "ends": None if self.last_tick == _NONE else self.last_tick,
        }


class CapturePoint(TickEvent):
    """Progress is a line, `progress + rate * (tick - since)`, so clients hear only of its bends."""

    def __init__(self, match: Match) -> None:
        super().__init__(match)
        self.center = Point(0.0, 0.0)
        self.radius = 0.0
        self.needed = 1
        self.team = _NONE  # whose progress it is
        self.progress = 0
        self.since = 0
        self.rate = 0
        self.is_contested = False

    def begin(self, fields: Fields) -> int:
        self.center = fields.point("at")
        self.radius = max(0.0, fields.number("radius"))
        self.needed = max(1, fields.ticks("capture_ms"))
        self.since = self.started_tick
        return self.advance()

    def advance(self) -> int:
        fields = self.fields()
        now = self.match.clock.now
        progress = self.progress + self.rate * (now - self.since)
        if progress >= self.needed:
            key = fields.plain("key")
            if isinstance(key, Key):
                key.write(fields.tree, float(self.team))
            return SUCCESS
        teams: list[int] = []
        for unit in fields.living("units"):
            if unit.team not in teams and is_within(unit, self.center, self.radius):
                teams.append(unit.team)
        self.is_contested = len(teams) > 1
        alone = teams[0] if len(teams) == 1 else _NONE
        team = self.team
        if progress == 0:
            may_take = not fields.has("team") or alone == int(fields.number("team"))
            team = alone if may_take else _NONE
        if team == _NONE or self.is_contested:
            rate = 0
        elif alone == _NONE:
            rate = -1 if fields.flag("decays") else 0
        else:
            rate = 1 if alone == team else -1
        if rate != self.rate or team != self.team:
            self.team = team
            self.progress = progress
            self.since = now
            self.rate = rate
        self.show()
        return RUNNING

    def shown(self) -> dict[str, object] | None:
        return {
            "at": [self.center.x, self.center.y],
            "radius": self.radius,
            "team": None if self.team == _NONE else self.team,
            "progress": self.progress,
            "since": self.since,
            "rate": self.rate,
            "needed": self.needed,
            "contested": self.is_contested,
        }
