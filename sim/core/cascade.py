"""Queues reactions, so that they run in a loop where they would otherwise recurse."""

from __future__ import annotations

from typing import Final

from sim.core.clock import TimerOwner
from sim.core.errors import LimitError
from sim.core.limits import MAX_CASCADE
from sim.core.state import Definition

_TRACED_STEPS: Final = 500
_CULPRITS_SHOWN: Final = 8


class Task(TimerOwner):
    """Base of the work that waits in the `Cascade` until the code that caused it has returned."""

    def run(self) -> None:
        raise NotImplementedError


class Cascade:
    """Runs queued reactions in order, and ends a chain that passes `MAX_CASCADE`.

    It is empty between ticks, and so no part of a snapshot.
    """

    def __init__(self) -> None:
        # Most queues hold one task. Kept apart, that one saves the list an allocation and a free.
        self._first: Task | None = None
        self._rest: list[Task] = []
        self._steps = 0
        self._culprits: list[Definition] = []
        # True near the cap, where nodes name themselves so that the error can show the loop.
        self.near_limit = False

    def push(self, task: Task) -> None:
        if self._first is None:
            self._first = task
            return
        if len(self._rest) >= 2 * MAX_CASCADE:
            raise self.limit_error("MAX_CASCADE", MAX_CASCADE, "reactions in a row")
        self._rest.append(task)
        if len(self._rest) >= MAX_CASCADE:
            self.near_limit = True

    def settle(self) -> None:
        """Run what is queued, and what that queues, until nothing is left."""
        self.drain()
        self._steps = 0
        if self.near_limit:
            self.near_limit = False
            self._culprits = []

    def drain(self) -> None:
        """Run the queue as `settle` does, but keep the count towards the cap, for a loop."""
        if self._first is None:
            return
        self.count_step()
        self._first.run()
        rest = self._rest
        done = 0
        while done < len(rest):
            self.count_step()
            rest[done].run()
            done += 1
        self._first = None
        if done:
            rest.clear()

    def count_step(self) -> None:
        """Count one reaction or loop round, and raise `LimitError` past the cap."""
        self._steps += 1
        if self._steps > MAX_CASCADE - _TRACED_STEPS:
            self.near_limit = True
            if self._steps > MAX_CASCADE:
                raise self.limit_error("MAX_CASCADE", MAX_CASCADE, "reactions in a row")

    def record_culprit(self, definition: Definition) -> None:
        """Record a definition that ran near the cap, for the error to name."""
        if len(self._culprits) < _CULPRITS_SHOWN and definition not in self._culprits:
            self._culprits.append(definition)

    def limit_error(self, name: str, limit: int, what: str) -> LimitError:
        """Make the error for a passed cap, naming the definitions that were looping."""
        loop = ", ".join([f"{each.ref} ({each.origin})" for each in self._culprits])
        return LimitError(f"{name}: more than {limit} {what}, looping through {loop}")

    def abandon(self) -> None:
        self._first = None
        self._rest.clear()


def over_limit(name: str, limit: int, what: str, culprit: Definition) -> LimitError:
    """Make the error for a passed cap, naming the definition that passed it."""
    return LimitError(f"{name}: more than {limit} {what}, at {culprit.ref} ({culprit.origin})")
