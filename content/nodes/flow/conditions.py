"""Defines the nodes that test, and react when the answer changes."""

from __future__ import annotations

from typing import Any

from content.compile.names import TypedExpr
from content.expressions import lookup
from content.expressions.field_values import compile_field_value
from content.expressions.operators import compare
from content.fields.kinds import Number, Raw, Reference, Test, Word
from content.nodes.base import Child
from content.nodes.flow.base import Flow
from sim.expressions import operators
from sim.expressions.base import Expr
from sim.nodes.flow import conditions

_STOPS_HELP = "What it aborts when the answer changes."


class Condition(Flow, type="condition", runtime=conditions.Condition):
    """Runs its child if the test holds, and else fails. Without a child it succeeds at once."""

    test = Test("With `stops`, the keys that it reads are watched.")
    stops = Word(conditions.STOPS, _STOPS_HELP, "none")
    every_ms = Number("Polls too, for facts that are not keys.", low=1).optional()
    child = Child("What it guards.").optional()

    def arguments(self) -> dict[str, Any]:
        if self.every_ms is not None and self.stops == "none":
            self.site.warn("`every_ms` does nothing without `stops`", self.mark_of("every_ms"))
        return self.exported()


class BlackboardCondition(Flow, type="blackboard_condition", runtime=conditions.Condition):
    """A `condition` on one key. A key that is not set passes only `is_not_set`."""

    key = Reference("key", "The key.")
    op = Word((*operators.ORDERINGS, "is_set", "is_not_set"), "The test.", "==")
    value = Raw("What to compare with.").optional()
    stops = Word(conditions.STOPS, _STOPS_HELP, "none")
    child = Child("What it guards.").optional()

    def arguments(self) -> dict[str, Any]:
        return {"test": self._test(), "stops": self.stops, "every_ms": None, "child": self.child}

    def _test(self) -> Expr:
        key = lookup.look_up_key(self.key, self.site.at("key", self.mark_of("key")), to_write=False)
        test: Expr = operators.IsSet(key)
        reads = [key]
        if self.op == "is_not_set":
            test = operators.Not(test)
        elif self.op != "is_set":
            if self.value is None:
                self.site.refuse(f"`op: {self.op}` needs a `value`")
            site = self.site.at("value", self.mark_of("value"))
            value = compile_field_value(self.value, key.type_name, site)
            reads += value.reads or []
            sides = TypedExpr(key, key.type_name), TypedExpr(value, key.type_name)
            test = operators.And(test, compare(self.op, *sides, site))
        test.reads = reads
        return test


class WaitFor(Flow, type="wait_for", runtime=conditions.WaitFor):
    """Succeeds once the test holds."""

    test = Test("The keys that it reads are watched.")
    every_ms = Number("Polls too, for facts that are not keys.", low=1).optional()
