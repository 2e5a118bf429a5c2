"""One load client. It builds no view of the match, so that one process can run hundreds."""

from __future__ import annotations

import asyncio
import time
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from net.client.connection import Connection, Frame
from net.client.errors import ClientError
from net.protocol.frames import PROTOCOL_VERSION
from ops.load.durations import DurationHistogram
from ops.load.random_orders import RandomOrders

ACK_EVERY_S = 0.5

_RECONNECT_S = 120.0
_MAX_UNCONFIRMED = 32


@dataclass
class ClientStats:
    """The counts and timings of all the load clients of a run."""

    sent: int = 0
    confirmed: int = 0
    rejected: int = 0
    missing: int = 0
    reconnections: int = 0
    longest_rewind_ticks: int = 0
    round_trips: DurationHistogram = field(default_factory=DurationHistogram)
    outages: DurationHistogram = field(default_factory=DurationHistogram)
    errors: Counter[str] = field(default_factory=Counter)


class LoadClient:
    """Holds one seat, sends random orders, and times their confirmation.

    Its orders have the seqs 0, 1, 2..., so a snapshot's `seq` says how many the match has.
    """

    def __init__(
        self, seat: dict[str, Any], bounds: Sequence[Sequence[float]], stats: ClientStats
    ) -> None:
        self.unit: int | None = seat["unit"]
        self.confirmed_seq = -1
        self.failure: ClientError | None = None
        self.end_reason: str | None = None
        self.stats = stats
        hello = {"t": "hello", "token": seat["token"], "protocol": PROTOCOL_VERSION}
        self.connection = Connection(
            seat["url"], hello, self._on_frame, _RECONNECT_S, seat.get("fallback_urls", ())
        )
        self.gives_orders = False
        self.was_redirected = False
        self._orders = RandomOrders(bounds)
        self._tick = -1
        self._heard_at = 0.0
        self._ran_at = 0.0  # of the last frame that showed time running
        self._is_cut_off = False
        self._must_resend = False
        # Each with when it was sent; None once a reconnection has spoilt its round trip.
        self._unconfirmed: deque[tuple[Frame, float | None]] = deque()

    @property
    def is_done(self) -> bool:
        return self.failure is not None or self.end_reason is not None

    @property
    def is_settled(self) -> bool:
        """Whether the client is done, or connected with every order confirmed."""
        return self.is_done or (self.connection.is_up and not self._unconfirmed)

    async def run(self) -> None:
        """Play until the match ends or the connection fails."""
        talking = asyncio.create_task(self._send_orders())
        try:
            await self.connection.run()
        except ClientError as error:
            self.failure = error
            if error.code == "unknown_match":
                self.stats.missing += self.confirmed_seq + 1
        finally:
            talking.cancel()

    async def _send_orders(self) -> None:
        acked_at = 0.0
        while True:
            await asyncio.sleep(self._orders.pause_s())
            if not self.connection.is_up:
                continue
            if self._must_resend:
                self._must_resend = False
                for order, _ in list(self._unconfirmed):
                    await self.connection.send(order)
            if time.perf_counter() - acked_at >= ACK_EVERY_S:
                acked_at = time.perf_counter()
                await self.connection.send({"t": "ack", "tick": self._tick})
            may_order = self.gives_orders and self.unit is not None and not self._must_resend
            if may_order and len(self._unconfirmed) < _MAX_UNCONFIRMED:
                order = self._orders.draw()
                self._unconfirmed.append((order, time.perf_counter()))
                self.stats.sent += 1
                await self.connection.send(order)

    def _on_frame(self, frame: Frame) -> None:
        kind = frame["t"]
        if kind == "snapshot":
            self._on_snapshot(frame)
        if kind in ("tick", "snapshot"):
            self._tick = frame["tick"]
            self._heard_at = time.perf_counter()
            if "state" not in frame:
                self._ran_at = self._heard_at
            if "seq" in frame:
                self._confirm(frame["seq"])
        elif kind == "rejected":
            self.stats.rejected += 1
        elif kind == "error":
            self.stats.errors[frame["reason"]] += 1
        elif kind in ("disconnected", "redirected"):
            self._is_cut_off = True
            self.was_redirected |= kind == "redirected"
        elif kind == "end":
            self.end_reason = frame["reason"]

    def _on_snapshot(self, snapshot: Frame) -> None:
        stats = self.stats
        if self._is_cut_off:
            self._is_cut_off = False
            stats.reconnections += 1
            stats.outages.add(time.perf_counter() - self._ran_at)
        stats.longest_rewind_ticks = max(stats.longest_rewind_ticks, self._tick - snapshot["tick"])
        if snapshot["seq"] < self.confirmed_seq:
            stats.missing += self.confirmed_seq - snapshot["seq"]
            self.confirmed_seq = snapshot["seq"]
        self._unconfirmed = deque((order, None) for order, _ in self._unconfirmed)
        self._must_resend = True

    def _confirm(self, seq: int) -> None:
        while self._unconfirmed and self._unconfirmed[0][0]["seq"] <= seq:
            order, sent_at = self._unconfirmed.popleft()
            self.confirmed_seq = order["seq"]
            self.stats.confirmed += 1
            if sent_at is not None:
                self.stats.round_trips.add(self._heard_at - sent_at)
