"""Defines the level actions that spawn, revive and convert units, and wait on them."""

from __future__ import annotations

from typing import Any

from content.fields.computed import ComputedList, ComputedUnit
from content.fields.keys import KeyName, UnitKeyValues
from content.fields.kinds import Number, Position, RegionName, Units, Word
from content.nodes.base import LevelActionScheme
from sim.core.limits import MAX_TEAM
from sim.nodes.level import units

_NEEDS = ("all", "any")


class Spawn(LevelActionScheme):
    """Base of the level actions that spawn units."""

    team = Number("0 is neutral.", low=0, high=MAX_TEAM)
    at = Position("Where. Nobody lands in a wall.")
    level = Number("Their level.", 1, low=1, high=1000)
    with_ = UnitKeyValues("Values for their unit keys.")
    key = KeyName("Gets the new units.", "units", "unit").optional()

    def arguments(self) -> dict[str, Any]:
        arguments = self.exported()
        arguments["arguments"] = arguments.pop("with_")
        return arguments


class SpawnUnits(Spawn, type="spawn_units", runtime=units.SpawnUnits):
    """Spawns units of one kind. In a level with `crowding`, they step apart."""

    unit = ComputedUnit("What to spawn.")
    count = Number("How many.", 1, low=0)


class SpawnWave(Spawn, type="spawn_wave", runtime=units.SpawnWave):
    """Spawns a column of units, whose front is the point `at`."""

    units = ComputedList(ComputedUnit(), "What to spawn, front first.", at_least=1)
    toward = Position("What the column faces; by default east.").optional()
    spacing = Number("Between one and the next.", 120, low=0)


class Revive(LevelActionScheme, type="revive", runtime=units.Revive):
    """Brings dead units back, if their corpses were kept, with full resources."""

    units = Units("Whom. The living are left as they are.")
    at = Position("Where; by default where they fell.").optional()
    health_percent = Number("1 is full health.", 1, low=0, high=1)


class ChangeTeam(LevelActionScheme, type="change_team", runtime=units.ChangeTeam):
    """Moves units to another team, with their summons and their seats. They drop their orders."""

    units = Units("Whom.")
    team = Number("0 is neutral.", low=0, high=MAX_TEAM)


class WaitUntilDead(LevelActionScheme, type="wait_until_dead", runtime=units.WaitUntilDead):
    """Succeeds when a group is dead or gone."""

    units = Units("The group, read once at the start.")
    need = Word(_NEEDS, "Whether all must be dead, or one.", "all")


class WaitForRegion(LevelActionScheme, type="wait_for_region", runtime=units.WaitForRegion):
    """Succeeds when living units are inside a region, or outside it."""

    units = Units("Who counts, read on every tick.", "players()")
    region = RegionName("One of the level's regions.")
    until = Word(("entered", "left"), "Inside, or outside.", "entered")
    need = Word(_NEEDS, "Whether it takes all the living, or one.", "any")
    key = KeyName("Gets those who are there.", "units", "unit").optional()
