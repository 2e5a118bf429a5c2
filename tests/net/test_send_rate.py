"""`send_rate`: the same frames, in fewer writes, and a player's own orders at once."""

import asyncio

import msgpack
import pytest

from support.serving import Peer, ServerProcess, SteppedLobby, http_to
from support.views import check_view


class Writes(Peer):
    """Notes the match's tick at each write."""

    def __init__(self, stepped, room, name="Ann", **hello):
        super().__init__(stepped.lobby, room.id)
        self.match, self.writes = room.match, []
        self.say("hello", token=room.seat_player(name, None, None)[0], **hello)
        stepped.peers.append(self)

    def send(self, data):
        return self.send_all([data])

    def send_all(self, frames):
        self.writes.append(self.match.clock.now)
        return [Peer.send(self, frame) for frame in frames][-1]


def playing(**limits):
    stepped = SteppedLobby(**limits)
    room = stepped.lobby.create("crypt", seed=1, bots=True)
    return stepped, room, Writes(stepped, room, predict=True)


@pytest.mark.parametrize("rate", [5, 10, 20])
def test_a_client_gets_the_same_frames_in_fewer_writes(rate):
    (every, _, plain), (stepped, room, ann) = playing(), playing(send_rate=rate)
    for each in (every, stepped):
        each.run(10 + 1 / 30)
    assert ann.frames == plain.frames
    assert len(ann.writes) <= 10 * rate + 1
    assert len(ann.writes) < len(plain.writes) == len(set(plain.writes))
    check_view(ann.view, room.match, room.match.seats[ann.view.you - 1])


def test_a_players_own_order_and_rejection_go_out_on_their_tick():
    stepped, room, ann = playing(send_rate=5)
    bo = Writes(stepped, room, "Bo")
    stepped.run(2 / 30)
    ann.say("move", seq=1, to=[900, 900])
    stepped.run(1 / 30)
    assert (ann.got("tick")[-1]["seq"], ann.writes[-1]) == (1, 2)
    ann.say("cast", seq=2, slot="nonsense")
    stepped.run(1 / 30)
    assert [frame["seq"] for frame in ann.got("rejected")] == [2]
    assert (ann.writes, bo.writes) == ([0, 2, 3], [0])


@pytest.mark.parametrize("stop", [lambda room: room.run_state.pause(), lambda room: room.end("x")])
def test_no_frame_stays_behind_when_a_match_pauses_or_ends(stop):
    (every, whole, plain), (stepped, room, ann) = playing(), playing(send_rate=5)
    for each, its_room in ((every, whole), (stepped, room)):
        each.run(4 + 5 / 30)
        stop(its_room)
        each.run(1 / 30)
    assert ann.got("tick") == plain.got("tick")


def test_a_room_that_is_abandoned_sends_no_queued_frame_of_an_unstored_tick():
    stepped, room, ann = playing(send_rate=5)
    stepped.run(4 + 1 / 30)
    seen = ann.got("tick")
    room.clients.barrier.hold()
    stepped.run(4 / 30)
    room.clients.abandon(None)
    assert (ann.got("tick"), ann.errors()) == (seen, ["restarting"])


@pytest.mark.slow
async def test_the_flag_makes_a_server_send_in_bursts():
    with ServerProcess("--send-rate", "5") as server:
        async with http_to(server.url) as http:
            match = await http.match("rift", bots=True)
            socket = await http.socket(await http.seat(match, spectator=True))
            first = last = None
            async with asyncio.timeout(30):
                while first is None or last - first < 60:
                    tick = msgpack.unpackb(await socket.receive_bytes())["tick"]
                    first, last = first or tick, tick
                    now = (await http.call("GET", f"/v1/matches/{match}"))[1]["tick"] - 1
                    assert now >= -(-tick // 6) * 6
