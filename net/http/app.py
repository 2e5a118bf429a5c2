"""The aiohttp application over a lobby."""

from __future__ import annotations

from aiohttp import web

from net.http.catalog import CatalogRoutes
from net.http.guards import json_errors, local_only
from net.http.home import home_page
from net.http.matches import MatchRoutes
from net.http.sockets import SocketRoutes
from net.protocol.outbound import CLOSE_GOING_AWAY
from net.rooms.lobby import Lobby


class Api:
    def __init__(self, lobby: Lobby, *, is_local: bool) -> None:
        self._lobby = lobby
        self._sockets = SocketRoutes(lobby)
        self.app = web.Application(
            middlewares=[json_errors(lobby.metrics), *([local_only] if is_local else [])],
            client_max_size=lobby.limits.max_body_bytes,
        )
        self.app.add_routes(
            [
                web.get("/", self._home),
                web.get("/healthz", self._health),
                web.get("/readyz", self._readiness),
                *MatchRoutes(lobby).routes(),
                *CatalogRoutes(lobby).routes(),
                *self._sockets.routes(),
            ]
        )

    async def shut_down(self) -> None:
        """Stop every match, and see its clients off."""
        rooms = list(self._lobby.rooms.values())
        self._lobby.shut_down()
        for room in rooms:
            await room.written()  # its last frames wait for that
        await self._sockets.close_all(CLOSE_GOING_AWAY)

    async def _home(self, request: web.Request) -> web.Response:
        return home_page(self._lobby, request)

    async def _health(self, request: web.Request) -> web.Response:
        return web.json_response({"status": "ok"})

    async def _readiness(self, request: web.Request) -> web.Response:
        if refusal := self._lobby.refusal():
            raise refusal
        return web.json_response({"status": "ready"})
