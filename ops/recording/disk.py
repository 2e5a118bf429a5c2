"""Appending to journals on a thread, so that no tick waits for the disk."""

from __future__ import annotations

import asyncio
import contextlib
import errno
import os
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import structlog

from ops.recording.folder import sync_folder
from ops.recording.metrics import RecordingMetrics
from ops.recording.records import framed, opening
from ops.recording.tape import Payload

MAX_WAIT_S = 3.0
"""How long frames wait for a write. Clients give up on a server that is silent for 5 s."""

MAX_BACKLOG_BYTES = 64 << 20
STOPPED = ".stopped"
_SNAPSHOT_BYTES = 1 << 18  # what a payload that is not made yet counts as


class JournalFile:
    """`write` is for the writing thread. `sync` and `close` are for one other thread."""

    def __init__(
        self, path: Path, prepare: Callable[[], None], on_failure: Callable[[str], None]
    ) -> None:
        self.path = path
        self.on_failure = on_failure
        self.has_failed = False
        self._prepare = prepare
        self._descriptor: int | None = None
        self._is_dirty = False
        self._is_listed = False

    def write(self, data: bytes) -> None:
        if self._descriptor is None:
            self._prepare()
            flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0)
            self._descriptor = os.open(self.path, flags, 0o600)
            if os.fstat(self._descriptor).st_size == 0:
                data = opening("journal") + data
        while data:
            data = data[os.write(self._descriptor, data) :]
        self._is_dirty = True

    def give_up(self) -> None:
        """Under its new name it is never resumed, since the match goes on without it."""
        self.has_failed = True
        with contextlib.suppress(OSError):
            self.path = self.path.replace(self.path.with_suffix(STOPPED))

    def sync(self) -> None:
        if self._is_dirty and self._descriptor is not None and not self.has_failed:
            self._is_dirty = False
            os.fsync(self._descriptor)
            if not self._is_listed:
                self._is_listed = True
                sync_folder(self.path.parent)

    def close(self) -> None:
        if self._descriptor is not None:
            with contextlib.suppress(OSError):
                os.close(self._descriptor)
            self._descriptor = None


@dataclass(slots=True)
class _Batch:
    """What one pass of the loop has for the disk."""

    since: float
    writes: dict[JournalFile, list[tuple[bytes, Payload]]] = field(default_factory=dict)
    size: int = 0
    is_awaited: bool = False
    impatient: list[Callable[[], None]] = field(default_factory=list)
    patient: list[asyncio.Event] = field(default_factory=list)


class Disk:
    def __init__(self, metrics: RecordingMetrics) -> None:
        self._loop = asyncio.get_running_loop()
        self._metrics = metrics
        self._open: _Batch | None = None
        self._awaited: deque[_Batch] = deque()
        self._queue: queue.SimpleQueue[_Batch | None] = queue.SimpleQueue()
        # Each has one thread that adds to it, so that they need no lock.
        self._queued_bytes = 0
        self._done_bytes = 0
        self._is_stalled = False
        self._thread = threading.Thread(target=self._work, name="journals", daemon=True)
        self._thread.start()

    def append(self, file: JournalFile, kind: bytes, payload: Payload) -> None:
        # A burst alone is no fault: a start or a stop takes a snapshot of every match at once.
        if self._is_stalled and self._is_backed_up():
            self.fail(file, OSError(errno.EBUSY, "the disk doesn't keep up"))
            return
        batch = self._batch()
        batch.writes.setdefault(file, []).append((kind, payload))
        batch.size += len(payload) if isinstance(payload, bytes) else _SNAPSHOT_BYTES

    def _is_backed_up(self) -> bool:
        return self._queued_bytes - self._done_bytes > MAX_BACKLOG_BYTES

    def fail(self, file: JournalFile, error: Exception) -> None:
        """Give a journal up, for a cause that the writing thread hasn't met itself."""

        def raise_it() -> bytes:
            raise error

        self._batch().writes.setdefault(file, []).append((b"", raise_it))
        file.on_failure(_cause(error))

    def then(self, callback: Callable[[], None]) -> None:
        """Once all so far is written, or after `MAX_WAIT_S`."""
        self._batch().impatient.append(callback)

    async def flush(self) -> None:
        """However long it takes."""
        done = asyncio.Event()
        self._batch().patient.append(done)
        await done.wait()

    def check(self) -> None:
        """Call it a few times a second: a disk that hangs must not freeze the matches."""
        waiting = self._awaited
        if not waiting and self._is_backed_up():
            self.then(lambda: None)  # matches of bots never wait, so nothing would time the disk
        if waiting and not self._is_stalled and time.monotonic() - waiting[0].since > MAX_WAIT_S:
            self._is_stalled = True
            self._metrics.stalls.inc()
            structlog.get_logger().error("disk stalled", seconds=MAX_WAIT_S)
            for batch in list(waiting):
                self._release(batch)

    async def close(self) -> None:
        await self.flush()
        self._queue.put(None)
        await asyncio.to_thread(self._thread.join)

    def _batch(self) -> _Batch:
        if self._open is None:
            self._open = _Batch(time.monotonic())
            self._loop.call_soon(self._hand_over, self._open)
        return self._open

    def _hand_over(self, batch: _Batch) -> None:
        self._open = None
        self._queued_bytes += batch.size
        if self._is_stalled:
            self._release(batch)
        if batch.impatient or batch.patient:
            batch.is_awaited = True
            self._awaited.append(batch)
        self._queue.put(batch)

    def _release(self, batch: _Batch) -> None:
        callbacks, batch.impatient = batch.impatient, []
        for callback in callbacks:
            try:
                callback()
            except Exception:
                structlog.get_logger().exception("chore failed")

    def _finish(self, batch: _Batch) -> None:
        self._awaited.popleft()
        self._is_stalled = False
        self._metrics.wait_seconds.observe(time.monotonic() - batch.since)
        self._release(batch)
        for event in batch.patient:
            event.set()

    def _work(self) -> None:
        while (batch := self._queue.get()) is not None:
            written = 0
            for file, records in batch.writes.items():
                if not file.has_failed:
                    written += self._write(file, records)
            self._done_bytes += batch.size
            self._metrics.journal_bytes.inc(written)
            if batch.is_awaited:
                self._loop.call_soon_threadsafe(self._finish, batch)
            batch.writes.clear()

    def _write(self, file: JournalFile, records: list[tuple[bytes, Payload]]) -> int:
        try:
            data = b"".join(
                [
                    framed(kind, each if isinstance(each, bytes) else each())
                    for kind, each in records
                ]
            )
            file.write(data)
        except Exception as error:
            file.give_up()
            self._loop.call_soon_threadsafe(file.on_failure, _cause(error))
            return 0
        return len(data)


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or repr(error)
