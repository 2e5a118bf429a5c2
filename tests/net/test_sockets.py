"""The websocket's own limits, over real sockets."""

import asyncio
import gc
from urllib.parse import urlsplit

import aiohttp
import msgpack
import pytest

from content.compiler import gc_paused
from net.http.admission import Connection
from net.http.handshake import UpgradeResponse
from net.http.websocket_connection import SocketLink
from ops.serving.server import Server
from ops.settings import Settings
from support.serving import (
    NEVER_BUSY,
    Http,
    arena,
    arena_bundle,
    eventually,
    http_to,
    local_server,
    next_frame,
)


async def test_a_socket_that_opens_while_the_server_stops_is_closed_too():
    server = Server(arena(), Settings(port=0, max_load=NEVER_BUSY), arena_bundle())
    try:
        async with http_to(await server.start(), server.lobby) as http:
            seat = await http.seat(await http.match())
            await server._api.shut_down()
            late = await http.session.ws_connect(seat["url"])
            assert await next_frame(late) == 1001
    finally:
        await server.stop()


async def test_a_socket_that_says_no_hello_is_closed():
    async with local_server(hello_timeout_s=0.1) as http:
        seat = await http.seat(await http.match())
        greeted = await http.socket(seat)
        silent = await http.session.ws_connect(seat["url"])
        assert (await next_frame(silent))["reason"] == "hello_timeout"
        assert await next_frame(silent) == 4000
        await greeted.send_bytes(msgpack.packb({"t": "ping", "seq": 9}))
        pong = await next_frame(greeted)
        assert (pong["t"], pong["seq"]) == ("pong", 9)
        assert pong["tick"] > 0


@pytest.mark.parametrize("size", [4097, 60_000])
async def test_a_large_frame_closes_only_its_sender(size):
    async with local_server() as http:
        match = await http.match()
        ann, bo = [await http.socket(await http.seat(match)) for _ in range(2)]
        await ann.send_bytes(bytes(size))
        refusal = await next_frame(ann)
        assert refusal["reason"] == "frame_too_large"
        assert "the most is 4096" in refusal["message"]
        assert await next_frame(ann) == 1009
        assert (await http.metrics())["tickwood_errors_total", "frame_too_large"] == 1
        await bo.send_bytes(bytes(4096))
        assert (await next_frame(bo))["reason"] == "bad_frame"
        await eventually(lambda: http.lobby.totals().clients == 1)


async def test_websocket_pings_are_answered_and_count_toward_the_rate():
    async with local_server(max_frames_per_s=10) as http:
        seat = await http.seat(await http.match())
        socket = await http.session.ws_connect(seat["url"], autoping=False)
        for _ in range(40):
            await socket.ping(b"x")
        kinds = [message.type async for message in socket]
        assert 10 <= kinds.count(aiohttp.WSMsgType.PONG) < 20
        assert socket.close_code == 4005


async def test_connections_are_capped():
    async with local_server(max_connections=1) as http:
        seat = await http.seat(await http.match())
        socket = await http.socket(seat)
        with pytest.raises(aiohttp.WSServerHandshakeError) as refusal:
            await http.socket(seat)
        assert refusal.value.status == 503
        await socket.close()
        await eventually(lambda: http.lobby.totals().clients == 0)
        await http.socket(seat)


async def test_frames_of_every_length_class_arrive_whole():
    async with local_server() as http:
        match = await http.match()
        socket = await http.socket(await http.seat(match))
        link = http.lobby.rooms[match].feeds[0].link
        assert isinstance(link, SocketLink)
        for size in (*range(108, 120), *range(65_515, 65_530)):
            link.send(msgpack.packb({"t": "pad", "x": bytes(size)}))
            assert len((await next_frame(socket))["x"]) == size


async def test_bytes_that_never_make_a_message_are_read_no_faster_than_messages_could_be():
    async with local_server(max_frames_per_s=16) as http:
        match = await http.match()
        seat = await http.seat(match)
        bo = await http.socket(await http.seat(match))
        ann = await http.socket(seat)
        loop = asyncio.get_running_loop()
        began = loop.time()
        ping = msgpack.packb({"t": "ping"})
        empty_fragment = b"\x00\x80" + bytes(4)
        for _ in range(2):
            message = b"\x02\x80" + bytes(4) + empty_fragment * 8192
            message += bytes([0x80, 0x80 | len(ping)]) + bytes(4) + ping
            ann._writer.transport.write(message)
            assert (await next_frame(ann))["t"] == "pong"
        await bo.send_bytes(ping)
        assert (await next_frame(bo))["t"] == "pong"
        await ann.send_bytes(ping)
        assert (await next_frame(ann))["t"] == "pong"
        # 96 KiB at 64 KiB a second, of which the first 64 are free. A slow machine only adds time.
        assert loop.time() - began >= 0.49


async def test_a_frame_that_breaks_the_websocket_protocol_closes_only_its_sender():
    async with local_server() as http:
        match = await http.match()
        ann, bo = [await http.socket(await http.seat(match)) for _ in range(2)]
        ann._writer.transport.write(b"\x82\x01x")  # with no mask
        assert "RFC 6455" in (await next_frame(ann))["message"]
        assert await next_frame(ann) == 1002
        assert (await http.metrics())["tickwood_errors_total", "bad_frame"] == 1
        await bo.send_bytes(msgpack.packb({"t": "ping"}))
        assert (await next_frame(bo))["t"] == "pong"
        assert http.lobby.totals().clients == 1


async def test_a_clients_close_is_answered_and_frees_its_connection():
    async with local_server() as http:
        socket = await http.socket(await http.seat(await http.match()))
        await socket.close()
        assert socket.close_code == 1000
        assert http.lobby.totals().clients == 0


@pytest.mark.parametrize("early_bytes", [10, 1000])
async def test_a_hello_that_is_sent_with_the_upgrade_request_is_read(early_bytes):
    async with local_server() as http:
        seat = await http.seat(await http.match())
        url = urlsplit(seat["url"])
        request = (
            f"GET {url.path} HTTP/1.1\r\nHost: {url.netloc}\r\nConnection: Upgrade\r\n"
            "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
            f"Sec-WebSocket-Key: {'A' * 22}==\r\n\r\n"
        )
        hello = msgpack.packb({"t": "hello", "token": seat["token"]})
        frame = bytes([0x82, 0x80 | len(hello)]) + bytes(4) + hello
        reader, writer = await asyncio.open_connection(url.hostname, url.port)
        writer.write(request.encode() + frame[:early_bytes])
        assert b" 101 " in await reader.readuntil(b"\r\n\r\n")
        writer.write(frame[early_bytes:])
        await asyncio.wait_for(reader.readuntil(b"\xa1t\xa8snapshot"), 10)
        writer.close()


async def test_a_closed_connection_is_freed_without_a_collection():
    def handshakes():
        return sum(
            issubclass(type(each), (UpgradeResponse, Connection)) for each in gc.get_objects()
        )

    async with local_server() as http:
        seat = await http.seat(await http.match())
        gc.collect()
        with gc_paused():
            before = handshakes()
            other = aiohttp.ClientSession()
            socket = await Http(other, http.url).socket(seat)
            assert handshakes() == before + 1  # the request went at the upgrade
            await socket.close()
            await other.close()
            await eventually(lambda: handshakes() == before)
