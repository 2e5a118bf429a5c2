"""Steering, held keys and summons' orders over a connection, and when it drops."""

import msgpack
import pytest

from net.client.errors import ClientError
from net.client.script import Step, parse_line
from net.rooms.recording import NullRecording
from ops.recording import encoder, entries
from sim import Match
from support.keeper_pack import KEEPER_PACK
from support.packs import pack_from
from support.serving import SteppedLobby


class Recorded(NullRecording):
    """Keeps each tick's commands as a journal stores them, and the room's last saved state."""

    def __init__(self):
        super().__init__()
        self.ticks = []

    def before_step(self, commands):
        stored = msgpack.packb(encoder.encode_tick_commands(0, commands))
        self.ticks += entries.commands_by_tick(stored, 0, 1)

    def save_state(self, state):
        self.state = msgpack.unpackb(msgpack.packb(state))


def field():
    stepped = SteppedLobby(pack_from(KEEPER_PACK))
    room = stepped.lobby.create("field")
    room.recording = Recorded()
    ann = stepped.join(room)
    stepped.run(0.1)
    ann.say("cast", seq=0, slot="w")
    stepped.run(0.5)
    [hound] = ann.view.controllable_summons()
    return stepped, room, ann, hound


def hold_everything(stepped, ann, hound):
    for seq, unit in ((1, None), (3, hound.id)):
        ann.say("steer", seq=seq, direction=[1, 0], unit=unit)
        ann.say("cast", seq=seq + 1, slot="q", unit=unit)
    stepped.run(0.5)


def drop(stepped, peer):
    stepped.peers.remove(peer)
    peer.session.on_closed()


def holding(match):
    """Tell for Ann's hero and hound whether each walks, and whether its key is still held."""
    hero = match.seats[0].hero
    return [
        (unit.motion is not None, unit.health == unit.max_health())
        for unit in (hero, *hero.summons)
    ]


def test_only_its_own_player_learns_of_a_summons_control_and_skills():
    stepped, room, ann, hound = field()
    others = [stepped.join(room, name) for name in ("Bo", "Cy")]
    ann.say("cast", seq=1, slot="q", unit=hound.id)
    stepped.run(0.1)
    assert hound.skills["q"]["ready"] > ann.view.tick
    for peer in others:
        [seen] = [unit for unit in peer.view.units() if unit.kind == "hound"]
        assert (seen.controllable, seen.skills, seen.stats) == (False, {}, {})
        peer.say("move", seq=0, to=[900, 0], unit=seen.id)
        stepped.run(0.1)
        assert [frame["reason"] for frame in peer.got("rejected")] == ["bad_target"]
    back = stepped.connect(room, ann.token)
    stepped.run(0.1)
    assert [list(each.skills) for each in back.view.controllable_summons()] == [["q"]]


def test_a_summons_late_refusal_reaches_its_player():
    stepped, room, ann, hound = field()
    summon = room.match.seats[0].hero.summons[0]
    ann.say("cast", seq=1, slot="q", unit=hound.id)
    stepped.run(0.1)
    summon.skills.slots["q"].ready_tick = 0
    ann.say("cast", seq=2, slot="q", unit=hound.id)
    stepped.run(0.1)
    summon.skills.slots["q"].ready_tick = 1000
    stepped.run(0.5)
    assert [(each["seq"], each["reason"]) for each in ann.got("rejected")] == [(2, "on_cooldown")]


def test_a_drop_ends_held_input_by_a_command_that_replays():
    stepped, room, ann, hound = field()
    hold_everything(stepped, ann, hound)
    assert holding(room.match) == [(True, True)] * 2
    drop(stepped, ann)
    stepped.run(1)
    assert holding(room.match) == [(False, False)] * 2
    again = Match(room.match.pack, "field", seed=room.match.seed)
    for commands in room.recording.ticks:
        again.step(commands)
    assert again.digest() == room.match.digest()


def test_a_drop_ends_a_steer_that_still_waits_but_not_the_next_connections():
    stepped, room, ann, _ = field()
    hero = room.match.seats[0].hero
    ann.say("steer", seq=1, direction=[1, 0])
    drop(stepped, ann)
    stepped.run(1)
    assert hero.motion is None
    first = stepped.connect(room, ann.token)
    first.say("steer", seq=2, direction=[1, 0])
    stepped.run(0.1)
    stepped.connect(room, ann.token).say("steer", seq=3, direction=[0, 1])
    stepped.run(1)
    assert hero.motion.goal_y > 1000


def test_a_drop_leaves_a_move_alone():
    stepped, room, ann, _ = field()
    ann.say("move", seq=1, to=[900, 0])
    drop(stepped, ann)
    stepped.run(4)
    assert room.match.seats[0].hero.x == 900


@pytest.mark.parametrize("comes_back", [False, True])
def test_held_input_outlasts_a_transfer_only_if_the_player_comes_back(comes_back):
    stepped, room, ann, hound = field()
    hold_everything(stepped, ann, hound)
    room.freeze()
    other = SteppedLobby(room.match.pack)
    moved = other.lobby.make_room(
        room.id, Match.restore(room.match.pack, room.match.snapshot()), ""
    )
    moved.restore_state(room.recording.state)
    other.lobby.admit(moved)
    other.run(0.3)
    if comes_back:
        other.connect(moved, ann.token)
    other.run(2)
    assert holding(moved.match) == [(comes_back, comes_back)] * 2


def test_the_console_has_words_for_these_orders():
    assert parse_line("unit 7 steer 1 -1") == Step("steer", [1.0, -1.0], 7)
    assert parse_line("cast w 1 2 3 4") == Step("cast", ["w", 1.0, 2.0, 3.0, 4.0])
    for line in ("unit", "unit 7", "unit x stop", "unit 7 look", "unit 7 unit 8 stop"):
        with pytest.raises(ClientError, match="unit UNIT ORDER"):
            parse_line(line)
