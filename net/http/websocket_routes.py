"""Serves /play/{id}: upgrades the request to a websocket, and joins that to a session."""

from __future__ import annotations

import asyncio
import contextlib

import structlog
from aiohttp import web

from net.http.admission import Connection
from net.http.batch_reader import BatchReader
from net.http.handshake import UpgradeResponse, check_upgrade, take_early_bytes
from net.http.websocket_connection import CLOSE_GRACE_S, SocketLink, SocketReceiver
from net.rooms.errors import RefusedError
from net.rooms.lobby import Lobby
from net.rooms.session import Session


class SocketRoutes:
    """Handles the websocket route, and keeps the open links so that a shutdown can close them."""

    def __init__(self, lobby: Lobby) -> None:
        self.batches = BatchReader()
        self._lobby = lobby
        self._links: set[SocketLink] = set()
        self._close_code: int | None = None  # once the server is stopping

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/play/{id}", self._play, allow_head=False)]

    async def close_all(self, code: int) -> None:
        """Close every websocket, and wait until each client has answered or had its time to."""
        self._close_code = code
        for link in self._links:
            link.close(code)
        deadline = asyncio.get_running_loop().time() + CLOSE_GRACE_S
        while self._links and asyncio.get_running_loop().time() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.01)

    async def _play(self, request: web.Request) -> web.StreamResponse:
        limits = self._lobby.limits
        socket = UpgradeResponse(check_upgrade(request))
        transport, connection = request.transport, Connection.of(request)
        if transport is None or connection is None:
            return socket  # the client has left
        if not connection.has_player_slot():
            message = f"the server already has its {connection.max_players} connections"
            raise RefusedError(503, "too_many_connections", message)
        connection.demote()  # whatever its earlier requests showed, only a hello counts now
        connection.drop_after(limits.anonymous_timeout_s + limits.hello_timeout_s + CLOSE_GRACE_S)
        link = SocketLink(transport, connection)
        match_id = request.match_info["id"]
        session = Session(self._lobby, match_id, link)

        def fail() -> None:
            structlog.get_logger().exception("connection failed")
            session.refuse("internal_error", "the server failed; its log says why")

        receiver = SocketReceiver(transport, connection, link, session, limits, self.batches, fail)
        receiver.data_received(take_early_bytes(request))
        self._links.add(link)
        receiver.finished.add_done_callback(lambda _: self._close(session, link, transport))
        try:
            await socket.prepare(request)
            if match_id not in self._lobby.rooms:
                await self._lobby.until_settled(match_id)  # a redirect can outrun the match
                if self._lobby.directory is not None:
                    with contextlib.suppress(RefusedError):  # the client is told to come back
                        session.location = await self._lobby.directory.locate(match_id)
            if self._close_code is not None:
                link.close(self._close_code)
            receiver.start(limits.hello_timeout_s)
        except ConnectionError:
            pass
        except Exception:
            fail()
        finally:
            if not receiver.is_started:
                receiver.finish()
        connection.end_http()
        return socket

    def _close(self, session: Session, link: SocketLink, transport: asyncio.Transport) -> None:
        session.on_closed()
        self._links.discard(link)
        transport.close()
        link.abort_soon()
