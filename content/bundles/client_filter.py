"""Cuts a pack down to what players may have: descriptions, maps, client trees and cues.

Of values, keys, stats, subtrees and tables' columns, only those stay that these mention.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from content.default_rules import default_rules_pack
from content.layers import Document, Layer, PlainTable
from content.problems import fold_name, words_in
from content.reading.data import Map, Seq, parts_of
from sim.pack import Pack

_PUBLIC_FIELDS = {
    "pack": ("format", "stats", "resources", "slots", "innateslots", "states"),
    "skill": ("client",),
    "buff": (),
    "unit": ("tags", "radius", "skills"),
    "level": ("map", "fog", "tickrate"),
    "tree": ("tree", "blackboard"),
}
_OWN_NAMES = ("values", "blackboard")
_PACK_WIDE_NAMES = ("events", "unitblackboard", "regions", "routes")
_SHARED_BOARDS = (("blackboard", "unit"), ("blackboard", "level"))


def _mentions(data: object) -> set[str]:
    """Return every plain value in `data`, and every word in those values."""
    found: set[str] = set()
    for part in parts_of(data):
        if not isinstance(part, list | dict):
            found.update((str(part), *words_in(str(part))))
    return found


def _public_fields(document: Map, kind: str) -> Map:
    """Copy the fields of a document that clients get whole."""
    kept = document.where(
        lambda key: fold_name(key) in ("kind", "id", "describe", *_PUBLIC_FIELDS[kind])
    )
    if kind == "buff" and (key := document.spelling("effects")) is not None:
        written = document[key]
        cues = Seq(document.marks[key])
        for effect in written if isinstance(written, list) else [written]:
            if isinstance(effect, Map) and fold_name(str(effect.field("type"))) == "cue":
                cues.put(effect, effect.mark)
        if cues:
            kept.put(key, cues, document.key_marks[key], cues.mark)
    key = kept.spelling("describe")
    if kind == "level" and key is not None and isinstance(describe := kept[key], Map):
        # A HUD gets `counts` with the match's content, and a client of 0.1.0 refuses the field.
        kept[key] = describe.where(lambda field: fold_name(field) != "counts")
    return kept


def _inner_buffs(document: Document) -> dict[str, Map]:
    buffs = document.data.field("buffs")
    if document.kind != "skill" or not isinstance(buffs, Map):
        return {}
    return {id: buff if isinstance(buff, Map) else Map(buffs.mark) for id, buff in buffs.items()}


def _is_prose(field: str, value: object) -> bool:
    return fold_name(field) in ("name", "text", "icon") and not isinstance(value, Map)


def _mentioned_by(document: Document) -> set[str]:
    """Return the names that the public fields of a document mention."""
    buffs = [_public_fields(buff, "buff") for buff in _inner_buffs(document).values()]
    parts = [_public_fields(document.data, document.kind), *buffs]
    found: set[str] = set()
    for part in parts:
        for key, value in part.items():
            if fold_name(key) == "describe" and isinstance(value, Map):
                # Prose may well use the word that a secret value is named by.
                value = [each for field, each in value.items() if not _is_prose(field, each)]
            if fold_name(key) not in (
                "kind",
                "id",
                "stats",
                "resources",
                "slots",
                "innateslots",
                "states",
            ):
                found |= _mentions(value)
    return found


class _ClientFilter:
    """Removes from documents and tables whatever no public field mentions."""

    def __init__(self, layers: list[Layer], pack: Pack) -> None:
        self._pack = pack
        self.mentioned: set[str] = set()
        documents = [document for layer in layers for document in layer.documents]
        trees = {each.id: each for each in documents if each.kind == "tree"}
        self._used_trees: dict[str, Document] = {}
        pending = [each for each in documents if each.kind != "tree"]
        while pending:
            document = pending.pop()
            self.mentioned |= _mentioned_by(document)
            for part in parts_of(_public_fields(document.data, document.kind)):
                if not isinstance(part, Map) or fold_name(str(part.field("type"))) != "subtree":
                    continue
                if (tree := trees.pop(str(part.field("tree")), None)) is not None:
                    self._used_trees[tree.id] = tree
                    pending.append(tree)
        self._folded = set(map(fold_name, self.mentioned))
        units = [each.data for each in documents if each.kind == "unit"]
        slots = {fold_name(slot) for unit in units for slot in _names(unit, "skills")}
        added = set(pack.rules.slots) - set(default_rules_pack().rules.slots)
        self._needs_slots = not (slots | self._folded).isdisjoint(map(fold_name, added))
        self._stats = {name.removeprefix("bonus") for name in self._folded}

    def filter_document(self, document: Document) -> Document | None:
        """Return the client's version of a document, or None if clients need none of it."""
        data, kind = document.data, document.kind
        own = _mentioned_by(document)
        kept = self._filter_fields(data, kind, own)
        if kind == "tree" and self._used_trees.get(document.id) is not document:
            return self._only_declarations(document, kept)
        if kind == "skill":
            self._filter_skill(document, kept, own)
        elif kind == "unit":
            for field in ("stats", "growth"):
                self._keep(
                    data,
                    kept,
                    field,
                    {n for n in _names(data, field) if fold_name(n) in self._stats},
                )
        elif kind == "pack":  # client trees read stats that grow
            growth = [name for name in _names(data, "formulas") if fold_name(name) == "growth"]
            self._keep(data, kept, "formulas", growth)
            if not self._needs_slots:  # so that a client from before these fields opens the bundle
                kept = kept.where(lambda key: fold_name(key) not in ("slots", "innateslots"))
        elif kind == "level":
            self._keep_unit_names(data, kept)
        return replace(document, data=kept)

    def filter_tables(self, tables: dict[str, PlainTable]) -> dict[str, PlainTable]:
        kept: dict[str, PlainTable] = {}
        for name, table in tables.items():
            if self.mentioned.issuperset(words_in(name)):
                columns = list(table["columns"].items())
                wanted = [
                    index
                    for index, (column, _) in enumerate(columns)
                    if index == 0 or self._folded.issuperset(words_in(fold_name(column)))
                ]
                rows = {id: [row[index] for index in wanted] for id, row in table["rows"].items()}
                kept[name] = {"columns": dict(columns[index] for index in wanted), "rows": rows}
        return kept

    def _filter_fields(self, data: Map, kind: str, own: set[str]) -> Map:
        kept = _public_fields(data, kind)
        for field in (*_OWN_NAMES, *_PACK_WIDE_NAMES):
            is_shared = field in _PACK_WIDE_NAMES or (field, kind) in _SHARED_BOARDS
            if kept.spelling(field) is None:
                self._keep(data, kept, field, self.mentioned if is_shared else own)
        return kept

    @staticmethod
    def _keep(data: Map, kept: Map, field: str, names: Collection[str]) -> None:
        """Copy from `data` to `kept` the entries of `field` that are among `names`."""
        key = data.spelling(field)
        written = None if key is None else data[key]
        if key and isinstance(written, Map) and (few := written.where(names.__contains__)):
            kept.put(key, few, data.key_marks[key], data.marks[key])

    @staticmethod
    def _only_declarations(tree: Document, kept: Map) -> Document | None:
        """Reduce a server's tree to the pack-wide names that clients need, or to None."""
        kept = kept.where(lambda key: fold_name(key) in ("kind", "id", *_PACK_WIDE_NAMES))
        if len(kept) == 2:
            return None
        kept.put("tree", _one_entry("type", "fail", kept), kept.mark, kept.mark)
        return replace(tree, data=kept)

    def _filter_skill(self, document: Document, kept: Map, own: set[str]) -> None:
        mark = kept.mark
        buffs = Map(mark)
        for id, buff in _inner_buffs(document).items():
            buffs.put(id, self._filter_fields(buff, "buff", own), buff.mark, buff.mark)
        if buffs:
            kept.put("buffs", buffs, mark, mark)
        # The lists that its ranks were counted from may be gone.
        ranks = self._pack.skills[document.id].ranks
        key = kept.spelling("describe") or "describe"
        describe = kept.get(key)
        describe = describe.where(lambda _: True) if isinstance(describe, Map) else Map(mark)
        if describe.field("ranks") is None:
            describe.put(describe.spelling("ranks") or "ranks", ranks, mark, mark)
        kept.put(key, describe, mark, mark)

    def _keep_unit_names(self, data: Map, kept: Map) -> None:
        """Keep the mentioned units of a level, each as only the level key that it also is."""
        for name in _names(data, "units"):
            if name in self.mentioned:
                keys = kept.field("blackboard")
                if not isinstance(keys, Map):
                    keys = Map(kept.mark)
                    kept.put("blackboard", keys, kept.mark, kept.mark)
                keys.put(name, _one_entry("type", "unit", kept), kept.mark, kept.mark)


def _names(data: Map, field: str) -> list[str]:
    written = data.field(field)
    return list(written) if isinstance(written, Map) else []


def _one_entry(key: str, value: object, beside: Map) -> Map:
    entry = Map(beside.mark)
    entry.put(key, value, beside.mark, beside.mark)
    return entry


def client_layers(layers: list[Layer], pack: Pack) -> list[Layer]:
    """Return the layers of the client bundle for a pack."""
    client_filter = _ClientFilter(layers, pack)
    return [
        replace(
            layer,
            documents=list(filter(None, map(client_filter.filter_document, layer.documents))),
            tables=client_filter.filter_tables(layer.tables),
        )
        for layer in layers
    ]
