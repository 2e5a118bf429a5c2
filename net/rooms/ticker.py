"""Runs rooms' ticks on the event loop, at absolute deadlines."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from typing import Final, Protocol

from net.rooms.metrics import Metrics

# Rooms share wake-ups, which makes a tick much cheaper. But a room waits for those before it in its
# phase, so a busier server spreads its rooms evenly over the period.
_OFFSETS: Final = (0.0, 0.5, 0.25, 0.75, 0.125, 0.625, 0.375, 0.875)
_ROOMS_IN_ONE_PHASE: Final = 10
_ROOMS_BEFORE_NEXT_PHASE: Final = 4


class Ticking(Protocol):
    """Stands for a room, as far as the ticker needs one."""

    def tick(self) -> bool:
        """Run a tick if one is due, and return whether a tick ran. Must not raise."""


class _Phase:
    """Ticks the rooms that share one rate and one offset within the period."""

    def __init__(self, ticker: Ticker, rate: int, offset: float) -> None:
        self.rooms: list[Ticking] = []
        self._ticker = ticker
        self._rate = rate
        self._offset = offset
        self._count = 0
        self._timer: asyncio.TimerHandle | None = None

    def add(self, room: Ticking) -> None:
        self.rooms = [*self.rooms, room]
        if self._timer is None:
            self._count = int(self._ticker.loop.time() * self._rate - self._offset) + 1
            self._schedule()

    def remove(self, room: Ticking) -> None:
        # A new list, since a room that ends removes itself from within `_run`.
        self.rooms = [other for other in self.rooms if other is not room]
        if not self.rooms and self._timer is not None:
            self._timer.cancel()
            self._timer = None

    def _deadline(self) -> float:
        return (self._count + self._offset) / self._rate

    def _schedule(self) -> None:
        self._timer = self._ticker.loop.call_at(self._deadline(), self._run)

    def _run(self) -> None:
        """Run one tick a wake-up, even when behind, so that sockets are read in between."""
        ticker = self._ticker
        metrics = ticker.metrics
        late = max(0.0, ticker.loop.time() - self._deadline())
        dropped = int(max(0.0, late - ticker.max_catch_up_s) * self._rate)
        if dropped:
            metrics.ticks_dropped(dropped * len(self.rooms))
        self._count += 1 + dropped
        self._schedule()
        first = time.perf_counter()
        if ticker.before_ticks is not None:
            ticker.before_ticks()
        began = time.perf_counter()
        for room in self.rooms:
            has_run = room.tick()
            ended = time.perf_counter()
            if has_run:
                metrics.ticked(ended - began, late + began - first)
            began = ended


class Ticker:
    """Gives each room a turn every period, and spreads the rooms over the period's phases."""

    def __init__(
        self, loop: asyncio.AbstractEventLoop, metrics: Metrics, max_catch_up_s: float
    ) -> None:
        self.loop = loop
        self.metrics = metrics
        self.max_catch_up_s = max_catch_up_s
        self.before_ticks: Callable[[], None] | None = None  # called at the start of each phase
        self._phases: dict[int, list[_Phase]] = {}  # by tick rate
        self._phase_of: dict[Ticking, _Phase] = {}

    def add(self, room: Ticking, rate: int) -> None:
        if rate not in self._phases:
            self._phases[rate] = [_Phase(self, rate, offset) for offset in _OFFSETS]
        phases = self._phases[rate]
        is_light = sum(len(each.rooms) for each in phases) < _ROOMS_IN_ONE_PHASE
        filled = _ROOMS_IN_ONE_PHASE if is_light else _ROOMS_BEFORE_NEXT_PHASE
        phase = min(phases, key=lambda each: max(len(each.rooms), filled - 1))
        phase.add(room)
        self._phase_of[room] = phase

    def remove(self, room: Ticking) -> None:
        if room in self._phase_of:
            self._phase_of.pop(room).remove(room)
