"""Measures from outside how long a server's loop stalls, by pinging a websocket again and again.

Run as a module, this file is that probe. It has a process to itself, so that the pauses of the load
are not taken for the server's.
"""

from __future__ import annotations

import asyncio
import gc
import json
import sys
import time

import aiohttp

MAX_PINGS_PER_S = 250

# With no hello, a socket is read at once, but may send only 512 frames.
_CONNECTION_S = 1.5


class _Probe:
    """Keeps the longest time between two answers, which no stall can have exceeded."""

    def __init__(self, http: aiohttp.ClientSession, url: str) -> None:
        self.longest_s = 0.0
        self._answered_at = time.perf_counter()
        self._http = http
        self._url = f"{url}/play/probe"

    async def run(self) -> None:
        """Ping on overlapping connections, so that no moment goes unwatched."""
        async with asyncio.TaskGroup() as tasks:
            is_replaced = asyncio.Event()
            while True:
                socket = await self._http.ws_connect(self._url, autoping=False)
                is_replaced.set()
                is_replaced = asyncio.Event()
                tasks.create_task(self._ping_until(socket, is_replaced))
                await asyncio.sleep(_CONNECTION_S)

    async def _ping_until(
        self, socket: aiohttp.ClientWebSocketResponse, is_replaced: asyncio.Event
    ) -> None:
        while not is_replaced.is_set() and not socket.closed:
            await socket.ping()
            await socket.receive()
            now = time.perf_counter()
            self.longest_s = max(self.longest_s, now - self._answered_at)
            self._answered_at = now
            await asyncio.sleep(1 / MAX_PINGS_PER_S)
        await socket.close()


async def _answer(url: str) -> None:
    """Answer each line of input with the longest time since the line before."""
    async with aiohttp.ClientSession() as http:
        probe = _Probe(http, url)
        running = asyncio.create_task(probe.run())
        while await asyncio.to_thread(sys.stdin.readline):
            if running.done():
                running.result()
            print(json.dumps({"longest_s": probe.longest_s}), flush=True)
            probe.longest_s = 0.0
        running.cancel()


if __name__ == "__main__":
    gc.freeze()  # or its own collections would look like the server's stalls
    asyncio.run(_answer(sys.argv[1]))
