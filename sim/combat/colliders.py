"""The colliders and projectiles of a match, and their phase of the tick."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, cast, final

from sim.combat.attack import Strike
from sim.combat.collider import Body, Collider, ColliderDefinition
from sim.combat.projectile import Projectile
from sim.core.cascade import over_limit
from sim.core.geometry import Point
from sim.core.limits import MAX_COLLIDER_ROUNDS, MAX_COLLIDERS, MAX_NUMBER
from sim.core.state import State
from sim.units.entity import SPAWNED

if TYPE_CHECKING:
    from sim.match import Match
    from sim.units.unit import Unit


@final
class Colliders(State):
    UNSAVED: ClassVar[tuple[str, ...]] = ("followers",)

    def __init__(self, match: Match) -> None:
        self.match = match
        self.live: list[Body] = []
        self.blockers: list[Collider] = []
        self.followers: list[Collider] = []
        # Those that have yet to take their turn on this tick.
        self.fresh: list[Body] = []

    def add(self, body: Body, at: Point, team: int, owner: Unit | None) -> None:
        if len(self.live) >= MAX_COLLIDERS:
            raise over_limit("MAX_COLLIDERS", MAX_COLLIDERS, "colliders", body.definition)
        body.id = self.match.take_id()
        body.x = at.x
        body.y = at.y
        body.team = team
        body.owner = owner
        body.seen_by = 1 << team
        body.touch(SPAWNED)
        self.live.append(body)
        self.fresh.append(body)
        if isinstance(body, Collider) and body.definition.blocks_projectiles:
            self.blockers.append(body)
        self._note_follower(body)

    def _note_follower(self, body: Body) -> None:
        if isinstance(body, Collider) and body.follows is not None:
            self.followers.append(body)

    def rebuild(self) -> None:
        for body in self.live:
            self._note_follower(body)

    def forget(self, body: Body) -> None:
        self.live.remove(body)
        if isinstance(body, Collider) and body.definition.blocks_projectiles:
            self.blockers.remove(body)
        if isinstance(body, Collider) and body in self.followers:
            self.followers.remove(body)

    def fire_strike(self, attacker: Unit, target: Unit, strike: Strike) -> None:
        missile = Projectile(self.match, cast(ColliderDefinition, attacker.form.missile))
        missile.speed = attacker.form.missile_speed
        missile.range = MAX_NUMBER
        missile.strike = strike
        self.add(missile, attacker.position(), attacker.team, attacker)
        missile.home_on(target)

    def advance_all(self) -> None:
        self.fresh = self.live.copy()
        self.advance_fresh(0)

    def advance_fresh(self, round: int) -> None:
        batch = self.fresh
        self.fresh = []
        if round > MAX_COLLIDER_ROUNDS:
            what = "generations of colliders in one tick"
            raise over_limit("MAX_COLLIDER_ROUNDS", MAX_COLLIDER_ROUNDS, what, batch[0].definition)
        for body in batch:
            if not body.gone:
                body.advance()
                self.match.cascade.settle()

    def first_block(self, shot: Projectile, ax: float, ay: float, bx: float, by: float) -> float:
        """How far along a-b the shot meets a wall or an enemy's barrier, or -1."""
        if not self.blockers and not shot.definition.stops_at_walls:
            return -1.0
        barriers = [each.outline() for each in self.blockers if each.team != shot.team]
        if shot.definition.stops_at_walls:
            terrain = self.match.terrain
            barriers += terrain.ground.walls_along(ax, ay, bx, by)
            barriers += [obstacle.polygon for obstacle in terrain.obstacles]
        first = -1.0
        for barrier in barriers:
            share = 0.0 if barrier.contains(ax, ay) else barrier.crossing(ax, ay, bx, by)
            if share >= 0.0 and (first < 0.0 or share < first):
                first = share
        return first
