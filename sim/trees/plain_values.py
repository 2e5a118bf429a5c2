"""Converts between the values of keys and the plain data that a backend sends and gets."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Final

from sim.core.geometry import Point
from sim.core.limits import MAX_COORDINATE, MAX_LIST_LENGTH, MAX_NUMBER, MAX_TEXT_LENGTH
from sim.model.entity import Entity
from sim.trees.blackboard import Blackboard, BlackboardKey

_ITEM_TYPES: Final = {"numbers": "number", "texts": "text", "points": "point", "units": "unit"}
_WANTED: Final = {
    "bool": "true or false",
    "number": "a number within 1e15 of 0",
    "text": f"a text of at most {MAX_TEXT_LENGTH:,} characters",
    "point": f"a point, as [x, y] within {MAX_COORDINATE:,.0f} of 0",
}
_SHOWN_CHARACTERS: Final = 60
_SHOWN_NAMES: Final = 40


class KeyValueError(ValueError):
    """Says why outside data cannot be written to keys."""


def plain_point(value: object) -> Point | None:
    """Convert outside data to a point, or return None if it is no point within the limits."""
    if not isinstance(value, (list, tuple)) or len(value) != 2:
        return None
    x = _plain_number(value[0], MAX_COORDINATE)
    y = _plain_number(value[1], MAX_COORDINATE)
    return None if x is None or y is None else Point(x, y)


def _plain_number(value: object, limit: float) -> float | None:
    if isinstance(value, float):
        return value if abs(value) <= limit else None
    if isinstance(value, int) and not isinstance(value, bool) and abs(value) <= int(limit):
        return float(value)
    return None


def _plain_text(value: object) -> str | None:
    if not isinstance(value, str) or len(value) > MAX_TEXT_LENGTH:
        return None
    try:
        value.encode()
    except UnicodeEncodeError:  # half a surrogate pair, which no snapshot could hold
        return None
    return value


def _plain_item(type_name: str, value: object) -> object:
    if type_name == "number":
        return _plain_number(value, MAX_NUMBER)
    if type_name == "bool":
        return value if isinstance(value, bool) else None
    if type_name == "text":
        return _plain_text(value)
    return plain_point(value) if type_name == "point" else None


def _shown(value: object) -> str:
    try:
        text = repr(value)
    except ValueError:  # Python won't write out an integer of thousands of digits
        return "a huge number"
    return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "..."


def plain_value(key: BlackboardKey, value: object) -> object:
    """Convert outside data to a value of `key`, or raise a `KeyValueError` with the cause."""
    converted = _plain_item(key.type_name, value)
    if converted is not None:
        return converted
    item_type = _ITEM_TYPES.get(key.type_name)
    if key.type_name == "unit" or (item_type == "unit" and value != []):
        message = f"key {key.name!r} has the type {key.type_name}, which only trees write"
        raise KeyValueError(message)
    if item_type is None:
        raise KeyValueError(f"key {key.name!r} takes {_WANTED[key.type_name]}, not {_shown(value)}")
    if not isinstance(value, (list, tuple)):
        raise KeyValueError(
            f"key {key.name!r} takes a list of {key.type_name}, not {_shown(value)}"
        )
    if len(value) > MAX_LIST_LENGTH:
        raise KeyValueError(
            f"key {key.name!r} takes at most {MAX_LIST_LENGTH:,} items, not {len(value):,}"
        )
    items: list[object] = []
    for item in value:
        converted = _plain_item(item_type, item)
        if converted is None:
            raise KeyValueError(
                f"item {len(items)} of key {key.name!r} must be {_WANTED[item_type]},"
                f" not {_shown(item)}"
            )
        items.append(converted)
    return items


def checked_values(
    given: object, keys: Iterable[BlackboardKey], owner: str
) -> list[tuple[BlackboardKey, object]]:
    """Convert a mapping of key names to outside data, all of it or none.

    Raises a `KeyValueError` that names the cause. `owner` says whose `keys` they are. Two unit keys
    may share a name, and then a value goes to those whose type it has.
    """
    if not isinstance(given, Mapping) or not all(isinstance(name, str) for name in given):
        raise KeyValueError(f"expected a mapping of key names to values, not {_shown(given)}")
    by_name: dict[str, list[BlackboardKey]] = {}
    for key in keys:
        by_name.setdefault(key.name, []).append(key)
    values: list[tuple[BlackboardKey, object]] = []
    for name in sorted(given):
        if name not in by_name:
            known = ", ".join(list(by_name)[:_SHOWN_NAMES]) or "none"
            more = ", ..." if len(by_name) > _SHOWN_NAMES else ""
            raise KeyValueError(f"{owner} has no key {_shown(name)}; its keys: {known}{more}")
        faults: list[str] = []
        for key in by_name[name]:
            try:
                values.append((key, plain_value(key, given[name])))
            except KeyValueError as error:
                faults.append(str(error))
        if len(faults) == len(by_name[name]):
            raise KeyValueError(faults[-1])
    return values


def whole_if_exact(number: float) -> object:
    """Return a whole number as an integer, and any other as it is."""
    return int(number) if float(int(number)) == number else number


def as_plain_data(value: object) -> object:
    """Convert a key's value to what JSON can hold. A unit becomes its id in the match."""
    if isinstance(value, float):
        return whole_if_exact(value)
    if isinstance(value, Point):
        return [whole_if_exact(value.x), whole_if_exact(value.y)]
    if isinstance(value, list):
        return [as_plain_data(item) for item in value]
    return value.id if isinstance(value, Entity) else value


def result_values(blackboard: Blackboard, keys: Iterable[BlackboardKey]) -> dict[str, object]:
    """Return the values of those keys that are declared with `result: true`, by name."""
    return {
        key.name: as_plain_data(blackboard.values.get(key.id, key.default))
        for key in keys
        if key.in_result
    }
