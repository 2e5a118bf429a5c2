"""Defines the effects that hold for as long as their buff is on."""

from __future__ import annotations

from typing import Any

from content.fields.computed import ComputedBuff, ComputedList
from content.fields.kinds import ComputedText, Flag, ListOf, Number, OneUnit, Test, Word
from content.fields.references import SlotName, StateName, StatName
from content.nodes.base import EffectScheme
from content.nodes.combat.base import CUE_KINDS
from sim.combat.buff_definition import Effect
from sim.nodes.effects import modifiers


class ModifyStat(EffectScheme, type="modify_stat", runtime=modifiers.ModifyStat):
    """Changes a stat. It is read again when `stacks` changes, and not multiplied by it."""

    stat = StatName("Which.")
    add = Number("Added to the base.", 0)
    percent = Number("0.1 is 10% more.", 0)
    set = Number("The total, whatever adds, percents and slows say. The newest wins.").optional()

    def build(self) -> Effect:
        if self.set is None:
            return modifiers.ModifyStat(self.stat, self.add, self.percent)
        if self.has("add") or self.has("percent"):
            self.site.refuse("`set` gives the whole stat, so it cannot go with `add` or `percent`")
        return modifiers.SetStat(self.stat, self.set)


class Slow(EffectScheme, type="slow", runtime=modifiers.Slow):
    """Lowers move speed. By the default rules, only the strongest of several slows acts."""

    percent = Number("0.4 is 40% slower.", low=0, high=1)


class BindState(EffectScheme, type="bind_state", runtime=modifiers.BindState):
    """Gives the holder a state."""

    state = StateName("Which.")

    def arguments(self) -> dict[str, Any]:
        rules = self.site.catalog.pack.rules
        bit = rules.states[self.state]
        return {"state": self.state, "bit": bit, "is_control": bit & rules.control != 0}


class Immunity(EffectScheme, type="immunity", runtime=modifiers.Immunity):
    """Keeps off new buffs that have one of the tags, and damage with one as its tag or school."""

    tags = ComputedList(
        ComputedText(), "A buff's own tags, or its states, or `slow`, or `control`.", at_least=1
    )


class RefreshBuff(EffectScheme, type="refresh_buff", runtime=modifiers.RefreshBuff):
    """On each application, restarts the duration of another buff from the same caster."""

    buff = ComputedBuff("Which.")


class Borrow(EffectScheme, type="borrow", runtime=modifiers.Borrow):
    """Gives the holder another unit's skills, at that unit's ranks. Their casts end with it."""

    source = OneUnit("From whom; usually a key of the buff.")
    slots = ListOf(SlotName(), "Which skills.", [])
    base_stats = Flag("Its base stats and its attack too, at the same share of health.", False)
    free = Flag("Whether the skills cost nothing.", True)


class Cue(EffectScheme, type="cue", runtime=modifiers.Cue):
    """Has clients show or play something for as long as the buff is on."""

    kind = Word(CUE_KINDS, "What it is.", "effect")
    name = ComputedText("What the client knows it by.")
    when = Test("Judged by the client whenever `stacks` changes.").optional()

    def unique_name(self) -> str:
        if self.unique is not None:
            message = "a cue can't be `unique`: clients play it, and may not know the other buffs"
            self.site.refuse(message, self.mark_of("unique"))
        return ""
