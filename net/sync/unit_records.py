"""Says, for each record of a unit's state, when it is sent and what it holds.

A new one is a class here and its entry in `UNIT_RECORDS`. An `Audience` does the rest.
"""

from __future__ import annotations

from typing import Final, final

from net.protocol.records import BY_NAME
from net.protocol.values import number
from net.sync.name_table import NameTable
from sim.combat.skill import Skill
from sim.model.entity import (
    HEALTH_CHANGED,
    RESOURCES_CHANGED,
    SKILLS_CHANGED,
    STATES_CHANGED,
    STATS_CHANGED,
)
from sim.model.stats import GOLD, MAX_HEALTH
from sim.units.unit import Unit


class UnitRecord:
    """Writes the declared record `name` when a unit comes into view, and after its `changes`.

    A `private` record is for the units that players control, and reaches those and the spectators.
    `skips_repeats` is for change bits that are often set while this record stays the same.
    """

    def __init__(
        self, name: str, changes: int, *, private: bool = False, skips_repeats: bool = False
    ) -> None:
        self.code = BY_NAME[name].code
        self.changes = changes
        self.is_private = private
        self.skips_repeats = skips_repeats
        self.sent_index = -1  # with `skips_repeats`: its place in a copy of `NOTHING_SENT`

    def row(self, unit: Unit, names: NameTable) -> list[object]:
        """Return the code, the unit's id and the other fields. Empty last ones may be left off."""
        raise NotImplementedError

    def is_empty(self, unit: Unit) -> bool:
        """Tell whether a unit that comes into view can do without this record."""
        return False


@final
class _Status(UnitRecord):
    def row(self, unit: Unit, names: NameTable) -> list[object]:
        max_health = number(unit.stats[MAX_HEALTH])
        row: list[object] = [self.code, unit.id, names.of(unit.form.id), unit.level, max_health]
        if unit.items:
            row.append([names.of(item) for item in unit.items])
        return row


@final
class _Health(UnitRecord):
    def row(self, unit: Unit, names: NameTable) -> list[object]:
        row: list[object] = [self.code, unit.id, number(unit.health)]
        shield = unit.buffs.shield()
        if shield > 0.0 or not unit.alive:
            row.append(number(shield))
            row.append(not unit.alive)
        return row


@final
class _Resources(UnitRecord):
    def row(self, unit: Unit, names: NameTable) -> list[object]:
        flat: list[object] = []
        for index, resource in enumerate(unit.match.pack.stats.resources):
            maximum = unit.stats[resource.max_stat]
            if index != GOLD and maximum > 0.0:
                flat.append(index)
                flat.append(number(unit.resources[index]))
                flat.append(number(maximum))
        return [self.code, unit.id, flat]

    def is_empty(self, unit: Unit) -> bool:
        for index, resource in enumerate(unit.match.pack.stats.resources):
            if index != GOLD and unit.stats[resource.max_stat] > 0.0:
                return False
        return True


@final
class _States(UnitRecord):
    def row(self, unit: Unit, names: NameTable) -> list[object]:
        return [self.code, unit.id, unit.states]

    def is_empty(self, unit: Unit) -> bool:
        return unit.states == 0


@final
class _Skills(UnitRecord):
    def row(self, unit: Unit, names: NameTable) -> list[object]:
        rows = [_skill_row(skill, names) for skill in unit.skills.slots.values()]
        return [self.code, unit.id, unit.skills.points, rows]


def _skill_row(skill: Skill, names: NameTable) -> list[object]:
    name = names.of(skill.definition.id)
    row: list[object] = [names.of(skill.slot), name, skill.rank, skill.ready_tick]
    if skill.definition.max_charges is not None or skill.recasts_left > 0:
        row.append(skill.charges)
        row.append(skill.recharge_tick)
    if skill.recasts_left > 0:
        row.append(skill.recasts_left)
        row.append(skill.recast_from)
        row.append(skill.recast_until)
    return row


@final
class _Purse(UnitRecord):
    def row(self, unit: Unit, names: NameTable) -> list[object]:
        return [self.code, unit.id, number(unit.resources[GOLD]), number(unit.experience)]


@final
class _Stats(UnitRecord):
    def row(self, unit: Unit, names: NameTable) -> list[object]:
        return [self.code, unit.id, [number(value) for value in unit.stats]]


@final
class _Control(UnitRecord):
    def row(self, unit: Unit, names: NameTable) -> list[object]:
        return [self.code, unit.id, unit.is_controllable]

    def is_empty(self, unit: Unit) -> bool:
        return not unit.is_controllable


# A unit that comes into view gets its records in this order. Changes go in the order of the codes.
UNIT_RECORDS: Final[list[UnitRecord]] = [
    _Status("status", STATS_CHANGED, skips_repeats=True),
    _Health("health", HEALTH_CHANGED),
    _Resources("resources", STATS_CHANGED | RESOURCES_CHANGED, skips_repeats=True),
    _States("states", STATES_CHANGED),
    _Control("control", 0, private=True),
    _Skills("skills", SKILLS_CHANGED, private=True),
    _Purse("purse", RESOURCES_CHANGED, private=True, skips_repeats=True),
    _Stats("stats", STATS_CHANGED, private=True, skips_repeats=True),
]


@final
class RecordGroup:
    """The public or the private unit records, sorted once for an audience's loops."""

    def __init__(self, private: bool) -> None:
        self.on_addition = [each for each in UNIT_RECORDS if each.is_private == private]
        self.on_change = sorted(self.on_addition, key=_code_of)
        self.changes = 0
        for each in self.on_addition:
            self.changes |= each.changes


def _code_of(record: UnitRecord) -> int:
    return record.code


PUBLIC: Final = RecordGroup(False)
PRIVATE: Final = RecordGroup(True)

_LAST_CODE: Final = max([each.code for each in UNIT_RECORDS])
NO_RECORDS: Final[list[bytes]] = [b""] * (_LAST_CODE + 1)
"""Copied to keep a unit's packed records by their codes."""


def _number_skipping_records() -> int:
    skipping = [each for each in UNIT_RECORDS if each.skips_repeats]
    for index, record in enumerate(skipping):
        record.sent_index = index
    return len(skipping)


NOTHING_SENT: Final[list[bytes]] = [b""] * _number_skipping_records()
"""Copied to keep what an audience was last sent of a unit's records that skip repeats."""
