"""Reads a busy server's player sockets in batches, in place of a wake-up for each packet.

A wake-up starts with cold caches, and costs several times as much as the order that it reads.
"""

from __future__ import annotations

import asyncio
import os
import select
import sys
from collections.abc import Callable
from typing import Any, Final, final

BATCH_FROM: Final = 50
"""A server with fewer sockets has CPU to spare, and answers pings at once."""

_BATCHES_PER_S: Final = 10  # even if no match ticks. At the usual rates, these coincide with ticks
_READ_BYTES: Final = 65_536


@final
class _Socket:
    def __init__(self, transport: asyncio.Transport, on_data: Callable[[bytes], None]) -> None:
        self.transport = transport
        self.on_data = on_data


@final
class BatchReader:
    """Takes over the reading of sockets from their transports, while there are many.

    Call `read_all` just before ticks, so that no order is later for it. A ping waits for that too.
    """

    def __init__(self) -> None:
        self._sockets: dict[int, _Socket] = {}  # by descriptor
        self._epoll: Any = None  # while it reads in batches
        self._timer: asyncio.TimerHandle | None = None

    def add(self, transport: asyncio.Transport, on_data: Callable[[bytes], None]) -> int:
        """Add a transport that is reading, and return its descriptor for `remove`.

        A transport with TLS goes on reading for itself, and so does any but on Linux.
        """
        if sys.platform != "linux" or transport.get_extra_info("sslcontext") is not None:
            return -1
        descriptor: int = transport.get_extra_info("socket").fileno()
        self._sockets[descriptor] = _Socket(transport, on_data)
        if self._epoll is not None:
            self._take_over(descriptor)
        elif len(self._sockets) >= BATCH_FROM:
            self._epoll = select.epoll()
            self._schedule()
            for each in self._sockets:
                self._take_over(each)
        return descriptor

    def _take_over(self, descriptor: int) -> None:
        self._epoll.register(descriptor, select.EPOLLIN)
        self._sockets[descriptor].transport.pause_reading()

    def remove(self, descriptor: int, transport: asyncio.Transport) -> None:
        """Let a transport read for itself again. Call it before the socket is closed."""
        socket = self._sockets.get(descriptor)
        if socket is None or socket.transport is not transport:
            return
        del self._sockets[descriptor]
        if self._epoll is None:
            return
        self._epoll.unregister(descriptor)
        _resume(socket)
        if len(self._sockets) < BATCH_FROM // 2:
            self._stop_batching()

    def _stop_batching(self) -> None:
        self._epoll.close()
        self._epoll = None
        if self._timer is not None:
            self._timer.cancel()
        for socket in self._sockets.values():
            _resume(socket)

    def _schedule(self) -> None:
        loop = asyncio.get_running_loop()
        # A timer may fire a millisecond early, and must not be set for the same batch again.
        batch = int(loop.time() * _BATCHES_PER_S + 0.25) + 1
        self._timer = loop.call_at(batch / _BATCHES_PER_S, self._on_timer)

    def _on_timer(self) -> None:
        self._schedule()
        self.read_all()

    def read_all(self) -> None:
        """Read each socket that has data, once."""
        if self._epoll is not None:
            ready: list[tuple[int, int]] = self._epoll.poll(0, len(self._sockets))
            for descriptor, _ in ready:
                socket = self._sockets.get(descriptor)
                if socket is not None and self._epoll is not None:
                    self._read(descriptor, socket)

    def _read(self, descriptor: int, socket: _Socket) -> None:
        try:
            data = b"" if socket.transport.is_closing() else os.read(descriptor, _READ_BYTES)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if len(data) > 0:
            socket.on_data(data)
        else:
            self.remove(descriptor, socket.transport)  # which finds the end itself, and reports it


def _resume(socket: _Socket) -> None:
    if not socket.transport.is_closing():
        socket.transport.resume_reading()
