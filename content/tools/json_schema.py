"""Generates JSON Schema for text editors from the schemes, those of plug-ins included.

It is in draft 7, which editors know best. Names are offered as the reference spells them, and
accepted in any case and with any underscores, as the loader does.
"""

from __future__ import annotations

import inspect
from collections.abc import Iterable, Mapping
from typing import Any

from content.compile.catalog import BUILTIN_EVENTS
from content.compile.scheme import REQUIRED, Field, Scheme
from content.compiler import DOCUMENTS
from content.default_rules import default_rules_pack
from content.expressions.types import ITEM_OF, KEY_TYPES
from content.fields import computed, declarations, kinds
from content.fields.references import RULES_WORDS, RulesWord
from content.nodes.base import EFFECTS, NODES, TreeField
from content.nodes.plugins import load_plugins
from content.problems import fold_name
from content.schemes.buff import BuffDocument
from content.schemes.manifest import PackDocument
from content.schemes.skill import SkillDocument

Json = dict[str, Any]

_KEY_TYPES = (*KEY_TYPES, *(f"list of {each}" for each in ITEM_OF))
_TEXT = ("string", "number", "boolean")
_COMPUTABLE = (*_TEXT, "object")  # or `{expression: ...}`
# By `Field.takes`. A string is an expression, or the name of a value.
_TYPES = {
    **dict.fromkeys(("text", "plain text"), _COMPUTABLE),
    "true or false": ("boolean",),
    "bool": ("boolean", "string"),
    "number": ("number", "string"),
    "formula": ("number", "string"),
    "plain number": ("number", "string"),
    "whole number": ("integer",),
    "point": ("array", "object", "string"),
    "plain point": ("array", "object"),
    "points": ("array", "string"),
    "unit": ("string",),
    "units": ("array", "string"),
    **dict.fromkeys(("buff id", "skill id", "unit id"), _COMPUTABLE),
    **dict.fromkeys(("event", "stat", "resource"), _TEXT),
    **dict.fromkeys(RULES_WORDS, _TEXT),
}


def _typed(*types: str) -> Json:
    """Allow these types and null, since an empty field stands for its default."""
    return {"type": [*types, "null"]}


def _ref(path: str) -> Json:
    return {"$ref": f"#/definitions/{path}"}


def _spellings(name: str) -> str:
    """Return a pattern that matches a name in any case and with any underscores."""
    letters = (
        f"[{c}{c.upper()}]" if c.isalpha() else f"\\{c}" if c in "^$.*+?()[]{}|\\" else c
        for c in fold_name(name)
    )
    return f"_*{'_*'.join(letters)}_*"


def _other_spellings(name: str) -> str:
    # Were the usual one to match too, each level of a tree would be validated twice.
    return f"^(?!{name}$){_spellings(name)}$"


def _words(choices: Iterable[str], helps: Iterable[str] = ()) -> Json:
    names = list(choices)
    offered: Json = {"enum": names}
    if texts := list(helps):
        offered["enumDescriptions"] = texts
    pattern = f"^({'|'.join(map(_spellings, names))})$"
    return {"anyOf": [offered, {**_typed("string"), "pattern": pattern}]}


def _has(name: str) -> Json:
    other = {"not": {"propertyNames": {"not": {"pattern": _other_spellings(name)}}}}
    return {"anyOf": [{"required": [name]}, other]}


def _help(scheme: type[Scheme]) -> str:
    return inspect.cleandoc(scheme.__doc__ or "")


class _Builder:
    """Builds the schema's `definitions`, one for each scheme."""

    def __init__(self) -> None:
        self.definitions: Json = {}
        self._parts: dict[type[Scheme], str] = {}

    def choice(self, name: str, key: str, schemes: Mapping[str, type[Scheme]]) -> Json:
        """Define a mapping whose `key` tells which scheme it follows."""
        cases: list[Json] = []
        for word, scheme in schemes.items():
            is_chosen = {f"^{_spellings(key)}$": {"pattern": f"^{_spellings(word)}$"}}
            then = self._define(f"{name}.{word if word.isidentifier() else len(cases)}", scheme)
            cases.append({"if": {"patternProperties": is_chosen}, "then": then})
        self.definitions[name] = {
            **_typed("object"),
            "properties": {key: _words(schemes, map(_help, schemes.values()))},
            "patternProperties": {_other_spellings(key): _ref(f"{name}/properties/{key}")},
            "if": _has(key),
            "then": {"allOf": cases},
            "else": {"required": [key]},
        }
        return _ref(name)

    def _define(self, name: str, scheme: type[Scheme], is_inner: bool = False) -> Json:
        properties: Json = {key: {} for key in scheme.ignored}
        required = []
        if "editor" in properties:
            properties["editor"] = {"description": "For editors. It never reaches a bundle."}
        if "id" in properties and not is_inner:
            properties["id"] = {"type": ["string", "number"], "description": "Its exact name."}
            required.append("id")
        for field in scheme.fields.values():
            properties[field.name] = self._described(field)
            required += [field.name] if field.default is REQUIRED else []
        takes_more = scheme.accepts_extra is not Scheme.accepts_extra
        self.definitions[name] = {
            **_typed("object"),
            "description": _help(scheme),
            "properties": {**properties, **({"$schema": {}} if "id" in required else {})},
            "patternProperties": {
                _other_spellings(key): _ref(f"{name}/properties/{key}") for key in properties
            },
            "additionalProperties": _typed("number", "string") if takes_more else False,
            **({"allOf": [_has(key) for key in required]} if required else {}),
        }
        return _ref(name)

    def _part(self, scheme: type[Scheme]) -> Json:
        if scheme not in self._parts:
            name = f"part.{scheme.__name__}"
            self._parts[scheme] = name + "_" * sum(n.startswith(name) for n in self._parts.values())
            self._define(self._parts[scheme], scheme, is_inner=True)
        return _ref(self._parts[scheme])

    def _described(self, field: Field[Any]) -> Json:
        shape = self._shape(field)
        # In this draft, nothing beside a `$ref` counts.
        described: Json = {"allOf": [shape]} if "$ref" in shape else dict(shape)
        described["description"] = f"{field.help} Takes: {field.takes}.".strip()
        if field.default is not REQUIRED and field.default not in (None, "", [], {}):
            described["default"] = field.default
        return described

    def _shape(self, field: Field[Any]) -> Json:
        if field is SkillDocument.buffs:
            return {**_typed("object"), "additionalProperties": self._part(BuffDocument)}
        if isinstance(field, kinds.Part):
            return self._part(field.scheme)
        if isinstance(field, computed.ComputedList):
            return self._shape(field.written)
        if isinstance(field, kinds.ListOf):
            item = self._shape(field.item)
            listed = {"items": item, "minItems": field.at_least}
            return {"if": {"type": "array"}, "then": listed, "else": item}
        if isinstance(field, kinds.MapOf):
            return self._mapping(field)
        if isinstance(field, kinds.Word):
            return _words(field.choices)
        if isinstance(field, declarations.Events):
            payload = {**_typed("object"), "additionalProperties": _words(_KEY_TYPES)}
            return {**_typed("object"), "additionalProperties": payload}
        if isinstance(field, declarations.Keys):
            key = {"type": _words(_KEY_TYPES), "default": {}}
            if isinstance(field, declarations.SharedKeys):
                key["sync"] = _words(field.sync_words)
                key |= {"result": _typed("boolean"), "label": _typed(*_TEXT)}
            return {**_typed("object"), "additionalProperties": {"properties": key}}
        if isinstance(field, TreeField):
            return {"if": {"type": "array"}, "then": {"items": _ref("node")}, "else": _ref("node")}
        if field.takes in ("node", "tree", "effect"):
            return _ref("effect" if field.takes == "effect" else "node")
        return _plain_shape(field)

    def _mapping(self, field: kinds.MapOf[Any]) -> Json:
        value = self._shape(field.value)
        shape = {**_typed("object"), "additionalProperties": value}
        if offered := _offers(field.key):
            shape["properties"] = dict.fromkeys(offered, value)
        if isinstance(field.key, kinds.Word):
            shape["propertyNames"] = _words(field.key.choices)
        return shape


def _offers(field: Field[Any]) -> list[str]:
    """Return the names to offer that every pack has. A pack may add to them."""
    if isinstance(field, kinds.Word):
        return list(field.choices)
    if isinstance(field, RulesWord):
        return list(field.names(default_rules_pack().rules))
    if field.takes in ("stat", "resource"):
        table = default_rules_pack().stats
        return list(table.index if field.takes == "stat" else table.resource_index)
    return list(BUILTIN_EVENTS) if field.takes == "event" else []


def _plain_shape(field: Field[Any]) -> Json:
    if field.takes.startswith("mapping"):
        return _typed("object")
    if field.takes not in _TYPES:
        return {}
    shape = _typed(*_TYPES[field.takes])
    if isinstance(field, kinds.Ranged):
        bounds = {"minimum": field.low, "maximum": field.high}
        shape |= {name: bound for name, bound in bounds.items() if bound is not None}
    if offered := _offers(field):
        shape["examples"] = offered
    return shape


def json_schema() -> Json:
    """Return the schema of a document, or a list of them.

    The schema cannot check references or expressions.
    """
    load_plugins()
    builder = _Builder()
    builder.choice("node", "type", {each.type_name: each for each in NODES.values()})
    builder.choice("effect", "type", {each.type_name: each for each in EFFECTS.values()})
    document = builder.choice("document", "kind", {"pack": PackDocument, **DOCUMENTS})
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Tickwood content",
        "if": {"type": "array"},
        "then": {"items": document},
        "else": document,
        "definitions": builder.definitions,
    }
