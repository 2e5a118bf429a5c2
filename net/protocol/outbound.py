"""Packs the server's frames that carry no records. net/sync/publisher.py packs the others."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final

import msgpack

from net.protocol.frames import ERROR_REASONS

CLOSE_NORMAL = 1000
CLOSE_GOING_AWAY = 1001

CLOSE_CODES = {each.name: each.close_code for each in ERROR_REASONS if each.close_code is not None}
"""The close code that follows an `error` frame, by the frame's reason."""

FINAL_REASONS = frozenset([each.name for each in ERROR_REASONS if each.is_final])
"""After these, connecting again is of no use."""

_pack_any: Final = msgpack.Packer().pack  # `packb` would make a large buffer for each frame


def _pack(frame: Mapping[str, object]) -> bytes:
    return _pack_any(frame)


def error(reason: str, message: str, seq: int | None = None) -> bytes:
    frame = {"t": "error", "reason": reason, "message": message}
    return _pack(frame if seq is None else {**frame, "seq": seq})


def rejected(seq: int, reason: str, tick: int) -> bytes:
    return _pack({"t": "rejected", "seq": seq, "reason": reason, "tick": tick})


def bare_tick(tick: int, state: str = "") -> bytes:
    """Pack a `tick` frame with no records. `state` is `paused`, `waiting` or empty."""
    frame = {"t": "tick", "tick": tick}
    return _pack({**frame, "state": state} if state else frame)


def pong(tick: int, seq: int | None) -> bytes:
    return _pack({"t": "pong", "tick": tick, "seq": seq})


def with_fallback_urls(frame: bytes, urls: list[str]) -> bytes:
    """Add `fallback_urls` to a packed frame, without unpacking its records."""
    reader = msgpack.Unpacker()
    reader.feed(frame[:5])  # the longest head that a map has
    head = msgpack.Packer().pack_map_header(reader.read_map_header() + 1)
    return head + frame[reader.tell() :] + msgpack.packb("fallback_urls") + msgpack.packb(urls)


def redirect(url: str) -> bytes:
    return _pack({"t": "redirect", "url": url})


def end(tick: int, result: Mapping[str, object]) -> bytes:
    return _pack({"t": "end", "tick": tick, **result})
