"""The buffs that one unit holds, and the questions asked of them all."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, cast, final

from sim.combat.blow import INTERCEPTED, Blow
from sim.combat.buff import NEVER, Buff
from sim.core.errors import ContentFault
from sim.core.state import State
from sim.units.entity import HEALTH_CHANGED
from sim.units.stats import StatSheet

if TYPE_CHECKING:
    from sim.combat.buff_definition import BuffDefinition
    from sim.match import Match
    from sim.trees.signals import Signal
    from sim.units.unit import Unit


@final
class BuffList(State):
    UNSAVED: ClassVar[tuple[str, ...]] = ("heard_builtins", "intercepts", "_has_shields")

    def __init__(self, match: Match) -> None:
        self.match = match
        self.unit: Unit | None = None
        # Oldest first. Replaced and never changed, so a loop over it may add and remove buffs.
        self.live: list[Buff] = []
        # When a skill's hit was last cancelled, and whose it was.
        self.warded_tick = -1
        self.warded_caster_id = 0
        self.heard_builtins = 0
        self.intercepts = 0
        self._has_shields = False

    def attach(self, buff: Buff) -> None:
        self.live = [*self.live, buff]
        self.rebuild()

    def detach(self, buff: Buff) -> None:
        self.live = [other for other in self.live if other is not buff]
        self.rebuild()
        if buff.definition.shield_slots:
            buff.unit().touch(HEALTH_CHANGED)

    def rebuild(self) -> None:
        self.heard_builtins = 0
        self.intercepts = 0
        self._has_shields = False
        for buff in self.live:
            self.heard_builtins |= buff.definition.heard_builtins
            self.intercepts |= buff.definition.intercepts
            self._has_shields = self._has_shields or len(buff.definition.shield_slots) > 0

    def find(self, definition: BuffDefinition, caster: Unit | None) -> Buff | None:
        """The instance that an application by `caster` would stack on."""
        for buff in self.live:
            if buff.definition is definition:
                if buff.caster is caster or not definition.per_caster:
                    return buff
        return None

    def is_immune_to(self, tags: list[str]) -> bool:
        for buff in self.live:
            for tag in buff.definition.immunities:
                if tag in tags:
                    return True
        return False

    def source_of(self, state: int) -> Unit | None:
        """The caster of the newest buff that binds `state`."""
        for buff in reversed(self.live):
            if buff.definition.states & state != 0:
                return buff.caster
        return None

    def stat_sheet(self) -> StatSheet:
        sheet = StatSheet(len(self.match.pack.stats.names))
        for buff in self.live:
            if buff.definition.changes_stats and not buff.evaluating:
                sheet.states |= buff.definition.states
                for effect in buff.definition.effects:
                    effect.contribute(buff, sheet)
        return sheet

    def reevaluate_permanent(self) -> None:
        """A level or a rank was gained. Buffs with a duration keep the amounts they came with."""
        for buff in self.live:
            if buff.duration >= NEVER:
                buff.evaluate(False)

    def hear(self, signal: Signal) -> None:
        self.prevents_death(signal)

    def prevents_death(self, signal: Signal) -> bool:
        """Let each listener hear `signal`, until one prevents the death that it warns of."""
        tracer = self.match.tracer
        for buff in self.live:
            if not buff.definition.listens:
                continue
            for effect in buff.definition.effects:
                prevents = False
                if tracer is not None:
                    tracer.on_effect(buff, effect)
                try:
                    prevents = buff.live and effect.hear(buff, signal)
                except ContentFault as fault:
                    self.match.report_fault(effect, fault)
                if tracer is not None:
                    tracer.on_effect_done()
                if prevents:
                    return True
        return False

    def intercept(self, blow: Blow, of: int, outgoing: bool) -> None:
        if self.intercepts & of == 0:
            return
        tracer = self.match.tracer
        for buff in self.live:
            if buff.definition.intercepts & of == 0:
                continue
            for effect in buff.definition.effects:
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
        total = 0.0
        for buff in self.live:
            for slot in buff.definition.shield_slots:
                total += cast(float, buff.slots[slot])
        return total

    def absorb(self, amount: float) -> float:
        """Drain shields, the soonest to expire first, and tell how much they took."""
        if not self._has_shields:
            return 0.0
        left = amount
        for _, at in sorted([(buff.expires(), at) for at, buff in enumerate(self.live)]):
            buff = self.live[at]
            for slot in buff.definition.shield_slots:
                held = cast(float, buff.slots[slot])
                taken = min(held, left)
                buff.slots[slot] = held - taken
                left -= taken
                if self.match.tracer is not None:
                    self.match.tracer.on_shield(buff, held, taken)
        if left < amount:
            cast("Unit", self.unit).touch(HEALTH_CHANGED)
        return amount - left

    def remove_mortal(self) -> None:
        for buff in self.live:
            if not (buff.innate or buff.definition.survives_death):
                buff.remove("died")

    def clear(self) -> None:
        for buff in self.live:
            buff.remove("gone")
