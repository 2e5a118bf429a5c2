"""Numbers whose working a tracer can follow."""

from __future__ import annotations

from typing import final

from sim.core.scope import Scope
from sim.expressions.base import Expr, NumberExpr


@final
class Term(Expr):
    """A part of an expression, which tells the tracer what it came to. The whole has depth 0."""

    def __init__(self, written: str, depth: int, part: Expr) -> None:
        super().__init__()
        self.written = written
        self.depth = depth
        self.part = part

    def label(self) -> str:
        return self.part.label()

    def value(self, scope: Scope) -> object:
        value = self.part.value(scope)
        tracer = scope.match.tracer
        if tracer is not None:
            tracer.on_term(self.written, self.depth, value)
        return value


@final
class Formula(NumberExpr):
    """One expression compiled twice, the second time with terms. Only one of the two is run."""

    def __init__(self, plain: Expr, in_terms: Expr) -> None:
        super().__init__()
        self.plain = plain
        self.in_terms = in_terms
        self.reads = plain.reads

    def number(self, scope: Scope) -> float:
        tracer = scope.match.tracer
        if tracer is None:
            return self.plain.number(scope)
        tracer.on_formula()
        return self.in_terms.number(scope)
