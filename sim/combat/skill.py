"""Defines `Skill`, a skill in one unit's slot."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, cast, final

from sim.combat.apply_buff import apply_buff
from sim.combat.buff import Buff
from sim.combat.skill_definition import SkillDefinition
from sim.commands import NOT_ENOUGH_RESOURCE, NOT_LEARNED, ON_COOLDOWN
from sim.core.clock import EXPIRY, ORDINARY, Timer
from sim.core.errors import ContentFault
from sim.core.limits import MAX_NUMBER
from sim.core.scope import Scope
from sim.core.state import EMPTY_LIST
from sim.expressions.base import Expr
from sim.model.entity import SKILLS_CHANGED
from sim.model.stats import HASTE
from sim.trees.tree import Tree

if TYPE_CHECKING:
    from sim.match import Match
    from sim.units.unit import Unit

_RECHARGE: Final = "recharge"


@final
class Skill(Scope):
    """Holds the rank, cooldown, charges and recasts of a skill in one unit's slot."""

    def __init__(self, match: Match, definition: SkillDefinition) -> None:
        super().__init__(match)
        self.definition = definition
        self.skill = definition
        self.rank = 0
        self.slot = ""
        self.ready_tick = 0
        self.charges = 0
        self.recharge_tick = 0
        self.recasts_left = 0
        self.recast_from = 0
        self.recast_until = -1
        # A granted skill lies over the one that was in its slot, whose cooldown runs on.
        self.covered: Skill | None = None
        self.is_granted = False
        # A kept skill is set aside when it leaves its slot, and its cooldown and charges run on.
        self.is_kept = False
        self.follows_rank = False  # whether it has the rank of the unit's own skill beneath
        self.is_learnable = False  # whether points go to it, and not to the skill beneath
        self.free = False
        self.uses_left = -1
        self._passive: Tree | None = None
        self._passive_buffs: list[Buff] = EMPTY_LIST
        self._recharge: Timer | None = None
        self._expiry: Timer | None = None

    def unit(self) -> Unit:
        return cast("Unit", self.caster)

    def amount(self, expression: Expr | None) -> float:
        """Evaluate a number of the skill's description. An absent or faulty number gives 0."""
        try:
            return 0.0 if expression is None else expression.number(self)
        except ContentFault as fault:
            self.match.report_fault(self.definition, fault)
            return 0.0

    def next_cast_amount(self, expression: Expr | None) -> float:
        """Evaluate a number of the description with the `cast_number` that a cast now would get."""
        last = self.cast_number
        self.cast_number = last + 1 if self.can_recast() else 1
        amount = self.amount(expression)
        self.cast_number = last
        return amount

    def may_target(self, unit: Unit) -> bool:
        """Tell whether a unit passes the skill's `targets`. If those are at fault, none does."""
        try:
            return self.definition.targets.read_in(self).matches(unit, self.unit().team)
        except ContentFault as fault:
            self.match.report_fault(self.definition, fault)
            return False

    def set_rank(self, rank: int) -> None:
        was_learned = self.rank > 0
        self.rank = rank
        self.unit().mark_changed(SKILLS_CHANGED)
        if not was_learned and rank > 0:
            self.charges = int(self.amount(self.definition.max_charges))
            self.start_passive()
            return
        for buff in self._passive_buffs:
            buff.rank = rank
            buff.evaluate(False)
            if buff.tree is not None:
                buff.tree.rank = rank
        if self._passive is not None:
            self._passive.rank = rank
        self._keep_recharging()

    def start_passive(self) -> None:
        unit = self.unit()
        definition = self.definition
        if definition.passive is not None:
            self._passive = unit.trees.start(definition.passive, self)
            self._passive.loops = True
            self._passive.survives_death = True
        self.apply_passive_buffs()

    def apply_passive_buffs(self) -> None:
        """Put on those of the skill's passive buffs that its unit lacks."""
        unit = self.unit()
        self._passive_buffs = [buff for buff in self._passive_buffs if buff.live] or EMPTY_LIST
        for each in self.definition.passive_buffs:
            held = unit.buffs.find(each, unit)
            if held is not None and held.innate:
                continue  # Another skill or an item gave it, so it must outlast this skill.
            buff = apply_buff(self, unit, each, innate=True)
            if buff is not None:
                self._passive_buffs = [*self._passive_buffs, buff]

    def close(self) -> None:
        """Cancel the skill's timers, and end its passive tree and buffs."""
        self.match.clock.cancel(self._recharge)
        self.suspend()

    def suspend(self) -> None:
        """End all that needs the skill to be in a slot. Its cooldown and recharge run on."""
        self.match.clock.cancel(self._expiry)
        self._expiry = None
        self.recasts_left = 0
        if self._passive is not None:
            self._passive.dispose()
            self._passive = None
        buffs = self._passive_buffs
        self._passive_buffs = EMPTY_LIST
        for buff in buffs:
            heir = self.unit().skills.with_passive_buff(buff.definition, self)
            if heir is None:
                buff.remove("removed")
            elif buff.live:
                heir._passive_buffs = [*heir._passive_buffs, buff]

    def ticks_left(self) -> int:
        """Return the ticks until the cooldown is over and a charge is in store."""
        ready = self.ready_tick
        if self._recharge is not None and self.charges < 1:
            ready = max(ready, self.recharge_tick)
        return max(0, ready - self.match.clock.now)

    def change_cooldown(self, scale: float, add_ms: float) -> None:
        """Set what is left of the cooldown, and of any recharge, to `left * scale + add_ms`."""
        clock = self.match.clock
        self.ready_tick = self._changed_tick(self.ready_tick, scale, add_ms)
        if self._recharge is not None:
            clock.cancel(self._recharge)
            self.recharge_tick = self._changed_tick(self.recharge_tick, scale, add_ms)
            if self.recharge_tick <= clock.now:
                self._gain_charge()
            else:
                self._recharge = clock.arm(self.recharge_tick, ORDINARY, self, _RECHARGE)
        self.unit().mark_changed(SKILLS_CHANGED)

    def _changed_tick(self, tick: int, scale: float, add_ms: float) -> int:
        clock = self.match.clock
        left_ms = clock.ms(max(0, tick - clock.now))
        return clock.now + clock.ticks(min(left_ms * scale + add_ms, MAX_NUMBER))

    def can_recast(self) -> bool:
        return self.recasts_left > 0 and self.match.clock.now <= self.recast_until

    def unready_reason(self) -> str:
        """Return why rank, cooldown, charges or cost forbid a cast now, or ""."""
        now = self.match.clock.now
        definition = self.definition
        if self.rank < 1 or definition.cast is None:
            return NOT_LEARNED
        if self.can_recast():
            return ON_COOLDOWN if now < self.recast_from else ""
        if now < self.ready_tick or self.uses_left == 0:
            return ON_COOLDOWN
        # Commands come before timers, so a charge that is due on this tick counts already.
        charge_due = self._recharge is not None and self.recharge_tick <= now
        if definition.max_charges is not None and self.charges < 1 and not charge_due:
            return ON_COOLDOWN
        if not self.free:
            for resource, cost in definition.cost.items():
                if self.unit().resources[resource] < self.next_cast_amount(cost):
                    return NOT_ENOUGH_RESOURCE
        return ""

    def commit(self) -> None:
        """Spend what a cast costs, and open or close the window for the next one."""
        definition = self.definition
        unit = self.unit()
        now = self.match.clock.now
        unit.mark_changed(SKILLS_CHANGED)
        if self.can_recast():
            self.cast_number += 1
            self.recasts_left -= 1
        else:
            self.cast_number = 1
            self.recasts_left = int(self.amount(definition.recasts))
            self.ready_tick = now + self._ticks_with_haste(definition.cooldown_ms)
            self._spend_charge()
            if self.uses_left > 0:
                self.uses_left -= 1
            if not self.free:
                for resource, cost in definition.cost.items():
                    unit.set_resource(resource, unit.resources[resource] - self.amount(cost))
        if self.recasts_left > 0:
            window_ms = self.amount(definition.recast_window_ms)
            self._open_window(window_ms, self.amount(definition.recast_gap_ms))
        if self.uses_left == 0:
            if self.recasts_left > 0:
                self.expire_on(self.recast_until)
            else:
                unit.skills.revoke(self, False)

    def allow_recast(self, window_ms: float) -> None:
        if not self.can_recast():
            self.recasts_left = 1
        self._open_window(window_ms, 0.0)

    def _open_window(self, window_ms: float, gap_ms: float) -> None:
        clock = self.match.clock
        self.recast_from = clock.now + clock.ticks(gap_ms)
        self.recast_until = clock.now + clock.ticks(window_ms)
        self.unit().mark_changed(SKILLS_CHANGED)

    def _ticks_with_haste(self, ms: Expr | None) -> int:
        match = self.match
        haste = self.unit().stats[HASTE]
        return match.clock.ticks(
            match.pack.formulas.cooldown.apply(match, self.amount(ms), haste, 0.0)
        )

    def _spend_charge(self) -> None:
        if self.definition.max_charges is None:
            return
        if self._recharge is not None and self.recharge_tick <= self.match.clock.now:
            self.match.clock.cancel(self._recharge)
            self._gain_charge()
        self.charges -= 1
        self._keep_recharging()

    def _keep_recharging(self) -> None:
        if self._recharge is None and self.charges < self.amount(self.definition.max_charges):
            clock = self.match.clock
            due = clock.now + self._ticks_with_haste(self.definition.recharge_ms)
            self._recharge = clock.arm(due, ORDINARY, self, _RECHARGE)
            self.recharge_tick = self._recharge.due

    def _gain_charge(self) -> None:
        self._recharge = None
        self.charges += 1
        self.unit().mark_changed(SKILLS_CHANGED)
        self._keep_recharging()

    def expire_on(self, tick: int) -> None:
        """Have a granted skill revoked on that tick."""
        self.match.clock.cancel(self._expiry)
        self._expiry = self.match.clock.arm(tick, EXPIRY, self)

    def on_timer(self, timer: Timer) -> None:
        if timer.purpose == _RECHARGE:
            self._gain_charge()
        else:
            self.unit().skills.revoke(self, False)
