"""Units that come to rest on one spot step apart."""

import random
from itertools import combinations

import pytest

from sim import Command, Match
from sim.core.geometry import Point
from sim.model.unit_definition import Placement
from support.packs import pack_from

SQUARE = """
kind: level
id: square
map:
  bounds: [[-2000, -2000], [2000, 2000]]
  walls:
    - [[500, 1000], [2000, 1000], [2000, 1100], [500, 1100]]
    - [[500, 1300], [2000, 1300], [2000, 1400], [500, 1400]]
---
{kind: level, id: loose, crowding: false}
---
kind: unit
id: imp
radius: 45
stats: {max_health: 100, move_speed: 400, attack_speed: 1, attack_damage: 1, attack_range: 70}
---
{kind: unit, id: post, radius: 90, stats: {max_health: 100000}}
"""


def crowd(count, seed=0, level="square"):
    match = Match(pack_from(SQUARE), level)
    match.step()
    draw = random.Random(seed)
    spots = [(draw.uniform(-1500, -500), draw.uniform(-500, 500)) for _ in range(count)]
    return match, [put(match, "imp", 1, spot) for spot in spots]


def put(match, kind, team, at):
    return match.roster.spawn(Placement(match.pack.units[kind], team, Point(*at)), match.level)


def play(match, commands, seconds):
    match.step(commands)
    for _ in range(seconds * 30):
        match.step()


def tightest(units):
    """The least distance between two, as a share of what their bodies need."""
    return min(a.distance_to(b) / (a.radius + b.radius) for a, b in combinations(units, 2))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("count", "goal"),
    [(20, (0, 0)), (12, (-2000, -2000)), (6, (1200, 1200))],
    ids=["in the open", "in a corner", "in a corridor"],
)
def test_a_crowd_sent_to_one_spot_spreads_and_rests(count, goal, seed):
    match, imps = crowd(count, seed)
    play(match, [Command("move", imp.id, point=goal) for imp in imps], 15)
    assert tightest(imps) >= 0.9
    assert match.roster.active == []
    for imp in imps:
        assert match.terrain.is_walkable(imp.x, imp.y)
        assert abs(imp.x - goal[0]) + abs(imp.y - goal[1]) < 700


@pytest.mark.parametrize("count", [2, 12, 40])
def test_units_that_spawn_on_one_spot_step_apart(count):
    match, _ = crowd(0)
    imps = [put(match, "imp", 1, (0, 0)) for _ in range(count)]
    play(match, [], 5)
    assert tightest(imps) >= 0.9


@pytest.mark.parametrize("seed", range(3))
def test_attackers_surround_their_target_and_all_strike(seed):
    match, imps = crowd(7, seed)
    post = put(match, "post", 2, (500, 0))
    play(match, [Command("attack", imp.id, target=post.id) for imp in imps], 10)
    assert tightest([post, *imps]) >= 0.9
    assert all(imp.damage_dealt >= 3 for imp in imps)


@pytest.mark.parametrize("seed", range(5))
def test_attackers_of_a_small_target_go_round_to_its_far_side(seed):
    match, imps = crowd(8, seed)
    prey = put(match, "imp", 2, (500, 0))
    prey.base_overrides = {"max_health": 1000.0}
    prey.recompute()
    play(match, [Command("attack", imp.id, target=prey.id) for imp in imps], 10)
    assert tightest([prey, *imps]) >= 0.9
    assert all(imp.damage_dealt >= 3 for imp in imps)


def test_who_stood_there_first_is_not_moved():
    match, (imp,) = crowd(1)
    first = put(match, "imp", 2, (0, 0))
    play(match, [Command("move", imp.id, point=(0, 0))], 6)
    assert (first.x, first.y) == (0, 0)
    assert 81 <= imp.distance_to(first) <= 180


def test_a_walker_passes_through_a_crowd():
    match, _ = crowd(0)
    walker = put(match, "imp", 1, (-400, 0))
    put(match, "post", 2, (0, 0))
    play(match, [Command("move", walker.id, point=(400, 0))], 2)
    assert (walker.x, walker.y) == (400, 0)


def test_without_crowding_units_share_a_spot():
    match, imps = crowd(3, level="loose")
    play(match, [Command("move", imp.id, point=(0, 0)) for imp in imps], 6)
    assert {(imp.x, imp.y) for imp in imps} == {(0, 0)}
