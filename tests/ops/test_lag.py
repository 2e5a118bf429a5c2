"""Tests `tickwood lag`, the proxy that delays a server's traffic."""

import asyncio
import contextlib
import json
import socket
import subprocess

import msgpack
import pytest
from aiohttp import WSMsgType
from typer.testing import CliRunner

from net import Client
from ops.cli import app
from ops.lag import delay
from ops.lag.delay import Latency, relay
from ops.lag.proxy import lag_proxy
from ops.lag.seat_urls import SeatUrls
from support.serving import TICKWOOD, eventually, http_to, local_server, next_frame

KEY = "k" * 32


@contextlib.asynccontextmanager
async def lagged(server, delay_ms=0, jitter_ms=0, key=None):
    latency = Latency(delay_ms, jitter_ms, seed=1)
    async with lag_proxy(server.url, latency) as url, http_to(url, key=key) as http:
        yield http


def test_a_round_trip_is_the_delay_give_or_take_the_jitter():
    latency = Latency(150, 30, seed=1)
    trips = [1000 * (latency.one_way_s() + latency.one_way_s()) for _ in range(2000)]
    assert 120 <= min(trips) < 125
    assert 175 < max(trips) <= 180
    assert sum(trips) / len(trips) == pytest.approx(150, abs=1)


async def test_messages_keep_their_order_and_a_stalled_receiver_holds_up_the_sender():
    size, taken, delivered, is_reading = delay.MAX_HELD_BYTES // 8, [], [], asyncio.Event()

    async def source():
        for number in range(40):
            taken.append(number)
            yield number, size

    async def deliver(number):
        await is_reading.wait()
        delivered.append(number)

    task = asyncio.create_task(relay(source(), deliver, Latency(10, 20, seed=1).one_way_s))
    await eventually(lambda: taken)
    assert len(taken) == 8
    is_reading.set()
    await task
    assert delivered == list(range(40))


async def test_a_client_plays_through_the_proxy_with_the_delay():
    async with local_server() as server, lagged(server, 80, 20) as proxy:
        seat = await proxy.seat(await proxy.match())
        assert seat["url"] == f"ws{proxy.url[4:]}/play/{seat['match']}"
        async with Client(seat["url"], seat["token"], cues="none") as client:
            assert await client.ping() >= 0.058
            for x in range(20):
                last = await client.move((x, 0))
            assert await client.settle(10)
            assert client.view.seq == last
        token = {"Authorization": f"Bearer {seat['token']}"}
        status, content = await proxy.call("GET", f"/play/{seat['match']}/content", headers=token)
        assert (status, content["level"]["id"]) == (200, "duel")
        async with proxy.session.get(
            f"{proxy.url}/play/{seat['match']}/bundle", headers=token
        ) as answer:
            assert len(await answer.read()) == answer.content_length > 1000


async def test_a_player_stays_behind_the_proxy_when_the_match_moves(tmp_path):
    async with (
        local_server(api_key=KEY, data_dir=tmp_path / "a") as first,
        local_server(api_key=KEY, data_dir=tmp_path / "b") as second,
        lagged(first, 40, key=KEY) as proxy,
    ):
        seat = await proxy.seat(await proxy.match())
        async with Client(seat["url"], seat["token"], cues="none") as client:
            path = f"/v1/matches/{seat['match']}/transfer"
            assert (await first.call("POST", path, {"to": second.url}))[0] == 200
            moved = await client.wait_for("redirected")
            assert moved["url"].startswith(f"ws{proxy.url[4:]}/via/")
            await client.stop()
            assert await client.settle(10)
            assert await client.ping() >= 0.038
        async with http_to(proxy.url, key=seat["token"]) as player:
            _, answer = await player.call("GET", f"/play/{seat['match']}/content")
            assert answer["error"]["url"] == moved["url"]
            via = moved["url"].removeprefix(f"ws{proxy.url[4:]}")
            assert (await player.call("GET", f"{via}/content"))[0] == 200
            assert (await player.call("GET", "/via/0/play/x/content"))[0] == 404


def test_fallback_urls_lead_through_the_proxy_too():
    urls, other = SeatUrls("http://127.0.0.1:7777"), "ws://127.0.0.1:7778/play/m"
    seat = {"url": "ws://127.0.0.1:7777/play/m", "token": "t", "fallback_urls": [other]}
    [fallback] = json.loads(urls.rewrite_json(json.dumps(seat).encode(), "proxy"))["fallback_urls"]
    name = fallback.removeprefix("ws://proxy/via/").removesuffix("/play/m")
    assert urls.other_server(name) == "http://127.0.0.1:7778"
    frame = {"t": "tick", "tick": 3, "r": [[5, 1, 0.5]], "fallback_urls": [other]}
    rewritten = urls.rewrite_frame(msgpack.packb(frame, use_single_float=True), "proxy")
    assert msgpack.unpackb(rewritten) == {**frame, "fallback_urls": [fallback]}


async def test_the_proxy_checks_host_and_origin_as_a_server_does():
    async with local_server() as server, lagged(server) as proxy:
        seat = await proxy.seat(await proxy.match())
        for headers, status in [
            ({"Origin": proxy.url}, 200),
            ({"Origin": "http://localhost:5173"}, 403),
            ({"Origin": "http://game.example"}, 403),
            ({"Host": "game.example"}, 403),
        ]:
            assert (await proxy.call("GET", "/v1/matches", headers=headers))[0] == status
        async with proxy.session.ws_connect(seat["url"], origin="http://localhost:5173") as page:
            await page.send_bytes(msgpack.packb({"t": "hello", "token": "wrong"}))
            assert (await next_frame(page))["reason"] == "bad_token"
            assert await next_frame(page) == 4002


async def test_each_side_hears_that_the_other_has_gone():
    async with contextlib.AsyncExitStack() as stack:
        async with local_server() as server:
            proxy = await stack.enter_async_context(lagged(server, 20))
            seat = await proxy.seat(await proxy.match())
            [reservation] = server.lobby.rooms[seat["match"]].reservations.players.values()
            leaving = await proxy.socket(seat)
            await leaving.send_bytes(msgpack.packb({"t": "stop", "seq": 7}))
            await leaving.close()
            await eventually(lambda: reservation.feed is None and reservation.seat.last_seq == 7)
            staying = await proxy.socket(seat)
        # Not `close_code`, which aiohttp makes 1006 if it reads the close after the socket's end.
        while (message := await staying.receive(10)).type is WSMsgType.BINARY:
            pass
        assert message.type is WSMsgType.CLOSE
        assert message.data in (1001, 1012)
        status, answer = await proxy.call("GET", "/healthz")
        assert (status, answer["error"]["code"]) == (502, "unreachable")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ftp://127.0.0.1"], "cannot use that URL"),
        (["127.0.0.1:{port}", "--delay-ms", "nan"], "--delay-ms is nan"),
        (["127.0.0.1:{port}", "--jitter-ms", "-1"], "--jitter-ms is -1"),
        (["127.0.0.1:{port}", "--port", "{port}"], "the server's own port"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        filled = [each.format(port=taken.getsockname()[1]) for each in arguments]
        assert message in str(CliRunner().invoke(app, ["lag", *filled]).exception)


@pytest.mark.slow
async def test_the_command_announces_its_address_and_refuses_a_taken_port():
    async with local_server() as server:
        command = [*TICKWOOD, "lag", server.url, "--delay-ms", "60", "--jitter-ms", "10"]
        process = await asyncio.create_subprocess_exec(*command, stdout=subprocess.PIPE)
        try:
            url = json.loads(await process.stdout.readline())["url"]
            async with await Client.join(url, level="duel", cues="none") as client:
                assert await client.ping() >= 0.048
            second = await asyncio.create_subprocess_exec(
                *command, "--port", url.rpartition(":")[2], stderr=subprocess.PIPE
            )
            assert b"cannot listen on" in (await second.communicate())[1]
        finally:
            process.kill()
            await process.wait()
