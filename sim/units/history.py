"""Records where units were and what health they had, for packs whose expressions ask."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from sim.core.geometry import Point, lerp
from sim.core.state import State

if TYPE_CHECKING:
    from sim.match import Match
    from sim.units.unit import Unit

_ON_LINE_CM: Final = 1e-6


@final
class History(State):
    """Holds a unit's place and health at the end of each recent tick of its present life.

    Only changes are kept, and of a straight run at one speed only its ends.
    """

    def __init__(self, match: Match) -> None:
        self.match = match
        self._place_ticks: list[int] = []
        self._places: list[Point] = []
        self._health_ticks: list[int] = []
        self._healths: list[float] = []

    def begin(self, unit: Unit) -> None:
        """Take the unit as it is now for all earlier ticks."""
        before = self.match.clock.now - 1
        self._place_ticks = [before]
        self._places = [unit.position()]
        self._health_ticks = [before]
        self._healths = [unit.health]

    def record(self, unit: Unit) -> None:
        """Add the tick that is ending, if the unit has changed."""
        last = self._places[-1]
        if unit.x != last.x or unit.y != last.y:
            self._add_place(unit.position())
        if unit.health != self._healths[-1]:
            self._health_ticks.append(self.match.clock.now)
            self._healths.append(unit.health)
            stale = self._stale_count(self._health_ticks)
            del self._health_ticks[:stale]
            del self._healths[:stale]

    def _add_place(self, place: Point) -> None:
        now = self.match.clock.now
        ticks = self._place_ticks
        places = self._places
        last = places[-1]
        if ticks[-1] < now - 1:  # it has stood still until this tick
            ticks.append(now - 1)
            places.append(last)
        elif len(ticks) > 1:
            on_line = lerp(places[-2], place, (now - 1 - ticks[-2]) / (now - ticks[-2]))
            if abs(on_line.x - last.x) + abs(on_line.y - last.y) < _ON_LINE_CM:
                ticks.pop()
                places.pop()
        ticks.append(now)
        places.append(place)
        stale = self._stale_count(ticks)
        del ticks[:stale]
        del places[:stale]

    def _stale_count(self, ticks: list[int]) -> int:
        """Count the first entries that no question within `history_ms` can need."""
        clock = self.match.clock
        return _last_by(ticks, clock.now - clock.ticks(self.match.pack.rules.history_ms))

    def place_on(self, tick: int) -> Point:
        ticks = self._place_ticks
        at = _last_by(ticks, tick)
        if tick <= ticks[at] or at == len(ticks) - 1:
            return self._places[at]
        share = (tick - ticks[at]) / (ticks[at + 1] - ticks[at])
        return lerp(self._places[at], self._places[at + 1], share)

    def health_on(self, tick: int) -> float:
        return self._healths[_last_by(self._health_ticks, tick)]


def _last_by(ticks: list[int], tick: int) -> int:
    """Return the index of the last entry that is not after `tick`, or else 0."""
    at = 0
    while at + 1 < len(ticks) and ticks[at + 1] <= tick:
        at += 1
    return at


def record_histories(match: Match) -> None:
    """Add the tick that is ending to each unit's history."""
    for unit in match.roster.units:
        if unit.history is None:  # restored from a match whose pack kept none
            unit.begin_history()
        else:
            unit.history.record(unit)
