"""Defines the `unit` document, and the units that a level or scenario places."""

from __future__ import annotations

from content.compile.names import Declaration
from content.compile.scheme import Scheme
from content.fields.declarations import SharedKeys
from content.fields.keys import PlainUnitKeyValues
from content.fields.kinds import Flag, Integer, ListOf, MapOf, Part, PlainNumber, PlainPoint, Text
from content.fields.references import (
    AppliedBuff,
    ResourceName,
    SchoolName,
    SkillId,
    SlotName,
    StatName,
    UnitId,
)
from content.problems import fold_name
from content.schemes.documents import Description, DocumentScheme, RootTree
from sim.combat.collider import ColliderDefinition
from sim.core.limits import MAX_TEAM
from sim.model.unit_definition import Placement, UnitDefinition


class BasicAttack(Scheme):
    """How a unit attacks. Damage, speed and range are stats."""

    label = "basic attack"
    windup = PlainNumber("The share of an attack's time before it lands.", 0.25, low=0, high=1)
    school = SchoolName("Of its damage; by default the pack's `attack_school`.").optional()
    projectile_speed = PlainNumber("For a ranged attack.", low=1).optional()


class UnitDocument(DocumentScheme):
    """A kind of unit. One that is tagged `hero` and has skills can be played."""

    kind = "unit"
    label = "a unit"
    describe = Part(Description, "For clients.", {})
    tags = ListOf(Text(), "For filters. The game itself knows only `hero`.", [])
    radius = PlainNumber("Of its body.", 50, low=0, high=5000)
    clearance = PlainNumber(
        "How far its centre keeps from walls. It needs a gap of twice that.", 40, low=1, high=5000
    )
    stats = MapOf(PlainNumber(), "Its base stats at level 1.", StatName())
    growth = MapOf(PlainNumber(), "What a level adds, on average.", StatName())
    attack = Part(BasicAttack, "Its basic attack.", {})
    skills = MapOf(SkillId(), "Its kit.", SlotName())
    buffs = ListOf(AppliedBuff(), "Are on it from its spawn, and outlast its death.", [])
    keeps_corpse = Flag("Whether it stays after death, to be revived. Seats' heroes do.", False)
    always_visible = Flag("For a structure: fog never hides it, and nothing throws it.", False)
    counts_as_kill = Flag(
        "Whether its death adds to `kills`; by default a `hero`'s does."
    ).optional()
    controllable = Flag("As a summon: whether its owner's player may give it orders.", False)
    blackboard = SharedKeys("Unit keys, with the values that this kind starts with.")
    ai = RootTree("Loops while it lives.", "caster", "holder").optional()
    bot = RootTree(
        "Loops too while a bot plays it, beside the level's `bot`.", "caster", "holder"
    ).optional()

    def declare(self) -> None:
        super().declare()
        self.definition = UnitDefinition(self.id)
        self.site.register(self.definition)
        self.site.catalog.pack.units[self.id] = self.definition

    def own_keys(self) -> dict[str, Declaration]:
        return {name: key for name, key in self.declarations("blackboard").items() if key.type}

    def fill(self) -> None:
        unit = self.definition
        catalog = self.site.catalog
        defaults = catalog.pack.stats.defaults
        unit.describe = self.describe.for_clients(self.id)
        unit.base = [self.stats.get(index, default) for index, default in enumerate(defaults)]
        unit.growth = [self.growth.get(index, 0.0) for index in range(len(defaults))]
        for name in (
            "tags",
            "radius",
            "clearance",
            "skills",
            "buffs",
            "keeps_corpse",
            "always_visible",
            "controllable",
            "counts_as_kill",
            "ai",
            "bot",
        ):
            setattr(unit, name, getattr(self, name))
        for name, declared in self.own_keys().items():
            key = catalog.pack.unit_keys[f"{name}:{declared.type}"]
            unit.declared_keys[name] = key
            unit.keys[key.id] = declared.value
        unit.attack_school = self.attack.school or catalog.pack.rules.attack_school
        unit.windup = self.attack.windup
        if self.attack.projectile_speed is not None:
            unit.missile = ColliderDefinition(f"{self.id}_attack")
            unit.missile.tags = ["attack"]
            unit.missile.only_target = True
            unit.missile_speed = self.attack.projectile_speed
            self.site.register(unit.missile, "/attack#body")


class Placed(Scheme):
    """A unit that stands there from the start. A resource's name, such as `mana`, sets it too."""

    label = "placed unit"
    unit = UnitId("What it is.")
    team = Integer("0 is neutral.", 1, low=0, high=MAX_TEAM)
    at = PlainPoint("Where.", [0, 0])
    level = Integer("Its level.", 1, low=1, high=1000)
    ranks = MapOf(Integer(low=0), "Otherwise 1. Levels set no limit; 0 is unlearned.", SlotName())
    stats = MapOf(PlainNumber(), "In place of its base stats.", StatName())
    health = PlainNumber("By default, full.", low=1e-9).optional()
    counts_as_kill = Flag("Whether its death adds to `kills`; by default as its kind's.").optional()
    blackboard = PlainUnitKeyValues("Values for its unit keys.")

    def accepts_extra(self, key: str) -> bool:
        return fold_name(key) in map(fold_name, self.site.catalog.pack.stats.resource_index)

    def placement(self) -> Placement:
        table = self.site.catalog.pack.stats
        placement = Placement(self.unit, self.team, self.at)
        placement.level = self.level
        placement.ranks = self.ranks
        placement.stats = {table.names[index]: value for index, value in self.stats.items()}
        placement.health = self.health
        placement.counts_as_kill = self.counts_as_kill
        placement.keys = self.blackboard
        for key in self.extra_keys:
            site = self.site.entry(self.data, key)
            resource = table.resources[ResourceName().export(key, self.site.at_key(self.data, key))]
            placement.resources[resource.name] = PlainNumber(low=0).export(self.data[key], site)
        documents = self.site.catalog.documents
        for slot, rank in self.ranks.items():
            skill = self.unit.skills.get(slot)
            used = [("unit", self.unit.id), *([] if skill is None else [("skill", skill.id)])]
            if any(documents[each].site.owner.has_errors for each in used):
                continue  # it may be only half filled
            if skill is None or rank > skill.ranks:
                most = "no skill" if skill is None else f"only {skill.ranks} ranks"
                self.site.error(f"{self.unit.id!r} has {most} in {slot!r}", self.mark_of("ranks"))
        return placement
