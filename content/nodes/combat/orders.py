"""Defines the nodes that give a unit the orders that a player would."""

from __future__ import annotations

from typing import Any

from content.fields.kinds import Flag, ListOf, Number, OneUnit, Position, Positions, Vector
from content.fields.references import CastSlot, SlotName
from content.nodes.combat.base import Order
from sim.nodes.combat import orders

_FIGHT_HELP = "Whether it attacks the enemies that it meets."


class MoveTo(Order, type="move_to", runtime=orders.MoveTo):
    """Walks to a point. Fails if there is no way, or if another order takes over."""

    to = Position("Where. A point in a wall means the nearest free one.")
    fight = Flag(_FIGHT_HELP, False)


class MoveAlong(Order, type="move_along", runtime=orders.MoveAlong):
    """Walks a route to its end, joining it at the nearest stretch."""

    route = Positions('Its points, such as `route("north")`.')
    fight = Flag(_FIGHT_HELP, False)
    from_start = Flag("Whether it first walks to the first point.", False)


class Chase(Order, type="chase", runtime=orders.Chase):
    """Follows a unit until it is near. Fails if that dies or goes out of sight."""

    target = OneUnit("Whom.")
    within = Number("How near, between centres.", low=1)


class Attack(Order, type="attack", runtime=orders.Attack):
    """Chases and attacks. Succeeds when the target dies, and fails if it can't be attacked."""

    target = OneUnit("Whom.")


class Cast(Order, type="cast", runtime=orders.CastSkill):
    """Casts a skill. Succeeds once that is committed, and fails if it is refused."""

    slot = CastSlot("Which; `item:ID` for an item's active.")
    target = OneUnit("At whom.").optional()
    toward = Position("Or: where.").optional()
    second = Position("With `aim: vector`: the second point.").optional()
    approach = Flag("Whether it first walks into range.", False)


class Release(Order, type="release", runtime=orders.Release):
    """Lets go of the key that cast a skill, so that the unit hears `released`."""

    slot = CastSlot("Which.")


class Steer(Order, type="steer", runtime=orders.Steer):
    """Sets the unit walking one way, along any walls, until another order. Succeeds at once."""

    direction = Vector("A vector of any length. `[0, 0]` stops.").optional()
    toward = Position("Or: a point that lies that way. The unit walks on past it.").optional()

    def arguments(self) -> dict[str, Any]:
        self.need_one_of("direction", "toward")
        return {
            "unit": self.unit,
            "way": self.direction or self.toward,
            "is_point": self.has("toward"),
        }


class Stop(Order, type="stop", runtime=orders.Stop):
    """Drops the unit's order."""


class Learn(Order, type="learn", runtime=orders.Learn):
    """Spends a skill point on the first slot that can take it. Fails if none can."""

    slots = ListOf(SlotName(), "In order of preference.", at_least=1)
