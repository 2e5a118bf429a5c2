"""POSTing each result to the backend, signed, until it is acknowledged."""

from __future__ import annotations

import asyncio
import contextlib
import hmac
import random
import sqlite3
import time
from collections.abc import Callable

import aiohttp
import structlog

from ops.results.store import Owed, ResultStore

_TIMEOUT = aiohttp.ClientTimeout(total=10)
_FIRST_PAUSE_S = 0.25
_LONGEST_PAUSE_S = 60.0
_LAST_CHANCE_S = 2.0


def signed_headers(secret: str, body: bytes) -> dict[str, str]:
    """The time is signed too, so that a receiver can refuse an old request that is played back."""
    timestamp = str(int(time.time()))
    signature = hmac.digest(secret.encode(), f"{timestamp}.".encode() + body, "sha256")
    return {
        "Content-Type": "application/json",
        "Tickwood-Timestamp": timestamp,
        "Tickwood-Signature": f"sha256={signature.hex()}",
    }


class Courier:
    def __init__(
        self, store: ResultStore, url: str, secret: str, count: Callable[[str], None]
    ) -> None:
        self._count = count
        self._store = store
        self._url = url
        self._secret = secret
        self._news = asyncio.Event()
        self._is_stopping = False
        self.is_idle = False  # nothing is owed
        self._task = asyncio.create_task(self._run())

    def wake(self) -> None:
        self.is_idle = False
        self._news.set()

    async def stop(self) -> None:
        """A backend that answers gets the last results first. The rest wait for the next start."""
        self._is_stopping = True
        self.wake()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._task, _LAST_CHANCE_S)

    async def _run(self) -> None:
        pause = _FIRST_PAUSE_S
        async with aiohttp.ClientSession(timeout=_TIMEOUT) as http:
            while True:
                self._news.clear()
                was_last_chance = self._is_stopping
                try:
                    owed = await self._store.next_owed()
                    if owed is not None and await self._deliver(http, owed):
                        pause = _FIRST_PAUSE_S
                        continue
                    is_idle = owed is None
                except (sqlite3.Error, OSError) as error:
                    structlog.get_logger().error("results unreadable", message=str(error))
                    is_idle = False
                self.is_idle = is_idle and not self._news.is_set()
                if was_last_chance:
                    return
                wait_s = None if is_idle else pause * random.uniform(0.5, 1.0)
                if not is_idle:
                    pause = min(_LONGEST_PAUSE_S, pause * 2)
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._news.wait(), wait_s)

    async def _deliver(self, http: aiohttp.ClientSession, owed: Owed) -> bool:
        body = owed.json.encode()
        headers = signed_headers(self._secret, body)
        try:
            # A redirect would turn it into a GET, whose 200 acknowledges nothing.
            sending = http.post(self._url, data=body, headers=headers, allow_redirects=False)
            async with sending as response:
                fault = "" if 200 <= response.status < 300 else f"status {response.status}"
        except (aiohttp.ClientError, OSError, ValueError) as error:
            fault = type(error).__name__  # its text may quote the URL, and a password in it
        self._count("failed" if fault else "delivered")
        await self._store.settle(owed.seq, not fault)
        log = structlog.get_logger().bind(match=owed.match)
        if fault:
            log.warning("result not delivered", cause=fault)
        else:
            log.info("result delivered")
        return not fault
