"""Runs a single-process server: its event loop, its signals, and the order in which it stops."""

from __future__ import annotations

import asyncio
import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path

import structlog

from content.bundles.bundle import Bundle
from ops.agones.lifecycle import AgonesLifecycle
from ops.agones.shutdown import end_matches_and_deliver
from ops.agones.sidecar import sidecar_port
from ops.runtime.event_loop import run_loop
from ops.runtime.exit_deadline import start_exit_deadline
from ops.runtime.gc_schedule import GcScheduler
from ops.serving.server import Extension, Server, StartError
from ops.settings import Settings
from ops.transfer.drain import await_stragglers, run_until_event
from ops.workers.old_ports import old_ports_open
from sim import COMPILED, Pack

Announce = Callable[[str, dict[str, Path]], None]


class _StopSignals:
    """Turns signals into events: the first asks for a stop, and a second cuts the drain short.

    Agones may ask for the stop as well. The SIGTERM that follows then still counts as the first.
    """

    def __init__(self) -> None:
        self.asked = asyncio.Event()
        self.hurry = asyncio.Event()
        self.is_draining = False
        self._was_signalled = False
        loop = asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            if sys.platform == "win32":
                signal.signal(number, lambda *_: loop.call_soon_threadsafe(self._signalled))
            else:
                loop.add_signal_handler(number, self._signalled)

    def _signalled(self) -> None:
        if self._was_signalled and self.is_draining:
            self.hurry.set()
        self._was_signalled = True
        self.asked.set()


async def _serve(
    pack: Pack, settings: Settings, announce: Announce, bundle: Bundle, extend: Extension
) -> None:
    log = structlog.get_logger()
    stop = _StopSignals()
    try:
        port = sidecar_port() if settings.agones else None
    except ValueError as error:
        raise StartError(str(error)) from None
    server = Server(pack, settings, bundle, extend)
    GcScheduler(server.lobby).keep_checking()
    url = await server.start()
    agones = None
    try:
        build = "compiled" if COMPILED else "interpreted"
        loop_name = type(asyncio.get_running_loop()).__module__.partition(".")[0]
        log.info(
            "server started", url=url, pack=pack.id, hash=bundle.hash, build=build, loop=loop_name
        )
        if port is not None:
            access, metrics = server.secrets.access, server.metrics.agones
            agones = AgonesLifecycle(
                server.lobby, access, settings, metrics, port=port, on_shutdown=stop.asked.set
            )
            await agones.wait_for_sidecar()
        async with old_ports_open(settings, server.secrets.access):
            announce(url, server.secrets.files)
            await stop.asked.wait()
            log.info("server stopping", matches=len(server.lobby.rooms))
            stop.is_draining = True
            if agones is None:
                await server.drain(stop.hurry)
            else:
                agones.wake()
                await _drain_pod(server, settings, stop.hurry)
    finally:
        start_exit_deadline()
        await server.stop()
    # Not after a fault, when the container's next start can still resume the matches.
    if agones is not None:
        await agones.shut_down()


async def _drain_pod(server: Server, settings: Settings, hurry: asyncio.Event) -> None:
    """Drain under Agones, deliver every result, and wait for moved players."""
    play_until = time.monotonic() + settings.drain_seconds
    await server.drain(hurry)
    if settings.store is None:  # or else the matches and the results outlive the pod
        no_backoff_s = settings.delivery_timeout_s
        wait_s = max(0.0, play_until - time.monotonic()) + no_backoff_s
        await end_matches_and_deliver(
            server.lobby,
            server.results,
            server.pending_uploads,
            wait_s=wait_s,
            no_backoff_s=no_backoff_s,
            hurry=hurry,
        )
    await run_until_event(await_stragglers(server.transfers, settings, play_until), hurry)


def run_server(
    pack: Pack, settings: Settings, announce: Announce, bundle: Bundle, extend: Extension
) -> None:
    """Serve until SIGINT or SIGTERM. `announce` gets the address once it answers."""
    run_loop(_serve(pack, settings, announce, bundle, extend))
