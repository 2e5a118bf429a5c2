"""Journals, on a server in this process. A copy of its folder stands for a kill."""

import asyncio
import errno
import os
import random
import shutil
import threading

import msgpack
import pytest
from structlog.testing import capture_logs

from ops.recording import disk, entries
from ops.recording.records import RecordingError
from ops.recording.recovery import read_journal
from ops.recording.verify import verify
from ops.server import StartError
from support.recording import download, file_of, killed_duel, orders_in, player, records_of
from support.serving import eventually, local_server


@pytest.fixture(scope="module")
def killed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("killed") / "data"
    return folder, *asyncio.run(killed_duel(folder))


@pytest.fixture
def left(killed, tmp_path):
    """A killed server's folder, its match, a seat in that, and its journal."""
    folder, match, seat = killed
    folder = shutil.copytree(folder, tmp_path / "data")
    return folder, match, seat, folder / "journals" / f"{match}.journal"


def _at(http, seat):
    return {**seat, "url": http.url.replace("http", "ws") + "/play/" + seat["url"].split("/")[-1]}


def _events(logs, name):
    return [line for line in logs if line["event"] == name]


async def test_a_match_resumes_with_its_token_and_every_order_that_was_shown(left):
    folder, match, seat, journal = left
    assert seat["token"].encode() not in journal.read_bytes()
    async with local_server(data_dir=folder) as http:
        async with player(_at(http, seat)) as client:
            assert (client.view.you, client.view.seq) == (seat["unit"], 2)
            assert await client.move((0, 0)) == 3
            assert await client.settle(10)
        assert (await http.metrics())["tickwood_recoveries_total", "resumed"] == 1
        so_far = await download(http, match)
        _, ended = await http.call("DELETE", f"/v1/matches/{match}")
        replay = await download(http, match)
    assert (so_far.end.reason, replay.end.reason) == ("unfinished", "deleted")
    assert orders_in(so_far, seat["unit"]) == orders_in(replay, seat["unit"]) == [0, 1, 2, 3]
    assert (replay.end.digest, replay.ticks) == (ended["digest"], ended["tick"])
    verdict = verify(replay)
    assert (verdict.first_difference, verdict.verified_ticks) == (None, replay.ticks)
    assert not journal.exists()
    kept = (folder / "replays" / f"{match}.replay").read_bytes()
    assert all(each not in kept for each in http.lobby.ended[match].token_hashes)

    async with local_server(data_dir=folder) as http:
        assert (await http.call("GET", f"/v1/matches/{match}"))[1] == ended
        async with player(_at(http, seat)) as client:
            assert client.result["reason"] == "deleted"


async def test_a_seat_is_kept_even_if_no_tick_has_run_since_it_was_given(tmp_path):
    async with local_server(data_dir=tmp_path / "a") as http:
        match = await http.match("duel", tick_rate=1)
        seat = await http.seat(match, "Bo")
        shutil.copytree(tmp_path / "a", tmp_path / "b")
    async with local_server(data_dir=tmp_path / "b") as http, player(_at(http, seat)) as client:
        assert client.view.seats[seat["unit"]]["name"] == "Bo"
        issued = (await download(http, match)).commands()
        assert [each.kind for _, commands in issued for each in commands] == ["join"]


def test_a_journal_cut_at_any_byte_of_its_tail_keeps_its_whole_records(left):
    *_, journal = left
    data = journal.read_bytes()
    records = records_of(data, "journal")
    ends = [record.offset for record in records[1:]] + [len(data)]
    first = ends[[record.kind for record in records].index(entries.STATE)]
    for size in range(len(data), first - 1, -1):
        os.truncate(journal, size)
        saved = read_journal(journal)
        whole = [record for record, end in zip(records, ends, strict=True) if end <= size]
        ticks = [msgpack.unpackb(each.payload)["end"] for each in whole if each.kind == b"T"]
        assert (saved.size, saved.stretch.end) == (ends[len(whole) - 1], max(ticks, default=0))
    for size in range(first - 1, -1, -7):
        os.truncate(journal, size)
        with pytest.raises(RecordingError):
            read_journal(journal)


def test_a_flipped_byte_is_damage_unless_it_is_in_the_last_record(left):
    *_, journal = left
    data = journal.read_bytes()
    last = records_of(data, "journal")[-1].offset
    rng = random.Random(0)
    for at in [*range(60), *rng.sample(range(len(data)), 400), *range(last - 20, last + 20)]:
        journal.write_bytes(data[:at] + bytes([data[at] ^ 1 << at % 8]) + data[at + 1 :])
        if at < last:
            with pytest.raises(RecordingError, match="damaged"):
                read_journal(journal)
        else:
            assert read_journal(journal).size == last


@pytest.mark.parametrize("tail", [-5, bytes(4096), random.Random(1).randbytes(99)], ids=type)
async def test_the_journal_goes_on_from_before_a_torn_tail(left, tail):
    folder, match, _, journal = left
    data = journal.read_bytes()
    journal.write_bytes(data[:tail] if isinstance(tail, int) else data + tail)
    for _ in range(2):
        async with local_server(data_dir=folder) as http:
            room = http.lobby.rooms[match]
            room.tick()
            verdict = verify(await download(http, match))
            assert verdict.first_difference is None
            assert verdict.verified_ticks > 0


async def test_a_damaged_journal_is_set_aside_and_reported_and_others_resume(left):
    folder, match, _, journal = left
    async with local_server(data_dir=folder) as http:
        other = await http.match("duel")
    data = bytearray(journal.read_bytes())
    data[records_of(data, "journal")[-2].offset + 20] ^= 0x40
    journal.write_bytes(data)
    with capture_logs() as logs:
        async with local_server(data_dir=folder) as http:
            assert list(http.lobby.rooms) == [other]
            metrics = await http.metrics()
            salvaged = await download(http, match)
    (report,) = _events(logs, "match set aside")
    assert (report["match"], report["log_level"]) == (match, "error")
    assert "fails its checksum" in (folder / "set-aside" / f"{match}.txt").read_text()
    assert (folder / "set-aside" / journal.name).read_bytes() == data
    assert metrics["tickwood_recoveries_total", "set_aside"] == 1
    assert metrics["tickwood_set_aside_journals",] == 1
    assert verify(salvaged).verified_ticks == salvaged.ticks > 0


@pytest.mark.parametrize(
    ("places", "survives"), [(["tick 7", "tick 7"], False), (["tick 7", "tick 8", "tick 9"], True)]
)
async def test_only_deaths_at_the_same_place_count_against_a_match(left, places, survives):
    folder, match, *_ = left
    for place in places:
        (folder / "running").write_text(f"{match} {place}")
        async with local_server(data_dir=folder) as http:
            is_running = match in http.lobby.rooms
    assert is_running == survives


async def test_a_result_is_offered_again_until_it_is_kept(left):
    folder, match, _, journal = left
    offered = []

    async def fail(room):
        offered.append((room.id, room.result["reason"], read_journal(journal).end.reason))
        raise OSError(errno.ENOSPC, "full")

    async with local_server(data_dir=folder) as http:
        http.lobby.keep_result = fail
        _, ended = await http.call("DELETE", f"/v1/matches/{match}")
    assert offered == [(match, "deleted", "deleted")]
    assert journal.exists()
    async with local_server(data_dir=folder) as http:
        replay = await download(http, match)
        _, results = await http.call("GET", "/v1/results")
        assert not http.lobby.rooms
    assert [each["reason"] for each in results["results"]] == ["deleted"]
    assert (replay.end.digest, verify(replay).first_difference) == (ended["digest"], None)
    assert not journal.exists()


async def test_a_last_tick_without_its_end_record_ends_the_match_again(left):
    folder, match, _, journal = left
    async with local_server(data_dir=folder) as http:
        http.lobby.keep_result = lambda room: 1 / 0
        await http.call("DELETE", f"/v1/matches/{match}")
    records = [each for each in records_of(journal.read_bytes(), "journal") if each.kind != b"E"]
    journal.write_bytes(file_of(records, "journal"))
    async with local_server(data_dir=folder) as http:
        assert http.lobby.ended[match].summary["result"]["reason"] == "deleted"


@pytest.fixture
def slow_disk(monkeypatch):
    """Writes wait while the event is clear."""
    is_moving = threading.Event()
    is_moving.set()
    write = disk.JournalFile.write
    monkeypatch.setattr(
        disk.JournalFile, "write", lambda *given: (is_moving.wait(20), write(*given))
    )
    yield is_moving
    is_moving.set()


async def test_frames_and_tokens_wait_for_the_write_while_ticks_go_on(slow_disk, monkeypatch):
    monkeypatch.setattr(disk, "MAX_WAIT_S", 60)
    async with local_server() as http:
        match = await http.match("duel", bots=True)
        room = http.lobby.rooms[match]
        async with player(await http.seat(match)) as client:
            slow_disk.clear()
            await client.move((0, 0))
            await eventually(lambda: room.match.seats[client.view.you - 1].last_seq == 0)
            applied_by = room.match.ticks
            seating = asyncio.create_task(http.seat(match, "Bo"))
            await eventually(lambda: room.match.ticks > applied_by + 10)
            assert (client.view.seq, seating.done()) == (-1, False)
            assert client.view.tick < applied_by
            slow_disk.set()
            assert await client.settle(10)
            await seating


async def test_a_disk_that_hangs_is_reported_and_does_not_freeze_the_match(slow_disk, monkeypatch):
    monkeypatch.setattr(disk, "MAX_WAIT_S", 0.1)
    async with local_server() as http:
        match = await http.match("duel")
        async with player(await http.seat(match)) as client:
            slow_disk.clear()
            for _ in range(2):
                await client.stop()
                assert await client.settle(10)
            assert (await http.metrics())["tickwood_journal_stalls_total",] >= 1
            slow_disk.set()
            assert orders_in(await download(http, match), client.view.you) == [0, 1]


async def test_a_backlog_stops_a_recording_only_once_the_disk_has_stalled(slow_disk, monkeypatch):
    monkeypatch.setattr(disk, "MAX_BACKLOG_BYTES", 1)
    monkeypatch.setattr(disk, "MAX_WAIT_S", 60)
    async with local_server() as http:
        slow_disk.clear()
        room = http.lobby.create("duel", bots=True, tick_rate=1)
        for _ in range(3):
            await asyncio.sleep(0)
            room.tick()
        assert room.recording.is_on
        monkeypatch.setattr(disk, "MAX_WAIT_S", 0)
        await eventually(lambda: not room.recording.is_on)
        assert room.result is None
        slow_disk.set()


async def test_journals_are_synced_and_a_failed_sync_stops_the_recording(monkeypatch):
    async with local_server(fsync_every_s=0.02) as http:
        room = http.lobby.rooms[await http.match("duel")]

        def fail(_):
            raise OSError(errno.EIO, "Input/output error")

        with capture_logs() as logs, monkeypatch.context() as patch:
            patch.setattr(os, "fsync", fail)
            await eventually(lambda: not room.recording.is_on)
        assert _events(logs, "recording stopped")[0]["cause"] == "Input/output error"
        assert room.result is None


async def test_a_match_that_crashes_keeps_a_replay_with_its_last_commands():
    async with local_server(snapshot_every_s=0.1) as http:
        match = await http.match("duel", bots=True)
        room = http.lobby.rooms[match]
        await eventually(lambda: room.match.ticks > 8)
        room.seat_player("Ann", None, None)
        room.publisher, publisher = None, room.publisher
        await eventually(lambda: room.result)
        replay = await download(http, match)
    assert publisher.match.ticks == replay.ticks + 1
    assert (replay.end.reason, replay.end.digest) == ("error", None)
    assert msgpack.unpackb(replay.end.failed_tick)["commands"][0]["name"] == "Ann"
    assert len(replay.spans) > 1
    verdict = verify(replay)
    assert (verdict.first_difference, verdict.verified_ticks) == (None, replay.ticks)


async def test_the_oldest_replays_are_pruned(tmp_path):
    async with local_server(data_dir=tmp_path) as http:
        matches = [await http.match("duel") for _ in range(4)]
        for match in matches[:3]:
            await http.call("DELETE", f"/v1/matches/{match}")
            await download(http, match)
    sizes = [path.stat().st_size for path in (tmp_path / "replays").glob("*.replay")]
    assert len(list((tmp_path / "bundles").iterdir())) == 1
    async with local_server(data_dir=tmp_path, max_replay_bytes=sum(sizes) * 5 // 6) as http:
        await http.call("DELETE", f"/v1/matches/{matches[3]}")
        await download(http, matches[3])
        status, answer = await http.call("GET", f"/v1/matches/{matches[1]}/replay")
        assert (status, answer["error"]["code"]) == (404, "no_replay")
        assert (await http.call("GET", "/v1/matches/..%2Flock/replay"))[0] == 404
        assert (await http.metrics())["tickwood_replays_pruned_total",] == 2
    assert {path.stem for path in (tmp_path / "replays").iterdir()} == set(matches[2:])


async def test_two_servers_cannot_share_a_folder(tmp_path):
    async with local_server(data_dir=tmp_path):
        with pytest.raises(StartError, match=rf"process {os.getpid()}.*--data-dir"):
            await local_server(data_dir=tmp_path).__aenter__()
    with pytest.raises(StartError, match="cannot use the data folder"):
        await local_server(data_dir=tmp_path / "lock").__aenter__()
