"""One server process: its parts put together, from binding its port to a clean exit."""

from __future__ import annotations

import asyncio
import gc
import signal
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

import structlog
from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from net.http.app import Api
from net.http.guards import is_loopback
from net.rooms.lobby import Lobby
from net.rooms.room import Room
from net.rooms.ticker import Ticker
from ops.metrics import PrometheusMetrics
from ops.recording.folder import DataFolder, FolderError
from ops.settings import Settings
from sim import COMPILED, Pack

if TYPE_CHECKING:
    from ops.watch import PackWatcher

_SWEEP_EVERY_S = 0.25
_DEMO_EVERY_S = 2.0
_KEEPALIVE_S = 75.0


class StartError(Exception):
    """The server cannot start as it is set up."""


def demo_level(pack: Pack) -> str:
    """The one with the most seats, as the most there is to watch."""
    if not pack.levels:
        raise StartError(f"--demo needs a level, and pack {pack.id!r} has none")
    return max(pack.levels.values(), key=lambda level: len(level.seats)).id


class Server:
    """Make it, and use it, on a running event loop."""

    def __init__(self, pack: Pack, settings: Settings, pack_hash: str = "") -> None:
        self._settings = settings
        self._pack_hash = pack_hash
        self._watcher: PackWatcher | None = None
        self._demo_level = demo_level(pack) if settings.demo else None
        self._demo: Room | None = None
        try:
            self.folder = DataFolder(settings.data_dir, settings.port)
        except FolderError as error:
            raise StartError(str(error)) from None
        self._metrics = PrometheusMetrics(pack)
        ticker = Ticker(asyncio.get_running_loop(), self._metrics, settings.max_catch_up_s)
        self.lobby = Lobby(pack, limits=settings, metrics=self._metrics, ticker=ticker)
        self.lobby.pack_hash = pack_hash
        self._metrics.watch(self.lobby.census)
        self._api = Api(self.lobby, is_local=is_loopback(settings.host))
        self._api.app.router.add_get("/metrics", self._scrape)
        self._runner = web.AppRunner(
            self._api.app, access_log=None, shutdown_timeout=0.5, keepalive_timeout=_KEEPALIVE_S
        )
        self._chores: list[asyncio.Task[None]] = []

    async def start(self) -> str:
        """Listen, and give the address."""
        host, port = self._settings.host, self._settings.port
        await self._runner.setup()
        try:
            await web.TCPSite(self._runner, host, port, backlog=1024).start()
        except (OSError, UnicodeError) as error:
            await self._runner.cleanup()
            self.folder.close()
            raise StartError(f"cannot listen on {host} port {port}: {error}") from None
        self._repeat(self.lobby.sweep, _SWEEP_EVERY_S)
        if self._demo_level is not None:
            self._repeat(self._keep_demo, _DEMO_EVERY_S)
        if self._settings.watch:
            self._watch()
        address, port = self._runner.addresses[0][:2]
        return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"

    async def stop(self) -> None:
        for chore in self._chores:
            chore.cancel()
        await self._api.shut_down()
        await self._runner.cleanup()
        if self._watcher is not None:
            await asyncio.to_thread(self._watcher.stop)
        self.folder.close()

    def _watch(self) -> None:
        from ops.watch import PackWatcher, Reloads

        reloads = Reloads(self._pack_hash, self._use_pack, self._metrics.reloaded)
        loop = asyncio.get_running_loop()
        self._watcher = PackWatcher(
            self._settings.pack,
            on_reload=lambda reload: loop.call_soon_threadsafe(reloads.take, reload),
            is_idle=lambda: not self.lobby.rooms,
        )
        self._watcher.start()

    def _use_pack(self, pack: Pack) -> None:
        self.lobby.use_pack(pack)
        self._demo_level = demo_level(pack) if self._settings.demo and pack.levels else None

    def _repeat(self, chore: Callable[[], None], every_s: float) -> None:
        async def repeat() -> None:
            while True:
                try:
                    chore()
                except Exception:
                    structlog.get_logger().exception("chore failed")
                    self._metrics.error("internal_error")
                await asyncio.sleep(every_s)

        self._chores.append(asyncio.create_task(repeat()))

    def _keep_demo(self) -> None:
        is_running = self._demo is not None and self._demo.result is None
        if self._demo_level is not None and not is_running and self.lobby.refusal() is None:
            self._demo = self.lobby.create(self._demo_level, bots=True)
            self._demo.is_demo = True
            self._demo.state_changed()

    async def _scrape(self, request: web.Request) -> web.Response:
        body = generate_latest(self._metrics.registry)
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})


async def _serve(
    pack: Pack, settings: Settings, announce: Callable[[str], None], pack_hash: str = ""
) -> None:
    log = structlog.get_logger()
    loop = asyncio.get_running_loop()
    stopping = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        if sys.platform == "win32":
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopping.set))
        else:
            loop.add_signal_handler(number, stopping.set)
    server = Server(pack, settings, pack_hash)
    url = await server.start()
    try:
        build = "compiled" if COMPILED else "interpreted"
        loop_name = type(loop).__module__.partition(".")[0]
        log.info(
            "server started", url=url, pack=pack.id, hash=pack_hash, build=build, loop=loop_name
        )
        if not is_loopback(settings.host):
            log.warning("the API has no key: whoever can reach this port can make and end matches")
        announce(url)
        await stopping.wait()
        log.info("server stopping", matches=len(server.lobby.rooms))
    finally:
        await server.stop()


def run_server(
    pack: Pack, settings: Settings, announce: Callable[[str], None], pack_hash: str = ""
) -> None:
    """Serve until SIGINT or SIGTERM. `announce` gets the address once it answers."""
    # The pack and the libraries live as long as the process, so no collection need walk them.
    gc.collect()
    gc.freeze()
    if sys.platform == "win32":
        asyncio.run(_serve(pack, settings, announce, pack_hash))
    else:
        import uvloop

        uvloop.run(_serve(pack, settings, announce, pack_hash))
