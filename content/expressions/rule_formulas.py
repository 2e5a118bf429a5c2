"""Compiles the formulas of a pack's rules, and checks that they give finite numbers."""

from __future__ import annotations

import ast
import itertools

from content.compile.names import TypedExpr
from content.compile.site import Site
from content.expressions.compiler import Compiler
from content.expressions.types import constant_of, plain_number
from content.problems import describe_value, fold_name, suggestion
from sim.core.errors import ContentFault
from sim.expressions import operators, rule_formulas
from sim.expressions.base import Constant, Expr
from sim.expressions.functions import UNARY_FUNCTIONS, UnaryMath
from sim.expressions.rule_formulas import Branch, Chain, Literal, Operand, RuleFormula

FORMULA_FUNCTIONS = (*UNARY_FUNCTIONS, "min", "max", "clamp")

# Values of each parameter that nearly any match meets. Others are left to the match, since a good
# formula such as `200 / (200 + resist)` may have no value for a number that its pack never reaches.
_ORDINARY_VALUES = {
    **dict.fromkeys(("resist", "base", "speed"), (0.0, 30.0)),
    **dict.fromkeys(("flat", "add", "haste"), (0.0, 10.0)),
    **dict.fromkeys(("percent", "tenacity", "slow", "total"), (0.0, 0.3)),
    **dict.fromkeys(("level", "rank"), (1.0, 2.0, 3.0)),
    "amount": (100.0,),
    "ms": (0.0, 1000.0),
}


class _FormulaCompiler(Compiler):
    """Compiles an expression that may read its parameters, and nothing of a match."""

    def __init__(self, text: str, site: Site, parameters: list[str]) -> None:
        super().__init__(text, site)
        self._parameters = parameters

    def _name(self, node: ast.Name, want: str) -> TypedExpr:
        name = self.source(node)
        if fold_name(name) in ("nan", "inf", "infinity"):
            self.site.refuse(f"{name} is not a finite number")
        if name not in self._parameters:
            known = ", ".join(f"`{each}`" for each in self._parameters)
            hint = suggestion(name, self._parameters)
            self.site.refuse(f"unknown name {name!r}: this formula reads only {known}{hint}")
        return TypedExpr(Constant(rule_formulas.Parameter(self._parameters.index(name))), "number")

    def _call(self, node: ast.Call, want: str) -> TypedExpr:
        name = self.source(node.func)
        if name not in FORMULA_FUNCTIONS:
            known = ", ".join(FORMULA_FUNCTIONS)
            self.site.refuse(f"a formula cannot call {describe_value(name)}, but only {known}")
        return super()._call(node, want)


def _lower(expr: Expr, site: Site) -> Operand:
    """Convert a checked expression to operands, which need no scope."""
    true, false = Literal(1.0), Literal(0.0)
    if isinstance(constant := constant_of(expr), float | bool):
        return Literal(float(constant))
    if isinstance(constant, Operand):  # a parameter, which was wrapped for the type check
        return constant
    match expr:
        case UnaryMath():
            return rule_formulas.Unary(expr.which, _lower(expr.operand, site))
        case operators.Arithmetic():
            return Chain(_lower(expr.left, site), [expr.operator], [_lower(expr.right, site)])
        case operators.ArithmeticChain():
            operands = [_lower(each, site) for each in expr.operands]
            return Chain(_lower(expr.first, site), expr.operators, operands)
        case operators.NumberComparison():
            left, right = _lower(expr.left, site), _lower(expr.right, site)
            return rule_formulas.Comparison(expr.operator, left, right)
        case operators.Conditional():
            parts = (expr.condition, expr.then, expr.otherwise)
            return Branch(*(_lower(each, site) for each in parts))
        case operators.And():
            return Branch(_lower(expr.left, site), _lower(expr.right, site), false)
        case operators.Or():
            return Branch(_lower(expr.left, site), true, _lower(expr.right, site))
        case operators.Not():
            return Branch(_lower(expr.operand, site), false, true)
    site.refuse("a formula holds only numbers, arithmetic, comparisons and `if`")


def compile_formula(data: object, name: str, parameters: list[str], site: Site) -> RuleFormula:
    """Compile a formula, and refuse it if it has no finite value for ordinary numbers."""
    formula = RuleFormula(name, parameters)
    formula.text = str(data)
    if isinstance(data, str):
        formula.body = _lower(_FormulaCompiler(data, site, parameters).compile("number"), site)
    else:
        formula.body = Literal(plain_number(data, site))
    for values in itertools.product(*(_ORDINARY_VALUES[each] for each in parameters)):
        value_at_load(formula, list(values), site)
    return formula


def value_at_load(formula: RuleFormula, values: list[float], site: Site) -> float:
    """Evaluate a formula, and report an error at `site` if it has no finite value."""
    try:
        return formula.value(*[*values, 0.0, 0.0][:3])
    except ContentFault as fault:
        site.refuse(formula.explain(fault, values))
