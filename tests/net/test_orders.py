"""Each order is applied or rejected, through stalls, floods, pauses and lost connections."""

import random

import msgpack
import pytest

from net.limits import MAX_UNREAD_REJECTIONS
from net.rooms.recording import NullRecording
from net.rooms.rejections import MAX_RESENT_PER_TURN
from sim import Match
from support.serving import SteppedLobby


class Applied(NullRecording):
    """Notes the seqs that reach the match, and the room's last saved state."""

    def __init__(self):
        super().__init__()
        self.seqs = []
        self.state = None

    def before_step(self, commands):
        self.seqs += [command.seq for command in commands if command.seq is not None]

    def save_state(self, state):
        self.state = msgpack.unpackb(msgpack.packb(state))


def duel(**limits):
    stepped = SteppedLobby(**limits)
    room = stepped.lobby.create("duel")
    room.recording = Applied()
    ann = stepped.join(room)
    stepped.run(1)
    return stepped, room, ann


def rejected(*peers):
    return [frame["seq"] for peer in peers for frame in peer.got("rejected")]


def lose(stepped, peer):
    stepped.peers.remove(peer)
    peer.session.on_closed()


def goal(peer):
    return peer.view.hero.motion.points[-1]


@pytest.mark.parametrize(("seconds", "a_second"), [(4.5, 30), (4.5, 118), (14, 118), (29, 118)])
def test_the_burst_after_a_stall_is_accounted_for_and_its_last_order_wins(seconds, a_second):
    stepped, room, ann = duel()
    stepped.peers.remove(ann)
    stale_tick = ann.view.tick
    stepped.run(seconds)
    count = int(seconds * a_second)
    for seq in range(count):
        ann.say("move", seq=seq, to=[-900, seq % 100])
        if seq % (a_second // 2) == 0:
            ann.say("ack", tick=stale_tick)
    ann.say("move", seq=count, to=[900, 500])
    ann.say("ack", tick=ann.view.tick)
    stepped.run(0.1)
    assert (ann.errors(), ann.view.seq, goal(ann)) == ([], count, (900, 500))
    assert rejected(ann) + room.recording.seqs == list(range(count + 1))
    assert stepped.metrics["applied"] == 120
    assert stepped.metrics["rejected"] == count + 1 - 120


def test_a_stall_of_the_server_is_no_flood_of_its_clients():
    stepped, _, ann = duel()
    stepped.now += 10
    for seq in range(1000):
        ann.say("ack", tick=ann.view.tick) if seq % 50 == 0 else ann.say("stop", seq=seq)
    assert ann.errors() == []


def test_orders_acks_and_ready_count_over_the_rate_and_only_pings_are_dropped():
    stepped = SteppedLobby(max_lag_s=2, max_frames_per_s=40)
    room = stepped.lobby.create("duel")
    ann = stepped.join(room, acks=False)
    stepped.run(3)
    assert room.feeds[0].is_lagging
    while not ann.errors():
        ann.say("ping")
    pongs = len(ann.got("pong"))
    ann.say("ping")
    ann.say("ready")
    ann.say("ack", tick=ann.view.tick)
    ann.say("move", seq=0, to=[-900, 0])
    stepped.run(0.1)
    assert (ann.errors(), len(ann.got("pong"))) == (["rate_limited"], pongs)
    assert (room.summary()["seats"][0]["ready"], ann.view.seq, goal(ann)) == (True, 0, (-900, 0))


@pytest.mark.parametrize("quiet_s", [0, 60])
def test_a_flood_is_closed_early_however_long_its_client_behaved(quiet_s):
    stepped, room, ann = duel()
    bo = stepped.join(room, "Bo")
    stepped.run(quiet_s)
    for _ in range(2):
        sent = 0
        first = room.reservations.players[1].last_seq + 1
        while ann.is_open:
            ann.say("stop", seq=first + sent)
            sent += 1
        assert (ann.errors(), ann.close_code) == (["rate_limited", "flooding"], 4005)
        assert sent < 600
        ann = stepped.connect(
            room, room.reservations.reissue_token(room.reservations.players[1], stepped.now)
        )
    stepped.run(0.1)
    assert (stepped.metrics["applied"], bo.is_open, bo.errors()) == (120, True, [])


def test_the_orders_of_an_outage_may_be_sent_at_once():
    stepped, room, ann = duel()
    lose(stepped, ann)
    stepped.run(20)
    back = stepped.connect(room, ann.token)
    stepped.run(0.03)
    for seq in range(2000):
        back.say("stop", seq=seq)
    stepped.run(0.1)
    assert (back.errors(), rejected(back) + room.recording.seqs) == ([], list(range(2000)))


def test_a_malformed_order_is_rejected_and_other_malformed_frames_are_not():
    stepped, room, ann = duel()
    ann.say("move", seq=0, to="north")
    ann.say("stop", seq=1, extra=1)
    ann.say("ping", seq=2, extra=1)
    ann.say("move", seq=9, to=[1e9, 0])
    ann.say("stop", seq=2)
    ann.say("move", seq=2, to="south")
    stepped.run(0.1)
    assert ann.errors() == ["bad_frame"] * 5
    assert {frame["reason"] for frame in ann.got("rejected")} == {"bad_command"}
    assert (rejected(ann), room.recording.seqs, ann.view.seq) == ([0, 1, 9], [2], 2)


def test_rejections_come_again_on_a_new_connection_until_they_are_acknowledged():
    stepped, room, ann = duel()
    ann.say("attack", seq=0, target=999)
    stepped.run(2)
    stepped.peers.remove(ann)
    ann.say("attack", seq=1, target=999)
    stepped.run(0.1)
    ann.say("attack", seq=2, target=999)
    ann.session.on_closed()
    stepped.run(0.1)
    back = stepped.connect(room, ann.token)
    stepped.run(2)
    assert (rejected(ann), back.frames[0]["seq"], rejected(back)) == ([0, 1], 2, [1, 2])
    third = stepped.connect(room, ann.token)
    stepped.run(0.1)
    assert rejected(third) == []


def test_unread_rejections_are_bounded_and_sent_again_a_part_at_a_time():
    stepped, room, ann = duel(max_frames_per_s=10_000)
    room.run_state.pause()
    for seq in range(MAX_UNREAD_REJECTIONS + 132):
        ann.say("stop", seq=seq)
    back = stepped.connect(room, ann.token)
    stepped.run(0.03)
    assert len(rejected(back)) == MAX_RESENT_PER_TURN
    stepped.run(1)
    assert rejected(back) == list(range(100, MAX_UNREAD_REJECTIONS + 100))


@pytest.mark.parametrize("leave", ["freeze", "disconnect_for_restart"])
def test_unread_rejections_outlast_a_transfer_and_a_restart(leave):
    stepped, room, ann = duel()
    stepped.peers.remove(ann)
    ann.say("attack", seq=0, target=999)
    stepped.run(0.1)
    getattr(room, leave)()
    other = SteppedLobby()
    match = Match.restore(room.match.pack, room.match.snapshot())
    moved = other.lobby.make_room(room.id, match, "")
    moved.restore_state(room.recording.state)
    other.lobby.admit(moved)
    back = other.connect(moved, ann.token)
    other.run(0.1)
    assert back.got("rejected") == ann.got("rejected") != []


def test_a_client_that_starts_afresh_in_a_pause_is_not_taken_to_repeat_itself():
    stepped, room, ann = duel()
    room.run_state.pause()
    for seq in range(40):
        ann.say("move", seq=seq, to=[-900, seq])
    reloaded = stepped.connect(room, ann.token)
    stepped.run(0.1)
    reloaded.say("move", seq=reloaded.view.seq + 1, to=[900, 500])
    room.run_state.resume()
    stepped.run(0.1)
    assert (room.recording.seqs, reloaded.view.seq, goal(reloaded)) == ([0], 0, (900, 500))
    again = stepped.connect(room, ann.token)
    stepped.run(0.1)
    assert rejected(again) == []


def test_a_seats_next_player_hears_nothing_of_the_last_ones_orders():
    stepped, room, ann = duel()
    room.seat_player("Bo", None, None)
    room.run_state.pause()
    ann.say("attack", seq=0, target=999)
    room.release(room.reservations.players[1])
    cy = stepped.join(room, "Cy")
    cy.say("move", seq=0, to=[900, 500])
    room.run_state.resume()
    stepped.run(0.1)
    assert (rejected(cy), cy.view.seq, goal(cy)) == ([], 0, (900, 500))


@pytest.mark.parametrize("seed", range(10))
def test_each_order_has_one_outcome_whatever_the_network_and_the_pauses_do(seed):
    pick = random.Random(seed)
    stepped, room, peer = duel()
    stepped.peers.remove(peer)
    token = peer.token
    given, in_flight, heard = [], [], set()

    def deliver():
        for frame in in_flight:
            peer.say(**frame)
        in_flight.clear()

    def read():
        heard.update(rejected(peer))
        in_flight.append({"t": "ack", "tick": peer.view.tick})

    for _ in range(25):
        seconds = pick.choice([0.1, 0.1, 1, 4])
        for _ in range(int(seconds * pick.choice([10, 100]))):
            given.append({"t": "move", "seq": len(given), "to": [-900, len(given) % 100]})
            in_flight.append(given[-1])
        stepped.run(seconds)
        if pick.random() < 0.2:
            pick.choice([room.run_state.pause, room.run_state.resume])()
        if pick.random() < 0.3:
            # A part arrives, its answers don't, and the client comes back a moment later.
            del in_flight[pick.randrange(len(in_flight) + 1) :]
            deliver()
            assert peer.errors() == []
            stepped.run(seconds)
            peer = stepped.connect(room, token, acks=False)
            stepped.run(0.2)
            heard.update(rejected(peer))
            in_flight += [each for each in given[peer.view.seq + 1 :] if each["seq"] not in heard]
        deliver()
        read()
        assert peer.errors() == []
    room.run_state.resume()
    stepped.run(0.2)
    read()
    assert sorted([*heard, *room.recording.seqs]) == list(range(len(given)))
    assert room.recording.seqs[-1] == peer.view.seq == len(given) - 1
