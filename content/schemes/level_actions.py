"""Level actions."""

from __future__ import annotations

from typing import Any

from content.schemes.fields import (
    ComputedText,
    Flag,
    KeyName,
    ListOf,
    Number,
    Part,
    Position,
    RegionName,
    Text,
    UnitId,
    UnitKeyValues,
    Units,
    Word,
)
from content.schemes.nodes import LevelActionScheme
from content.schemes.scheme import Scheme
from sim.core.limits import MAX_TEAM
from sim.level.actions import outcome, poison_circle, units

_NEEDS = ("all", "any")


class CirclePhase(Scheme):
    """One phase of a `poison_circle`: it waits, and then shrinks at an even pace."""

    label = "circle phase"
    wait_ms = Number("How long it stays as it is.", 0, low=0)
    shrink_ms = Number("How long it shrinks.", 0, low=0)
    radius = Number("Its radius at the end.", low=0)
    damage = Number("Pure damage for each pulse of this phase.", low=0)
    center = Position("Its centre at the end; by default it stays.").optional()


class PoisonCircle(LevelActionScheme, type="poison_circle", runtime=poison_circle.PoisonCircle):
    """Hurts the heroes whose centre is outside a closing circle. Succeeds after the last phase."""

    center = Position("Its first centre.")
    radius = Number("Its first radius.", low=0)
    every_ms = Number("The pulses' interval, in one rhythm across the phases.", 1000, low=1)
    phases = ListOf(Part(CirclePhase), "In order.", at_least=1)


class Spawn(LevelActionScheme):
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

    unit = UnitId("What to spawn.")
    count = Number("How many.", 1, low=0)


class SpawnWave(Spawn, type="spawn_wave", runtime=units.SpawnWave):
    """Spawns a column of units, the first at `at` and the rest behind it."""

    units = ListOf(UnitId(), "What to spawn, front first.", at_least=1)
    toward = Position("What the column faces; by default east.").optional()
    spacing = Number("Between one and the next.", 120, low=0)


class Revive(LevelActionScheme, type="revive", runtime=units.Revive):
    """Brings dead units back, if their corpses were kept, with full resources."""

    units = Units("Whom. The living are left as they are.")
    at = Position("Where; by default where they fell.").optional()
    health_percent = Number("1 is full health.", 1, low=0, high=1)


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


class GiveReward(LevelActionScheme, type="give_reward", runtime=outcome.GiveReward):
    """Gives gold and experience."""

    units = Units("To whom.")
    gold = Number("How much.", 0)
    experience = Number("How much.", 0, low=0)
    split = Flag("Whether they share it, rather than each getting it all.", False)


class Announce(LevelActionScheme, type="announce", runtime=outcome.Announce):
    """Shows a text to everyone."""

    text = ComputedText("The text.")


class EndMatch(LevelActionScheme, type="end_match", runtime=outcome.EndMatch):
    """Makes this tick the last."""

    winner = Number("The winning team; by default none.", low=0, high=MAX_TEAM).optional()
    reason = Text("For clients and results.", "finished")
