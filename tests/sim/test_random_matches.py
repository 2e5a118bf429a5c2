"""Bots, random orders and random violence must never break a match's invariants."""

import random
from pathlib import Path

import pytest

from sim import Command, Match
from support.invariants import assert_same_state, check_invariants
from support.packs import pack_from
from support.seeds import seeds

BRAWL = Path(__file__).with_name("brawl.yaml").read_text()


def random_command(draw, match):
    unit = draw.randint(1, len(match.seats))
    kind = draw.choices(
        ["cast", "move", "attack", "attack_move", "stop", "learn", "buy", "press", "join", "leave"],
        [60, 10, 10, 4, 2, 4, 4, 1, 0.5, 0.5],
    )[0]
    near = match.roster.by_id.get(unit)
    x, y = (near.x, near.y) if near else (0, 0)
    return Command(
        kind,
        unit,
        slot=draw.choice("qwer"),
        target=draw.choice([None, *match.roster.by_id, match.next_id + 1]),
        point=draw.choice([None, (x, y), *[(x + draw.gauss(0, 400), y + draw.gauss(0, 400))] * 4]),
        approach=draw.random() < 0.2,
        key="f",
        name=draw.choice(["", *match.level.items]),
        hero=draw.choice(["", *(hero.id for hero in match.level.heroes)]),
    )


def play(match, seed, ticks):
    draw = random.Random(seed)
    twin = Match.restore(match.pack, match.snapshot())
    names = set()
    for _ in range(ticks):
        commands = [random_command(draw, match) for _ in range(draw.choice([0, 0, 1, 2]))]
        events = [event.as_dict() for event in match.step(commands)]
        assert [event.as_dict() for event in twin.step(commands)] == events
        assert [event for event in events if event["event"] == "fault"] == []
        names |= {event["event"] for event in events}
        if draw.random() < 0.1:
            check_invariants(match)
        if draw.random() < 0.01:
            twin = Match.restore(match.pack, twin.snapshot())
            assert_same_state(match, twin)
    assert match.error == ""
    assert twin.digest() == match.digest()
    return names


@pytest.mark.parametrize("seed", seeds(6, quick=2))
@pytest.mark.slow
def test_a_brawl_keeps_the_invariants(seed):
    names = play(Match(pack_from(BRAWL), "brawl", seed=seed, bots=True), seed, 900)
    assert {"skill_cast", "damage", "buff_added", "unit_died", "rejected"} <= names


@pytest.mark.slow
def test_rift_keeps_the_invariants():
    match = Match(pack_from(BRAWL), "rift", seed=3, bots=True, tick_rate=5)
    assert {"damage", "unit_died"} <= play(match, 3, 400)
