"""Defines the effect that grants skills while its buff is on."""

from __future__ import annotations

from content.fields.computed import ComputedSkill
from content.fields.kinds import MapOf
from content.fields.references import SlotName
from content.nodes.base import EffectScheme
from sim.nodes.effects import grant_skills


class GrantSkills(EffectScheme, type="grant_skills", runtime=grant_skills.GrantSkills):
    """Lays skills over the holder's slots, as a form does. Their cooldowns run on meanwhile."""

    skills = MapOf(ComputedSkill(), "Each has the rank of the skill beneath.", SlotName())
