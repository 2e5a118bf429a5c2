"""The server's frames, other than `snapshot` and `tick`, and its close codes."""

from __future__ import annotations

from collections.abc import Mapping

import msgpack

CLOSE_NORMAL = 1000
CLOSE_GOING_AWAY = 1001

CLOSE_CODES = {
    "frame_too_large": 1009,
    "internal_error": 1011,
    "restarting": 1012,
    "hello_timeout": 4000,
    "bad_hello": 4001,
    "bad_token": 4002,
    "unknown_match": 4003,
    "taken_over": 4004,
    "flooding": 4005,
    "lagging": 4006,
    "revoked": 4007,
}
"""The reasons of the `error` frames that a close follows."""

FINAL_REASONS = frozenset({"bad_hello", "bad_token", "unknown_match", "taken_over", "revoked"})
"""After these, connecting again is of no use."""


def _pack(frame: Mapping[str, object]) -> bytes:
    return msgpack.packb(frame)


def error(reason: str, message: str, seq: int | None = None) -> bytes:
    frame = {"t": "error", "reason": reason, "message": message}
    return _pack(frame if seq is None else {**frame, "seq": seq})


def rejected(seq: int, reason: str, tick: int) -> bytes:
    return _pack({"t": "rejected", "seq": seq, "reason": reason, "tick": tick})


def bare_tick(tick: int, held_as: str = "") -> bytes:
    frame = {"t": "tick", "tick": tick}
    return _pack({**frame, "state": held_as} if held_as else frame)


def pong(tick: int, seq: int | None) -> bytes:
    return _pack({"t": "pong", "tick": tick, "seq": seq})


def redirect(url: str) -> bytes:
    return _pack({"t": "redirect", "url": url})


def end(tick: int, result: Mapping[str, object]) -> bytes:
    return _pack({"t": "end", "tick": tick, **result})
