"""Deaths and mistakes at the worst moment, none of which may lose a match or double it."""

import asyncio
import json
import math
import shutil
from pathlib import Path

import msgpack
import pytest

from net import Client
from net.rooms import lobby
from ops.recording import crash_trial, encoder
from ops.recording.disk import Disk
from ops.recording.entries import read_commands
from ops.recording.folder import FolderError
from ops.serving.server import StartError
from ops.store import takeover
from ops.store.membership import Membership, enter_fleet
from sim import Match
from support.serving import next_frame, until
from support.stores import (
    Backend,
    confirmed_move,
    member,
    members,
    owners,
    player,
    small_pack,
)
from support.transfers import end_and_verify, proxy_to, server_for, transfer, web_server

pytestmark = pytest.mark.cluster


def stored_result(store, match):
    text = store.client.hget(f"tickwood:result:{match}", "json")
    return text and json.loads(text)


async def test_the_fleet_commits_a_transfer_out_of_it_whose_source_has_died(store):
    async with (
        member(store) as survivor,
        server_for(small_pack(), api_key="theirs") as outside,
        proxy_to(outside.url) as proxy,
    ):
        proxy.lost.add("commit")
        async with member(store, transfer_timeout_s=0.5) as source:
            match = await source.match()
            seat = await source.seat(match)
            async with player(seat) as client:
                await confirmed_move(client)
            await until(lambda: _has_left(source, match, proxy.url))
        assert not source.server.folder.path.exists()
        assert not outside.lobby.rooms
        proxy.lost.clear()
        await until(lambda: not store.client.exists("tickwood:uncommitted"))
        assert owners([survivor, outside], match) == [outside]
        assert not store.client.hexists(f"tickwood:match:{match}", "note")  # which has the key
        assert (await survivor.call("GET", f"/v1/matches/{match}"))[1]["error"]["to"] == proxy.url
        assert (await end_and_verify(outside, match))[seat["unit"]] == [0]


async def _has_left(source, match, to):
    """Try a transfer, whose short timeout a busy machine may miss."""
    return (await transfer(source, match, to, key="theirs"))[0] == 202


def _fail_once(monkeypatch, owner, name, then=lambda: None):
    original = getattr(owner, name)

    def fail(*_):
        monkeypatch.setattr(owner, name, original)
        then()
        raise RuntimeError("planted")

    monkeypatch.setattr(owner, name, fail)


@pytest.mark.interpreted
async def test_an_order_in_a_gap_is_confirmed_only_by_the_store(store, monkeypatch):
    async with members(store, 2) as (a, b):
        match = await a.match()
        journal = a.lobby.rooms[match].recording
        async with player(await a.seat(match)) as client:
            _fail_once(monkeypatch, encoder, "fingerprint")
            await confirmed_move(client)
            assert journal.fault is None
            _fail_once(monkeypatch, encoder, "fingerprint", then=a.link.cut)
            await until(lambda: journal._gaps == 2)
            await confirmed_move(client)
            assert owners([a, b], match) == [b]
            # A match that cannot be recorded again ends, and its player is told.
            _fail_once(monkeypatch, Match, "snapshot")
            _fail_once(monkeypatch, encoder, "fingerprint")
            await client.wait_for("match_ended")
        assert stored_result(store, match)["error"] == "the server cannot record this match"


async def test_a_match_that_is_dropped_before_its_last_digest_keeps_its_result(store, monkeypatch):
    monkeypatch.setattr(lobby, "last_digest", lambda _: asyncio.Future())
    async with members(store, 2) as (a, _):
        match = await a.match()
        room, recorder = a.lobby.rooms[match], a.lobby.recorder
        async with player(await a.seat(match)) as client:
            await confirmed_move(client)
            writer = room.recording.writer
            room.end("deleted")
            result = {**a.lobby.unconfirmed_ends[match], "digest": room.match.digest()}
            await until(lambda: writer.is_drained)
            recorder.release(recorder.storage.lease_of(match), "planted")
            await client.wait_for("match_ended")
        assert stored_result(store, match).items() >= result.items()


async def test_a_copy_that_the_disk_would_not_delete_is_deleted_later(store, monkeypatch):
    delete, refused = Disk.delete, set()

    def refuse_once(disk, path):
        if path.suffix == ".copy" and path not in refused:
            refused.add(path)
            raise OSError("planted")
        delete(disk, path)

    monkeypatch.setattr(Disk, "delete", refuse_once)
    async with member(store) as http:
        match, journals = await http.match(), http.server.folder.journals
        await until(lambda: list(journals.iterdir()))
        await end_and_verify(http, match)
        await until(lambda: refused and not list(journals.iterdir()))


class _DownBucket:
    async def put(self, match_id, read):
        raise OSError("it is down")


async def test_a_server_without_a_result_url_leaves_results_owed(store):
    backend = Backend()
    backend.is_up = False
    async with web_server(backend.handle) as url, member(store) as b:
        async with member(store, result_url=url) as a:
            a.lobby.recorder.storage.replay_store = _DownBucket()
            ended, running = await a.match(), await a.match()
            await a.call("DELETE", f"/v1/matches/{ended}")
        await until(lambda: ended in b.lobby.ended and running in b.lobby.rooms)
        await end_and_verify(b, running)
        await until(lambda: b.server.results._store.undelivered_count == 2)
        backend.is_up = True
        async with member(store, result_url=url):
            await until(lambda: {each["id"] for each in backend.results} == {ended, running})


async def _answer_to_hello(http, seat):
    async with http.session.ws_connect(f"{http.url}/play/{seat['match']}") as socket:
        await socket.send_bytes(msgpack.packb({"t": "hello", "token": seat["token"]}))
        return (await next_frame(socket))["t"]


async def test_a_result_is_put_back_whole_though_its_server_is_late(store):
    async with members(store, 2) as (a, b):
        match = await a.match()
        seat = await a.seat(match)
        store.client.save()  # in which the match runs
        await end_and_verify(a, match)
        await until(lambda: b.server.results._store.page(0, 1))
        await until(lambda: not store.client.exists(f"tickwood:match:{match}"))
        result = stored_result(store, match)
        a.link.cut()
        store.kill()
        await asyncio.to_thread(store.start)
        await until(lambda: store.client.hexists(f"tickwood:result:{match}", "token_hashes"))
        assert not store.client.exists(f"tickwood:match:{match}")
        assert stored_result(store, match) == result
        await until(lambda: b.lobby.refusal() is None)
        assert await _answer_to_hello(b, seat) == "end"
        a.link.mend()
        await until(lambda: store.client.hexists(f"tickwood:result:{match}", "api"))
        assert (await b.call("GET", f"/v1/matches/{match}/replay"))[1]["error"]["to"] == a.url


async def test_an_imported_result_comes_with_its_tokens_and_its_replay(store, tmp_path):
    async with server_for(small_pack(), data_dir=tmp_path / "data") as http:
        match = await http.match()
        seat = await http.seat(match)
        await end_and_verify(http, match)
    async with member(store, data_dir=tmp_path / "data") as a, member(store) as b:
        await until(lambda: store.client.hexists(f"tickwood:result:{match}", "api"))
        assert await _answer_to_hello(b, seat) == "end"
        assert (await b.call("GET", f"/v1/matches/{match}/replay"))[1]["error"]["to"] == a.url


@pytest.mark.interpreted
async def test_a_match_that_kills_its_server_on_an_order_is_set_aside(store, monkeypatch):
    step, killed = Match.step, []

    def die_on_a_stop(match, commands):
        if any(each.kind == "stop" for each in commands):
            (victim,) = (each for each in servers if match in _matches_of(each))
            victim.link.cut()
            killed.append(victim)
        return step(match, commands)

    async def is_fatal(suspect, saved, bundle):
        ticks = read_commands(suspect.commands, saved.last_segment.end, suspect.tick + 1)
        return any(each.kind == "stop" for _, commands in ticks for each in commands)

    monkeypatch.setattr(takeover, "WATCH_S", math.inf)  # a busy machine's client may come late
    monkeypatch.setattr(crash_trial, "is_fatal", is_fatal)
    async with members(store, 3) as servers:
        match = await servers[0].match()
        seat = await servers[0].seat(match)
        monkeypatch.setattr(Match, "step", die_on_a_stop)
        async with Client(seat["url"], seat["token"], cues="none") as client:
            await client.stop()
            await until(lambda: stored_result(store, match))
        assert (stored_result(store, match)["reason"], len(killed)) == ("lost", 2)


def _matches_of(http):
    return [room.match for room in http.lobby.rooms.values()]


async def test_a_data_folder_takes_its_matches_to_no_other_store(store, tmp_path):
    folder = tmp_path / "data"
    async with member(store, data_dir=folder) as http:
        match = await http.match()
    copies = list(folder.glob("journals/*"))
    other = {"data_dir": folder, "store": f"{store.url.removesuffix('/0')}/1"}
    with pytest.raises(StartError, match="has matches of another store"):
        async with member(store, **other):
            pass
    assert list(folder.glob("journals/*")) == copies
    (folder / "store").unlink()
    async with member(store, **other) as http:
        assert list(http.lobby.rooms) == [match]


def test_a_folders_record_of_its_store_keeps_its_format(tmp_path):
    (tmp_path / "journals").mkdir()
    (tmp_path / "journals/match.7.copy").touch()
    shutil.copy(Path(__file__).parents[1] / "samples/membership_format_1.json", tmp_path / "store")
    for url, born in (("redis://two", 6), ("redis://one/1", 6), ("redis://one", 4)):
        with pytest.raises(FolderError, match="last seen at one:6379/0"):
            enter_fleet(tmp_path, Membership.of(url, born))
    enter_fleet(tmp_path, Membership.of("redis://:s3cr@one", 6))  # emptied
    enter_fleet(tmp_path, Membership.of("redis://:s3cr@two", 6))  # moved
    assert (tmp_path / "store").read_text() == '{"format":1,"address":"two:6379/0","born":6}'
