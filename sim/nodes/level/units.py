"""Implements the level actions that spawn, revive and convert units, and wait on them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from sim.core.geometry import EAST, direction, shifted
from sim.core.limits import MAX_UNITS
from sim.expressions.base import Expr
from sim.expressions.ids import unit_kind_of, unit_kinds_of
from sim.level.event import LevelAction
from sim.model.entity import STATS_CHANGED
from sim.model.unit_definition import Placement, UnitDefinition
from sim.nodes.arguments import key_values, team_of
from sim.nodes.level.base import TypedInstantEvent, TypedTickEvent, living_units, present_units
from sim.trees.blackboard import Assignment, Key
from sim.trees.node import RUNNING, SUCCESS
from sim.trees.tree import Tree

if TYPE_CHECKING:
    from sim.match import Match
    from sim.units.unit import Unit


@dataclass
class SpawnFields:
    """Holds the fields that `spawn_units` and `spawn_wave` share."""

    team: Expr
    at: Expr
    level: Expr
    arguments: list[Assignment]
    key: Key | None


def _placement(fields: SpawnFields, tree: Tree, definition: UnitDefinition) -> Placement:
    placement = Placement(definition, team_of(fields.team, tree), fields.at.point(tree))
    placement.level = max(1, int(fields.level.number(tree)))
    placement.keys = key_values(fields.arguments, tree)
    return placement


def _store(key: Key | None, tree: Tree, units: list[Unit]) -> None:
    """Write the units to `key`: all of them to a list, or the first to a unit."""
    if key is not None:
        first = units[0] if units else None
        key.write(tree, first if key.type_name == "unit" else units)


@dataclass
class SpawnUnitsFields(SpawnFields):
    """Holds the fields of `spawn_units`."""

    unit: Expr
    count: Expr


class SpawnUnits(TypedInstantEvent):
    """Spawns units of one kind. In a level with `crowding`, they step apart."""

    FIELDS: ClassVar[Any] = SpawnUnitsFields

    def run(self, fields: SpawnUnitsFields, tree: Tree, action: LevelAction) -> bool:
        placement = _placement(fields, tree, unit_kind_of(fields.unit, tree))
        count = min(int(fields.count.number(tree)), MAX_UNITS + 1)
        _store(fields.key, tree, [self.match.roster.spawn(placement, action) for _ in range(count)])
        return True


@dataclass
class SpawnWaveFields(SpawnFields):
    """Holds the fields of `spawn_wave`."""

    units: Expr
    toward: Expr | None
    spacing: Expr


class SpawnWave(TypedInstantEvent):
    """Spawns a column of units, the first at `at` and the rest behind it, up to any wall."""

    FIELDS: ClassVar[Any] = SpawnWaveFields

    def run(self, fields: SpawnWaveFields, tree: Tree, action: LevelAction) -> bool:
        at = fields.at.point(tree)
        heading = (
            direction(at, fields.toward.point(tree), EAST) if fields.toward is not None else EAST
        )
        spacing = fields.spacing.number(tree)
        terrain = self.match.terrain
        spawned: list[Unit] = []
        for definition in unit_kinds_of(fields.units, tree):
            placement = _placement(fields, tree, definition)
            placement.at = shifted(at, heading, -spacing * len(spawned))
            if terrain.divides(at, placement.at):
                head = terrain.nearest_walkable(at, definition.clearance)
                placement.at = terrain.last_clear_point(head, placement.at, definition.clearance)
            spawned.append(self.match.roster.spawn(placement, action))
            spawned[-1].facing = heading
        _store(fields.key, tree, spawned)
        return True


@dataclass
class ReviveFields:
    """Holds the fields of `revive`."""

    units: Expr
    at: Expr | None
    health_percent: Expr


class Revive(TypedInstantEvent):
    """Brings dead units back, if their corpses were kept, with full resources."""

    FIELDS: ClassVar[Any] = ReviveFields

    def run(self, fields: ReviveFields, tree: Tree, action: LevelAction) -> bool:
        at = fields.at.point(tree) if fields.at is not None else None
        share = fields.health_percent.number(tree)
        for unit in present_units(fields.units, tree):
            self.match.deaths.revive(unit, at, share)
        return True


@dataclass
class ChangeTeamFields:
    """Holds the fields of `change_team`."""

    units: Expr
    team: Expr


class ChangeTeam(TypedInstantEvent):
    """Moves units to another team, with their summons and their seats. They drop their orders."""

    FIELDS: ClassVar[Any] = ChangeTeamFields

    def run(self, fields: ChangeTeamFields, tree: Tree, action: LevelAction) -> bool:
        team = team_of(fields.team, tree)
        pending = present_units(fields.units, tree)
        while pending:
            unit = pending.pop(0)
            if unit.team != team:
                self._move_to_team(unit, team)
                pending.extend(unit.summons)
        return True

    def _move_to_team(self, unit: Unit, team: int) -> None:
        match = self.match
        unit.orders.stop()
        match.grid.remove(unit)
        unit.team = team
        if unit.alive:
            match.grid.add(unit)
        unit.mark_changed(STATS_CHANGED)
        match.vision.update_new_entity(unit)
        if unit.is_disguised:
            match.team_ids.rename(unit)
        for seat in match.seats:
            if seat.hero is unit:
                seat.team = team
                match.team_ids.add_team(team)
                # The new team has not yet been told of the hero's owner-only buffs.
                match.team_ids.reported_buffs.extend(unit.buffs.live)
                seat.announce(unit)


@dataclass
class WaitUntilDeadFields:
    """Holds the fields of `wait_until_dead`."""

    units: Expr
    need: str


class WaitUntilDead(TypedTickEvent):
    """Succeeds when a group is dead or gone."""

    FIELDS: ClassVar[Any] = WaitUntilDeadFields
    UNSAVED: ClassVar[tuple[str, ...]] = ("_life_changes",)

    def __init__(self, match: Match) -> None:
        super().__init__(match)
        self.units: list[Unit] = []
        self.needs_all = True
        self._life_changes = -1  # the roster's, when the units were last looked at

    def advance(self) -> int:
        if self._life_changes == self.match.roster.life_changes:
            return RUNNING
        self._life_changes = self.match.roster.life_changes
        return super().advance()

    def start(self, fields: WaitUntilDeadFields, tree: Tree) -> int:
        self.units = fields.units.units(tree)
        self.needs_all = fields.need == "all"
        return self.update(fields, tree)

    def update(self, fields: WaitUntilDeadFields, tree: Tree) -> int:
        for unit in self.units:
            if unit.alive == self.needs_all:
                return RUNNING if self.needs_all else SUCCESS
        return SUCCESS if self.needs_all or not self.units else RUNNING


@dataclass
class WaitForRegionFields:
    """Holds the fields of `wait_for_region`."""

    units: Expr
    region: Expr
    until: str
    need: str
    key: Key | None


class WaitForRegion(TypedTickEvent):
    """Waits until living units are inside a region, or outside it.

    `units` is read on each tick, so it can follow those who join or spawn later.
    """

    FIELDS: ClassVar[Any] = WaitForRegionFields

    def start(self, fields: WaitForRegionFields, tree: Tree) -> int:
        region = self.match.level.region(fields.region.text(tree))
        wants_inside = fields.until == "entered"
        living = living_units(fields.units, tree)
        for unit in living:
            unit.sync_position()  # so that an arrival counts on its own tick
        there = [unit for unit in living if region.contains(unit.x, unit.y) == wants_inside]
        if not there or (fields.need == "all" and len(there) < len(living)):
            return RUNNING
        _store(fields.key, tree, there)
        return SUCCESS

    def update(self, fields: WaitForRegionFields, tree: Tree) -> int:
        return self.start(fields, tree)
