"""Resumes the matches that the store assigns to this process, one at a time."""

from __future__ import annotations

import asyncio
import io
import json
import math
from collections.abc import Callable
from typing import BinaryIO, TypeVar

import structlog

from net.rooms.ended_match import Result
from ops.recording.crash_marker import CrashMarker, Suspect
from ops.recording.disk import Disk, cause_of
from ops.recording.journal_reader import SavedMatch
from ops.recording.pack_cache import PackCache
from ops.recording.records import RecordingError, damaged
from ops.recording.recovery import Recovery
from ops.store.client import Reply, SessionOverError, Store
from ops.store.command_watch import CommandWatch, noted_tick
from ops.store.errors import StoreError
from ops.store.recorder import SharedRecorder
from ops.store.session import Lease, Session
from ops.store.storage import FENCED, SharedStorage
from sim import Pack

WATCH_S = 10
"""How long, in match time, a match's commands are noted once a server has died with the match.

After a second death they are noted for good.
"""

_TRIAL_S = 3  # of match time beyond the journal's end

T = TypeVar("T")


class Takeovers:
    """Queues the assigned matches, and holds what their takeovers share."""

    def __init__(
        self,
        recorder: SharedRecorder,
        storage: SharedStorage,
        store: Store,
        disk: Disk,
        marker: CrashMarker,
    ) -> None:
        self.recorder = recorder
        self.storage = storage
        self.disk = disk
        self.packs = PackCache(recorder.lobby, recorder, storage)
        self.is_stopped = False
        # The last process's matches. Only these are watched for a crash, as after any restart.
        self.found_at_start: set[str] = set()
        self._store = store
        self._marker = marker
        self._queue: list[str] = []
        self._worker: asyncio.Task[None] | None = None

    def is_resuming(self, match_id: str) -> bool:
        return match_id in self._queue

    def add(self, session: Session, ids: list[str]) -> None:
        """Queue those of the matches that are not here yet."""
        if self._worker is None or self._worker.done():
            self._queue, self._worker = [], None
        new = [id for id in ids if id not in session.leases and id not in self._queue]
        # The suspect goes first, before another's note replaces its own.
        suspect = self._marker.suspect
        self._queue += sorted(new, key=lambda id: suspect is None or id != suspect.match_id)
        if self._queue and self._worker is None and not self.is_stopped:
            self._worker = session.start(self._work(session, self._queue))

    def clear(self) -> None:
        """Forget the queue of a session that has ended."""
        self._queue, self._worker = [], None

    async def _work(self, session: Session, queue: list[str]) -> None:
        while queue and not self.is_stopped:
            lease = session.leases[queue[0]] = Lease(queue[0])
            lease.resuming = session.start(self._resume(session, lease))
            await asyncio.wait([lease.resuming])
            lease.resuming = None
            del queue[0]
            self.recorder.lobby.transfers.notify_waiters()

    async def _resume(self, session: Session, lease: Lease) -> None:
        id, began = lease.match_id, self.recorder.lobby.clock()
        taken = await session.insist("take", match=id)
        if "refusal" in taken:
            del session.leases[id]
            return
        lease.fence, lease.pack_hash = taken["fence"], taken["pack"]
        marker = self._marker if id in self.found_at_start else self._marker.unopened()
        self.found_at_start.discard(id)
        try:
            if await _Takeover(self, session, lease, taken, marker).resume():
                self._store.metrics.takeovers.inc()
                self._store.metrics.takeover_seconds.observe(self.recorder.lobby.clock() - began)
        except SessionOverError:
            raise
        except Exception as error:
            if not isinstance(error, OSError):
                structlog.get_logger().exception("chore failed", match=id)
            self.recorder.release(lease, cause_of(error))

    async def pack(self, pack_hash: str) -> Pack:
        """Give a pack, loaded from the store's bundle if need be. Raises as `PackCache` does."""
        if (own := self.recorder.bundle) is not None and own.hash == pack_hash:
            await self.storage.keep_bundle(own)
        loaded = self.packs.loaded(pack_hash)
        return loaded or await self.packs.get(pack_hash, await self.storage.bundle(pack_hash))

    async def stop(self) -> None:
        self.is_stopped = True
        if (session := self.storage.session) is not None:
            for lease in session.leases.values():
                if lease.resuming is not None:
                    lease.resuming.cancel()
        await self.packs.close()


class _Takeover(Recovery):
    """Recovers one match from the store's journal, as a start does from a file."""

    _gives_way = True

    def __init__(
        self, shared: Takeovers, session: Session, lease: Lease, taken: Reply, marker: CrashMarker
    ) -> None:
        super().__init__(shared.recorder, marker)
        self._shared = shared
        self._session = session
        self._lease = lease
        self._taken = taken
        self._journal = b""

    async def resume(self) -> bool:
        """Run the match here, or finish it. Tell whether it runs."""
        shared, lease = self._shared, self._lease
        try:
            self._journal = await shared.storage.fetch(lease.match_id)
        except RecordingError as error:
            structlog.get_logger().error(
                "journal unreadable", match=lease.match_id, cause=str(error)
            )
        lease.copy = shared.storage.copies.begin(lease.match_id, lease.fence, self._journal)
        if (found := await self._recover(lease.match_id)) is None:
            return False
        room = found.room
        room.epoch += 1  # it was not made here, as Agones' counter must know
        if deaths := self._taken["all_deaths"]:
            until = room.match.ticks + WATCH_S * room.match.clock.rate if deaths == 1 else math.inf
            room.before_commands = CommandWatch(self._lobby, room, self._session, lease, until)
        self._admit(found)
        return True

    async def _read(self, id: str, reader: Callable[[BinaryIO], T]) -> T:
        return await self._shared.disk.run(lambda: reader(io.BytesIO(self._journal)))

    async def _stored_result(self, id: str) -> Result | None:
        text = self._taken["values"][0]
        return {"seq": self._taken["seq"], **json.loads(text)} if text else None

    def _suspect(self, saved: SavedMatch) -> Suspect | None:
        if noted := super()._suspect(saved):
            return noted
        id, end = saved.head.match, saved.last_segment.end
        note = self._taken["values"][1]
        # Its last server has died with commands that never reached the journal, or on resuming it.
        if note and noted_tick(id, note).tick >= end:
            suspect = noted_tick(id, note)
        elif self._taken["deaths"]:
            suspect = Suspect(id, end, b"")
        else:
            return None
        return suspect._replace(tick=suspect.tick + _TRIAL_S * saved.head.tick_rate)

    async def _pack(self, saved: SavedMatch) -> Pack:
        if saved.torn_bytes:  # the store takes each write whole, so this is no kill's doing
            raise damaged("its last record is spoilt")
        try:
            return await self._shared.pack(saved.head.pack_hash)
        except OSError as error:
            raise StoreError(cause_of(error)) from None  # no fault of the match

    async def _passes_on(self, id: str, fault: str) -> bool:
        """Let the other servers try first, since one may be of a later release."""
        reply = await self._session.insist("pass_on", **self._lease.proof)
        if reply.get("refusal") == "all_failed":
            return False
        self._shared.storage.on_lost(self._lease, FENCED if "refusal" in reply else fault)
        return True
