"""Gives and takes a unit's items.

`Unit.items` has an item's id once for each copy, and each copy is one instance of the item's buff.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from sim.combat.apply_buff import apply_item_buff, new_item_buff
from sim.combat.buff import NEVER, Buff
from sim.combat.buff_definition import BuffDefinition
from sim.combat.item_definition import MAX_ITEMS_PER_UNIT
from sim.model.entity import STATS_CHANGED

if TYPE_CHECKING:
    from sim.units.unit import Unit


def has_room(
    unit: Unit, definition: BuffDefinition, count: int, used_up: dict[BuffDefinition, int]
) -> bool:
    """Tell whether the unit could hold `count` more copies, once the items `used_up` are gone."""
    item = definition.item
    held = unit.items.count(definition.id)
    copies = len(unit.items) + count
    slots = unit.buffs.slots_taken_by(unit.items)
    slots += item.slots_for(held + count) - item.slots_for(held)
    for part, taken in used_up.items():
        had = unit.items.count(part.id)
        copies -= taken
        slots -= part.item.slots_for(had) - part.item.slots_for(had - taken)
    if held + count > item.max_held or copies > MAX_ITEMS_PER_UNIT:
        return False
    return slots <= unit.match.level.item_slots


def can_hold(unit: Unit, definition: BuffDefinition) -> bool:
    """Tell whether the item's buff would go on the unit at all."""
    return not (unit.gone or unit.buffs.is_immune_to(definition.tags))


def add_item(buff: Buff) -> None:
    """Put a copy, made by `new_item_buff`, in its holder's inventory."""
    unit = buff.unit()
    unit.items = [*unit.items, buff.definition.id]
    unit.mark_changed(STATS_CHANGED)
    apply_item_buff(buff)
    if buff.definition.id in unit.items:
        unit.skills.add_active(buff.definition)


def give_item(unit: Unit, definition: BuffDefinition) -> bool:
    """Give a unit one copy, whether or not it has room. Return False if the buff is at fault."""
    buff = new_item_buff(unit, definition)
    if buff is not None:
        add_item(buff)
    return buff is not None


def take_item(unit: Unit, definition: BuffDefinition, count: int) -> None:
    """Take away up to `count` copies, the newest first."""
    for _ in range(count):
        buff = unit.buffs.newest_item(definition)
        if buff is not None:
            buff.remove("removed")
        elif definition.id in unit.items:  # in a snapshot of format 1, an item outlives its buff
            unit.buffs.forget_item(definition)
    brought = linked_from([definition])
    if brought:
        _remove_links(unit, brought)
    unit.skills.restore_passive_buffs(brought | {definition})


def _remove_links(unit: Unit, brought: set[BuffDefinition]) -> None:
    """Remove the lasting buffs that came with an item, unless something else brings them too."""
    others = [
        buff.definition
        for buff in unit.buffs.live
        if buff.innate and (buff.is_item or buff.definition not in brought)
    ]
    wanted = linked_from(others)
    for buff in unit.buffs.live:
        if buff.innate and not buff.is_item and buff.duration >= NEVER:
            if buff.definition in brought and buff.definition not in wanted:
                buff.remove("removed")


def linked_from(definitions: list[BuffDefinition]) -> set[BuffDefinition]:
    """Collect the buffs that these buffs link to, directly or through others."""
    found: set[BuffDefinition] = set()
    pending = definitions.copy()
    while pending:
        for linked in pending.pop().links:
            if linked not in found:
                found.add(linked)
                pending.append(linked)
    return found
