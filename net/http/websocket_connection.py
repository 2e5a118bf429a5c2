"""Reads and writes a client's websocket after its handshake, with no asyncio task in between."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from typing import Any, Final, final

from net.http.admission import Connection, Rank
from net.http.batch_reader import BatchReader
from net.limits import Limits
from net.protocol import outbound, websocket
from net.rooms.session import Session

CLOSE_GRACE_S: Final = 2.0
"""How long a client has to read its last frames and answer the close."""

# A backlog under this counts as none, which spares most frames a call to the transport.
_NEGLIGIBLE_BACKLOG_BYTES: Final = 2048
_BURST_BYTES: Final = 65_536.0
# A read costs the loop about as much as parsing this many bytes, however few it brings.
_MIN_READ_CHARGE: Final = 256
# Enough for a hello that comes a byte to a fragment, and for the pings that the rate allows.
_FRAMES_BEFORE_HELLO: Final = 512


@final
class SocketLink:
    """Implements the rooms' `Link` on a websocket's transport."""

    def __init__(self, transport: asyncio.Transport, connection: Connection) -> None:
        self.is_open = True
        self._connection = connection
        self._transport = transport
        self._unchecked_bytes = 0  # written since the transport was last found to have sent all

    def send(self, frame: bytes) -> int:
        return self._write(websocket.binary(frame))

    def send_all(self, frames: list[bytes]) -> int:
        return self._write(b"".join([websocket.binary(frame) for frame in frames]))

    def send_control(self, opcode: int, data: bytes) -> None:
        self._write(websocket.control(opcode, data))

    def _write(self, data: bytes) -> int:
        if not self.is_open or self._transport.is_closing():
            return 0
        # Asked first: uvloop gathers a loop pass's writes, and would count one that need not wait.
        backlog = self.backlog()
        self._transport.write(data)
        self._unchecked_bytes += len(data)
        return backlog

    def backlog(self) -> int:
        if self._unchecked_bytes < _NEGLIGIBLE_BACKLOG_BYTES or self._transport.is_closing():
            return 0
        backlog = self._transport.get_write_buffer_size()
        if backlog == 0:
            self._unchecked_bytes = 0
        return backlog

    def close(self, code: int) -> None:
        self.send_control(websocket.CLOSE, code.to_bytes(2, "big"))
        self.abort_soon()

    def abort_soon(self) -> None:
        """Mark the link closed, and abort its transport after a grace period.

        A transport that is merely closed waits for ever on a client that doesn't read.
        """
        if self.is_open:
            self.is_open = False
            self._connection.demote()  # so that its player slot is free at once
            asyncio.get_running_loop().call_later(CLOSE_GRACE_S, self._transport.abort)


@final
class SocketReceiver:
    """Reads a websocket for a session, as an asyncio protocol that replaces aiohttp's.

    The session counts whole messages. Bytes that never make one, such as endless empty fragments,
    are limited here: what is not read waits in the kernel, and TCP slows the sender.
    """

    def __init__(
        self,
        transport: asyncio.Transport,
        connection: Connection,
        link: SocketLink,
        session: Session,
        limits: Limits,
        batches: BatchReader,
        on_failure: Callable[[], None],
    ) -> None:
        self.finished: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._transport = transport
        self._link = link
        self._session = session
        self._batches = batches
        self._descriptor = -1
        self._on_failure = on_failure
        self._connection = connection
        # Up to twice the limit, a refusal can name the message's size. A larger one is not kept.
        self._reader = websocket.Reader(2 * limits.max_frame_bytes)
        self._reader.frames_left = _FRAMES_BEFORE_HELLO
        self._too_large = f"a frame has too many bytes; the most is {limits.max_frame_bytes}"
        self.is_started = False
        self._is_authenticated = False
        self._has_framing_error = False
        self._rate = max(float(limits.max_frames_per_s * limits.max_frame_bytes), _BURST_BYTES)
        self._byte_budget = _BURST_BYTES
        self._counted_at = time.monotonic()
        self._resume_timer: asyncio.TimerHandle | None = None
        self._hello_timer: asyncio.TimerHandle | None = None
        protocol: Any = self
        transport.set_protocol(protocol)

    def start(self, hello_timeout_s: float) -> None:
        """Start to handle messages, beginning with those buffered so far."""
        if not self.finished.done():
            loop = asyncio.get_running_loop()
            self._hello_timer = loop.call_later(hello_timeout_s, self._session.on_hello_timeout)
            self.is_started = True
            self._handle_messages()

    def finish(self) -> None:
        """Resolve `finished`, since no more will be read."""
        if self._hello_timer is not None:
            self._hello_timer.cancel()
        if not self.finished.done():
            self.finished.set_result(None)

    def data_received(self, data: bytes) -> None:
        if not self._has_framing_error:
            self._reader.feed(data)
            if self.is_started:
                self._handle_messages()
        self._throttle(len(data))

    def _handle_messages(self) -> None:
        try:
            while self._handle_message(self._reader.next()):
                pass
        except websocket.FramingError as error:
            self._has_framing_error = True
            self._refuse_framing(error.args[0])
        except Exception:
            self._on_failure()

    def _refuse_framing(self, code: int) -> None:
        if self._link.is_open:
            if code == websocket.CLOSE_TOO_LARGE:
                self._session.refuse("frame_too_large", self._too_large)
            elif code == websocket.CLOSE_BAD_TEXT:
                self._session.refuse("bad_frame", "its text is not UTF-8, as RFC 6455 requires")
            elif code == websocket.CLOSE_TOO_MANY_FRAMES:
                self._session.refuse("bad_hello", "too many websocket frames came before a hello")
            else:
                self._session.refuse("bad_frame", "it breaks the websocket framing of RFC 6455")
        self._link.close(code)
        self._session.on_closed()
        # The client's own close can't be read now. A full close could reset ours before it is read.
        if not self._transport.is_closing() and self._transport.can_write_eof():
            self._transport.write_eof()

    def _handle_hello(self, data: bytes) -> None:
        if not self._connection.has_player_slot():  # others said hello since its upgrade
            self._link.close(websocket.CLOSE_TRY_LATER)
            return
        self._session.receive(data)
        if self._session.is_authenticated:
            self._is_authenticated = True
            self._reader.frames_left = websocket.UNLIMITED
            self._connection.promote(Rank.PLAYER)
            if self._resume_timer is None:
                self._join_batches()

    def _join_batches(self) -> None:
        if not self._transport.is_closing():
            self._descriptor = self._batches.add(self._transport, self.data_received)

    def _handle_message(self, opcode: int) -> bool:
        """Handle one message, and return False if no more can be read now.

        A closed link's session ignores all that comes.
        """
        if opcode == websocket.BINARY:
            if self._is_authenticated:
                self._session.receive(self._reader.payload)
            else:
                self._handle_hello(self._reader.payload)
        elif opcode == websocket.NOTHING:
            return False
        elif opcode == websocket.CLOSE:
            code = self._reader.payload[:2]
            self._link.close(int.from_bytes(code, "big") if code else outbound.CLOSE_NORMAL)
            self._session.on_closed()
            self._transport.close()
            self.finish()
            return False
        elif opcode == websocket.TEXT:
            self._session.receive(self._reader.payload.decode("latin-1"))
        elif self._session.count_frame() and opcode == websocket.PING:
            self._link.send_control(websocket.PONG, self._reader.payload)
        return True

    def _throttle(self, size: int) -> None:
        """Charge a read to the byte budget, and pause reading while the budget is overdrawn."""
        now = time.monotonic()
        earned = min(_BURST_BYTES, self._byte_budget + (now - self._counted_at) * self._rate)
        self._byte_budget = earned - max(size, _MIN_READ_CHARGE)
        self._counted_at = now
        if self._byte_budget < 0.0 and not self._transport.is_closing():
            self._batches.remove(self._descriptor, self._transport)
            self._transport.pause_reading()
            if self._resume_timer is not None:
                self._resume_timer.cancel()
            self._resume_timer = asyncio.get_running_loop().call_later(
                -self._byte_budget / self._rate, self._resume_reading
            )

    def _resume_reading(self) -> None:
        self._resume_timer = None
        if self._link.is_open and not self._transport.is_closing():
            self._transport.resume_reading()
            if self._is_authenticated:
                self._join_batches()

    def eof_received(self) -> None:
        """Finish the connection. Returning None makes the transport close itself."""
        self.finish()

    def connection_lost(self, exc: Exception | None) -> None:
        self._batches.remove(self._descriptor, self._transport)
        if self._resume_timer is not None:
            self._resume_timer.cancel()
        self.finish()
        self._connection.connection_lost(exc)

    def pause_writing(self) -> None:
        """Do nothing, since the feed checks the backlog itself."""

    def resume_writing(self) -> None:
        pass
