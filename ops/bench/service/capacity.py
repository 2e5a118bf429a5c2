"""Searches for the most matches that one process runs on time."""

from __future__ import annotations

import math
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from ops.bench.service import trial
from ops.bench.service.sample import OnSecond
from ops.bench.service.trial import Plan, Trial

FIRST_TRY = 20

_CLOSE_ENOUGH = 1.08
_MAX_GROWTH = 3
_STEP = 0.9

_Attempt = Callable[[int], Awaitable[Trial]]


@dataclass(frozen=True)
class Result:
    """The most matches that ran on time for a long trial, and every trial."""

    matches: int
    longest_stall_ms: float | None  # in that trial
    clients: int
    seconds: int  # of a long trial
    trials: list[Trial]


async def search(attempt: _Attempt, most: int) -> tuple[int, list[Trial]]:
    """Raise the match count towards a full core until a trial is late, and then bisect."""
    held, failed = 0, most + 1
    trials: list[Trial] = []
    count = min(FIRST_TRY, most)
    while failed > max(held + 1, held * _CLOSE_ENOUGH):
        trials.append(await attempt(count))
        if trials[-1].is_held:
            held = count
        else:
            failed = count
        if failed > most:
            to_full = 0.9 / max(trials[-1].core_share, 0.01)
            growth = min(_MAX_GROWTH, max(_CLOSE_ENOUGH, to_full))
            count = min(most, max(count + 1, round(count * growth)))
        else:
            count = (held + failed) // 2
    return held, trials


async def confirm(attempt: _Attempt, count: int, most: int) -> list[Trial]:
    """Move the match count by a tenth at a time: down until it holds, or up until it does not."""
    trials: list[Trial] = []
    while 0 < count <= most:
        trials.append(await attempt(count))
        if trials[-1].is_held != trials[0].is_held:
            break
        count = math.ceil(count / _STEP) if trials[0].is_held else int(count * _STEP)
    return trials


async def run(
    plan: Plan, most: int, short_s: int, on_second: OnSecond, start: int | None = None
) -> Result:
    """Estimate the capacity by short trials, unless `start` is given, and confirm it by long ones.

    A short trial can miss a rare pause, and its matches are young, so it gives too high a number.
    """
    short: list[Trial] = []
    if start is None:
        start, short = await search(lambda n: trial.run(plan, n, short_s, on_second), most)
        most = start
    long = await confirm(lambda n: trial.run(plan, n, plan.match_s, on_second), start, most)
    held = [each for each in long if each.is_held]
    if not held:
        return Result(0, None, plan.clients, plan.match_s, short + long)
    best = held[-1]
    return Result(best.matches, best.longest_stall_ms, plan.clients, plan.match_s, short + long)
