"""Lists the names that a field's drop-down offers."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from content.compile.names import Binding, TypedExpr
from content.compile.scheme import Scheme
from content.compile.site import CompiledDocument
from content.compile.trace import Scope, bindings_of
from content.expressions.functions import FUNCTIONS
from content.expressions.rule_formulas import FORMULA_FUNCTIONS
from content.expressions.types import converted
from content.fields.keys import KeyName
from content.fields.references import RULES_WORDS, CastSlot
from content.nodes.base import NODES, LevelActionScheme
from content.problems import ReportedError, fold_name
from content.reading.data import Map
from content.schemes.rules import Formula
from editor.editing.analysis import Analysis
from editor.editing.field_shapes import ANY, KINDS, Shape, members_of
from editor.editing.paths import value_at
from editor.editing.requests import Path
from sim.combat.item_definition import ITEM_SLOT
from sim.expressions.base import Constant
from sim.expressions.names import COUNTERS, POINT_ROLES
from sim.level.event import TickEvent
from sim.model.signals import SYNCED_SIGNALS, SignalKind
from sim.trees.blackboard import Key

Json = dict[str, Any]

_DETAIL_CHARACTERS = 80


def _choice(name: str, kind: str, type: str = "", detail: str = "", fits: bool = True) -> Json:
    return {"name": name, "kind": kind, "type": type, "detail": detail, "fits": fits}


def _fields_of(event: SignalKind) -> str:
    return ", ".join(f"{name}: {type}" for name, type in event.fields.items())


class _FieldContext:
    """Knows the names in scope at one field of one scheme."""

    def __init__(self, analysis: Analysis, scope: Scope, field: str) -> None:
        self.analysis = analysis
        self.catalog = analysis.compiled()
        assert isinstance(scope.scheme, Scheme)
        self.scheme = scope.scheme
        self.field = field
        self.site = scope.scheme.site
        with suppress(ReportedError):
            self.site = self.scheme.site_for(field, self.site)
        self.layer = self.site.owner.layer
        nearer = bindings_of(self.site.names, up_to=self.scheme.site.names)
        self.bindings: dict[str, Binding] = nearer | {
            name: binding for name, binding in scope.bindings.items() if name not in nearer
        }

    def offers(self, shape: Shape) -> Iterator[Json]:
        field = self.scheme.fields.get(fold_name(self.field))
        if isinstance(field, Formula):
            yield from (_choice(name, "role", "number") for name in field.parameters)
            yield from _functions(FORMULA_FUNCTIONS)
        elif shape.widget in ("list", "map"):
            yield from self.offers(shape.key or shape.item or ANY)
        elif "refers" in shape.options:
            yield from self._names(shape.options["refers"])
        elif shape.widget == "expression" and shape.options["type"] != "text":
            yield from self.in_expression(shape.options["type"], shape.options.get("constant"))

    def _names(self, kind: str) -> Iterator[Json]:
        catalog = self.catalog
        if kind in KINDS:
            for (other, id), document in sorted(catalog.documents.items()):
                if other == kind:
                    yield _choice(id, kind, detail=_display_name(document))
        elif kind == "key":
            yield from self._keys()
        elif kind == "unit_key":
            yield from self._shared(of_level=False)
        elif kind == "event":
            events = SYNCED_SIGNALS if self.site.names.on_client else self._events()
            yield from (_choice(n, kind, detail=_fields_of(each)) for n, each in events.items())
        elif kind in ("stat", "resource"):
            table = catalog.pack.stats
            yield from (
                _choice(n, kind) for n in (table.index if kind == "stat" else table.resource_index)
            )
        elif kind in RULES_WORDS:
            yield from (_choice(n, kind) for n in RULES_WORDS[kind].names(catalog.pack.rules))
            field = self.scheme.fields.get(fold_name(self.field))
            if isinstance(getattr(field, "item", field), CastSlot):
                buffs = catalog.pack.buffs.values()
                yield from (_choice(ITEM_SLOT + b.id, kind) for b in buffs if b.item.active)
        elif kind == "tag":
            yield from self._tags()
        elif kind == "level_action":
            for scheme in NODES.values():
                if issubclass(scheme, LevelActionScheme) and issubclass(
                    scheme.event_class, TickEvent
                ):
                    yield _choice(scheme.type_name, kind)
        else:
            own = catalog.documents.get((self.site.owner.kind, self.site.owner.id))
            levels = [each for each in catalog.documents.values() if each.kind == "level"]
            for level in [own] if own in levels else levels:
                written = None if level is None else level.written(f"{kind}s")
                yield from (_choice(n, kind) for n in (written if isinstance(written, Map) else ()))

    def _tags(self) -> Iterator[Json]:
        """Yield what a `dispel` or an `immunity` can name."""
        pack = self.catalog.pack
        yield from (_choice(name, "state") for name in pack.rules.states)
        if getattr(self.scheme, "type_name", "") == "immunity":
            yield from (_choice(name, "school") for name in pack.rules.schools)
        tags = {"slow", "control", *(tag for buff in pack.buffs.values() for tag in buff.tags)}
        yield from (_choice(name, "tag") for name in sorted(tags))

    def _events(self) -> dict[str, SignalKind]:
        is_sent = self.field == "emits" or getattr(self.scheme, "type_name", "") == "send_event"
        found = {n: self.catalog.event(n, self.layer) for n in self.catalog.event_names(self.layer)}
        return {n: each for n, each in found.items() if each and not (is_sent and each.bit)}

    def arguments(self) -> dict[str, str] | None:
        """Return the names and types that this field must give values for, or None for others."""
        fields = vars(self.scheme)
        if self.field == "payload":
            return fields["event"].fields if "event" in fields else {}
        for kind in ("buff", "tree"):
            if self.field == "with" and self.scheme.has(kind) and "unit" not in self.scheme.fields:
                document = self.catalog.documents.get((kind, str(self.scheme.written(kind))))
                keys = {} if document is None else document.declarations("blackboard")
                return {name: key.type for name, key in keys.items()}
        return {} if self.field == "with" else None

    def _shared(self, of_level: bool) -> Iterator[Json]:
        for name in self.catalog.key_names(self.layer, of_level):
            type = self.catalog.shared_keys(name, self.layer, of_level)[0].type_name
            detail = "of a level" if of_level else "of each unit"
            yield _choice(name, "key" if of_level else "unit_key", type, detail)

    def _all_keys(self) -> Iterator[Json]:
        for name, binding in self.bindings.items():
            if binding.meaning and isinstance(binding.meaning.expr, Key) and binding.is_writable:
                yield _choice(name, "key", binding.meaning.type)
        if self.site.names.roles & {"caster", "holder"}:
            yield from self._shared(of_level=False)
        yield from self._shared(of_level=True)

    def _keys(self) -> Iterator[Json]:
        if (arguments := self.arguments()) is not None:
            yield from (_choice(name, "key", type) for name, type in arguments.items())
        elif self.field == "key" and self.scheme.has("on"):
            yield from self._shared(of_level=False)
        elif self.site.owner.kind == "scenario" and self.field in ("unit", "target", "attack"):
            yield from (c for c in self._all_keys() if c["type"] == "unit" and not c["detail"])
        else:
            field = self.scheme.fields.get(fold_name(self.field))
            wanted = field.of_types if isinstance(field, KeyName) else ()
            yield from (each for each in self._all_keys() if not wanted or each["type"] in wanted)

    def in_expression(self, want: str, is_constant: bool | None = False) -> Iterator[Json]:
        for each in self._values() if is_constant else self._terms():
            given = TypedExpr(Constant(None), each["type"])
            fits = each["fits"] and (want == "any" or converted(given, want) is not None)
            if not (is_constant and each["name"].startswith("by_rank(")):
                yield {**each, "fits": fits}

    def _values(self) -> Iterator[Json]:
        for name, binding in self.bindings.items():
            location = binding.declared and self.analysis.locations.get(binding.declared)
            if not location or not binding.meaning or location.path[-2] != "values":
                continue
            data = value_at(self.analysis.roots.get(location.address or ""), location.path)
            detail = json.dumps(data, ensure_ascii=False)[:_DETAIL_CHARACTERS]
            if binding.meaning.type == "numbers":
                yield _choice(f"by_rank({name})", "value", "number", detail)
            yield _choice(name, "value", binding.meaning.type, detail)

    def _terms(self) -> Iterator[Json]:
        yield from self._values()
        for name, binding in self.bindings.items():
            meaning = binding.meaning
            if meaning is not None and meaning.signal is not None:
                for field, type in meaning.signal.fields.items():
                    yield _choice(f"{name}.{field}", "member", type, f"of {meaning.signal.name}")
            elif meaning is not None and binding.declared is None:
                yield _choice(name, "role", meaning.type)
        for role in sorted(self.site.names.roles):
            yield _choice(role, "role", "point" if role in POINT_ROLES else "unit")
        yield from (_choice(name, "role", "number") for name in COUNTERS)
        yield from self._all_keys()
        yield from _functions(FUNCTIONS)


def _functions(names: Iterable[str]) -> Iterator[Json]:
    for name in names:
        function = FUNCTIONS[name]
        is_whole = all(parameter.is_optional for parameter in function.parameters)
        form = ", ".join(each.name + "?" * each.is_optional for each in function.parameters)
        written = f"{name}()" if is_whole else name
        detail = f"{name}({form}): {function.help}"
        yield _choice(written, "function", function.returns, detail, is_whole)


def _display_name(document: CompiledDocument) -> str:
    describe = document.written("describe")
    return str(describe.field("name") or "") if isinstance(describe, Map) else ""


def choices(analysis: Analysis, address: str, path: Path, field: str) -> list[Json]:
    """List the choices for a field.

    The field need not exist yet: the names are those of the nearest scheme around it.
    """
    analysis.stored(address)
    steps = (*path, field)
    for depth in range(len(path), -1, -1):
        data = value_at(analysis.roots[address], path[:depth])
        if isinstance(data, Map) and (scope := analysis.trace.scopes.get(data.mark)):
            break
    else:
        return []
    context = _FieldContext(analysis, scope, str(steps[depth]))
    shape = Shape("part", scheme=type(context.scheme))
    for step in steps[depth:]:
        members = {} if shape.scheme is None else members_of(shape.scheme)
        shape = members.get(fold_name(str(step)), ("", shape.item or ANY))[1]
    arguments = context.arguments() or {}
    is_argument = len(steps) == depth + 2 and field in arguments
    offers = context.in_expression(arguments[field]) if is_argument else context.offers(shape)
    found: dict[str, Json] = {}
    for each in offers:
        found.setdefault(each["name"], each)  # the nearer name hides the other
    return sorted(found.values(), key=lambda each: not each["fits"])
