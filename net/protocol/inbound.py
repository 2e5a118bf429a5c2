"""Reading and checking the frames that clients send."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import msgpack

from sim import Command
from sim.core.limits import MAX_COORDINATE

MAX_COUNT = 2**53 - 1
"""The largest `seq`, id or tick: what a JavaScript number holds exactly."""

MAX_WORD_LENGTH = 128

Frame = dict[str, Any]


class BadFrameError(Exception):
    """`seq` is the frame's own, if that much of it could be read."""

    def __init__(self, message: str, seq: int | None = None) -> None:
        super().__init__(message)
        self.seq = seq


class _Type(NamedTuple):
    meaning: str
    admits: Callable[[Any], bool]


def _is_point(value: object) -> bool:
    # NaN fails the comparison too.
    return (
        isinstance(value, list)
        and len(value) == 2
        and all(type(part) in (int, float) and abs(part) <= MAX_COORDINATE for part in value)
    )


_COUNT = _Type(
    f"an integer from 0 to {MAX_COUNT}",
    lambda value: type(value) is int and 0 <= value <= MAX_COUNT,
)
_WORD = _Type(
    f"a string of 1 to {MAX_WORD_LENGTH} characters",
    lambda value: type(value) is str and 0 < len(value) <= MAX_WORD_LENGTH,
)
_FLAG = _Type("true or false", lambda value: type(value) is bool)
_POINT = _Type(f"[x, y], each finite and within {MAX_COORDINATE:,.0f} of 0", _is_point)

# For each `t`: the fields that it needs, and those that it may have.
FRAMES: dict[str, tuple[dict[str, _Type], dict[str, _Type]]] = {
    "hello": ({"token": _WORD}, {"protocol": _COUNT, "cues": _FLAG}),
    "move": ({"seq": _COUNT, "to": _POINT}, {}),
    "attack": ({"seq": _COUNT, "target": _COUNT}, {}),
    "attack_move": ({"seq": _COUNT, "to": _POINT}, {}),
    "stop": ({"seq": _COUNT}, {}),
    "cast": (
        {"seq": _COUNT, "slot": _WORD},
        {"target": _COUNT, "toward": _POINT, "approach": _FLAG},
    ),
    "press": ({"seq": _COUNT, "key": _WORD}, {}),
    "learn": ({"seq": _COUNT, "slot": _WORD}, {}),
    "buy": ({"seq": _COUNT, "item": _WORD}, {}),
    "ready": ({}, {"seq": _COUNT}),
    "ping": ({}, {"seq": _COUNT}),
    "ack": ({"tick": _COUNT}, {}),
}


def read_frame(data: bytes) -> Frame:
    try:
        frame = msgpack.unpackb(data)
    except (ValueError, TypeError, OverflowError, msgpack.UnpackException):
        raise BadFrameError("a frame must be exactly one msgpack value") from None
    if not isinstance(frame, dict):
        raise BadFrameError("a frame must be a map")
    check_frame(frame)
    return frame


def check_frame(frame: Frame) -> None:
    """Messages never repeat a field's value, which could be a token."""
    seq = frame["seq"] if _COUNT.admits(frame.get("seq")) else None
    kind = frame.get("t")
    if not isinstance(kind, str) or kind not in FRAMES:
        raise BadFrameError(f"`t` must be one of: {', '.join(FRAMES)}", seq)
    required, optional = FRAMES[kind]
    for name, wanted in required.items():
        if not wanted.admits(frame.get(name)):
            raise BadFrameError(f"{kind} needs `{name}`: {wanted.meaning}", seq)
    for name, value in frame.items():
        if name == "t" or name in required:
            continue
        if name not in optional:
            known = ", ".join(["t", *required, *optional])
            raise BadFrameError(f"{kind} has no field {name[:32]!r}; its fields: {known}", seq)
        if value is not None and not optional[name].admits(value):
            raise BadFrameError(f"`{name}` of {kind} must be {optional[name].meaning}", seq)


def command_of(frame: Frame, unit: int) -> Command:
    """The order in a checked frame, as given to that unit."""
    point = frame.get("to") or frame.get("toward")
    return Command(
        frame["t"],
        unit,
        seq=frame["seq"],
        slot=frame.get("slot", ""),
        target=frame.get("target"),
        point=None if point is None else (float(point[0]), float(point[1])),
        approach=frame.get("approach") is True,
        key=frame.get("key", ""),
        name=frame.get("item", ""),
    )
