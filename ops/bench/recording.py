"""Measures what recording costs a match that runs flat out, and how long a recovery takes."""

from __future__ import annotations

import asyncio
import io
import os
import random
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from content.bundles.bundle import Bundle
from net.rooms.room import Room
from ops.bench.offline_server import OfflineServer
from ops.load.random_orders import ORDERS_PER_S
from ops.recording.entries import END, START
from ops.recording.offline import OfflineRecorder
from ops.recording.records import RecordFile
from sim import Command, Match, Pack

LEVEL = "rift"


@dataclass(frozen=True)
class SimulatedResult:
    """What recording cost a bot match."""

    ticks: int
    plain_us_per_tick: float
    recorded_us_per_tick: float
    overhead: float
    replay_bytes: int


@dataclass(frozen=True)
class RecoveryResult:
    """What a recovery took, and the match's longest snapshot."""

    ticks: int
    journal_bytes: int
    longest_snapshot_ms: float
    period_ms: float
    cpu_s: float


def measure_simulated(
    pack: Pack, bundle: Bundle, seconds: int, on_second: Callable[[], None]
) -> SimulatedResult:
    """Time a bot match with and without recording, as in `simulate --record`.

    The two matches take turns, to share any noise.
    """
    out = io.BytesIO()
    plain = Match(pack, LEVEL, bots=True)
    recorded = OfflineRecorder(Match(pack, LEVEL, bots=True), bundle, out)
    cpu_s = [0.0, 0.0]
    for _ in range(seconds):
        for side, step in enumerate((plain.step, recorded.step)):
            began = time.process_time()
            for _ in range(plain.clock.rate):
                step()
            cpu_s[side] += time.process_time() - began
        on_second()
    recorded.finish()
    if plain.digest() != recorded.match.digest():
        raise AssertionError("recording has changed the match")
    each = [total / plain.ticks * 1e6 for total in cpu_s]
    return SimulatedResult(plain.ticks, each[0], each[1], each[1] / each[0] - 1, out.tell())


async def play_random_orders(room: Room, seconds: int, on_second: Callable[[], None]) -> float:
    """Give random move orders in every seat, flat out, and return the longest snapshot time."""
    match = room.match
    reservations = [room.seat_player("player", None, None)[1] for _ in match.seats]
    low, high = match.level.ground.low, match.level.ground.high
    rng = random.Random(0)
    longest_s = 0.0
    while match.ticks < seconds * match.clock.rate and room.result is None:
        for reservation in reservations:
            if reservation.seat and rng.random() < ORDERS_PER_S / match.clock.rate:
                to = (rng.uniform(low.x, high.x), rng.uniform(low.y, high.y))
                seq = reservation.last_seq + 1
                room.orders.submit(
                    reservation, Command("attack_move", reservation.seat.unit_id, seq=seq, point=to)
                )
        room.tick()
        began = time.thread_time()
        await asyncio.sleep(0)
        # A snapshot that is due is taken now, a slice in each pass.
        while not room.is_ready():  # noqa: ASYNC110
            await asyncio.sleep(0)
        longest_s = max(longest_s, time.thread_time() - began)
        if match.ticks % match.clock.rate == 0:
            await room.until_written()  # or ticks that never pause would starve the writing thread
            on_second()
    return longest_s


async def measure_recovery(
    pack: Pack, bundle: Bundle, seconds: int, on_second: Callable[[], None]
) -> RecoveryResult:
    """Time the recovery of a journal that is cut just before its last snapshot."""
    with tempfile.TemporaryDirectory(prefix="tickwood-bench-") as scratch:
        host = OfflineServer(pack, bundle, Path(scratch, "served"))
        room = host.lobby.create(LEVEL, seed=0, bots=True)
        host.ticker.remove(room)
        match = room.match
        await room.until_written()
        # Under a second name it outlasts its match.
        journal = Path(scratch, "killed", "journals", f"{room.id}.journal")
        journal.parent.mkdir(parents=True)
        os.link(host.folder.journals / journal.name, journal)
        longest_s = await play_random_orders(room, seconds, on_second)
        await host.close()
        size = _last_full_segment_end(journal)
        os.truncate(journal, size)

        host = OfflineServer(pack, bundle, journal.parents[1])
        began = time.process_time()
        await host.recover()
        cpu_s = time.process_time() - began
        ticks = host.lobby.rooms[room.id].match.ticks
        await host.close()
    return RecoveryResult(ticks, size, longest_s * 1000, 1000 / match.clock.rate, cpu_s)


def _last_full_segment_end(journal: Path) -> int:
    """Find the end of the last whole segment, where a recovery has most ticks to rerun."""
    with journal.open("rb") as file:
        records = [(each.kind, each.offset) for each in RecordFile(file, "journal")]
    # The last snapshot or end is of the shutdown, and may close a short segment.
    ends = [offset for kind, offset in records if kind in (START, END)][1:]
    return ends[-2:][0]
