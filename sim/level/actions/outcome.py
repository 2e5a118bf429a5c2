"""Level actions that reward, announce and end."""

from __future__ import annotations

from sim.combat.actions.spawning import team_of
from sim.events import ANNOUNCEMENT
from sim.level.event import Fields, InstantEvent
from sim.units.stats import GOLD


class GiveReward(InstantEvent):
    def execute(self, fields: Fields) -> bool:
        units = fields.units("units")
        shares = float(max(1, len(units))) if fields.flag("split") else 1.0
        gold = fields.number("gold") / shares
        experience = max(0.0, fields.number("experience")) / shares
        for unit in units:
            unit.set_resource(GOLD, unit.resources[GOLD] + gold)
            if experience > 0.0:
                unit.gain_experience(experience)
        return True


class Announce(InstantEvent):
    def execute(self, fields: Fields) -> bool:
        self.match.emit(ANNOUNCEMENT, None, None, [fields.text("text")])
        return True


class EndMatch(InstantEvent):
    def execute(self, fields: Fields) -> bool:
        winner = team_of(fields.expression("winner"), fields.tree) if fields.has("winner") else None
        self.match.end(fields.text("reason"), winner)
        return True
