"""Compiles the calls of functions in an expression, and checks their arguments."""

from __future__ import annotations

import ast
from typing import Protocol

from content.compile.names import TypedExpr
from content.compile.site import Site
from content.expressions import lookup
from content.expressions.functions import FUNCTIONS, Function, Parameter
from content.expressions.tables import table_cell
from content.expressions.types import (
    ITEM_OF,
    constant,
    constant_of,
    converted,
    describe_type,
)
from content.problems import describe_value, suggestion
from sim.core.limits import MAX_TEXT_LENGTH
from sim.expressions import functions, operators, past
from sim.expressions.base import Constant, Expr, NumberConstant
from sim.expressions.texts import JoinTexts, as_text
from sim.model.rules import HISTORY


class NodeCompiler(Protocol):
    """Declares what a call needs of the `Compiler` of its expression."""

    site: Site

    def source(self, node: ast.expr) -> str: ...
    def site_of(self, node: ast.expr) -> Site: ...
    def visit(self, node: ast.expr, want: str) -> TypedExpr: ...
    def expect(self, node: ast.expr, want: str) -> Expr: ...
    def each(self, nodes: list[ast.expr]) -> list[TypedExpr]: ...
    def ids(self, node: ast.expr, kind: str, is_list: bool, is_applied: bool) -> Expr: ...
    def explained(self, test: Expr, nodes: list[ast.expr], sides: list[Expr]) -> TypedExpr: ...
    def note_ranks(self, text: str, tiers: Expr) -> None: ...


def compile_call(compiler: NodeCompiler, node: ast.Call) -> TypedExpr:
    name = compiler.source(node.func)
    function = FUNCTIONS.get(name)
    if function is None:
        compiler.site.refuse(
            f"unknown function {describe_value(name)}{suggestion(name, FUNCTIONS)}"
        )
    if name in ("min", "max") and len(node.args) > 2 and not node.keywords:
        first, *rest = (compiler.expect(argument, "number") for argument in node.args)
        return TypedExpr(
            operators.ArithmeticChain(first, [(name, each) for each in rest]), "number"
        )
    if name == "text":
        if node.keywords or not node.args:
            compiler.site.refuse("wrong arguments: the form is text(a, b, ...)")
        return _joined_text(compiler, node.args)
    nodes = _arrange(compiler, name, function, node)
    if name == "near":
        return _near(compiler, function, nodes)
    if name == "table":
        return _table(compiler, [each for each in nodes if each is not None])
    arguments = [
        None if each is None else _argument(compiler, each, parameter)
        for each, parameter in zip(nodes, function.parameters, strict=True)
    ]
    if name == "by_rank" and isinstance(arguments[0], Expr):
        compiler.note_ranks(compiler.source(node), arguments[0])
    expr = function.make(*arguments)
    if isinstance(expr, past.PositionAgo | past.HealthAgo):
        _track_history(compiler, expr.ms)
    return TypedExpr(expr, function.returns)


def _track_history(compiler: NodeCompiler, ms_ago: Expr) -> None:
    """Have the pack's matches record units' pasts, and check that they reach far enough."""
    rules = compiler.site.catalog.pack.rules
    if compiler.site.names.on_client:
        compiler.site.refuse("a client keeps no record of a unit's past")
    if isinstance(ms := constant_of(ms_ago), float) and ms > rules.history_ms:
        compiler.site.refuse(past.too_long_ago(ms, rules.history_ms))
    compiler.site.need_record(HISTORY)


def _joined_text(compiler: NodeCompiler, nodes: list[ast.expr]) -> TypedExpr:
    parts = compiler.each(nodes)
    for node, part in zip(nodes, parts, strict=True):
        if part.type not in ("text", "number", "bool"):
            text = compiler.source(node)
            hint = f"; did you mean {text}.name?" if part.type == "unit" else ""
            compiler.site.refuse(
                f"text joins texts and numbers, but {describe_value(text)} is "
                f"{describe_type(part.type)}{hint}"
            )
    values = [constant_of(part.expr) for part in parts]
    if None not in values and sum(len(as_text(each)) for each in values) <= MAX_TEXT_LENGTH:
        return constant("".join(map(as_text, values)), "text")
    return TypedExpr(JoinTexts([part.expr for part in parts]), "text")


def _near(compiler: NodeCompiler, function: Function, nodes: list[ast.expr | None]) -> TypedExpr:
    pair = [node for node in nodes[:2] if node is not None]
    a, b = compiler.each(pair)
    tolerance = None if nodes[2] is None else compiler.expect(nodes[2], "number")
    first, second = converted(a, "point"), converted(b, "point")
    if first is not None and second is not None:
        gap = functions.Distance(first, second)
        test = function.make(gap, NumberConstant(0.0), tolerance)
        return compiler.explained(test, pair, [first, second])
    if not a.type == b.type == "number":
        compiler.site.refuse("near takes two numbers, or two points")
    return compiler.explained(function.make(a.expr, b.expr, tolerance), pair, [a.expr, b.expr])


def _table(compiler: NodeCompiler, nodes: list[ast.expr]) -> TypedExpr:
    name, id, column = compiler.each(nodes)
    table_name, column_name = constant_of(name.expr), constant_of(column.expr)
    if not isinstance(table_name, str) or not isinstance(column_name, str):
        compiler.site.refuse(
            'write the table and the column in quotes: table("NAME", id, "Column")'
        )
    return table_cell(table_name, id, column_name, compiler.site)


def _arrange(
    compiler: NodeCompiler, name: str, function: Function, node: ast.Call
) -> list[ast.expr | None]:
    """Return a call's arguments in the order of the function's parameters."""
    labels = [parameter.name for parameter in function.parameters]
    given = dict(zip(labels, node.args, strict=False))
    fits = len(node.args) <= len(labels)
    for keyword in node.keywords:
        fits = fits and keyword.arg in labels and keyword.arg not in given
        given[str(keyword.arg)] = keyword.value
    if not fits or any(p.name not in given and not p.is_optional for p in function.parameters):
        form = ", ".join(p.name + "?" * p.is_optional for p in function.parameters)
        compiler.site.refuse(f"wrong arguments: the form is {name}({form})")
    return [given.get(label) for label in labels]


def _argument(compiler: NodeCompiler, node: ast.expr, parameter: Parameter) -> object:
    kind = parameter.type
    if kind in ("any", "list"):
        given = compiler.visit(node, kind)
        if kind == "list" and given.type not in (*ITEM_OF, "empty"):
            compiler.site.refuse(f"expected a list, not {describe_type(given.type)}")
        return given.expr
    if kind in ("region", "route"):
        place = compiler.expect(node, "text")
        if isinstance(name := constant_of(place), str):
            lookup.check_place_later(kind, name, compiler.site_of(node))
        return place
    if kind not in ("buff", "state", "slot", "tag"):
        return compiler.expect(node, kind)
    if not isinstance(node, ast.Constant) or not isinstance(node.value, str):
        is_bare_id = compiler.source(node) in compiler.site.catalog.pack.buffs
        if kind == "buff" and not (
            is_bare_id and lookup.is_unknown(compiler.source(node), compiler.site)
        ):
            return compiler.ids(node, kind, False, False)
        is_bare_word = isinstance(node, ast.Name) and lookup.is_unknown(
            compiler.source(node), compiler.site
        )
        if kind == "tag" and not is_bare_word:
            return compiler.expect(node, "text")
        compiler.site.refuse(f'write the {kind} in quotes, as "{compiler.source(node)}"')
    if kind == "buff":
        buffs = compiler.site.catalog.pack.buffs
        return Constant(lookup.find_document("buff", node.value, buffs, compiler.site_of(node)))
    rules = compiler.site.catalog.pack.rules
    if kind == "state":
        site = compiler.site_of(node)
        return rules.states[lookup.match_word(node.value, rules.states, "state", site)]
    if kind == "slot":
        return lookup.cast_slot(node.value, compiler.site_of(node))
    return Constant(node.value)
