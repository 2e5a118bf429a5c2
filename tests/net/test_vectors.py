"""docs/programmers/protocol-vectors.json.

Others' clients are tested with it: add vectors, and change none.
"""

import json
import math
import random
from pathlib import Path

import msgpack
import pytest

from net.protocol import outbound, records
from net.protocol.inbound import FRAMES, BadFrameError, command_of, read_frame
from net.replica.record_reader import RecordReader
from net.replica.view import MotionView, View
from net.sync.name_table import NameTable
from net.sync.writer import RecordWriter
from support.fog_pack import fog_pack
from support.vectors import plain, view_of, walk

VECTORS = json.loads(
    (Path(__file__).parents[2] / "docs/programmers/protocol-vectors.json").read_text()
)


def unpack(text):
    return msgpack.unpackb(bytes.fromhex(text))


def test_the_server_reads_every_client_frame_and_refuses_the_others():
    assert {each["frame"]["t"] for each in VECTORS["client_frames"]} == FRAMES.keys()
    for each in VECTORS["client_frames"]:
        assert read_frame(bytes.fromhex(each["hex"])) == each["frame"]
    for each in VECTORS["refused_frames"]:
        with pytest.raises(BadFrameError):
            read_frame(bytes.fromhex(each["hex"]))


def test_the_server_writes_its_frames_as_given():
    writers = {
        "rejected": outbound.rejected,
        "pong": outbound.pong,
        "error": outbound.error,
        "redirect": outbound.redirect,
        "tick": lambda tick, state="": outbound.bare_tick(tick, state),
        "end": lambda tick, **result: outbound.end(tick, result),
    }
    for each in VECTORS["server_frames"]:
        fields = dict(each["frame"])
        assert writers[fields.pop("t")](**fields).hex() == each["hex"]


def test_every_record_is_packed_and_read_as_given():
    reader, writer = RecordReader(VECTORS["tables"]), RecordWriter(NameTable(fog_pack()))
    assert {each["record"] for each in VECTORS["records"]} == {r.name for r in records.RECORDS}
    for each in VECTORS["records"]:
        row = unpack(each["hex"])
        record, fields = reader.read(row)
        assert (record.name, plain(fields)) == (each["record"], each["fields"])
        assert writer.pack(row).hex() == each["hex"]


def test_the_stream_builds_the_view():
    view = View()
    for frame in VECTORS["stream"]:
        view.apply(unpack(frame))
    assert view_of(view) == VECTORS["view_after_stream"]


@pytest.mark.parametrize("given", VECTORS["motions"], ids=lambda given: given["about"])
def test_the_positions_follow_from_the_motion(given):
    points = list(zip(given["points"][::2], given["points"][1::2], strict=True))
    motion = MotionView("walk", given["start"], points, given["speed"])
    for each in given["positions"]:
        at = motion.position(each["tick"], given["tick_rate"])
        assert at == pytest.approx(each["at"], abs=0.001)


def test_a_match_sends_that_walk_and_has_its_hero_at_those_positions():
    given = VECTORS["motions"][-1]
    frame, places = walk(given["order"])
    assert bytes.fromhex(given["hex"]) in frame
    for each in given["positions"]:
        assert math.dist(places[each["tick"]], each["at"]) <= 3


_ODD_VALUES = [
    *(None, True, -1, 2**53, 2**64 - 1, 1e308, math.nan, "", "x" * 129, b"t", {}, {"t": {}}),
    *([], [[0, 0], 0], [True, 0], [-math.inf, 0], [2**64 - 1, 0], msgpack.ExtType(5, b"")),
    msgpack.Timestamp(1),
]
_ODD_BYTES = [
    *(b"\x91" * 2000, b"\x81\xa1t" * 1000, b"\xdd\xff\xff\xff\xff", b"\xdf\x7f\xff\xff\xff"),
    *(b"\xdb\xff\xff\xff\xff", b"\xa2\xff\xfe", b"\xc1", b"\xd7\xff" + b"\xff" * 8, b"\x90"),
]


def test_fuzzed_frames_become_sound_commands_or_short_refusals():
    pick = random.Random(0)
    names = ["t", "x" * 3000, b"seq", *sorted({n for a, b in FRAMES.values() for n in a | b})]
    refused = 0
    for _ in range(20_000):
        frame = dict(pick.choice(VECTORS["client_frames"])["frame"])
        if pick.random() < 0.5:
            frame[pick.choice([*frame, pick.choice(names)])] = pick.choice(_ODD_VALUES)
        data = bytearray(msgpack.packb(frame))
        for _ in range(pick.randrange(3)):
            at = pick.randrange(len(data) + 1)
            data[at : at + pick.randrange(3)] = pick.choice([pick.randbytes(1)] * 9 + _ODD_BYTES)
        try:
            frame = read_frame(bytes(data))
        except BadFrameError as error:
            answer = outbound.error("bad_frame", str(error), error.seq)
            refused += 1
        else:
            answer = b""
            if "seq" in FRAMES[frame["t"]][0]:
                command = command_of(frame, 1)
                assert all(abs(part) <= 1e6 for part in command.point or ())
        assert len(answer) < 400
    assert 10_000 < refused < 19_000
