"""Checks, commits and buffers a unit's casts."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast, final

from sim.combat.cast import Cast
from sim.combat.rewind import rewound_place, ticks_to_rewind, trace_rewind
from sim.combat.skill import Skill
from sim.combat.skill_definition import (
    INTERRUPT_CAST,
    INTERRUPT_MOVE,
    LOCKS_ATTACK,
    LOCKS_CAST,
    LOCKS_MOVE,
)
from sim.commands import BAD_TARGET, BUSY, DEAD, DISABLED, NOT_LEARNED, OUT_OF_RANGE
from sim.core.geometry import Point, distance, shifted
from sim.core.state import EMPTY_DICT, EMPTY_LIST, State
from sim.events import REJECTED, SKILL_CAST
from sim.model.signals import CAST, RELEASED, make_signal
from sim.trees.tree import Tree
from sim.units.orders import APPROACH
from sim.units.skill_slots import SkillSlots

if TYPE_CHECKING:
    from sim.match import Match
    from sim.trees.completion import Completion
    from sim.units.unit import Unit


@final
class CastOrder(State):
    """Holds a request to cast, which may wait for a lock or for a walk into range."""

    def __init__(self, match: Match) -> None:
        self.match = match
        self.slot = ""
        self.target: Unit | None = None
        self.toward: Point | None = None
        self.second: Point | None = None
        self.approach = False
        self.seen: int | None = None  # the past tick that the player was looking at
        self.seq: int | None = None
        self.commanded_id = 0  # the `unit` of its command: for a summon's cast, the owner
        self.is_released = False  # whether its key was let go while it waited
        # Resolved once the cast is committed or given up, if the unit must first walk.
        self.completion: Completion | None = None


@final
class SkillBook(SkillSlots):
    """Holds a unit's skills by slot, and its casts in progress."""

    def __init__(self, match: Match) -> None:
        super().__init__(match)
        # Replaced and never changed, so a loop over it may end casts.
        self.casts: list[Cast] = EMPTY_LIST
        self.buffered: CastOrder | None = None
        self.approaching: CastOrder | None = None
        self.held_since: dict[str, int] = EMPTY_DICT  # by slot: when an unreleased cast began

    def revoke(self, skill: Skill, end_casts: bool) -> None:
        """Take a granted skill away, and with `end_casts` interrupt its casts."""
        self.take_back(skill)
        if end_casts:
            for each in self.casts:
                if each.skill is skill:
                    each.interrupt()

    def locks(self, what: int) -> bool:
        """Tell whether a cast in progress locks `what`, a set of `LOCKS` bits."""
        for each in self.casts:
            if each.is_locking() and cast(Skill, each.skill).definition.locks & what != 0:
                return True
        return False

    def unready_reason(self, slot: str) -> str:
        """Return why a cast would be refused or put off now, aim and range aside; or ""."""
        return self._unable_reason(slot) or (BUSY if self.locks(LOCKS_CAST) else "")

    def _unable_reason(self, slot: str) -> str:
        unit = self.unit
        skill = self.slots.get(slot)
        if unit is None or not unit.alive:
            return DEAD
        ignored = 0 if skill is None else skill.definition.usable_while
        if unit.states & self.match.pack.rules.blocks_cast & ~ignored != 0:
            return DISABLED
        return NOT_LEARNED if skill is None else skill.unready_reason()

    def cast(self, order: CastOrder) -> str:
        """Commit the cast, buffer it or set off into range; or give the reason for refusing."""
        reason = self._unable_reason(order.slot)
        if reason:
            return reason
        skill = self.slots[order.slot]
        unit = skill.unit()
        definition = skill.definition
        here = unit.position()
        aim = self._aim(order, skill)
        if aim is None or (definition.aim == "vector" and order.second is None):
            return BAD_TARGET
        target = order.target if definition.aim == "unit" else None
        rewind_ticks = ticks_to_rewind(self.match, order.seen, definition.rewind_ms)
        seen_at = self._aim_as_seen(order, skill, rewind_ticks)
        if seen_at is not None and target is None:
            aim = seen_at  # a cast at a unit keeps that unit's present place, as its tree reads it
        if definition.range is not None and definition.aim in ("unit", "point", "vector"):
            reach = skill.next_cast_amount(definition.range)
            if distance(here, aim if seen_at is None else seen_at) > reach:
                if not order.approach:
                    return OUT_OF_RANGE
                if order.seen is not None:  # the walk goes by the present
                    order.seen = None
                    return self.cast(order)
                unit.orders.give(APPROACH, target, [aim], reach, order.completion)
                self.buffered = None
                self.approaching = order
                return ""
        if self.locks(LOCKS_CAST):
            if self.buffered is not None:
                return BUSY
            self.buffered = order
            return ""
        self._commit(skill, target, aim, order.second, rewind_ticks)
        if order.is_released:
            self.release(order.slot)
        return ""

    def _aim(self, order: CastOrder, skill: Skill) -> Point | None:
        """Return the point that a cast aims at, or None if its target is not valid."""
        unit = skill.unit()
        definition = skill.definition
        target = order.target
        if definition.aim == "none":
            return shifted(unit.position(), unit.facing, 1.0)
        if target is not None and not (target.alive and target.is_seen_by(unit.team)):
            target = None
        if definition.aim == "unit":
            admitted = target is not None and skill.may_target(target)
            return target.position() if target is not None and admitted else None
        return target.position() if order.toward is None and target is not None else order.toward

    def _aim_as_seen(self, order: CastOrder, skill: Skill, rewind_ticks: int) -> Point | None:
        """Return where the player saw the unit that an order aims at, if that unit is rewound."""
        aim = skill.definition.aim
        if order.target is None or aim == "none" or (aim != "unit" and order.toward is not None):
            return None
        return rewound_place(order.target, skill.unit(), rewind_ticks)

    def _commit(
        self, skill: Skill, target: Unit | None, aim: Point, second: Point | None, rewind_ticks: int
    ) -> None:
        unit = skill.unit()
        definition = skill.definition
        self.interrupt(INTERRUPT_CAST)
        if definition.interrupted_by & INTERRUPT_MOVE != 0:
            # A new order would break this channel, so an earlier order must not go on either.
            if definition.locks & LOCKS_MOVE == 0 or definition.locks & LOCKS_ATTACK == 0:
                unit.orders.stop()
        skill.commit()
        unit.face(aim)
        begun = Cast(self.match)
        begun.begin(skill, target, aim, second)
        begun.rewind_ticks = rewind_ticks
        if target is not None:
            trace_rewind(target, unit, rewind_ticks)
        end = cast(Tree, begun.tree).aim_end
        self.held_since = {**self.held_since, skill.slot: self.match.clock.now}
        self.casts = [*self.casts, begun]
        unit.orders.on_control_changed()
        self._emit_cast(skill, skill.cast_number, target, aim, end)
        unit.send_signal(CAST, [skill.slot, definition.id, target], target)

    def _emit_cast(
        self, skill: Skill, number: int, target: Unit | None, aim: Point, end: Point | None
    ) -> None:
        definition = skill.definition
        toward = [aim.x, aim.y] if definition.aim not in ("none", "unit") else None
        second = None if end is None else [end.x, end.y]
        values: list[object] = [skill.slot, definition.id, number, toward, second]
        self.match.emit(SKILL_CAST, skill.unit(), target, values)

    def trigger(self, order: CastOrder, is_reaction: bool) -> bool:
        """Run a learned skill's cast with no cost, cooldown or lock, and tell whether it ran.

        It sends no `cast` signal, so a listener that repeats casts doesn't repeat its own.
        """
        skill = self.slots.get(order.slot)
        if skill is None or skill.rank < 1 or not skill.unit().alive:
            return False
        definition = skill.definition
        aim = self._aim(order, skill)
        lacks_second = definition.aim == "vector" and order.second is None
        if definition.cast is None or aim is None or lacks_second:
            return False
        target = order.target if definition.aim == "unit" else None
        begun = Cast(self.match)
        tree = begun.start_tree(skill, target, aim, order.second)
        tree.cast_number = 1
        tree.is_reaction = is_reaction
        self.casts = [*self.casts, begun]
        self._emit_cast(skill, 1, target, aim, tree.aim_end)
        return True

    def release(self, slot: str) -> None:
        """Signal `released`, if the slot has been cast since its last release."""
        since = self.held_since.pop(slot, None)
        if since is None:
            return
        clock = self.match.clock
        running = [each for each in self.casts if cast(Skill, each.skill).slot == slot]
        # A granted skill may have left its slot while its cast runs.
        skill = running[-1].skill if running else self.slots.get(slot)
        skill_id = "" if skill is None else skill.definition.id
        signal = make_signal(self.match, RELEASED, [slot, clock.ms(clock.now - since), skill_id])
        for each in running:
            each.keep_if_unheard(signal)
        cast("Unit", self.unit).receive_signal(signal)

    def cast_later(self, order: CastOrder) -> bool:
        """Cast a deferred order. If it is refused, emit `rejected` and return True."""
        order.approach = False
        order.completion = None
        reason = self.cast(order)
        if reason:
            id = order.commanded_id or cast("Unit", self.unit).id
            self.match.emit(REJECTED, None, None, [id, order.seq, "cast", reason])
        return reason != ""

    def on_lock_lifted(self) -> None:
        if self.buffered is not None:
            self.match.cascade.push(self)

    def run(self) -> None:
        """Cast the buffered order, if no lock is left."""
        order = self.buffered
        if order is not None and not self.locks(LOCKS_CAST):
            self.buffered = None
            self.cast_later(order)

    def interrupt(self, causes: int) -> None:
        """Interrupt the locking casts that any of `causes`, a set of bits, interrupts."""
        for each in self.casts:
            if (
                each.is_locking()
                and cast(Skill, each.skill).definition.interrupted_by & causes != 0
            ):
                each.interrupt()

    def abort_casts(self) -> None:
        self.held_since = EMPTY_DICT
        self.buffered = None
        for each in self.casts:
            each.interrupt()

    def close(self) -> None:
        self.abort_casts()
        for top in list(self.slots.values()):
            top.close()
            if top.covered is not None:
                top.covered.close()
        for skill in self.kept.values():
            skill.close()
