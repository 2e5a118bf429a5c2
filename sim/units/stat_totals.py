"""Derives a unit's stats from its base and its buffs, and keeps account of cuts to a maximum."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from sim.core.limits import MAX_NUMBER
from sim.model.stats import ATTACK_SPEED, MAX_HEALTH, MOVE_SPEED, UNSTOPPABLE, StatSheet

if TYPE_CHECKING:
    from sim.units.unit import Unit


def _clamp(stat: float) -> float:
    """Clamp a stat. Expressions read stats unchecked, so two buffs could feed one to infinity."""
    return stat if -MAX_NUMBER <= stat <= MAX_NUMBER else MAX_NUMBER if stat > 0.0 else -MAX_NUMBER


def growth_factor(unit: Unit) -> float:
    """Return how many times a stat's growth is added to its base, at the unit's level."""
    return unit.match.pack.formulas.growth.apply(unit.match, float(unit.level), 0.0, 0.0)


def base_stat(unit: Unit, index: int, growth: float) -> float:
    overrides = unit.base_overrides if unit.borrowed_base is None else unit.borrowed_base
    if overrides:
        override = overrides.get(unit.match.pack.stats.names[index])
        if override is not None:
            return override
    definition = unit.definition
    return definition.base[index] + definition.growth[index] * growth


def _modified(unit: Unit, base: float, add: float, percent: float) -> float:
    if add == 0.0 and percent == 0.0:
        return _clamp(base)
    return unit.match.pack.formulas.stat.apply(unit.match, base, add, percent)


def total_stats(unit: Unit, sheet: StatSheet) -> list[float]:
    """Return all of a unit's stats, under the buffs that `sheet` sums."""
    match = unit.match
    formulas = match.pack.formulas
    growth = growth_factor(unit)
    stats = [
        _modified(unit, base_stat(unit, index, growth), sheet.add[index], sheet.percent[index])
        for index in range(len(sheet.add))
    ]
    slow = 0.0 if sheet.states & UNSTOPPABLE != 0 else sheet.slow
    stats[MOVE_SPEED] = formulas.move_speed.apply(match, stats[MOVE_SPEED], slow, 0.0)
    stats[ATTACK_SPEED] = formulas.attack_speed.apply(match, stats[ATTACK_SPEED], 0.0, 0.0)
    for index, value in sheet.set_to.items():
        stats[index] = _clamp(value)
    stats[MOVE_SPEED] = max(0.0, stats[MOVE_SPEED])
    stats[MAX_HEALTH] = max(1.0, stats[MAX_HEALTH])
    share_equal_values(stats, unit.definition.base)
    return stats


def share_equal_values(stats: list[Any], base: list[Any]) -> None:
    """Use the definition's objects for the stats that equal them, which saves a unit's memory."""
    for index in range(len(stats)):
        if stats[index] == base[index]:
            stats[index] = base[index]
        elif stats[index] == 0.0:
            stats[index] = 0.0  # never -0.0, so that equal lists make equal snapshots


def _cut_depth(unit: Unit, sheet: StatSheet, index: int) -> float:
    """Return by how much the buffs that lower a maximum hold it down."""
    add = sheet.add[index] - sheet.lowered_add.get(index, 0.0)
    percent = sheet.percent[index] - sheet.lowered_percent.get(index, 0.0)
    base = base_stat(unit, index, growth_factor(unit))
    uncut = _modified(unit, base, max(0.0, add), max(0.0, percent))
    return max(0.0, uncut - max(0.0, unit.stats[index]))


def amount_under_new_maximum(
    unit: Unit, sheet: StatSheet, index: int, old_maximum: float, amount: float, fills: bool
) -> float:
    """Return the health or resource that a unit has, now that its maximum `index` may be another.

    A falling maximum takes the excess, and a rising one `fills` by as much. But where the rise is
    the end of a buff's cut, it gives back only what that cut took.
    """
    maximum = max(0.0, unit.stats[index])
    rise = max(0.0, maximum - max(0.0, old_maximum))
    cuts = unit.cuts
    if cuts is None and not sheet.lowers(index):
        return min(amount + rise if fills else amount, maximum)
    name = unit.match.pack.stats.names[index]
    cuts = {} if cuts is None else cuts
    old_depth, taken = cuts.pop(name, [0.0, 0.0])
    depth = _cut_depth(unit, sheet, index) if sheet.lowers(index) else 0.0
    lifted = min(rise, max(0.0, old_depth - depth))
    given_back = min(taken, lifted)
    amount += given_back + (rise - lifted if fills else 0.0)
    newly_taken = min(max(0.0, amount - maximum), max(0.0, depth - old_depth))
    if depth > 0.0:
        cuts[name] = [depth, min(depth, taken - given_back + newly_taken)]
    unit.cuts = cuts if cuts else None
    return min(amount, maximum)


def forget_taken(unit: Unit, index: int) -> None:
    """Have the end of the present cuts to a maximum give nothing back."""
    cut = None if unit.cuts is None else unit.cuts.get(unit.match.pack.stats.names[index])
    if cut is not None:
        cut[1] = 0.0
