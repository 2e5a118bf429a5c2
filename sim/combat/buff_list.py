"""Defines `BuffList`, the buffs that one unit holds."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, cast, final

from sim.combat.blow import INTERCEPTED, Blow
from sim.combat.buff import NEVER, Buff
from sim.core.errors import ContentFault
from sim.core.state import EMPTY_LIST, State
from sim.model.entity import HEALTH_CHANGED, STATS_CHANGED
from sim.model.stats import StatSheet

if TYPE_CHECKING:
    from sim.combat.buff_definition import BuffDefinition, Effect
    from sim.match import Match
    from sim.model.signals import Signal
    from sim.units.unit import Unit


@final
class BuffList(State):
    """Holds one unit's buffs, and answers the questions that concern them all."""

    UNSAVED: ClassVar[tuple[str, ...]] = ("signal_mask", "intercepts", "_has_shields")

    def __init__(self, match: Match) -> None:
        self.match = match
        self.unit: Unit | None = None
        # Oldest first. Replaced and never changed, so a loop over it may add and remove buffs.
        self.live: list[Buff] = EMPTY_LIST
        # When a skill's hit was last cancelled, and whose it was.
        self.spell_block_tick = -1
        self.spell_block_caster_id = 0
        self.signal_mask = 0
        self.intercepts = 0
        self._has_shields = False

    def attach(self, buff: Buff) -> None:
        self.live = [*self.live, buff]
        if buff.definition.unique_names:
            self.rebuild()
        else:
            self._summarize()

    def detach(self, buff: Buff) -> list[tuple[Buff, list[Effect]]]:
        """Take a buff off. Return those in which more effects act now, with their former ones."""
        self.live = [other for other in self.live if other is not buff] or EMPTY_LIST
        if buff.definition.shield_slots:
            buff.unit().mark_changed(HEALTH_CHANGED)
        if not buff.definition.unique_names or buff.unit().gone:
            self._summarize()
            return []
        before = [(other, other.acting.effects) for other in self.live]
        self.rebuild()
        return [each for each in before if len(each[0].acting.effects) > len(each[1])]

    def rebuild(self) -> None:
        taken: list[str] = []
        for buff in self.live:
            if buff.definition.unique_names:
                buff.acting = buff.definition.effects_without(taken)
                taken.extend([name for name in buff.definition.unique_names if name not in taken])
            if buff.is_copy:
                buff.acting = buff.definition.modifiers_among(buff.acting)
        self._summarize()

    def _summarize(self) -> None:
        self.signal_mask = 0
        self.intercepts = 0
        self._has_shields = False
        for buff in self.live:
            self.signal_mask |= buff.definition.signal_mask
            self.intercepts |= buff.definition.intercepts
            self._has_shields = self._has_shields or len(buff.definition.shield_slots) > 0

    def find(self, definition: BuffDefinition, caster: Unit | None) -> Buff | None:
        """Find the instance that an application by `caster` would stack on."""
        for buff in self.live:
            if buff.definition is definition:
                if buff.caster is caster or not definition.per_caster:
                    return buff
        return None

    def newest_item(self, definition: BuffDefinition) -> Buff | None:
        """Find the buff of the copy of an item that the unit got last."""
        for buff in reversed(self.live):
            if buff.is_item and buff.definition is definition:
                return buff
        return None

    def forget_item(self, definition: BuffDefinition) -> None:
        """Strike one copy off the unit's items, and with the last copy its active."""
        unit = cast("Unit", self.unit)
        items = unit.items
        del items[len(items) - 1 - items[::-1].index(definition.id)]
        unit.mark_changed(STATS_CHANGED)
        if definition.id not in items:
            unit.skills.remove_active(definition)

    def slots_taken_by(self, items: list[str]) -> int:
        """Count the inventory slots that these copies of items take."""
        buffs = self.match.pack.buffs
        used = 0
        for id in dict.fromkeys(items):
            used += buffs[id].item.slots_for(items.count(id))
        return used

    def is_immune_to(self, tags: list[str]) -> bool:
        for buff in self.live:
            for tag in buff.acting.immunities:
                if tag in tags:
                    return True
            for slot in buff.acting.immunity_slots:
                if any(tag in tags for tag in cast(list[str], buff.slots[slot] or [])):
                    return True
        return False

    def source_of(self, state: int) -> Unit | None:
        """Return the caster of the newest buff that binds `state`."""
        for buff in reversed(self.live):
            if buff.acting.states & state != 0:
                return buff.caster
        return None

    def stat_sheet(self) -> StatSheet:
        """Add up what the live buffs contribute to stats and states."""
        sheet = StatSheet(len(self.match.pack.stats.names))
        for buff in self.live:
            if buff.definition.changes_stats and not buff.evaluating:
                sheet.states |= buff.acting.states
                for effect in buff.acting.effects:
                    effect.contribute(buff, sheet)
        return sheet

    def reevaluate_permanent(self) -> None:
        """Evaluate the permanent buffs again, after a level or a rank was gained.

        Buffs with a duration keep the amounts that they came with.
        """
        for buff in self.live:
            if buff.duration >= NEVER:
                buff.evaluate(False)

    def receive_signal(self, signal: Signal) -> None:
        self.prevents_death(signal)

    def prevents_death(self, signal: Signal) -> bool:
        """Pass `signal` to each listener, and tell whether one prevents the death it warns of."""
        tracer = self.match.tracer
        for buff in self.live:
            if not buff.definition.listens:
                continue
            for effect in buff.acting.effects:
                prevents = False
                if tracer is not None:
                    tracer.on_effect(buff, effect)
                try:
                    prevents = buff.live and effect.receive_signal(buff, signal)
                except ContentFault as fault:
                    self.match.report_fault(effect, fault)
                if tracer is not None:
                    tracer.on_effect_done()
                if prevents:
                    return True
        return False

    def intercept(self, blow: Blow, of: int, outgoing: bool) -> None:
        """Let each effect that intercepts blows of kind `of` change or cancel `blow`."""
        if self.intercepts & of == 0:
            return
        tracer = self.match.tracer
        for buff in self.live:
            if buff.definition.intercepts & of == 0:
                continue
            for effect in buff.acting.effects:
                if tracer is not None:
                    tracer.on_effect(buff, effect)
                try:
                    if buff.live and not blow.cancelled:
                        effect.intercept(buff, blow, of, outgoing)
                except ContentFault as fault:
                    self.match.report_fault(effect, fault)
                if tracer is not None:
                    tracer.on_blow(blow, INTERCEPTED, [])
                    tracer.on_effect_done()

    def shield(self) -> float:
        """Return the total of the unit's shields."""
        total = 0.0
        for buff in self.live:
            for slot in buff.acting.shield_slots:
                total += cast(float, buff.slots[slot])
        return total

    def absorb(self, amount: float) -> float:
        """Drain shields, the soonest to expire first, and tell how much they took."""
        if not self._has_shields:
            return 0.0
        left = amount
        for _, at in sorted([(buff.expires(), at) for at, buff in enumerate(self.live)]):
            buff = self.live[at]
            for slot in buff.acting.shield_slots:
                held = cast(float, buff.slots[slot])
                taken = min(held, left)
                buff.slots[slot] = held - taken
                left -= taken
                if self.match.tracer is not None:
                    self.match.tracer.on_shield(buff, held, taken)
        if left < amount:
            cast("Unit", self.unit).mark_changed(HEALTH_CHANGED)
        return amount - left

    def remove_on_death(self) -> None:
        """Remove the buffs that end when their holder dies."""
        for buff in self.live:
            if not (buff.innate or buff.definition.survives_death):
                buff.remove("died")

    def clear(self) -> None:
        for buff in self.live:
            buff.remove("gone")
