"""Spreads long work on a match's state over the passes of the event loop."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import Final, final

ROWS_PER_SLICE: Final = 40
"""Of a snapshot: about a third of a millisecond."""


@final
class SlicedJobs:
    """Runs one match's jobs in turn, one slice in each pass of the loop.

    A job reads the state as it is between two ticks, so the match must `finish` before its next.
    """

    def __init__(self) -> None:
        self.pending: list[Callable[[], bool]] = []
        self._is_scheduled = False

    def add(self, run_slice: Callable[[], bool]) -> None:
        """Call `run_slice`, which must not raise, until it returns True."""
        self.pending.append(run_slice)
        self._schedule()

    def finish(self) -> None:
        """Run all that is left at once."""
        while self.pending:
            self._run_slice()

    def _run_slice(self) -> None:
        if self.pending[0]():
            del self.pending[0]

    def _schedule(self) -> None:
        if self.pending and not self._is_scheduled:
            self._is_scheduled = True
            asyncio.get_running_loop().call_soon(self._on_pass)

    def _on_pass(self) -> None:
        self._is_scheduled = False
        if self.pending:
            self._run_slice()
        self._schedule()
