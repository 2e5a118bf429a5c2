"""What one team, or the spectators, may know of."""

from __future__ import annotations

from typing import Final, final

from sim.combat.collider import Collider
from sim.core.geometry import Point
from sim.match import Match
from sim.units.entity import Entity
from sim.world.grid import ALL_TEAMS

SPECTATORS: Final = -1
"""In place of a team."""


@final
class Sight:
    def __init__(self, match: Match, team: int) -> None:
        self.match = match
        self.team = team
        self.sees_all = team == SPECTATORS
        self.bits = ALL_TEAMS if team == SPECTATORS else 1 << team

    def sees(self, entity: Entity) -> bool:
        if entity.gone or entity.seen_by & self.bits == 0:
            return False
        if isinstance(entity, Collider):
            # One that follows a unit would give that unit's place away.
            leader = entity.follows
            return leader is None or self.sees(leader)
        return True

    def ref(self, entity: Entity | None) -> int:
        """Its id, or 0 if there is none in sight."""
        return entity.id if entity is not None and self.sees(entity) else 0

    def knows_plans_of(self, entity: Entity) -> bool:
        return self.sees_all or entity.team == self.team or not self.match.level.fog

    def sees_point(self, point: Point) -> bool:
        """False in the fog, and for the very spot of a unit that is hidden on open ground."""
        if self.sees_all:
            return True
        unit = self.unit_at(point.x, point.y)
        if unit is not None:
            return self.sees(unit)
        return self.match.vision.team_sees(self.team, point.x, point.y)

    def unit_at(self, x: float, y: float) -> Entity | None:
        """One whose centre is exactly there; one in sight if there is a choice."""
        found: Entity | None = None
        for unit in self.match.grid.touching(x, y, 0.0, ALL_TEAMS):
            if unit.x == x and unit.y == y and (found is None or self.sees(unit)):
                found = unit
        return found
