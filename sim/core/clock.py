"""Implements the match's clock: ticks, durations and timers."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, ClassVar, Final, cast

from mypy_extensions import mypyc_attr

from sim.core.state import Definition, State

if TYPE_CHECKING:
    from sim.match import Match

# Timers that are due on one tick fire in this order.
TIMEOUT: Final = 0
ORDINARY: Final = 1
EXPIRY: Final = 2
RANKS: Final = 3

MAX_PULSES_PER_TICK: Final = 1001
"""One a millisecond at 1 Hz. Only a damaged snapshot can owe more."""

_FLOAT_NOISE: Final = 1e-9
_LONGEST: Final = 1e15  # ticks; a walk at a speed near 0 must still fit in a snapshot
_CANCELLED_BEFORE_SWEEP: Final = 256


def whole_ticks(ticks: float) -> int:
    """Round up, but not for the noise in a product such as 0.1 * 30."""
    return math.ceil(min(ticks, _LONGEST) - _FLOAT_NOISE) if ticks > 0.0 else 0


@mypyc_attr(allow_interpreted_subclasses=True)
class TimerOwner(State):
    """Base of the state that can arm timers."""

    def on_timer(self, timer: Timer) -> None:
        raise NotImplementedError


class Timer(State):
    """Names the owner to call on a tick, and the purpose, as data that a snapshot can save."""

    def __init__(self, match: Match) -> None:
        self.match = match
        self.owner: TimerOwner | None = None
        self.subject: Definition | None = None
        self.purpose = ""
        self.due = 0


class Clock(State):
    """Counts ticks, converts durations, and fires timers in a fixed order."""

    UNSAVED: ClassVar[tuple[str, ...]] = ("_buckets", "armed", "_cancelled")

    def __init__(self, match: Match) -> None:
        self.match = match
        self.now = 0
        self.rate = 30
        self.armed = 0
        self._cancelled = 0
        self._buckets: dict[int, list[Timer]] = {}

    def ticks(self, ms: float) -> int:
        return whole_ticks(ms * self.rate / 1000.0)

    def ms(self, ticks: int) -> float:
        return ticks * 1000.0 / self.rate

    def pulse_tick(self, start: int, every_ms: float, count: int) -> int:
        """Return the tick of pulse number `count`, from the start so that no rounding adds up."""
        return start + self.ticks(every_ms * count)

    def pulses_by_now(self, start: int, every_ms: float) -> int:
        """Count the pulses that are due on or before this tick."""
        count = int(self.ms(self.now - start) / every_ms)
        # Rounding can leave the count one short.
        return count + 1 if self.pulse_tick(start, every_ms, count + 1) <= self.now else count

    def next_pulse(self, start: int, every_ms: float) -> int:
        return self.pulse_tick(start, every_ms, self.pulses_by_now(start, every_ms) + 1)

    def arm(
        self,
        due: int,
        rank: int,
        owner: TimerOwner,
        purpose: str = "",
        subject: Definition | None = None,
    ) -> Timer:
        """Arm a timer for tick `due`, or for the next tick if that is later."""
        timer = Timer(self.match)
        timer.owner = owner
        timer.subject = subject
        timer.purpose = purpose
        timer.due = due if due > self.now else self.now + 1
        key = timer.due * RANKS + rank
        bucket = self._buckets.get(key)
        if bucket is None:
            self._buckets[key] = [timer]
        else:
            bucket.append(timer)
        self.armed += 1
        return timer

    def cancel(self, timer: Timer | None) -> None:
        if timer is not None and timer.owner is not None:
            timer.owner = None
            self.armed -= 1
            self._cancelled += 1

    def timers_due(self, tick: int, rank: int) -> list[Timer]:
        """Return the timers of one tick and rank, cancelled ones included."""
        bucket = self._buckets.get(tick * RANKS + rank)
        return [] if bucket is None else bucket

    def fire_due(self) -> None:
        """Fire this tick's timers by rank, and settle the reactions after each."""
        cascade = self.match.cascade
        for rank in range(RANKS):
            key = self.now * RANKS + rank
            bucket = self._buckets.get(key)
            if bucket is None:
                continue
            for timer in bucket:
                owner = timer.owner
                if owner is None:
                    self._cancelled -= 1
                    continue
                timer.owner = None
                self.armed -= 1
                owner.on_timer(timer)
                cascade.settle()
            del self._buckets[key]
        if self._cancelled > 4 * self.armed + _CANCELLED_BEFORE_SWEEP:
            self._buckets = self._live_buckets()
            self._cancelled = 0

    def _live_buckets(self) -> dict[int, list[Timer]]:
        buckets: dict[int, list[Timer]] = {}
        for key in sorted(self._buckets):
            live = [timer for timer in self._buckets[key] if timer.owner is not None]
            if live:
                buckets[key] = live
        return buckets

    def save_named(self) -> dict[str, object] | None:
        return {"timers": [[key % RANKS, live] for key, live in self._live_buckets().items()]}

    def load_named(self, saved: dict[str, object]) -> None:
        for entry in cast(list[list[object]], saved["timers"]):
            timers = cast(list[Timer], entry[1])
            self._buckets[timers[0].due * RANKS + cast(int, entry[0])] = timers
            self.armed += len(timers)
