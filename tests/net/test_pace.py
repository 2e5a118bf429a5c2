"""Pausing, stepping, waiting for players, and refusing matches by load, on a lobby's own clock."""

import pytest

from net.rooms.errors import RefusedError
from net.rooms.load_forecast import LoadForecast, TickCost
from sim import Match
from support.serving import SteppedLobby


def _seen(peer):
    return {id: (e.kind, e.health, peer.view.position(e)) for id, e in peer.view.entities.items()}


def test_a_paused_match_keeps_its_clients_and_serves_new_ones():
    stepped = SteppedLobby()
    room = stepped.lobby.create("duel", bots=True)
    ann = stepped.join(room)
    stepped.run(1)
    ann.say("move", seq=0, to=[-900, 0])
    stepped.run(0.2)
    room.run_state.pause()
    digest, tick, before = room.match.digest(), room.match.clock.now, len(ann.frames)
    stepped.run(0.03)
    assert ann.frames[before:] == [{"t": "tick", "tick": tick, "state": "paused"}]
    watcher = stepped.connect(room, room.seat_spectator("Bo")[0])
    stepped.run(60)
    assert 60 <= len(ann.frames) - before <= 70
    assert {frame["tick"] for frame in ann.frames[before:]} == {tick}
    assert (room.match.digest(), ann.errors(), watcher.view.state) == (digest, [], "paused")
    assert not any(feed.is_lagging for feed in room.feeds)
    room.run_state.resume()
    stepped.run(0.03)
    assert (ann.view.tick, ann.view.state) == (tick + 1, "running")
    stepped.run(2)
    assert _seen(ann).keys() == _seen(watcher).keys()
    assert _seen(ann)[1][2] == pytest.approx(_seen(watcher)[1][2], abs=3)
    assert ann.view.position(ann.view.hero)[0] < -800
    assert len(ann.got("snapshot")) == len(watcher.got("snapshot")) == 1


def test_a_step_runs_just_its_ticks_with_the_newest_held_orders():
    stepped = SteppedLobby()
    room = stepped.lobby.create("duel")
    ann = stepped.join(room)
    stepped.run(1)
    with pytest.raises(RefusedError, match="pause the match"):
        room.run_state.step(1)
    room.run_state.pause()
    for seq in range(40):
        ann.say("move", seq=seq, to=[-900, seq])
    assert [(each["seq"], each["reason"]) for each in ann.got("rejected")] == [
        (seq, "busy") for seq in range(8)
    ]
    room.run_state.step(3)
    with pytest.raises(RefusedError, match="still to be stepped"):
        room.run_state.step(1000)
    stepped.run(1)
    assert (room.match.ticks, ann.view.seq, ann.view.state) == (33, 39, "paused")
    room.end("deleted")
    assert ann.got("end")[0]["reason"] == "deleted"


@pytest.mark.parametrize("level", ["duel", "crypt", "rift"])
def test_tick_0_waits_until_all_are_ready_and_its_frame_builds_the_view(level):
    stepped = SteppedLobby()
    room = stepped.lobby.create(level, seed=3)
    room.run_state.wait_for(2, 60, stepped.now)
    ann = stepped.join(room, cues=True)
    ann.say("ready")
    stepped.run(15)
    assert (ann.view.you, ann.view.state, ann.view.entities) == (1, "waiting", {})
    assert room.match.digest() == Match(room.match.pack, level, seed=3).digest()
    bo = stepped.join(room, "Bo")
    stepped.run(1)
    assert (room.match.ticks, ann.errors()) == (0, [])
    bo.say("ready")
    stepped.run(0.03)
    assert (room.match.ticks, ann.view.state, len(ann.got("snapshot"))) == (1, "running", 1)
    again = stepped.connect(room, ann.token)
    room.run_state.pause()
    stepped.run(0.03)
    assert ann.view.hero is not None
    assert _seen(ann) == _seen(again)


def test_a_player_who_never_comes_delays_the_start_only_until_the_timeout():
    stepped = SteppedLobby()
    room = stepped.lobby.create("duel")
    room.run_state.wait_for(1, 5, stepped.now)
    room.seat_player("Absent", None, None)
    stepped.join(room).say("ready")
    stepped.run(4.9)
    assert room.match.ticks == 0
    stepped.run(0.2)
    assert room.match.ticks > 0


def _cost(kind, seconds, ticks):
    cost = TickCost(kind, 30)
    for _ in range(5):
        cost.add(0.5)
    for _ in range(ticks):
        cost.add(seconds)
    return cost


def test_load_counts_young_matches_as_their_kind_and_forgives_one_stall():
    load = LoadForecast().load_with_one_more
    assert load([]) == load([_cost("big", 0.03, 5)]) == 0
    known = [_cost("big", 0.004, 1800), _cost("small", 0.001, 1800)]
    assert load(known) == pytest.approx(0.15 + 0.075)
    assert load([*known, TickCost("big", 30)]) == pytest.approx(0.27 + 0.09)
    assert load([TickCost("big", 30)]) == pytest.approx(0.24)
    assert load([_cost("new", 0.002, 900)]) == pytest.approx(2 * 0.06 * 1.5)
    known[1].add(60.0)
    assert known[1].share < 0.05


def test_a_busy_server_refuses_until_a_match_ends():
    stepped = SteppedLobby()
    first = stepped.lobby.create("duel")
    first.cost = _cost(first.cost.kind, 0.005, 1800)
    for _ in range(3):
        stepped.lobby.create("duel")
    with pytest.raises(RefusedError, match="75% of the server's time") as refusal:
        stepped.lobby.create("duel")
    assert (refusal.value.status, refusal.value.code) == (503, "server_busy")
    first.end("deleted")
    assert stepped.lobby.refusal() is None


def test_a_match_over_the_unit_cap_ends_alone():
    stepped = SteppedLobby(max_units=5)
    small, large = stepped.lobby.create("duel", bots=True), stepped.lobby.create("rift", bots=True)
    peer = stepped.join(large)
    stepped.run(0.2)
    assert (small.result, large.result["reason"]) == (None, "error")
    assert "max_units" in peer.got("end")[0]["error"]


def test_a_match_costs_more_for_each_client():
    alone, watched = TickCost("any", 30), TickCost("any", 30)
    for _ in range(60):
        alone.add(0.0002)
        watched.add(0.0002, clients=10)
    assert (alone.share, watched.share) == (pytest.approx(0.006), pytest.approx(0.0105))
