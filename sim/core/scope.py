"""Defines `Scope`, what an expression can read: who acts, on whom, and the slots."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from sim.core.cascade import Task
from sim.core.geometry import Point
from sim.core.state import EMPTY_LIST, Definition

if TYPE_CHECKING:
    from sim.combat.buff import Buff
    from sim.combat.skill_definition import SkillDefinition
    from sim.match import Match
    from sim.model.entity import Entity
    from sim.units.unit import Unit


class SlotLayout:
    """Names the slots of a scope: its blackboard keys and its nodes' private state."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.defaults: list[object] = []
        self.slot_of: dict[str, int] = {}
        # (outer slot, own slot): values copied from the scope that starts this one.
        self.captures: list[tuple[int, int]] = []
        # (the buff's slot, own slot): the keys that a buff's tree shares with the buff.
        self.buff_keys: list[tuple[int, int]] = []

    def add(self, name: str, default: object = None) -> int:
        assert name not in self.slot_of, f"two slots are named {name}"
        self.slot_of[name] = len(self.names)
        self.names.append(name)
        self.defaults.append(default)
        return len(self.names) - 1


class Scope(Task):
    """Holds the roles and slots that expressions read. Trees, buffs and skills are scopes."""

    UNSAVED: ClassVar[tuple[str, ...]] = ("slots",)

    def __init__(self, match: Match) -> None:
        self.match = match
        self.slots: list[object] = EMPTY_LIST
        self.caster: Unit | None = None
        self.holder: Entity | None = None
        self.target: Entity | None = None
        self.aim: Point | None = None
        self.aim_end: Point | None = None
        self.skill: SkillDefinition | None = None
        self.buff: Buff | None = None
        self.rank = 1
        self.cast_number = 1
        self.stolen = False
        self.is_reaction = False

    def inherit(self, outer: Scope) -> None:
        """Copy the roles of the scope that starts this one."""
        self.caster = outer.caster
        self.holder = outer.holder
        self.target = outer.target
        self.aim = outer.aim
        self.aim_end = outer.aim_end
        self.skill = outer.skill
        self.buff = outer.buff
        self.rank = outer.rank
        self.cast_number = outer.cast_number
        self.stolen = outer.stolen
        self.is_reaction = outer.is_reaction

    def team(self) -> int:
        """Return the team from which enemies and allies are judged; 0 for the level's trees."""
        holder = self.holder
        caster = self.caster
        if caster is not None and (holder is None or holder.as_unit() is not None):
            return caster.team
        return 0 if holder is None else holder.team

    def blackboard_unit(self) -> Unit | None:
        """Return the unit whose keys this scope reads: the holder, or a collider's caster."""
        holder = self.holder
        unit = None if holder is None else holder.as_unit()
        return self.caster if unit is None else unit

    def source_ref(self) -> str:
        """Give the ref of the tree or buff that runs here, or ""."""
        return ""

    def roll(self, site: str) -> float:
        """Draw from [0, 1) at that place in the content, for this scope's holder and target."""
        return self.match.rng.roll(site, self.holder or self.caster, self.target)

    def write(self, slot: int, value: object) -> None:
        self.slots[slot] = value

    def changed_slots(self, layout: SlotLayout) -> dict[str, object]:
        """Return the slots that differ from their defaults, by name, for a snapshot."""
        return {
            layout.names[slot]: value
            for slot, value in enumerate(self.slots)
            if value != layout.defaults[slot]
        }

    def fill_slots(self, layout: SlotLayout, saved: dict[str, object]) -> None:
        """Restore the slots that `changed_slots` returned."""
        for name, value in saved.items():
            self.slots[layout.slot_of[name]] = value


class ScopeDefinition(Definition):
    """Base of the definitions whose instances are scopes."""

    def __init__(self, layout: SlotLayout) -> None:
        super().__init__()
        self.layout = layout
