"""Two servers side by side under the same load, of which one records its matches."""

from __future__ import annotations

import asyncio
import contextlib
import multiprocessing
import time
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from prometheus_client.parser import text_string_to_metric_families

from content.bundle import bundle_of
from content.loader import load
from net.client.api import Api, open_api
from ops.garbage import Collector
from ops.load.crowd import Crowd, find_level
from ops.logs import configure_logs
from ops.loop import run_loop
from ops.server import Server
from ops.settings import Settings


@dataclass(frozen=True)
class Side:
    us_per_tick: float
    late_share: float  # of ticks that began over 10 ms late


@dataclass(frozen=True)
class Served:
    matches: int
    players: int  # in each
    plain: Side
    recorded: Side
    overhead: float


def _serve(pipe: Connection, is_recorded: bool) -> None:
    """Sends its address, and at the end its CPU time since it was told to count."""
    configure_logs("error")
    loaded = load("arena")
    bundle = bundle_of(loaded) if is_recorded else None

    async def serve() -> None:
        Collector().keep_checking()
        server = Server(loaded.pack, Settings.model_construct(port=0), bundle)
        pipe.send(await server.start())
        try:
            await asyncio.to_thread(pipe.recv)
            began = time.process_time()
            await asyncio.to_thread(pipe.recv)
        finally:
            await server.stop()
        pipe.send(time.process_time() - began)

    with contextlib.suppress(EOFError, KeyboardInterrupt):
        run_loop(serve())


async def _ticks(api: Api) -> tuple[float, float]:
    """All so far, and those that began on time."""
    async with api.http.get(f"{api.base}/metrics") as response:
        families = text_string_to_metric_families(await response.text())
    buckets = {
        sample.labels["le"]: sample.value
        for family in families
        for sample in family.samples
        if sample.name == "tickwood_tick_lateness_seconds_bucket"
    }
    return buckets["+Inf"], buckets["0.01"]


async def _load(
    pipe: Any, level: str, matches: int, players: int, seconds: int, on_second: Callable[[], None]
) -> Side:
    async with open_api(await asyncio.to_thread(pipe.recv), None) as api:
        async with Crowd(api, await find_level(api, level)) as crowd:
            for _ in range(matches):
                await crowd.add_match(players)
            await crowd.settle()
            before = await _ticks(api)
            pipe.send("count")
            crowd.give_orders(True)
            for _ in range(seconds):
                await asyncio.sleep(1)
                on_second()
        after = await _ticks(api)
    pipe.send("stop")
    cpu_s = await asyncio.to_thread(pipe.recv)
    ticks, on_time = after[0] - before[0], after[1] - before[1]
    return Side(cpu_s / ticks * 1e6, 1 - on_time / ticks)


async def measure_served(
    level: str, matches: int, players: int, seconds: int, on_second: Callable[[], None]
) -> Served:
    """A server's time is that of all its threads, and includes making the replays."""
    context = multiprocessing.get_context("spawn")
    with contextlib.ExitStack() as stack:
        loads = []
        for is_recorded in (False, True):
            near, far = context.Pipe()
            process = context.Process(target=_serve, args=(far, is_recorded), daemon=True)
            process.start()
            far.close()
            stack.callback(process.join, 5)
            stack.callback(near.close)
            count = on_second if is_recorded else lambda: None
            loads.append(_load(near, level, matches, players, seconds, count))
        plain, recorded = await asyncio.gather(*loads)
    return Served(matches, players, plain, recorded, recorded.us_per_tick / plain.us_per_tick - 1)
