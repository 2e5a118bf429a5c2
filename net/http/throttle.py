"""A limit on how fast one connection is read, ahead of aiohttp's parser.

The session counts whole messages. Bytes that never make one, such as endless empty fragments, would
keep the parser busy unseen. What is not read waits in the kernel, and TCP slows the sender.
"""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import cast

_BURST_BYTES = 65_536
# A read costs the loop about as much as parsing this many bytes, however few it brings.
_LEAST_CHARGE = 256


class Throttle(asyncio.Protocol):
    """Puts itself between `transport` and its protocol."""

    def __init__(
        self, transport: asyncio.Transport, bytes_per_s: int, is_wanted: Callable[[], bool]
    ) -> None:
        self._transport = transport
        self._inner = cast(asyncio.Protocol, transport.get_protocol())
        self._rate = max(bytes_per_s, _BURST_BYTES)
        self._is_wanted = is_wanted
        self._loop = asyncio.get_running_loop()
        self._allowance = float(_BURST_BYTES)
        self._counted_at = self._loop.time()
        self._waking: asyncio.TimerHandle | None = None
        transport.set_protocol(self)

    def data_received(self, data: bytes) -> None:
        self._inner.data_received(data)
        now = self._loop.time()
        earned = min(_BURST_BYTES, self._allowance + (now - self._counted_at) * self._rate)
        self._allowance = earned - max(len(data), _LEAST_CHARGE)
        self._counted_at = now
        if self._allowance < 0 and not self._transport.is_closing():
            self._transport.pause_reading()
            if self._waking is not None:
                self._waking.cancel()
            self._waking = self._loop.call_later(-self._allowance / self._rate, self._wake)

    def _wake(self) -> None:
        if self._is_wanted() and not self._transport.is_closing():
            self._transport.resume_reading()

    def eof_received(self) -> bool | None:
        return self._inner.eof_received()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._waking is not None:
            self._waking.cancel()
        self._inner.connection_lost(exc)

    def pause_writing(self) -> None:
        self._inner.pause_writing()

    def resume_writing(self) -> None:
        self._inner.resume_writing()
