"""Records matches under leases, and drops a match at once when its lease is lost."""

from __future__ import annotations

import contextlib
import math
import time
from collections.abc import Callable

import structlog

from net.http.bodies import ResultFilter
from net.rooms.ended_match import Result
from net.rooms.errors import RefusedError
from net.rooms.lobby import Lobby
from net.rooms.recording import NullRecording
from net.rooms.room import Room
from ops.recording.journal import Journal
from ops.recording.metrics import RecordingMetrics
from ops.recording.recorder import Recorder, ResultSink
from ops.settings import Settings
from ops.store.errors import StoreError, store_refusal
from ops.store.journal import SharedJournal
from ops.store.session import Lease, Session
from ops.store.storage import SharedStorage

_MAX_WRITE_LEASES = 3
"""A match whose write takes this many leases' time is given up, though the session lives."""


class _FencedResults:
    """Stores a result in the store under its match's lease, and then a copy with the server's."""

    def __init__(self, lobby: Lobby, storage: SharedStorage, results: ResultSink) -> None:
        self._lobby = lobby
        self._storage = storage
        self._results = results

    async def keep(self, result: Result) -> None:
        hashes = self._lobby.ended[result["id"]].token_hashes
        try:
            stored = await self._storage.finish(result, hashes)
        except StoreError as error:
            raise store_refusal(error) from None
        with contextlib.suppress(ConnectionError):  # a worker's front may be gone
            await self._results.keep(stored)

    async def page(self, query: ResultFilter) -> list[tuple[int, str]]:
        return await self._results.page(query)

    def refusal(self) -> RefusedError | None:
        return self._results.refusal()


class SharedRecorder(Recorder):
    """A recorder whose frames wait for the store however long it takes.

    So a server that has lost a lease can confirm nothing more of that match.
    """

    _journal_type = SharedJournal

    def __init__(
        self,
        lobby: Lobby,
        storage: SharedStorage,
        results: ResultSink,
        settings: Settings,
        metrics: RecordingMetrics,
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        fenced = _FencedResults(lobby, storage, results)
        super().__init__(lobby, storage, fenced, settings, metrics, clock)
        self.store_fault: str | None = "the server has not joined its fleet yet"
        self._shared = storage
        self._max_write_s = _MAX_WRITE_LEASES * settings.lease_s
        self._commit.max_wait_s = math.inf

    @property
    def has_sound_disk(self) -> bool:
        return self._storage_fault is None

    def refusal(self) -> RefusedError | None:
        return super().refusal() if self.store_fault is None else store_refusal(self.store_fault)

    def _open(self, room: Room, size: int) -> Journal:
        session = self._shared.session
        assert session is not None
        session.leases.setdefault(room.id, Lease(room.id, room.pack_hash)).room = room
        room.run_state.runs_until = session.valid_until
        return super()._open(room, size)

    def _check_journals(self) -> None:
        super()._check_journals()
        for id, writer in list(self._writers.items()):
            if writer.waited_s > self._max_write_s and (lease := self._shared.lease_of(id)):
                self.release(lease, f"a write has taken over {self._max_write_s:g} s")

    def release(self, lease: Lease, cause: str) -> None:
        """Drop a match, and have the store find it an owner again."""

        async def release(session: Session) -> None:
            await session.insist("release", **lease.proof)

        if (session := self._shared.session) is not None and session.holds(lease):
            self._shared.on_lost(lease, cause)
            session.start(release(session))

    def drop(self, session: Session, lease: Lease, cause: str, url: str | None = None) -> None:
        """Forget all of a match that the store has not confirmed, and send its clients away.

        They are redirected to `url`, or else told to come back.
        """
        id = lease.match_id
        del session.leases[id]
        # First, since abandoning the writer releases whatever still waits for it.
        self.lobby.evict(id, lease.room, url)
        for task in (lease.resuming, self._finishing.get(id)):
            if task is not None:
                task.cancel()
        if (journal := self._journals.pop(id, None)) is not None:
            journal.close(cause)
        if lease.room is not None:
            lease.room.recording = NullRecording(cause)  # breaks the cycle of room and journal
        if (writer := self._writers.pop(id, None)) is not None:
            writer.abandon(cause)
        self._late_results.pop(id, None)
        self._unarchived.discard(id)
        self._shared.forget_upload(id)
        if lease.copy is not None:
            self._shared.copies.set_idle(lease.copy)
        if url is None:
            structlog.get_logger().warning("match dropped", match=id, cause=cause)
