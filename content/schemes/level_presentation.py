"""Defines the parts of a level that only clients and lobbies read, such as paint and controls."""

from __future__ import annotations

from collections.abc import Collection

from content.compile.scheme import Scheme
from content.expressions.types import plain_value
from content.fields.keys import KeyName
from content.fields.kinds import ListOf, Part, PlainNumber, PlainPoint, Raw, Text, Word
from content.schemes.documents import Description


class Paint(Scheme):
    """A look for part of the ground. It changes nothing in the game."""

    label = "paint"
    look = Word(("road", "water", "stone"), "What it looks like.", "road")
    points = ListOf(PlainPoint(), "A polygon, or with `width` a line.", at_least=2)
    width = PlainNumber("Of the line.", 0, low=0)
    text = Text("Words to write on it, such as the name of a hero's pad.", "")

    def for_clients(self) -> dict[str, object]:
        if self.width == 0 and len(self.points) < 3:
            self.site.refuse("two points need a `width`", self.mark_of("points"))
        points = [[point.x, point.y] for point in self.points]
        text = {"text": self.text} if self.text else {}
        return {"look": self.look, "points": points, "width": self.width, **text}


class OfferedKey(Scheme):
    """A key that players may `press` at any time."""

    label = "offered key"
    key = Text("As trees hear it, in `pressed`.")
    name = Text("What its button says; by default the key.", "")
    hotkey = Text("The keyboard's key that a client should give it.", "")

    def for_clients(self) -> dict[str, object]:
        return {"key": self.key, "name": self.name or self.key, "hotkey": self.hotkey}


class UnitCount(Scheme):
    """A kind of unit that a HUD counts for each team, such as its towers."""

    label = "unit count"
    tag = Text("The living units with this tag are counted.")
    name = Text("What the count is called; by default the tag.", "")

    def for_clients(self) -> dict[str, object]:
        return {"tag": self.tag, "name": self.name or self.tag}


class LevelDescription(Description):
    """What clients and editors show of a level."""

    label = "level description"
    keys = ListOf(Part(OfferedKey), "Keys for which clients show a button.", [])
    counts = ListOf(Part(UnitCount), "What clients count for each team, beside its kills.", [])
    controls = Word(
        ("click", "wasd"),
        "How players move until they choose otherwise: by clicking, or by steering with keys.",
        "click",
    )

    def for_clients(self, id: str) -> dict[str, object]:
        keys = [each.for_clients() for each in self.keys]
        counts = [each.for_clients() for each in self.counts]
        shown = {"keys": keys, "counts": counts, "controls": self.controls}
        return {**super().for_clients(id), **shown}


class LevelOption(Scheme):
    """A key of the level's blackboard that a lobby lets the maker of a match set."""

    label = "level option"
    key = KeyName("The key.", "number", "bool", "text")
    name = Text("What the lobby calls it; by default the key.", "")
    value = Raw("What the lobby offers at first. A match made without it has the key's default.")

    def for_lobbies(self, level_keys: Collection[str]) -> dict[str, object]:
        if self.key.name not in level_keys:
            message = f"{self.key.name!r} is no key of this level's `blackboard`"
            self.site.refuse(message, self.mark_of("key"))
        at = self.site.at("value", self.mark_of("value"))
        value = plain_value(self.value, self.key.type_name, at)
        return {"key": self.key.name, "name": self.name or self.key.name, "value": value}
