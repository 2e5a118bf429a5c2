"""Defines the general kinds of field: plain values, expressions, lists and mappings."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Generic, TypeVar

from content.compile.scheme import REQUIRED, Field, Scheme
from content.compile.site import Site
from content.expressions import lookup, types
from content.expressions.field_values import compile_field_value, constant_text
from content.expressions.formula import formula_of
from content.problems import ReportedError, describe_value
from content.reading.data import Map
from sim.core.geometry import Point
from sim.expressions.base import Expr

T = TypeVar("T")
S = TypeVar("S", bound=Scheme)


class Raw(Field[object]):
    """Leaves a value as written, for its scheme to compile once it knows the type."""

    takes = "any"

    def export(self, data: object, site: Site) -> object:
        return data


class Arguments(Raw):
    """Reads a mapping of names to expressions, whose types another field decides."""


class Text(Field[str]):
    """Reads a text that is known at load."""

    takes = "plain text"

    def export(self, data: object, site: Site) -> str:
        # The manifest has no values, and is also read before anything is compiled.
        return (types.plain_text if site.owner.kind == "pack" else constant_text)(data, site)


class Reference(Text):
    """Reads the name of something of the kind `refers`, which the scheme looks up itself."""

    def __init__(self, refers: str, help: str = "") -> None:
        super().__init__(help)
        self.refers = refers

    def export(self, data: object, site: Site) -> str:
        name = types.plain_text(data, site)
        site.mention(self.refers, name)
        return name


class Flag(Field[bool]):
    """Reads true or false, known at load."""

    takes = "true or false"

    def export(self, data: object, site: Site) -> bool:
        return types.plain_value(data, "bool", site) is True


class Ranged(Field[T]):
    """Base of the number fields, which may have a lower and an upper bound."""

    def __init__(
        self,
        help: str = "",
        default: object = REQUIRED,
        *,
        low: float | None = None,
        high: float | None = None,
    ) -> None:
        super().__init__(help, default)
        self.low = low
        self.high = high

    def check_range(self, number: float, site: Site) -> None:
        what = f"`{self.name}`" if self.name else "this"
        if self.low is not None and number < self.low:
            site.refuse(f"{what} is {number:g}, and must be at least {self.low:g}")
        if self.high is not None and number > self.high:
            site.refuse(f"{what} is {number:g}, and must be at most {self.high:g}")


class PlainNumber(Ranged[float]):
    """Reads a number that is known at load: a literal, or the name of a value."""

    takes = "plain number"

    def export(self, data: object, site: Site) -> float:
        number = types.constant_of(compile_field_value(data, "number", site))
        if not isinstance(number, float):
            site.refuse(
                f"expected a plain number or the name of a value, not {describe_value(data)}"
            )
        self.check_range(number, site)
        return number


class Integer(Ranged[int]):
    """Reads a whole number that is written as a literal."""

    takes = "whole number"

    def export(self, data: object, site: Site) -> int:
        number = types.plain_number(data, site)
        if not number.is_integer():
            site.refuse(f"expected a whole number, not {describe_value(data)}")
        self.check_range(number, site)
        return int(number)


class PlainPoint(Field[Point]):
    """Reads a point that is known at load."""

    takes = "plain point"

    def export(self, data: object, site: Site) -> Point:
        return types.plain_point(data, site)


class PlainOffset(PlainPoint):
    """Reads a plain point that is measured from its node's place, and turned as that faces."""


class Word(Field[str]):
    """Reads one of a fixed set of words, whatever its case and underscores."""

    def __init__(self, choices: Iterable[str], help: str = "", default: object = REQUIRED) -> None:
        super().__init__(help, default)
        self.choices = tuple(choices)
        self.takes = ", ".join(f"`{choice}`" for choice in self.choices)

    def export(self, data: object, site: Site) -> str:
        what = f"`{self.name}`" if self.name else "word"
        return lookup.match_word(types.plain_text(data, site), self.choices, what, site)


class Expression(Field[Expr]):
    """Base of the fields that compile an expression of the type `takes`."""

    def export(self, data: object, site: Site) -> Expr:
        return compile_field_value(data, self.takes, site)


class Number(Ranged[Expr]):
    """Compiles a number expression. The range is checked if the number is known at load."""

    takes = "number"

    def export(self, data: object, site: Site) -> Expr:
        expr = compile_field_value(data, "number", site)
        if isinstance(number := types.constant_of(expr), float):
            self.check_range(number, site)
        return expr


class Amount(Number):
    """Compiles a number that goes into damage, so that the debugger can show its arithmetic."""

    def export(self, data: object, site: Site) -> Expr:
        expr = super().export(data, site)
        return formula_of(expr, data, site) if isinstance(data, str) else expr


class Test(Expression):
    """Compiles an expression that gives true or false."""

    takes = "bool"


class Position(Expression):
    """Compiles an expression that gives a point."""

    takes = "point"


class Vector(Position):
    """Compiles a point that is an offset or a direction, and no place on the map."""


class Positions(Expression):
    """Compiles an expression that gives a list of points."""

    takes = "points"


class OneUnit(Expression):
    """Compiles an expression that gives one unit."""

    takes = "unit"


class Units(Expression):
    """Compiles an expression that gives a list of units."""

    takes = "units"


class ComputedText(Expression):
    """Compiles text, or an expression that is written as `{expression: ...}`."""

    takes = "text"


class RegionName(ComputedText):
    """Compiles a region's name, and checks it if it is known at load."""

    def export(self, data: object, site: Site) -> Expr:
        expr = super().export(data, site)
        if isinstance(name := types.constant_of(expr), str):
            lookup.check_place_later("region", name, site)
        return expr


class ListOf(Field[list[T]], Generic[T]):
    """Reads a list. One item may stand without brackets, unless items are lists themselves."""

    def __init__(
        self, item: Field[T], help: str = "", default: object = REQUIRED, *, at_least: int = 0
    ) -> None:
        super().__init__(help, default)
        self.item = item
        self.at_least = at_least
        self.takes = f"list of {item.takes}"

    def scheme_of(self, data: dict[str, object]) -> type[Scheme] | None:
        return self.item.scheme_of(data)

    def export(self, data: object, site: Site) -> list[T]:
        items = data if isinstance(data, list) else [data]
        if len(items) < self.at_least:
            site.refuse(f"this list has {len(items)} items, and needs at least {self.at_least}")
        exported = []
        for index, item in enumerate(items):
            try:
                exported.append(self.item.export(item, site.item(data, index)))
            except ReportedError:
                continue
        if len(exported) < len(items):
            raise ReportedError
        return exported


class MapOf(Field[dict[Any, T]], Generic[T]):
    """Reads a mapping whose keys follow one field, and whose values follow another."""

    def __init__(self, value: Field[T], help: str = "", key: Field[Any] | None = None) -> None:
        super().__init__(help, {})
        self.value = value
        self.key = key or Text()
        self.takes = f"mapping of {'name' if key is None else key.takes} to {value.takes}"

    def export(self, data: object, site: Site) -> dict[Any, T]:
        exported: dict[Any, T] = {}
        is_whole = True
        for name, value, at in entries(data, site):
            try:
                assert isinstance(data, Map)
                key = self.key.export(name, site.at_key(data, name))
                if key in exported:
                    site.refuse(f"{name!r} is given twice", data.key_marks[name])
                exported[key] = self.value.export(value, at)
            except ReportedError:
                is_whole = False
        if not is_whole:
            raise ReportedError
        return exported


def entries(data: object, site: Site) -> list[tuple[str, object, Site]]:
    """Return the name, value and site of each entry of a mapping."""
    if data is None or data == {}:
        return []
    if not isinstance(data, Map):
        site.refuse(f"expected a mapping, not {describe_value(data)}")
    return [(name, value, site.entry(data, name)) for name, value in data.items()]


class Part(Field[S], Generic[S]):
    """Reads a nested mapping by a scheme of its own."""

    def __init__(self, scheme: type[S], help: str = "", default: object = REQUIRED) -> None:
        super().__init__(help, default)
        self.scheme = scheme
        self.takes = scheme.label

    def scheme_of(self, data: dict[str, object]) -> type[Scheme] | None:
        return self.scheme

    def export(self, data: object, site: Site) -> S:
        # Returned even if a field is at fault, so that the other fields can still be checked.
        part = self.scheme(Map(site.mark) if data == {} else data, site)
        part.export_fields()
        return part
