"""Measures a real `tickwood serve` that records mid-game matches, with clients in every seat."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ops.bench.server_process import server_process
from ops.bench.service.child_process import BenchError
from ops.bench.service.midgame import LEVEL, MidgameMatches
from ops.bench.service.sample import WARM_UP_S, Load, OnSecond, Sample, sample_of, wait
from ops.load.client_pool import MAX_CLIENTS, ClientPool, find_level
from ops.load.scrape import CounterDeltas, scrape


@dataclass(frozen=True)
class ServedSample:
    """Tickwood's sample, with what shows that the load was the one meant."""

    sample: Sample
    late_share: float  # of the ticks that were due: over 10 ms late, or dropped
    resident_bytes: int
    mean_units: float
    orders_per_client_per_s: float


async def measure(
    midgame: MidgameMatches, snapshots: Sequence[bytes], load: Load, on_second: OnSecond
) -> ServedSample:
    with tempfile.TemporaryDirectory(prefix="tickwood-bench-") as folder:
        ids = await midgame.save_to(Path(folder), snapshots)
        async with (
            server_process(
                data_dir=folder, max_connections=MAX_CLIENTS, send_rate=load.send_rate
            ) as api,
            ClientPool(api, await find_level(api, LEVEL), keep=True) as pool,
        ):
            for match in ids:
                await pool.join_match(match, load.clients)
            await pool.settle()
            pool.give_orders(True)
            await wait(WARM_UP_S, on_second)
            began = await scrape(api.http, api.base)
            had, confirmed = pool.received_bytes(), pool.stats.confirmed
            await wait(load.seconds, on_second)
            ended = await scrape(api.http, api.base)
            received, confirmed = pool.received_bytes() - had, pool.stats.confirmed - confirmed
    deltas = CounterDeltas()
    deltas.add(began)
    deltas.add(ended)
    figures = deltas.server_stats()
    if began is None or ended is None or figures is None:
        raise BenchError("the benchmark's server has stopped answering")
    if figures.cpu_s is None or figures.resident_bytes is None:
        raise BenchError("this benchmark needs Linux, for its figures of CPU and memory")
    if ended["tickwood_matches"] != len(ids) or ended["tickwood_unrecorded_matches"]:
        raise BenchError("a match has ended or lost its journal, so the load is not the one meant")
    due = max(1, figures.ticks + figures.dropped_ticks)
    return ServedSample(
        sample_of(load, figures.cpu_s, figures.ticks, received),
        late_share=(figures.late_ticks + figures.dropped_ticks) / due,
        resident_bytes=figures.resident_bytes,
        mean_units=(began["tickwood_units"] + ended["tickwood_units"]) / 2 / len(ids),
        orders_per_client_per_s=confirmed / max(1, len(pool.players)) / load.seconds,
    )
