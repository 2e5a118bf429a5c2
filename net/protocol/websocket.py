"""Reads and writes websocket frames (RFC 6455) for a server, with no extensions and no sockets.

The framing is our own because no library is both cheap enough and able to share aiohttp's port.
For a served 5v5 tick of 430 µs, with 10 frames out and 1.5 in, timed between real ticks:

- This module takes 6 to 7 µs compiled (1.5%).
- The sans-I/O core of websockets 17.4 takes 30 to 40 µs (7 to 9%), where 5% is the most that we
  would pay. In a tight loop, with warm caches, the two take 3.6 and 18.5 µs.
- picows 2.3.1 is as cheap as this module, but reads the opening request itself, on a port of its
  own. It has no public way to take over a connection.
- aiohttp's reader hands each message to a task, which cost a served match more than all the orders
  in it, and its writer must be awaited, which a tick cannot do.
"""

from __future__ import annotations

import codecs
from typing import Final, final

VERSION: Final = "13"
UNLIMITED: Final = -1

# What `Reader.next` gives. All but the first are opcodes.
NOTHING: Final = -1
TEXT: Final = 1
BINARY: Final = 2
CLOSE: Final = 8
PING: Final = 9
PONG: Final = 10

CLOSE_PROTOCOL_ERROR: Final = 1002
CLOSE_BAD_TEXT: Final = 1007
CLOSE_TOO_MANY_FRAMES: Final = 1008
CLOSE_TOO_LARGE: Final = 1009
CLOSE_TRY_LATER: Final = 1013

_CONTINUATION: Final = 0
_FIN: Final = 0x80
_RESERVED: Final = 0x70
_MASKED: Final = 0x80
_LONGEST_SHORT: Final = 125
_SHORT_HEADS: Final = [bytes([_FIN | BINARY, size]) for size in range(_LONGEST_SHORT + 1)]


class FramingError(Exception):
    """Reports broken framing, with the close code as its argument. No more can be read."""


def binary(data: bytes) -> bytes:
    """Frame a binary message."""
    size = len(data)
    if size <= _LONGEST_SHORT:
        return _SHORT_HEADS[size] + data
    if size < 65536:
        return b"\x82\x7e" + size.to_bytes(2, "big") + data
    return b"\x82\x7f" + size.to_bytes(8, "big") + data


def control(opcode: int, data: bytes) -> bytes:
    """Frame a close, ping or pong."""
    return bytes([_FIN | opcode, len(data)]) + data


def _unmasked(data: bytes, mask: bytes) -> bytes:
    size = len(data)
    whole_mask = (mask * (size // 4 + 1))[:size]
    return (int.from_bytes(data, "big") ^ int.from_bytes(whole_mask, "big")).to_bytes(size, "big")


def _unfinished_text(data: bytes, is_last: bool) -> bytes:
    """Check that `data` is UTF-8, and return the start of a character that it leaves open."""
    try:
        return data[codecs.utf_8_decode(data, "strict", is_last)[1] :]
    except UnicodeDecodeError:
        raise FramingError(CLOSE_BAD_TEXT) from None


def _check_close(payload: bytes) -> None:
    """Check a close frame's code and reason. The codes are those that IANA lets a peer send."""
    if len(payload) > 0:
        code = int.from_bytes(payload[:2], "big")
        if not (1000 <= code <= 1003 or 1007 <= code <= 1014 or 3000 <= code <= 4999):
            raise FramingError(CLOSE_PROTOCOL_ERROR)
        _unfinished_text(payload[2:], True)


@final
class Reader:
    """Cuts a client's bytes into messages. Call `feed`, and then `next` until `NOTHING`."""

    def __init__(self, max_message_bytes: int) -> None:
        self.payload = b""  # of the message that `next` gave last
        self.frames_left = UNLIMITED
        self._max_message_bytes = max_message_bytes
        self._data = b""
        self._offset = 0
        # Joined only once the frame in hand is whole, or a trickle would be copied again and again.
        self._waiting: list[bytes] = []
        self._missing = 0
        self._fragments: list[bytes] = []
        self._fragmented = NOTHING
        self._fragments_size = 0
        self._open_character = b""

    def feed(self, data: bytes) -> None:
        if self._offset == len(self._data):
            self._data = data
            self._offset = 0
            self._missing = 0
            return
        self._waiting.append(data)
        self._missing -= len(data)
        if self._missing <= 0:
            self._data = self._data[self._offset :] + b"".join(self._waiting)
            self._offset = 0
            self._waiting = []

    def next(self) -> int:
        """Return the opcode of the next whole message or control frame, and set `payload`."""
        while self._has(2):
            data = self._data
            first = data[self._offset]
            second = data[self._offset + 1]
            opcode = first & 0x0F
            size = second & 0x7F
            self._check(first, second)
            size_bytes = 0 if size <= _LONGEST_SHORT else 2 if size == 126 else 8
            if not self._has(2 + size_bytes):
                break
            mask_at = self._offset + 2 + size_bytes
            if size_bytes > 0:
                size = int.from_bytes(data[self._offset + 2 : mask_at], "big")
            if opcode < CLOSE and self._fragments_size + size > self._max_message_bytes:
                raise FramingError(CLOSE_TOO_LARGE)
            if not self._has(6 + size_bytes + size):
                break
            self._offset = mask_at + 4 + size
            self.payload = _unmasked(data[mask_at + 4 : self._offset], data[mask_at : mask_at + 4])
            if self.frames_left != UNLIMITED:
                self._count_frame()
            if opcode != BINARY:
                self._check_payload(opcode, first & _FIN != 0)
            if opcode != _CONTINUATION and first & _FIN != 0:
                return opcode
            whole = self._add_fragment(opcode, first & _FIN != 0)
            if whole != NOTHING:
                return whole
        return NOTHING

    def _has(self, count: int) -> bool:
        if not self._waiting:
            self._missing = count - (len(self._data) - self._offset)
        return self._missing <= 0

    def _check(self, first: int, second: int) -> None:
        opcode = first & 0x0F
        if opcode >= CLOSE:
            is_valid = opcode <= PONG and first & _FIN != 0 and second & 0x7F <= _LONGEST_SHORT
        else:
            is_valid = opcode <= BINARY and (opcode == _CONTINUATION) == (
                self._fragmented != NOTHING
            )
        if not is_valid or first & _RESERVED != 0 or second & _MASKED == 0:
            raise FramingError(CLOSE_PROTOCOL_ERROR)

    def _count_frame(self) -> None:
        if self.frames_left == 0:
            raise FramingError(CLOSE_TOO_MANY_FRAMES)
        self.frames_left -= 1

    def _check_payload(self, opcode: int, is_last: bool) -> None:
        if opcode == CLOSE:
            _check_close(self.payload)
        elif opcode == TEXT or (opcode == _CONTINUATION and self._fragmented == TEXT):
            self._open_character = _unfinished_text(self._open_character + self.payload, is_last)

    def _add_fragment(self, opcode: int, is_last: bool) -> int:
        if opcode != _CONTINUATION:
            self._fragmented = opcode
        if len(self.payload) > 0:
            self._fragments.append(self.payload)
            self._fragments_size += len(self.payload)
        if not is_last:
            return NOTHING
        whole = self._fragmented
        self.payload = b"".join(self._fragments)
        self._fragments = []
        self._fragments_size = 0
        self._fragmented = NOTHING
        return whole
