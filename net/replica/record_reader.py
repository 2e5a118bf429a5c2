"""Decodes records into named fields. The codes and fields of a later release are skipped."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from net.protocol import records

Fields = dict[str, Any]
_Decoders = dict[str, Callable[[Any], Any]]


def _pairs(flat: list[int] | None) -> list[tuple[int, int]]:
    return list(zip(flat[::2], flat[1::2], strict=True)) if flat else []


def _number(value: float | None) -> float:
    # Seven digits are all that a 32-bit float holds: 39.9, and not 39.900001525878906.
    return float(f"{value:.7g}") if isinstance(value, float) else value or 0


def key_value(value: Any) -> Any:
    """Decode the value of a `key` record, whose floats have 32 bits."""
    if isinstance(value, list):
        return [key_value(item) for item in value]
    return _number(value) if isinstance(value, float) else value


def _choice(names: list[str], code: int | None, otherwise: str) -> str:
    """Name a code. That of a later release is named `otherwise`, as in the other clients."""
    return names[code or 0] if (code or 0) < len(names) else otherwise


def _fields(decoders: _Decoders, record: records.Record, values: list[Any]) -> Fields:
    values = values + [None] * (len(record.fields) - len(values))
    return {
        name: decoders[type_name](value)
        for (name, type_name), value in zip(record.fields.items(), values, strict=False)
    }


def _name(names: list[str], value: int | str | None) -> str:
    return value if isinstance(value, str) else names[value or 0]


def _states(names: list[str], value: int | None) -> frozenset[str]:
    bits = value or 0
    return frozenset(name for at, name in enumerate(names) if bits >> at & 1)


def _resources(names: list[str], value: list[Any] | None) -> dict[str, tuple[float, float]]:
    flat = value or []
    return {
        names[flat[at]]: (_number(flat[at + 1]), _number(flat[at + 2]))
        for at in range(0, len(flat), 3)
    }


class RecordReader:
    """Decodes records with one snapshot's tables. A field that was left off is read from None."""

    def __init__(self, snapshot: Fields) -> None:
        self.state_names: list[str] = snapshot.get("states", records.STATE_NAMES)
        names: list[str] = snapshot["names"]
        stats: list[str] = snapshot["stats"]
        # No decoder refers to this object or its table, so that a server needs no collection.
        flat: _Decoders = {
            "int": lambda value: value or 0,
            "number": _number,
            "flag": bool,
            "ref": lambda value: value or None,
            "tick": lambda value: value,
            "data": lambda value: value,
            "point": lambda value: value,
            "text": lambda value: value or "",
            "name": partial(_name, names),
            "names": lambda value: [_name(names, each) for each in value or ()],
            "numbers": lambda value: [_number(each) for each in value or ()],
            "points": _pairs,
            "motion_kind": lambda value: _choice(records.MOTION_KINDS, value, "walk"),
            "cue_state": lambda value: _choice(records.CUE_STATES, value, "once"),
            "states": partial(_states, self.state_names),
            "resources": partial(_resources, snapshot["resources"]),
            "stats": lambda values: dict(zip(stats, map(_number, values or ()), strict=False)),
        }
        self._decoders: _Decoders = {
            **flat,
            "skills": lambda rows: [_fields(flat, records.SKILL_ROW, row) for row in rows or ()],
        }

    def read(self, row: list[Any]) -> tuple[records.Record, Fields] | None:
        """Return a row's declaration and fields, or None for an unknown code."""
        record = records.BY_CODE.get(row[0])
        return None if record is None else (record, _fields(self._decoders, record, row[1:]))

    def empty_value(self, type_name: str) -> object:
        """Return what a field of that type reads as when it is left off."""
        return self._decoders[type_name](None)
