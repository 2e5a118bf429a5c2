"""Plays a seat as a load client does, but reads its socket only when it gives an order.

A client that wakes for each frame costs more than its server does, so one process of those cannot
fill a server's core. The server has the same work, but for waking the reader, which it never does
for a player on another machine either.
"""

from __future__ import annotations

import asyncio
import base64
import contextlib
import os
import socket
import time
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import urlsplit

import msgpack

from ops.bench.service.child_process import BenchError
from ops.load.client import ACK_EVERY_S
from ops.load.random_orders import RandomOrders

_BINARY = 0x82
_MASKED = 0x80
_READ_BYTES = 1 << 16


def _framed(frame: dict[str, Any]) -> bytes:
    """Make a websocket frame of under 126 bytes. Its mask is zero, which changes nothing."""
    payload = msgpack.packb(frame)
    return bytes([_BINARY, _MASKED | len(payload), 0, 0, 0, 0]) + payload


def _take_messages(unread: bytearray) -> Iterator[bytearray]:
    """Remove each whole frame from the front of `unread`, and yield the binary ones' payloads."""
    while len(unread) >= 2:
        start = {126: 4, 127: 10}.get(unread[1], 2)
        end = start + (unread[1] if start == 2 else int.from_bytes(unread[2:start]))
        if len(unread) < end:
            return
        if unread[0] == _BINARY:
            yield unread[start:end]
        del unread[:end]


async def _upgrade(connection: socket.socket, url: str) -> None:
    loop, parts = asyncio.get_running_loop(), urlsplit(url)
    await loop.sock_connect(connection, (parts.hostname, parts.port))
    request = (
        f"GET {parts.path} HTTP/1.1\r\nHost: {parts.netloc}\r\n"
        "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
        f"Sec-WebSocket-Key: {base64.b64encode(os.urandom(16)).decode()}\r\n\r\n"
    )
    await loop.sock_sendall(connection, request.encode())
    answer = b""
    while not answer.endswith(b"\r\n\r\n") and (more := await loop.sock_recv(connection, 4096)):
        answer += more
    if not answer.startswith(b"HTTP/1.1 101"):
        raise BenchError(f"the server has refused a websocket: {answer[:200]!r}")


async def play(seat: dict[str, Any], bounds: Sequence[Sequence[float]]) -> None:
    """Give orders and acks until the server closes the connection."""
    orders, unread, tick, acked_at = RandomOrders(bounds), bytearray(), 0, 0.0
    with socket.socket() as connection, contextlib.suppress(ConnectionError):
        connection.setblocking(False)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        await _upgrade(connection, seat["url"])
        connection.sendall(_framed({"t": "hello", "token": seat["token"]}))
        while True:
            await asyncio.sleep(orders.pause_s())
            with contextlib.suppress(BlockingIOError):
                while data := connection.recv(_READ_BYTES):
                    unread += data
                return
            if messages := list(_take_messages(unread)):
                tick = msgpack.unpackb(messages[-1]).get("tick", tick)
            if time.monotonic() - acked_at >= ACK_EVERY_S:
                acked_at = time.monotonic()
                connection.sendall(_framed({"t": "ack", "tick": tick}))
            connection.sendall(_framed(orders.draw()))
