"""Shortest paths round walls: A* over the points where a path may bend."""

from __future__ import annotations

from typing import Final

from sim.core.geometry import Point, distance
from sim.world.terrain import Terrain

_UNREACHED: Final = 1e30


def find_path(terrain: Terrain, start: Point, goal: Point) -> list[Point]:
    """The points from `start` to a walkable `goal`, or to as near it as one can get."""
    if terrain.is_clear(start, goal):
        return [start, goal]
    turns = terrain.turns()
    costs = [_UNREACHED] * len(turns)
    estimates = [distance(turn, goal) for turn in turns]
    came_from = [-1] * len(turns)
    frontier: list[int] = []
    # Testing the way from `start` to every turn would be most of the work. So each is tested only
    # when a path that begins with it could be the shortest, which for most is never.
    bounds = [distance(start, turn) + estimates[index] for index, turn in enumerate(turns)]
    untried = sorted(range(len(turns)), key=bounds.__getitem__)[::-1]
    last = -1
    least = distance(start, goal)
    while frontier or untried:
        best = _best_place(frontier, costs, estimates)
        shortest = _UNREACHED if best < 0 else costs[frontier[best]] + estimates[frontier[best]]
        if untried and bounds[untried[-1]] <= shortest + 1e-6:
            opening = untried.pop()
            if terrain.is_clear(start, turns[opening]):
                if costs[opening] == _UNREACHED:
                    frontier.append(opening)
                costs[opening] = distance(start, turns[opening])
                came_from[opening] = -1
            continue
        current = frontier.pop(best)
        if terrain.is_clear(turns[current], goal):
            last = current
            break
        if estimates[current] < least:
            last = current
            least = estimates[current]
        for other in _neighbours(terrain, turns, current):
            cost = costs[current] + distance(turns[current], turns[other])
            if cost < costs[other] - 1e-6:
                if costs[other] == _UNREACHED:
                    frontier.append(other)
                costs[other] = cost
                came_from[other] = current
    path = [terrain.last_clear(start if last < 0 else turns[last], goal)]
    while last >= 0:
        path.append(turns[last])
        last = came_from[last]
    path.append(start)
    path.reverse()
    return path


def _best_place(frontier: list[int], costs: list[float], estimates: list[float]) -> int:
    best = -1
    least = _UNREACHED
    for place, index in enumerate(frontier):
        total = costs[index] + estimates[index]
        if total < least:
            best = place
            least = total
    return best


def _neighbours(terrain: Terrain, turns: list[Point], current: int) -> list[int]:
    ground = terrain.ground
    if not terrain.obstacles:
        return ground.links(current)
    here = turns[current]
    found: list[int] = []
    unknown = 0
    if current < len(ground.turns):
        unknown = len(ground.turns)
        for other in ground.links(current):
            if terrain.passes_obstacles(here, turns[other]):
                found.append(other)
    for other in range(unknown, len(turns)):
        if other != current and terrain.is_clear(here, turns[other]):
            found.append(other)
    return found
