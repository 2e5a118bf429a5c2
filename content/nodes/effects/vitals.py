"""Defines the effects on health: damage and healing, at once or in pulses, and shields."""

from __future__ import annotations

from typing import Any

from content.fields.kinds import Amount, Number
from content.fields.references import SchoolName
from content.nodes.base import EffectScheme
from sim.nodes.effects import vitals

_PULSE_HELP = "The first pulse comes after one interval. One that is due at the expiry lands."


class Damage(EffectScheme, type="damage", runtime=vitals.DamageEffect):
    """Damages the holder on each application."""

    amount = Amount("Before resistance.")
    school = SchoolName("What resists it.", "physical")


class Healing(EffectScheme):
    """Base of the healing effects, which accept a `school` and ignore it."""

    school = SchoolName("As for damage, but nothing resists healing.").optional()

    def arguments(self) -> dict[str, Any]:
        return {name: value for name, value in self.exported().items() if name != "school"}


class Heal(Healing, type="heal", runtime=vitals.HealEffect):
    """Heals the holder on each application."""

    amount = Amount("How much.")


class PeriodicDamage(EffectScheme, type="periodic_damage", runtime=vitals.PeriodicDamage):
    """Damages the holder in pulses."""

    every_ms = Number(_PULSE_HELP, low=1)
    amount = Amount("For each pulse, read when it lands.")
    school = SchoolName("What resists it.", "physical")


class PeriodicHeal(Healing, type="periodic_heal", runtime=vitals.PeriodicHeal):
    """Heals the holder in pulses."""

    every_ms = Number(_PULSE_HELP, low=1)
    amount = Amount("For each pulse, read when it lands.")


class Shield(EffectScheme, type="shield", runtime=vitals.Shield):
    """Absorbs damage. Applying it again refills it, and an empty one leaves its buff on."""

    amount = Number("How much.")
