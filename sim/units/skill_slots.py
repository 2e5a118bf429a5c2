"""Learns, grants and revokes the skills in a unit's slots."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, cast

from sim.combat.buff import Buff
from sim.combat.buff_definition import BuffDefinition
from sim.combat.item_definition import ITEM_SLOT
from sim.combat.skill import Skill
from sim.combat.skill_definition import (
    SkillDefinition,
)
from sim.commands import CANNOT_LEARN
from sim.core.cascade import Task
from sim.core.state import EMPTY_DICT, EMPTY_LIST
from sim.model.entity import SKILLS_CHANGED
from sim.model.unit_definition import Placement, UnitDefinition

if TYPE_CHECKING:
    from sim.match import Match
    from sim.units.unit import Unit


class SkillSlots(Task):
    """Holds a unit's skills by slot. `SkillBook` adds the casting of them."""

    UNSAVED: ClassVar[tuple[str, ...]] = ("is_borrowing",)

    def __init__(self, match: Match) -> None:
        self.match = match
        self.unit: Unit | None = None  # None again once the unit has gone
        self.slots: dict[str, Skill] = EMPTY_DICT
        # The kept skills, in a slot or set aside, by "SLOT SKILL".
        self.kept: dict[str, Skill] = EMPTY_DICT
        # The buffs whose `grant_skills` acts, oldest first.
        self.forms: list[Buff] = EMPTY_LIST
        self.points = 0
        # True only while an effect grants skills, whose passive buffs could recurse into it.
        self.is_borrowing = False

    def equip(self, placement: Placement) -> None:
        """Fill the slots of a new unit, at their starting ranks."""
        if placement.starting_rank == 0:
            self.points = self._points_by(placement.level)
        rules = self.match.pack.rules
        for slot in rules.slots:
            definition = placement.definition.skills.get(slot)
            if definition is not None:
                usual = 1 if slot in rules.innate_slots else placement.starting_rank
                self._place(slot, definition).set_rank(placement.ranks.get(slot, usual))

    def remove_kit(self, successor: UnitDefinition) -> int:
        """Empty the slots that the unit's kind or its successor fills. Return the points to spend.

        Those include the points that were spent on the skills that go.
        """
        unit = cast("Unit", self.unit)
        points = self.points
        closing: list[Skill] = []
        for slot in {**unit.definition.skills, **successor.skills}:
            self._uncover(slot)
            skill = self.slots.pop(slot, None)
            if skill is not None:
                closing.append(skill)
                points += max(0, skill.rank - 1)
        for skill in closing:
            skill.close()
        return points

    def restore_forms(self) -> None:
        """Lay the skills that buffs grant over a new kit."""
        for buff in self.forms:
            for slot in buff.grants():
                self._grant_form(slot)

    def _place(self, slot: str, definition: SkillDefinition) -> Skill:
        skill = Skill(self.match, definition)
        skill.caster = self.unit
        skill.holder = self.unit
        skill.slot = slot
        skill.covered = self.slots.get(slot)
        self.slots = {**self.slots, slot: skill}
        return skill

    def find(self, slot: str) -> Skill | None:
        return self.slots.get(slot)

    def own(self, slot: str) -> Skill | None:
        """Return the unit's own skill in a slot, whatever granted skill now covers it."""
        skill = self.slots.get(slot)
        while skill is not None and skill.is_granted:
            skill = skill.covered
        return skill

    def rank_in(self, definition: SkillDefinition) -> int:
        for top in self.slots.values():
            skill: Skill | None = top
            while skill is not None:
                if skill.definition is definition:
                    return skill.rank
                skill = skill.covered
        for aside in self.kept.values():
            if aside.definition is definition:
                return aside.rank
        return 0

    def with_passive_buff(self, definition: BuffDefinition, besides: Skill) -> Skill | None:
        """Find another learned skill that has this passive buff."""
        if self.unit is None or self.unit.gone:
            return None
        for skill in self._learned():
            if skill is not besides and definition in skill.definition.passive_buffs:
                return skill
        return None

    def restore_passive_buffs(self, definitions: set[BuffDefinition]) -> None:
        """Put back those of these buffs that skills give too, now that an item no longer does."""
        for skill in self._learned():
            if any(each in definitions for each in skill.definition.passive_buffs):
                skill.apply_passive_buffs()

    def _learned(self) -> list[Skill]:
        """List the skills with a rank that are in a slot, or covered in one."""
        learned: list[Skill] = []
        for top in self.slots.values():
            for skill in (top, top.covered):
                if skill is not None and skill.rank > 0:
                    learned.append(skill)
        return learned

    def grant(
        self, slot: str, definition: SkillDefinition, rank: int, stolen: bool = False
    ) -> Skill:
        """Lay a skill over the slot. It takes the place of any that was granted before."""
        self._uncover(slot)
        skill = self._place(slot, definition)
        skill.is_granted = True
        skill.stolen = stolen
        skill.set_rank(rank)
        return skill

    def grant_kept(self, slot: str, definition: SkillDefinition, rank: int = 0) -> Skill:
        """Grant a skill as it was when it last left this slot, with its cooldown run on.

        A skill that has never been given a `rank` has that of the unit's own skill in the slot.
        """
        self._uncover(slot)
        key = f"{slot} {definition.id}"
        skill = self.kept.get(key)
        if skill is None:
            skill = self._place(slot, definition)
            skill.is_granted = True
            skill.is_kept = True
            skill.follows_rank = True
            self.kept = {**self.kept, key: skill}
        else:
            skill.covered = self.slots.get(slot)
            skill.free = False
            skill.uses_left = -1
            skill.cast_number = 1
            self.slots = {**self.slots, slot: skill}
        was_learned = skill.rank > 0
        skill.follows_rank = skill.follows_rank and rank == 0
        if skill.follows_rank:
            rank = 1 if skill.covered is None else max(1, skill.covered.rank)
        elif rank == 0 or skill.is_learnable:
            rank = max(rank, skill.rank)
        skill.set_rank(rank)
        if was_learned:
            skill.start_passive()
        return skill

    def take_back(self, skill: Skill) -> None:
        """Take a skill away, and uncover the one that a buff grants there, or that lies beneath."""
        if self.slots.get(skill.slot) is skill:
            self._lift(skill)
            self._grant_form(skill.slot)

    def _uncover(self, slot: str) -> None:
        """Take away any granted skill in a slot."""
        skill = self.slots.get(slot)
        while skill is not None and skill.is_granted:
            self._lift(skill)
            skill = self.slots.get(slot)

    def _lift(self, skill: Skill) -> None:
        if skill.covered is None:
            del self.slots[skill.slot]
        else:
            self.slots[skill.slot] = skill.covered
        if skill.is_kept:
            skill.suspend()
        else:
            skill.close()
        skill.unit().mark_changed(SKILLS_CHANGED)

    def add_form(self, buff: Buff) -> None:
        """Grant the skills of a buff's `grant_skills`."""
        self.forms = [*self.forms, buff]
        for slot in buff.grants():
            self._grant_form(slot)

    def remove_form(self, buff: Buff) -> None:
        """Take back what `add_form` granted. Casts in progress go on."""
        if buff not in self.forms:
            return
        self.forms = [other for other in self.forms if other is not buff]
        for slot, definition in buff.grants().items():
            skill = self.slots.get(slot)
            if skill is not None and skill.is_kept and skill.definition is definition:
                self.take_back(skill)

    def _grant_form(self, slot: str) -> None:
        """Grant the skill that the newest buff with one for this slot gives."""
        if self.unit is None or self.unit.gone:
            return
        for buff in reversed(self.forms):
            definition = buff.grants().get(slot)
            if definition is not None:
                was_borrowing = self.is_borrowing
                self.is_borrowing = True
                self.grant_kept(slot, definition)
                self.is_borrowing = was_borrowing
                return

    def add_active(self, item: BuffDefinition) -> None:
        """Put an item's active, if it has one, in the item's slot."""
        active = item.item.active
        if active is not None and ITEM_SLOT + item.id not in self.slots:
            self.grant_kept(ITEM_SLOT + item.id, active)

    def remove_active(self, item: BuffDefinition) -> None:
        """Set an item's active aside. A cast goes on, since it may be what used the item up."""
        skill = self.slots.get(ITEM_SLOT + item.id)
        if skill is not None:
            self.take_back(skill)

    def pass_on_cooldown(self, component: BuffDefinition, whole: BuffDefinition) -> None:
        """Keep the cooldown of an active that an item has from its component."""
        new = self.slots.get(ITEM_SLOT + whole.id)
        if new is not None:
            old = self.kept.get(f"{ITEM_SLOT}{component.id} {new.definition.id}")
            if old is not None:
                new.ready_tick = max(new.ready_tick, self.match.clock.now + old.ticks_left())

    def _points_by(self, level: int) -> int:
        """Return how many skill points a unit has earned in all by `level`."""
        formula = self.match.pack.formulas.skill_points
        return int(max(0.0, formula.apply(self.match, float(level), 0.0, 0.0)))

    def grant_points_for(self, level: int) -> None:
        """Add the skill points that reaching `level` earns."""
        self.points += max(0, self._points_by(level) - self._points_by(level - 1))
        if self.unit is not None:
            self.unit.mark_changed(SKILLS_CHANGED)

    def learn(self, slot: str) -> str:
        """Spend a point on a rank of the skill in `slot`. Return the reason for refusing, or ""."""
        top = self.slots.get(slot)
        skill = top if top is not None and top.is_learnable else self.own(slot)
        if skill is None or slot in self.match.pack.rules.innate_slots or self.points < 1:
            return CANNOT_LEARN
        definition = skill.definition
        if (
            skill.rank >= definition.ranks
            or skill.unit().level < definition.rank_levels[skill.rank]
        ):
            return CANNOT_LEARN
        self.points -= 1
        skill.set_rank(skill.rank + 1)
        if top is not None and top.follows_rank:
            top.set_rank(skill.rank)
        return ""
