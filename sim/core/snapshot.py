"""A match's object graph as versioned msgpack. docs/snapshots.md gives the format."""

from __future__ import annotations

from typing import Any, Final, cast

import msgpack

from sim.core.errors import SnapshotError
from sim.core.geometry import Point
from sim.core.state import Definition, State, attribute_names

SNAPSHOT_FORMAT: Final = 1
_MAGIC: Final = "tickwood-snapshot"


def _class_name(cls: type) -> str:
    module = cls.__module__
    return cls.__name__ if module.startswith("sim.") else f"{module}:{cls.__qualname__}"


def _state_classes() -> dict[str, type[State]]:
    """Only these can be named by a snapshot, which therefore never imports anything."""
    classes: dict[str, type[State]] = {}
    pending: list[type[State]] = [State]
    while pending:
        cls = pending.pop()
        classes[_class_name(cls)] = cls
        pending.extend(cls.__subclasses__())
    return classes


def _blank(cls: Any, root: State, definition: object) -> State:
    return cast(State, cls(root) if definition is None else cls(root, definition))


def _saved_names(blank: State) -> list[str]:
    unsaved = type(blank).UNSAVED
    return [name for name in attribute_names(blank) if name not in unsaved and name != "definition"]


class _Layout:
    """One class's columns. A blank instance tells which of them are floats."""

    def __init__(self, number: int, blank: State) -> None:
        self.number = number
        self.class_name = _class_name(type(blank))
        self.names = _saved_names(blank)
        self.is_float = [isinstance(getattr(blank, name), float) for name in self.names]


class _Writer:
    def __init__(self, root: State, blank_root: State) -> None:
        self.root = root
        self.states: list[State] = [root]
        self.links: dict[object, object] = {root: {"@": 0}}
        self.refs: list[str] = []
        self.layouts: dict[object, _Layout] = {type(root): _Layout(0, blank_root)}

    def rows(self) -> list[list[object]]:
        rows: list[list[object]] = []
        while len(rows) < len(self.states):
            rows.append(self._row(self.states[len(rows)]))
        return rows

    def _row(self, state: State) -> list[object]:
        definition = getattr(state, "definition", None)
        layout = self.layouts.get(type(state))
        if layout is None:
            layout = _Layout(len(self.layouts), _blank(type(state), self.root, definition))
            self.layouts[type(state)] = layout
        row: list[object] = [layout.number, self._encode(definition)]
        row.append(self._encode(state.save_named()))
        for index, name in enumerate(layout.names):
            value = getattr(state, name)
            # Interpreted code can leave an int where compiled code holds a float.
            row.append(float(value) if layout.is_float[index] else self._encode(value))
        return row

    def _encode(self, value: object) -> object:
        if value is None or isinstance(value, (int, float, str)):
            return value
        if isinstance(value, list):
            return [self._encode(item) for item in value]
        if isinstance(value, Point):
            return {"xy": [value.x, value.y]}
        if isinstance(value, dict):
            return {"map": {key: self._encode(item) for key, item in value.items()}}
        if not isinstance(value, (State, Definition)):
            raise SnapshotError(f"match state must be data, but it holds a {type(value).__name__}")
        link = self.links.get(value)
        if link is None:
            if isinstance(value, State):
                link = {"@": len(self.states)}
                self.states.append(value)
            else:
                link = {"$": len(self.refs)}
                self.refs.append(value.ref)
            self.links[value] = link
        return link


def write(root: State, blank_root: State, header: dict[str, object]) -> bytes:
    writer = _Writer(root, blank_root)
    rows = writer.rows()
    document: dict[str, object] = {"kind": _MAGIC, "format": SNAPSHOT_FORMAT}
    document.update(header)
    document["classes"] = [[each.class_name, each.names] for each in writer.layouts.values()]
    document["definitions"] = writer.refs
    document["objects"] = rows
    return msgpack.packb(document)


def parse(data: bytes) -> dict[str, Any]:
    try:
        document = msgpack.unpackb(data)
    except (ValueError, TypeError, msgpack.UnpackException) as error:
        raise SnapshotError(f"not a snapshot: its msgpack is damaged ({error!r})") from None
    if not isinstance(document, dict) or document.get("kind") != _MAGIC:
        raise SnapshotError("not a snapshot")
    if document.get("format") != SNAPSHOT_FORMAT:
        raise SnapshotError(
            f"the snapshot has format {document.get('format')!r}, "
            f"and this release reads format {SNAPSHOT_FORMAT}"
        )
    return document


class _Reader:
    def __init__(self, definitions: list[Definition]) -> None:
        self.definitions = definitions
        self.states: list[State] = []

    def decode(self, value: Any, depth: int) -> Any:
        if depth > 32:
            raise SnapshotError("the snapshot is damaged: its values nest too deeply")
        if isinstance(value, list):
            return [self.decode(item, depth + 1) for item in value]
        if not isinstance(value, dict):
            return value
        if "@" in value:
            return self.states[value["@"]]
        if "$" in value:
            return self.definitions[value["$"]]
        if "xy" in value:
            return Point(value["xy"][0], value["xy"][1])
        return {key: self.decode(item, depth + 1) for key, item in value["map"].items()}


def read(document: dict[str, Any], root: State, definitions: dict[str, Definition]) -> None:
    """Fill the blank `root`. An attribute that an older snapshot lacks keeps its default."""
    known = _state_classes()
    for ref in document["definitions"]:
        if ref not in definitions:
            raise SnapshotError(f"the snapshot needs {ref!r}, which this pack doesn't have")
    for class_name, _ in document["classes"]:
        if class_name not in known:
            raise SnapshotError(f"the snapshot needs {class_name!r}: is its plug-in installed?")
    reader = _Reader([definitions[ref] for ref in document["definitions"]])
    rows = document["objects"]
    reader.states.append(root)
    for row in rows[1:]:
        cls = known[document["classes"][row[0]][0]]
        reader.states.append(_blank(cls, root, reader.decode(row[1], 0)))
    for index, state in enumerate(reader.states):
        row = rows[index]
        for column, name in enumerate(document["classes"][row[0]][1]):
            setattr(state, name, reader.decode(row[3 + column], 0))
    for index, state in enumerate(reader.states):
        if rows[index][2] is not None:
            state.load_named(reader.decode(rows[index][2], 0))
    for state in reader.states:
        state.rebuild()
