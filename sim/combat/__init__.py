"""Damage, death, buffs, skills, colliders and projectiles."""
