"""Compiles comparisons and arithmetic, by the types of their two sides."""

from __future__ import annotations

from content.compile.names import TypedExpr
from content.compile.site import Site
from content.expressions.types import (
    ITEM_OF,
    converted,
    describe_type,
)
from sim.core.geometry import Point
from sim.expressions import operators
from sim.expressions.base import Constant, Expr, NumberConstant

_ORIGIN = Constant(Point(0.0, 0.0))


def compare(operator: str, left: TypedExpr, right: TypedExpr, site: Site) -> Expr:
    """Compile one comparison, converting one side to the other's type where that is allowed."""
    if operator.endswith("in"):
        item = converted(left, ITEM_OF.get(right.type, left.type))
        if item is None or right.type not in (*ITEM_OF, "empty"):
            site.refuse(
                f"cannot look for {describe_type(left.type)} in {describe_type(right.type)}"
            )
        test: Expr = operators.Contains(item, right.expr)
        return test if operator == "in" else operators.Not(test)
    if left.type == right.type == "number":
        return operators.NumberComparison(operator, left.expr, right.expr)
    first, second = left.expr, right.expr
    if left.type != right.type and "none" not in (left.type, right.type):
        if right.type != "bool" and (cast := converted(left, right.type)) is not None:
            first = cast
        elif left.type != "bool" and (cast := converted(right, left.type)) is not None:
            second = cast
        else:
            site.refuse(
                f"cannot compare {describe_type(left.type)} with {describe_type(right.type)}"
            )
    if operator not in ("==", "!="):
        site.refuse(f"`{operator}` compares numbers, not {describe_type(left.type)}")
    test = operators.Equals(first, second)
    return test if operator == "==" else operators.Not(test)


def combine(sign: str, left: TypedExpr, right: TypedExpr, site: Site) -> TypedExpr:
    """Compile one arithmetic operator, on numbers, points or lists."""
    if left.type == right.type == "number":
        return TypedExpr(operators.Arithmetic(sign, left.expr, right.expr), "number")
    if sign == "*" and left.type == "number":
        left, right = right, left
    first, second = converted(left, "point"), converted(right, "point")
    if sign in ("+", "-") and first is not None and second is not None:
        scale: Expr = NumberConstant(1.0 if sign == "+" else -1.0)
        return TypedExpr(operators.PointSum(first, second, scale), "point")
    if sign in ("*", "/") and left.type == "point" and right.type == "number":
        scale = right.expr
        if sign == "/":
            scale = operators.Arithmetic("/", NumberConstant(1.0), scale)
        return TypedExpr(operators.PointSum(_ORIGIN, left.expr, scale), "point")
    for whole in (left.type, right.type, "units") if sign == "+" else ():
        first, second = converted(left, whole), converted(right, whole)
        if whole in ITEM_OF and first is not None and second is not None:
            return TypedExpr(operators.Concat(first, second), whole)
    hint = "; a list of ranks needs by_rank(...)" if "numbers" in (left.type, right.type) else ""
    if "text" in (left.type, right.type):
        hint = "; text(a, b) joins texts"
    site.refuse(
        f"`{sign}` cannot join {describe_type(left.type)} and {describe_type(right.type)}{hint}"
    )
