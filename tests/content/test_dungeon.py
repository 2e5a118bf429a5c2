"""The example dungeon loads cleanly, its scenarios pass, and its bots finish it."""

import pytest

from content import check_pack
from content.scenarios.runner import ScenarioRun
from sim import Command, Match
from support.dungeon import DUNGEON, dungeon

EASY = {"waves": 1, "difficulty": 0.2}


def forge(**options):
    return Match(dungeon().pack, "forge", **options)


def play(match, commands=(), until=lambda: False):
    events = match.step(commands)
    while not match.ended and not until():
        events += match.step()
    assert [event.as_dict() for event in events if event.name in ("fault", "pool_exhausted")] == []
    return events


def items(match, unit):
    return sorted(
        buff.definition.id for buff in match.roster.by_id[unit].buffs.live if buff.is_item
    )


def test_the_dungeon_has_no_problems_and_nothing_of_the_arena():
    assert check_pack(DUNGEON) == []
    assert list(dungeon().pack.levels) == ["forge"]


def test_its_scenarios_pass_without_faults():
    assert dungeon().scenarios
    for scenario in dungeon().scenarios:
        run = ScenarioRun(dungeon().pack, scenario)
        while not run.is_over():
            run.advance()
        outcome = run.finish()
        assert (outcome.failures, outcome.notes) == ([], []), scenario.id


def test_bots_finish_it_and_so_does_a_copy_restored_in_the_golems_fight():
    match = forge(seed=1, bots=True, params=EASY)
    play(match, until=lambda: match.result_keys()["phase"] == 2)
    twin = Match.restore(dungeon().pack, match.snapshot())
    play(match)
    play(twin)
    assert (match.winner, match.end_reason) == (1, "victory")
    assert match.result_keys() == {"rooms_cleared": 3, "phase": 3}
    # Three rats, an imp, the Foreman and the Golem, and up to two imps of its last phase.
    assert 6 <= sum(seat.result_keys()["slain"] for seat in match.seats) <= 8
    assert twin.digest() == match.digest()


@pytest.mark.slow
def test_bots_mostly_win_at_the_usual_difficulty_and_are_never_stuck():
    matches = [forge(seed=seed, bots=True) for seed in range(6)]
    for match in matches:
        play(match)
        assert 60 < match.ticks / 30 < 300
    assert sum(match.winner == 1 for match in matches) >= 3


def test_a_loadout_is_handed_out_once_though_the_hero_changes():
    match = forge()
    loadout = ["potion", "potion", "whetstone"]
    join = Command("join", 1, name="Ada", blackboard={"loadout": loadout})
    play(match, [join, Command("move", 1, point=(175, 800))], until=lambda: match.ticks > 90)
    assert match.roster.by_id[1].definition.id == "mender"
    assert items(match, 1) == loadout


@pytest.mark.parametrize("north", [-0.3, 0, 0.3])
def test_a_player_who_walks_right_up_to_the_portcullis_has_gathered(north):
    match = forge()
    join = [Command("join", 1, name="Ada"), Command("move", 1, point=(600, 1125))]
    play(match, join, until=lambda: match.ticks > 30)
    play(match, [Command("steer", 1, direction=(1, north))], until=lambda: match.ticks > 150)
    assert match.roster.by_id[1].x > 1100


def test_a_player_who_stands_idle_in_the_hall_is_defeated():
    match = forge(params={"difficulty": 5})
    play(match, [Command("join", 1, name="Ada"), Command("move", 1, point=(800, 1050))])
    assert (match.end_reason, match.result_keys()["rooms_cleared"]) == ("defeat", 0)


def test_a_player_who_quits_leaves_the_key_for_the_others():
    match = forge()
    with_key = Command("join", 1, name="Ada", blackboard={"loadout": ["forge_key"]})
    play(match, [with_key, Command("join", 2, name="Bo")], until=lambda: match.ticks > 5)
    fetch = Command("move", 2, point=(450, 1125))
    play(match, [Command("leave", 1), fetch], until=lambda: match.ticks > 60)
    assert (items(match, 1), items(match, 2)) == ([], ["forge_key"])
