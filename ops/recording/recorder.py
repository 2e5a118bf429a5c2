"""Manages a server's journals from their first record to their replay, and stores results."""

from __future__ import annotations

import asyncio
import contextlib
import re
import time
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, BinaryIO, Protocol

import structlog

from content.bundles.bundle import Bundle
from net.http.results import Results
from net.rooms.ended_match import EndedMatch, Result
from net.rooms.errors import RefusedError
from net.rooms.lobby import Lobby
from net.rooms.recording import MAX_STORE_WAIT_S, NullRecording, Recording, not_stored_error
from net.rooms.room import Room
from ops.recording.disk import cause_of
from ops.recording.encoder import CompressedSnapshot, head_of
from ops.recording.entries import HEAD, OUTCOME
from ops.recording.journal import Journal, SnapshotScheduler, packed_outcome
from ops.recording.journal_writer import CHECK_EVERY_S, GroupCommit, JournalWriter
from ops.recording.metrics import RecordingMetrics
from ops.recording.records import RecordingError
from ops.recording.storage import ReplayStoreError, Storage
from ops.settings import Settings

MAX_TAIL_WAIT_S = 600.0
"""How long an ended match's last records wait in memory for the disk. Its result is safe."""

MAX_UNARCHIVED = 1000
"""New matches are refused while this many ended ones wait for their replay to be written."""

MAX_REPLAY_WAIT_S = 30.0
MAX_CLOSE_WAIT_S = 10.0
"""How long a stopping server waits for a disk that takes nothing."""

_PROBE_EVERY_S = 0.5
_LONGEST_ARCHIVE_PAUSE_S = 60.0
_LONGEST_UPLOAD_PAUSE_S = 5.0
_RESULT_PAUSE_S = 1.0
_RESULT_REFUSED = "it has refused a result"
_MATCH_ID = re.compile(r"[\w-]{1,64}", re.ASCII)


class ResultSink(Results, Protocol):
    """Where the recorder stores the results of ended matches."""

    async def keep(self, result: Result) -> None:
        """Store a result for good, unless its match has one. Raises `RefusedError`."""

    def refusal(self) -> RefusedError | None:
        """Tell why the result of a new match could not be kept, if it couldn't."""


class Recorder:
    """Records a lobby's new matches once it has their pack's `bundle`.

    A match has ended when its result is stored: nobody is told before, and no start resumes it
    after. Its journal is deleted last, so that a start can repeat whatever a kill cut short.
    """

    _journal_type: type[Journal] = Journal

    def __init__(
        self,
        lobby: Lobby,
        storage: Storage,
        results: ResultSink,
        settings: Settings,
        metrics: RecordingMetrics,
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        self.bundle: Bundle | None = None
        self.lobby = lobby
        self.storage = storage
        self.results = results
        self.metrics = metrics
        self._segment_s = settings.snapshot_every_s
        self._commit = GroupCommit(storage, metrics, settings.fsync_every_s)
        self._scheduler = SnapshotScheduler(metrics, clock)
        self._journals: dict[str, Journal] = {}  # of running matches
        self._writers: dict[str, JournalWriter] = {}  # of running and of finishing matches
        self._finishing: dict[str, asyncio.Task[None]] = {}
        self._late_results: dict[str, str] = {}  # why each is not stored yet
        self._unarchived: set[str] = set()
        metrics.waiting.set_function(lambda: len(self._unarchived))
        # A journal that outlived its result would make a second one at the next start.
        self._max_unarchived = min(MAX_UNARCHIVED, settings.max_results)
        self._storage_fault: str | None = None
        self._closing = asyncio.Event()
        self._watchers = [asyncio.create_task(each) for each in (self._watch(), self._probe())]
        metrics.unrecorded.set_function(self._count_unrecorded)

    def _count_unrecorded(self) -> int:
        recordings = [room.recording for room in self.lobby.rooms.values()]
        return sum(not each.is_on or each.fault is not None for each in recordings)

    def refusal(self) -> RefusedError | None:
        """Tell why a new match could not be recorded now, or return None."""
        faults = (each.fault for each in self._writers.values() if each.fault is not None)
        fault = self._storage_fault or next(faults, None)
        fault = fault or next(iter(self._late_results.values()), None)
        if fault is None and len(self._unarchived) >= self._max_unarchived:
            fault = f"the replays of {len(self._unarchived)} matches have been refused"
        return self.results.refusal() if fault is None else not_stored_error(fault)

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(CHECK_EVERY_S)
            self._check_journals()

    def _check_journals(self) -> None:
        for writer in list(self._writers.values()):
            writer.check()
        for journal in self._journals.values():
            journal.check()

    async def _probe(self) -> None:
        """Notice a disk that is down even while no journal is written."""
        while True:
            try:
                async with asyncio.timeout(MAX_STORE_WAIT_S):
                    await self.storage.check()
                self._storage_fault = None
            except OSError as error:
                self._storage_fault = cause_of(error)
            await asyncio.sleep(CHECK_EVERY_S if self._storage_fault else _PROBE_EVERY_S)

    def begin(self, room: Room) -> Recording:
        """Start the journal of a new match."""
        if self.bundle is None:
            return NullRecording()
        snapshot = room.match.snapshot()  # first, so that a failure leaves nothing behind
        journal = self._open(room, 0)
        journal.writer.append(HEAD, head_of(room.id, room.match, self.bundle.hash).packed())
        journal.open(snapshot)
        return journal

    def adopt(self, room: Room, snapshot: CompressedSnapshot, size: int) -> Journal:
        """Continue a recovered or received match's journal, whose intact part has that size."""
        journal = room.recording = self._open(room, size)
        journal.is_confirmed = True
        # The rules may be new, and the spectator's frames need a snapshot to build on.
        journal.open(snapshot)
        if room.orders.has_unread_rejections:
            room.journal_state()
        return journal

    def _open(self, room: Room, size: int) -> Journal:
        is_current = self.bundle is not None and self.bundle.hash == room.pack_hash
        writer = JournalWriter(self._commit, room.id, size, self.bundle if is_current else None)
        journal = self._journal_type(room, writer, self._scheduler, self.metrics, self._segment_s)
        self._writers[room.id], self._journals[room.id] = writer, journal
        return journal

    def journal_of(self, room: Room) -> Journal:
        return self._journals[room.id]

    async def hand_over(self, room: Room, move: Callable[[], Awaitable[None]]) -> None:
        """Let go of a frozen match's journal, if `move` can take it out of the storage."""
        writer = self._writers[room.id]
        try:
            await asyncio.wait_for(writer.hold(), MAX_STORE_WAIT_S)
            await move()
        except BaseException:
            writer.release()
            raise
        if self._writers.get(room.id) is writer:  # or its lease was lost meanwhile
            self._journals.pop(room.id).close()
            del self._writers[room.id]
        room.recording = NullRecording()

    def discard(self, room: Room) -> bool:
        """Delete the journal of a match that nobody was told of. Return whether there was one."""
        journal = self._journals.get(room.id)
        if journal is None or journal.is_confirmed:
            return False
        self._journals.pop(room.id).close(journal.fault or "the match was given up")
        room.recording = NullRecording(journal.fault)
        journal.writer.discard()
        self._start_finishing(room.id, self._delete(room.id))
        return True

    async def _delete(self, match_id: str) -> None:
        await self._close_writer(match_id)
        with contextlib.suppress(OSError):
            await self.storage.delete(match_id)

    def retire(self, room: Room, result: Result) -> None:
        """Close an ended match's journal, and start storing its result and its replay."""
        if (journal := self._journals.pop(room.id, None)) is not None:
            # At once, so that a kill during the digest changes nothing else in the result.
            journal.add_outcome(result, self.lobby.ended[room.id].token_hashes)
            journal.close()
            room.recording = NullRecording()  # breaks the cycle of room and journal
        self._start_finishing(room.id, self._finish(result, journal is not None, "", room))

    def finish_recovered(self, result: Result, fault: str) -> None:
        """Store the result of a match that a start found ended, or with a `fault` set aside."""
        self._start_finishing(result["id"], self._finish(result, True, fault, None))

    def _start_finishing(self, match_id: str, work: Coroutine[Any, Any, None]) -> None:
        def done(task: asyncio.Task[None]) -> None:
            del self._finishing[match_id]
            if not task.cancelled() and (error := task.exception()) is not None:
                structlog.get_logger().error("chore failed", match=match_id, exc_info=error)

        self._finishing[match_id] = asyncio.create_task(work)
        self._finishing[match_id].add_done_callback(done)

    async def _finish(
        self, result: Result, has_journal: bool, fault: str, room: Room | None
    ) -> None:
        id = result["id"]
        has_new_digest = room is not None and await self.lobby.add_digest(room)
        ended = self.lobby.ended[id]
        if has_new_digest and has_journal:
            self._writers[id].append(OUTCOME, packed_outcome(result, ended.token_hashes))
        async with asyncio.TaskGroup() as tasks:
            storing = tasks.create_task(self._store_result(result))
            await asyncio.wait([storing], timeout=MAX_STORE_WAIT_S)
            if not storing.done():
                self._late_results.setdefault(id, "a result has not been stored in time")
            if room is not None:
                room.announce_end(ended.end_frame if storing.done() else None)
                room = None  # or it would stay in memory while the disk is down
        if has_journal:
            await self._close_writer(id)
            await self._archive(id, ended, fault)

    async def _store_result(self, result: Result) -> None:
        id = result["id"]
        # The journal goes first, so that a kill doesn't cut the replay short.
        if (writer := self._writers.get(id)) is not None:
            await writer.wait_until(lambda: writer.is_drained or writer.has_failed)
        while True:
            try:
                await self.results.keep(result)
                break
            except RefusedError as error:
                if self._late_results.get(id) != _RESULT_REFUSED:
                    self.metrics.failures.inc()
                    structlog.get_logger().error("result not stored", match=id, cause=str(error))
                self._late_results[id] = _RESULT_REFUSED
                await asyncio.sleep(_RESULT_PAUSE_S)
        self._late_results.pop(id, None)
        self.lobby.confirm_end(id)

    async def _close_writer(self, match_id: str) -> None:
        if (writer := self._writers.get(match_id)) is not None:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(MAX_TAIL_WAIT_S):
                    await self._drain(writer)
            await writer.hold()
            del self._writers[match_id]

    async def _drain(self, writer: JournalWriter) -> None:
        """Wait until all is written; or, once the server is stopping, until a write fails."""
        await writer.wait_until(
            lambda: writer.is_drained or (writer.has_failed and self._closing.is_set())
        )

    async def _archive(self, match_id: str, ended: EndedMatch, fault: str) -> None:
        """Turn a journal into a replay, retrying until that works.

        A server that stops leaves the work to the next start.
        """
        log = structlog.get_logger().bind(match=match_id)
        pause_s = 1.0
        while True:
            try:
                await self.storage.archive(match_id, ended, fault)
                break
            except RecordingError as error:
                fault = str(error)
                log.error("journal set aside", cause=fault)
            except OSError as error:
                if isinstance(error, ReplayStoreError):
                    pause_s = min(pause_s, _LONGEST_UPLOAD_PAUSE_S)
                    if match_id not in self._unarchived:
                        log.warning("replay not uploaded", cause=str(error))
                else:
                    self.metrics.failures.inc()
                    log.error("replay not stored", cause=cause_of(error))
                self._unarchived.add(match_id)
                if self._closing.is_set():
                    break
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._closing.wait(), pause_s)
                pause_s = min(2 * pause_s, _LONGEST_ARCHIVE_PAUSE_S)
        self._unarchived.discard(match_id)

    @property
    def unfinished(self) -> list[str]:
        """The ended matches whose result or replay is not stored yet."""
        return sorted(self._finishing)

    async def open_replay(self, match_id: str) -> BinaryIO | None:
        """Open the replay of an ended or a running match, or return None if there is none."""
        if not _MATCH_ID.fullmatch(match_id):
            return None
        try:
            async with asyncio.timeout(MAX_REPLAY_WAIT_S):
                if (journal := self._journals.get(match_id)) is not None:
                    journal.record_pending_ticks()
                    written = asyncio.Event()
                    journal.when_written(written.set)
                    await written.wait()
                elif match_id in self._finishing and match_id not in self._unarchived:
                    await asyncio.wait([self._finishing[match_id]], timeout=MAX_STORE_WAIT_S)
                self.lobby.check_end_confirmed(match_id)
                return await self.storage.open_replay(match_id)
        except TimeoutError:
            cause = f"it has not come in {MAX_REPLAY_WAIT_S:g} s"
        except ReplayStoreError as error:
            message = f"the replay store cannot be read: {error}"
            raise RefusedError(503, "replay_store_down", message) from None
        except (OSError, RecordingError) as error:
            cause = cause_of(error)
        raise RefusedError(409, "replay_unreadable", f"the replay cannot be read: {cause}")

    async def close(self) -> None:
        """Save the running matches and finish the ended ones, once no match ticks any more."""
        self._closing.set()
        self._watchers[-1].cancel()  # the probe, which would take the spare space back
        await self._free_disk_space()
        for id in self._journals:
            self._start_finishing(id, self._save(id))
        # Wait for as long as the disk makes progress.
        while self._finishing:
            done, _ = await asyncio.wait(
                self._finishing.values(),
                timeout=MAX_CLOSE_WAIT_S,
                return_when=asyncio.FIRST_COMPLETED,
            )
            if not done:
                structlog.get_logger().error("disk given up", matches=sorted(self._finishing))
                break
        for task in (*self._watchers, *self._finishing.values()):
            task.cancel()

    async def _free_disk_space(self) -> None:
        """On a full disk, free enough space to save each match, if need be without its backlog."""
        if self._storage_fault or any(each.has_failed for each in self._writers.values()):
            with contextlib.suppress(OSError):
                freed = await asyncio.wait_for(self.storage.release_spare_space(), MAX_STORE_WAIT_S)
                for journal in self._journals.values():
                    journal.trim_backlog(freed // (2 * len(self._writers)))

    async def _save(self, match_id: str) -> None:
        """Write a running match's last snapshot, and sync its journal."""
        journal, room = self._journals[match_id], self.lobby.rooms[match_id]
        writer = journal.writer
        # So that the next release, whose rules may differ, has no tick to run again.
        if not journal.start_segment():
            journal.record_pending_ticks()
        journal.close()
        await writer.flush()
        if (fault := journal.fault) is None:
            room.log().info("match saved")
        else:
            room.log().error("match not saved", cause=fault)
        await writer.hold()
