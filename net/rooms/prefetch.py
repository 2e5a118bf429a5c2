"""Reads ahead the memory that a served match's tick is about to need.

The match has left the CPU's caches since its last tick. The tick's own loops branch on what they
read, and so wait for one cache line at a time. The loops here don't, so many lines come at once.
"""

from __future__ import annotations

from sim import Match
from sim.core.clock import ORDINARY


def prefetch(match: Match) -> float:
    """Read a field of each line. The sum only keeps the compiler from dropping the reads."""
    total = 0.0
    for unit in match.roster.units:
        total += unit.x + unit.sighted_x + unit.health
    for timer in match.clock.timers_due(match.ticks, ORDINARY):
        owner = timer.owner
        if owner is not None and owner.match is match:
            total += 1.0
    for unit in match.roster.active:
        total += unit.orders.within + unit.orders.attacks.ready
    for unit in match.roster.active:
        motion = unit.motion
        if motion is not None:
            total += motion.speed + motion.goal_y
    return total
