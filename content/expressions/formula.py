"""Compiles an expression so that the debugger can show the value of each of its parts."""

from __future__ import annotations

import ast

from content.compile.names import TypedExpr
from content.compile.site import Site
from content.expressions.compiler import Compiler
from sim.expressions.base import Expr
from sim.expressions.formula import Formula, Term

_DEEPEST_SPLIT = 6


class Unflattened(ast.expr):
    """Wraps a left operand, so that it stays one term and is not flattened into its chain."""

    inner: ast.BinOp


class _TermCompiler(Compiler):
    """Compiles an expression with each number or test in it wrapped in a `Term`."""

    def __init__(self, text: str, site: Site) -> None:
        super().__init__(text, site)
        self._is_literal = False
        self._level = 0

    def visit(self, node: ast.expr, want: str = "") -> TypedExpr:
        was_literal = self._is_literal
        # Lists and tables are resolved at load if their parts are constants, which terms are not.
        is_table = isinstance(node, ast.Call) and self.source(node.func) == "table"
        self._is_literal = was_literal or is_table or isinstance(node, ast.List | ast.Tuple)
        self._level += 1
        typed = super().visit(node, want)
        self._level -= 1
        self._is_literal = was_literal
        if was_literal or isinstance(node, ast.Constant) or typed.type not in ("number", "bool"):
            return typed
        return TypedExpr(Term(self.source(node), self._level, typed.expr), typed.type)

    def _binop(self, node: ast.BinOp, want: str) -> TypedExpr:
        if isinstance(node.left, ast.BinOp) and self._level < _DEEPEST_SPLIT:
            operand = ast.copy_location(Unflattened(), node.left)
            operand.inner = node.left
            node = ast.copy_location(ast.BinOp(operand, node.op, node.right), node)
        return super()._binop(node, want)

    def _unflattened(self, node: Unflattened, want: str) -> TypedExpr:
        # It must not count as nesting, or it could pass a limit that the plain expression keeps.
        self._depth -= 1
        typed = self._binop(node.inner, want)
        self._depth += 1
        return typed

    def note_ranks(self, text: str, tiers: Expr) -> None:
        """Record nothing, since compiling the plain expression has recorded the ranks."""


def formula_of(plain: Expr, text: str, site: Site) -> Expr:
    """Pair a compiled expression with a version in terms, for the debugger.

    `text` has already compiled to `plain`, so it has no faults.
    """
    catalog = site.catalog
    trace, catalog.trace = catalog.trace, None  # its names have been noted once already
    try:
        return Formula(plain, _TermCompiler(text, site).compile("number"))
    finally:
        catalog.trace = trace
