"""Performs the opening handshake of a websocket (RFC 6455, section 4.2).

aiohttp's own also installs its reader, and logs a warning for each subprotocol that it is offered.
"""

from __future__ import annotations

import base64
import hashlib
import re
from typing import Any

from aiohttp import HttpVersion11, web

from net.protocol.websocket import VERSION
from net.rooms.errors import RefusedError

_ACCEPT_SUFFIX = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
_KEY = re.compile(r"[A-Za-z0-9+/]{22}==")  # 16 bytes in base64


def _tokens(request: web.Request, header: str) -> list[str]:
    values = ",".join(request.headers.getall(header, ()))
    return [each.strip().lower() for each in values.split(",")]


def check_upgrade(request: web.Request) -> str:
    """Return the key of a valid opening request, and refuse any other request."""
    key = request.headers.get("Sec-WebSocket-Key", "").strip()
    is_upgrade = "upgrade" in _tokens(request, "Connection") and request.version >= HttpVersion11
    if not is_upgrade or _tokens(request, "Upgrade") != ["websocket"] or request.body_exists:
        fault = "open this address as a websocket"
    elif _tokens(request, "Sec-WebSocket-Version") != [VERSION]:
        fault = f"`Sec-WebSocket-Version` must be {VERSION}"
    elif not _KEY.fullmatch(key):
        fault = "`Sec-WebSocket-Key` must be 16 bytes in base64"
    else:
        return key
    raise RefusedError(400, "not_websocket", fault)


class UpgradeResponse(web.StreamResponse):
    """Accepts a websocket with status 101, and with no extension and no subprotocol."""

    def __init__(self, key: str) -> None:
        digest = hashlib.sha1((key + _ACCEPT_SUFFIX).encode(), usedforsecurity=False).digest()
        accept = base64.b64encode(digest).decode()
        headers = {"Upgrade": "websocket", "Connection": "upgrade", "Sec-WebSocket-Accept": accept}
        super().__init__(status=101, headers=headers)
        self.force_close()

    async def write_eof(self, data: bytes = b"") -> None:
        """Do nothing: the socket is no longer aiohttp's."""


class _Collector:
    """Collects bytes, in the place where aiohttp expects an upgraded connection's parser."""

    def __init__(self) -> None:
        self.data = b""

    def feed_data(self, data: bytes) -> tuple[bool, bytes]:
        self.data += data
        return False, b""

    def feed_eof(self) -> None:
        pass


def take_early_bytes(request: web.Request) -> bytes:
    """Return the bytes behind the request, from a client that did not wait for the response."""
    collector: Any = _Collector()
    request.protocol.set_parser(collector)
    early: bytes = collector.data
    collector.data = b""
    return early
