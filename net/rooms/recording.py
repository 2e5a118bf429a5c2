"""What the rooms need of a journal. `ops` implements it."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Generator
from typing import TYPE_CHECKING, Any, BinaryIO, Protocol

from sim import Command, Event

if TYPE_CHECKING:
    from net.rooms.lobby import EndedMatch
    from net.rooms.room import Room

ResultKeeper = Callable[["Room"], Awaitable[object] | None]
"""Stores an ended room's result. After a crash it may be given the same match's end again."""


class Recording(Protocol):
    """One match's journal. No method waits or raises."""

    @property
    def is_on(self) -> bool:
        """Whether the match would survive this process."""

    def stepping(self, commands: list[Command]) -> None:
        """The next tick is about to run with these."""

    def stepped(self, events: list[Event]) -> None:
        """That tick has run and is published. If it had commands, they are being written."""

    def save_state(self, state: dict[str, Any]) -> None:
        """Replaces the room's last state."""

    def end(self, result: dict[str, Any]) -> None: ...

    def when_written(self, then: Callable[[], None]) -> None:
        """Calls back, in order, once all so far is written or has failed to be."""


class Recorder(Protocol):
    def begin(self, room: Room) -> Recording:
        """For a new room, on the lobby's current pack."""

    def retire(self, room: Room, ended: EndedMatch, keep_result: ResultKeeper | None) -> None:
        """Calls `keep_result` once the end is on disk, and keeps the journal until it is done."""

    async def open_replay(self, match_id: str) -> BinaryIO | None:
        """The match's replay, so far if it is still running. The caller closes it."""


class Unrecorded:
    is_on = False

    def stepping(self, commands: list[Command]) -> None:
        pass

    def stepped(self, events: list[Event]) -> None:
        pass

    def save_state(self, state: dict[str, Any]) -> None:
        pass

    def end(self, result: dict[str, Any]) -> None:
        pass

    def when_written(self, then: Callable[[], None]) -> None:
        then()


class Written:
    """Await it to wait for a journal's writes so far. It need not be awaited."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording

    def __await__(self) -> Generator[Any, None, object]:
        done = asyncio.Event()
        self._recording.when_written(done.set)
        return done.wait().__await__()
