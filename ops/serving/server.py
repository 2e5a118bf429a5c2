"""Assembles one server from its parts, and starts, drains and stops it."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Callable
from typing import TYPE_CHECKING

import structlog
from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from content.bundles.bundle import Bundle
from net.http.app import Api
from net.rooms.lobby import Lobby
from net.rooms.room import Room
from net.rooms.ticker import Ticker
from ops.monitoring.metrics import PrometheusMetrics
from ops.recording.crash_marker import CrashMarker
from ops.recording.disk import Disk
from ops.recording.folder import DataFolder, FolderError
from ops.recording.folder_storage import FolderStorage
from ops.recording.metrics import RecordingMetrics
from ops.recording.recorder import Recorder
from ops.recording.recovery import Recovery
from ops.recording.storage import ReplayStore, ReplayStoreError
from ops.results.service import ResultService
from ops.serving.client_bundles import ClientBundles
from ops.serving.listener import Listener
from ops.serving.secret_files import SecretError, Secrets
from ops.serving.tls import Certificate, TlsError
from ops.settings import Settings, WorkerSettings
from ops.store.address import own_address
from ops.store.client import Store
from ops.store.errors import StoreError
from ops.store.member import Member
from ops.store.membership import Membership, enter_fleet
from ops.store.results import SharedResults
from ops.store.service import make_member
from ops.transfer.drain import Drain
from ops.transfer.metrics import TransferMetrics
from ops.transfer.routes import TransferRoutes
from ops.transfer.service import TransferService
from sim import Pack

if TYPE_CHECKING:
    from ops.serving.pack_watcher import PackWatcher, Reload

_SWEEP_EVERY_S = 0.25
_DEMO_EVERY_S = 2.0
_RETRY_EVERY_S = 5.0

# Adds routes to a server that has not started yet.
Extension = Callable[["Server"], None]


class StartError(Exception):
    """The server cannot start as it is set up."""


def demo_level(pack: Pack) -> str:
    """Choose the level with the most seats, which has the most to watch."""
    if not pack.levels:
        raise StartError(f"--demo needs a level, and pack {pack.id!r} has none")
    return max(pack.levels.values(), key=lambda level: len(level.seats)).id


def mark_as_demo(room: Room) -> None:
    room.is_demo = True


async def open_store(store: Store, settings: Settings, folder: DataFolder) -> None:
    """Wait for the store, and check it and that it is the data folder's. Raises `StartError`."""
    try:
        await store.open()
        if not isinstance(settings, WorkerSettings):  # the front does this for its workers
            membership = Membership.of(settings.store or "", store.born)
            await asyncio.to_thread(enter_fleet, folder.path, membership)
    except FolderError as error:
        raise StartError(str(error)) from None
    except StoreError as error:
        raise StartError(f"cannot use the store at {store.name}: {error}") from None


async def open_replay_store(settings: Settings) -> ReplayStore | None:
    """Connect to `--replay-store`, if it is set, and check it. Raises `StartError`."""
    if settings.replay_store is None:
        return None
    from ops.recording.bucket import BucketReplays

    try:
        bucket = BucketReplays(settings.replay_store)
        # The front has checked it, and a worker that starts again has matches to resume.
        if not isinstance(settings, WorkerSettings):
            await bucket.check()
    except ReplayStoreError as error:
        raise StartError(f"cannot use the replay store {settings.replay_store}: {error}") from None
    return bucket


async def _report_store_copies(storage: FolderStorage) -> None:
    """Name the matches that a server without a store must not resume, since its fleet may have."""
    if ids := await storage.copied_from_store():
        advice = "start with --store again, or let another server of that fleet resume them"
        structlog.get_logger().warning("matches left in store", matches=ids, advice=advice)


def results_for(
    disk: Disk, folder: DataFolder, settings: Settings, secret: str, store: Store | None
) -> ResultService:
    if store is None:
        return ResultService(disk, folder, settings, secret)
    return SharedResults(disk, folder, settings, secret, store)


class Server:
    """Owns a lobby with its API, listener, recorder, results and transfers.

    Create it, and use it, on a running event loop.
    """

    def __init__(
        self,
        pack: Pack,
        settings: Settings,
        bundle: Bundle | None = None,
        extend: Extension | None = None,
    ) -> None:
        """Lock the data folder and build the app. Without `bundle`, no match is recorded."""
        self._settings = settings
        self.pack_path = settings.pack
        self._bundle = bundle
        self._recorder: Recorder | None = None
        self._recovered = asyncio.Event()
        self._to_close = contextlib.ExitStack()
        self._transfers: TransferService | None = None
        self._member: Member | None = None
        self._watcher: PackWatcher | None = None
        self._demo_level = demo_level(pack) if settings.demo else None
        tls_files = (settings.tls_cert, settings.tls_key)
        try:
            self._certificate = Certificate(*tls_files) if any(tls_files) else None
            self.folder = DataFolder(settings.data_dir, settings.port)
        except (TlsError, FolderError) as error:
            raise StartError(str(error)) from None
        try:
            self.secrets = Secrets(settings, self.folder.path)
        except SecretError as error:
            self.folder.close()
            raise StartError(str(error)) from None
        self._metrics = PrometheusMetrics(pack)
        ticker = Ticker(asyncio.get_running_loop(), self._metrics, settings.max_catch_up_s)
        self.lobby = Lobby(pack, limits=settings, metrics=self._metrics, ticker=ticker)
        self.lobby.pack_hash = "" if bundle is None else bundle.hash
        self._metrics.watch(self.lobby.totals, is_public=self.secrets.access.api_key is not None)
        self._disk = self._to_close.enter_context(contextlib.closing(Disk()))
        self._store = None if settings.store is None else Store(settings, self._metrics.store)
        self._results = self._make_results()
        self._client_bundles = ClientBundles(lambda hash: self.folder.bundles / f"{hash}.bundle")
        self._api = Api(
            self.lobby,
            access=self.secrets.access,
            results=self._results,
            bundles=self._client_bundles,
        )
        ticker.before_ticks = self._api.sockets.batches.read_all
        self.app = self._api.app
        self.app.middlewares.append(self._after_recovery)
        self.app.router.add_get("/metrics", self._scrape)
        self.app.add_routes(
            TransferRoutes(lambda: self.transfers, settings, self.secrets.access).routes()
        )
        if extend is not None:
            extend(self)
        self._listener = Listener(self.app, settings, self.secrets.access.api_key)
        self._metrics.registry.register(self._listener)
        self._periodic_tasks: list[asyncio.Task[None]] = []

    def _make_results(self) -> ResultService:
        secret = self.secrets.result_secret
        return results_for(self._disk, self.folder, self._settings, secret, self._store)

    async def start(self) -> str:
        """Listen, recover the saved matches, and return the server's URL."""
        host, port = self._settings.host, self._settings.port
        tls = None if self._certificate is None else self._certificate.context
        try:
            url = await self._listener.listen(host, port, tls)
        except (OSError, UnicodeError) as error:
            await self._listener.stop()
            self.folder.close()
            raise StartError(f"cannot listen on {host} port {port}: {error}") from None
        await self._recover(url)
        self._repeat(self.lobby.sweep, _SWEEP_EVERY_S)
        self._results.start_delivering(self._metrics.result_posted)
        if self._certificate is not None:
            self._repeat(self._certificate.renew_if_changed, _RETRY_EVERY_S)
        if self._demo_level is not None:
            self._repeat(self._keep_demo, _DEMO_EVERY_S)
        if self._settings.watch:
            self._watch()
        return url

    async def _recover(self, url: str) -> None:
        """Resume what the last process left. A start that cannot have its port never gets here."""
        settings, folder = self._settings, self.folder
        metrics = RecordingMetrics(self._metrics.registry)
        marker = CrashMarker(self._disk, folder.path / "running")
        if self._store is None:
            storage = FolderStorage(self._disk, folder, settings.max_replay_bytes, metrics)
            recorder = Recorder(self.lobby, storage, self._results, settings, metrics)
        else:
            member = self._member = make_member(
                self.lobby,
                self._store,
                self._disk,
                folder,
                self._results,
                marker,
                settings,
                metrics,
            )
            member.address = lambda: own_address(settings, self.secrets.access, url)
            storage, recorder = member.storage, member.recorder
        self._to_close.callback(storage.close)
        self._to_close.callback(marker.close)
        self.lobby.recorder = self._recorder = recorder
        recorder.bundle = self._bundle
        self._transfers = TransferService(
            self.lobby,
            folder,
            recorder,
            storage,
            settings,
            self.secrets.access.api_key,
            TransferMetrics(self._metrics.registry),
            self._member,
        )
        try:
            storage.replay_store = await open_replay_store(settings)
            if self._store is not None:
                await open_store(self._store, settings, folder)
            await self._results.open()
            self.secrets.adopt_result_secret(self._results.secret)
            await marker.open()
            self._transfers.recover()
            if self._member is None:
                await _report_store_copies(storage)
                await Recovery(recorder, marker).run()
            else:
                await self._member.start()
        except StartError:
            await self.stop()
            raise
        except OSError as error:
            await self.stop()
            raise StartError(f"cannot use the data folder {folder.path}: {error}") from None
        await self.lobby.until_ends_confirmed()
        self._recovered.set()

    @web.middleware
    async def _after_recovery(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Hold requests back, so that none finds a match missing that is about to be recovered."""
        await self._recovered.wait()
        return await handler(request)

    @property
    def transfers(self) -> TransferService:
        """The transfer service, which exists once the server has started."""
        assert self._transfers is not None
        return self._transfers

    @property
    def results(self) -> ResultService:
        return self._results

    def pending_uploads(self) -> list[str]:
        """List the ended matches whose replays have yet to reach the replay store."""
        if self._settings.replay_store is None or self._recorder is None:
            return []
        return self._recorder.unfinished

    @property
    def metrics(self) -> PrometheusMetrics:
        return self._metrics

    async def drain(self, hurry: asyncio.Event, seconds: float | None = None) -> None:
        """Take no new match, hand the running ones on, and let the rest play on.

        They get `seconds`, or by default `--drain-seconds`.
        """
        self.lobby.stop_admitting()
        seconds = self._settings.drain_seconds if seconds is None else seconds
        await Drain(self.lobby, self.transfers, self._settings).run(seconds, hurry)

    async def stop(self) -> None:
        """Close the ports, save the running matches, and release the data folder."""
        for job in self._periodic_tasks:
            job.cancel()
        # First, so that clients that are sent away wait for the next process.
        await self._listener.close_ports()
        if self._transfers is not None:
            await self._transfers.stop()
        if self._member is not None:
            await self._member.takeovers.stop()
        await self._api.shut_down()
        await self._listener.stop()
        if self._recorder is not None:
            await self._recorder.close()
        if self._member is not None:
            await self._member.stop()
        await self._results.stop()
        if self._store is not None:
            await self._store.close()
        self._to_close.close()
        await self._client_bundles.close()
        if self._watcher is not None:
            await asyncio.to_thread(self._watcher.stop)
        self.folder.close()

    def _watch(self) -> None:
        """Start reloading the pack when its files change."""
        from ops.serving.pack_watcher import PackWatcher, ReloadHandler

        reloads = ReloadHandler(self.lobby.pack_hash, self._use_pack, self._metrics.reloaded)
        loop = asyncio.get_running_loop()

        def take(reload: Reload) -> None:
            reloads.take(reload)
            if reload.pack is self.lobby.pack and self._recorder is not None:
                self.lobby.pack_hash = reload.hash
                self._recorder.bundle = reload.bundle

        self._watcher = PackWatcher(
            self._settings.pack,
            on_reload=lambda reload: loop.call_soon_threadsafe(take, reload),
            is_idle=lambda: not self.lobby.rooms,
        )
        self._watcher.start()

    def use_pack(self, pack: Pack, bundle: Bundle) -> None:
        """Use this pack for the matches that are made from now on."""
        self._use_pack(pack)
        self.lobby.pack_hash = bundle.hash
        if self._recorder is not None:
            self._recorder.bundle = bundle

    def _use_pack(self, pack: Pack) -> None:
        self.lobby.use_pack(pack)
        self._demo_level = demo_level(pack) if self._settings.demo and pack.levels else None

    def _repeat(self, job: Callable[[], None], every_s: float) -> None:
        """Run a job periodically until the server stops, and log its failures."""

        async def repeat() -> None:
            while True:
                try:
                    job()
                except Exception:
                    structlog.get_logger().exception("chore failed")
                    self._metrics.error("internal_error")
                await asyncio.sleep(every_s)

        self._periodic_tasks.append(asyncio.create_task(repeat()))

    def _keep_demo(self) -> None:
        is_running = any(room.is_demo for room in self.lobby.rooms.values())
        if self._demo_level is not None and not is_running and self.lobby.refusal() is None:
            self.lobby.create(self._demo_level, bots=True, prepare=mark_as_demo)

    async def _scrape(self, request: web.Request) -> web.Response:
        body = generate_latest(self._metrics.registry)
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})
