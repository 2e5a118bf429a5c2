"""Functions by which bots learn what players are shown."""

from __future__ import annotations

from sim.core.geometry import distance
from sim.core.limits import MAX_COORDINATE
from sim.core.scope import Scope
from sim.expressions.base import BoolExpr, Expr, NumberExpr
from sim.level.actions.areas import Gather
from sim.level.actions.gates import closed_gate
from sim.level.actions.poison_circle import PoisonCircle
from sim.level.actions.qte import Qte


class OfOne(Expr):
    def __init__(self, of: Expr) -> None:
        super().__init__()
        self.of = of


class PromptKey(OfOne):
    def value(self, scope: Scope) -> object:
        unit = self.of.unit(scope)
        for event in scope.match.level_events.running:
            if isinstance(event, Qte) and event.waits_for(unit):
                return event.key
        return ""


class GatherPoint(OfOne):
    def label(self) -> str:
        return "gather_point(...)"

    def value(self, scope: Scope) -> object:
        unit = self.of.unit(scope)
        for event in scope.match.level_events.running:
            if isinstance(event, Gather) and event.calls(unit):
                return event.center
        return None


class SafeCenter(Expr):
    def label(self) -> str:
        return "safe_center()"

    def value(self, scope: Scope) -> object:
        for event in scope.match.level_events.running:
            if isinstance(event, PoisonCircle):
                return event.centers[event.phase + 1]
        return None


class SafeMargin(NumberExpr):
    def __init__(self, at: Expr) -> None:
        super().__init__()
        self.at = at

    def number(self, scope: Scope) -> float:
        at = self.at.point(scope)
        margin = MAX_COORDINATE
        for event in scope.match.level_events.running:
            if isinstance(event, PoisonCircle):
                margin = min(margin, event.radius_now() - distance(at, event.center_now()))
        return margin


class GateIsOpen(BoolExpr):
    def __init__(self, region: Expr) -> None:
        super().__init__()
        self.region = region

    def test(self, scope: Scope) -> bool:
        return closed_gate(scope.match, self.region.text(scope)) is None
