"""Limits open connections, with separate budgets for anonymous and authenticated ones.

A connection is anonymous until it shows a key or a token. Anonymous connections have a timeout
and a budget of their own, and the others never fill the process, so a newcomer always finds a slot.
"""

from __future__ import annotations

import asyncio
import enum
import math
import time
from collections import Counter
from collections.abc import Callable
from typing import Any, cast

from aiohttp import web

from net.limits import Limits

MIN_EVICTION_AGE_S = 0.25
"""No younger connection is evicted, so that a burst of real clients can't evict each other."""

DROP_REASONS = ("timeout", "evicted")

HttpFactory = Callable[[], asyncio.Protocol]


class Rank(enum.Enum):
    """Says how far a connection is trusted, which decides the budget that it counts against."""

    ANONYMOUS = enum.auto()
    GUEST = enum.auto()  # has downloaded with a token, or was answered by a server with no key
    BACKEND = enum.auto()  # has passed the API's guard
    PLAYER = enum.auto()  # a websocket past its hello
    CLOSED = enum.auto()


class Connection(asyncio.Protocol):
    """Tracks an accepted socket from before its TLS handshake, and passes its events to aiohttp."""

    def __init__(self, admission: Admission, address: str, make_http: HttpFactory) -> None:
        self.address = address
        self.rank = Rank.CLOSED
        self.accepted_at = 0.0
        self.is_relayed = False  # True if it comes from this worker's front
        self.handshake_task: asyncio.Task[Any] | None = None
        self._admission = admission
        self._make_http = make_http
        self._http = asyncio.Protocol()  # until the TLS handshake is done
        self._transport: asyncio.Transport | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._is_ignoring_input = False

    @staticmethod
    def of(request: web.BaseRequest) -> Connection | None:
        """Return the request's connection, unless that has closed or become a websocket."""
        transport = request.transport
        protocol = None if transport is None or transport.is_closing() else transport.get_protocol()
        return protocol if isinstance(protocol, Connection) else None

    @property
    def max_players(self) -> int:
        return self._admission.max_players

    def promote(self, rank: Rank) -> None:
        self._admission.promote(self, rank)

    def demote(self) -> None:
        self._admission.demote(self)

    def has_player_slot(self) -> bool:
        return self._admission.has_player_slot()

    def drop_after(self, seconds: float) -> None:
        """Restart the timeout, if the connection is anonymous."""
        self.cancel_timeout()
        if self.rank is Rank.ANONYMOUS:
            loop = asyncio.get_running_loop()
            self._timer = loop.call_later(seconds, self._admission.drop, self, "timeout")

    def cancel_timeout(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None

    def ignore_input(self) -> None:
        self._is_ignoring_input = True

    def end_http(self) -> None:
        """Free the 7 kB that aiohttp keeps for a connection, once that has become a websocket."""
        http, self._http = self._http, asyncio.Protocol()
        cast(web.RequestHandler, http).transport = None  # or it would close the socket
        http.connection_lost(None)

    def abort(self) -> None:
        if self._transport is not None:
            self._transport.abort()
        elif self.handshake_task is not None:
            self.handshake_task.cancel()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._http = self._make_http()
        self._http.connection_made(transport)

    def data_received(self, data: bytes) -> None:
        if not self._is_ignoring_input:
            self._http.data_received(data)

    def eof_received(self) -> bool | None:
        return self._http.eof_received()

    def pause_writing(self) -> None:
        self._http.pause_writing()

    def resume_writing(self) -> None:
        self._http.resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        self._admission.forget(self)
        self._transport = None
        self._http.connection_lost(exc)


class Admission:
    """Keeps one process's connections within `sockets` descriptors."""

    def __init__(
        self, limits: Limits, sockets: int, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.max_players = min(limits.max_connections, sockets - math.ceil(sockets / 8))
        self.dropped: Counter[str] = Counter()  # by reason
        self._limits = limits
        self._sockets = sockets
        self._max_identified = sockets - math.ceil(sockets / 16)
        self._max_guests = sockets // 4
        self._clock = clock
        # Dicts as ordered sets: the longest in its rank, or unused, comes first.
        self._ranks: dict[Rank, dict[Connection, None]] = {rank: {} for rank in Rank}
        self._anonymous_by_address: dict[str, dict[Connection, None]] = {}

    def count(self, *ranks: Rank) -> int:
        return sum(len(self._ranks[rank]) for rank in ranks)

    def has_player_slot(self) -> bool:
        return self.count(Rank.PLAYER) < self.max_players

    def seconds_until_free_slot(self) -> float:
        """Return how long a newcomer must wait, until a connection is old enough to evict."""
        if not self._is_full():
            return 0.0
        return max(0.0, self._next_to_evict().accepted_at + MIN_EVICTION_AGE_S - self._clock())

    def admit(self, address: str, make_http: HttpFactory) -> Connection:
        """Add an anonymous connection, and evict others to free a slot."""
        while self._is_full():
            self.drop(self._next_to_evict(), "evicted")
        connection = Connection(self, address, make_http)
        connection.accepted_at = self._clock()
        self._set_rank(connection, Rank.ANONYMOUS)
        return connection

    def promote(self, connection: Connection, rank: Rank) -> None:
        """Raise a connection's rank. HTTP connections that then have no slot become anonymous."""
        if connection.rank is Rank.CLOSED:
            return
        self._set_rank(connection, rank if rank.value > connection.rank.value else connection.rank)
        guests, backends = self._ranks[Rank.GUEST], self._ranks[Rank.BACKEND]
        if len(guests) > self._max_guests or self._count_identified() > self._max_identified:
            self.demote(next(iter(guests or backends)))

    def demote(self, connection: Connection) -> None:
        """Make an open connection anonymous again."""
        if connection.rank not in (Rank.ANONYMOUS, Rank.CLOSED):
            self._set_rank(connection, Rank.ANONYMOUS)

    def drop(self, connection: Connection, reason: str) -> None:
        self.dropped[reason] += 1
        self.forget(connection)
        connection.abort()

    def drop_all_anonymous(self) -> None:
        for connection in list(self._ranks[Rank.ANONYMOUS]):
            self.forget(connection)
            connection.abort()

    def forget(self, connection: Connection) -> None:
        """Free a connection's slot, without closing its socket."""
        self._set_rank(connection, Rank.CLOSED)

    def _count_identified(self) -> int:
        return self.count(Rank.GUEST, Rank.BACKEND, Rank.PLAYER)

    def _is_full(self) -> bool:
        budget = min(
            self._limits.max_anonymous_connections, self._sockets - self._count_identified()
        )
        return self.count(Rank.ANONYMOUS) >= budget

    def _next_to_evict(self) -> Connection:
        """Pick the oldest connection of the busiest address, so that a flood evicts only itself."""
        of_one_address = max(self._anonymous_by_address.values(), key=len)
        return next(iter(of_one_address))

    def _set_rank(self, connection: Connection, rank: Rank) -> None:
        by_address, address = self._anonymous_by_address, connection.address
        self._ranks[connection.rank].pop(connection, None)
        if connection.rank is Rank.ANONYMOUS:
            connection.cancel_timeout()
            del by_address[address][connection]
            if not by_address[address]:
                del by_address[address]
        connection.rank = rank
        if rank is not Rank.CLOSED:
            self._ranks[rank][connection] = None
        if rank is Rank.ANONYMOUS:
            by_address.setdefault(address, {})[connection] = None
            connection.drop_after(self._limits.anonymous_timeout_s)
