"""Measures the share of the process's time that matches take, and forecasts it with one more."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable
from statistics import fmean
from typing import Final

# These lay out the level and plan every bot's path, and say little of the rest.
_WARM_UP_TICKS: Final = 5
_KNOWN_AFTER_S: Final = 1.0
_SMOOTHED_OVER_S: Final = 3.0
_MATURE_AFTER_S: Final = 60.0  # a level with waves fills up in about this long
# A client's measured cost per tick. It is read, and mostly written to, outside its match's tick.
_CLIENT_S: Final = 15e-6


class TickCost:
    """Measures one match's ticks, as a share of the time between them."""

    def __init__(self, kind: Hashable, rate: int) -> None:
        self.kind = kind  # matches of one kind are taken to cost alike
        self.share = 0.0
        self._rate = rate
        self._ticks = -_WARM_UP_TICKS

    @property
    def age_s(self) -> float:
        return self._ticks / self._rate

    def adopt_measurement(self, share: float, age_s: float) -> None:
        """Start from another server's measurement, until the ticks run here outweigh it."""
        if age_s > 0:
            self.share = share
            self._ticks = round(age_s * self._rate)

    def add(self, seconds: float, clients: int = 0) -> None:
        """Fold one tick's duration into the moving average."""
        self._ticks += 1
        if self._ticks > 0:
            # Capped, so that one stall of the whole process is not blamed on this match.
            share = min(1.0, (seconds + clients * _CLIENT_S) * self._rate)
            self.share += (share - self.share) / min(
                float(self._ticks), _SMOOTHED_OVER_S * self._rate
            )


class LoadForecast:
    """Predicts the process's load.

    A young match counts as the older ones of its kind do or did, so a burst cannot slip in.
    """

    def __init__(self) -> None:
        self.expected: dict[Hashable, float] = {}  # the share of one match, by kind

    def load_with_one_more(self, costs: Iterable[TickCost]) -> float:
        """Update `expected`, and return the load if one more average match were added."""
        all_costs = list(costs)
        known: dict[Hashable, list[TickCost]] = defaultdict(list)
        for cost in all_costs:
            if cost.age_s >= _KNOWN_AFTER_S:
                known[cost.kind].append(cost)
        for kind, same_kind in known.items():
            mature = [cost.share for cost in same_kind if cost.age_s >= _MATURE_AFTER_S]
            # With no mature match, count each as twice its share at first, falling to its own.
            self.expected[kind] = fmean(
                mature or [cost.share * (2 - cost.age_s / _MATURE_AFTER_S) for cost in same_kind]
            )
        now = sum(cost.share for same_kind in known.values() for cost in same_kind)
        later = sum(self.expected.get(cost.kind, 0.0) for cost in all_costs)
        return max(now, later) * (len(all_costs) + 1) / len(all_costs) if all_costs else 0.0
