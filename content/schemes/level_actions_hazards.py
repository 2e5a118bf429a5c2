"""Level actions that hurt or hinder: bullets, the poison circle and gates."""

from __future__ import annotations

from typing import Any

from content.schemes.fields import (
    Flag,
    ListOf,
    Number,
    OneUnit,
    Part,
    Position,
    RegionName,
    Text,
)
from content.schemes.nodes import LevelActionScheme, TreeField
from content.schemes.scheme import Scheme
from sim.combat.collider import ColliderDefinition
from sim.core.limits import MAX_COLLIDERS, MAX_TEAM
from sim.level.actions import bullets, gates, poison_circle


class FireBullet(LevelActionScheme, type="fire_bullet", runtime=bullets.FireBullet):
    """Fires bullets, which hit units of other teams in path order. Succeeds at once."""

    from_ = Position("Where they start.", "holder")
    toward = Position("Their direction, and no more: they fly their whole range.").optional()
    target = OneUnit("Or: the unit that they home on. They hit those in the way too.").optional()
    team = Number("By default the caster's, or else 0.", low=0, high=MAX_TEAM).optional()
    speed = Number("Centimetres a second.", low=1)
    range = Number("How far they fly. Homing ones need none.", low=0).optional()
    radius = Number("Half a bullet's width.", 0, low=0)
    count = Number("How many.", 1, low=0, high=MAX_COLLIDERS)
    spread_deg = Number(
        "The whole fan, from first to last. 360 is an even ring.", 0, low=0, high=360
    )
    pierce = Flag("Whether a bullet flies on after a hit.", False)
    stops_at_walls = Flag("Whether walls and closed gates end them.", False)
    name = Text("What clients know them by.", "bullet")
    on_hit = TreeField("Runs for each unit hit, as `target`.", "holder", "target").optional()

    def arguments(self) -> dict[str, Any]:
        self.need_one_of("toward", "target")
        if self.range is None and self.target is None:
            self.site.refuse("a bullet that doesn't home needs a `range`")
        body = ColliderDefinition(self.name)
        self.site.register(body, "#body")
        body.tags = ["bullet"]
        body.stops_at_walls = self.stops_at_walls
        body.on_hit = self.on_hit
        return {**self.exported(), "body": body}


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


class CloseGate(LevelActionScheme, type="close_gate", runtime=gates.ClosedGate):
    """Makes a region a wall until `open_gate`, and succeeds at once. Walkers find new paths."""

    region = RegionName("One of the level's regions. Who stands in it is set beside it.")


class OpenGate(LevelActionScheme, type="open_gate", runtime=gates.OpenGate):
    """Undoes `close_gate`. A gate that is open stays so."""

    region = RegionName("One of the level's regions.")
