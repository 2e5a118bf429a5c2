"""Plans a steered walk, one stretch at a time."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from sim.core.geometry import Point, shifted
from sim.model.motion import WALK, path_length, plan_motion
from sim.model.stats import MOVE_SPEED
from sim.world.sliding import next_stretch
from sim.world.terrain import Terrain

if TYPE_CHECKING:
    from sim.units.unit import Unit

_AHEAD_MS: Final = 5000.0  # how much of the walk is planned, and sent, at once
_MARGIN_MS: Final = 1000.0  # and renewed this long before it runs out, for late frames


def steer_ahead(unit: Unit, terrain: Terrain, heading: Point) -> tuple[Point, int | None]:
    """Start the unit on its next stretch. Return where that ends, and the tick to plan again.

    A unit that a wall stops only turns, and has no such tick.
    """
    clock = unit.match.clock
    here = unit.position()
    step = unit.stats[MOVE_SPEED] / clock.rate
    ahead = clock.ticks(_AHEAD_MS)
    stretch = next_stretch(terrain, here, heading, unit.clearance, step, ahead)
    if stretch is None:
        unit.set_motion(None)
        unit.face(shifted(here, heading, 1.0))
        return here, None
    path = stretch.points
    motion = plan_motion(unit.match, WALK, path, path_length(path) * clock.rate / stretch.ticks)
    motion.end = clock.now + stretch.ticks
    unit.set_motion(motion)
    unit.face(path[1])
    margin = clock.ticks(_MARGIN_MS) if stretch.ticks == ahead else 0
    return path[-1], motion.end - margin
