"""Defines `Buff`, one instance of a buff on one unit."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final, cast, final

from sim.combat.buff_definition import BuffDefinition, Effect
from sim.core.clock import EXPIRY, ORDINARY, Timer
from sim.core.errors import ContentFault
from sim.core.scope import Scope
from sim.core.state import EMPTY_LIST
from sim.events import BUFF_REMOVED, BUFF_STACKED, OWNER, SERVER, EventKind

if TYPE_CHECKING:
    from sim.combat.skill_definition import SkillDefinition
    from sim.match import Match
    from sim.trees.definition import TreeDefinition
    from sim.trees.tree import Tree
    from sim.units.unit import Unit

NEVER: Final = 1 << 60

ON_ADDED: Final = 0
EVALUATE: Final = 1
ON_APPLIED: Final = 2
ON_REMOVED: Final = 3
_ON_UNCOVERED: Final = 4
_WAKE: Final = 5


@final
class Buff(Scope):
    """Holds one buff on one unit: its stacks, its timers and its effects' slots."""

    UNSAVED: ClassVar[tuple[str, ...]] = ("slots", "acting")

    def __init__(self, match: Match, definition: BuffDefinition) -> None:
        super().__init__(match)
        self.definition = definition
        self.slots = definition.layout.defaults.copy()
        self.acting = definition.all_effects  # less those that an older buff's `unique` covers
        self.id = 0
        self.team_ids: list[int] = []  # by team: the id its players are told. See `TeamIds`
        self.stacks = 0
        self.added_tick = 0
        self.duration = NEVER  # in ticks, of the latest application
        # One tick for the whole buff; or, with independent stacks, one for each, oldest first.
        self.expiries: list[int] = []
        self.live = True
        self.evaluating = False
        self.innate = False
        self.is_item = False  # whether it is one copy of an item, which goes when it goes
        self.is_copy = False  # on a clone: only its modifiers act, and it runs no trees
        self._original_id = 0  # of a copy, which ends when its original does
        self._is_copied = False
        self.tree: Tree | None = None
        self.key_sharers: list[Tree] = EMPTY_LIST  # its running trees that read or write its keys
        self._expiry: Timer | None = None
        self._timers: list[Timer] = EMPTY_LIST

    def unit(self) -> Unit:
        """Return the buff's holder."""
        return cast("Unit", self.holder)

    def copy_for(self, clone: Unit) -> Buff:
        """Make a copy for a clone to attach, with the same amounts, stacks and time left."""
        copy = Buff(self.match, self.definition)
        copy.inherit(self)
        copy.holder = clone
        copy.target = clone
        copy.buff = copy
        copy.id = self.match.take_id()
        copy.slots = self.slots.copy()
        copy.stacks = self.stacks
        copy.added_tick = self.added_tick
        copy.duration = self.duration
        copy.expiries = self.expiries.copy()
        copy.innate = self.innate
        copy.is_item = self.is_item
        copy.is_copy = True
        copy._original_id = self._original_id or self.id
        self._is_copied = True
        copy.arm_expiry()
        return copy

    def source_ref(self) -> str:
        return self.definition.ref

    def expires(self) -> int:
        """Return the tick on which the last stack expires."""
        return max(self.expiries)

    def write(self, slot: int, value: object) -> None:
        """Write a key from one of the buff's trees. Stat changes that read the key follow it."""
        if self.slots[slot] != value:
            self.set_key(slot, value)
            if self.live and slot in self.definition.stat_keys:
                self.evaluate(False)

    def set_key(self, slot: int, value: object) -> None:
        """Write a key of the buff, and tell the running trees that share it."""
        self.slots[slot] = value
        for tree in self.key_sharers:
            for shared, own in tree.definition.layout.buff_keys:
                if shared == slot:
                    tree.write(own, value)

    def share_keys_with(self, tree: Tree) -> None:
        self.key_sharers = [*self.key_sharers, tree]
        for shared, own in tree.definition.layout.buff_keys:
            tree.slots[own] = self.slots[shared]

    def share_restored_keys_with(self, tree: Tree) -> None:
        """Take in a tree from a snapshot of format 1, in which `tree` wrote only its own copy."""
        if tree not in self.key_sharers:
            if tree is self.tree:
                for shared, own in tree.definition.layout.buff_keys:
                    self.slots[shared] = tree.slots[own]
            self.key_sharers = [*self.key_sharers, tree]

    def run_effects(self, hook: int) -> None:
        """Call one hook, such as `ON_ADDED`, of each effect that acts.

        The others are evaluated too, so that their amounts are ready when their turn comes.
        """
        for effect in self.definition.effects if hook == EVALUATE else self.acting.effects:
            if self.live or hook == ON_REMOVED:
                self._run_effect(effect, hook)

    def _start_uncovered(self, earlier: list[Effect]) -> None:
        """Start the effects that act now, and were not among the `earlier` ones."""
        for effect in self.acting.effects:
            if self.live and effect not in earlier:
                self._run_effect(effect, _ON_UNCOVERED)

    def _run_effect(self, effect: Effect, hook: int) -> None:
        tracer = self.match.tracer
        if tracer is not None:
            tracer.on_effect(self, effect)
        try:
            if hook == ON_ADDED:
                effect.on_added(self)
            elif hook == EVALUATE:
                effect.evaluate(self)
            elif hook == ON_APPLIED:
                effect.on_applied(self)
            elif hook == ON_REMOVED:
                effect.on_removed(self)
            elif hook == _ON_UNCOVERED:
                effect.on_uncovered(self)
            else:
                effect.wake(self)
        except ContentFault as fault:
            self.match.report_fault(effect, fault)
        if tracer is not None:
            tracer.on_effect_done()

    def evaluate(self, is_new: bool) -> None:
        """Evaluate the effects' amounts again, and recompute the holder's stats.

        The amounts are read without this buff's own share, so that no amount feeds on itself.
        """
        if not self.definition.changes_stats:
            self.run_effects(EVALUATE)
            return
        unit = self.unit()
        stats = unit.stats
        if not is_new:
            self.evaluating = True
            unit.stats = unit.total_stats(unit.buffs.stat_sheet())
        self.run_effects(EVALUATE)
        self.evaluating = False
        unit.stats = stats
        unit.recompute()

    def arm(self, effect: Effect, due: int) -> None:
        """Have `effect.wake` called on tick `due`, if the buff is still on."""
        if self.live:
            self._timers = [*self._timers, self.match.clock.arm(due, ORDINARY, self, "", effect)]

    def arm_expiry(self) -> None:
        """Arm the timer for the first stack that expires."""
        clock = self.match.clock
        clock.cancel(self._expiry)
        first = min(self.expiries)
        self._expiry = None if first >= NEVER else clock.arm(first, EXPIRY, self)

    def restart_duration(self) -> None:
        self.expiries = [min(NEVER, self.match.clock.now + self.duration)] * len(self.expiries)
        self.arm_expiry()
        self.report(BUFF_STACKED)

    def on_timer(self, timer: Timer) -> None:
        if timer.subject is not None:
            self._timers.remove(timer)
            self._run_effect(cast(Effect, timer.subject), _WAKE)
            return
        now = self.match.clock.now
        remaining = [tick for tick in self.expiries if tick > now]
        if remaining:
            self.expiries = remaining
            self._lose_stacks_to(len(remaining))
        else:
            self.remove("expired")

    def remove_stacks(self, count: int) -> None:
        if count >= self.stacks:
            self.remove("removed")
        elif count > 0:
            if self.definition.stacking == "independent":
                self.expiries = self.expiries[count:]
            self._lose_stacks_to(self.stacks - count)

    def _lose_stacks_to(self, stacks: int) -> None:
        self.stacks = stacks
        self.arm_expiry()
        self.evaluate(False)
        self.report(BUFF_STACKED)

    def remove(self, reason: str) -> None:
        """Remove the buff at once, so that the next application starts a new instance."""
        if not self.live:
            return
        self.live = False
        self.match.cycle_breaker.buffs.append(self)
        definition = self.definition
        unit = self.unit()
        uncovered = unit.buffs.detach(self)
        if self.is_item and not unit.gone:  # a seat's next hero, and the result, read what it held
            unit.buffs.forget_item(definition)
        clock = self.match.clock
        clock.cancel(self._expiry)
        for timer in self._timers:
            clock.cancel(timer)
        self._timers = EMPTY_LIST
        if self.tree is not None:
            self.tree.dispose()
            self.tree = None
        if self.is_copy:
            for effect in definition.effects:
                effect.on_copy_removed(self)
        else:
            self.run_effects(ON_REMOVED)
        if definition.changes_stats or uncovered:
            unit.recompute()
        for heir, earlier in uncovered:
            heir._start_uncovered(earlier)
        self._emit(BUFF_REMOVED, None, [self.id, definition.id, reason])
        if reason == "expired":
            self.start_tree(definition.on_expired)
        self.start_tree(definition.on_removed)
        if self._is_copied and unit.alive and not unit.gone:
            self._remove_copies(reason)

    def _remove_copies(self, reason: str) -> None:
        """End the clones' copies too. They run no trees, so many could not end by themselves."""
        for unit in self.match.roster.units.copy():
            if unit.clone_of is not None:
                for buff in unit.buffs.live:
                    if buff._original_id == self.id:
                        buff.remove(reason)

    def start_tree(self, definition: TreeDefinition | None) -> Tree | None:
        """Start one of the buff's trees on its holder."""
        if definition is None or self.is_copy:
            return None
        unit = self.unit()
        # A gone unit runs no trees, so the level runs its buffs' `on_removed`.
        return (self.match.trees if unit.gone else unit.trees).start(definition, self)

    def grants(self) -> dict[str, SkillDefinition]:
        """Return the skills that the buff's `grant_skills` lay over its holder's, by slot."""
        grants: dict[str, SkillDefinition] = {}
        for slot in self.definition.grant_slots:
            grants.update(cast("dict[str, SkillDefinition]", self.slots[slot] or {}))
        return grants

    def synced_values(self) -> list[object]:
        """Return the fields of `buff_added` and `buff_stacked`."""
        expires = self.expires()
        return [self.id, self.definition.id, self.stacks, None if expires >= NEVER else expires]

    def report(self, kind: EventKind) -> None:
        """Emit `buff_added` or `buff_stacked` for this buff."""
        self._emit(kind, self.caster, self.synced_values())

    def _emit(self, kind: EventKind, other: Unit | None, values: list[object]) -> None:
        event = self.match.emit(kind, self.holder, other, values)
        event.buff = self
        self.match.team_ids.reported_buffs.append(self)
        if self.definition.sync != "all":
            event.audience = OWNER if self.definition.sync == "owner" else SERVER

    def save_named(self) -> dict[str, object] | None:
        return self.changed_slots(self.definition.layout)

    def load_named(self, saved: dict[str, object]) -> None:
        self.fill_slots(self.definition.layout, saved)

    def rebuild(self) -> None:
        # A snapshot of format 1 names a unit's items, but doesn't mark their buffs.
        if self.live and self.innate and self.definition.id in self.unit().items:
            if self.unit().buffs.newest_item(self.definition) is None:
                self.is_item = True
