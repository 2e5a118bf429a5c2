"""Sends an audience the level keys and unit keys that a pack declares with `sync`."""

from __future__ import annotations

from typing import Final, final

from net.protocol.records import BY_NAME
from net.sync.writer import RecordWriter
from sim.fog.sight import Sight, holds_units
from sim.match import Match
from sim.trees.blackboard import BlackboardKey, LevelKey
from sim.units.unit import Unit

_KEY: Final = BY_NAME["key"].code
_LEVEL_ID: Final = 0


@final
class KeyTable:
    """Numbers a match's synced keys: the level's first, and then the units'."""

    def __init__(self, match: Match) -> None:
        self.of_level = [key for key in match.level.keys.values() if key.sync != "none"]
        self.of_units = [key for key in match.pack.unit_keys.values() if key.sync != "none"]
        self.size = len(self.of_level) + len(self.of_units)

    def describe(self) -> list[dict[str, str]]:
        """Return the table as a snapshot carries it."""
        keys: list[BlackboardKey] = [*self.of_level, *self.of_units]
        return [
            {
                "name": key.name,
                "of": "level" if isinstance(key, LevelKey) else "unit",
                "type": key.type_name,
                "sync": key.sync,
                "label": key.hud_label,
            }
            for key in keys
        ]


@final
class SentKeys:
    """The values that an audience was last sent for one blackboard, by each key's index."""

    def __init__(self, size: int) -> None:
        self.values: list[object] = [None] * size
        self.wire_values: list[object] = [None] * size


@final
class KeyWriter:
    """Writes one audience's `key` records, for the values that its clients don't have yet."""

    def __init__(self, table: KeyTable, sight: Sight, writer: RecordWriter) -> None:
        self._table = table
        self._sight = sight
        self._writer = writer
        self._level = SentKeys(table.size)
        self._level_revision = -1
        self._units: dict[int, SentKeys] = {}  # like the next, by the match's ids
        self.naming_units: dict[int, Unit] = {}  # the units in view whose keys hold units

    def write_level(self, out: list[bytes], has_view_changed: bool, is_snapshot: bool) -> None:
        """Write the level's keys that changed, or for a snapshot all of them."""
        match = self._sight.match
        if match.keys_revision == self._level_revision and not (has_view_changed or is_snapshot):
            return
        self._level_revision = match.keys_revision
        for index, key in enumerate(self._table.of_level):
            value = match.blackboard.values.get(key.id, key.default)
            self._write(self._level, _LEVEL_ID, index, key, value, out, is_snapshot)

    def write_unit(
        self, unit: Unit, out: list[bytes], private: list[bytes] | None, is_addition: bool
    ) -> None:
        """Write a unit's keys that changed, or for a unit that is being added all of them."""
        table = self._table
        if not table.of_units:
            return
        sent = self._units.get(unit.id)
        if sent is None:
            sent = SentKeys(table.size)
            self._units[unit.id] = sent
        id = self._sight.id_of(unit)
        for at, key in enumerate(table.of_units):
            records = out if key.sync == "all" else private
            if records is None:
                continue
            if holds_units(key) and unit.blackboard.values.get(key.id, key.default):
                self.naming_units[unit.id] = unit
            value = self._sight.key_of(unit, key)
            self._write(sent, id, len(table.of_level) + at, key, value, records, is_addition)

    def forget(self, unit: Unit) -> None:
        """Drop what was sent about a unit that has left the view."""
        self._units.pop(unit.id, None)
        self.naming_units.pop(unit.id, None)

    def _write(
        self,
        sent: SentKeys,
        id: int,
        index: int,
        key: BlackboardKey,
        value: object,
        out: list[bytes],
        is_unknown: bool,
    ) -> None:
        if value is sent.values[index] and not is_unknown and not holds_units(key):
            return
        sent.values[index] = value
        wire = self._sight.plain_value(value)
        if wire != (None if is_unknown else sent.wire_values[index]):
            row: list[object] = [_KEY, id, index] if wire is None else [_KEY, id, index, wire]
            out.append(self._writer.pack(row))
        sent.wire_values[index] = wire
