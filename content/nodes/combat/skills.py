"""Defines the nodes that act on a unit's skills."""

from __future__ import annotations

from typing import Any

from content.fields.computed import ComputedSkill
from content.fields.kinds import Flag, ListOf, Number, OneUnit, Position
from content.fields.references import CastSlot, SlotName
from content.nodes.combat.base import Combat, Targeted
from sim.nodes.combat import skills


class ChangeCooldown(Targeted, type="change_cooldown", runtime=skills.ChangeCooldown):
    """Sets the time left to `left * scale + add_ms`, of the cooldown and of a recharge."""

    slots = ListOf(CastSlot(), "Which skills; `item:ID` for an active.", at_least=1)
    scale = Number("0 resets it.", 1, low=0)
    add_ms = Number("Negative shortens it.", 0)


class AllowRecast(Combat, type="allow_recast", runtime=skills.AllowRecast):
    """Lets the caster cast this skill once more, free. Fails if it no longer has the skill."""

    window_ms = Number("How long the offer stands.", low=0)


class TriggerSkill(Combat, type="trigger_skill", runtime=skills.TriggerSkill):
    """Runs a learned skill at once, with no cost, cooldown, range or lock. Fails on a bad aim."""

    unit = OneUnit("Whose skill. Its orders and other casts go on.", "caster")
    slot = CastSlot("Which; `item:ID` for an item's active.")
    target = OneUnit("At whom.").optional()
    toward = Position("Or: where.").optional()
    second = Position("With `aim: vector`: the second point.").optional()


class GrantSkill(Combat, type="grant_skill", runtime=skills.GrantSkill):
    """Lays a skill over a slot. The cooldown of the one beneath runs on."""

    target = OneUnit("Who gets it.", "caster")
    slot = SlotName("Where.")
    skill = ComputedSkill("The skill.").optional()
    stolen_from = OneUnit(
        "Or: that unit's own skill in the slot, as its `stolen` variant."
    ).optional()
    rank = Number("By default, the rank of the skill beneath.", low=1).optional()
    duration_ms = Number("By default, until it is revoked.", low=0).optional()
    casts = Number("It goes after so many casts, with their recasts.", low=1).optional()
    free = Flag("Whether it costs nothing.", False)
    keep = Flag(
        "Whether its cooldown, charges and rank last until it is granted in this slot again.", False
    )
    learnable = Flag("With `keep`: whether skill points go to it, not to the one beneath.", False)

    def arguments(self) -> dict[str, Any]:
        self.need_one_of("skill", "stolen_from")
        if self.keep and self.skill is None:
            self.site.refuse("`keep` goes with `skill`", self.mark_of("keep"))
        if self.learnable and not self.keep:
            self.site.refuse("`learnable` needs `keep: true`", self.mark_of("learnable"))
        return self.exported()


class RevokeSkill(Targeted, type="revoke_skill", runtime=skills.RevokeSkill):
    """Takes away the skill that is in a slot, and uncovers any beneath it."""

    slot = SlotName("Where.")
    end_casts = Flag("Whether its running casts are aborted.", True)


class EndLock(Combat, type="end_lock", runtime=skills.EndLock):
    """Frees the caster before this skill's `lock_ms` is up. The cast goes on, uninterruptible."""


class Interrupt(Targeted, type="interrupt", runtime=skills.Interrupt):
    """Aborts the casts that are within their `lock_ms`."""
