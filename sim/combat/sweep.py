"""Finds where a projectile meets something that moves within the same tick.

A time is a share of the tick: 0 is where the last tick left things, and 1 is now. A projectile's
flight is a segment a-b, which it covers at an even pace from the time `since` to the time `until`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from sim.combat.rewind import rewound_place, rewound_step_start
from sim.core.geometry import (
    Point,
    circle_entry_fraction,
    distance,
    distance_to_segment,
    lerp,
)
from sim.model.entity import JUMPED, Entity
from sim.model.stats import UNTARGETABLE
from sim.world.polygon import Polygon

if TYPE_CHECKING:
    from sim.units.unit import Unit

_ROUNDING_CM: Final = 0.01


@final
class Waypoint:
    """Holds a place, and the time at which a mover is there."""

    def __init__(self, time: float, place: Point) -> None:
        self.time = time
        self.place = place


def stride_of(mover: Entity) -> float:
    """Return the most that `mover` has travelled on this tick. A jump is no travel."""
    motion = mover.swept_motion
    if motion is None or mover.changed & JUMPED != 0:
        return 0.0
    return motion.speed / mover.match.clock.rate


def fraction_to_unit(
    unit: Entity,
    reach: float,
    ax: float,
    ay: float,
    bx: float,
    by: float,
    since: float,
    until: float,
) -> float:
    """Return the fraction of a flight at which it first comes within `reach` of `unit`, or -1."""
    stride = stride_of(unit)
    # A unit that has only now become targetable came here safely.
    is_spared = unit.was_untargetable and unit.states & UNTARGETABLE == 0
    if stride == 0.0 or since >= 1.0 or is_spared:
        return circle_entry_fraction(ax, ay, bx, by, unit.x, unit.y, reach)
    if distance_to_segment(unit.x, unit.y, ax, ay, bx, by) > reach + stride + _ROUNDING_CM:
        return -1.0
    path = _flight_seen_from(unit, Point(ax, ay), Point(bx, by), since, until)
    for index in range(1, len(path)):
        p = path[index - 1].place
        q = path[index].place
        share = circle_entry_fraction(p.x, p.y, q.x, q.y, 0.0, 0.0, reach)
        if share >= 0.0:
            return _time_between(path[index - 1], path[index], share)
    return -1.0


def fraction_to_rewound_unit(
    unit: Unit,
    caster: Unit | None,
    ticks_ago: int,
    reach: float,
    ax: float,
    ay: float,
    bx: float,
    by: float,
    since: float,
    until: float,
) -> float:
    """Return what `fraction_to_unit` does, for a unit that moves as it was seen to `ticks_ago`."""
    end = rewound_place(unit, caster, ticks_ago)
    if end is None:
        return fraction_to_unit(unit, reach, ax, ay, bx, by, since, until)
    start = rewound_step_start(unit, caster, ticks_ago)
    if start is None or start == end:
        return circle_entry_fraction(ax, ay, bx, by, end.x, end.y, reach)
    p = lerp(start, end, since)
    q = lerp(start, end, until)
    return circle_entry_fraction(ax - p.x, ay - p.y, bx - q.x, by - q.y, 0.0, 0.0, reach)


def fraction_to_barrier(barrier: Polygon, ax: float, ay: float, bx: float, by: float) -> float:
    """Return the fraction of a-b at which it is first within a barrier that stands still, or -1."""
    return 0.0 if barrier.contains(ax, ay) else barrier.crossing(ax, ay, bx, by)


def fraction_to_carried_barrier(
    barrier: Polygon, carrier: Entity, a: Point, b: Point, since: float, until: float
) -> float:
    """Return the fraction of a flight at which it meets a barrier, or -1.

    The barrier's corners are relative to `carrier`, with which it moves.
    """
    path = _flight_seen_from(carrier, a, b, since, until)
    for index in range(1, len(path)):
        p = path[index - 1].place
        q = path[index].place
        share = fraction_to_barrier(barrier, p.x, p.y, q.x, q.y)
        if share >= 0.0:
            return _time_between(path[index - 1], path[index], share)
    return -1.0


def _time_between(earlier: Waypoint, later: Waypoint, share: float) -> float:
    return earlier.time + (later.time - earlier.time) * share


def _flight_seen_from(
    mover: Entity, a: Point, b: Point, since: float, until: float
) -> list[Waypoint]:
    """Return a flight relative to `mover`. Its times are fractions of the flight."""
    trail = _trail_of(mover)
    path = [_relative(0.0, a, _place_at(trail, since))]
    for turn in trail:
        if since < turn.time < until:
            fraction = (turn.time - since) / (until - since)
            path.append(_relative(fraction, lerp(a, b, fraction), turn.place))
    path.append(_relative(1.0, b, _place_at(trail, until)))
    return path


def _relative(time: float, place: Point, origin: Point) -> Waypoint:
    return Waypoint(time, Point(place.x - origin.x, place.y - origin.y))


def _place_at(trail: list[Waypoint], time: float) -> Point:
    for index in range(1, len(trail)):
        earlier = trail[index - 1]
        later = trail[index]
        if time < later.time:
            share = (time - earlier.time) / (later.time - earlier.time)
            return lerp(earlier.place, later.place, share)
    return trail[-1].place


def _trail_of(mover: Entity) -> list[Waypoint]:
    """Return the way that `mover` has come on this tick, from the time 0 to the time 1."""
    here = mover.position()
    stride = stride_of(mover)
    motion = mover.swept_motion
    trail: list[Waypoint] = []
    if motion is not None and stride > 0.0:
        trail = _part_of_path(
            motion.points, stride * (mover.match.clock.now - 1 - motion.start), stride
        )
    if not trail:
        return [Waypoint(0.0, here), Waypoint(1.0, here)]
    if distance(trail[-1].place, here) <= _ROUNDING_CM:
        trail.pop()
    else:
        # A wall that rose or fell on this tick changed the motion before it was carried out.
        trail = trail[:1]
        gap = distance(trail[0].place, here)
        if gap < stride:
            trail.append(Waypoint(gap / stride, here))
    trail.append(Waypoint(1.0, here))
    return trail


def _part_of_path(points: list[Point], done: float, stride: float) -> list[Waypoint]:
    """Return the `stride` of a path that follows its first `done`, or nothing past its end."""
    part: list[Waypoint] = []
    reached = -done
    for index in range(1, len(points)):
        a = points[index - 1]
        b = points[index]
        leg = distance(a, b)
        if leg > 0.0 and reached + leg > 0.0:
            if not part:
                part.append(Waypoint(0.0, lerp(a, b, -reached / leg)))
            if reached + leg >= stride:
                part.append(Waypoint(1.0, lerp(a, b, (stride - reached) / leg)))
                return part
            part.append(Waypoint((reached + leg) / stride, b))
        reached += leg
    if part:
        part.append(Waypoint(1.0, points[-1]))
    return part
