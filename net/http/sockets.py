"""/play/{id}: the websocket, joined to a session."""

from __future__ import annotations

import asyncio
import struct

import structlog
from aiohttp import WSMsgType, web

from net.http.throttle import Throttle
from net.rooms.errors import RefusedError
from net.rooms.lobby import Lobby
from net.rooms.session import Session

CLOSE_GRACE_S = 2.0
"""How long a client has to read its last frames and answer the close."""

_DISCARD_PAUSE_S = 0.01
_BINARY = 0x82
_CLOSE = 0x88
_PONG = 0x8A
_SHORT_HEADS = [bytes([_BINARY, size]) for size in range(126)]


class SocketLink:
    """Writes whole frames straight to the transport, since aiohttp's own send must be awaited."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self.is_open = True
        self._transport = transport

    def send(self, frame: bytes) -> int:
        transport = self._transport
        if not self.is_open or transport.is_closing():
            return 0
        size = len(frame)
        if size < 126:
            head = _SHORT_HEADS[size]
        elif size < 65536:
            head = struct.pack("!BBH", _BINARY, 126, size)
        else:
            head = struct.pack("!BBQ", _BINARY, 127, size)
        transport.write(head + frame)
        # uvloop gathers a loop pass's writes, so this one may be counted although it need not wait.
        return transport.get_write_buffer_size() - size - len(head)

    def pong(self, data: bytes) -> None:
        """Not awaited either, so that a client which doesn't read is still read."""
        if not self._transport.is_closing():
            self._transport.write(bytes([_PONG, len(data)]) + data)

    def backlog(self) -> int:
        return 0 if self._transport.is_closing() else self._transport.get_write_buffer_size()

    def close(self, code: int) -> None:
        if self.is_open and not self._transport.is_closing():
            self._transport.write(struct.pack("!BBH", _CLOSE, 2, code))
        self.drop_soon()

    def drop_soon(self) -> None:
        """A transport that is merely closed waits for ever on a client that doesn't read."""
        if self.is_open:
            self.is_open = False
            asyncio.get_running_loop().call_later(CLOSE_GRACE_S, self._transport.abort)


class SocketRoutes:
    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby
        self._links: set[SocketLink] = set()

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/play/{id}", self._play, allow_head=False)]

    async def close_all(self, code: int) -> None:
        """Returns when every client has answered, or has had its time to."""
        for link in self._links:
            link.close(code)
        deadline = asyncio.get_running_loop().time() + CLOSE_GRACE_S
        while self._links and asyncio.get_running_loop().time() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.01)

    async def _play(self, request: web.Request) -> web.StreamResponse:
        limits = self._lobby.limits
        if len(self._links) >= limits.max_connections:
            message = f"the server already has its {limits.max_connections} connections"
            raise RefusedError(503, "too_many_connections", message)
        socket = web.WebSocketResponse(
            autoclose=False,
            autoping=False,
            compress=False,
            # aiohttp closes with 1009 before it buffers more. Up to here the session says why.
            max_msg_size=2 * limits.max_frame_bytes,
            timeout=CLOSE_GRACE_S,
        )
        transport = request.transport
        if transport is None or not socket.can_prepare(request).ok:
            raise RefusedError(400, "not_websocket", "open this address as a websocket")
        link = SocketLink(transport)
        match_id = request.match_info["id"]
        session = Session(self._lobby, match_id, link)
        loop = asyncio.get_running_loop()
        hello_timer = None
        self._links.add(link)
        try:
            await socket.prepare(request)
            bytes_per_s = limits.max_frames_per_s * limits.max_frame_bytes
            Throttle(transport, bytes_per_s, lambda: link.is_open)
            if match_id not in self._lobby.rooms:
                await self._lobby.until_settled(match_id)  # a redirect can outrun the match
            hello_timer = loop.call_later(limits.hello_timeout_s, session.hello_timed_out)
            await self._read(socket, transport, link, session)
        except ConnectionError:
            pass
        except Exception:
            structlog.get_logger().exception("connection failed")
            session.refuse("internal_error", "the server failed; its log says why")
        finally:
            if hello_timer is not None:
                hello_timer.cancel()
            session.closed()
            self._links.discard(link)
            if not link.is_open:
                transport.close()  # the close was ours, so aiohttp must not send another
            link.drop_soon()
        return socket

    @staticmethod
    async def _read(
        socket: web.WebSocketResponse,
        transport: asyncio.Transport,
        link: SocketLink,
        session: Session,
    ) -> None:
        async for message in socket:
            if not link.is_open:
                # Waiting for its close, slowly enough that a flood costs nothing.
                if transport.is_closing():
                    return
                await asyncio.sleep(_DISCARD_PAUSE_S)
            elif message.type in (WSMsgType.BINARY, WSMsgType.TEXT):
                session.receive(message.data)
            elif session.admit() and message.type is WSMsgType.PING:
                link.pong(message.data)
