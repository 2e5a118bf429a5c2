"""Holds a number of matches on one core for a time, while matches end and others start.

It uses only the HTTP API and the protocol, so it can measure another release too.
"""

from __future__ import annotations

import asyncio
import contextlib
import os
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from net.client.api import Api
from ops.bench.server_process import child_environment, running_server
from ops.bench.service import polling_player, stall_probe
from ops.bench.service.child_process import BenchError, ChildProcess, child_process
from ops.bench.service.midgame import LEVEL
from ops.bench.service.sample import RATE, OnSecond
from ops.load.client_pool import MAX_CLIENTS, find_level
from ops.load.scrape import CounterDeltas, scrape
from ops.runtime.file_descriptors import raise_descriptor_limit

MAX_LATE_SHARE = 0.01

_SCRAPE_EVERY_S = 15
_NO_LIMIT = 1000


@dataclass(frozen=True)
class Plan:
    """What each trial of one search has in common."""

    clients: int  # in each match
    match_s: int  # how long a match lasts, and so the long trials
    warm_up_s: float  # in which the matches start, and their lanes fill with minions
    program: Path | None = None  # another installation's `tickwood`, to serve in place of this one


@dataclass(frozen=True)
class Trial:
    """How a server fared with one number of matches."""

    matches: int
    late_share: float  # of the ticks that were due: over 10 ms late, or dropped
    core_share: float
    seconds: float = 0.0  # less than planned, if too many ticks were late already
    longest_stall_ms: float = 0.0
    matches_ended: int = 0
    mean_units: float = 0.0
    orders_per_client_per_s: float = 0.0
    resident_bytes: int = 0

    @property
    def us_per_tick(self) -> float:
        return self.core_share * 1e6 / (self.matches * RATE)

    @property
    def is_held(self) -> bool:
        return self.late_share <= MAX_LATE_SHARE


class _Matches:
    """Starts and ends matches, each with its players."""

    def __init__(self, api: Api, level: dict[str, Any], clients: int) -> None:
        self.ended = 0
        self._api = api
        self._level = level
        self._clients = clients
        self._players: dict[str, list[asyncio.Task[None]]] = {}  # by match, oldest first
        self._leaving: list[asyncio.Task[None]] = []

    async def add(self) -> None:
        body = {"level": LEVEL, "bots": True}
        match = (await self._api.call("POST", "/v1/matches", body))["id"]
        players = self._players[match] = []
        for number in range(self._clients):
            seat = await self._api.seat(match, {"name": f"load {number + 1}"})
            players.append(asyncio.create_task(polling_player.play(seat, self._level["bounds"])))

    async def replace_oldest(self) -> None:
        await self._replace(next(iter(self._players)))

    async def replace_ended(self) -> None:
        """Replace the matches that have ended by themselves."""
        listed = (await self._api.call("GET", "/v1/matches"))["matches"]
        running = {each["id"] for each in listed if each["state"] != "ended"}
        for match, players in list(self._players.items()):
            if match not in running:
                await self._replace(match)
            elif (player := next((each for each in players if each.done()), None)) is not None:
                player.result()
                if (await self._api.call("GET", f"/v1/matches/{match}"))["state"] != "ended":
                    raise BenchError("the server has closed a player's connection")

    async def _replace(self, match: str) -> None:
        self._leaving = [each for each in self._leaving if not each.done()]
        self._leaving += self._players.pop(match)
        await self._api.call("DELETE", f"/v1/matches/{match}")
        self.ended += 1
        await self.add()

    def close(self) -> None:
        for players in (self._leaving, *self._players.values()):
            for player in players:
                player.cancel()


@contextlib.contextmanager
def _own_core(server_pid: int) -> Iterator[None]:
    """Give the server one core for all its threads, and this process the others."""
    if sys.platform != "linux":
        raise BenchError("this benchmark needs Linux, for its figures of CPU and memory")
    cores = os.sched_getaffinity(0)
    for thread in Path(f"/proc/{server_pid}/task").iterdir():
        with contextlib.suppress(ProcessLookupError):
            os.sched_setaffinity(int(thread.name), {min(cores)})
    os.sched_setaffinity(0, cores - {min(cores)} or cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


async def _scraped(api: Api) -> dict[str, float]:
    if (figures := await scrape(api.http, api.base)) is None:
        raise BenchError("the benchmark's server has stopped answering")
    if figures["tickwood_unrecorded_matches"]:
        raise BenchError("a match has lost its journal, so the load is not the one meant")
    return figures


async def run(plan: Plan, count: int, seconds: int, on_second: OnSecond) -> Trial:
    """Start a server, fill it with `count` matches, and measure it for that long."""
    raise_descriptor_limit()
    limits = {"max_load": _NO_LIMIT, "max_matches": 2 * count, "max_connections": MAX_CLIENTS}
    limits["max_frames_per_s"] = stall_probe.MAX_PINGS_PER_S
    async with running_server(plan.program, **limits) as (api, server):
        matches = _Matches(api, await find_level(api, LEVEL), plan.clients)
        with _own_core(server.pid), contextlib.closing(matches):
            command = (sys.executable, "-m", stall_probe.__name__, api.base)
            async with child_process("the probe", *command, env=child_environment()) as probe:
                half_s = plan.warm_up_s / 2
                # One by one, so that their waves come at different times.
                for _ in range(count):
                    await asyncio.gather(matches.add(), asyncio.sleep(half_s / count))
                await asyncio.sleep(half_s)
                return await _measure(api, probe, matches, plan, count, seconds, on_second)


async def _measure(
    api: Api,
    probe: ChildProcess,
    matches: _Matches,
    plan: Plan,
    count: int,
    seconds: int,
    on_second: OnSecond,
) -> Trial:
    deltas, first = CounterDeltas(), await _scraped(api)
    deltas.add(first)
    await probe.ask()
    began, units, replaced = time.monotonic(), [], 0
    for second in range(1, seconds + 1):
        await asyncio.sleep(began + second - time.monotonic())
        on_second()
        while replaced < second * count // plan.match_s:
            await matches.replace_oldest()
            replaced += 1
        if second % _SCRAPE_EVERY_S and second < seconds:
            continue
        deltas.add(last := await _scraped(api))
        elapsed_s = time.monotonic() - began
        units.append(last["tickwood_units"] / count)
        if (last["tickwood_matches"], last["tickwood_clients"]) != (count, count * plan.clients):
            await matches.replace_ended()
        stats = deltas.server_stats()
        assert stats is not None
        late = stats.late_ticks + stats.dropped_ticks
        if late > MAX_LATE_SHARE * count * RATE * seconds:
            break  # the rest of the run could not make up for them
    assert stats is not None
    orders = last["tickwood_commands_total"] - first["tickwood_commands_total"]
    return Trial(
        matches=count,
        late_share=late / max(1, stats.ticks + stats.dropped_ticks),
        core_share=(stats.cpu_s or 0.0) / elapsed_s,
        seconds=elapsed_s,
        longest_stall_ms=(await probe.ask())["longest_s"] * 1e3,
        matches_ended=matches.ended,
        mean_units=fmean(units),
        orders_per_client_per_s=orders / max(1, count * plan.clients) / elapsed_s,
        resident_bytes=stats.resident_bytes or 0,
    )
