"""Bad frames harm only their sender."""

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from net.protocol.inbound import FRAMES, BadFrameError, command_of, read_frame
from sim.commands import ORDERS
from support.fog_pack import fog_pack
from support.serving import Peer, SteppedLobby

pack = msgpack.packb
MOVE = {"t": "move", "seq": 1, "to": [0, 0]}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "exactly one msgpack value"),
        (b"\xc1", "exactly one msgpack value"),
        (pack(MOVE)[:-1], "exactly one msgpack value"),
        (pack(MOVE) * 2, "exactly one msgpack value"),
        (b"\x91" * 4000, "exactly one msgpack value"),
        (b"\xdd\xff\xff\xff\xff", "exactly one msgpack value"),
        (b"\x81\x91\x01\x01", "exactly one msgpack value"),
        (b"\x81\xa1t\xa1\xff", "exactly one msgpack value"),
        ('{"t": "stop"}', "binary"),
        (pack([1]), "must be a map"),
        (pack({"t": ["move"]}), "`t` must be one of"),
        (pack({"t": "end", "seq": 1}), "`t` must be one of"),
        (pack({"t": "join", "seq": 1}), "`t` must be one of"),
        (pack({**MOVE, "seq": None}), "needs `seq`"),
        (pack({**MOVE, "seq": True}), "needs `seq`"),
        (pack({**MOVE, "seq": -1}), "needs `seq`"),
        (pack({**MOVE, "seq": 2**64 - 1}), "needs `seq`"),
        (pack({**MOVE, "to": [float("nan"), 0]}), "finite"),
        (pack({**MOVE, "to": [0, float("-inf")]}), "finite"),
        (pack({**MOVE, "to": [1e7, 0]}), "within 1,000,000"),
        (pack({**MOVE, "to": [0, 0, 0]}), "[x, y]"),
        (pack({**MOVE, "hero": 2}), "no field 'hero'"),
        (pack({**MOVE, b"x": 2}), "no field b'x'"),
        (pack({"t": "cast", "seq": 1, "slot": "q", "toward": "north"}), "`toward` of cast"),
        (pack({"t": "press", "seq": 1, "key": "k" * 200}), "1 to 128"),
        (pack({"t": "hello", "token": "again"}), "already said"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_a_bad_frame_is_refused_alone(data, cause):
    stepped = SteppedLobby()
    ann = stepped.join(stepped.lobby.create("duel"))
    ann.session.receive(data)
    ann.say("stop", seq=1)
    stepped.run(0.1)
    assert ann.errors() == ["bad_frame"]
    assert cause in ann.got("error")[0]["message"]
    assert (ann.is_open, ann.view.seq) == (True, 1)


@pytest.mark.parametrize(
    ("data", "reason", "code"),
    [
        (pack(MOVE), "bad_hello", 4001),
        (b"\xc1", "bad_hello", 4001),
        (pack({"t": "hello", "token": 5}), "bad_hello", 4001),
        (pack({"t": "hello", "token": "x", "protocol": 2}), "bad_hello", 4001),
        (pack({"t": "hello", "token": "x"}), "unknown_match", 4003),
        (bytes(4097), "frame_too_large", 1009),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_a_bad_first_frame_closes_the_connection(data, reason, code):
    peer = Peer(SteppedLobby().lobby, "none")
    peer.session.receive(data)
    assert (peer.errors(), peer.close_code) == ([reason], code)


@given(st.binary(max_size=40))
def test_any_bytes_are_read_or_refused(data):
    try:
        frame = read_frame(b"\x82\xa1t" + data)
    except BadFrameError:
        return
    assert frame["t"] in FRAMES


_counts = st.integers(0, 8) | st.integers(0, 2**53 - 1)
_points = st.lists(st.floats(-1e6, 1e6), min_size=2, max_size=2)
_words = st.sampled_from(["q", "w", "e", "r", "passive"]) | st.text(min_size=1, max_size=5)
_VALUES = {"id": _counts, "count": _counts, "point": _points, "flag": st.booleans(), "word": _words}


def _arguments(order, optional):
    return {a.sent_as: _VALUES[a.type] for a in order.arguments if a.optional == optional}


_orders = st.one_of(
    st.fixed_dictionaries(
        {"t": st.just(order.name), **_arguments(order, False)}, optional=_arguments(order, True)
    )
    for order in ORDERS
)


@settings(max_examples=40)
@given(st.lists(_orders, min_size=1, max_size=10))
@pytest.mark.slow
def test_no_order_that_is_well_formed_harms_the_match(orders):
    stepped = SteppedLobby(fog_pack())
    room = stepped.lobby.create("thicket", bots=True, seed=0)
    ann = stepped.join(room)
    for seq, order in enumerate(orders):
        ann.say(**order, seq=seq)
        stepped.run(0.1)
    assert (room.result, ann.errors(), ann.view.seq) == (None, [], len(orders) - 1)


def test_a_client_that_numbers_all_its_frames_can_say_ready():
    assert read_frame(pack({"t": "ready", "seq": 1})) == {"t": "ready", "seq": 1}


def test_an_order_becomes_a_command_for_the_senders_own_unit():
    frame = {"t": "cast", "seq": 3, "slot": "q", "target": 2, "toward": [1, 2], "approach": True}
    assert command_of(read_frame(pack(frame)), 5).as_dict() == {
        **{"kind": "cast", "unit": 5, "seq": 3, "slot": "q"},
        **{"target": 2, "point": (1.0, 2.0), "approach": True, "by_team_ids": True},
    }
    assert command_of({"t": "buy", "seq": 0, "item": "boots"}, 1).name == "boots"
