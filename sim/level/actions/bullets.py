"""Volleys of bullets."""

from __future__ import annotations

from typing import cast

from sim.combat.actions.spawning import team_of
from sim.combat.collider import ColliderDefinition
from sim.combat.projectile import Projectile
from sim.core.geometry import EAST, direction, heading_of, turned
from sim.core.limits import MAX_COORDINATE
from sim.level.event import Fields, InstantEvent


def _angle_deg(index: int, count: int, spread_deg: float) -> float:
    """An even fan about the aim. A whole circle starts on it, and fires no two along one line."""
    if abs(spread_deg) >= 360.0:
        return 360.0 * index / count
    return spread_deg * (index / (count - 1) - 0.5) if count > 1 else 0.0


class FireBullet(InstantEvent):
    def execute(self, fields: Fields) -> bool:
        tree = fields.tree
        start = fields.point("from")
        target = fields.expression("target").unit(tree) if fields.has("target") else None
        aim = fields.point("toward") if target is None else target.position()
        heading = direction(start, aim, EAST if tree.holder is None else tree.holder.facing)
        team = team_of(fields.expression("team") if fields.has("team") else None, tree)
        reach = fields.number("range") if fields.has("range") else MAX_COORDINATE
        speed = fields.number("speed")
        radius = fields.number("radius")
        count = int(fields.number("count"))
        spread_deg = fields.number("spread_deg")
        for index in range(count):
            bullet = Projectile(self.match, cast(ColliderDefinition, fields.plain("body")))
            bullet.speed = max(1.0, speed)
            bullet.range = min(max(0.0, reach), MAX_COORDINATE)
            bullet.radius = max(0.0, radius)
            bullet.max_hits = 0 if fields.flag("pierce") else 1
            bullet.facing = turned(heading, heading_of(_angle_deg(index, count, spread_deg)))
            self.match.colliders.add(bullet, start, team, tree.caster)
            bullet.bind(tree)
            if target is None:
                bullet.fly_toward(start)  # a point that gives no direction leaves its facing
            else:
                bullet.home_on(target)
        return True
