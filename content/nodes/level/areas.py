"""Defines the level actions about who stands in a circle: `gather` and `capture_point`."""

from __future__ import annotations

from content.fields.keys import KeyName
from content.fields.kinds import Flag, Number, Position, Units
from content.nodes.base import LevelActionScheme
from sim.core.limits import MAX_TEAM
from sim.nodes.level import areas


class Gather(LevelActionScheme, type="gather", runtime=areas.Gather):
    """Succeeds once all the living have been in a circle together for a time."""

    units = Units("Whom, read on every tick. The dead are left out; with nobody left it fails.")
    at = Position("The centre.")
    radius = Number("A unit's centre must be within it.", low=0)
    hold_ms = Number("It starts again whenever one steps out.", 0, low=0)
    timeout_ms = Number("When it fails; by default never.", low=0).optional()
    teleport_stragglers = Flag("At the timeout, bring the rest to `at` and succeed.", False)


class CapturePoint(LevelActionScheme, type="capture_point", runtime=areas.CapturePoint):
    """Succeeds when one team has had a circle to itself for long enough, in all."""

    at = Position("The centre.")
    radius = Number("A unit's centre must be within it.", low=0)
    capture_ms = Number("Two teams inside pause it. A rival alone first undoes it.", low=0)
    units = Units("Who counts, read on every tick.", 'tagged("hero")')
    team = Number("The one team that can take it; by default any.", low=0, high=MAX_TEAM).optional()
    decays = Flag("Whether progress is undone while nobody is inside.", False)
    key = KeyName("Gets the team that took it.", "number").optional()
