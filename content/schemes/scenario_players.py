"""Defines a scenario's `players`, who take seats before its first steps."""

from __future__ import annotations

from content.compile.scheme import Scheme
from content.fields.keys import PlainUnitKeyValues
from content.fields.kinds import Integer, PlainPoint, Text
from content.fields.references import UnitId
from sim.commands import Command
from sim.core.geometry import Point
from sim.core.limits import MAX_TEAM
from sim.level.definition import LevelDefinition, SeatDefinition
from sim.trees.blackboard import LevelKey


class PlayerScheme(Scheme):
    """A player. The n-th takes the level's n-th seat, or on open ground a seat of its own."""

    label = "player"
    name = Text("What `name` reads; by default the player's key.").optional()
    hero = UnitId("By default the seat's own.").optional()
    blackboard = PlainUnitKeyValues("Values for its hero's unit keys, as a backend gives them.")
    team = Integer("By default the seat's, or 1.", low=1, high=MAX_TEAM).optional()
    at = PlainPoint("By default the seat's, or the origin.").optional()

    def take_seat(
        self, level: LevelDefinition, number: int, key: LevelKey, is_open_ground: bool
    ) -> Command:
        """Give a scenario's own copy of a level this player's seat, and return the join."""
        if is_open_ground:
            if self.hero is None:
                self.site.refuse("on open ground a player needs a `hero`")
            level.seats = [*level.seats, SeatDefinition(1, Point(0.0, 0.0), None, {})]
            units = self.site.catalog.pack.units.values()
            playable = [unit for unit in units if "hero" in unit.tags]
            level.heroes = sorted({*level.heroes, *playable, self.hero}, key=lambda each: each.id)
        elif number > len(level.seats):
            self.site.refuse(f"the level has only {len(level.seats)} seats")
        elif self.hero is not None and self.hero not in level.heroes:
            self.site.refuse(f"the level has no hero {self.hero.id!r}", self.mark_of("hero"))
        usual = level.seats[number - 1]
        keys = {**usual.keys, **self.blackboard}
        seat = SeatDefinition(
            self.team or usual.team, self.at or usual.at, self.hero or usual.hero, keys
        )
        seat.named_by = key
        level.seats = [seat if each is usual else each for each in level.seats]
        return Command("join", number, name=self.name or key.name)
