"""Relays HTTP requests and websockets to a server, with a delay each way."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import AsyncIterator
from typing import Any

import aiohttp
from aiohttp import WSCloseCode, WSMessage, WSMsgType, web
from yarl import URL

from net.http.forwarding import forwarded_headers
from net.http.middleware import json_refusals, local_only
from net.rooms.errors import RefusedError
from ops.lag.delay import Latency, relay
from ops.lag.seat_urls import SeatUrls

HOST = "127.0.0.1"

_CONNECT_TIMEOUT_S = 10.0
_MAX_MESSAGE_BYTES = 64 << 20
_MAX_REWRITTEN_BYTES = 1 << 20  # an answer with seats is far smaller
# The proxy has checked `Host` and `Origin` itself, and must be able to read the answer.
_NOT_FORWARDED = ("Host", "Origin", "Expect", "Accept-Encoding")
_RELAYED_TYPES = (WSMsgType.BINARY, WSMsgType.TEXT, WSMsgType.PING, WSMsgType.PONG)

_Socket = web.WebSocketResponse | aiohttp.ClientWebSocketResponse


class _Proxy:
    """Handles every request that comes to the proxy."""

    def __init__(self, server: str, latency: Latency, http: aiohttp.ClientSession) -> None:
        self._seat_urls = SeatUrls(server)
        self._latency = latency
        self._http = http

    def routes(self) -> list[web.RouteDef]:
        # The players' routes are named, since `local_only` opens those to a game's own page.
        paths = [
            f"{via}/play/{{id}}{download}"
            for via in ("", "/via/{server}")
            for download in ("", "/content", "/bundle")
        ]
        return [web.route("*", path, self._forward) for path in (*paths, "/{path:.*}")]

    async def _forward(self, request: web.Request) -> web.StreamResponse:
        server, path = self._seat_urls.server, request.rel_url.raw_path_qs
        if "server" in request.match_info:
            server = self._seat_urls.other_server(request.match_info["server"])
            path = "/" + path.split("/", 3)[3]
        url = URL(server + path, encoded=True)
        await asyncio.sleep(self._latency.one_way_s())
        try:
            if web.WebSocketResponse().can_prepare(request):
                return await self._forward_socket(request, url)
            return await self._forward_request(request, url)
        except (aiohttp.ClientError, OSError) as error:
            message = f"the lag proxy cannot reach {server}: {str(error) or 'no answer in time'}"
            raise RefusedError(502, "unreachable", message) from None

    async def _forward_request(self, request: web.Request, url: URL) -> web.StreamResponse:
        async with self._http.request(
            request.method,
            url,
            headers=forwarded_headers(request.headers, *_NOT_FORWARDED),
            data=request.content if request.body_exists else None,
            allow_redirects=False,
        ) as answer:
            size = answer.content_length or 0
            is_json = answer.content_type == "application/json" and request.method != "HEAD"
            if not (is_json and 0 < size <= _MAX_REWRITTEN_BYTES):
                return await self._stream_answer(request, answer)
            body = self._seat_urls.rewrite_json(await answer.read(), request.host)
        await asyncio.sleep(self._latency.one_way_s())
        headers = forwarded_headers(answer.headers, "Content-Length")
        return web.Response(status=answer.status, headers=headers, body=body)

    async def _stream_answer(
        self, request: web.Request, answer: aiohttp.ClientResponse
    ) -> web.StreamResponse:
        headers = forwarded_headers(answer.headers)
        response = web.StreamResponse(status=answer.status, headers=headers)

        async def pieces() -> AsyncIterator[tuple[bytes, int]]:
            yield b"", 0  # stands for the headers
            with contextlib.suppress(aiohttp.ClientError, OSError):
                async for piece in answer.content.iter_any():
                    if request.transport is None:
                        return
                    yield piece, len(piece)

        async def write(piece: bytes) -> None:
            await (response.write(piece) if response.prepared else response.prepare(request))

        await relay(pieces(), write, self._latency.one_way_s)
        if answer.content.exception() is not None and request.transport is not None:
            request.transport.abort()  # the caller must not take a part for the whole
        return response

    async def _forward_socket(self, request: web.Request, url: URL) -> web.StreamResponse:
        key = [("Authorization", each) for each in request.headers.getall("Authorization", ())]
        try:
            server = await self._http.ws_connect(
                url, headers=key, autoping=False, max_msg_size=_MAX_MESSAGE_BYTES
            )
        except aiohttp.WSServerHandshakeError as error:
            status = error.status if error.status >= 400 else 502
            message = f"the server answered the websocket with status {error.status}"
            raise RefusedError(status, "not_websocket", message) from None
        client = web.WebSocketResponse(
            autoping=False, compress=False, max_msg_size=_MAX_MESSAGE_BYTES
        )
        async with server:
            await asyncio.sleep(self._latency.one_way_s())
            await client.prepare(request)
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._relay_socket(request, client, server))
                tasks.create_task(self._relay_socket(request, server, client))
        return client

    async def _relay_socket(self, request: web.Request, source: _Socket, sink: _Socket) -> None:
        """Relay one direction of a websocket, and then the way in which it ended."""
        is_to_client = isinstance(sink, web.WebSocketResponse)
        close_code: int | None = None

        async def messages() -> AsyncIterator[tuple[WSMessage, int]]:
            nonlocal close_code
            while (message := await source.receive()).type in _RELAYED_TYPES:
                yield message, len(message.data)
            if message.type is WSMsgType.CLOSE:
                close_code = message.data or WSCloseCode.OK

        async def send(message: WSMessage) -> None:
            data: Any = message.data
            if message.type is WSMsgType.TEXT:
                data = data.encode()
            elif message.type is WSMsgType.BINARY and is_to_client:
                data = self._seat_urls.rewrite_frame(data, request.host)
            await sink.send_frame(data, message.type)

        await relay(messages(), send, self._latency.one_way_s)
        if close_code is None and is_to_client and request.transport is not None:
            request.transport.close()  # a killed server sends no close frame
        else:
            await sink.close(code=close_code or WSCloseCode.GOING_AWAY)


@contextlib.asynccontextmanager
async def lag_proxy(server: str, latency: Latency, port: int = 0) -> AsyncIterator[str]:
    """Run a proxy to an HTTP address on loopback, and give the proxy's own address."""
    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0),  # each websocket keeps a connection
        timeout=aiohttp.ClientTimeout(connect=_CONNECT_TIMEOUT_S),
        cookie_jar=aiohttp.DummyCookieJar(),
        auto_decompress=False,
        skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
    ) as http:
        app = web.Application(middlewares=[json_refusals, local_only()])
        app.add_routes(_Proxy(server, latency, http).routes())
        runner = web.AppRunner(app, access_log=None, auto_decompress=False, shutdown_timeout=0.05)
        await runner.setup()
        try:
            await web.TCPSite(runner, HOST, port).start()
            yield f"http://{HOST}:{runner.addresses[0][1]}"
        finally:
            await runner.cleanup()
