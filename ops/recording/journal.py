"""A served match's recording."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgpack

from net.rooms.room import Room
from ops.recording.blame import Blame, place_of
from ops.recording.disk import Disk, JournalFile
from ops.recording.entries import STATE
from ops.recording.metrics import RecordingMetrics
from ops.recording.tape import Payload, Tape
from sim import Command, Event

_PROBATION_S = 5  # of match time after a recovery, in which a death may be blamed on the match
_REST_PER_SNAPSHOT = 4  # times its own length


class SnapshotTurns:
    """One at a time, straight after a phase's ticks, when the next deadline is furthest off."""

    def __init__(self, metrics: RecordingMetrics) -> None:
        self._metrics = metrics
        self._free_at = 0.0

    def ask(self, take: Callable[[], None]) -> None:
        """Does nothing unless it is time for another, so ask again on the next tick."""
        if time.perf_counter() >= self._free_at:
            self._free_at = float("inf")
            asyncio.get_running_loop().call_soon(self._give, take)

    def _give(self, take: Callable[[], None]) -> None:
        began = time.perf_counter()
        take()
        seconds = time.perf_counter() - began
        self._metrics.snapshot_seconds.observe(seconds)
        self._free_at = began + seconds * (1 + _REST_PER_SNAPSHOT)


class Journal:
    """Whatever goes wrong in here stops the recording, and never the match."""

    def __init__(
        self,
        room: Room,
        path: Path,
        *,
        prepare: Callable[[], None],
        disk: Disk,
        turns: SnapshotTurns,
        metrics: RecordingMetrics,
        segment_s: float,
    ) -> None:
        self.is_on = True
        self.has_stopped = False
        self.file = JournalFile(path, prepare, self._stop)
        self._room = room
        self._disk = disk
        self._turns = turns
        self._metrics = metrics
        self._tape = Tape(room.publisher, self.append, segment_s)
        self._blame: Blame | None = None
        self._probation_end = 0
        self._is_closed = False

    def append(self, kind: bytes, payload: Payload) -> None:
        if self.is_on:
            self._disk.append(self.file, kind, payload)

    def put_on_probation(self, blame: Blame) -> None:
        match = self._room.match
        self._blame = blame
        self._probation_end = match.ticks + _PROBATION_S * match.clock.rate

    def start_segment(self, snapshot: bytes = b"") -> None:
        if self._room.result is None:
            self._try(lambda: self._tape.start_segment(snapshot))

    def mark(self) -> None:
        self._try(self._tape.mark)

    def stepping(self, commands: list[Command]) -> None:
        self._tape.stepping(commands)
        if self._blame is not None:
            self._blame.enter(self._room.id, place_of(self._room.match.ticks, commands))

    def stepped(self, events: list[Event]) -> None:
        if self._blame is not None:
            self._blame.leave()
            if self._room.match.ticks >= self._probation_end:
                self._blame = None
        if self.is_on:
            try:
                self._tape.stepped(events)
            except Exception as error:
                self._disk.fail(self.file, error)
            if self._tape.wants_segment:
                self._turns.ask(self.start_segment)

    def save_state(self, state: dict[str, Any]) -> None:
        self.mark()  # so that a recovery never stops short of the tick that the state is of
        self._try(lambda: self.append(STATE, msgpack.packb(state)))

    def end(self, result: dict[str, Any]) -> None:
        if self._blame is not None:
            self._blame.leave()
        self._try(lambda: self._tape.end(result["reason"], result["winner"], result["error"]))

    def when_written(self, then: Callable[[], None]) -> None:
        if self._is_closed:
            then()
        else:
            self._disk.then(then)

    def close(self) -> None:
        """Nothing more is added."""
        self.is_on = False
        self._is_closed = True

    def _try(self, action: Callable[[], None]) -> None:
        if self.is_on:
            try:
                action()
            except Exception as error:
                self._disk.fail(self.file, error)

    def _stop(self, cause: str) -> None:
        if not self.has_stopped:
            self.has_stopped = True
            self.is_on = False
            self._tape.detach()
            self._metrics.failures.inc()
            self._room.log().error("recording stopped", cause=cause, file=str(self.file.path))
