"""Converts between a document as its file spells it, and the canonical form that the pages use."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from content.compile.fix_hooks import HookFault, run_hook, spelt_like
from content.default_rules import default_rules_pack
from content.editing.rendering import same_data
from content.expressions.field_values import expression_source
from content.fields.references import RULES_WORDS
from content.problems import Mark, fold_name
from content.reading.data import Map, Seq, SpeltNumber
from editor.editing.field_shapes import ANY, DOCUMENT, TYPED_KEY, Members, Shape, members_of

_EXACT_IN_JAVASCRIPT = 2**53
_DEFAULTS = default_rules_pack()
_BUILT_IN_WORDS = {
    "stat": list(_DEFAULTS.stats.index),
    "resource": list(_DEFAULTS.stats.resource_index),
    **{kind: list(field.names(_DEFAULTS.rules)) for kind, field in RULES_WORDS.items()},
}


class CanonicalMap(dict[str, Any]):
    """Holds a mapping in canonical form, with the mapping in the file that it was read from."""

    def __init__(self, written: Map) -> None:
        super().__init__()
        self.written = written
        self.keys_written: dict[str, str] = {}


class CanonicalList(list[Any]):
    """Holds a list in canonical form, with what the file has: a list, or one bare item."""

    written: object = None


def with_marks(
    data: object,
    mark_of: Callable[[tuple[str | int, ...], bool], Mark],
    path: tuple[str | int, ...] = (),
    mark: Mark | None = None,
) -> object:
    """Convert plain data to `Map`s and `Seq`s, as the reader would give it.

    `mark_of` gets a path, and whether the mark is for a key.
    """
    if isinstance(data, dict):
        entries = Map(mark or mark_of(path, False))
        for key, value in data.items():
            key_mark, at = mark_of((*path, key), True), mark_of((*path, key), False)
            entries.put(key, with_marks(value, mark_of, (*path, key), at), key_mark, at)
        return entries
    if isinstance(data, list):
        items = Seq(mark or mark_of(path, False))
        for index, item in enumerate(data):
            at = mark_of((*path, index), False)
            items.put(with_marks(item, mark_of, (*path, index), at), at)
        return items
    return data


def _members(data: object, shape: Shape) -> Members | None:
    if shape.widget == "typed key" and isinstance(data, dict):
        return TYPED_KEY if any(fold_name(key) in TYPED_KEY for key in data) else None
    scheme = shape.scheme_for(data)
    if scheme is None and shape.widget in ("node", "effect"):
        # The canvas shows what hangs below a node of an unknown type.
        children = Shape("list", item=shape)
        return {
            "type": ("type", ANY),
            "child": ("child", shape),
            "children": ("children", children),
        }
    return None if scheme is None else members_of(scheme)


def _entry(key: str, members: Members | None, shape: Shape) -> tuple[str, Shape]:
    if members is not None:
        return members.get(fold_name(key), (key, ANY))
    if shape.widget == "list":
        return key, ANY
    return key if shape.key is None else _word(key, shape.key), shape.item or ANY


def _item_shape(shape: Shape) -> Shape:
    if shape.widget == "node":  # a tree that is a bare list
        return shape
    return shape.item if shape.widget == "list" and shape.item is not None else ANY


def _word(text: str, shape: Shape) -> str:
    words = shape.options.get("words") or _BUILT_IN_WORDS.get(shape.options.get("refers", ""), ())
    return (
        text if text in words else next((w for w in words if fold_name(w) == fold_name(text)), text)
    )


def canonical(data: object, shape: Shape = DOCUMENT) -> Any:
    """Convert data to canonical form.

    This runs the `on_fix` hooks on `data` itself, and so needs no pack that compiles.
    """
    if shape.options.get("computable") and expression_source(data) is not None:
        shape = ANY  # one expression gives the whole list
    if isinstance(data, list) or shape.widget == "list":
        listed = data if isinstance(data, list) else [data]
        items = CanonicalList(canonical(item, _item_shape(shape)) for item in listed)
        items.written = data
        return items
    if isinstance(data, Map):
        return _canonical_map(data, shape)
    if isinstance(data, str):
        return _word(data, shape)
    if data is None or isinstance(data, bool):
        return {} if data is None and shape.widget in ("part", "map") else data
    assert isinstance(data, int | float)
    if shape.widget in ("text", "name") or shape.options.get("type") == "text":
        return str(data)
    return as_javascript_number(data)


def as_javascript_number(number: float) -> float:
    """Return a number as it would come back from the page's JavaScript."""
    if isinstance(number, int) and abs(number) <= _EXACT_IN_JAVASCRIPT:
        return int(number) if isinstance(number, SpeltNumber) else number
    return float(number)


def _canonical_map(data: Map, shape: Shape) -> CanonicalMap:
    scheme = shape.scheme_for(data)
    if scheme is not None and scheme.has_hook:
        with suppress(HookFault):  # the check reports it
            run_hook(scheme, data)
    members = _members(data, shape)
    read = CanonicalMap(data)
    for key, value in data.items():
        name, inner = _entry(key, members, shape)
        is_empty_field = value is None and members is not None and fold_name(key) in members
        if is_empty_field or (key == "$schema" and shape is DOCUMENT):
            continue
        if name != key and (name in data or name in read):
            name = key  # the check reports the twins
        read[name] = canonical(value, inner)
        read.keys_written[name] = key
    return read


class _Writer:
    """Writes canonical data in its file's spelling, following the old version where it can."""

    def __init__(self, new: dict[str, Any], origins: dict[int, Any]) -> None:
        self._origins = origins
        old = origins.get(id(new))
        self._style = list(old.written) if isinstance(old, CanonicalMap) else []

    def value(self, new: Any, shape: Shape, old: Any = None, written: Any = None) -> object:
        """Spell a new value. `old` stood in this place, and `written` is how the file spelt it."""
        if isinstance(new, dict):
            is_left_empty = not new and old == {} and written is None
            return None if is_left_empty else self._mapping(new, shape)
        if isinstance(new, list):
            return self._list(new, shape, old)
        if written is new or isinstance(written, dict | list) or old != new:
            return new
        # A spelling may mean something else in the place that its mapping has moved to.
        return written if same_data(canonical(written, shape), new) else new

    def _list(self, new: list[Any], shape: Shape, in_place: object) -> object:
        origin = self._origins.get(id(new))
        old = origin if isinstance(origin, CanonicalList) else in_place
        written = old.written if isinstance(old, CanonicalList) else []
        olds = old if isinstance(old, CanonicalList) else []
        is_bare = not isinstance(written, list)
        pairs = list(zip(olds, written if isinstance(written, list) else [written], strict=True))
        inner = _item_shape(shape)
        items = [
            self.value(item, inner, *_counterpart(item, index, pairs))
            for index, item in enumerate(new)
        ]
        if is_bare and shape.widget == "list" and len(new) == 1 and not isinstance(new[0], list):
            return items[0]
        if old is not origin or not isinstance(written, Seq):
            return items
        # Its mark tells which list of the file it continues.
        marked = Seq(written.mark)
        marked += items
        return marked

    def _mapping(self, new: dict[str, Any], shape: Shape) -> dict[str, object]:
        old = self._origins.get(id(new))
        members = _members(new, shape)
        if not isinstance(old, CanonicalMap):
            return {
                self._new_key(name, members): self.value(value, _entry(name, members, shape)[1])
                for name, value in new.items()
            }
        # Its mark tells which mapping of the file it continues.
        mapping = Map(old.written.mark)
        unshown = {key: old.written[key] for key in old.written.keys() - old.keys_written.values()}
        gone = [name for name in old if name not in new]
        for name, value in new.items():
            key = old.keys_written.get(name) or next(
                (each for each in unshown if fold_name(each) == fold_name(name)),
                self._new_key(name, members),
            )
            key = name if shape.widget == ANY.widget else key  # no other spelling is known there
            # An entry that was renamed keeps its spellings.
            was = name if name in old else next((n for n in gone if same_data(old[n], value)), None)
            before = () if was is None else (old[was], old.written[old.keys_written[was]])
            mapping[key] = self.value(value, _entry(name, members, shape)[1], *before)
        for key, value in unshown.items():
            if key == "$schema" or members is None or fold_name(key) in members:
                mapping.setdefault(key, value)
        return mapping

    def _new_key(self, name: str, members: Members | None) -> str:
        is_field = members is not None and fold_name(name) in members and name.islower()
        return spelt_like(name, self._style) if is_field else name


def _counterpart(item: object, index: int, pairs: list[tuple[Any, Any]]) -> tuple[Any, Any]:
    """Return the old item that is equal to `item`, or else the one that stood in its place."""
    in_place = pairs[index] if index < len(pairs) else (None, None)
    if isinstance(item, dict | list) or same_data(in_place[0], item):
        return in_place
    return next((pair for pair in pairs if same_data(pair[0], item)), in_place)


def as_written(new: dict[str, Any], origins: dict[int, Any]) -> object:
    """Spell `new` for its file.

    `origins` has the part of a file that each mapping and list continues, by the `id()` of the new
    one. What has not changed is spelt as it was there.
    """
    return _Writer(new, origins).value(new, DOCUMENT)
