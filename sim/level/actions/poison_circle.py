"""A safe circle that closes in phases, and hurts the heroes outside it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sim.combat.blow import Blow
from sim.combat.damage import deal_damage
from sim.core.geometry import Point, between
from sim.level.actions.areas import is_within
from sim.level.event import Fields, TickEvent
from sim.trees.node import RUNNING, SUCCESS

if TYPE_CHECKING:
    from sim.match import Match


class PoisonCircle(TickEvent):
    def __init__(self, match: Match) -> None:
        super().__init__(match)
        self.every_ms = 0.0
        self.pulses = 0
        self.phase = 0
        # Entry i holds for the start of phase i, and the last one for the end.
        self.centers: list[Point] = []
        self.radii: list[float] = []
        self.shrink_ticks: list[int] = []
        self.end_ticks: list[int] = []
        self.damages: list[float] = []

    def begin(self, fields: Fields) -> int:
        self.every_ms = max(1.0, fields.number("every_ms"))
        self.centers = [fields.point("center")]
        self.radii = [max(0.0, fields.number("radius"))]
        tick = self.started_tick
        for phase in fields.parts("phases"):
            tick += phase.ticks("wait_ms")
            self.shrink_ticks.append(tick)
            tick += phase.ticks("shrink_ms")
            self.end_ticks.append(tick)
            self.centers.append(phase.point("center") if phase.has("center") else self.centers[-1])
            self.radii.append(max(0.0, phase.number("radius")))
            self.damages.append(phase.number("damage"))
        return RUNNING if tick > self.started_tick else SUCCESS

    def advance(self) -> int:
        """A phase includes its last tick, so a pulse on that tick deals that phase's damage."""
        clock = self.match.clock
        phase = self.phase
        while clock.now > self.end_ticks[phase]:
            phase += 1
        if phase != self.phase:
            self.phase = phase
            self.show()
        status = SUCCESS if clock.now >= self.end_ticks[-1] else RUNNING
        due = clock.pulses_by_now(self.started_tick, self.every_ms)
        pulses = due - self.pulses
        self.pulses = due
        if pulses > 0:
            self._hurt_those_outside(pulses)
        return status

    def _share_shrunk(self) -> float:
        begins = self.shrink_ticks[self.phase]
        span = self.end_ticks[self.phase] - begins
        elapsed = self.match.clock.now - begins
        return 1.0 if elapsed >= span else 0.0 if elapsed <= 0 else elapsed / span

    def center_now(self) -> Point:
        return between(self.centers[self.phase], self.centers[self.phase + 1], self._share_shrunk())

    def radius_now(self) -> float:
        first = self.radii[self.phase]
        return first + (self.radii[self.phase + 1] - first) * self._share_shrunk()

    def _hurt_those_outside(self, pulses: int) -> None:
        center = self.center_now()
        radius = self.radius_now()
        damage = self.damages[self.phase]
        for unit in self.match.roster.units:
            if "hero" in unit.tags and not is_within(unit, center, radius):
                for _ in range(pulses):
                    deal_damage(Blow(None, unit, damage, "pure", ["periodic"]))

    def shown(self) -> dict[str, object] | None:
        phase = self.phase
        return {
            "phase": phase,
            "center": [self.centers[phase].x, self.centers[phase].y],
            "radius": self.radii[phase],
            "next_center": [self.centers[phase + 1].x, self.centers[phase + 1].y],
            "next_radius": self.radii[phase + 1],
            "shrinks": self.shrink_ticks[phase],
            "ends": self.end_ticks[phase],
        }
