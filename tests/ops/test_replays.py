"""Replays: reading them, `tickwood replay`, `simulate --record`, and the samples of each format."""

import io
import json
import shutil
import subprocess
from pathlib import Path

import msgpack
import pytest
from typer.testing import CliRunner

from content.loading.loader import load
from net.replica.view import View
from net.sync.publisher import Publisher
from ops.cli import app
from ops.console.errors import UserError
from ops.recording.encoder import encode_tick_commands
from ops.recording.offline import OfflineRecorder
from ops.recording.records import RecordingError, compress, decompress, unpack_each
from ops.recording.replay import Replay
from sim import RULES_VERSION, Command, Match
from support.recording import download, file_of, orders_in, record_duel, records_of
from support.serving import TICKWOOD, arena, arena_bundle, local_server

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.fixture(scope="module")
def data():
    return record_duel(load("arena"))


def _with(data, kind, number, change):
    """The replay with one record's fields changed, and good checksums."""
    records = records_of(data, "replay")
    at = [index for index, each in enumerate(records) if each.kind == kind][number]
    fields = msgpack.unpackb(records[at].payload)
    records[at] = (kind, msgpack.packb(fields | change(fields)))
    return file_of(records, "replay")


@pytest.fixture
def run(tmp_path):
    def run(data, *arguments):
        (tmp_path / "a.replay").write_bytes(data)
        result = CliRunner().invoke(app, ["replay", *arguments, str(tmp_path / "a.replay")])
        assert result.exception is None or isinstance(result.exception, UserError)
        return result.stdout, result.exception and str(result.exception)

    return run


@pytest.mark.slow
def test_simulate_records_a_match_that_verifies(tmp_path):
    path = tmp_path / "duel.replay"
    flags = ["simulate", "--level", "duel", "--ticks", "1000", "--json"]
    plain = json.loads(CliRunner().invoke(app, flags).stdout)
    recorded = json.loads(CliRunner().invoke(app, [*flags, "--record", str(path)]).stdout)
    out = subprocess.check_output([*TICKWOOD, "replay", "verify", str(path), "--json"])
    verdict = json.loads(out)
    assert (verdict["ok"], verdict["verified_ticks"], verdict["skipped"]) == (True, 1000, [])
    assert verdict["digest"] == recorded["digest"] == plain["digest"]
    for more in (["--matches", "2", "--record", str(path)], ["--record", str(path / "below")]):
        assert isinstance(CliRunner().invoke(app, [*flags, *more]).exception, UserError)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.slow
def test_info_and_events(data, run):
    info = json.loads(run(data, "info", "--json")[0])
    assert (info["level"], info["seed"], info["ticks"], info["commands"]) == ("duel", 3, 90, 10)
    assert [(each["start"], each["end"]) for each in info["segments"]] == [
        (0, 30),
        (30, 60),
        (60, 90),
    ]
    assert "0:03, 90 ticks" in run(data, "info")[0]
    lines = run(data, "events", "--json", "--commands", "--from", "35", "--to", "55")[0]
    events = [json.loads(line) for line in lines.splitlines()]
    assert [each["tick"] for each in events if each["event"] == "command"] == [35, 45, 55]
    assert all(35 <= each["tick"] <= 55 for each in events)
    assert 'name="Ann"' in run(data, "events", "--event", "seat_changed")[0]


def test_frames_from_any_segment_show_the_match_of_that_tick(data):
    replay = Replay(io.BytesIO(data))
    for tick in (10, 59, 75):
        view = View()
        for frame in replay.frames(tick):
            if frame["tick"] <= tick:
                view.apply(frame)
        units = replay.match_at(tick + 1).roster.units
        assert {unit.id for unit in view.units()} == {unit.id for unit in units}
        for unit in units:
            at = view.position(view.entities[unit.id], tick)
            assert at == pytest.approx((unit.x, unit.y), abs=2)
    assert replay.match_at(90).digest() == replay.end.digest


@pytest.mark.slow
def test_verify_names_the_first_tick_that_differs(data, run):
    def walk_elsewhere(segment):
        ticks = list(unpack_each(decompress(segment["commands"])))
        ticks[1]["commands"][0]["point"] = [-900.0, 400.0]
        return {"commands": compress(b"".join(map(msgpack.packb, ticks)))}

    assert run(data, "verify") == ("verified 90 of 90 ticks\n", None)
    assert run(_with(data, b"G", 1, walk_elsewhere), "verify")[1].startswith("tick 45 differs")
    spoilt = _with(data, b"E", 0, lambda _: {"digest": "0" * 32})
    assert run(spoilt, "verify")[1].startswith("tick 89 differs: the digest")
    spoilt = _with(data, b"E", 0, lambda _: {"reason": "victory", "winner": 1})
    assert "winner" in run(spoilt, "verify")[1]


def test_segments_of_other_rules_are_named_and_skipped_but_still_shown(data, run):
    def age(segment):
        return {"rules": RULES_VERSION - 1, "snapshot": b"unreadable"}

    mixed = _with(data, b"G", 1, age)
    out, error = run(mixed, "verify")
    assert error is None
    assert "skipped the segment of 30 ticks from tick 30" in out
    assert "verified 60 of 90" in out
    with pytest.raises(RecordingError, match="rules"):
        Replay(io.BytesIO(mixed)).match_at(40)
    old = _with(_with(mixed, b"G", 0, age), b"G", 2, age)
    assert "nothing was verified" in run(old, "verify")[1]
    assert run(old, "events") == run(data, "events")


def test_verify_runs_the_tick_that_crashed(data, run):
    def crashed_on(command):
        failed = msgpack.packb(encode_tick_commands(90, [command]))
        change = {"reason": "error", "error": "failed", "digest": None, "failed_tick": failed}
        return _with(data, b"E", 0, lambda _: change)

    assert "tick 90, which does not fail here" in run(crashed_on(Command("stop", 1)), "verify")[0]


@pytest.mark.interpreted
def test_the_replay_of_a_crash_reproduces_it(run, monkeypatch):
    class Faulty:
        """Stands for a publisher with a bug."""

        def __init__(self, *given):
            self._real = Publisher(*given)

        def __getattr__(self, name):
            return getattr(self._real, name)

        def publish(self, events):
            if any(event.as_dict().get("name") == "Bo" for event in events):
                raise KeyError("a fault")
            self._real.publish(events)

    for module in ("offline", "verify"):
        monkeypatch.setattr(f"ops.recording.{module}.Publisher", Faulty)
    out = io.BytesIO()
    recorded = OfflineRecorder(Match(arena(), "duel", bots=True), arena_bundle(), out)
    for _ in range(5):
        recorded.step()
    with pytest.raises(KeyError) as crash:
        recorded.step([Command("join", 1, name="Bo")])
    recorded.finish(crash.value)
    assert "crashed on tick 5, which raises KeyError('a fault')" in run(out.getvalue(), "verify")[0]


def test_a_bad_file_is_refused_with_its_cause(data, run):
    flipped = data[:5000] + bytes([data[5000] ^ 1]) + data[5001:]
    later = data[:8] + b"\0\3" + data[10:]
    for bad, cause in [
        (b"", "not a Tickwood replay"),
        (data[:-1], "cut short"),
        (flipped, "fails its checksum"),
        (later, "format 3"),
        (_with(data, b"G", 1, lambda _: {"end": 1 << 40}), "out of place"),
        (_with(data, b"G", 0, lambda _: {"prints": compress(bytes(40 << 20))}), "unpacks to over"),
        (_with(data, b"H", 0, lambda _: {"pack_hash": "0" * 64}), "another pack"),
    ]:
        assert cause in run(bad, "verify")[1]


def test_the_sample_replay_of_format_1_can_still_be_shown():
    with (SAMPLES / "replay_format_1.replay").open("rb") as file:
        replay = Replay(file)
        assert (replay.head.level, replay.ticks, orders_in(replay, 1)) == ("brawl", 90, [*range(9)])
        assert [each["name"] for each in replay.events() if each.get("name")] == ["Ann"]
        assert replay.match_at(60).ticks == 60


async def test_the_sample_data_folder_of_format_1_still_resumes(tmp_path):
    shutil.copytree(SAMPLES / "data_format_1", tmp_path / "data")
    async with local_server(data_dir=tmp_path / "data") as http:
        (room,) = http.lobby.rooms.values()
        assert (room.match.level.id, room.reservations.players[1].name) == ("brawl", "Ann")
        assert orders_in(await download(http, room.id), 1) == [0, 1, 2]
