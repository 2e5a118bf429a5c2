"""Delays a stream of messages as a slow network would, and keeps their order."""

from __future__ import annotations

import asyncio
import contextlib
import random
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TypeVar

MAX_HELD_BYTES = 1 << 20
"""Once one direction of a connection holds this much, its sender is made to wait."""

_BYTES_PER_MESSAGE = 128  # so that empty messages count too

_Message = TypeVar("_Message")


class Latency:
    """Draws the one-way delays of a round trip of `delay_ms`, give or take `jitter_ms`."""

    def __init__(self, delay_ms: float, jitter_ms: float = 0.0, seed: int | None = None) -> None:
        self._delay_ms = delay_ms
        self._jitter_ms = jitter_ms
        self._random = random.Random(seed)

    def one_way_s(self) -> float:
        jitter_ms = self._random.uniform(-self._jitter_ms, self._jitter_ms)
        return max(0.0, self._delay_ms + jitter_ms) / 2000


async def relay(
    source: AsyncIterator[tuple[_Message, int]],
    deliver: Callable[[_Message], Awaitable[object]],
    delay_s: Callable[[], float],
) -> None:
    """Deliver each of `source`'s messages late, and return when its end has been delayed too.

    `source` gives each message with its size, and `delay_s` each message's delay. As on TCP, a late
    message holds up those behind it. Messages for a receiver that has gone are dropped.
    """
    loop = asyncio.get_running_loop()
    queue: asyncio.Queue[tuple[float, _Message, int] | None] = asyncio.Queue()
    has_room = asyncio.Event()
    held_bytes = 0

    async def deliver_when_due() -> None:
        nonlocal held_bytes
        while (entry := await queue.get()) is not None:
            due, message, size = entry
            if due > loop.time():
                await asyncio.sleep(due - loop.time())
            with contextlib.suppress(ConnectionError):
                await deliver(message)
            held_bytes -= size + _BYTES_PER_MESSAGE
            has_room.set()

    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(deliver_when_due())
        async for message, size in source:
            queue.put_nowait((loop.time() + delay_s(), message, size))
            held_bytes += size + _BYTES_PER_MESSAGE
            while held_bytes >= MAX_HELD_BYTES:
                has_room.clear()
                await has_room.wait()
        queue.put_nowait(None)
        await asyncio.sleep(delay_s())
