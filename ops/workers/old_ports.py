"""Redirects the players of matches that had another port before the number of workers changed."""

from __future__ import annotations

import asyncio
import contextlib
import dataclasses
from collections.abc import AsyncIterator
from pathlib import Path

import structlog
from aiohttp import web
from aiohttp.typedefs import Handler

from net.http.access import Access, WorkerAddress
from net.http.downloads import add_cors_headers
from net.http.middleware import json_refusals
from ops.recording.folder import default_folder
from ops.runtime.file_descriptors import raise_descriptor_limit
from ops.serving.listener import Listener
from ops.serving.server import Server
from ops.serving.tls import Certificate, TlsError
from ops.settings import Settings, WorkerSettings
from ops.workers.data_layout import worker_folder
from ops.workers.redirects import Redirects
from ops.workers.rehomed import owners_of, read_rehomed, write_rehomed

MAX_CONNECTIONS = 256  # on all old ports; one more drops the oldest
_REVIEW_EVERY_S = 2.0
_PLAYERS_ROUTES = ("/play/{id}", "/play/{id}/content", "/play/{id}/bundle")


def _worker_folders(root: Path, workers: int) -> dict[int, Path]:
    return {0: root} if workers == 1 else {n: worker_folder(root, n) for n in range(workers)}


class OldPorts:
    """Listens on the ports of workers that no longer exist, while a client may come to one."""

    def __init__(self, settings: Settings, access: Access, root: Path) -> None:
        """Read the moved matches from `root`, which is locked and laid out for the workers."""
        self._settings = settings
        self._access = access
        self._root = root
        self._rehomed = read_rehomed(root)
        self._owners: dict[str, int] = {}
        self._redirects = Redirects(settings)
        self._open: set[int] = set()
        self._refused: set[int] = set()  # ports that could not be bound, each logged once
        self._certificate: Certificate | None = None
        guard = dataclasses.replace(access, worker_address=self._address_of(0)).guard()
        app = web.Application(middlewares=[json_refusals, guard])
        app.on_response_prepare.append(add_cors_headers)
        app.add_routes([web.route("*", route, self._redirect) for route in _PLAYERS_ROUTES])
        # Few where descriptors are few, since these come out of the reserve for files.
        sockets = min(MAX_CONNECTIONS, raise_descriptor_limit() // 32)
        self._listener = Listener(app, settings, access.api_key, sockets=sockets)

    def _address_of(self, worker: int) -> WorkerAddress:
        settings = self._settings
        port = settings.port if settings.workers == 1 else settings.port + 1 + worker
        return WorkerAddress(worker, "https" if settings.tls_cert else "http", port, settings.port)

    async def _redirect(self, request: web.Request) -> web.StreamResponse:
        id, url = request.match_info["id"], None
        if id in self._owners:
            access = dataclasses.replace(
                self._access, worker_address=self._address_of(self._owners[id])
            )
            url = access.seat_url(request, id)
        return await self._redirects.redirect_request(request, url)

    async def open(self) -> None:
        await self._refresh_ports()

    async def keep_reviewing(self) -> None:
        while self._rehomed:
            await asyncio.sleep(_REVIEW_EVERY_S)
            await self._refresh_ports()

    async def close(self) -> None:
        await self._listener.stop()

    async def _refresh_ports(self) -> None:
        """Drop the matches that nobody can rejoin, and listen on the old ports of the others."""
        settings = self._settings
        folders = _worker_folders(self._root, settings.workers)
        self._owners = await asyncio.to_thread(
            owners_of, folders, list(self._rehomed), settings.seat_hold_s
        )
        if len(self._owners) < len(self._rehomed):
            self._rehomed = {id: self._rehomed[id] for id in self._owners}
            with contextlib.suppress(OSError):  # the next start forgets them again
                await asyncio.to_thread(write_rehomed, self._root, self._rehomed)
        gone_from = 0 if settings.workers == 1 else settings.workers
        workers = {each for had in self._rehomed.values() for each in had if each >= gone_from}
        ports = {settings.port + 1 + each for each in workers}
        for port in self._open - ports:
            self._open.remove(port)
            await self._listener.close_ports(port)
            structlog.get_logger().info("old port closed", port=port)
        for port in sorted(ports - self._open):
            await self._listen(port)
        if self._certificate is not None:
            self._certificate.renew_if_changed()

    async def _listen(self, port: int) -> None:
        settings, log = self._settings, structlog.get_logger()
        try:
            if settings.tls_cert and self._certificate is None:
                self._certificate = Certificate(settings.tls_cert, settings.tls_key)
            tls = None if self._certificate is None else self._certificate.context
            await self._listener.listen(settings.host, port, tls)
            self._open.add(port)
        except (OSError, OverflowError, TlsError) as error:
            if port not in self._refused:
                self._refused.add(port)
                log.warning("old port unavailable", port=port, cause=str(error))
        else:
            log.info("old port open", port=port)


@contextlib.asynccontextmanager
async def old_ports_open(settings: Settings, access: Access) -> AsyncIterator[None]:
    """Keep a started server's old ports open. A server on a random port has none."""
    if settings.port == 0:
        yield
        return
    root = (settings.data_dir or default_folder(settings.port)).expanduser()
    ports = OldPorts(settings, access, root)
    try:
        await ports.open()
        reviewing = asyncio.create_task(ports.keep_reviewing())
        try:
            yield
        finally:
            reviewing.cancel()
    finally:
        await ports.close()


def redirect_to_other_workers(server: Server, settings: WorkerSettings) -> None:
    """Have a worker redirect the clients of matches that were once on its port."""
    assert settings.data_dir is not None
    root, place = settings.data_dir.parents[1], settings.place
    owners = owners_of(
        _worker_folders(root, settings.workers), read_rehomed(root), settings.seat_hold_s
    )
    places = {
        id: place._replace(worker=owner, port=place.front_port + 1 + owner)
        for id, owner in owners.items()
        if owner != place.worker
    }
    redirects = Redirects(settings)

    @web.middleware
    async def middleware(request: web.Request, handler: Handler) -> web.StreamResponse:
        id, resource = request.match_info.get("id", ""), request.match_info.route.resource
        is_players = resource is not None and resource.canonical in _PLAYERS_ROUTES
        if not is_players or id not in places or id in server.lobby.rooms:
            return await handler(request)
        access = dataclasses.replace(server.secrets.access, worker_address=places[id])
        return await redirects.redirect_request(request, access.seat_url(request, id))

    if places:
        server.app.middlewares.append(middleware)
