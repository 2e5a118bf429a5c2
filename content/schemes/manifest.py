"""Defines the `pack` document, a pack's manifest."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from content.compile.scheme import Scheme
from content.compile.site import Site
from content.fields.kinds import Flag, Integer, ListOf, MapOf, Part, PlainNumber, Text
from content.fields.references import SlotName
from content.layers import PACK_FORMAT
from content.problems import fold_name
from content.reading.text import UTF8, encoding_fault
from content.schemes.documents import Description, DocumentScheme
from content.schemes.rules import (
    CombatConstants,
    Formulas,
    RuleName,
    SchoolRule,
    StateRule,
    spelt_as_in,
)
from sim.model.rules import School

MAX_STATS = 256  # every unit holds them all
MAX_SLOTS = 32
MAX_STATES = 52  # a unit's states go to clients as the bits of a number, which JavaScript must hold
MAX_SCHOOLS = 64

# The attributes that units had when format 1 was released. A pack's stat hides any later one.
_UNIT_ATTRIBUTES = (
    *("health", "level", "missing_health", "health_percent", "shield", "experience", "kills"),
    *("skill_points", "deaths", "since_damaged_ms", "item_count", "team", "radius", "id"),
    *("hit_count", "owner", "attack_target", "last_attacker", "x", "y"),
)


class EncodingName(Text):
    """Reads the name of a text encoding."""

    def export(self, data: object, site: Site) -> str:
        name = super().export(data, site)
        if fault := encoding_fault(name):
            site.refuse(fault)
        return name


class Resource(Scheme):
    """A resource, which brings the stats `max_NAME` and `NAME_regen`."""

    label = "resource"
    starts_full = Flag("Whether units spawn and revive with all of it.", True)


class PackDocument(Scheme):
    """A pack's manifest, in `pack.yaml`."""

    ignored = DocumentScheme.ignored
    label = "a pack"
    format = Integer("The version of the content format.", low=1, high=PACK_FORMAT)
    extends = Text("`arena`, or the path of another pack, whose documents it gets.").optional()
    describe = Part(Description, "For clients.", {})
    sheets = ListOf(Text(), "Sheets of values, applied in this order on every load.", [])
    tables = MapOf(Text(), "Files by name, for `table(...)`. `FILE#TITLE` names a worksheet.")
    encoding = EncodingName("Of the CSV files in `sheets` and `tables` that have no BOM.", UTF8)
    stats = MapOf(PlainNumber(), "More stats, each with its default.").early()
    resources = MapOf(Part(Resource), "More resources.").early()
    slots = ListOf(RuleName("slot"), "More skill slots.", []).early()
    innate_slots = ListOf(SlotName(), "Slots whose skills start at rank 1 and take no points.", [])
    states = MapOf(Part(StateRule), "More states, and changes to others.", RuleName("state"))
    schools = MapOf(Part(SchoolRule), "More kinds of damage, and changes.", RuleName("school"))
    formulas = Part(Formulas, "The arithmetic of the rules.", {})
    combat = Part(CombatConstants, "The constants of the rules.", {})

    def compile(self) -> None:
        """Export the fields, and add them to the pack. Raises `ReportedError` at a fault."""
        self.export_fields(early=True)
        try:
            self._declare_stats()
            self._declare_names()
        finally:
            self.export_fields()  # these may name the pack's own stats, slots and schools
        self._fill_rules()

    def _declare_names(self) -> None:
        rules = self.site.catalog.pack.rules
        slots = self._spelt("slot", self.slots, rules.slots, MAX_SLOTS)
        rules.slots = list(dict.fromkeys([*rules.slots, *slots]))
        schools = self.written("schools")
        if isinstance(schools, dict):
            for name in self._spelt("school", schools, rules.schools, MAX_SCHOOLS):
                rules.schools.setdefault(name, School())

    def _declare_stats(self) -> None:
        table = self.site.catalog.pack.stats
        if len(table.names) + len(self.stats) + 2 * len(self.resources) > MAX_STATS:
            self.site.refuse(f"a pack may have at most {MAX_STATS} stats; a resource brings two")
        taken = set(map(fold_name, _UNIT_ATTRIBUTES))
        for name in (*self.stats, *self.resources):
            if fold_name(name) in taken or not name.isidentifier():
                self.site.error(f"{name!r} cannot be the name of a stat or resource")
        if not table.names:  # the default rules, whose stats are numbered as they are written
            for name, default in self.stats.items():
                table.add_stat(name, default)
        for name, resource in self.resources.items():
            if name != "gold" or name not in table.resource_index:
                table.add_resource(name, resource.starts_full, 0.0)
        for name, default in self.stats.items():
            table.add_stat(name, default)

    def _spelt(
        self, kind: str, names: Collection[str], known: Iterable[str], most: int
    ) -> list[str]:
        """Spell each name as the packs below do. Refuse twins, and more than `most` in all."""
        mark = self.mark_of(f"{kind}s")
        earlier = list(known)
        if len({*map(fold_name, earlier), *map(fold_name, names)}) > most:
            self.site.refuse(
                f"a pack may have at most {most} {kind}s, with the built-in ones", mark
            )
        seen: set[str] = set()
        for name in names:
            if fold_name(name) in seen:
                self.site.refuse(f"the {kind} {name!r} is given twice", mark)
            seen.add(fold_name(name))
        return [spelt_as_in(earlier, name) for name in names]

    def _fill_rules(self) -> None:
        rules = self.site.catalog.pack.rules
        rules.innate_slots = list(dict.fromkeys([*rules.innate_slots, *self.innate_slots]))
        names = self._spelt("state", self.states, rules.states, MAX_STATES)
        for name, state in zip(names, self.states.values(), strict=True):
            state.fill(rules, name)
        for name, school in self.schools.items():
            school.fill(rules.schools[spelt_as_in(rules.schools, name)])
        self.formulas.fill()
        self.combat.fill(rules)
