"""Checks a client's frames against their declarations, and turns orders into commands."""

from __future__ import annotations

from typing import Any, Final

import msgpack

from net.protocol.frames import CLIENT_FRAMES, MAX_COUNT, MAX_WORD_LENGTH, Message
from sim import Command
from sim.commands import BY_TEAM_IDS, ORDERS
from sim.core.limits import MAX_COORDINATE

_MAX_WHOLE_CM: Final = int(MAX_COORDINATE)

Frame = dict[Any, Any]  # msgpack lets a key be bytes


class BadFrameError(Exception):
    """Refuses a malformed frame. `seq` is the frame's own, if that much could be read."""

    def __init__(self, message: str, seq: int | None = None) -> None:
        super().__init__(message)
        self.seq = seq


# The types of fields, each as an error message describes it.
_COUNT: Final = f"an integer from 0 to {MAX_COUNT}"
_WORD: Final = f"a string of 1 to {MAX_WORD_LENGTH} characters"
_FLAG: Final = "true or false"
_POINT: Final = f"[x, y], each finite and within {MAX_COORDINATE:,.0f} of 0"
_WANTED: Final = {"count": _COUNT, "id": _COUNT, "word": _WORD, "flag": _FLAG, "point": _POINT}


def _is_coordinate(value: object) -> bool:
    if isinstance(value, float):
        return abs(value) <= MAX_COORDINATE  # which NaN fails too
    return isinstance(value, int) and not isinstance(value, bool) and abs(value) <= _MAX_WHOLE_CM


def _is_valid(wanted: str, value: object) -> bool:
    if isinstance(value, bool):
        return wanted == _FLAG
    if isinstance(value, int):
        return wanted == _COUNT and 0 <= value <= MAX_COUNT
    if isinstance(value, str):
        return wanted == _WORD and 0 < len(value) <= MAX_WORD_LENGTH
    if isinstance(value, list) and wanted == _POINT and len(value) == 2:
        return _is_coordinate(value[0]) and _is_coordinate(value[1])
    return False


def _wanted_keys(frame: Message, optional: bool) -> dict[str, str]:
    return {key.name: _WANTED[key.type] for key in frame.keys if key.optional == optional}


# For each `t`: the fields that it needs, and those that it may have.
FRAMES: Final[dict[str, tuple[dict[str, str], dict[str, str]]]] = {
    frame.name: (_wanted_keys(frame, False), _wanted_keys(frame, True)) for frame in CLIENT_FRAMES
}
_ORDERS: Final = {order.name: order for order in ORDERS}


def read_frame(data: bytes) -> Frame:
    """Decode and check a client's frame, or raise `BadFrameError`."""
    try:
        frame = msgpack.unpackb(data)
    except (ValueError, TypeError, OverflowError, msgpack.UnpackException):
        raise BadFrameError("a frame must be exactly one msgpack value") from None
    if not isinstance(frame, dict):
        raise BadFrameError("a frame must be a map")
    check_frame(frame)
    return frame


def check_frame(frame: Frame) -> None:
    """Raise `BadFrameError` for a malformed frame. No message repeats a value, such as a token."""
    seq = frame["seq"] if _is_valid(_COUNT, frame.get("seq")) else None
    kind = frame.get("t")
    if not isinstance(kind, str) or kind not in FRAMES:
        raise BadFrameError(f"`t` must be one of: {', '.join(FRAMES)}", seq)
    required, optional = FRAMES[kind]
    for name, wanted in required.items():
        if not _is_valid(wanted, frame.get(name)):
            raise BadFrameError(f"{kind} needs `{name}`: {wanted}", seq)
    for given, value in frame.items():
        if given == "t" or given in required:
            continue
        if given not in optional:
            known = ", ".join(["t", *required, *optional])
            raise BadFrameError(f"{kind} has no field {given[:32]!r}; its fields: {known}", seq)
        if value is not None and not _is_valid(optional[given], value):
            raise BadFrameError(f"`{given}` of {kind} must be {optional[given]}", seq)


def command_of(frame: Frame, unit: int) -> Command:
    """Turn a checked order frame into a command for that unit."""
    order = _ORDERS[frame["t"]]
    command = Command(order.name, unit, seq=frame["seq"])
    for argument in order.arguments:
        value = frame.get(argument.sent_as)
        if value is None or value is False:
            continue
        if argument.type == "point":
            value = (float(value[0]), float(value[1]))
        elif argument.type == "id":
            command.set_argument(BY_TEAM_IDS, True)  # a player knows only the team's ids
        command.set_argument(argument.name, value)
    return command
