"""Runs rooms' ticks on the event loop, at absolute deadlines."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from typing import Final, Protocol, final

from net.rooms.metrics import Metrics

# Rooms share wake-ups, which makes a tick much cheaper. But a room waits for those before it in its
# phase, so a busier server spreads its rooms evenly over the period.
_OFFSETS: Final = [0.0, 0.5, 0.25, 0.75, 0.125, 0.625, 0.375, 0.875]
_SECOND_IN_TIME: Final = _OFFSETS.index(0.125)
_ROOMS_IN_ONE_PHASE: Final = 10
_ROOMS_BEFORE_NEXT_PHASE: Final = 4

# When it is behind, the ticker lets the loop serve sockets and journals after this long.
_LONGEST_RUN_S: Final = 0.004
_EARLY_S: Final = 0.001  # by which a timer may fire before its time


class Ticking(Protocol):
    """Stands for a room, as far as the ticker needs one."""

    def is_ready(self) -> bool:
        """Tell whether a tick could start at once, without finishing other work first."""

    def tick(self) -> bool:
        """Run a tick if one is due, and return whether a tick ran. Must not raise."""


@final
class _Phase:
    """Holds the rooms that share one rate and one offset within the period."""

    def __init__(self, rate: int, offset: float) -> None:
        self.rooms: list[Ticking] = []  # replaced to change it, since a tick may end its room
        self.rate = rate
        self.deadline = 0.0
        self._offset = offset
        self._count = 0

    def start(self, now: float) -> None:
        self._count = int(now * self.rate - self._offset)
        self.advance(1)

    def split_from(self, other: _Phase) -> None:
        """Take the later half of another phase's rooms, from the same period on."""
        half = (len(other.rooms) + 1) // 2
        other.rooms, self.rooms = other.rooms[:half], other.rooms[half:]
        self._count = other._count
        self.advance(0)

    def advance(self, periods: int) -> None:
        self._count += periods
        self.deadline = (self._count + self._offset) / self.rate


@final
class Ticker:
    """Gives each room a turn every period, and spreads the rooms over the period's phases.

    A room that is not ready takes its turn as soon as it is, so that its work delays no other room.
    After one period it takes the turn anyway.
    """

    def __init__(
        self, loop: asyncio.AbstractEventLoop, metrics: Metrics, max_catch_up_s: float
    ) -> None:
        self.loop = loop
        self.metrics = metrics
        self.max_catch_up_s = max_catch_up_s
        self.before_ticks: Callable[[], None] | None = None  # before a phase, or a postponed turn
        self._phases: dict[int, list[_Phase]] = {}  # by tick rate
        self._in_use: list[_Phase] = []
        self._phase_of: dict[Ticking, _Phase] = {}
        self._postponed: dict[Ticking, float] = {}  # the deadline of each one's turn
        self._timer: asyncio.TimerHandle | None = None

    def add(self, room: Ticking, rate: int) -> None:
        if rate not in self._phases:
            self._phases[rate] = [_Phase(rate, offset) for offset in _OFFSETS]
        phases = self._phases[rate]
        is_light = sum(len(each.rooms) for each in phases) < _ROOMS_IN_ONE_PHASE
        if not is_light:
            self._split(phases[0], phases[_SECOND_IN_TIME])
        filled = _ROOMS_IN_ONE_PHASE if is_light else _ROOMS_BEFORE_NEXT_PHASE
        phase = self._phase_of[room] = min(phases, key=lambda one: max(len(one.rooms), filled - 1))
        phase.rooms = [*phase.rooms, room]
        if len(phase.rooms) == 1:
            phase.start(self.loop.time())
            self._in_use.append(phase)
            self._schedule()

    def _split(self, first: _Phase, second: _Phase) -> None:
        """Halve the phase that a light server fills. The rooms that move were its last to tick."""
        if len(first.rooms) > _ROOMS_BEFORE_NEXT_PHASE + 1 and not second.rooms:
            second.split_from(first)
            self._in_use.append(second)
            for room in second.rooms:
                self._phase_of[room] = second

    def remove(self, room: Ticking) -> None:
        self._postponed.pop(room, None)
        if (phase := self._phase_of.pop(room, None)) is not None:
            phase.rooms = [other for other in phase.rooms if other is not room]
            if not phase.rooms:
                self._in_use.remove(phase)
                self._schedule()

    def _next_phase(self) -> _Phase:
        first = self._in_use[0]
        for phase in self._in_use:
            if phase.deadline < first.deadline:
                first = phase
        return first

    def _schedule(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None
        if self._in_use:
            when = self.loop.time() if self._postponed else self._next_phase().deadline
            self._timer = self.loop.call_at(when, self._run)

    def _run(self) -> None:
        self._timer = None
        began = now = self.loop.time()
        try:
            if self._postponed:
                for room in [each for each in self._postponed if each.is_ready()]:
                    self._prepare_ticks()
                    self._run_postponed(room)
            while self._in_use and now - began < _LONGEST_RUN_S:
                phase = self._next_phase()
                if phase.deadline > now + _EARLY_S:
                    break
                self._run_phase(phase)
                now = self.loop.time()
        finally:
            self._schedule()

    def _run_phase(self, phase: _Phase) -> None:
        deadline = phase.deadline
        late = max(0.0, self.loop.time() - deadline)
        dropped = int(max(0.0, late - self.max_catch_up_s) * phase.rate)
        if dropped:
            self.metrics.ticks_dropped(dropped * len(phase.rooms))
        phase.advance(1 + dropped)
        due = time.perf_counter() - late
        self._prepare_ticks()
        for room in phase.rooms:
            if self._postponed:
                self._run_postponed(room)
            if room.is_ready():
                self._run_turn(room, due)
            elif room in self._phase_of:
                self._postponed[room] = deadline

    def _prepare_ticks(self) -> None:
        if self.before_ticks is not None:
            self.before_ticks()

    def _run_postponed(self, room: Ticking) -> None:
        if (deadline := self._postponed.pop(room, None)) is not None:
            self._run_turn(room, time.perf_counter() - max(0.0, self.loop.time() - deadline))

    def _run_turn(self, room: Ticking, due: float) -> None:
        """Run a room's turn. `due` is its deadline, by `perf_counter`."""
        began = time.perf_counter()
        if room.tick():
            self.metrics.ticked(time.perf_counter() - began, began - due)
