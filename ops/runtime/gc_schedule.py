"""Frees a server's ended matches in slices, and collects garbage only when that is worth a pause.

A collection stops every match while it walks all of them, and finds nothing: a running match makes
no cyclic garbage, and an ended one is torn down.
"""

from __future__ import annotations

import asyncio
import contextlib
import gc
import math
import sys
import time

import psutil

from net.rooms.lobby import Lobby
from sim import Match
from sim.core.teardown import Teardown

_CHECK_EVERY_S = 2.0
_IDLE_EVERY_S = 600.0
_OBJECTS_PER_SLICE = 100  # about half a millisecond
_SLICE_EVERY_S = 0.002

# Growth within these is no leak. They are over twice what a 5v5 needs.
_SPARE_BYTES = 64 << 20
_BYTES_PER_MATCH = 1 << 20
_BYTES_PER_UNIT = 20_000

_LEAK_BLOCKS = 100_000  # a collection that frees this many has found a leak: about 8 MB
_SPARE_AFTER_LEAK_BYTES = 8 << 20


class GcScheduler:
    """Replaces Python's own schedule of collections.

    Create it before the first match: the objects that exist by then are never walked again.
    """

    def __init__(self, lobby: Lobby) -> None:
        gc.collect()
        gc.freeze()
        gc.set_threshold(0)  # and not `disable`, by which a pack's load pauses collections
        self._lobby = lobby
        self._loop = asyncio.get_running_loop()
        self._process = psutil.Process()
        self._teardowns: list[Teardown] = []
        self._spare_bytes = self._resident_bytes() + _SPARE_BYTES
        self._matches_bytes = 0  # the most so far, since a process seldom gives memory back
        self._leak_blocks = 0  # while memory leaks: the blocks in use at the last collection
        self._released = 0
        self._idle_due = time.monotonic() + _IDLE_EVERY_S
        lobby.on_release = self._on_release

    def _resident_bytes(self) -> int:
        return self._process.memory_info().rss

    def _on_release(self, match: Match) -> None:
        self._released += 1
        with contextlib.suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._start_teardown, match)

    def _start_teardown(self, match: Match) -> None:
        self._teardowns.append(Teardown([match]))
        if len(self._teardowns) == 1:
            self._cut_slice()

    def _cut_slice(self) -> None:
        if self._teardowns[-1].cut(_OBJECTS_PER_SLICE):
            self._teardowns.pop()
        if self._teardowns:
            self._loop.call_later(_SLICE_EVERY_S / len(self._teardowns), self._cut_slice)

    def collect_if_due(self) -> None:
        """Collect if no match runs, or if memory has grown by more than the matches explain."""
        rooms = self._lobby.rooms.values()
        units = sum(len(room.match.roster.units) for room in rooms)
        needed = len(rooms) * _BYTES_PER_MATCH + units * _BYTES_PER_UNIT
        self._matches_bytes = max(self._matches_bytes, needed)
        if rooms or self._teardowns:
            self._idle_due = -math.inf
        if not gc.isenabled():
            return
        has_leaked_again = self._leak_blocks > 0 and sys.getallocatedblocks() > self._leak_blocks
        if has_leaked_again or self._resident_bytes() > self._spare_bytes + self._matches_bytes:
            self._collect_leak()
        elif not (rooms or self._teardowns) and time.monotonic() >= self._idle_due:
            gc.collect()
            self._idle_due = time.monotonic() + _IDLE_EVERY_S

    def _collect_leak(self) -> None:
        """Collect, and allow for the memory that is left.

        Freed memory stays resident, so after a leak the next collection comes when that memory is
        used up again. If the growth was no garbage, the next try waits for far more.
        """
        blocks, released = sys.getallocatedblocks(), self._released
        gc.collect()
        is_leak = blocks - sys.getallocatedblocks() >= _LEAK_BLOCKS or self._released > released
        self._leak_blocks = blocks if is_leak else 0
        resident = self._resident_bytes()
        allowed = resident + (_SPARE_AFTER_LEAK_BYTES if is_leak else resident // 2)
        self._spare_bytes = max(self._spare_bytes, allowed - self._matches_bytes)

    def keep_checking(self) -> None:
        """Check every few seconds whether a collection is due, while the loop lasts."""
        self._loop.call_later(_CHECK_EVERY_S, self.keep_checking)
        self.collect_if_due()
