"""Chooses the enemy that a unit attacks on its way."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, cast

from sim.model.entity import Entity
from sim.world.paths import can_get_within
from sim.world.unit_filter import ENEMIES, nearest_first

if TYPE_CHECKING:
    from sim.units.unit import Unit

_MOST_PASSED_OVER: Final = 8  # enemies out of reach that one scan looks past


def attack_reach(unit: Unit, target: Unit) -> float:
    """Return the distance between their centres at which the unit can strike the target."""
    return unit.attack_range + unit.radius + target.radius


def can_reach(unit: Unit, target: Unit) -> bool:
    """Tell whether the unit can strike the target from here, or walk to where it can."""
    reach = attack_reach(unit, target)
    if unit.distance_to(target) <= reach:
        return True
    terrain = unit.match.terrain.known_to(unit.team)
    return can_get_within(terrain, unit.position(), target.position(), reach, unit.clearance)


def nearest_enemy(unit: Unit) -> Unit | None:
    """Return the nearest enemy in sight that the unit can get to and strike."""
    within = unit.radius + unit.attack_range + unit.match.pack.rules.acquire_range
    nearest = ENEMIES.nearest_visible(unit, within)
    if nearest is None or can_reach(unit, nearest):
        return nearest
    enemies: list[Entity] = []
    teams = ENEMIES.teams(unit.team)
    for other in unit.match.grid.units_in_circle(unit.x, unit.y, within, teams):
        if other.is_seen_by(unit.team) and ENEMIES.matches(other, unit.team):
            enemies.append(other)
    for enemy in nearest_first(enemies, unit.x, unit.y)[:_MOST_PASSED_OVER]:
        if enemy is not nearest and can_reach(unit, cast("Unit", enemy)):
            return cast("Unit", enemy)
    return None
