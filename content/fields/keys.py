"""Defines the fields that name blackboard keys, or give them values."""

from __future__ import annotations

from content.compile.scheme import Field
from content.compile.site import Site
from content.expressions import lookup, types
from content.expressions.field_values import compile_field_value
from content.fields.kinds import entries
from sim.expressions.base import Constant
from sim.trees.blackboard import Assignment, Key


class KeyName(Field[Key]):
    """Reads the name of a key that the node writes."""

    def __init__(self, help: str = "", *of_types: str) -> None:
        super().__init__(help)
        self.of_types = of_types
        self.takes = f"key ({' or '.join(of_types)})" if of_types else "key"

    def export(self, data: object, site: Site) -> Key:
        key = lookup.look_up_key(types.plain_text(data, site), site, to_write=True)
        if self.of_types and key.type_name not in self.of_types:
            wanted = " or ".join(map(types.describe_type, self.of_types))
            site.refuse(
                f"key {key.name!r} holds {types.describe_type(key.type_name)}, not {wanted}"
            )
        return key


def assignment(key: Key, data: object, site: Site) -> Assignment:
    """Compile the writing of a value to a key. None unsets the key."""
    return Assignment(
        key, Constant(None) if data is None else compile_field_value(data, key.type_name, site)
    )


class UnitKeyValues(Field[list[Assignment]]):
    """Compiles a mapping of unit keys to expressions."""

    takes = "mapping of unit key to value"

    def __init__(self, help: str = "") -> None:
        super().__init__(help, {})

    def export(self, data: object, site: Site) -> list[Assignment]:
        return [
            assignment(lookup.unit_key(name, site.at_key(data, name)), value, at)
            for name, value, at in entries(data, site)
        ]


class PlainUnitKeyValues(Field[dict[str, object]]):
    """Reads a mapping of unit keys to plain values, and exports it by key id."""

    takes = "mapping of unit key to plain value"

    def __init__(self, help: str = "") -> None:
        super().__init__(help, {})

    def export(self, data: object, site: Site) -> dict[str, object]:
        values = {}
        for name, value, at in entries(data, site):
            key = lookup.unit_key(name, site.at_key(data, name))
            values[key.id] = types.plain_value(value, key.type_name, at)
        return values
