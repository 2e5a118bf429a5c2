"""Writes journals to a storage, with group commit, retries and callbacks for those who wait."""

from __future__ import annotations

import asyncio
import zlib
from collections.abc import Callable
from typing import final

import structlog

from content.bundles.bundle import Bundle
from net.rooms.recording import MAX_STORE_WAIT_S
from ops.recording.disk import cause_of
from ops.recording.encoder import Payload
from ops.recording.metrics import RecordingMetrics
from ops.recording.records import file_header
from ops.recording.storage import Storage
from ops.recording.write import Write

CHECK_EVERY_S = 0.25
"""Waits are counted in calls of `check`, so that a pause of the process is not the disk's fault."""

MAX_SYNC_WAIT_S = 30.0
MAX_UNSYNCED_BYTES = 1 << 20
"""Bytes stay in memory until they are synced, since a failed sync may have lost them."""

_LAZY_PAYLOAD_BYTES = 1 << 18  # what a snapshot counts as until it is compressed


@final
class _Group:
    """The records that go in one write, and the callbacks that wait for it."""

    def __init__(self, since: float) -> None:
        self.since = since
        self.records: list[tuple[bytes, Payload]] = []
        self.size = 0
        self.callbacks: list[Callable[[], None]] = []
        self.must_sync = False
        self.waited_s = 0.0


@final
class GroupCommit:
    """Hands the storage, at the end of a pass of the event loop, every write that is due."""

    def __init__(self, storage: Storage, metrics: RecordingMetrics, sync_every_s: float) -> None:
        self.storage = storage
        self.metrics = metrics
        self.counts = metrics.writes
        self.sync_every_s = sync_every_s
        self.max_wait_s = MAX_STORE_WAIT_S  # then callbacks stop waiting for a write
        self.loop = asyncio.get_running_loop()
        self._due: list[JournalWriter] = []

    def add(self, writer: JournalWriter) -> None:
        if not self._due:
            self.loop.call_soon(self._commit)
        self._due.append(writer)

    def _commit(self) -> None:
        due, self._due = self._due, []
        if writes := [write for writer in due if (write := writer.next_write())]:
            self.storage.write(writes)


@final
class JournalWriter:
    """Writes one journal, one write at a time. All that waits meanwhile goes in the next write.

    After a failure it keeps the bytes, and tries again at each `check` until the disk takes them.
    """

    def __init__(
        self, commit: GroupCommit, match_id: str, size: int, bundle: Bundle | None
    ) -> None:
        """Continue a journal from `size`: the length of its intact part, or 0 if it is new."""
        self.fault: str | None = None  # why the journal is behind its match, if it is
        self.has_failed = False  # whether that is an error, and not a write that hangs
        self._commit = commit
        self._match_id = match_id
        self._bundle = bundle
        self._synced = size
        self._unsynced = bytearray()  # written, from `_synced` on
        self._waiting: _Group | None = None
        self._writing: _Group | None = None
        self._write: Write | None = None  # under way, or to be tried again
        self._is_under_way = False
        self._is_held = False
        self._is_discarded = False
        self._syncing: asyncio.Task[None] | None = None
        # Journals that begin together, as after a restart, then sync at different times.
        self._since_sync_s = commit.sync_every_s * (zlib.crc32(match_id.encode()) % 16) / 32
        self._must_rewrite = False
        self._failures = 0
        self._progress: asyncio.Event | None = None

    @property
    def backlog_bytes(self) -> int:
        return sum(group.size for group in (self._writing, self._waiting) if group is not None)

    @property
    def is_drained(self) -> bool:
        return self._writing is None and self._waiting is None

    @property
    def waited_s(self) -> float:
        """How long the oldest unwritten record has waited."""
        group = self._writing or self._waiting
        return 0.0 if group is None else group.waited_s

    def append(self, kind: bytes, payload: Payload) -> None:
        group = self._waiting or self._new_group()
        group.records.append((kind, payload))
        group.size += len(payload) if isinstance(payload, bytes) else _LAZY_PAYLOAD_BYTES

    def when_written(self, then: Callable[[], None], must_sync: bool = False) -> None:
        """Call `then` once all records so far are written.

        With `fault` set, the call comes without that wait.
        """
        if self.fault is not None or self._is_held or (self.is_drained and not must_sync):
            then()
        elif self._waiting is None and self._writing is not None and not must_sync:
            self._writing.callbacks.append(then)
        else:
            group = self._waiting or self._new_group()
            group.callbacks.append(then)
            group.must_sync |= must_sync

    def _new_group(self) -> _Group:
        group = self._waiting = _Group(self._commit.loop.time())
        if self._writing is None:
            self._commit.add(self)
        return group

    def next_write(self) -> Write | None:
        """Give the write that is to start now, if one is."""
        group = self._writing or self._waiting
        if group is None or self._is_under_way or self._is_held:
            return None
        # Of two syncs at once, only one would hear of an error.
        if self._syncing is not None and (group.must_sync or self._must_rewrite):
            return None
        if self._write is None:
            self._waiting, self._writing = None, group
            offset = self._synced + len(self._unsynced)
            data = b"" if offset else file_header("journal")
            must_sync = group.must_sync or not offset
            self._write = Write(
                self._match_id, offset, data, group.records, must_sync, self._bundle, self._done
            )
            self._write.is_discarded = self._is_discarded
        write = self._write
        if self._must_rewrite:
            self._must_rewrite = False
            write.offset, write.data = self._synced, bytes(self._unsynced) + write.data
            write.must_sync = True
            self._unsynced.clear()
        self._is_under_way = True
        return write

    def _done(self, error: Exception | None) -> None:
        write, group = self._write, self._writing
        assert write is not None
        assert group is not None
        self._is_under_way = False
        if error is not None:
            self._failures += 1
            self._fail(cause_of(error))
        else:
            self._write = self._writing = self._bundle = None
            self._unsynced += write.data
            self._commit.counts.written_bytes += len(write.data)
            if not self._must_rewrite:
                self._succeed(write, group)
            if self._waiting is not None:
                self._commit.add(self)
        self._note_progress()

    def _succeed(self, write: Write, group: _Group) -> None:
        if write.must_sync:
            self._mark_synced(write.offset + len(write.data))
        if self.fault is not None:
            self.fault, self.has_failed = None, False
            structlog.get_logger().info("recording resumed", match=self._match_id)
            if self._waiting is not None:
                self._waiting.waited_s = 0.0
        if group.callbacks:
            self._commit.counts.waits.observe(self._commit.loop.time() - group.since)
            _call_back(group)

    def _mark_synced(self, size: int) -> None:
        if size > self._synced:
            del self._unsynced[: size - self._synced]
            self._synced = size

    def _fail(self, cause: str) -> None:
        """Note an error. The next write repeats all that is not synced, and syncs it."""
        if not self.has_failed:
            self._commit.metrics.failures.inc()
            structlog.get_logger().error("recording stopped", match=self._match_id, cause=cause)
        self.has_failed = self._must_rewrite = True
        self._stop_waiting(cause)

    def _stop_waiting(self, fault: str) -> None:
        self.fault = fault
        for group in (self._writing, self._waiting):
            if group is not None:
                _call_back(group)

    def check(self) -> None:
        """Retry, sync, and notice a disk that hangs. Call it every `CHECK_EVERY_S`."""
        if self._is_held:
            return
        for group in (self._writing, self._waiting):
            if group is not None:
                group.waited_s += CHECK_EVERY_S
                if group.waited_s > self._commit.max_wait_s and self.fault is None:
                    self._commit.metrics.stalls.inc()
                    structlog.get_logger().error("disk stalled", match=self._match_id)
                    self._stop_waiting(f"a write has taken over {MAX_STORE_WAIT_S:g} s")
        self._since_sync_s += CHECK_EVERY_S
        if self._must_rewrite:
            self._retry()
        elif self.fault is None:
            self._check_sync()

    def _retry(self) -> None:
        """Repeat a write or a sync that has failed."""
        if self.is_drained:
            self._new_group()
        else:
            self._commit.add(self)

    def _check_sync(self) -> None:
        if self._syncing is not None:
            if self._since_sync_s > MAX_SYNC_WAIT_S:
                self._since_sync_s = 0.0
                self._fail(f"a sync has taken over {MAX_SYNC_WAIT_S:g} s")
        elif self._write is not None and self._write.must_sync:
            return
        elif len(self._unsynced) > MAX_UNSYNCED_BYTES or (
            self._unsynced and self._since_sync_s >= self._commit.sync_every_s
        ):
            self._since_sync_s = 0.0
            self._syncing = asyncio.create_task(self._sync(self._synced + len(self._unsynced)))

    async def _sync(self, size: int) -> None:
        try:
            await self._commit.storage.sync(self._match_id)
        except OSError as error:
            self._fail(cause_of(error))
        else:
            self._mark_synced(size)
        self._syncing = None
        if not self.is_drained:
            self._commit.add(self)
        self._note_progress()

    def _note_progress(self) -> None:
        if self._progress is not None:
            self._progress.set()
            self._progress = None

    async def wait_until(self, test: Callable[[], bool]) -> None:
        """Wait until a test of this writer's state holds, however long the disk takes."""
        while not test():
            self._progress = self._progress or asyncio.Event()
            await self._progress.wait()

    async def flush(self) -> None:
        """Write and sync all so far. Returns early, with `fault` set, if a try at that fails."""
        (self._waiting or self._new_group()).must_sync = True
        self._retry()
        failures = self._failures
        await self.wait_until(lambda: self.is_drained or self._failures > failures)

    def discard(self) -> None:
        """Drop what waits. The write in hand is still repeated, to learn when the disk is back."""
        self._is_discarded = True
        if self._write is not None:
            self._write.is_discarded = True
        self.drop_waiting()

    def drop_waiting(self) -> None:
        if self._waiting is not None:
            self._waiting.records.clear()
            self._waiting.size = 0

    def abandon(self, fault: str) -> None:
        """Write no more, and call back all who wait. The storage must not finish its write."""
        self._is_held = self.has_failed = True
        self._stop_waiting(fault)
        self._write = self._writing = self._waiting = None
        self._is_under_way = False
        self._note_progress()

    async def hold(self) -> None:
        """Start no more writes, and wait until the storage has returned from those under way."""
        self._is_held = True
        await self.wait_until(lambda: not self._is_under_way and self._syncing is None)

    def release(self) -> None:
        """Undo `hold`."""
        self._is_held = False
        self._commit.add(self)


def _call_back(group: _Group) -> None:
    callbacks, group.callbacks = group.callbacks, []
    for callback in callbacks:
        try:
            callback()
        except Exception:
            structlog.get_logger().exception("chore failed")
