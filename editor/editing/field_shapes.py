"""Describes what kind of data each field holds, as far as an editor must know."""

from __future__ import annotations

import functools
from dataclasses import dataclass, field
from typing import Any

from content.compile.scheme import Field, Scheme
from content.compiler import DOCUMENTS
from content.expressions.types import KEY_TYPES
from content.fields import computed, declarations, kinds
from content.fields.keys import KeyName, PlainUnitKeyValues, UnitKeyValues
from content.fields.references import RULES_WORDS
from content.nodes.base import EFFECTS, NODES
from content.nodes.combat.vitals import Dispel
from content.nodes.effects.modifiers import Immunity
from content.nodes.level.teleport import FormationPoint
from content.problems import fold_name
from content.schemes import level, scenario
from content.schemes.documents import DocumentScheme
from content.schemes.manifest import PackDocument
from content.schemes.rules import Formula
from content.schemes.skill import SkillDocument
from sim.core.limits import MAX_TEAM

KINDS: dict[str, type[Scheme]] = {"pack": PackDocument, **DOCUMENTS}


@dataclass(frozen=True)
class Shape:
    """Describes a field's widget and its options. The pages have a type of the same name."""

    widget: str
    options: dict[str, Any] = field(default_factory=dict)
    item: Shape | None = None  # of a list, or the values of a mapping
    key: Shape | None = None
    scheme: type[Scheme] | None = None  # of a part

    def scheme_for(self, data: object) -> type[Scheme] | None:
        """Return the scheme that reads `data`, if that is a mapping of fields."""
        if not isinstance(data, dict):
            return None
        if self.widget not in ("node", "effect", "document"):
            return self.scheme
        selector = "kind" if self.widget == "document" else "type"
        word = fold_name(next((str(data[key]) for key in data if fold_name(key) == selector), ""))
        registries: dict[str, Any] = {"node": NODES, "effect": EFFECTS, "document": KINDS}
        scheme: type[Scheme] | None = registries[self.widget].get(word)
        return scheme


def _name(refers: str) -> Shape:
    return Shape("name", {"refers": refers})


def _expression(type: str, **options: object) -> Shape:
    return Shape("expression", {"type": type, **options})


def word(words: object) -> Shape:
    return Shape("word", {"words": words})


ANY = Shape("any")
TEXT = Shape("text")
DOCUMENT = Shape("document")
_POINT = Shape("point")
_TYPE_WORD = word(list(KEY_TYPES))

_LOG_COLUMNS = [
    {"name": "ms", "shape": {"widget": "expression", "type": "plain", "min": 0}},
    {"name": "message", "shape": {"widget": "text"}},
]

# By `Field.takes`.
_NAMES = {
    **{f"{kind} id": kind for kind in ("buff", "skill", "unit")},
    **{kind: kind for kind in ("event", "stat", "resource", *RULES_WORDS)},
    "level action": "level_action",
}
_BY_CLASS: dict[type, Shape] = {
    kinds.Arguments: Shape("map", key=_name("key"), item=_expression("any")),
    kinds.Raw: _expression("any"),
    kinds.Text: TEXT,
    kinds.Flag: Shape("flag"),
    kinds.PlainPoint: _POINT,
    kinds.PlainOffset: Shape("point", {"relative": True}),
    kinds.Vector: _expression("point", relative=True),
    kinds.RegionName: _expression("text", refers="region"),
    KeyName: _name("key"),
    UnitKeyValues: Shape("map", key=_name("unit_key"), item=_expression("any")),
    PlainUnitKeyValues: Shape("map", key=_name("unit_key"), item=_expression("plain")),
    level.PolygonField: Shape("list", {"atLeast": 3}, _POINT),
    level.TeamKey: Shape("integer", {"min": 0, "max": MAX_TEAM}),
    scenario.LogEntry: Shape("list", {"atLeast": 2, "columns": _LOG_COLUMNS}, _expression("plain")),
    scenario.Expect: _expression("bool"),
    scenario.KeyWrites: Shape("map", key=_name("key"), item=_expression("any")),
    Formula: _expression("number"),
    FormationPoint: Shape("point", {"height": True, "relative": True}),
}


@functools.cache
def shape_of(field: Field[Any]) -> Shape:
    if field is SkillDocument.buffs:
        return Shape("buffs", item=Shape("part", scheme=DOCUMENTS["buff"]))
    if isinstance(field, kinds.Part):
        return Shape("part", scheme=field.scheme)
    if isinstance(field, computed.ComputedList):
        written = shape_of(field.written)
        is_of_rules = field in (Dispel.tags, Immunity.tags)  # which may be states or schools
        item = _expression("text", refers="tag") if is_of_rules else written.item
        return Shape("list", {**written.options, "computable": True}, item)
    if isinstance(field, computed.ComputedId):
        return Shape("name", {"refers": field.kind, "computable": True})
    if isinstance(field, kinds.ListOf):
        return Shape("list", {"atLeast": field.at_least}, shape_of(field.item))
    if isinstance(field, kinds.MapOf):
        return Shape("map", key=shape_of(field.key), item=shape_of(field.value))
    if isinstance(field, declarations.Declarations):
        return _declarations(field)
    if field.takes in ("node", "tree"):
        is_client = field is SkillDocument.client
        return Shape("node", {"tree": field.takes == "tree", "client": is_client})
    if field.takes == "effect":
        return Shape("effect")
    return _plain(field)


def _declarations(field: declarations.Declarations) -> Shape:
    if isinstance(field, declarations.Values):
        declares, item = "value", ANY
    elif isinstance(field, declarations.Events):
        declares, item = "event", Shape("map", key=TEXT, item=_TYPE_WORD)
    else:
        is_on_units = field in (DocumentScheme.unit_blackboard, KINDS["unit"].fields["blackboard"])
        declares, item = "unit_key" if is_on_units else "key", Shape("typed key")
    options: dict[str, Any] = {"declares": declares, "types": list(KEY_TYPES)}
    if isinstance(field, declarations.SharedKeys):
        options["syncWords"] = list(field.sync_words)
    return Shape("declarations", options, item)


def _plain(field: Field[Any]) -> Shape:
    if isinstance(field, kinds.Word):
        return word(list(field.choices))
    if isinstance(field, kinds.Reference):
        return _name(field.refers)
    if field.takes in _NAMES:
        return _name(_NAMES[field.takes])
    if isinstance(field, kinds.Ranged):
        given = {"min": field.low, "max": field.high}
        bounds = {name: bound for name, bound in given.items() if bound is not None}
        if isinstance(field, kinds.Integer):
            return Shape("integer", bounds)
        return _expression("number", constant=isinstance(field, kinds.PlainNumber), **bounds)
    known = next((_BY_CLASS[each] for each in type(field).__mro__ if each in _BY_CLASS), None)
    return known or (_expression(field.takes) if isinstance(field, kinds.Expression) else ANY)


Members = dict[str, tuple[str, Shape]]  # each field's name and shape, by its folded name

TYPED_KEY: Members = {
    "type": ("type", _TYPE_WORD),
    "sync": ("sync", word(["none", "all", "owner"])),
    **{name: (name, ANY) for name in ("default", "result", "label")},
}


def members_of(scheme: type[Scheme]) -> Members:
    return _members_of(scheme)  # type: ignore[arg-type]  # a class is hashable


@functools.cache
def _members_of(scheme: type[Scheme]) -> Members:
    own = {"type": word([getattr(scheme, "type_name", "")]), "kind": word(list(KINDS)), "id": TEXT}
    return {
        **{name: (name, own.get(name, ANY)) for name in scheme.ignored},
        **{folded: (each.name, shape_of(each)) for folded, each in scheme.fields.items()},
    }
