"""The expression interface. Types are checked at load, so each caller asks for the one it needs."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from sim.core.errors import ContentFault
from sim.core.geometry import Point
from sim.core.limits import MAX_COORDINATE, MAX_NUMBER
from sim.core.scope import Scope
from sim.units.entity import Entity

if TYPE_CHECKING:
    from sim.trees.blackboard import Key
    from sim.units.unit import Unit


def bounded(number: float) -> float:
    if not -MAX_NUMBER <= number <= MAX_NUMBER:
        raise ContentFault("a number grew past 1e15")
    return number


def bounded_point(x: float, y: float) -> Point:
    if not (abs(x) <= MAX_COORDINATE and abs(y) <= MAX_COORDINATE):
        raise ContentFault("a point is more than 1,000,000 cm from the origin")
    return Point(x, y)


class Expr:
    def __init__(self) -> None:
        # Set on the root of an expression: the keys that it reads, for its node to watch.
        self.reads: list[Key] | None = None

    def value(self, scope: Scope) -> object:
        """The result, or None for what is not set."""
        raise NotImplementedError

    def label(self) -> str:
        return "a value"

    def required(self, scope: Scope) -> object:
        value = self.value(scope)
        if value is None:
            raise ContentFault(f"{self.label()} is not set")
        return value

    def number(self, scope: Scope) -> float:
        return cast(float, self.required(scope))

    def test(self, scope: Scope) -> bool:
        return cast(bool, self.required(scope))

    def text(self, scope: Scope) -> str:
        return cast(str, self.required(scope))

    def point(self, scope: Scope) -> Point:
        """A point, or the position of a unit."""
        value = self.required(scope)
        return value if isinstance(value, Point) else cast(Entity, value).position()

    def entity(self, scope: Scope) -> Entity:
        return cast(Entity, self.required(scope))

    def unit(self, scope: Scope) -> Unit:
        unit = self.entity(scope).as_unit()
        if unit is None:
            raise ContentFault(f"{self.label()} is a collider or projectile, not a unit")
        return unit

    def optional_unit(self, scope: Scope) -> Unit | None:
        value = self.value(scope)
        return None if value is None else cast(Entity, value).as_unit()

    def items(self, scope: Scope) -> list[object]:
        """A list, which the caller must not change."""
        return cast(list[object], self.required(scope))

    def points(self, scope: Scope) -> list[Point]:
        return cast(list[Point], self.required(scope))

    def entities(self, scope: Scope) -> list[Entity]:
        """A list of units, or one unit as a list. The caller must not change it."""
        value = self.required(scope)
        return [value] if isinstance(value, Entity) else cast(list[Entity], value)

    def units(self, scope: Scope) -> list[Unit]:
        """Like `entities`, less colliders and projectiles."""
        units: list[Unit] = []
        for entity in self.entities(scope):
            unit = entity.as_unit()
            if unit is not None:
                units.append(unit)
        return units


class NumberExpr(Expr):
    """Overrides `number`, which compiled callers reach without boxing."""

    def value(self, scope: Scope) -> object:
        return self.number(scope)


class BoolExpr(Expr):
    def value(self, scope: Scope) -> object:
        return self.test(scope)


class Constant(Expr):
    def __init__(self, constant: object) -> None:
        super().__init__()
        self.constant = constant

    def value(self, scope: Scope) -> object:
        return self.constant


class NumberConstant(NumberExpr):
    def __init__(self, constant: float) -> None:
        super().__init__()
        self.constant = float(constant)

    def number(self, scope: Scope) -> float:
        return self.constant
