"""The storage that keeps journals and bundles in the store, and replays in the data folder."""

from __future__ import annotations

import asyncio
import contextlib
import io
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

from content.bundles.bundle import Bundle
from net.rooms.ended_match import EndedMatch, Result
from net.rooms.transfers import MovedMatch
from ops.recording.disk import Disk
from ops.recording.folder import FolderLayout
from ops.recording.folder_storage import FolderStorage, WriteReplay, spooled
from ops.recording.metrics import RecordingMetrics
from ops.recording.records import RecordingError
from ops.recording.replay_writer import write_replay
from ops.recording.write import Write
from ops.store.client import Store
from ops.store.copies import JournalCopies
from ops.store.errors import StoreError
from ops.store.segments import join_segments, to_segments
from ops.store.session import Lease, Session

MAX_DEPARTURES = 1000
"""How many of the matches that left the fleet are named again to a store that has restarted."""

FENCED = "another server has taken the match over"
_REFUSALS = {"fenced": FENCED, "external_id": "another server's match has this external_id"}
_BUNDLE_WAIT_S = 1.0


def _has_snapshot(write: Write) -> bool:
    return not all(isinstance(payload, bytes) for _, payload in write.records)


def _departure(moved: MovedMatch, attempt: str, epoch: int, fence: int) -> dict[str, Any]:
    place = {"match": moved.id, "external_id": moved.external_id, "to": moved.to, "url": moved.url}
    return {**place, "attempt": attempt, "epoch": epoch, "fence": fence}


class SharedStorage(FolderStorage):
    """Implements `Storage` for the matches whose leases this process holds.

    A write is repeated until the store confirms it or its lease is lost, and never fails.
    """

    def __init__(
        self,
        disk: Disk,
        folder: FolderLayout,
        max_replay_bytes: int,
        metrics: RecordingMetrics,
        store: Store,
    ) -> None:
        super().__init__(disk, folder, max_replay_bytes, metrics)
        self.copies = JournalCopies(disk, folder.journals)
        self.session: Session | None = None
        self.on_lost: Callable[[Lease, str], None] = lambda lease, cause: None
        self.departures: dict[str, dict[str, Any]] = {}  # the arguments of `depart`, oldest first
        self._store = store
        self._departing_fences: dict[str, int] = {}
        self._kept_bundles: set[str] = set()

    def lease_of(self, match_id: str) -> Lease | None:
        return None if self.session is None else self.session.leases.get(match_id)

    def _held(self, match_id: str) -> tuple[Session, Lease]:
        if self.session is None or (lease := self.lease_of(match_id)) is None:
            raise StoreError(FENCED)
        return self.session, lease

    def write(self, writes: list[Write]) -> None:
        if (session := self.session) is None:
            return
        plain = []
        for write in writes:
            lease = session.leases[write.match_id]
            if write.offset == 0:
                session.start(self._create(session, lease, write))
            elif _has_snapshot(write):
                session.start(self._append_snapshot(session, lease, write))
            elif write.encode():
                plain.append((lease, write))
            else:
                write.done(None)  # it asks for a sync, and the store has no more to give
        if plain:
            session.start(self._append(session, plain))

    async def _create(self, session: Session, lease: Lease, write: Write) -> None:
        assert write.bundle is not None
        assert lease.room is not None
        external_id = lease.room.booking.external_id
        data = await self._disk.run(write.encode)
        await self.keep_bundle(write.bundle)
        match = {"match": lease.match_id, "pack": lease.pack_hash, "external_id": external_id}
        reply = await session.insist("create", **match, data=data)
        if reply.get("refusal") == "no_bundle":
            bundle = write.bundle.data
            reply = await session.insist("create", is_bulk=True, **match, data=data, bundle=bundle)
        if "refusal" in reply:
            self.on_lost(lease, _REFUSALS[reply["refusal"]])
        elif session.holds(lease):
            lease.fence = reply["fence"]
            lease.copy = self.copies.begin(lease.match_id, lease.fence, data)
            write.done(None)
        else:
            await session.insist("forget", match=lease.match_id, fence=reply["fence"])

    async def _append(self, session: Session, writes: list[tuple[Lease, Write]]) -> None:
        loop = asyncio.get_running_loop()
        rows = [(each.match_id, lease.fence, each.offset, each.data) for lease, each in writes]
        began = loop.time()
        fenced = (await session.insist("append", writes=rows))["fenced"]
        self._store.metrics.seconds.observe(loop.time() - began)
        for lease, write in writes:
            if write.match_id in fenced:
                self.on_lost(lease, FENCED)
            elif lease.copy is not None and session.holds(lease):
                lease.copy.append(write.data)
                write.done(None)

    async def _append_snapshot(self, session: Session, lease: Lease, write: Write) -> None:
        """Append a snapshot, and then have the stream up to there replaced by a segment."""
        await self._disk.run(write.encode)
        await self._append(session, [(lease, write)])
        with contextlib.suppress(StoreError):  # the next snapshot's turn takes these bytes along
            reply = await session.call("read_tail", is_bulk=True, **lease.proof)
            (tail,) = reply["values"]
            if tail and "refusal" not in reply:
                span = {"start": reply["stop"] - len(tail), "stop": reply["stop"]}
                segments = await self._disk.run(lambda: to_segments(tail))
                await session.call("trim", is_bulk=True, **lease.proof, **span, segments=segments)

    async def sync(self, match_id: str) -> None:
        """Do nothing, since the store's own settings decide what a power cut takes."""

    async def fetch(self, match_id: str) -> bytes:
        """Give the whole journal of a held match. Raises `StoreError` or `RecordingError`."""
        session, lease = self._held(match_id)
        reply = await session.insist("read", is_bulk=True, **lease.proof)
        if "refusal" in reply:
            self.on_lost(lease, FENCED)
            raise StoreError(FENCED)
        *segments, tail = reply["values"]
        return await self._disk.run(lambda: join_segments(segments, tail))

    async def finish(self, result: Result, token_hashes: frozenset[bytes]) -> Result:
        """Store a held match's result, unless it has one. Raises `StoreError`.

        Returns the result with its `seq`, and with whether it `is_owed` to the backend.
        """
        session, lease = self._held(result["id"])
        reply = await session.insist(
            "finish",
            **lease.proof,
            json=json.dumps({name: result[name] for name in result if name != "seq"}),
            external_id=result["external_id"],
            token_hashes=b"".join(sorted(token_hashes)),
        )
        if "refusal" in reply:
            self.on_lost(lease, FENCED)
            raise StoreError(FENCED)
        return {**result, "seq": reply["seq"], "is_owed": reply["is_owed"]}

    async def delete(self, match_id: str) -> None:
        session, lease = self._held(match_id)
        await session.insist("forget", **lease.proof)
        if session.holds(lease):
            del session.leases[match_id]
        await self.copies.delete(self.copies.of_match(match_id))

    async def archive(self, match_id: str, ended: EndedMatch | None, fault: str = "") -> None:
        _, lease = self._held(match_id)
        lease.room = None

        async def load() -> WriteReplay:
            return await self._replay_writer(lease, await self.fetch(match_id), ended, bool(fault))

        try:
            await self._add_replay(match_id, load, ended)
        except RecordingError:
            self.forget_upload(match_id)
            if not fault:
                raise
        if fault:
            journal = b""
            with contextlib.suppress(RecordingError):
                journal = await self.fetch(match_id)
            await self._replay_jobs.run(lambda: self._write_aside(match_id, journal, fault))
        await self.delete(match_id)

    async def _replay_writer(
        self, lease: Lease, journal: bytes, ended: EndedMatch | None, salvage: bool
    ) -> WriteReplay:
        bundle = await self.bundle(lease.pack_hash)
        return lambda out: write_replay(
            io.BytesIO(journal), out, lambda _: bundle, ended, salvage=salvage
        )

    def _write_aside(self, match_id: str, journal: bytes, fault: str) -> None:
        path = self._folder.set_aside / self.journal_path(match_id).name
        with self._disk.replacing(path) as file:
            file.write(journal)
        self._note_set_aside(path, fault)

    async def open_replay(self, match_id: str) -> BinaryIO | None:
        lease = self.lease_of(match_id)
        if lease is None or lease.room is None:
            return await super().open_replay(match_id)
        write = await self._replay_writer(lease, await self.fetch(match_id), None, salvage=False)
        return await self._disk.run(lambda: spooled(write))

    async def bundle(self, pack_hash: str) -> bytes:
        with contextlib.suppress(RecordingError, OSError):
            return await super().bundle(pack_hash)
        (data,) = (await self._store.call("bundle", is_bulk=True, pack=pack_hash))["values"]
        if not data:
            raise RecordingError("its bundle is not in the store")
        return bytes(data)

    async def keep_bundle(self, bundle: Bundle) -> None:
        """Put a bundle in the data folder too, where players' downloads are made from."""
        if bundle.hash not in self._kept_bundles:
            with contextlib.suppress(OSError):
                async with asyncio.timeout(_BUNDLE_WAIT_S):
                    await self._disk.run(lambda: self.bundles.store(bundle.hash, bundle.data))
                self._kept_bundles.add(bundle.hash)

    async def read_piece(self, match_id: str, offset: int, most: int) -> bytes:
        _, lease = self._held(match_id)
        if lease.copy is None or lease.copy.is_cut_short:
            raise OSError("the disk refuses the journal's copy")
        return await self.copies.read(lease.copy, offset, most)

    async def move_out(self, match_id: str, path: Path) -> None:
        session, lease = self._held(match_id)
        assert lease.copy is not None
        await self.copies.move_out(lease.copy, path)
        self._departing_fences[match_id] = lease.fence
        if session.holds(lease):
            del session.leases[match_id]

    async def confirm_departure(
        self, moved: MovedMatch, attempt: str, epoch: int, note: str
    ) -> bool:
        if self.session is None:
            raise StoreError("this server has no session in the store")
        # After a restart the fence is unknown, and only an earlier confirmation counts.
        fence = self._departing_fences.get(moved.id, 0)
        departure = {**_departure(moved, attempt, epoch, fence), "note": note}
        has_left = "refusal" not in await self.session.call("depart", **departure)
        self._departing_fences.pop(moved.id, None)
        if has_left:
            self._remember(departure)
        return has_left

    def confirm_commit(self, moved: MovedMatch, attempt: str, epoch: int) -> None:
        async def tell(session: Session) -> None:
            await session.insist("depart", **departure)

        earlier = self.departures.get(moved.id)
        fence = earlier["fence"] if earlier and earlier["attempt"] == attempt else 0
        departure = _departure(moved, attempt, epoch, fence)
        self._remember(departure)
        if self.session is not None:  # or else the next session names it
            self.session.start(tell(self.session))

    def _remember(self, departure: dict[str, Any]) -> None:
        self.departures[departure["match"]] = departure
        if len(self.departures) > MAX_DEPARTURES:
            del self.departures[next(iter(self.departures))]
