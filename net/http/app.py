"""Assembles the aiohttp application that serves a lobby."""

from __future__ import annotations

import asyncio

from aiohttp import web

from net.http import openapi
from net.http.access import Access
from net.http.catalog import CatalogRoutes
from net.http.directory import consult_directory
from net.http.downloads import ClientBundles, DownloadRoutes, add_cors_headers
from net.http.matches import MatchRoutes
from net.http.middleware import json_errors
from net.http.replays import ReplayRoutes
from net.http.results import ResultRoutes, Results
from net.http.seats import SeatRoutes
from net.http.websocket_routes import SocketRoutes
from net.protocol.outbound import CLOSE_GOING_AWAY
from net.rooms.lobby import Lobby


class Api:
    """Holds the application, with every route and middleware of the HTTP API."""

    def __init__(
        self, lobby: Lobby, *, access: Access, results: Results, bundles: ClientBundles
    ) -> None:
        self._lobby = lobby
        self.sockets = SocketRoutes(lobby)
        self.app = web.Application(
            middlewares=[json_errors(lobby.metrics), access.guard(), consult_directory(lobby)],
            client_max_size=lobby.limits.max_body_bytes,
        )
        self.app.on_response_prepare.append(add_cors_headers)
        self.app.add_routes(
            [
                web.get("/healthz", self._health),
                web.get("/readyz", self._readiness),
                web.get("/openapi.json", self._openapi),
                *MatchRoutes(lobby, access, results).routes(),
                *SeatRoutes(lobby, access).routes(),
                *ResultRoutes(results).routes(),
                *DownloadRoutes(lobby, bundles).routes(),
                *CatalogRoutes(lobby).routes(),
                *ReplayRoutes(lobby).routes(),
                *self.sockets.routes(),
            ]
        )

    async def shut_down(self) -> None:
        """Stop every match, send the clients their last frames, and close their sockets."""
        rooms = list(self._lobby.rooms.values())
        self._lobby.shut_down()
        # The rooms' last frames wait for these.
        await asyncio.gather(
            self._lobby.until_ends_confirmed(),
            *(room.until_written() for room in rooms),
            return_exceptions=True,
        )
        await self.sockets.close_all(CLOSE_GOING_AWAY)

    async def _openapi(self, request: web.Request) -> web.Response:
        return web.json_response(body=openapi.document())

    async def _health(self, request: web.Request) -> web.Response:
        return web.json_response({"status": "ok"})

    async def _readiness(self, request: web.Request) -> web.Response:
        if refusal := self._lobby.refusal():
            raise refusal
        return web.json_response({"status": "ready"})
