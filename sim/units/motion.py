"""Motion as a formula of the tick, so that it is sent once and not on every tick."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from sim.core.clock import whole_ticks
from sim.core.geometry import Point, direction, distance
from sim.core.state import State

if TYPE_CHECKING:
    from sim.match import Match
    from sim.trees.tree import Ticket
    from sim.units.entity import Entity

WALK: Final = 0
DASH: Final = 1
KNOCK: Final = 2
FLY: Final = 3
MOTION_KINDS: Final = ("walk", "dash", "knock", "fly")


@final
class Motion(State):
    """On tick t the mover is `speed * (t - start) / tick_rate` along `points`."""

    def __init__(self, match: Match) -> None:
        self.match = match
        self.kind = WALK
        self.points: list[Point] = []
        self.speed = 0.0
        self.start = 0
        self.end = 0
        self.ticket: Ticket | None = None
        self._leg = 0
        self._leg_start = 0.0
        self._leg_end = 0.0

    def advance(self, mover: Entity) -> bool:
        """Put `mover` where it is on this tick, and tell whether it has arrived."""
        clock = self.match.clock
        points = self.points
        if clock.now >= self.end:
            mover.x = points[-1].x
            mover.y = points[-1].y
            return True
        travelled = self.speed * (clock.now - self.start) / clock.rate
        while travelled >= self._leg_end and self._leg < len(points) - 1:
            self._leg += 1
            self._leg_start = self._leg_end
            self._leg_end += distance(points[self._leg - 1], points[self._leg])
            if self.kind == WALK or self.kind == FLY:
                mover.facing = direction(points[self._leg - 1], points[self._leg], mover.facing)
        span = self._leg_end - self._leg_start
        share = 1.0 if span <= 0.0 else (travelled - self._leg_start) / span
        a = points[self._leg - 1]
        b = points[self._leg]
        mover.x = a.x + (b.x - a.x) * share
        mover.y = a.y + (b.y - a.y) * share
        return False


def plan_motion(match: Match, kind: int, points: list[Point], speed: float) -> Motion:
    """A motion that starts on this tick. `points` has two or more, and `speed` is above 0."""
    total = 0.0
    for index in range(1, len(points)):
        total += distance(points[index - 1], points[index])
    motion = Motion(match)
    motion.kind = kind
    motion.points = points
    motion.speed = speed
    motion.start = match.clock.now
    motion.end = motion.start + whole_ticks(total * match.clock.rate / speed)
    return motion
