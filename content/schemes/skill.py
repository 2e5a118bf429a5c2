"""Defines the `skill` document."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable

from content.compile.names import Binding, Declaration, TypedExpr
from content.compile.scheme import Field, Scheme
from content.compile.site import Site
from content.expressions.rule_formulas import value_at_load
from content.fields.declarations import Keys, Values, as_constant
from content.fields.kinds import Integer, ListOf, MapOf, Number, Part, PlainNumber, Raw, Word
from content.fields.references import AppliedBuff, Interruption, ResourceName, StateName
from content.nodes.combat.base import Filtering
from content.problems import ReportedError, suggestion
from content.reading.data import Map
from content.schemes.documents import Description, DocumentScheme, RootTree
from sim.combat.rewind import MAX_REWIND_MS
from sim.combat.skill_definition import AIMS, INTERRUPTIONS, LOCKS, SkillDefinition
from sim.expressions.names import Stolen
from sim.expressions.operators import Conditional
from sim.trees.definition import TreeDefinition


def _bits(words: Iterable[str], table: dict[str, int]) -> int:
    return sum({table[word] for word in words})


class Charges(Scheme):
    """Casts that are stored up. The cooldown is then the least time between two."""

    label = "charges"
    max = Number("How many can be stored. A skill is learned with all of them.", low=1)
    recharge_ms = Number("How long one takes to come back, before haste.", low=0)


class Recasts(Scheme):
    """Further casts, which cost nothing. The cooldown counts from the first."""

    label = "recasts"
    count = Number("How many follow the first. Trees read `cast_number`, from 1.", low=0)
    window_ms = Number("Each must come within this time of the one before.", low=0)
    gap_ms = Number("And no sooner than this.", 0, low=0)


_ROLES_BY_AIM = {"target": "unit", "aim_end": "vector"}


class SkillDescription(Description):
    """What a skill asks of its caster."""

    label = "skill description"
    aim = Word(
        AIMS,
        "What a cast names. A `direction` may point at any distance. A `vector` is two points:"
        " `aim`, within `range`, and `aim_end`.",
        "none",
    )
    targets = Part(Filtering, "With `aim: unit`: whom it may be cast at.", {})
    range = Number("Between centres; by default there is no limit.", low=0).optional()
    max_length = Number(
        "With `aim: vector`: a farther `aim_end` is drawn in to this distance from `aim`.", low=0
    ).optional()
    rewind_ms = PlainNumber(
        "Lag compensation. A player's cast finds units where that player saw them, at most this"
        " long ago: in its range check, and with the colliders and projectiles of its first tick.",
        0,
        low=0,
        high=MAX_REWIND_MS,
    )
    charge_ms = PlainNumber(
        "For a skill whose key is held: when a client's gauge is full. It changes nothing in the"
        " game.",
        low=1,
    ).optional()
    ranks = Integer("By default, the length of its `by_rank` lists.", low=1, high=100).optional()
    rank_levels = ListOf(
        Integer(low=1), "The level that each rank needs; by default from the formula `rank_level`."
    ).optional()
    cost = MapOf(Number(low=0), "What a cast spends.", ResourceName())
    cooldown_ms = Number("Before haste.", 0, low=0)
    charges = Part(Charges, "For a skill that stores casts.").optional()
    recasts = Part(Recasts, "For a skill that is cast several times in a row.").optional()
    lock_ms = Number("How long a cast binds its caster, and can be interrupted.", 0, low=0)
    locks = ListOf(Word(LOCKS), "What waits for that time.", list(LOCKS))
    interrupted_by = ListOf(
        Interruption(),
        "What aborts it within that time: states, `displaced`, `damaged`, `cast`, or `move` for "
        "any order to move or attack. By default the states that interrupt: `stunned`, `airborne`.",
    ).optional()
    usable_while = ListOf(StateName(), "States that don't disable it.", [])


class StolenVariant(Scheme):
    """What differs when the skill is granted with `stolen_from`. Trees can also read `stolen`."""

    label = "stolen variant"
    values = Values("In place of the skill's values of the same names.")
    cast = RootTree("In place of its `cast`.").optional()


class ClientTree(Field[TreeDefinition | None]):
    """Compiles a skill's client tree.

    The game never needs that tree, so a skill can be played while `...` stands in its place.
    """

    takes = "tree"

    def export(self, data: object, site: Site) -> TreeDefinition | None:
        if data != "...":
            return RootTree(self.help, on_client=True).export(data, site)
        site.warn("the client's tree is still to be written, so clients get no cues from it")
        return None


class SkillDocument(DocumentScheme):
    """One skill: its description, its trees and its buffs."""

    kind = "skill"
    label = "a skill"
    roles = ("caster", "holder")
    describe = Part(SkillDescription, "Its aim, cost and timing.", {})
    blackboard = Keys("Keys of which each of its trees has its own.")
    cast = RootTree("Runs once for each cast.").optional()
    on_interrupted = RootTree("Runs when a cast is aborted.").optional()
    passive = RootTree("Loops while the skill is learned.").optional()
    passive_buffs = ListOf(AppliedBuff(), "Are on the caster while the skill is learned.", [])
    buffs = Raw("Buffs by id, which read this skill's values. Their ids are pack-wide.").optional()
    stolen = Part(StolenVariant, "For mechanics that make no sense on another hero.").optional()
    client = ClientTree("Loops on clients, and turns synced events into cues.").optional()

    def declared_keys(self) -> dict[str, Declaration]:
        return self.declarations("blackboard")

    def declare(self) -> None:
        super().declare()
        self.definition = SkillDefinition(self.id)
        self.site.register(self.definition)
        self.site.catalog.pack.skills[self.id] = self.definition
        variant = self.written("stolen")
        if isinstance(variant, Map) and variant.field("values") is not None:
            try:
                site = self.site.at("stolen", self.mark_of("stolen"))
                self._bind_stolen_values(StolenVariant.values.export(variant.field("values"), site))
            except ReportedError:
                self.is_whole = False

    def _bind_stolen_values(self, variants: dict[str, Declaration]) -> None:
        """Make each value with a stolen variant choose between the two at run time."""
        values = self.declarations("values")
        for name, variant in variants.items():
            if name not in values:
                message = f"the skill has no value {name!r}{suggestion(name, values)}"
                self.site.error(message, variant.mark)
                continue
            declared = values[name].name_mark
            self.site.at(name, variant.name_mark).mention("local", name, declared)
            usual, stolen = as_constant(values[name]), as_constant(variant)
            if usual is not None and stolen is not None:
                if usual.type != stolen.type:
                    self.site.error(f"{name!r} has another type in `values`", variant.mark)
                either = TypedExpr(Conditional(Stolen(), stolen.expr, usual.expr), usual.type)
                self.value_names.bindings[name] = Binding(either, declared=declared)

    def site_for(self, name: str, site: Site) -> Site:
        if name not in ("cast", "on_interrupted", "stolen"):
            return site
        describe = vars(self).get("describe")
        aim = None if describe is None else vars(describe).get("aim")  # None if it is at fault
        roles = [role for role, kind in _ROLES_BY_AIM.items() if aim in (None, kind)]
        return site.with_names(site.names.inner("aim", *roles))

    def fill(self) -> None:
        skill = self.definition
        describe = self.describe
        self._fill_ranks(describe)
        for name in ("aim", "range", "max_length", "cost", "cooldown_ms", "lock_ms"):
            setattr(skill, name, getattr(describe, name))
        for name in ("cast", "on_interrupted", "passive", "passive_buffs", "client"):
            setattr(skill, name, getattr(self, name))
        skill.describe = {**describe.for_clients(self.id), "aim": skill.aim, "ranks": skill.ranks}
        if describe.charge_ms is not None:
            skill.describe["charge_ms"] = describe.charge_ms
        skill.targets = describe.targets.unit_filter()
        skill.locks = _bits(describe.locks, LOCKS)
        rules = self.site.catalog.pack.rules
        if describe.rewind_ms:
            skill.rewind_ms = skill.describe["rewind_ms"] = describe.rewind_ms
            rules.rewind_ms = max(rules.rewind_ms, skill.rewind_ms)
        skill.interrupted_by = rules.interrupts
        if describe.interrupted_by is not None:
            skill.interrupted_by = _bits(describe.interrupted_by, rules.states | INTERRUPTIONS)
        skill.usable_while = rules.state_bits(describe.usable_while)
        if describe.charges is not None:
            skill.max_charges = describe.charges.max
            skill.recharge_ms = describe.charges.recharge_ms
        if describe.recasts is not None:
            skill.recasts = describe.recasts.count
            skill.recast_window_ms = describe.recasts.window_ms
            skill.recast_gap_ms = describe.recasts.gap_ms
        if self.stolen is not None:
            skill.stolen_cast = self.stolen.cast

    def _fill_ranks(self, describe: SkillDescription) -> None:
        skill = self.definition
        lists = self.site.owner.rank_lists
        if describe.rank_levels is not None:
            lists = [
                ("rank_levels", len(describe.rank_levels), describe.mark_of("rank_levels")),
                *lists,
            ]
        lengths = Counter(length for _, length in dict.fromkeys(each[:2] for each in lists))
        skill.ranks = describe.ranks or (lengths.most_common(1)[0][0] if lengths else 1)
        for text, length, mark in lists:
            if length != skill.ranks:
                message = f"{text} has {length} entries, but the skill has {skill.ranks} ranks"
                self.site.error(message, mark)
        formula = self.site.catalog.pack.formulas.rank_level
        skill.rank_levels = describe.rank_levels or [
            math.ceil(value_at_load(formula, [rank + 1.0], self.site))
            for rank in range(skill.ranks)
        ]
