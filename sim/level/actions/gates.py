"""Gates: regions that can be made walls."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from sim.core.errors import ContentFault
from sim.core.geometry import Point, heading_of, shifted
from sim.level.definition import Region
from sim.level.event import Fields, InstantEvent, TickEvent
from sim.trees.node import RUNNING, SUCCESS
from sim.world.terrain import Obstacle

if TYPE_CHECKING:
    from sim.match import Match

_SIDES_OF_A_CIRCLE: Final = 12


def _outline(region: Region, name: str) -> list[Point]:
    if region.polygon is not None:
        return region.polygon.corners
    if region.radius <= 0.0:
        raise ContentFault(f"region {name!r} has no radius, so it cannot be a gate")
    return [
        shifted(region.center, heading_of(360.0 * side / _SIDES_OF_A_CIRCLE), region.radius)
        for side in range(_SIDES_OF_A_CIRCLE)
    ]


class ClosedGate(TickEvent):
    """Runs for as long as the gate is closed, which is how those who join late learn of it."""

    OUTLIVES_NODE: ClassVar[bool] = True

    def __init__(self, match: Match) -> None:
        super().__init__(match)
        self.region = ""
        self.obstacle: Obstacle | None = None

    def begin(self, fields: Fields) -> int:
        name = fields.text("region")
        if closed_gate(self.match, name) is not None:
            return SUCCESS
        self.obstacle = self.match.terrain.block(_outline(self.match.level.region(name), name))
        self.region = name
        return RUNNING

    def advance(self) -> int:
        return RUNNING

    def end(self, status: int) -> None:
        if self.obstacle is not None:
            self.match.terrain.unblock(self.obstacle)

    def shown(self) -> dict[str, object] | None:
        corners: list[Point] = [] if self.obstacle is None else self.obstacle.corners
        return {"region": self.region, "points": [[corner.x, corner.y] for corner in corners]}


def closed_gate(match: Match, region: str) -> ClosedGate | None:
    for event in match.level_events.running:
        if isinstance(event, ClosedGate) and event.obstacle is not None and event.region == region:
            return event
    return None


class OpenGate(InstantEvent):
    def execute(self, fields: Fields) -> bool:
        name = fields.text("region")
        self.match.level.region(name)  # a misspelt name is a fault, not a gate that is open
        gate = closed_gate(self.match, name)
        if gate is not None:
            gate.result = SUCCESS
            self.match.level_events.release(gate)
        return True
