"""A server as a process: its event loop, its signals, and the order in which it stops."""

from __future__ import annotations

import asyncio
import gc
import signal
import sys
from collections.abc import Callable
from pathlib import Path

import structlog

from content.bundle import Bundle
from ops.server import Extension, Server
from ops.settings import Settings
from sim import COMPILED, Pack

Announce = Callable[[str, dict[str, Path]], None]


async def _serve(
    pack: Pack, settings: Settings, announce: Announce, bundle: Bundle, extend: Extension
) -> None:
    log = structlog.get_logger()
    loop = asyncio.get_running_loop()
    stopping = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        if sys.platform == "win32":
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopping.set))
        else:
            loop.add_signal_handler(number, stopping.set)
    server = Server(pack, settings, bundle, extend)
    url = await server.start()
    try:
        build = "compiled" if COMPILED else "interpreted"
        loop_name = type(loop).__module__.partition(".")[0]
        log.info(
            "server started", url=url, pack=pack.id, hash=bundle.hash, build=build, loop=loop_name
        )
        announce(url, server.secrets.files)
        await stopping.wait()
        log.info("server stopping", matches=len(server.lobby.rooms))
        stopping.clear()  # a second signal cuts the wait short
        await server.drain(stopping)
    finally:
        await server.stop()


def run_server(
    pack: Pack, settings: Settings, announce: Announce, bundle: Bundle, extend: Extension
) -> None:
    """Serve until SIGINT or SIGTERM. `announce` gets the address once it answers."""
    # The pack and the libraries live as long as the process, so no collection need walk them.
    gc.collect()
    gc.freeze()
    if sys.platform == "win32":
        asyncio.run(_serve(pack, settings, announce, bundle, extend))
    else:
        import uvloop

        uvloop.run(_serve(pack, settings, announce, bundle, extend))
