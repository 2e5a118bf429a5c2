"""Checks the invariants that hold in any match between two ticks."""

import math

from sim.core.geometry import Point
from sim.core.state import Definition, State, attribute_names
from sim.model.motion import WALK
from sim.world.placement import way_out


def live_timers(match):
    return [timer for _, bucket in match.clock.save_named()["timers"] for timer in bucket]


def running_trees(match):
    owners = [match, *match.roster.units, *match.colliders.live]
    return [tree for owner in owners for tree in owner.trees.trees]


def check_invariants(match):
    for unit in match.roster.units:
        _check_unit(match, unit)
    trees = running_trees(match)
    assert len(trees) == match.tree_count
    assert not any(tree.disposed for tree in trees)
    boards = [match.blackboard, *(unit.blackboard for unit in match.roster.units)]
    assert all(tree in trees for board in boards for tree in board.watchers)
    timers = live_timers(match)
    assert len(timers) == match.clock.armed
    for timer in timers:
        assert timer.due > match.clock.now
        _check_timer_owner(timer, trees)
    for body in match.colliders.live:
        assert not body.gone
    for name, pool in match.level_events.pools.items():
        running = [event for event in match.level_events.running if event.type_name() == name]
        assert len(pool.free) + len(running) == pool.capacity


def _check_unit(match, unit):
    assert not unit.gone
    assert 0 <= unit.health <= unit.max_health()
    assert unit.alive == (unit.health > 0)
    assert all(math.isfinite(stat) for stat in unit.stats)
    for amount, resource in zip(unit.resources, match.pack.stats.resources, strict=True):
        assert 0 <= amount <= max(0, unit.stats[resource.max_stat])
    assert unit.owner is None or not unit.owner.gone
    assert all(buff.live and buff.holder is unit and buff.stacks > 0 for buff in unit.buffs.live)
    copies = [buff.definition for buff in unit.buffs.live if buff.is_item]
    assert sorted(unit.items) == sorted(each.id for each in copies)
    actives = {f"item:{each.id}" for each in copies if each.item.active is not None}
    castable = {slot for slot in unit.skills.slots if slot.startswith("item:")}
    assert castable == (actives if unit.clone_of is None else set())
    if not unit.alive:
        assert not unit.skills.casts
        assert not unit.ai_trees
    if unit.alive and unit.attachment is None and (unit.motion is None or unit.motion.kind == WALK):
        _check_outside_walls(match.terrain, unit)


def _check_outside_walls(terrain, unit):
    """A unit stays under a raised wall only while the walls leave it no way out."""
    at = unit.position()
    assert terrain.ground.is_walkable(at.x, at.y, unit.clearance), at
    over = [wall for wall in terrain.obstacles if wall.obstructs(at, at, unit.clearance)]
    assert not over or any(way_out(terrain, wall, at, unit.clearance) is None for wall in over), at


def _check_timer_owner(timer, trees):
    owner = timer.owner
    kind = type(owner).__name__
    if kind == "Tree":
        assert owner in trees
    elif kind == "Buff":
        assert owner.live
        assert not owner.holder.gone
    elif kind == "Unit":
        assert not owner.gone
    elif kind == "Skill":
        assert not owner.caster.gone
    elif kind == "Cast":
        assert owner.skill.caster.alive


# Caches that a restore may leave emptier than they were, since no result depends on them.
_SIGHT_CACHES = ("last_viewer", "sighted_x", "sighted_y", "viewer_x", "viewer_y")
_SOFT_CACHES = {
    "Match": {
        "cascade",
        "deaths",
        "cycle_breaker",
        "grid",
        "vision",
        "mesh_views",
        "changed",
        "keys_revision",
        "_events",
        "team_ids",
    },
    "Cast": {"began_tick", "rewind_ticks"},  # read only on the tick that sets them
    "Roster": {"_unsorted", "life_changes", "_last_stats"},
    "WaitUntilDead": {"_life_changes"},
    "SolidBodies": {"_index"},
    "Rng": {"_tick", "_repeats"},
    "Clock": {"_buckets", "_cancelled"},
    "RuntimeTreeManager": {"signal_mask"},
    "LevelEventCenter": {"pools", "_instants"},
    "Shape": {"_polygon"},
    "Obstacle": {"polygon", "wall_index"},
    "Unit": {"changed", *_SIGHT_CACHES},
    "Collider": {"changed", *_SIGHT_CACHES, "place_known_to", "_filter"},
    "Projectile": {"changed", *_SIGHT_CACHES, "_filter"},
}


def assert_same_state(original, restored):
    """Compare attribute by attribute, apart from the snapshot's own code and its `UNSAVED`."""
    twins = {}
    pending = [
        (original, restored, "match"),
        (live_timers(original), live_timers(restored), "timers"),
    ]
    while pending:
        left, right, path = pending.pop()
        if isinstance(left, State):
            assert type(left) is type(right), path
            if left not in twins:
                skipped = _SOFT_CACHES.get(type(left).__name__, ())
                names = [name for name in attribute_names(left) if name not in skipped]
                pending += [(getattr(left, n), getattr(right, n), f"{path}.{n}") for n in names]
            assert twins.setdefault(left, right) is right, path
        elif isinstance(left, list | dict):
            assert len(left) == len(right), path
            keys = left if isinstance(left, dict) else range(len(left))
            pending += [(left[key], right[key], f"{path}[{key!r}]") for key in keys]
        elif isinstance(left, Definition):
            assert left is right, path
        else:
            assert left == right, path
            assert not isinstance(left, Point) or isinstance(right, Point), path
