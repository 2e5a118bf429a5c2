"""The queue that turns reactions into a loop, where they would otherwise recurse."""

from __future__ import annotations

from typing import Final

from sim.core.clock import TimerOwner
from sim.core.errors import LimitError
from sim.core.limits import MAX_CASCADE
from sim.core.state import Definition

_WITNESS_STEPS: Final = 500
_WITNESSES_SHOWN: Final = 8


class Task(TimerOwner):
    """Work that waits until the current writer has returned."""

    def run(self) -> None:
        raise NotImplementedError


class Cascade:
    """Empty between ticks, and so no part of a snapshot."""

    def __init__(self) -> None:
        self._queue: list[Task] = []
        self._steps = 0
        self._witnesses: list[Definition] = []
        # True near the cap, where nodes name themselves so that the error can show the loop.
        self.suspicious = False

    def push(self, task: Task) -> None:
        if len(self._queue) > 2 * MAX_CASCADE:
            raise self.overrun("MAX_CASCADE", MAX_CASCADE, "reactions in a row")
        self._queue.append(task)
        if len(self._queue) > MAX_CASCADE:
            self.suspicious = True

    def settle(self) -> None:
        """Run what is queued, and what that queues, until nothing is left."""
        self.drain()
        self._steps = 0
        if self.suspicious:
            self.suspicious = False
            self._witnesses = []

    def drain(self) -> None:
        """Like `settle`, for a caller that loops: the count towards the cap goes on."""
        queue = self._queue
        done = 0
        while done < len(queue):
            self.count_step()
            queue[done].run()
            done += 1
        if done:
            queue.clear()

    def count_step(self) -> None:
        self._steps += 1
        if self._steps > MAX_CASCADE - _WITNESS_STEPS:
            self.suspicious = True
            if self._steps > MAX_CASCADE:
                raise self.overrun("MAX_CASCADE", MAX_CASCADE, "reactions in a row")

    def witness(self, definition: Definition) -> None:
        if len(self._witnesses) < _WITNESSES_SHOWN and definition not in self._witnesses:
            self._witnesses.append(definition)

    def overrun(self, name: str, limit: int, what: str) -> LimitError:
        loop = ", ".join([f"{each.ref} ({each.origin})" for each in self._witnesses])
        return LimitError(f"{name}: more than {limit} {what}, looping through {loop}")

    def abandon(self) -> None:
        self._queue.clear()


def over_limit(name: str, limit: int, what: str, culprit: Definition) -> LimitError:
    return LimitError(f"{name}: more than {limit} {what}, at {culprit.ref} ({culprit.origin})")
