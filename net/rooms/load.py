"""How much of the process's time its matches take, and would take with one more."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable
from statistics import fmean

_SMOOTHED_OVER_S = 3.0
_KNOWN_AFTER_S = 1.0


class Cost:
    """One match's ticks, as a share of the time between them."""

    def __init__(self, kind: Hashable, rate: int) -> None:
        self.kind = kind  # matches of one kind are taken to cost alike
        self.share = 0.0
        self._rate = rate
        self._ticks = -1  # the first lays out the level, and says little of the rest

    @property
    def is_known(self) -> bool:
        return self._ticks >= _KNOWN_AFTER_S * self._rate

    def add(self, seconds: float) -> None:
        self._ticks += 1
        if self._ticks:
            # Capped, so that one stall of the whole process is not blamed on this match.
            share = min(1.0, seconds * self._rate)
            self.share += (share - self.share) / min(self._ticks, _SMOOTHED_OVER_S * self._rate)


def load_with_one_more(costs: Iterable[Cost]) -> float:
    """A match too young to be measured counts as its kind does, so a burst cannot slip in."""
    by_kind: dict[Hashable, list[Cost]] = defaultdict(list)
    for cost in costs:
        by_kind[cost.kind].append(cost)
    shares = []
    for alike in by_kind.values():
        known = [cost.share for cost in alike if cost.is_known]
        measured = known or [cost.share for cost in alike if cost.share] or [0.0]
        shares += [fmean(measured)] * len(alike)
    return sum(shares) + fmean(shares) if shares else 0.0
