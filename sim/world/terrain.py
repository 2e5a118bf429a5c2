"""Where one can walk in this match: the level's ground, less what now blocks it."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final, final

from sim.core.geometry import EAST, Point, between, direction, distance, nearest_share
from sim.core.state import State
from sim.world.ground import CLEARANCE, turning_points
from sim.world.polygon import Polygon

if TYPE_CHECKING:
    from sim.match import Match

_BISECTIONS: Final = 16


@final
class Obstacle(State):
    """A wall that comes and goes."""

    UNSAVED: ClassVar[tuple[str, ...]] = ("polygon", "turns")

    def __init__(self, match: Match) -> None:
        self.match = match
        self.corners = [Point(0.0, 0.0)]
        self.polygon = Polygon(self.corners)
        self.turns: list[Point] = []

    def rebuild(self) -> None:
        self.polygon = Polygon(self.corners)
        self.turns = turning_points(self.polygon)


@final
class Terrain(State):
    UNSAVED: ClassVar[tuple[str, ...]] = ("ground",)

    def __init__(self, match: Match) -> None:
        self.match = match
        self.ground = match.level.ground
        self.obstacles: list[Obstacle] = []

    def block(self, corners: list[Point]) -> Obstacle:
        """Raise a wall. Units under it are set beside it, and walkers find new paths."""
        obstacle = Obstacle(self.match)
        obstacle.corners = corners
        obstacle.rebuild()
        self.obstacles.append(obstacle)
        for unit in self.match.roster.units:
            unit.mind_terrain()
        return obstacle

    def unblock(self, obstacle: Obstacle) -> None:
        self.obstacles.remove(obstacle)
        for unit in self.match.roster.active:
            unit.mind_terrain()

    def is_walkable(self, x: float, y: float) -> bool:
        for obstacle in self.obstacles:
            if obstacle.polygon.overlaps_circle(x, y, CLEARANCE):
                return False
        return self.ground.is_walkable(x, y)

    def is_clear(self, start: Point, end: Point) -> bool:
        """Whether a unit can walk straight from `start` to `end`."""
        return self.passes_obstacles(start, end) and self.ground.is_clear(
            start.x, start.y, end.x, end.y
        )

    def passes_obstacles(self, start: Point, end: Point) -> bool:
        for obstacle in self.obstacles:
            if obstacle.polygon.obstructs(start.x, start.y, end.x, end.y, CLEARANCE):
                return False
        return True

    def last_clear(self, start: Point, end: Point) -> Point:
        """Where a straight move from `start` to `end` is stopped."""
        if self.is_clear(start, end):
            return end
        free = 0.0
        blocked = 1.0
        for _ in range(_BISECTIONS):
            share = (free + blocked) / 2.0
            if self.is_clear(start, between(start, end, share)):
                free = share
            else:
                blocked = share
        # A step short, so that rounding on the way out can't touch the wall.
        return between(start, end, max(0.0, free - 1.0 / max(1.0, distance(start, end))))

    def turns(self) -> list[Point]:
        """The ground's turning points, then those of the obstacles."""
        turns = self.ground.turns
        for obstacle in self.obstacles:
            turns = turns + [turn for turn in obstacle.turns if self.is_walkable(turn.x, turn.y)]
        return turns

    def nearest_walkable(self, point: Point) -> Point:
        point = self.ground.clamped(point)
        if self.is_walkable(point.x, point.y):
            return point
        candidates = self.turns().copy()
        for wall in self.ground.walls + [obstacle.polygon for obstacle in self.obstacles]:
            if not wall.overlaps_circle(point.x, point.y, 3.0 * CLEARANCE):
                continue
            a = wall.corners[-1]
            for b in wall.corners:
                foot = between(a, b, nearest_share(point.x, point.y, a.x, a.y, b.x, b.y))
                along = direction(a, b, EAST)
                out = CLEARANCE + 1.0
                candidates.append(Point(foot.x + along.y * out, foot.y - along.x * out))
                a = b
        nearest = point
        least = -1.0
        for candidate in candidates:
            gap = distance(point, candidate)
            if (least < 0.0 or gap < least) and self.is_walkable(candidate.x, candidate.y):
                nearest = candidate
                least = gap
        return nearest
