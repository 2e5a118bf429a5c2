"""An expression compiled so that the debugger can show the value of each of its parts."""

from __future__ import annotations

import ast

from content.expressions.compiler import Compiler
from content.names import Typed
from content.site import Site
from sim.expressions.base import Expr
from sim.expressions.formula import Formula, Term


class _InTerms(Compiler):
    def __init__(self, text: str, site: Site) -> None:
        super().__init__(text, site)
        self._is_literal = False

    def _visit(self, node: ast.expr, want: str = "") -> Typed:
        was_literal = self._is_literal
        # Lists and tables are resolved at load if their parts are constants, which terms are not.
        is_table = isinstance(node, ast.Call) and self._source(node.func) == "table"
        self._is_literal = was_literal or is_table or isinstance(node, ast.List | ast.Tuple)
        typed = super()._visit(node, want)
        self._is_literal = was_literal
        if was_literal or isinstance(node, ast.Constant) or typed.type not in ("number", "bool"):
            return typed
        return Typed(Term(self._source(node), self._depth, typed.expr), typed.type)

    def _note_ranks(self, text: str, tiers: Expr) -> None:
        """The plain expression has done so."""


def formula_of(plain: Expr, text: str, site: Site) -> Expr:
    """`plain` is what `text` has compiled to, so that can be at fault no more."""
    return Formula(plain, _InTerms(text, site).compile("number"))
