"""A level event's state says nothing of a unit in the fog."""

import functools

import pytest

from sim import Command, Match
from support.packs import pack_from
from support.views import Broadcast

EVENTS = {
    "gather": "{type: gather, units: players(), at: [1400, 0], radius: 3000, hold_ms: 60000}",
    "qte": "{type: qte, units: players(), key: f, presses: 9, window_ms: 60000}",
    "escort": "{type: escort, unit: ward, route: [[1500, 100], [1500, 900], [1500, -900]]}",
    "checkpoint": """{type: checkpoint, at: [0, 0], revive_ms: 60000, child: {type: sequence,
        children: [{type: damage, target: players(), amount: 9999 * (it.team - 1), school: pure},
        {type: wait, ms: 9000}]}}""",
}
LEVEL = """
kind: level
id: {name}
fog: true
map: {{bounds: [[-2000, -1000], [2000, 1000]]}}
seats: [{{team: 1, at: [-1500, 0], hero: reaver}}, {{team: 2, at: [1500, 0], hero: reaver}}]
units: {{ward: {{unit: dummy, team: 2, at: [1500, 100]}}}}
tree: {{type: sequence, children: [{{type: wait, ms: 100}}, {event}]}}
"""


@functools.cache
def pack():
    return pack_from("---".join(LEVEL.format(name=n, event=e) for n, e in EVENTS.items()))


def begun(level):
    """Gives the broadcast, and the watchers of team 1, of team 2 and of all."""
    broadcast = Broadcast(Match(pack(), level))
    broadcast.step(Command("join", 1), Command("join", 2))
    watchers = [broadcast.watch(1), broadcast.watch(2), broadcast.watch()]
    broadcast.run(10)
    return broadcast, *watchers


def state(watcher, *keys):
    (event,) = watcher.view.level_events.values()
    return [event["state"][key] for key in keys]


def test_a_gathering_names_an_enemy_only_while_it_is_in_sight():
    broadcast, ann, _, spectator = begun("gather")
    whole = state(spectator, "inside", "outside", "completes")
    assert whole[0] == [1, 2]
    assert whole[2] is not None
    for to, wanted in [(-1000.0, whole), (1500.0, [[1], [], None])]:
        broadcast.step(Command("move", 2, point=(to, 0.0)))
        for _ in range(240):
            broadcast.step()
            assert (2 in state(ann, "inside")[0]) == (2 in ann.view.entities)
        assert state(ann, "inside", "outside", "completes") == wanted


def test_a_hidden_players_presses_cause_no_record():
    broadcast, ann, bob, spectator = begun("qte")
    told = len(ann.heard("level_event"))
    broadcast.step(Command("press", 2, key="f"))
    assert state(spectator, "units", "counts") == [[1, 2], [0, 1]]
    assert state(bob, "units", "counts") == [[2], [1]]
    assert state(ann, "units", "counts") == [[1], [0]]
    assert len(ann.heard("level_event")) == told


def test_a_hidden_ward_is_not_placed_by_its_escort():
    _, ann, bob, _ = begun("escort")
    assert state(bob, "unit", "reached", "moving") == [3, 1, True]
    assert state(ann, "unit", "reached", "moving") == [None, 0, False]


def test_a_hidden_death_is_not_told_by_a_checkpoint():
    _, ann, bob, _ = begun("checkpoint")
    assert [len(each) for each in state(bob, "fallen", "revives")] == [1, 1]
    assert state(ann, "fallen", "revives") == [[], []]


@pytest.mark.parametrize("level", EVENTS)
def test_a_snapshot_hides_as_much_as_the_frames(level):
    broadcast, ann, _, _ = begun(level)
    broadcast.step(Command("press", 2, key="f"))
    broadcast.run(2)
    broadcast.drop(ann)
    assert broadcast.watch(1).view.level_events == ann.view.level_events != {}


def test_an_event_that_has_ended_is_not_told_again():
    broadcast, ann, _, _ = begun("qte")
    for _ in range(9):
        broadcast.step(Command("press", 1, key="f"), Command("press", 2, key="f"))
    broadcast.step(Command("move", 2, point=(-1000.0, 0.0)))
    broadcast.run(240)
    assert 2 in ann.view.entities
    assert (ann.heard("level_event_ended")[0]["result"], ann.view.level_events) == ("success", {})
