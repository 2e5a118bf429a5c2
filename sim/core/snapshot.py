"""Writes and reads a match's state as versioned msgpack, in the format of the docs."""

from __future__ import annotations

import hashlib
from operator import attrgetter
from typing import Any, Final, cast, final

import msgpack

from sim.core.errors import SnapshotError
from sim.core.geometry import Point
from sim.core.limits import MAX_TEAM
from sim.core.snapshot_upgrades import ROW_HEAD, UPGRADES, upgrade
from sim.core.state import EMPTY_DICT, EMPTY_LIST, Definition, State, attribute_names

SNAPSHOT_FORMAT: Final = len(UPGRADES) + 1
MAX_SNAPSHOT_BYTES: Final = 32 << 20
MAX_OBJECTS: Final = 250_000
_MAX_CONTAINERS: Final = 2_000_000
_MAGIC: Final = "tickwood-snapshot"


def digest_of(snapshot: bytes) -> str:
    return hashlib.blake2b(snapshot, digest_size=16).hexdigest()


def _class_name(cls: type) -> str:
    module = cls.__module__
    return cls.__name__ if module.startswith("sim.") else f"{module}:{cls.__qualname__}"


def _state_classes() -> dict[str, type[State]]:
    """Return the classes that a snapshot may name, so that reading one imports nothing."""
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


@final
class _Layout:
    """Lists one class's columns. A blank instance tells which of them are floats."""

    def __init__(self, number: int, blank: State) -> None:
        self.number = number
        self.class_name = _class_name(type(blank))
        self.names = _saved_names(blank)
        self.has_definition = hasattr(blank, "definition")
        # The three `match` entries are placeholders for the head, so one call reads a whole row.
        self.read_row: Any = attrgetter("match", "match", "match", *self.names)
        self.floats: list[int] = []
        self.others: list[int] = []
        for column, name in enumerate(self.names):
            is_float = isinstance(getattr(blank, name), float)
            (self.floats if is_float else self.others).append(ROW_HEAD + column)


@final
class SnapshotWriter:
    """Walks the state from its root, and packs each object as a row.

    The work can be done in slices, as long as the state doesn't change between them.
    """

    def __init__(self, root: State, blank_root: State, header: dict[str, object]) -> None:
        """`blank_root` is a new object of the root's class."""
        self.root = root
        self.states: list[State] = [root]
        self.links: dict[object, object] = {root: {"@": 0}}
        self.refs: list[str] = []
        self.layouts: dict[object, _Layout] = {type(root): _Layout(0, blank_root)}
        self._header = header
        self._packer = msgpack.Packer(autoreset=False)
        self._done = 0

    def write_rows(self, most: int) -> bool:
        """Pack that many more rows at most, and tell whether all are packed."""
        pack: Any = self._packer.pack
        end = self._done + most
        while self._done < min(end, len(self.states)):
            pack(self._row(self.states[self._done]))
            self._done += 1
        return self._done == len(self.states)

    def finish(self) -> bytes:
        """Pack the rows that are left, and return the snapshot."""
        while not self.write_rows(MAX_OBJECTS):
            pass
        document: dict[str, object] = {"kind": _MAGIC, "format": SNAPSHOT_FORMAT}
        document.update(self._header)
        document["classes"] = [[each.class_name, each.names] for each in self.layouts.values()]
        document["definitions"] = self.refs
        document["objects"] = []
        # The last byte is that empty list, and the rows take its place.
        head = msgpack.packb(document)[:-1]
        count = msgpack.Packer().pack_array_header(len(self.states))
        return b"".join([head, count, self._packer.bytes()])

    def _row(self, state: State) -> list[Any]:
        layout = self.layouts.get(type(state))
        if layout is None:
            blank = _blank(type(state), self.root, getattr(state, "definition", None))
            layout = _Layout(len(self.layouts), blank)
            self.layouts[type(state)] = layout
        row: list[Any] = list(layout.read_row(state))
        row[0] = layout.number
        row[1] = self._encode(cast(Any, state).definition) if layout.has_definition else None
        named = state.save_named()
        row[2] = None if named is None else self._encode(named)
        for column in layout.floats:
            # Interpreted code can leave an int where compiled code holds a float.
            if not isinstance(row[column], float):
                row[column] = float(row[column])
        for column in layout.others:
            value = row[column]
            if value is not None and not isinstance(value, int):
                row[column] = self._encode(value)
        return row

    def _encode(self, value: object) -> object:
        if isinstance(value, list):
            return [self._encode(item) for item in value] if len(value) > 0 else value
        if value is None or isinstance(value, (float, str, int)):
            return value
        if isinstance(value, dict):
            return {"map": {key: self._encode(item) for key, item in value.items()}}
        if isinstance(value, Point):
            return {"xy": [value.x, value.y]}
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


@final
class _Budget:
    """Counts containers while they are unpacked, since a byte can unpack to a list of sixty."""

    def __init__(self) -> None:
        self.left = _MAX_CONTAINERS

    def count(self, container: object) -> object:
        self.left -= 1
        if self.left < 0:
            raise SnapshotError(f"the snapshot holds over {_MAX_CONTAINERS} lists and maps")
        return container


def parse(data: bytes) -> dict[str, Any]:
    """Unpack a snapshot within the size limits, and check its kind and format."""
    if len(data) > MAX_SNAPSHOT_BYTES:
        raise SnapshotError(f"the snapshot has {len(data)} bytes; the most is {MAX_SNAPSHOT_BYTES}")
    try:
        count: Any = _Budget().count
        document = msgpack.unpackb(data, list_hook=count, object_hook=count)
    except (ValueError, TypeError, msgpack.UnpackException) as error:
        raise SnapshotError(f"not a snapshot: its msgpack is damaged ({error!r})") from None
    if not isinstance(document, dict) or document.get("kind") != _MAGIC:
        raise SnapshotError("not a snapshot")
    if document.get("format") not in range(1, SNAPSHOT_FORMAT + 1):
        raise SnapshotError(
            f"the snapshot has format {document.get('format')!r}, "
            f"and this release reads up to format {SNAPSHOT_FORMAT}"
        )
    return document


class _Reader:
    """Decodes stored values, and resolves their links to objects and definitions."""

    def __init__(self, definitions: list[Definition]) -> None:
        self.definitions = definitions
        self.states: list[State] = []
        self._shared: dict[str, object] = {}  # by `repr`, which tells 0.0 from -0.0 and from 0

    def decode(self, value: Any, depth: int) -> Any:
        if depth > 32:
            raise SnapshotError("the snapshot is damaged: its values nest too deeply")
        if isinstance(value, list):
            return [self.decode(item, depth + 1) for item in value]
        if value is None or (depth == 0 and isinstance(value, (int, float))):
            return value
        # Equal values become one object, as most were in the match that was saved.
        if isinstance(value, (int, float, str)):
            return self._shared.setdefault(repr(value), value)
        if "@" in value:
            return self.states[value["@"]]
        if "$" in value:
            return self.definitions[value["$"]]
        if "xy" in value:
            return self._shared.setdefault(repr(value), Point(value["xy"][0], value["xy"][1]))
        return {key: self.decode(item, depth + 1) for key, item in value["map"].items()}


def _check_columns(blank: State, names: list[str]) -> None:
    """Refuse a column that its class doesn't save, such as a cache, a method or the pack."""
    saved = _saved_names(blank)
    for name in names:
        if name not in saved:
            raise SnapshotError(
                f"the snapshot is damaged, or of a later release: "
                f"{_class_name(type(blank))} has no {name!r}"
            )


def _fits(name: str, value: object, default: object) -> bool:
    """Tell whether a stored value is safe to put in place of `default`."""
    if name == "team" and isinstance(value, int):
        return value <= MAX_TEAM  # a huge team in `1 << team` would take all memory
    if isinstance(default, float):
        return isinstance(value, float)
    return isinstance(value, list) if isinstance(default, list) else True


def read(document: dict[str, Any], root: State, definitions: dict[str, Definition]) -> None:
    """Fill the blank `root`. An attribute that an older snapshot lacks keeps its default."""
    known = _state_classes()
    upgrade(document, UPGRADES[document["format"] - 1 :], known)
    for ref in document["definitions"]:
        if ref not in definitions:
            raise SnapshotError(f"the snapshot needs {ref!r}, which this pack doesn't have")
    for class_name, _ in document["classes"]:
        if class_name not in known:
            raise SnapshotError(f"the snapshot needs {class_name!r}: is its plug-in installed?")
    reader = _Reader([definitions[ref] for ref in document["definitions"]])
    rows = document["objects"]
    if len(rows) == 0:
        raise SnapshotError("the snapshot is damaged: it has no objects")
    if len(rows) > MAX_OBJECTS:
        raise SnapshotError(f"the snapshot has {len(rows)} objects; the most is {MAX_OBJECTS}")
    checked: dict[int, bool] = {}
    for index, row in enumerate(rows):
        class_name, names = document["classes"][row[0]]
        cls = known[class_name]
        if len(row) != ROW_HEAD + len(names) or (index == 0) != (cls is type(root)):
            raise SnapshotError(f"the snapshot is damaged: object {index} doesn't fit its class")
        state = root if index == 0 else _blank(cls, root, reader.decode(row[1], 0))
        reader.states.append(state)
        if row[0] not in checked:
            checked[row[0]] = True
            _check_columns(state, names)
    for index, state in enumerate(reader.states):
        row = rows[index]
        for column, name in enumerate(document["classes"][row[0]][1]):
            value = reader.decode(row[ROW_HEAD + column], 0)
            default = getattr(state, name)
            if not _fits(name, value, default):
                raise SnapshotError(f"the snapshot is damaged: {name} of object {index}")
            is_shared = default is EMPTY_LIST or default is EMPTY_DICT
            setattr(state, name, default if is_shared and value == default else value)
    for index, state in enumerate(reader.states):
        if rows[index][2] is not None:
            state.load_named(reader.decode(rows[index][2], 0))
    for state in reader.states:
        state.rebuild()
