"""Level actions that set players a task, tell them of it, or bring them back to it."""

from __future__ import annotations

from typing import Any

from content.schemes.ai import Order
from content.schemes.fields import (
    ComputedText,
    Flag,
    KeyName,
    ListOf,
    Number,
    OneUnit,
    Part,
    Position,
    Positions,
    Units,
    Word,
)
from content.schemes.nodes import Child, LevelActionScheme
from content.schemes.scheme import Scheme
from sim.core.limits import MAX_TEAM
from sim.level.actions import areas, checkpoint, escort, qte, story


class Qte(LevelActionScheme, type="qte", runtime=qte.Qte):
    """Prompts players. Succeeds when enough have pressed enough, and fails at the window's end."""

    units = Units("Whom, read once. The dead are left out, and with nobody left it fails.")
    key = ComputedText("What to press.")
    window_ms = Number("A press on its last tick still counts.", low=0)
    presses = Number("How often each must press.", 1, low=1)
    need = Word(("all", "any"), "Whether it takes all the living, or one.", "all")


class Press(Order, type="press", runtime=qte.Press):
    """Presses a key, as a player would. Fails if the unit is dead."""

    key = ComputedText("Such as `{expression: prompt_key(holder)}`.")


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


class Escort(LevelActionScheme, type="escort", runtime=escort.Escort):
    """Walks a unit along a route while it has company. Succeeds at the end; fails if it dies."""

    unit = OneUnit("Who is escorted.")
    route = Positions('Its way, such as `route("north")`.')
    units = Units("Who can keep it company, read on every tick.", "players()")
    radius = Number("How near a living one must be, between centres.", 500, low=0)


class Checkpoint(LevelActionScheme, type="checkpoint", runtime=checkpoint.Checkpoint):
    """Revives the fallen at one place, for as long as it runs."""

    at = Position("Where they come back.")
    units = Units("Whom, read on every tick.", "players()")
    revive_ms = Number("From the tick on which it finds one dead.", 0, low=0)
    health_percent = Number("1 is full health.", 1, low=0, high=1)
    fail_on_wipe = Flag("Whether it fails when all are dead at once.", False)
    child = Child("It ends when this does, with its result. Without one it runs on.").optional()


class Objective(LevelActionScheme, type="objective", runtime=story.Objective):
    """Shows players what to do. It ends with its child, or without one when the goal is met."""

    text = ComputedText("What to do.")
    progress = Number("How far they are, read on every tick.").optional()
    goal = Number("What `progress` must reach.").optional()
    child = Child("The task. Clients are told its result.").optional()

    def arguments(self) -> dict[str, Any]:
        if self.has("progress") != self.has("goal"):
            self.site.refuse("an objective takes `progress` and `goal` together")
        return self.exported()


class Countdown(LevelActionScheme, type="countdown", runtime=story.Countdown):
    """Shows a clock that runs down, and succeeds at 0. With a child, it is a limit and fails."""

    ms = Number("How long.", low=0)
    text = ComputedText("What it counts down to.", "")
    child = Child("If this ends in time, the countdown ends with its result.").optional()


class Line(Scheme):
    """One line of a `dialogue`."""

    label = "line"
    speaker = ComputedText("Who says it.", "")
    text = ComputedText("What is said.")
    ms = Number("How long it is shown: at least one tick.", 3000, low=0)


class Dialogue(LevelActionScheme, type="dialogue", runtime=story.Dialogue):
    """Shows everyone its lines in turn, and succeeds after the last."""

    lines = ListOf(Part(Line), "In order.", at_least=1)
