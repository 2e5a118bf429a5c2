"""Defines the parts of a pack's manifest that set its rules: states, schools and formulas."""

from __future__ import annotations

import re
from collections.abc import Collection

from content.compile.scheme import Field, Scheme
from content.compile.site import Site
from content.expressions.rule_formulas import compile_formula
from content.fields.kinds import Flag, ListOf, PlainNumber, Text, Word
from content.fields.references import SchoolName, StatName
from content.problems import fold_name
from sim.combat.skill_definition import INTERRUPTIONS
from sim.expressions.rule_formulas import RuleFormula, RuleFormulas
from sim.model.rules import Rules, School

_ACTIONS = ("move", "attack", "cast", "dash")
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_]{0,31}")
# `interrupted_by`, `dispel` and `immunity` take these words in the same lists as states or schools.
_RESERVED = {
    "state": (*INTERRUPTIONS, "slow", "control"),
    "school": ("attack", "skill", "periodic", "reaction"),
}


def rule_name_fault(kind: str, name: str) -> str | None:
    """Return why a slot, state or school cannot have a name, or None if it can."""
    if not _NAME.fullmatch(name):
        return f"a {kind}'s name has 1 to 32 letters, digits and `_`, unlike {name!r}"
    if fold_name(name) in _RESERVED.get(kind, ()):
        return f"{name!r} cannot be the name of a {kind}: it has a meaning already"
    return None


class RuleName(Text):
    """Reads the name of a slot, state or school that a manifest adds or changes."""

    def __init__(self, kind: str) -> None:
        super().__init__()
        self.kind = kind

    def export(self, data: object, site: Site) -> str:
        name = super().export(data, site)
        if fault := rule_name_fault(self.kind, name):
            site.refuse(fault)
        return name


def spelt_as_in(known: Collection[str], name: str) -> str:
    """Return the known name that `name` spells, whatever its case and underscores, or `name`."""
    return next((each for each in known if fold_name(each) == fold_name(name)), name)


class StateRule(Scheme):
    """What a state does. A state that exists already keeps what is left out here."""

    label = "state"
    blocks = ListOf(Word(_ACTIONS), "What its holder cannot do; by default nothing.").optional()
    control = Flag("Whether `unstoppable` ignores it; by default not.").optional()
    tenacity = Flag("Whether tenacity shortens a buff that binds it; by default not.").optional()
    fixed_duration = Flag(
        "Whether tenacity leaves such a buff alone, whatever else the buff does; by default not."
    ).optional()
    interrupts = Flag(
        "Whether it aborts the casts of skills that give no `interrupted_by`. By default it does "
        "if it blocks `move`, `attack` and `cast`."
    ).optional()

    def fill(self, rules: Rules, name: str) -> None:
        """Add the state to the rules, or change it there."""
        if self.tenacity and self.fixed_duration:
            self.site.refuse("a state cannot have both `tenacity` and `fixed_duration`")
        flags: dict[str, bool | None] = {}
        if self.blocks is not None:
            flags = {f"blocks_{action}": action in self.blocks for action in _ACTIONS}
            flags["interrupts"] = {"move", "attack", "cast"}.issubset(self.blocks)
        if self.tenacity or self.fixed_duration:
            flags |= {"tenacity": False, "fixed_duration": False}
        for field in ("control", "tenacity", "fixed_duration", "interrupts"):
            if self.has(field):
                flags[field] = getattr(self, field)
        bit = rules.states.setdefault(name, 1 << len(rules.states))
        for field, is_set in flags.items():
            others = getattr(rules, field) & ~bit
            setattr(rules, field, others | bit if is_set else others)


class SchoolRule(Scheme):
    """What resists a kind of damage. A school that exists already keeps what is left out here."""

    label = "school"
    resist = StatName("The target's stat that resists it; by default nothing does.").optional()
    penetration = StatName("The source's stat that is `flat` in `penetration`.").optional()
    penetration_percent = StatName("The source's stat that is `percent` there.").optional()

    def fill(self, school: School) -> None:
        for field, stat in self.exported().items():
            if stat is not None:
                setattr(school, field, stat)


class Formula(Field[RuleFormula | None]):
    """Compiles the formula of `RuleFormulas` that has the field's name."""

    takes = "formula"

    def __init__(self, help: str) -> None:
        super().__init__(help, None)

    def __set_name__(self, owner: type, attribute: str) -> None:
        super().__set_name__(owner, attribute)
        self.parameters: list[str] = getattr(RuleFormulas(), attribute).parameters
        self.help += f" It reads {', '.join(f'`{name}`' for name in self.parameters)}."

    def export(self, data: object, site: Site) -> RuleFormula:
        return compile_formula(data, self.name, self.parameters, site)


class Formulas(Scheme):
    """The arithmetic of the rules. Each formula that is left out stays as it was."""

    label = "formulas"
    mitigation = Formula("The share of a hit that gets through the resistance.")
    penetration = Formula("The resistance that is left after the source's penetration.")
    growth = Formula("How many times a unit's `growth` is added to its base stats.")
    cooldown = Formula("The time of a cooldown or a recharge.")
    tenacity = Formula("The duration of a buff that tenacity shortens.")
    stat = Formula("The total of a stat that buffs change, from the sums of their amounts.")
    slow = Formula("A unit's slow, from the total so far and one more slow.")
    move_speed = Formula("The final `move_speed`, with any caps.")
    attack_speed = Formula("The final `attack_speed`, with any caps.")
    skill_points = Formula("All the points that a hero has earned by a level, rounded down.")
    rank_level = Formula("The level that a rank needs, if its skill gives no `rank_levels`.")

    def fill(self) -> None:
        """Put the formulas that are written in place of the pack's earlier ones."""
        catalog = self.site.catalog
        for name, written in self.exported().items():
            if written is not None:
                formula: RuleFormula = getattr(catalog.pack.formulas, name)
                formula.text, formula.body = written.text, written.body
                catalog.register(formula, f"formula:{name}", self.mark_of(name))


class CombatConstants(Scheme):
    """The constants of the rules. Each that is left out stays as it was."""

    label = "combat constants"
    attack_school = SchoolName("Of basic attacks, unless a unit gives its own.").optional()
    direct_school = SchoolName("Of what `kill` and `poison_circle` deal.").optional()
    assist_ms = PlainNumber(
        "For how long a hit, a heal or a buff counts as help in a kill.", low=0, high=3_600_000
    ).optional()
    history_ms = PlainNumber(
        "How far back `position_ago` and `health_ago` reach.", low=0, high=60_000
    ).optional()
    regeneration_ms = PlainNumber(
        "The time between two pulses of regeneration.", low=1, high=3_600_000
    ).optional()
    acquire_range = PlainNumber(
        "How far beyond its attack range an attack-moving unit looks.", low=0, high=100_000
    ).optional()
    flee_distance = PlainNumber(
        "How far a feared unit runs before it looks back at the source.", low=1, high=100_000
    ).optional()

    def fill(self, rules: Rules) -> None:
        for name, value in self.exported().items():
            if value is not None:
                setattr(rules, name, value)
