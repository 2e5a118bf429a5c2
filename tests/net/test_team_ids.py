"""The ids that a player holds name the same things for as long as the match lasts."""

import gzip
from pathlib import Path

import msgpack
import pytest

from content import load_pack
from ops.recording.encoder import encode_tick_commands
from ops.recording.entries import read_commands
from sim import Command, Match
from support.fog_pairs import ALLY, ANN, FOE, HIDDEN_FOE, ObservedMatch
from support.views import id_for, is_visible

SAMPLES = sorted((Path(__file__).parents[1] / "samples/snapshot_format_1").glob("*.snapshot.gz"))


def with_enemy_hounds():
    """Gives the game, and a hound in sight whose id in the match is not the one that Ann has."""
    game = ObservedMatch.on_the_moor()
    game.step(Command("cast", HIDDEN_FOE, slot="w"))
    game.step(Command("cast", FOE, slot="w"))
    game.run(2)
    hound = game.match.roster.by_id[FOE].summons[0]
    assert id_for(hound, 1) != hound.id
    return game, hound


def targets_of(game, command):
    events = game.step(command)
    assert "rejected" not in [event.name for event in events]
    return game.match.roster.by_id[command.unit].orders.target.id


@pytest.mark.parametrize("mishap", ["run", "reconnect", "restore"])
def test_an_id_from_the_view_names_its_unit_in_an_order(mishap):
    game, hound = with_enemy_hounds()
    id = id_for(hound, 1)
    before = game.view().entities.keys()
    game.run(1) if mishap == "run" else getattr(game, mishap)()
    assert game.view().entities.keys() == before == game.view(ALLY).entities.keys()
    assert game.view().entities[id].kind == "moor_hound"
    assert targets_of(game, game.order(ANN, "attack", target=id)) == hound.id


def test_a_journalled_order_names_the_same_unit_in_a_match_that_nobody_watches():
    game, hound = with_enemy_hounds()
    order = game.order(ANN, "attack", target=id_for(hound, 1))
    ((_, commands),) = read_commands(msgpack.packb(encode_tick_commands(0, [order])), 0, 1)
    unwatched = ObservedMatch.on_the_moor(seats=())
    for command in (Command("cast", HIDDEN_FOE, slot="w"), Command("cast", FOE, slot="w")):
        unwatched.step(command)
    unwatched.run(2)
    assert targets_of(unwatched, commands[0]) == targets_of(game, order) == hound.id
    assert unwatched.match.digest() == game.match.digest()


def test_a_command_from_python_takes_the_matchs_own_id():
    game, hound = with_enemy_hounds()
    assert targets_of(game, Command("attack", ANN, target=hound.id)) == hound.id


def test_a_level_event_names_spawned_units_by_the_teams_ids():
    game, _ = with_enemy_hounds()
    game.run(92)
    (gather,) = game.view().level_events.values()
    kinds = [game.view().entities[id].kind for id in gather["state"]["inside"]]
    assert kinds.count("moor_hound") == 2


def test_a_hero_that_joins_a_team_without_seats_is_shown_that_teams_view():
    game, _ = with_enemy_hounds()
    game.step(Command("cast", ANN, slot="e", point=(0.0, 0.0)))
    game.step(Command("run", ANN, name="tree:desert/tree#tree"))
    game.reconnect()
    assert game.view().team == 9
    assert {buff.buff for buff in game.view().hero.buffs.values()} == {"roused", "resolve"}
    for _ in range(30):
        game.check_views()
        game.step()


@pytest.mark.parametrize("file", SAMPLES, ids=lambda file: file.name)
@pytest.mark.slow
def test_a_match_of_rules_1_keeps_the_ids_that_its_players_hold_and_gives_none_twice(file):
    match = Match.restore(
        load_pack(file.with_name("pack.bundle")), gzip.decompress(file.read_bytes())
    )
    team = match.seats[0].team
    game = ObservedMatch(match, seats=(1,))
    named = {each.id: each for each in [*match.roster.units, *match.colliders.live]}
    assert game.view(1).entities.keys() == {id for id in named if is_visible(named[id], team)}
    for _ in range(150):
        game.step()
        game.check_views()
        for each in [*match.roster.units, *match.colliders.live]:
            if id_for(each, team) > len(match.seats):
                assert named.setdefault(id_for(each, team), each) is each
