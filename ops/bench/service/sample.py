"""Defines the client load and the measurements that the server benchmarks share."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

RATE = 30
WARM_UP_S = 3

OnSecond = Callable[[], None]


@dataclass(frozen=True)
class Load:
    """How many rooms and clients a server gets, and for how long."""

    rooms: int = 10
    clients: int = 10  # in each
    seconds: int = 30  # in which each match takes one snapshot
    send_rate: int = RATE


@dataclass(frozen=True)
class Sample:
    """One server's CPU and bytes over one measurement."""

    us_per_room_tick: float
    bytes_per_client_per_s: float


def sample_of(load: Load, cpu_s: float, ticks: float, received_bytes: float) -> Sample:
    """Turn totals into a sample.

    Bytes are counted by the tick, so that a timer which runs a little fast changes nothing.
    """
    ticks = max(1, ticks)
    return Sample(cpu_s / ticks * 1e6, received_bytes / max(1, load.clients) / ticks * RATE)


async def wait(seconds: int, on_second: OnSecond) -> None:
    for _ in range(seconds):
        await asyncio.sleep(1)
        on_second()
