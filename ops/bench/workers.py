"""How many bot matches do several workers carry, as a multiple of what one process does?

Each server gets more than it can run, so its ticks a second, over the tick rate, are the matches
that it could keep in real time with nothing to spare. Nothing else works meanwhile: there are no
clients, and the server is asked only at the two ends of a turn.
"""

from __future__ import annotations

import asyncio
import math
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from net import ClientError
from net.client.api import Api
from ops.bench.service.midgame import LEVEL, Midgame
from ops.load.own_server import own_server
from ops.load.scrape import scrape
from ops.workers.layout import await_release
from sim import Match

_KINDS = 20  # of snapshots
_TICKS_TIMED = 30
_OVERLOAD = 1.3  # by the bare simulation's cost, to which serving adds
_WARM_UP_S = 2.0
_FULL_BELOW = 0.95  # of the ticks that were due


@dataclass(frozen=True)
class Turn:
    workers: int
    matches: int
    carried: float
    cores: float | None  # of all its processes


@dataclass(frozen=True)
class Result:
    level: str
    workers: int
    seconds: int
    turns: list[Turn]
    was_full: bool  # in every turn. Otherwise the ratio says nothing
    ratio: float


def _too_many_for_a_core(midgame: Midgame, snapshots: list[bytes]) -> int:
    matches = [Match.restore(midgame.pack, each) for each in snapshots]
    began = time.process_time()
    for match in matches:
        for _ in range(_TICKS_TIMED):
            match.step()
    tick_s = (time.process_time() - began) / (len(matches) * _TICKS_TIMED)
    return math.ceil(_OVERLOAD / (tick_s * matches[0].clock.rate))


async def _sample(api: Api, workers: int) -> tuple[float, dict[str, float]]:
    figures = await scrape(api.http, api.base)
    if figures is None or figures["tickwood_workers_up"] < workers:
        raise ClientError("unreachable", "the benchmark's server has stopped answering")
    return time.perf_counter(), figures


async def _turn(source: Path, workers: int, matches: int, rate: int, seconds: int) -> Turn:
    data = Path(await asyncio.to_thread(shutil.copytree, source, source.with_name("turn")))
    async with own_server(data_dir=data, workers=workers) as api:
        await asyncio.sleep(_WARM_UP_S)
        began, before = await _sample(api, workers)
        await asyncio.sleep(seconds)
        ended, after = await _sample(api, workers)
    await asyncio.to_thread(_remove, data)

    def a_second(name: str) -> float:
        return (after[name] - before[name]) / (ended - began)

    cpu = "process_cpu_seconds_total"
    cores = round(a_second(cpu), 2) if cpu in after else None
    return Turn(workers, matches, round(a_second("tickwood_ticks_total") / rate, 1), cores)


def _remove(data: Path) -> None:
    await_release(data)
    shutil.rmtree(data)


async def run(
    midgame: Midgame,
    workers: int,
    matches_each: int | None,
    rounds: int,
    seconds: int,
    advance: Callable[[int], None],
) -> Result:
    """Every process gets the same matches. `advance` gets the number of turns done."""
    kinds = midgame.snapshots(_KINDS)
    each = matches_each or _too_many_for_a_core(midgame, kinds)
    rate = midgame.pack.levels[LEVEL].tick_rate
    turns: list[Turn] = []
    with tempfile.TemporaryDirectory(prefix="tickwood-bench-") as folder:
        for count in (1, workers):
            # A server deals them out in turn.
            snapshots = [kinds[at % _KINDS] for at in range(each) for _ in range(count)]
            await midgame.leave_in(Path(folder, str(count)), snapshots)
        for count in (1, workers) * rounds:
            turns.append(await _turn(Path(folder, str(count)), count, each * count, rate, seconds))
            advance(len(turns))
    pairs = zip(turns[::2], turns[1::2], strict=True)
    return Result(
        level=LEVEL,
        workers=workers,
        seconds=seconds,
        turns=turns,
        was_full=all(turn.carried < _FULL_BELOW * turn.matches for turn in turns),
        ratio=round(statistics.median(many.carried / one.carried for one, many in pairs), 2),
    )
