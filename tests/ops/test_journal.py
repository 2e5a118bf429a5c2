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

from net.rooms import lobby
from ops.recording import entries, folder_storage, recovery
from ops.recording.encoder import JournalEncoder
from ops.recording.records import RecordingError
from ops.recording.replay_writer import write_replay
from ops.recording.verify import verify
from ops.serving.server import StartError
from sim import Command
from support.recording import (
    download,
    file_of,
    killed_duel,
    logged,
    orders_in,
    player,
    records_of,
    saved_in,
    seat_at,
)
from support.serving import eventually, local_server, next_frame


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


async def test_a_match_resumes_with_its_token_and_every_order_that_was_shown(left):
    folder, match, seat, journal = left
    assert seat["token"].encode() not in journal.read_bytes()
    async with local_server(data_dir=folder) as http:
        async with player(seat_at(http, seat)) as client:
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
        async with player(seat_at(http, seat)) as client:
            assert client.result["reason"] == "deleted"


async def test_a_seat_is_kept_even_if_no_tick_has_run_since_it_was_given(tmp_path):
    async with local_server(data_dir=tmp_path / "a") as http:
        match = await http.match("duel", tick_rate=1)
        seat = await http.seat(match, "Bo")
        shutil.copytree(tmp_path / "a", tmp_path / "b")
    async with local_server(data_dir=tmp_path / "b") as http, player(seat_at(http, seat)) as client:
        assert client.view.seats[seat["unit"]]["name"] == "Bo"
        issued = (await download(http, match)).commands()
        assert [each.kind for _, commands in issued for each in commands] == ["join"]


@pytest.mark.parametrize("is_before_a_snapshot", [False, True])
async def test_a_rejection_that_a_kill_cut_off_is_sent_again(tmp_path, is_before_a_snapshot):
    async with local_server(data_dir=tmp_path / "a") as http:
        room = http.lobby.rooms[await http.match("duel")]
        seat = await http.seat(room.id)
        room.orders.submit(
            room.reservations.players[seat["unit"]], Command("buy", seat["unit"], seq=0)
        )
        room.tick()
        if is_before_a_snapshot:
            room.recording.start_segment()
        await room.until_written()
        shutil.copytree(tmp_path / "a", tmp_path / "b")
    async with local_server(data_dir=tmp_path / "b") as http:
        frame = await next_frame(await http.socket(seat_at(http, seat)))
    assert (frame["t"], frame["seq"]) == ("rejected", 0)


def test_a_journal_cut_at_any_byte_of_its_tail_keeps_its_whole_records(left):
    *_, journal = left
    data = journal.read_bytes()
    records = records_of(data, "journal")
    ends = [record.offset for record in records[1:]] + [len(data)]
    first = ends[[record.kind for record in records].index(entries.STATE)]
    for size in range(len(data), first - 1, -1):
        os.truncate(journal, size)
        saved = saved_in(journal)
        whole = [record for record, end in zip(records, ends, strict=True) if end <= size]
        ticks = [msgpack.unpackb(each.payload)["end"] for each in whole if each.kind == b"T"]
        assert (saved.size, saved.last_segment.end) == (ends[len(whole) - 1], max(ticks, default=0))
    for size in range(first - 1, -1, -7):
        os.truncate(journal, size)
        with pytest.raises(RecordingError):
            saved_in(journal)


def test_a_flipped_byte_is_damage_unless_it_is_in_the_last_record(left):
    *_, journal = left
    data = journal.read_bytes()
    last = records_of(data, "journal")[-1].offset
    rng = random.Random(0)
    for at in [*range(60), *rng.sample(range(len(data)), 400), *range(last - 20, last + 20)]:
        journal.write_bytes(data[:at] + bytes([data[at] ^ 1 << at % 8]) + data[at + 1 :])
        if at < last:
            with pytest.raises(RecordingError, match="damaged"):
                saved_in(journal)
        else:
            assert saved_in(journal).size == last


@pytest.mark.parametrize("tail", [-5, bytes(4096), random.Random(1).randbytes(99)], ids=type)
@pytest.mark.slow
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
            salvaged = await download(http, match)
            metrics = await http.metrics()
    (report,) = logged(logs, "match set aside")
    assert (report["match"], report["log_level"]) == (match, "error")
    assert "fails its checksum" in (folder / "set-aside" / f"{match}.txt").read_text()
    assert (folder / "set-aside" / journal.name).read_bytes() == data
    assert metrics["tickwood_recoveries_total", "set_aside"] == 1
    assert metrics["tickwood_set_aside_journals",] == 1
    assert verify(salvaged).verified_ticks == salvaged.ticks > 0


async def _results(http):
    return (await http.call("GET", "/v1/results"))[1]["results"]


@pytest.mark.parametrize("spoilt", ["opening", "first snapshot", "bundle", "all"])
async def test_a_match_that_cannot_be_recovered_gets_one_result_as_lost(tmp_path, spoilt):
    booking = {"level": "duel", "external_id": "x", "seats": [{"name": "Ann"}]}
    async with local_server(data_dir=tmp_path) as http:
        _, made = await http.call("POST", "/v1/matches", booking)
    journal = tmp_path / "journals" / f"{made['id']}.journal"
    data = bytearray(journal.read_bytes())
    if spoilt == "bundle":
        records = records_of(data, "journal")
        head = {**msgpack.unpackb(records[0].payload), "pack_hash": "0" * 64}
        data = file_of([(b"H", msgpack.packb(head)), *records[1:]], "journal")
    else:
        data[3 if spoilt == "opening" else 400] ^= 1
    journal.write_bytes(b"" if spoilt == "all" else data)
    for _ in range(2):
        async with local_server(data_dir=tmp_path) as http:
            (result,) = await _results(http)
            assert (result["id"], result["reason"], result["digest"]) == (made["id"], "lost", None)
            _, match = await http.call("GET", f"/v1/matches/{made['id']}")
            assert (match["state"], match["result"]["reason"]) == ("ended", "lost")
            if spoilt != "all":
                assert (result["external_id"], result["level"]) == ("x", "duel")
                assert await http.call("POST", "/v1/matches", booking) == (200, match)
                async with player(seat_at(http, made["seats"][0])) as client:
                    assert client.result["reason"] == "lost"
        (tmp_path / "set-aside" / journal.name).rename(journal)  # which must not revive it


@pytest.mark.slow
async def test_a_match_is_not_blamed_for_kills_from_outside(left):
    folder, match, *_ = left
    for _ in range(2):
        (folder / "running").write_bytes(msgpack.packb([match, 0, b""]))
        async with local_server(data_dir=folder) as http:
            assert match in http.lobby.rooms


async def test_a_journal_that_the_first_release_had_given_up_resumes(left):
    folder, match, _, journal = left
    journal.rename(journal.with_suffix(".stopped"))
    async with local_server(data_dir=folder) as http:
        assert http.lobby.rooms[match].match.seats[0].last_seq == 2


@pytest.mark.parametrize("missing", [b"", b"O", b"OE"])
async def test_a_kill_before_the_result_is_stored_ends_the_match_again(left, missing, tmp_path):
    folder, match, _, journal = left
    async with local_server(data_dir=folder) as http:
        os.link(journal, tmp_path / "kept")
        _, ended = await http.call("DELETE", f"/v1/matches/{match}")
    records = records_of((tmp_path / "kept").read_bytes(), "journal")
    journal.write_bytes(file_of([each for each in records if each.kind not in missing], "journal"))
    for path in (folder / "results.sqlite", *(folder / "replays").iterdir()):
        path.unlink()
    async with local_server(data_dir=folder) as http:
        assert not http.lobby.rooms
        assert [(each["reason"], each["digest"]) for each in await _results(http)] == [
            ("deleted", ended["digest"])
        ]
        replay = await download(http, match)
    assert (replay.end.digest, verify(replay).first_difference) == (ended["digest"], None)
    assert not journal.exists()


@pytest.mark.parametrize("has_time", [True, False], ids=["between ticks", "finished by a tick"])
async def test_a_snapshot_in_slices_is_that_of_one_tick(has_time):
    async with local_server(snapshot_every_s=0.5) as http:
        match = await http.match("rift", bots=True)
        room = http.lobby.rooms[match]
        while (await http.metrics())["tickwood_snapshot_seconds_count",] < 2:
            for _ in range(20):
                room.tick()
                for _ in range(60 if has_time else 2):  # each pass writes one slice
                    await asyncio.sleep(0)
        replay = await download(http, match)
    assert verify(replay).verified_ticks == replay.ticks


@pytest.mark.interpreted
async def test_a_snapshot_that_fails_leaves_the_journal_whole(monkeypatch):
    async with local_server(snapshot_every_s=0.1) as http:
        match = await http.match("duel")
        room = http.lobby.rooms[match]
        with capture_logs() as logs, monkeypatch.context() as patch:
            patch.setattr(JournalEncoder, "start_segment", lambda *_, **__: 1 / 0)
            await eventually(lambda: len(logged(logs, "snapshot failed")) >= 2)
            await http.seat(match)
        ticks = room.match.ticks
        replay = await download(http, match)
    assert verify(replay).verified_ticks == replay.ticks >= ticks


async def test_a_match_that_can_be_neither_saved_nor_listed_still_gets_its_result(monkeypatch):
    async with local_server() as http:
        room = http.lobby.rooms[await http.match("duel")]
        room.match.blackboard.values["odd"] = object()
        monkeypatch.setattr("net.rooms.room.seat_rows", lambda *_: 1 / 0)
        room.end("deleted")
        await http.call("GET", f"/v1/matches/{room.id}")
        (result,) = await _results(http)
    assert (result["reason"], result["digest"], result["seats"]) == ("deleted", None, [])


async def test_a_finished_replay_does_not_wait_for_one_that_is_being_made(monkeypatch):
    has_begun, may_end = threading.Event(), threading.Event()

    def write_slowly(*arguments, **options):
        has_begun.set()
        may_end.wait(60)
        write_replay(*arguments, **options)

    async with local_server() as http:
        first, second = await http.match(), await http.match()
        await http.call("DELETE", f"/v1/matches/{first}")
        await eventually(lambda: not http.lobby.recorder.unfinished)
        monkeypatch.setattr(folder_storage, "write_replay", write_slowly)
        await http.call("DELETE", f"/v1/matches/{second}")
        await eventually(has_begun.is_set)
        try:
            assert (await download(http, first)).end.reason == "deleted"
        finally:
            may_end.set()


@pytest.mark.interpreted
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


async def test_a_replay_above_the_limit_pushes_no_other_out(tmp_path):
    async with local_server(data_dir=tmp_path) as http:
        small = await http.match("duel")
        await http.call("DELETE", f"/v1/matches/{small}")
    size = (tmp_path / "replays" / f"{small}.replay").stat().st_size
    with capture_logs() as logs:
        async with local_server(data_dir=tmp_path, max_replay_bytes=size + 100) as http:
            large = await http.match("rift", bots=True)
            await http.call("DELETE", f"/v1/matches/{large}")
    assert {path.stem for path in (tmp_path / "replays").iterdir()} == {small}
    assert [line["match"] for line in logged(logs, "replay deleted")] == [large]


async def test_two_servers_cannot_share_a_folder(tmp_path):
    async with local_server(data_dir=tmp_path):
        with pytest.raises(StartError, match=rf"process {os.getpid()}.*--data-dir"):
            await local_server(data_dir=tmp_path).__aenter__()
    with pytest.raises(StartError, match="cannot use the data folder"):
        await local_server(data_dir=tmp_path / "lock").__aenter__()


async def _kill_during_the_last_digest(tmp_path, monkeypatch, in_a_gap=False):
    """Leave the folder `killed`, and give the room and the results of the server that lived."""
    may_go_on, add_digest = asyncio.Event(), lobby.Lobby.add_digest

    async def held_up(self, room):
        await may_go_on.wait()
        return await add_digest(self, room)

    monkeypatch.setattr(lobby.Lobby, "add_digest", held_up)
    async with local_server(data_dir=tmp_path / "data") as http:
        match = await http.match()
        room = http.lobby.rooms[match]
        async with player(await http.seat(match)) as client:
            await client.move((100, 0))
            assert await client.settle(30)
            writer = room.recording.writer
            if in_a_gap:
                room.recording.record_pending_ticks()
                room.recording._begin_gap("planted")
            room.end("deleted")
            await eventually(lambda: writer.is_drained)
            shutil.copytree(tmp_path / "data", tmp_path / "killed")
            may_go_on.set()
            await client.wait_for("match_ended")
        _, expected = await http.call("GET", "/v1/results")
    assert expected["results"][0]["digest"] == room.match.digest()
    return room, expected


async def test_a_kill_during_the_last_digest_changes_nothing_in_the_result(tmp_path, monkeypatch):
    room, expected = await _kill_during_the_last_digest(tmp_path, monkeypatch)
    async with local_server(data_dir=tmp_path / "killed") as http:
        assert (await http.call("GET", "/v1/results"))[1] == expected
        replay = await download(http, room.id)
    assert verify(replay).verified_ticks == replay.ticks
    assert replay.end.digest == room.match.digest()


async def test_a_match_that_ends_in_a_gap_keeps_its_digest_through_a_kill(tmp_path, monkeypatch):
    _, expected = await _kill_during_the_last_digest(tmp_path, monkeypatch, in_a_gap=True)
    async with local_server(data_dir=tmp_path / "killed") as http:
        assert (await http.call("GET", "/v1/results"))[1] == expected


@pytest.mark.parametrize("error", [OSError(errno.EIO, "planted"), ValueError("planted")])
async def test_a_digest_that_a_start_cannot_take_sets_no_journal_aside(
    tmp_path, monkeypatch, error
):
    room, expected = await _kill_during_the_last_digest(tmp_path, monkeypatch)

    async def fail(*_):
        raise error

    monkeypatch.setattr(recovery.Recovery, "_pack", fail)
    async with local_server(data_dir=tmp_path / "killed") as http:
        _, page = await http.call("GET", "/v1/results")
        replay = await download(http, room.id)
    assert page["results"] == [{**expected["results"][0], "digest": None}]
    assert verify(replay).verified_ticks == replay.ticks
    assert list((tmp_path / "killed").glob("set-aside/*")) == []
