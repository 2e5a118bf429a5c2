"""How much of the process's time its matches take, and would take with one more."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable
from statistics import fmean

_WARM_UP_TICKS = 5  # these lay out the level and plan every bot's path, and say little of the rest
_KNOWN_AFTER_S = 1.0
_SMOOTHED_OVER_S = 3.0
_GROWN_AFTER_S = 60.0  # a level with waves fills up in about this long
# A client is read, and mostly written to, outside its match's tick. Measured, for one tick.
_CLIENT_S = 15e-6


class Cost:
    """One match's ticks, as a share of the time between them."""

    def __init__(self, kind: Hashable, rate: int) -> None:
        self.kind = kind  # matches of one kind are taken to cost alike
        self.share = 0.0
        self._rate = rate
        self._ticks = -_WARM_UP_TICKS

    @property
    def age_s(self) -> float:
        return self._ticks / self._rate

    def inherit(self, share: float, age_s: float) -> None:
        """As another server measured it, until this one's own ticks outweigh that."""
        if age_s > 0:
            self.share = share
            self._ticks = round(age_s * self._rate)

    def add(self, seconds: float, clients: int = 0) -> None:
        self._ticks += 1
        if self._ticks > 0:
            # Capped, so that one stall of the whole process is not blamed on this match.
            share = min(1.0, (seconds + clients * _CLIENT_S) * self._rate)
            self.share += (share - self.share) / min(self._ticks, _SMOOTHED_OVER_S * self._rate)


class Forecast:
    """A young match counts as the older ones of its kind do or did, so a burst cannot slip in."""

    def __init__(self) -> None:
        self.expected: dict[Hashable, float] = {}  # the share of one match, by kind

    def load_with_one_more(self, costs: Iterable[Cost]) -> float:
        every = list(costs)
        known: dict[Hashable, list[Cost]] = defaultdict(list)
        for cost in every:
            if cost.age_s >= _KNOWN_AFTER_S:
                known[cost.kind].append(cost)
        for kind, alike in known.items():
            grown = [cost.share for cost in alike if cost.age_s >= _GROWN_AFTER_S]
            # Failing those: twice its share at first, and its own by the time it is grown.
            self.expected[kind] = fmean(
                grown or [cost.share * (2 - cost.age_s / _GROWN_AFTER_S) for cost in alike]
            )
        now = sum(cost.share for alike in known.values() for cost in alike)
        later = sum(self.expected.get(cost.kind, 0.0) for cost in every)
        return max(now, later) * (len(every) + 1) / len(every) if every else 0.0
