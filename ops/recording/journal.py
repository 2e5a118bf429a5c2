"""Records a served match: decides which records its journal gets, and when."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, final

import msgpack
from mypy_extensions import mypyc_attr

from net.rooms.ended_match import Result
from net.rooms.room import Room
from net.rooms.slices import ROWS_PER_SLICE, SlicedJobs
from ops.recording.crash_marker import CrashMarker
from ops.recording.encoder import CompressedSnapshot, JournalEncoder
from ops.recording.entries import OUTCOME, STATE, Outcome
from ops.recording.journal_writer import JournalWriter
from ops.recording.metrics import RecordingMetrics
from sim import Command, Event
from sim.core.snapshot import SnapshotWriter

MAX_BACKLOG_BYTES = 1 << 20
"""What a journal holds in memory for a disk that is down: about three minutes of a 5v5.

Ticks beyond it are left out. When the disk is back, the journal goes on from a new snapshot.
"""

_CRASH_WATCH_S = 5  # of match time after a recovery, in which a death makes the match a suspect
_REST_PER_SNAPSHOT = 4  # the pause after a snapshot, as a multiple of the time that it took


def packed_outcome(result: Result, token_hashes: frozenset[bytes]) -> bytes:
    return Outcome(result=result, token_hashes=sorted(token_hashes)).packed()


@final
class SnapshotScheduler:
    """Lets the matches take their snapshots one at a time, with a rest after each."""

    def __init__(self, metrics: RecordingMetrics, clock: Callable[[], float]) -> None:
        self._metrics = metrics
        self._clock = clock
        self._free_at = 0.0
        self._seconds = 0.0

    def request_snapshot(self, jobs: SlicedJobs, write_slice: Callable[[], bool]) -> None:
        """Add `write_slice` to a match's jobs, if it is time for another snapshot.

        If it is not, ask again later.
        """
        if self._clock() >= self._free_at:
            self._free_at = math.inf
            self._seconds = 0.0
            jobs.add(lambda: self._run_slice(write_slice))

    def _run_slice(self, write_slice: Callable[[], bool]) -> bool:
        began = self._clock()
        is_done = write_slice()
        ended = self._clock()
        self._seconds += ended - began
        if is_done:
            self._metrics.snapshot_seconds.observe(self._seconds)
            self._free_at = ended + self._seconds * _REST_PER_SNAPSHOT
        return is_done


@mypyc_attr(allow_interpreted_subclasses=True)
class Journal:
    """Records one room's ticks, snapshots and state. No failure in here stops the match."""

    def __init__(
        self,
        room: Room,
        writer: JournalWriter,
        scheduler: SnapshotScheduler,
        metrics: RecordingMetrics,
        segment_s: float,
    ) -> None:
        self.writer = writer
        self.is_confirmed = False  # whether anyone can have been told that the match is stored
        self._room = room
        self._scheduler = scheduler
        self._metrics = metrics
        self._encoder = JournalEncoder(room.publisher, writer.append, segment_s)
        self._gap_cause: str | None = None  # why ticks are being left out, if they are
        self._snapshot: SnapshotWriter | None = None  # while one is written in slices
        self._is_closed = False
        self._marker: CrashMarker | None = None
        self._crash_watch_end = 0

    @property
    def is_on(self) -> bool:
        return True

    @property
    def fault(self) -> str | None:
        """Why the journal is behind its match, or None."""
        return self._gap_cause or self.writer.fault

    def open(self, snapshot: bytes | CompressedSnapshot) -> None:
        """Record the first snapshot, which must have been taken since the last tick."""
        self._encoder.start_segment(snapshot)

    def watch_for_crash(self, marker: CrashMarker) -> None:
        """Note a recovered match's first ticks in the crash marker."""
        match = self._room.match
        self._marker = marker
        self._crash_watch_end = match.ticks + _CRASH_WATCH_S * match.clock.rate

    def start_segment(self) -> bool:
        """Record a snapshot at once, which also ends a gap. False if none was recorded."""
        self._snapshot = None
        if self._is_closed or self._room.result is not None:
            return False
        try:
            snapshot = self._room.match.snapshot()
            self._encoder.start_segment(snapshot, after_gap=self._gap_cause is not None)
        except Exception:
            self._note_failed_snapshot()
            return False
        if self._gap_cause is not None:
            self._gap_cause = None
            self.save_state(self._room.saved_state())
            self._room.log().info("recording gap ended")
        else:
            self._save_unread_rejections()
        return True

    def _save_unread_rejections(self) -> None:
        # A recovery finds only the rejections of the ticks that it runs again.
        if self._room.orders.has_unread_rejections:
            self.save_state(self._room.saved_state())

    def _note_failed_snapshot(self) -> None:
        self._snapshot = None
        self._encoder.postpone_segment()
        self._metrics.failures.inc()
        self._room.log().exception("snapshot failed")

    def _write_snapshot_slice(self) -> bool:
        """Write a part of the snapshot that is due, and tell whether nothing is left to do."""
        try:
            if self._gap_cause is not None:
                if self._may_end_gap():
                    self.start_segment()
            elif (snapshot := self._snapshot) is not None:
                if snapshot.write_rows(ROWS_PER_SLICE):
                    self._snapshot = None
                    self._encoder.start_segment(snapshot.finish())
            elif self._encoder.wants_segment and not self._is_closed:
                self._save_unread_rejections()
                self._snapshot = self._room.match.begin_snapshot()
        except Exception:
            self._note_failed_snapshot()
        return self._snapshot is None

    def record_pending_ticks(self) -> None:
        """Record the ticks that have run since the last record."""
        if self._gap_cause is None:
            self._encoder.record_pending_ticks()

    def before_step(self, commands: list[Command]) -> None:
        self._encoder.before_step(commands)
        if self._marker is not None:
            self._marker.enter(self._room.id, self._room.match.ticks, commands)

    def after_step(self, events: list[Event]) -> None:
        if self._marker is not None:
            self._marker.leave()
            if self._room.match.ticks >= self._crash_watch_end:
                self._marker = None
        if self._gap_cause is None:
            try:
                self._encoder.after_step(events)
            except Exception as error:
                self._metrics.failures.inc()
                self._encoder.postpone_segment()
                self._begin_gap(repr(error))
            # While the disk is down, a snapshot would only fill the backlog.
            if self._encoder.wants_segment and self.writer.fault is None:
                self._scheduler.request_snapshot(self._room.jobs, self._write_snapshot_slice)

    def save_state(self, state: dict[str, Any]) -> None:
        if self._gap_cause is None and not self._is_closed:
            # First, so that a recovery never stops short of the state's tick.
            self.record_pending_ticks()
            self.writer.append(STATE, msgpack.packb(state))

    def end(self, result: dict[str, Any]) -> None:
        self._snapshot = None
        if self._marker is not None:
            self._marker.leave()
        if self._gap_cause is None:
            self._encoder.end(result["reason"], result["winner"], result["error"])

    def add_outcome(self, result: Result, token_hashes: frozenset[bytes]) -> None:
        """Record the result, from which a start can finish the match."""
        self.writer.append(OUTCOME, packed_outcome(result, token_hashes))

    def when_written(self, then: Callable[[], None], must_sync: bool = False) -> None:
        """Call `then` once all records so far are written, or at once during a gap."""

        def confirm() -> None:
            self.is_confirmed |= self.fault is None
            then()

        if self._gap_cause is not None:
            then()
        else:
            self.writer.when_written(confirm if must_sync else then, must_sync)

    def check(self) -> None:
        """Begin a gap when the backlog is full, and end the gap when the disk is back."""
        if self._gap_cause is None:
            if self.writer.fault is not None and self.writer.backlog_bytes > MAX_BACKLOG_BYTES:
                self.record_pending_ticks()
                self._begin_gap(self.writer.fault)
        elif self._may_end_gap():
            self._scheduler.request_snapshot(self._room.jobs, self._write_snapshot_slice)

    def _may_end_gap(self) -> bool:
        return self.writer.fault is None and self._encoder.may_try_segment

    def trim_backlog(self, max_bytes: int) -> None:
        """Drop the unwritten records if the disk has failed and they exceed `max_bytes`."""
        if self.writer.has_failed and self.writer.backlog_bytes > max_bytes:
            self.writer.drop_waiting()
            self._begin_gap("the disk has no room for the ticks that wait")

    def _begin_gap(self, cause: str) -> None:
        self._gap_cause = cause
        self._snapshot = None
        self._encoder.detach()
        self._room.log().error("recording gap begun", cause=cause)

    def close(self, cause: str | None = None) -> None:
        """Stop recording. With a `cause`, also stop confirming writes."""
        self._is_closed = True
        self._snapshot = None
        self._gap_cause = cause or self._gap_cause
