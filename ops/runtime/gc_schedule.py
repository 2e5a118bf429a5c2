"""Frees a server's ended matches in slices, and collects garbage only when that is worth a pause.

A collection stops every match while it walks all of them, and finds nothing: a running match makes
no cyclic garbage, and an ended one is torn down.
"""

from __future__ import annotations

import asyncio
import contextlib
import gc
import math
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

_MUCH_GARBAGE = 10_000  # objects
_SPARE_AFTER_MUCH_BYTES = 8 << 20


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
        self._idle_due = time.monotonic() + _IDLE_EVERY_S
        lobby.on_release = self._on_release

    def _resident_bytes(self) -> int:
        return self._process.memory_info().rss

    def _on_release(self, match: Match) -> None:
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
        if self._resident_bytes() > self._spare_bytes + self._matches_bytes:
            self._collect_leak()
        elif not (rooms or self._teardowns) and time.monotonic() >= self._idle_due:
            gc.collect()
            self._idle_due = time.monotonic() + _IDLE_EVERY_S

    def _collect_leak(self) -> None:
        """Collect, and allow for the memory that is left.

        Freed memory stays resident and is used again, so a true leak needs little more room. If the
        growth was no garbage, the next try waits for far more.
        """
        is_leak = gc.collect() >= _MUCH_GARBAGE
        resident = self._resident_bytes()
        allowed = resident + (_SPARE_AFTER_MUCH_BYTES if is_leak else resident // 2)
        self._spare_bytes = max(self._spare_bytes, allowed - self._matches_bytes)

    def keep_checking(self) -> None:
        """Check every few seconds whether a collection is due, while the loop lasts."""
        self._loop.call_later(_CHECK_EVERY_S, self.keep_checking)
        self.collect_if_due()
