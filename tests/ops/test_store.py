"""Servers that share a store: takeover, the directory, results, transfers and draining."""

import asyncio
import io
import math

import msgpack
import pytest

from net import Client
from ops.recording.replay import Replay
from support.recording import orders_in
from support.serving import next_frame, until
from support.stores import (
    Backend,
    confirmed_move,
    member,
    members,
    owners,
    player,
    small_pack,
    until_all_ready,
)
from support.transfers import end_and_verify, server_for, skirmish, transfer, web_server

pytestmark = pytest.mark.cluster


async def hello_at(http, seat, token=None):
    socket = await http.session.ws_connect(f"{http.url}/play/{seat['match']}")
    await socket.send_bytes(msgpack.packb({"t": "hello", "token": token or seat["token"]}))
    return await next_frame(socket)


async def code_of(http, method, path, body=None):
    status, answer = await http.call(method, path, body)
    return status, answer["error"]["code"]


async def test_a_cut_off_servers_matches_spread_and_their_players_follow(store):
    async with members(store, 3, snapshot_every_s=0.2) as servers:
        a, b, c = servers
        matches = [await a.match() for _ in range(4)]
        seat = await a.seat(matches[0])
        others = {f"{each.url.replace('http', 'ws')}/play/{matches[0]}" for each in (b, c)}
        assert set(seat["fallback_urls"]) == others
        # A client that was given no list has one from its snapshot.
        async with Client(seat["url"], seat["token"], cues="none") as client:
            await confirmed_move(client)
            await until(lambda: store.client.llen(f"tickwood:segments:{matches[0]}"))
            a.link.cut()
            creating = asyncio.create_task(code_of(a, "POST", "/v1/matches", {"level": "duel"}))
            last = await confirmed_move(client)
            assert (await client.wait_for("redirected"))["url"] in others
            await until(lambda: all(owners(servers, each) for each in matches))
            assert [len(each.lobby.rooms) for each in servers] == [0, 2, 2]
            assert await creating == (503, "not_stored")
            assert await code_of(a, "GET", f"/v1/matches/{matches[0]}") == (503, "not_stored")
            assert (await hello_at(a, seat))["reason"] == "restarting"
            assert (await a.metrics())["tickwood_store_failing",] == 1
            a.link.mend()
            await until_all_ready(servers)
            assert not a.lobby.rooms
            (owner,) = owners(servers, matches[0])
            assert (await owner.metrics())["tickwood_takeovers_total",] >= 2
            assert (await end_and_verify(owner, matches[0]))[seat["unit"]] == [*range(last + 1)]
        await until(lambda: not store.client.keys(f"tickwood:[mjs]*:{matches[0]}"))


async def test_any_server_says_where_a_match_is(store):
    async with members(store, 2) as (a, b):
        body = {"level": "duel", "external_id": "x", "seats": [{"name": "Ann"}]}
        answers = await asyncio.gather(*(each.call("POST", "/v1/matches", body) for each in (a, b)))
        if answers[0][0] != 201:
            a, b, answers = b, a, answers[::-1]
        match = answers[0][1]["id"]
        seat = {**answers[0][1]["seats"][0], "match": match}
        path = f"/v1/matches/{match}"
        moved = {"code": "match_moved", "match": match, "to": a.url, "url": seat["url"]}
        for status, answer in (
            answers[1],
            await b.call("POST", "/v1/matches", body),
            await b.call("GET", path),
            await b.call("POST", f"{path}/seats", {"name": "Bob"}),
        ):
            assert (status, answer["error"].items() >= moved.items()) == (409, True)
        assert not b.lobby.rooms
        assert len(seat["fallback_urls"]) == 1
        assert await hello_at(b, seat) == {"t": "redirect", "url": seat["url"]}
        _, answer = await b.call("GET", f"/play/{match}/content")
        assert (answer["error"]["url"], "to" in answer["error"]) == (seat["url"], False)
        assert await code_of(b, "GET", "/v1/matches/nothing") == (404, "unknown_match")
        assert (await hello_at(b, {**seat, "match": "nothing"}))["reason"] == "unknown_match"

        await end_and_verify(a, match)
        for method, route, sent in (("GET", path, None), ("POST", "/v1/matches", body)):
            status, answer = await b.call(method, route, sent)
            assert (status, answer["id"], answer["state"]) == (200, match, "ended")
        assert await code_of(b, "POST", f"{path}/pause") == (409, "match_ended")
        assert (await b.call("GET", f"{path}/replay"))[1]["error"]["to"] == a.url
        assert (await hello_at(b, seat))["t"] == "end"
        assert (await hello_at(b, seat, "another"))["reason"] == "bad_token"


async def test_a_result_waits_in_the_store_for_whichever_server_can_deliver_it(store, tmp_path):
    backend = Backend()
    backend.is_up = False
    async with web_server(backend.handle) as url:
        async with member(store, result_url=url, max_results=1, data_dir=tmp_path / "a") as a:
            matches = [await a.match(external_id=f"x{number}") for number in range(3)]
            for match in matches:
                await a.call("DELETE", f"/v1/matches/{match}")
        async with member(store, result_url=url, max_results=1, data_dir=tmp_path / "b") as b:
            _, page = await b.call("GET", "/v1/results?limit=2")
            _, rest = await b.call("GET", f"/v1/results?after={page['next']}")
            assert [each["id"] for each in page["results"] + rest["results"]] == matches
            _, found = await b.call("GET", "/v1/results?external_id=x2")
            assert found["results"] == rest["results"]
            backend.is_up = True
            await until(lambda: store.client.zcard("tickwood:results") == 1)
        assert sorted(each["id"] for each in backend.results) == sorted(matches)
        assert (tmp_path / "a/result-secret").read_text() == (
            tmp_path / "b/result-secret"
        ).read_text()
        # The first server's copies say that all three are owed, and must not bring them back.
        async with member(store, result_url=url, data_dir=tmp_path / "a") as a:
            assert (await a.call("GET", "/v1/results"))[1]["results"] == rest["results"]
        assert len(backend.results) == 3


@pytest.mark.slow
async def test_a_transfer_and_a_drain_move_only_the_lease(store):
    async with member(store, api_key="k") as a, member(store, skirmish(), api_key="k") as b:
        match = await a.match()
        seat = await a.seat(match)
        async with player(seat) as client:
            await confirmed_move(client)
            status, answer = await transfer(a, match, a.url)
            assert (status, answer["error"]["cause"]) == (424, "already_here")
            status, answer = await transfer(a, match, b.url)
            assert (status, answer["committed"], owners([a, b], match)) == (200, True, [b])
            assert await transfer(a, match, b.url) == (status, answer)
            assert (await client.wait_for("redirected"))["url"] == answer["url"]
            await confirmed_move(client)
            await b.server.drain(asyncio.Event())
            last = await confirmed_move(client)
            assert owners([a, b], match) == [a]
            assert (await a.metrics())["tickwood_transfer_sent_bytes_total",] == 0
            assert (await end_and_verify(a, match))[seat["unit"]] == [*range(last + 1)]


@pytest.mark.slow
async def test_a_match_is_transferred_into_the_fleet_and_out_of_it(store):
    async with members(store, 2) as (a, b), server_for(small_pack()) as outside:
        match = await outside.match(external_id="x")
        seat = await outside.seat(match)
        assert "fallback_urls" not in seat
        async with Client(seat["url"], seat["token"], cues="none") as client:
            for source, target in ((outside, a), (a, outside), (outside, b), (b, outside)):
                await confirmed_move(client)
                status, answer = await transfer(source, match, target.url)
                assert (status, answer["committed"]) == (200, True)
                last = await confirmed_move(client)
                assert owners([a, b, outside], match) == [target]
                for each in {a, b} - {target}:
                    _, answer = await each.call(
                        "POST", "/v1/matches", {"level": "duel", "external_id": "x"}
                    )
                    assert answer["error"]["to"] == target.url
            assert (await end_and_verify(outside, match))[seat["unit"]] == [*range(last + 1)]
        assert not store.client.keys("tickwood:journal:*")
        await a.match(external_id="y")
        _, answer = await transfer(outside, await outside.match(external_id="y"), b.url)
        assert answer["error"]["cause"] == "external_id_conflict"


@pytest.mark.slow
async def test_a_match_waits_for_a_server_with_room_and_clients_hear_of_new_servers(store):
    async with member(store) as a:
        match = await a.match()
        seat = await a.seat(match)
        assert seat["fallback_urls"] == []
        async with player(seat) as client, member(store, max_matches=1) as b:
            own = await b.match()
            await until(lambda: client._connection.fallback_urls)
            a.link.cut()
            await until(lambda: store.client.zcard("tickwood:orphans"))
            assert await code_of(b, "GET", f"/v1/matches/{match}") == (409, "match_moving")
            assert (await b.metrics())["tickwood_store_orphaned_matches",] == 1
            await b.call("DELETE", f"/v1/matches/{own}")
            await confirmed_move(client)
            assert owners([a, b], match) == [b]


class _Replays(dict):
    failures = 1

    async def put(self, match_id, read):
        self.failures -= 1
        if self.failures >= 0:
            raise OSError("it is down")
        self[match_id] = await read()

    async def get(self, match_id):
        return io.BytesIO(self[match_id]) if match_id in self else None


@pytest.mark.slow
async def test_a_journal_that_waits_for_the_replay_store_keeps_no_match_from_a_server(store):
    async with member(store) as a, member(store, max_matches=1) as b:
        for each in (a, b):
            each.lobby.recorder.storage.replay_store = _Replays()
            each.lobby.recorder.storage.replay_store.failures = math.inf
        ended, own = await a.match(), await b.match()
        await a.call("DELETE", f"/v1/matches/{ended}")
        await b.server.transfers.member.refresh()
        a.link.cut()
        await until(lambda: store.client.zcard("tickwood:orphans"))
        assert await code_of(b, "GET", f"/v1/matches/{ended}/replay") == (409, "match_moving")
        await b.call("DELETE", f"/v1/matches/{own}")
        await until(lambda: ended in b.lobby.ended and not b.lobby.unconfirmed_ends)
        async with b.session.get(f"{b.url}/v1/matches/{ended}/replay") as response:
            assert response.status == 200
        a.link.mend()
        await until(lambda: ended not in a.lobby.ended)  # it has heard that its leases ran out
        await until_all_ready([a])
        status, answer = await transfer(a, await a.match(), b.url)
        assert status == 200, answer


async def test_a_journal_stays_in_the_store_until_the_replay_store_has_its_replay(store):
    async with members(store, 2) as (a, b):
        replays = a.lobby.recorder.storage.replay_store = _Replays()
        b.lobby.recorder.storage.replay_store = replays
        match = await a.match()
        seat = await a.seat(match)
        async with player(seat) as client:
            await confirmed_move(client)
        await a.call("DELETE", f"/v1/matches/{match}")
        await until(lambda: not store.client.exists(f"tickwood:match:{match}"))
        assert orders_in(Replay(io.BytesIO(replays[match])), seat["unit"]) == [0]
        async with b.session.get(f"{b.url}/v1/matches/{match}/replay") as response:
            assert await response.read() == replays[match]
