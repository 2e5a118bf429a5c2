"""Counts what every tick adds to, as plain numbers that are read when scraped.

The Prometheus library's own metrics take a lock and several calls for each change. These change
only on the loop.
"""

from __future__ import annotations

from typing import Final, final

_TICK_BOUNDS: Final = [
    *(0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005),
    *(0.01, 0.025, 0.05, 0.1, 0.25, 1.0),
]


@final
class BucketCounts:
    """Counts values by the first of `bounds` that they don't exceed. The last count is the rest."""

    def __init__(self, bounds: list[float]) -> None:
        self.bounds = bounds
        self.counts = [0] * (len(bounds) + 1)
        self.total = 0.0

    def observe(self, value: float) -> None:
        bucket = 0
        for bound in self.bounds:
            if value <= bound:
                break
            bucket += 1
        self.counts[bucket] += 1
        self.total += value


@final
class TickCounts:
    """Counts ticks, their lateness, orders and sent bytes."""

    def __init__(self, results: list[str]) -> None:
        self.durations = BucketCounts(_TICK_BOUNDS)
        self.lateness = BucketCounts(_TICK_BOUNDS)
        self.sent_bytes = 0
        self.orders = dict.fromkeys(results, 0)

    def ticked(self, seconds: float, lateness_s: float) -> None:
        self.durations.observe(seconds)
        self.lateness.observe(lateness_s)

    def commands(self, result: str, count: int) -> None:
        self.orders[result] += count

    def sent(self, size: int) -> None:
        self.sent_bytes += size


@final
class WriteCounts:
    """Counts the bytes written to journals, and how long frames waited for them."""

    def __init__(self, bounds: list[float]) -> None:
        self.written_bytes = 0
        self.waits = BucketCounts(bounds)
