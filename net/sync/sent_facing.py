"""Tracks the facing that clients work out for a unit, to correct it when it is off."""

from __future__ import annotations

import math
from typing import Final, final

from mypy_extensions import mypyc_attr

from net.protocol.records import FACING_STEPS, MIN_TURNING_LEG_CM
from net.protocol.values import centimetres
from sim.core.geometry import Point, length, unit_vector
from sim.model.entity import Entity

NO_TURN: Final = -1

_DIRECTIONS: Final = [unit_vector(360.0 * step / FACING_STEPS) for step in range(FACING_STEPS)]
_NEAR_ENOUGH: Final = 0.9993  # the cosine of about 2 degrees, which is more than half a step
_NO_WALK: Final[list[Point]] = []


def facing_step(facing: Point) -> int:
    """Return the `angle` of a `facing` record that is nearest to a direction."""
    turns = math.atan2(facing.y, facing.x) / (2.0 * math.pi)
    return math.floor(turns * FACING_STEPS + 0.5) % FACING_STEPS


@final
@mypyc_attr(acyclic=True)
class SentFacing:
    """Follows the clients' rule for facing, which docs/programmers/protocol.md gives."""

    def __init__(self) -> None:
        self._x = 1.0
        self._y = 0.0
        self._walk = _NO_WALK
        self._start = 0
        self._speed = 0.0
        self._turned_at = -1.0  # how far along the walk `_x` and `_y` were last right

    def on_motion(self, unit: Entity, walk: list[Point] | None) -> None:
        """Note that a motion was sent on this tick: a walk along those points, or another kind."""
        self._catch_up(unit)
        motion = unit.motion
        self._walk = _NO_WALK if walk is None else walk
        self._start = unit.match.clock.now
        self._speed = 0.0 if motion is None else motion.speed
        self._turned_at = -1.0

    def correction(self, unit: Entity) -> int:
        """Return the angle to send now, or `NO_TURN` if the clients have the facing right."""
        self._catch_up(unit)
        facing = unit.facing
        if facing.x * self._x + facing.y * self._y >= _NEAR_ENOUGH:
            return NO_TURN
        angle = facing_step(facing)
        self._x = _DIRECTIONS[angle].x
        self._y = _DIRECTIONS[angle].y
        return angle

    def _catch_up(self, unit: Entity) -> None:
        """Turn along the legs of the walk that have begun since the last call."""
        walk = self._walk
        if len(walk) < 2:
            return
        clock = unit.match.clock
        travelled = self._speed * (clock.now - self._start) / clock.rate
        reached = 0.0
        index = 1
        while index < len(walk) and reached <= travelled:
            dx = float(centimetres(walk[index].x) - centimetres(walk[index - 1].x))
            dy = float(centimetres(walk[index].y) - centimetres(walk[index - 1].y))
            leg = length(dx, dy)
            if reached > self._turned_at and leg >= MIN_TURNING_LEG_CM:
                self._x = dx / leg
                self._y = dy / leg
            reached += leg
            index += 1
        self._turned_at = travelled
