"""Implements the actions that spawn and change colliders, projectiles and summons."""

from __future__ import annotations

from typing import cast

from sim.combat.cast import rewind_ticks_of
from sim.combat.collider import Collider, ColliderDefinition
from sim.combat.projectile import Projectile
from sim.core.errors import ContentFault
from sim.core.geometry import EAST, Point, direction
from sim.core.limits import MAX_COORDINATE
from sim.events import CUE
from sim.expressions.base import Constant, Expr
from sim.expressions.ids import unit_kind_of
from sim.fog.sightings import unit_at
from sim.model.entity import STATS_CHANGED, id_for_team
from sim.model.unit_definition import Placement
from sim.nodes.arguments import key_values, team_of
from sim.nodes.combat.cloning import spawn_clone
from sim.trees.blackboard import Assignment, Key
from sim.trees.definition import TreeDefinition
from sim.trees.node import Action
from sim.trees.tree import Tree
from sim.world.grid import ALL_TEAMS
from sim.world.shapes import ShapeDefinition


def _facing(tree: Tree) -> Point:
    return EAST if tree.holder is None else tree.holder.facing


def _teams_that_know(place: Expr, tree: Tree, at: Point) -> int:
    """Return the teams that already know the position: all for a constant, or the aiming team."""
    if isinstance(place, Constant):
        return ALL_TEAMS
    return 1 << tree.team() if at == tree.aim else 0


def _is_placed_on_other_unit(collider: Collider, tree: Tree) -> bool:
    """Tell whether the tree, and not the player's aim, put a collider on another than the caster.

    A tree reads present places, so rewinding such a collider would make it miss that very unit.
    """
    unit = collider.follows
    if unit is None and collider.position() != tree.aim:
        unit = unit_at(tree.match, collider.x, collider.y, tree.team())
    return unit is not None and unit is not tree.caster and unit.is_seen_by(tree.team())


class SpawnCollider(Action):
    """Puts a shape on the map, which hits on this tick, nearest first. Succeeds at once."""

    def __init__(
        self,
        body: ColliderDefinition,
        shape: ShapeDefinition,
        at: Expr,
        toward: Expr | None,
        follow: Expr | None,
        duration_ms: Expr,
        rehit_ms: Expr,
        max_hits: Expr,
        team: Expr | None,
        key: Key | None,
    ) -> None:
        super().__init__()
        self.body = body
        self.shape = shape
        self.at = at
        self.toward = toward
        self.follow = follow
        self.duration_ms = duration_ms
        self.rehit_ms = rehit_ms
        self.max_hits = max_hits
        self.team = team
        self.key = key

    def act(self, tree: Tree) -> None:
        match = tree.match
        collider = Collider(match, self.body)
        collider.compute_texts(tree)
        collider.shape = self.shape.measure(tree)
        collider.radius = collider.shape.radius
        collider.follows = None if self.follow is None else self.follow.unit(tree)
        at = self.at.point(tree) if collider.follows is None else collider.follows.position()
        if collider.follows is None:
            collider.place_known_to = _teams_that_know(self.at, tree, at)
        collider.facing = _facing(tree)
        if self.body.turns and collider.follows is not None:
            collider.facing = collider.follows.facing
        if self.toward is not None:
            collider.facing = direction(at, self.toward.point(tree), collider.facing)
        collider.spawned_tick = match.clock.now
        collider.last_tick = match.clock.now + match.clock.ticks(self.duration_ms.number(tree))
        rehit_ms = self.rehit_ms.number(tree)
        collider.rehit_ms = max(1.0, rehit_ms) if rehit_ms > 0.0 else 0.0
        collider.max_hits = max(0, int(self.max_hits.number(tree)))
        match.colliders.add(collider, at, team_of(self.team, tree), tree.caster)
        rewind_ticks = rewind_ticks_of(tree)
        if rewind_ticks > 0 and not _is_placed_on_other_unit(collider, tree):
            collider.rewind_ticks = rewind_ticks
            collider.cast_target = tree.target
        collider.bind(tree)
        if self.body.blocks_walking:
            collider.obstacle = match.terrain.block(collider.outline().corners, collider)
        if self.key is not None:
            self.key.write(tree, collider)


class SpawnProjectile(Action):
    """Fires a projectile, which hits in path order, one at a time. Succeeds at once."""

    def __init__(
        self,
        body: ColliderDefinition,
        start_at: Expr,
        toward: Expr | None,
        target: Expr | None,
        speed: Expr,
        range: Expr,
        radius: Expr,
        max_hits: Expr,
        bounces: Expr,
        barrier_damage: Expr,
        team: Expr | None,
        key: Key | None,
    ) -> None:
        super().__init__()
        self.body = body
        self.start_at = start_at
        self.toward = toward
        self.target = target
        self.speed = speed
        self.range = range
        self.radius = radius
        self.max_hits = max_hits
        self.bounces = bounces
        self.barrier_damage = barrier_damage
        self.team = team
        self.key = key

    def act(self, tree: Tree) -> None:
        shot = Projectile(tree.match, self.body)
        shot.compute_texts(tree)
        shot.speed = max(1.0, self.speed.number(tree))
        shot.range = min(max(0.0, self.range.number(tree)), MAX_COORDINATE)
        shot.radius = max(0.0, self.radius.number(tree))
        shot.max_hits = max(0, int(self.max_hits.number(tree)))
        shot.bounces_left = max(0, int(self.bounces.number(tree)))
        shot.barrier_damage = max(0.0, self.barrier_damage.number(tree))
        shot.facing = _facing(tree)
        at = self.start_at.point(tree)
        target = None if self.target is None else self.target.unit(tree)
        toward = at if self.toward is None else self.toward.point(tree)
        tree.match.colliders.add(shot, at, team_of(self.team, tree), tree.caster)
        shot.bind(tree)
        shot.skill = tree.skill
        for shooter in (tree.caster, tree.holder):
            if shooter is not None and self.body.filter.teams(shot.team) >> shooter.team & 1 != 0:
                if shooter is tree.caster or shooter.team == shot.team:
                    shot.leave(shooter)
        if target is None:
            shot.fly_toward(toward)
            if tree.target is None:  # a cast at a unit aims at that unit's present place
                shot.rewind_ticks = rewind_ticks_of(tree)
        else:
            shot.home_on(target)
        if self.key is not None:
            self.key.write(tree, shot)


class ChangeProjectile(Action):
    """Resizes or redirects projectiles, and may take them over."""

    def __init__(
        self,
        projectile: Expr,
        radius: Expr | None,
        toward: Expr | None,
        target: Expr | None,
        range: Expr | None,
        take_over: bool,
    ) -> None:
        super().__init__()
        self.projectile = projectile
        self.radius = radius
        self.toward = toward
        self.target = target
        self.range = range
        self.take_over = take_over

    def act(self, tree: Tree) -> None:
        for shot in self.projectile.entities(tree):
            if isinstance(shot, Projectile) and not shot.gone:
                self._change(tree, shot)

    def _change(self, tree: Tree, shot: Projectile) -> None:
        shot.mark_changed(STATS_CHANGED)
        if self.radius is not None:
            shot.radius = max(0.0, self.radius.number(tree))
        if self.range is not None:
            shot.range = max(0.0, self.range.number(tree))
        shot.range = min(shot.range, MAX_COORDINATE)
        if self.target is not None:
            shot.home_on(self.target.unit(tree))
        elif self.toward is not None:
            shot.fly_toward(self.toward.point(tree))
        if self.take_over and (shot.team != tree.team() or shot.owner is not tree.caster):
            shot.take_over(tree.team(), tree.caster)


class Summon(Action):
    """Spawns a unit at the caster's level. It scores for the caster, and despawns with it."""

    def __init__(
        self,
        unit: Expr | None,
        clone_of: Expr | None,
        at: Expr,
        duration_ms: Expr | None,
        team: Expr | None,
        arguments: list[Assignment],
        tree: TreeDefinition | None,
        key: Key | None,
        remains_of: Expr | None,
        controllable: bool | None,
    ) -> None:
        super().__init__()
        self.unit = unit
        self.clone_of = clone_of
        self.remains_of = remains_of
        self.controllable = controllable
        self.at = at
        self.duration_ms = duration_ms
        self.team = team
        self.arguments = arguments
        self.tree = tree
        self.key = key

    def act(self, tree: Tree) -> None:
        owner = tree.caster
        if owner is not None and owner.gone:
            return
        model = None if self.clone_of is None else self.clone_of.unit(tree)
        if model is not None and not model.alive:
            raise ContentFault("a dead unit cannot be cloned")
        definition = (
            unit_kind_of(cast(Expr, self.unit), tree) if model is None else model.definition
        )
        placement = Placement(definition, team_of(self.team, tree), self.at.point(tree))
        placement.level = 1 if owner is None else owner.level
        placement.keys = key_values(self.arguments, tree)
        placement.keeps_corpse = False
        duration_ms = None if self.duration_ms is None else self.duration_ms.number(tree)
        dead = None if self.remains_of is None else self.remains_of.entity(tree)
        if model is None:
            summon = tree.match.roster.spawn(placement, self)
        else:
            summon = spawn_clone(model, placement, self)
        if dead is not None:
            summon.remains_of = dead.id
            summon.remains_of_team_id = (
                0 if owner is None else id_for_team(dead.team_ids, owner.team)
            )
        summon.owner = owner
        if owner is not None:
            owner.summons = [*owner.summons, summon]
            summon.is_controllable = (
                definition.controllable if self.controllable is None else self.controllable
            )
        if duration_ms is not None:
            summon.set_lifetime(duration_ms)
        if self.tree is not None:
            own = summon.trees.create(self.tree, tree)
            own.holder = summon
            summon.trees.launch(own)
        if self.key is not None:
            self.key.write(tree, summon)


class Despawn(Action):
    """Takes units, colliders or projectiles off the map. That counts as no death."""

    def __init__(self, target: Expr) -> None:
        super().__init__()
        self.target = target

    def act(self, tree: Tree) -> None:
        for entity in self.target.entities(tree):
            entity.despawn()


class PlayCue(Action):
    """Has clients show or play something once."""

    def __init__(self, kind: str, name: Expr, on: Expr | None, at: Expr | None) -> None:
        super().__init__()
        self.kind = kind
        self.name = name
        self.on = on
        self.at = at

    def act(self, tree: Tree) -> None:
        on = tree.holder if self.on is None else self.on.entity(tree)
        at = None if self.at is None else self.at.point(tree)
        values: list[object] = [
            self.kind,
            self.name.text(tree),
            None if at is None else [at.x, at.y],
        ]
        event = tree.match.emit(CUE, on, None, values)
        if self.at is not None and at is not None:
            event.place_known_to = _teams_that_know(self.at, tree, at)
