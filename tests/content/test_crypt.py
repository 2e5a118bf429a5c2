"""The co-op level, played by bots and by players who do little or nothing."""

import random

import pytest

from sim import Command, Match
from support.packs import pack_from

OBJECTIVES = [
    "Gather at the gate",
    "Beat the waves",
    "Run the corridor",
    "Force the door",
    "Destroy the Warden",
]
SHORT = {"waves": 1, "difficulty": 0.2}


def crypt(**options):
    return Match(pack_from("# only the built-in pack"), "crypt", **options)


def play(match, commands=(), until=lambda event: False):
    events = []
    while not match.ended:
        news = [event.as_dict() for event in match.step(commands)]
        events += news
        commands = ()
        if any(map(until, news)):
            break
    assert [event for event in events if event["event"] in ("fault", "pool_exhausted")] == []
    return events


def states(events, type_name):
    shown = [event for event in events if event["event"] == "level_event"]
    return [event["state"] for event in shown if event["type"] == type_name]


def begins(type_name):
    return lambda event: bool(states([event], type_name))


def test_four_bots_go_through_every_stage_and_win():
    match = crypt(seed=1, bots=True)
    events = play(match)
    assert (match.winner, match.end_reason) == (1, "victory")
    assert list(dict.fromkeys(state["text"] for state in states(events, "objective"))) == OBJECTIVES
    assert states(events, "qte")[-1]["counts"] == [3, 3, 3, 3]
    assert states(events, "poison_circle")[-1]["phase"] >= 1
    said = [event["text"] for event in events if event["event"] == "announcement"]
    assert said == ["The Warden calls his guard", "The Warden rages"]
    assert {event["unit"] for event in events if event["event"] == "skill_cast"} == {1, 2, 3, 4}
    sourceless = [e for e in events if e["event"] == "damage" and e["source"] is None]
    assert any(event["school"] == "physical" for event in sourceless), "no dart hit"


@pytest.mark.parametrize("players", [1, 2, 3])
@pytest.mark.slow
def test_smaller_parties_of_bots_win_on_most_seeds(players):
    matches = [crypt(seed=seed) for seed in range(3)]
    for match in matches:
        play(match, [Command("bot", seat + 1) for seat in range(players)])
    assert sum(match.winner == 1 for match in matches) >= 2


def test_it_waits_for_its_first_player_who_loses_by_standing_still():
    match = crypt()
    for _ in range(900):
        match.step()
    assert not match.ended
    events = play(match, [Command("join", 1, hero="reaver")])
    assert (match.winner, match.end_reason) == (2, "defeat")
    assert states(events, "objective")[-1]["text"] == "Beat the waves"


def test_bots_lose_when_it_is_hard():
    match = crypt(bots=True, params={"difficulty": 5})
    play(match)
    assert (match.winner, match.end_reason) == (2, "defeat")


def test_a_party_that_never_presses_is_lost_at_the_door():
    match = crypt(params=SHORT)
    play(match, [Command("bot", 1)], until=begins("qte"))
    events = play(match, [Command("join", 1)])
    assert (match.winner, match.seats[0].hero.alive) == (2, True)
    assert [state["need"] for state in states(events, "qte")] == ["any"]


def test_a_player_who_is_away_does_not_keep_the_others_from_winning():
    match = crypt(params=SHORT)
    events = play(match, [Command("join", 1), Command("bot", 2)])
    assert match.winner == 1
    assert states(events, "qte")[-1]["need"] == "any"


def test_a_latecomer_lands_with_the_party_behind_a_closed_portcullis():
    match = crypt(params={"difficulty": 0.01, "waves": 9})
    play(match, [Command("bot", 1)], until=begins("checkpoint"))
    match.step([Command("join", 2)])
    hero = match.seats[1].hero
    assert 300 < hero.x < 2000
    match.step([Command("move", 2, point=(3000, 0))])
    for _ in range(180):
        match.step()
    assert 1900 < hero.x < 2000


@pytest.mark.slow
def test_it_goes_on_the_same_when_restored_at_random_ticks():
    straight, restored = (crypt(seed=2, bots=True, params=SHORT) for _ in range(2))
    chance = random.Random(2)
    while not straight.ended:
        if chance.random() < 0.04:
            restored = Match.restore(restored.pack, restored.snapshot())
        assert [e.as_dict() for e in restored.step()] == [e.as_dict() for e in straight.step()]
    assert (restored.digest(), restored.winner) == (straight.digest(), 1)
