"""The server within a worker process, which takes its API's requests from the front."""

from __future__ import annotations

import asyncio
import os
import signal
import socket
from collections.abc import Callable
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from content.bundles.bundle import Bundle
from net.http.access import local_port
from net.http.bodies import ResultFilter
from net.rooms.ended_match import Result
from net.rooms.errors import RefusedError
from net.rooms.room import Room
from ops.monitoring.logs import configure_logs
from ops.results.service import ResultService
from ops.runtime.exit_deadline import start_exit_deadline
from ops.runtime.gc_schedule import GcScheduler
from ops.serving.server import Extension, Server, StartError, demo_level, mark_as_demo
from ops.settings import WorkerSettings
from ops.workers.channel import Channel
from ops.workers.merged_metrics import families_of
from ops.workers.old_ports import redirect_to_other_workers
from ops.workers.report import REPORT_EVERY_S, Reporter
from sim import Pack

PackLoader = Callable[[str], tuple[Pack, Bundle]]
"""Loads a pack and its bundle from a path. Raises `StartError`."""

_PUBLIC = ("/play/", "/healthz", "/readyz", "/metrics")
_SIGTERM_DELAY_S = 0.5


class _RemoteResults(ResultService):
    """Sends results to the front, so that they have one order and outlast this worker."""

    channel: Channel

    async def open(self) -> None:
        """Open nothing, since a worker has no result files of its own."""

    async def keep(self, result: Result) -> None:
        await self.channel.call("keep_result", result)

    async def page(self, query: ResultFilter) -> list[tuple[int, str]]:
        return list(await self.channel.call("find_results", query.model_dump()))


class _WorkerServer(Server):
    """A `Server` that reports to the front, and serves its API only to the front."""

    def _make_results(self) -> ResultService:
        return _RemoteResults(self._disk, self.folder, self._settings, self.secrets.result_secret)

    def join(self, channel: Channel, front_port: int) -> None:
        assert isinstance(self._results, _RemoteResults)
        self._results.channel = channel
        self._channel = channel
        self._reporter = Reporter(self.lobby)
        self._api_socket = socket.create_server(("127.0.0.1", 0), backlog=1024)
        self._api_port = self._api_socket.getsockname()[1]
        self.app.middlewares.append(self._api_only_for_the_front(front_port))

    def _api_only_for_the_front(self, front_port: int) -> Middleware:
        """Refuse API requests on the players' port.

        A match that was made without the front could duplicate an `external_id`.
        """

        @web.middleware
        async def middleware(request: web.Request, handler: Handler) -> web.StreamResponse:
            resource = request.match_info.route.resource
            path = request.path if resource is None else resource.canonical
            if not path.startswith(_PUBLIC) and local_port(request) != self._api_port:
                message = f"this is a worker's port, for players; the API is on port {front_port}"
                raise RefusedError(404, "not_found", message)
            return await handler(request)

        return middleware

    def open_to_the_front(self) -> None:
        self._listener.serve_front(self._api_socket)
        self.send_metrics()
        self._channel.tell("ready", self._api_port, self._reporter.next())
        self._repeat(self.report, REPORT_EVERY_S)
        if self._store is not None:  # matches come and go without a request through the front
            for hooks in (self.lobby.on_arrival, self.lobby.on_departure):
                hooks.append(self._report_soon)

    def _report_soon(self, room: Room) -> None:
        asyncio.get_running_loop().call_soon(self.report)

    def report(self) -> None:
        self._channel.tell("report", self._reporter.next())

    def send_metrics(self) -> None:
        self._channel.tell("figures", families_of(self._metrics.registry))

    def start_demo(self) -> None:
        if self.lobby.pack.levels:  # a reload may have taken the last
            self.lobby.create(demo_level(self.lobby.pack), bots=True, prepare=mark_as_demo)


class _WorkerMain:
    """Runs a worker's server from the front's `start` message to its `stop`."""

    def __init__(self, channel: Channel, load: PackLoader, extend: Extension) -> None:
        self._channel = channel
        self._load = load
        self._extend = extend
        self._settings: asyncio.Future[dict[str, Any]] = asyncio.Future()
        self._hurry = asyncio.Event()
        self._stopping = asyncio.Event()
        self._is_draining = False
        self._handlers: dict[str, Callable[..., object]] = {
            "start": self._settings.set_result,
            "hurry": self._hurry.set,
            "stop": self._stopping.set,
        }

    async def run(self) -> None:
        listening = asyncio.create_task(self._channel.listen(self._handlers))
        # If the front is killed, exit at once: the next start recovers the matches.
        listening.add_done_callback(lambda _: listening.cancelled() or os._exit(1))
        loop = asyncio.get_running_loop()
        # A supervisor may signal all processes at once, and then the front's orders go first.
        loop.add_signal_handler(signal.SIGTERM, loop.call_later, _SIGTERM_DELAY_S, self._signalled)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
        settings = WorkerSettings(**await self._settings)
        configure_logs(settings.log_level, worker=settings.place.worker)
        try:
            server = await self._start(settings)
        except StartError as error:
            await self._channel.call("failed", str(error))
            return
        try:
            server.open_to_the_front()
            await self._stopping.wait()
            self._channel.tell("leaving")
        finally:
            start_exit_deadline()
            await server.stop()

    async def _start(self, settings: WorkerSettings) -> _WorkerServer:
        pack, bundle = self._load(settings.pack)

        def extend(server: Server) -> None:
            server.pack_path = settings.source_pack
            redirect_to_other_workers(server, settings)
            self._extend(server)

        server = _WorkerServer(pack, settings, bundle, extend)
        GcScheduler(server.lobby).keep_checking()
        server.join(self._channel, settings.place.front_port)
        await server.start()

        async def drain() -> None:
            self._is_draining = True
            await server.drain(self._hurry)

        self._handlers |= {
            "report": server.report,
            "figures": server.send_metrics,
            "start_demo": server.start_demo,
            "drain": drain,
        }
        return server

    def _signalled(self) -> None:
        if not self._is_draining:
            self._stopping.set()


def _die_with_the_parent() -> None:
    """Have Linux kill this process when the front dies.

    A worker that is stuck in a tick would never see the channel close. Other systems have no such
    call.
    """
    import ctypes

    set_parent_death_signal = 1
    if (prctl := getattr(ctypes.CDLL(None), "prctl", None)) is not None:
        prctl(set_parent_death_signal, ctypes.c_ulong(signal.SIGKILL))


async def run_worker(descriptor: int, load: PackLoader, extend: Extension) -> None:
    """Serve until the front, at the other end of that socket, says to stop."""
    _die_with_the_parent()
    line = socket.socket(fileno=descriptor)
    line.set_inheritable(False)
    await _WorkerMain(Channel(*await asyncio.open_unix_connection(sock=line)), load, extend).run()
