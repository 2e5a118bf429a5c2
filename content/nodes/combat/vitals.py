"""Defines the nodes that act on health, buffs and resources."""

from __future__ import annotations

from typing import Any

from content.compile.site import CompiledDocument, Site
from content.expressions.types import constant_of
from content.fields.computed import ComputedAppliedBuff, ComputedBuff, ComputedList
from content.fields.kinds import Amount, Arguments, ComputedText, Number, OneUnit, entries
from content.fields.references import ResourceName, SchoolName
from content.nodes.arguments import compile_arguments, mention_keys, with_it_in_scope
from content.nodes.combat.base import Combat, Targeted
from sim.combat.buff_definition import BuffDefinition
from sim.nodes.combat import vitals


class Damage(Targeted, type="damage", runtime=vitals.Damage):
    """Deals damage."""

    amount = Amount("Before resistance.")
    school = SchoolName("What resists it.", "physical")
    source = OneUnit("Who deals it; by default the caster, if there is one.").optional()
    tags = ComputedList(ComputedText(), "Added to the tags that it gets by itself.", [])


class Heal(Targeted, type="heal", runtime=vitals.Heal):
    """Restores health to the living."""

    amount = Amount("How much.")


class Kill(Targeted, type="kill", runtime=vitals.Kill):
    """Kills, past shields, invulnerability and `dying` listeners."""


class SetHealth(Targeted, type="set_health", runtime=vitals.SetHealth):
    """Sets the health of the living. It is neither damage nor healing, so nothing reacts to it."""

    amount = Number("Up to the maximum. At 0 or less it kills, as `kill` does.")


class AddBuff(Targeted, type="add_buff", runtime=vitals.AddBuff):
    """Applies a buff, and then the buffs that it links to."""

    buff = ComputedAppliedBuff("The buff.")
    stacks = Number("How many stacks.", 1, low=0)
    duration_ms = Number("In place of the buff's own.", low=0).optional()
    with_ = Arguments("Values for the keys of the buff's blackboard.").optional()

    def arguments(self) -> dict[str, Any]:
        arguments = super().arguments()
        site = with_it_in_scope(self.site.at("with", self.mark_of("with")))
        written = arguments.pop("with_")
        buff = constant_of(self.buff)
        if isinstance(buff, BuffDefinition):
            documents = [site.catalog.documents["buff", buff.id]]
            mention_keys(documents[0], written, site)
        else:
            documents = _buffs_with_keys([name for name, _, _ in entries(written, site)], site)
        types = {
            name: key.type_name for each in documents[:1] for name, key in each.slot_keys.items()
        }
        given = (
            compile_arguments(types, f"buff {documents[0].id!r}", written, site)
            if documents
            else {}
        )
        slots = {each.id: [each.slot_keys[name].slot for name in given] for each in documents}
        return {**arguments, "values": list(given.values()), "slots": slots}


def _buffs_with_keys(names: list[str], site: Site) -> list[CompiledDocument]:
    """Find the buffs that a computed id may name, if `with` sets keys of these names."""
    if not names:
        return []
    found = [
        each
        for each in site.catalog.documents.values()
        if each.kind == "buff" and each.slot_keys.keys() >= set(names)
    ]
    if not found:
        for name in names:
            site.suppress_follow_on_error(name)
        site.refuse(f"no buff has the keys {', '.join(map(repr, names))}")

    def types_in(buff: CompiledDocument) -> list[str]:
        return [buff.slot_keys[name].type_name for name in names]

    # A pack's own buffs decide the types, so that a new buff in a pack below cannot change them.
    first = min(found, key=lambda each: abs(each.site.owner.layer - site.owner.layer))
    for other in found:
        if other.site.owner.layer == first.site.owner.layer and types_in(other) != types_in(first):
            site.refuse(f"buffs {first.id!r} and {other.id!r} give these keys different types")
    return [each for each in found if types_in(each) == types_in(first)]


class RemoveBuff(Targeted, type="remove_buff", runtime=vitals.RemoveBuff):
    """Removes a buff, or some of its stacks."""

    buff = ComputedBuff("The buff.")
    caster = OneUnit("Only this caster's instance; by default, all.").optional()
    stacks = Number("Only so many stacks of each instance.", low=0).optional()


class Dispel(Targeted, type="dispel", runtime=vitals.Dispel):
    """Removes the buffs that have one of the tags, but not those of passives and items."""

    tags = ComputedList(
        ComputedText(), "A buff's own tags, or its states, or `slow`, or `control`.", at_least=1
    )


class GainResource(Targeted, type="gain_resource", runtime=vitals.GainResource):
    """Adds to a resource, within its range. A negative amount drains it."""

    resource = ResourceName("Such as `mana`.")
    amount = Number("How much.")


class SpendResource(Combat, type="spend_resource", runtime=vitals.SpendResource):
    """Takes from a resource. Fails, and takes nothing, if there is too little."""

    target = OneUnit("Who pays.", "caster")
    resource = ResourceName("Such as `mana`.")
    amount = Number("How much.", low=0)
