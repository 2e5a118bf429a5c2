"""Defines the fields that name a stat, resource, slot, state, school, document or event."""

from __future__ import annotations

from collections.abc import Collection

from content.compile.scheme import Field
from content.compile.site import Site
from content.expressions import lookup, types
from content.expressions.field_values import constant_text
from content.problems import fold_name, suggestion
from sim.combat.buff_definition import BuffDefinition
from sim.combat.skill_definition import INTERRUPTIONS, SkillDefinition
from sim.model.rules import TRAVEL, Rules
from sim.model.signals import BUILTIN_SIGNALS, MOVED, SYNCED_SIGNALS, SignalKind
from sim.model.unit_definition import UnitDefinition


class StatName(Field[int]):
    """Reads a stat's name, and exports its index."""

    takes = "stat"

    def export(self, data: object, site: Site) -> int:
        stats = site.catalog.pack.stats.index
        return stats[lookup.match_word(types.plain_text(data, site), stats, "stat", site)]


class ResourceName(Field[int]):
    """Reads a resource's name, and exports its index."""

    takes = "resource"

    def export(self, data: object, site: Site) -> int:
        resources = site.catalog.pack.stats.resource_index
        return resources[
            lookup.match_word(types.plain_text(data, site), resources, "resource", site)
        ]


class RulesWord(Field[str]):
    """Base of the fields that read the name of a slot, state or school, which a pack may add to."""

    def names(self, rules: Rules) -> Collection[str]:
        raise NotImplementedError

    def export(self, data: object, site: Site) -> str:
        known = self.names(site.catalog.pack.rules)
        return lookup.match_word(types.plain_text(data, site), known, self.takes, site)


class SlotName(RulesWord):
    """Reads a slot's name."""

    takes = "slot"

    def names(self, rules: Rules) -> Collection[str]:
        return rules.slots


class CastSlot(SlotName):
    """Reads a slot's name, or `item:ID` for an item's active."""

    def export(self, data: object, site: Site) -> str:
        return lookup.cast_slot(types.plain_text(data, site), site)


class StateName(RulesWord):
    """Reads a state's name."""

    takes = "state"

    def names(self, rules: Rules) -> Collection[str]:
        return rules.states


class Interruption(RulesWord):
    """Reads what may abort a cast: a state, or one of `INTERRUPTIONS`."""

    takes = "interruption"

    def names(self, rules: Rules) -> Collection[str]:
        return [*rules.states, *INTERRUPTIONS]


class SchoolName(RulesWord):
    """Reads a school's name."""

    takes = "school"

    def names(self, rules: Rules) -> Collection[str]:
        return rules.schools


RULES_WORDS = {each.takes: each() for each in (SlotName, StateName, Interruption, SchoolName)}


class BuffId(Field[BuffDefinition]):
    """Reads a buff's id, and exports its definition."""

    takes = "buff id"

    def export(self, data: object, site: Site) -> BuffDefinition:
        return lookup.find_document(
            "buff", constant_text(data, site), site.catalog.pack.buffs, site
        )


class AppliedBuff(BuffId):
    """Reads a buff's id, and counts the buff as used for the "never applied" check."""

    def export(self, data: object, site: Site) -> BuffDefinition:
        buff = super().export(data, site)
        site.catalog.used.add(("buff", buff.id))
        return buff


class SkillId(Field[SkillDefinition]):
    """Reads a skill's id, and exports its definition."""

    takes = "skill id"

    def export(self, data: object, site: Site) -> SkillDefinition:
        skills = site.catalog.pack.skills
        return lookup.find_document("skill", constant_text(data, site), skills, site)


class UnitId(Field[UnitDefinition]):
    """Reads a unit's id, and exports its definition."""

    takes = "unit id"

    def export(self, data: object, site: Site) -> UnitDefinition:
        return lookup.find_document(
            "unit", constant_text(data, site), site.catalog.pack.units, site
        )


class EventName(Field[SignalKind]):
    """Reads the name of a built-in or declared event."""

    takes = "event"

    def export(self, data: object, site: Site) -> SignalKind:
        name = types.plain_text(data, site)
        if site.names.on_client:
            return lookup.find_document("synced event", name, SYNCED_SIGNALS, site)
        kind = site.catalog.event(name, site.owner.layer)
        if kind is None:
            # The built-in names are enum words, while declared ones are exact.
            kind = next(
                (each for each in BUILTIN_SIGNALS if fold_name(each.name) == fold_name(name)), None
            )
        if kind is None:
            site.suppress_follow_on_error(name)
            known = site.catalog.event_names(site.owner.layer)
            site.refuse(f"event {name!r} is not declared under `events`{suggestion(name, known)}")
        site.mention("event", name)
        if kind is MOVED:
            site.need_record(TRAVEL)
        return kind


class AwaitedEvent(EventName):
    """Reads an event's name, and records it for the "awaited, but never sent" check."""

    def export(self, data: object, site: Site) -> SignalKind:
        kind = super().export(data, site)
        if site.is_own and not site.names.on_client:
            site.catalog.awaited_events.append((kind, site.mark))
        return kind
