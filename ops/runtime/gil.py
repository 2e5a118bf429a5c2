"""Keeps long work on a thread from holding the GIL against the thread that runs the ticks."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_SWITCH_INTERVAL_S = 0.0002
_MAX_CORE_SHARE = 0.8
_SHORTEST_PAUSE_S = 0.0002
_LOOK_EVERY_S = 0.001
_LONGEST_PAUSE_S = 0.01  # so that the work still ends on a server with no time to spare

_lock = threading.Lock()
_intervals_before: list[float] = []


@contextmanager
def short_switch_interval() -> Iterator[None]:
    """Shorten the interpreter's thread switch interval within a `with` block.

    The ticks' thread waits one interval for the GIL after each of its system calls.
    """
    with _lock:
        _intervals_before.append(sys.getswitchinterval())
        sys.setswitchinterval(_SWITCH_INTERVAL_S)
    try:
        yield
    finally:
        with _lock:
            sys.setswitchinterval(_intervals_before.pop())


class SpareTime:
    """Paces a thread's work, so that the work takes only the CPU that the ticks leave."""

    def __init__(self) -> None:
        self._wall_s, self._cpu_s = time.monotonic(), time.process_time()

    def wait(self) -> None:
        """Sleep until the whole process has left part of a core idle since the last call.

        Call it after every half a millisecond of work.
        """
        deadline = time.monotonic() + _LONGEST_PAUSE_S
        time.sleep(_SHORTEST_PAUSE_S)
        while self._is_core_full() and time.monotonic() < deadline:
            time.sleep(_LOOK_EVERY_S)
        self._wall_s, self._cpu_s = time.monotonic(), time.process_time()

    def _is_core_full(self) -> bool:
        used_s = time.process_time() - self._cpu_s
        return used_s > _MAX_CORE_SHARE * (time.monotonic() - self._wall_s)
