"""Compares two servers under the same load, of which one records its matches."""

from __future__ import annotations

import asyncio
import contextlib
import multiprocessing
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from prometheus_client.parser import text_string_to_metric_families

from content.bundles.bundle import bundle_of
from content.loading.loader import load
from net.client.api import Api, open_api
from ops.load.client_pool import ClientPool, find_level
from ops.load.durations import Percentiles
from ops.monitoring.logs import configure_logs
from ops.recording.disk import File
from ops.runtime.event_loop import run_loop
from ops.runtime.gc_schedule import GcScheduler
from ops.serving.server import Server
from ops.settings import Settings

SLOW_WRITE_MS = 20.0


@dataclass(frozen=True)
class Side:
    """One server's CPU, lateness and round trips."""

    us_per_tick: float
    late_share: float  # of ticks that began over 10 ms late
    round_trip_ms: Percentiles | None


@dataclass(frozen=True)
class ServedResult:
    """The server that records, beside the server that doesn't."""

    matches: int
    players: int  # in each
    plain: Side
    recorded: Side
    overhead: float


@dataclass(frozen=True)
class SlowDiskResult:
    """The orders' round trips on a server with a slow disk."""

    matches: int
    write_ms: float
    round_trip_ms: Percentiles | None  # from an order to the frame that confirms it


def _slow_writes_down(seconds: float) -> None:
    write_at = File.write_at

    def write_slowly(self: File, offset: int, data: bytes) -> None:
        time.sleep(seconds)
        write_at(self, offset, data)

    File.write_at = write_slowly  # type: ignore[method-assign]


def _serve(pipe: Connection, is_recorded: bool, write_s: float) -> None:
    """Run a server in this process.

    It sends its address through the pipe, and at the end its CPU time since the message to start
    counting.
    """
    configure_logs("error")
    if write_s:
        _slow_writes_down(write_s)
    loaded = load("arena")
    bundle = bundle_of(loaded) if is_recorded else None

    async def serve() -> None:
        server = Server(loaded.pack, Settings.model_construct(port=0), bundle)
        GcScheduler(server.lobby).keep_checking()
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
    """Return the number of ticks so far, and of those that began on time."""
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
        async with ClientPool(api, await find_level(api, level)) as pool:
            for _ in range(matches):
                await pool.add_match(players)
            await pool.settle()
            before = await _ticks(api)
            pipe.send("count")
            pool.give_orders(True)
            for _ in range(seconds):
                await asyncio.sleep(1)
                on_second()
        after = await _ticks(api)
    pipe.send("stop")
    cpu_s = await asyncio.to_thread(pipe.recv)
    ticks, on_time = after[0] - before[0], after[1] - before[1]
    return Side(cpu_s / ticks * 1e6, 1 - on_time / ticks, pool.stats.round_trips.percentiles())


@contextlib.contextmanager
def _server(is_recorded: bool, write_s: float = 0.0) -> Iterator[Connection]:
    context = multiprocessing.get_context("spawn")
    near, far = context.Pipe()
    process = context.Process(target=_serve, args=(far, is_recorded, write_s), daemon=True)
    process.start()
    far.close()
    try:
        yield near
    finally:
        near.close()
        process.join(5)


async def measure_served(
    level: str, matches: int, players: int, seconds: int, on_second: Callable[[], None]
) -> ServedResult:
    """Compare the two servers' CPU time, over all threads and with the making of replays."""
    with _server(False) as without, _server(True) as with_recording:
        plain, recorded = await asyncio.gather(
            _load(without, level, matches, players, seconds, lambda: None),
            _load(with_recording, level, matches, players, seconds, on_second),
        )
    return ServedResult(
        matches, players, plain, recorded, recorded.us_per_tick / plain.us_per_tick - 1
    )


async def measure_slow_disk(
    level: str, matches: int, players: int, seconds: int, on_second: Callable[[], None]
) -> SlowDiskResult:
    """Time orders on a server whose every write to a journal takes `SLOW_WRITE_MS` more."""
    with _server(True, SLOW_WRITE_MS / 1000) as pipe:
        side = await _load(pipe, level, matches, players, seconds, on_second)
    return SlowDiskResult(matches, SLOW_WRITE_MS, side.round_trip_ms)
