"""The rift's map and bots. Its rules have scenarios, which test_arena.py runs."""

import functools
import math
from itertools import pairwise

import pytest

from content import load_pack
from sim import Command, Match
from sim.core.geometry import Point
from support.packs import outcomes_of, pack_from
from support.paths import find_path
from support.plane import corners_of

# A hero that the level knows nothing of: one skill, a channel that any order breaks.
HERMIT = """
kind: unit
id: hermit
tags: [hero]
stats: {max_health: 900, attack_damage: 60, attack_speed: 0.7, attack_range: 400, move_speed: 330}
skills: {w: hermit_w}
bot:
  type: repeater
  is_infinite_loop: true
  child: {type: succeeder, child: {type: cast, slot: w}}
---
kind: skill
id: hermit_w
describe: {cooldown_ms: 6000, lock_ms: 2000, locks: [cast], interrupted_by: [move]}
cast:
  type: sequence
  children: [{type: wait, ms: 2000}, {type: log, message: chanted}]
---
kind: scenario
id: is_casting_covers_the_approach_and_the_lock
units:
  a: {unit: hermit, at: [0, 0]}
  b: {unit: reaver, at: [0, 500]}
  c: {unit: dummy, team: 2, at: [2000, 500]}
steps:
  - {at_ms: 0, expect: not is_casting(a) and not is_casting(b)}
  - {at_ms: 100, unit: a, cast: w}
  - {at_ms: 100, unit: b, cast: r, target: c, approach: true}
  - {at_ms: 2000, expect: is_casting(a) and is_casting(b)}
  - {at_ms: 2200, unit: b, stop: true, expect: not is_casting(a) and not is_casting(b)}
"""
ARENA = load_pack("arena")
RATE = 10  # fewer ticks for the same play


def rift(seed=0, bots=True):
    return Match(ARENA, "rift", seed=seed, bots=bots, tick_rate=RATE)


def play(match, seconds, commands=()):
    events = list(match.step(commands))
    for _ in range(seconds * RATE - 1):
        events += match.step()
    assert [event for event in events if event.name in ("fault", "rejected")] == []
    return events


def key(unit, name):
    return next(value for id, value in unit.blackboard.values.items() if id.startswith(f"{name}:"))


def across(x, y):
    return (-y, -x)


def test_the_river_is_a_mirror():
    level = rift().level
    for polygons in (level.ground.walls, level.ground.brush):
        outlines = [corners_of(polygon) for polygon in polygons]
        mirrored = [[across(*corner) for corner in outline] for outline in outlines]
        assert sorted(map(sorted, outlines)) == sorted(map(sorted, mirrored))
    things = [(seat.team, seat.at, seat.keys["lane:text"]) for seat in level.seats] + [
        (each.team, each.at, (each.definition.id, each.level, each.keys))
        for each, _ in level.placements
    ]
    blue = [(across(at.x, at.y), what) for team, at, what in things if team == 1]
    assert blue == [((at.x, at.y), what) for team, at, what in things if team == 2]
    routes = {name: [(at.x, at.y) for at in points] for name, points in level.routes.items()}
    assert [across(*at) for at in routes.pop("blue_jungle")] == routes.pop("red_jungle")
    for points in routes.values():
        assert sorted(across(*at) for at in points) == sorted(points)


def test_lanes_are_open_and_every_corner_can_be_reached():
    match = rift()
    level, terrain = match.level, match.terrain
    for lane in ("top", "mid", "bottom"):
        route = level.routes[lane]
        assert all(terrain.is_clear(a, b) for a, b in pairwise(route))
    corners = [terrain.nearest_walkable(wall.corners[0]) for wall in level.ground.walls]
    for goal in [*corners, *level.routes["red_jungle"]]:
        assert find_path(terrain, level.seats[0].at, goal)[-1] == goal


@functools.cache
def opening():
    """Three minutes of bots, with a look at them every second."""
    match = rift(seed=1)
    events, counts, lanes = [], [], {}
    for second in range(180):
        events += play(match, 1)
        living = [unit for unit in match.roster.units if unit.alive]
        counts.append(len(living))
        for unit in living:
            assert unit.motion is not None or match.terrain.is_walkable(unit.x, unit.y)
        if second == 34:
            lanes = {seat.hero: (seat.hero.x, seat.hero.y) for seat in match.seats}
    return match, events, counts, lanes


@pytest.mark.slow
def test_bots_go_to_their_lanes():
    for hero, (x, y) in opening()[3].items():
        found = "top" if y - x > 8000 else "bottom" if x - y > 8000 else "mid"
        assert key(hero, "lane") in (found, "jungle")
        assert math.dist((x, y), (key(hero, "home").x, key(hero, "home").y)) > 4000


@pytest.mark.slow
def test_bots_shop_learn_farm_and_cast():
    match, events, counts, _ = opening()
    casters = {event.subject for event in events if event.name == "skill_cast"}
    deaths = [event for event in events if event.name == "unit_died"]
    for seat in match.seats:
        hero = seat.hero
        assert hero.items
        assert hero.level >= 2
        assert hero in casters
        prey = "monster" if key(hero, "lane") == "jungle" else "minion"
        assert any(death.other is hero and prey in death.subject.tags for death in deaths)
    assert sum(counts) / len(counts) >= 80


def test_a_bot_forgets_a_foe_in_the_fog():
    match = rift()
    play(match, 1)
    bot, rival = match.seats[2].hero, match.seats[7].hero
    match.step([Command("join", rival.id, name="Ada")])
    bot.jump_to(Point(-3300, 2000))
    rival.jump_to(Point(-3400, 2200))
    rival.set_health(300)
    play(match, 1)
    assert key(bot, "foe") is rival
    rival.jump_to(Point(-3900, 2400))  # into the brush
    for _ in range(2):
        match.step()
    assert key(bot, "foe") is None


def test_a_hurt_bot_runs_from_a_rival_and_then_recalls():
    match = rift()
    play(match, 1)
    bot, rival = match.seats[2].hero, match.seats[7].hero
    match.step([Command("join", rival.id, name="Ada")])
    bot.jump_to(Point(0, 0))
    rival.jump_to(Point(500, 500))
    bot.set_health(100)
    play(match, 1)
    assert key(bot, "retreating") is True
    play(match, 10)
    assert key(bot, "retreating") is False
    assert match.level.regions["blue_fountain"].contains(bot.x, bot.y)


@pytest.mark.parametrize("seat", [1, 7])
def test_a_player_takes_a_seat_from_a_bot_and_leaves_it_to_one(seat):
    match = rift()
    play(match, 5)
    hero = match.seats[seat - 1].hero
    play(match, 1, [Command("join", seat, name="Ada")])
    stood = (hero.x, hero.y)
    play(match, 3)
    assert (hero.x, hero.y) == stood
    play(match, 3, [Command("leave", seat)])
    assert math.dist(stood, (hero.x, hero.y)) > 500


@pytest.mark.slow
def test_the_bot_plays_any_hero_and_lets_its_channels_finish():
    match = Match(pack_from(HERMIT), "rift", tick_rate=RATE)
    events = play(match, 60, [Command("bot", 3, hero="hermit")])
    names = [event.name for event in events]
    assert names.count("log") >= 6
    assert "cast_interrupted" not in names
    assert match.seats[2].hero.damage_dealt > 0


def test_is_casting():
    assert [outcome.failures + outcome.notes for outcome in outcomes_of(HERMIT)] == [[]]


@pytest.mark.parametrize(("winner", "loser"), [(1, "red"), (2, "blue")])
@pytest.mark.slow
def test_bots_finish_an_open_base(winner, loser):
    match = rift(bots=False)
    play(match, 1, [Command("bot", 5 * winner - offset) for offset in range(5)])
    units = {name.name: match.roster.by_id[each.id] for each, name in match.level.placements}
    for tower in ("mid_1", "mid_2", "mid_3", "core_top", "core_bottom"):
        units[f"{loser}_{tower}"].set_health(1)
    units[f"{loser}_core"].set_health(200)
    while not match.ended and match.ticks < 300 * RATE:
        play(match, 1)
    assert (match.end_reason, match.winner) == ("core_destroyed", winner)
