"""Records as named fields. Unknown codes and extra fields are a later release's, and skipped."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from net.sync import codes

Fields = dict[str, Any]


def _pairs(flat: list[int] | None) -> list[tuple[int, int]]:
    return list(zip(flat[::2], flat[1::2], strict=True)) if flat else []


def _number(value: float | None) -> float:
    # Seven digits are all that a 32-bit float holds: 39.9, and not 39.900001525878906.
    return float(f"{value:.7g}") if isinstance(value, float) else value or 0


class Reader:
    """Reads with the tables of one snapshot. A field that was left off is read from None."""

    def __init__(self, snapshot: Fields) -> None:
        self._names: list[str] = snapshot["names"]
        self._resource_names: list[str] = snapshot["resources"]
        stats: list[str] = snapshot["stats"]
        self._types: dict[str, Callable[[Any], Any]] = {
            "int": lambda value: value or 0,
            "number": _number,
            "flag": bool,
            "ref": lambda value: value or None,
            "tick": lambda value: value,
            "data": lambda value: value,
            "point": lambda value: value,
            "text": lambda value: value or "",
            "name": self._name,
            "names": lambda value: [self._name(each) for each in value or ()],
            "numbers": lambda value: [_number(each) for each in value or ()],
            "points": _pairs,
            "motion_kind": lambda value: codes.MOTION_KINDS[value],
            "cue_state": lambda value: codes.CUE_STATES[value or 0],
            "states": self._states,
            "resources": self._resources,
            "skills": lambda rows: [self._fields(codes.SKILL_ROW, row) for row in rows],
            "stats": lambda values: dict(zip(stats, map(_number, values), strict=True)),
        }

    def read(self, row: list[Any]) -> tuple[codes.Record, Fields] | None:
        record = codes.BY_CODE.get(row[0])
        return None if record is None else (record, self._fields(record, row[1:]))

    def _fields(self, record: codes.Record, values: list[Any]) -> Fields:
        values = values + [None] * (len(record.fields) - len(values))
        return {
            name: self._types[type_name](value)
            for name, type_name, value in zip(record.fields, record.types, values, strict=False)
        }

    def _name(self, value: int | str | None) -> str:
        return value if isinstance(value, str) else self._names[value or 0]

    @staticmethod
    def _states(bits: int) -> frozenset[str]:
        return frozenset(name for at, name in enumerate(codes.STATE_NAMES) if bits >> at & 1)

    def _resources(self, flat: list[Any]) -> dict[str, tuple[float, float]]:
        return {
            self._resource_names[flat[at]]: (_number(flat[at + 1]), _number(flat[at + 2]))
            for at in range(0, len(flat), 3)
        }
