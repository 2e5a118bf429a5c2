"""Values in their wire form. Each is coerced by its type, so both builds give the same bytes."""

from __future__ import annotations

import math
from typing import Final, final

from sim.combat.collider import ColliderDefinition
from sim.combat.skill_definition import SLOTS
from sim.core.geometry import Point
from sim.pack import Pack

_LARGEST_WHOLE: Final = 2147483647.0
_LARGEST_SINGLE: Final = 3.4e38

# First in the table, where an index takes one byte.
_COMMON_WORDS: Final = ("", "physical", "magic", "pure", "expired", "removed", "died", "circle")


def number(value: float) -> object:
    """An integer if it is whole, since that is shorter."""
    if -_LARGEST_WHOLE <= value <= _LARGEST_WHOLE:
        whole = int(value)
        if float(whole) == value:
            return whole
        return value
    return _LARGEST_SINGLE if value > _LARGEST_SINGLE else max(value, -_LARGEST_SINGLE)


def centimetres(value: float) -> int:
    return math.floor(value + 0.5)


def flat_points(points: list[Point]) -> list[int]:
    flat: list[int] = []
    for point in points:
        flat.append(centimetres(point.x))
        flat.append(centimetres(point.y))
    return flat


def as_float(value: object) -> float:
    if isinstance(value, float):
        return value
    return float(value) if isinstance(value, int) else 0.0


def plain_data(value: object) -> object:
    if isinstance(value, float):
        return number(value)
    if isinstance(value, (list, tuple)):
        return [plain_data(item) for item in value]
    if isinstance(value, dict):
        return {key: plain_data(item) for key, item in value.items()}
    return value


@final
class Names:
    """A pack's ids, which records give by index. The snapshot carries the table."""

    def __init__(self, pack: Pack) -> None:
        bodies = [
            definition.name
            for definition in pack.definitions.values()
            if isinstance(definition, ColliderDefinition)
        ]
        self.table: list[str] = []
        self._index: dict[str, int] = {}
        self._add(list(_COMMON_WORDS))
        self._add(list(SLOTS))
        self._add(sorted(pack.units))
        self._add(sorted(bodies))
        self._add(sorted(pack.skills))
        self._add(sorted(pack.buffs))

    def _add(self, names: list[str]) -> None:
        for name in names:
            if name not in self._index:
                self._index[name] = len(self.table)
                self.table.append(name)

    def of(self, name: str) -> object:
        """Its index, or the text itself if the table lacks it."""
        index = self._index.get(name)
        return name if index is None else index
