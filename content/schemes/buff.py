"""Defines the `buff` document."""

from __future__ import annotations

from content.compile.names import NameScope, SlotFrame
from content.compile.scheme import Scheme
from content.compile.site import Site
from content.fields.declarations import Keys, bind_keys
from content.fields.kinds import Flag, Integer, ListOf, Number, Part, Text, Word
from content.fields.references import AppliedBuff, EventName, SkillId
from content.nodes.base import EffectField, TreeField
from content.schemes.documents import Description, DocumentScheme
from sim.combat.buff_definition import EMITTED_FIELDS, STACKINGS, SYNCS, BuffDefinition
from sim.combat.item_definition import MAX_COMPONENTS
from sim.core.limits import MAX_STACKS
from sim.model.signals import SignalKind


class BuffDescription(Description):
    """What clients show of a buff."""

    label = "buff description"
    harmful = Flag("Whether it is bad for its holder.", False)
    hidden = Flag("Whether it gets no icon.", False)


class Item(Scheme):
    """How a buff is held as an item. A buff without this is an item with the defaults."""

    label = "item"
    components = ListOf(
        AppliedBuff(),
        "Item ids, with repeats. Buying it uses up those held, and components of those not held, "
        "and takes their prices off its own.",
        [],
    )
    max_held = Integer("How many a unit may hold. Each copy acts.", 1, low=1, high=MAX_STACKS)
    stack = Integer("How many share a slot.", 1, low=1, high=MAX_STACKS)
    active = SkillId("A skill, cast with the slot `item:ID` while the item is held.").optional()

    def fill(self, buff: BuffDefinition) -> None:
        if len(self.components) > MAX_COMPONENTS:
            message = f"a recipe has at most {MAX_COMPONENTS} components"
            self.site.refuse(f"{message}, not {len(self.components)}", self.mark_of("components"))
        if self.stack > 1 and not self.has("max_held"):
            self.site.warn("`stack` does nothing while `max_held` is 1", self.mark_of("stack"))
        for name, value in self.exported().items():
            setattr(buff.item, name, value)


class EmittedEvent(EventName):
    """Reads an event under `emits`, which may have only the fields that a buff can fill."""

    def export(self, data: object, site: Site) -> SignalKind:
        kind = super().export(data, site)
        if not kind.fields.items() <= EMITTED_FIELDS.items():
            site.refuse(f"a buff's event has only source, target and stacks, unlike {kind.name!r}")
        site.catalog.sent_events.add(kind)
        return kind


class BuffDocument(DocumentScheme):
    """Anything that sits on a unit. It may also stand under a skill's `buffs`."""

    kind = "buff"
    label = "a buff"
    roles = ("caster", "holder", "target")
    describe = Part(BuffDescription, "For clients.", {})
    blackboard = Keys("Keys of each instance, shared by its trees. `add_buff` can set them.")
    duration_ms = Number(
        "Left out, it lasts until removed. With 0 it is instant.", low=0
    ).optional()
    max_stacks = Number("The cap.", 1, low=1, high=MAX_STACKS)
    stacking = Word(STACKINGS, "What applying it again does.", "refresh")
    per_caster = Flag("Whether each caster has an instance of its own.", True)
    survives_death = Flag("Whether it stays on the dead, and can be added to them.", False)
    tenacity = Flag("Whether tenacity shortens it, if it slows or binds such a state.", True)
    sync = Word(SYNCS, "Who is told of it.", "all")
    tags = ListOf(Text(), "For `dispel` and `immunity`.", [])
    item = Part(Item, "Its recipe, stacking and active, as an item.").optional()
    effects = ListOf(EffectField(), "What it does.", [])
    links = ListOf(AppliedBuff(), "Applied after it, each with one stack and its own life.", [])
    emits = ListOf(
        EmittedEvent(),
        "Events that its caster and holder hear on each application, with `source`, `target` "
        "and `stacks`. Naming one here declares it, in place of a built-in one of that name.",
        [],
    )
    tree = TreeField("Loops while the buff is on.").optional()
    on_added = TreeField("Runs when a new instance is added.").optional()
    on_stacked = TreeField("Runs when it is applied again.").optional()
    on_expired = TreeField("Runs when its time is up.").optional()
    on_removed = TreeField("Runs when it goes, for any reason.").optional()

    def declare(self) -> None:
        super().declare()
        self.definition = BuffDefinition(self.id)
        self.site.register(self.definition)
        self.site.catalog.pack.buffs[self.id] = self.definition
        names = NameScope(
            SlotFrame(self.definition.layout), frozenset(self.roles), self.value_names
        )
        self.slot_keys = bind_keys(self.declarations("blackboard"), names)
        names.frame.buff_keys.update(self.slot_keys.values())
        self.site = self.site.with_names(names)

    def emitted_names(self) -> list[str]:
        written = self.written("emits")
        listed = written if isinstance(written, list) else [written]
        return [name for name in listed if isinstance(name, str)]

    def fill(self) -> None:
        buff = self.definition
        buff.links = self.links
        buff.tenacity = self.tenacity
        for name in (
            *("duration_ms", "max_stacks", "stacking", "per_caster", "survives_death", "sync"),
            *("tags", "emits", "tree", "on_added", "on_stacked", "on_expired", "on_removed"),
        ):
            setattr(buff, name, getattr(self, name))
        describe = self.describe
        flags = {"harmful": describe.harmful, "hidden": describe.hidden}
        buff.describe = {**describe.for_clients(self.id), **flags}
        for effect in self.effects:
            buff.add_effect(effect, self.site.names.frame.keys_read_by[effect])
        if self.item is not None:
            self.item.fill(buff)
