"""Declares what a room needs of its journal. `ops` implements it."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Generator
from typing import Any, Protocol

from net.rooms.errors import RefusedError
from sim import Command, Event

MAX_STORE_WAIT_S = 3.0
"""How long frames and answers wait for the disk. Clients give up after 5 s of silence."""


def not_stored_error(cause: str) -> RefusedError:
    """Make the refusal of a request whose change cannot be written to the disk or the store."""
    return RefusedError(503, "not_stored", f"the server cannot store this: {cause}")


class Recording(Protocol):
    """Writes one match's journal. No method waits or raises."""

    @property
    def is_on(self) -> bool:
        """Tell whether the next process would resume the match."""

    @property
    def fault(self) -> str | None:
        """Return the reason why the journal has fallen behind its match, or None."""

    def before_step(self, commands: list[Command]) -> None:
        """Note that the next tick is about to run with these commands."""

    def after_step(self, events: list[Event]) -> None:
        """Record the tick that has just run and been published."""

    def save_state(self, state: dict[str, Any]) -> None:
        """Record the room's state, in place of the last."""

    def end(self, result: dict[str, Any]) -> None:
        """Record the match's end."""

    def when_written(self, then: Callable[[], None], must_sync: bool = False) -> None:
        """Call back once every record so far would survive a kill, or once there is a `fault`.

        With `must_sync`, the records must survive a power cut too.
        """


class NullRecording:
    """Records nothing. With a `fault` it confirms nothing either, as for a room that is dropped."""

    is_on = False

    def __init__(self, fault: str | None = None) -> None:
        self.fault = fault

    def before_step(self, commands: list[Command]) -> None:
        pass

    def after_step(self, events: list[Event]) -> None:
        pass

    def save_state(self, state: dict[str, Any]) -> None:
        pass

    def end(self, result: dict[str, Any]) -> None:
        pass

    def when_written(self, then: Callable[[], None], must_sync: bool = False) -> None:
        then()


class WriteWaiter:
    """Waits, when awaited, until a journal's records so far are on disk, or raises `not_stored`."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording

    def __await__(self) -> Generator[Any, None, None]:
        outcome: asyncio.Future[str | None] = asyncio.get_running_loop().create_future()

        def resolve() -> None:
            if not outcome.cancelled():
                outcome.set_result(self._recording.fault)

        self._recording.when_written(resolve, must_sync=True)
        if (fault := (yield from outcome.__await__())) is not None:
            raise not_stored_error(fault)
