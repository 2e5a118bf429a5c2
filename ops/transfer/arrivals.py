"""The target's side of a transfer: holds a copy until the source commits or aborts."""

from __future__ import annotations

import asyncio
import contextlib
import time
import weakref
from collections.abc import AsyncIterator
from pathlib import Path

import structlog

from content.bundles.file_format import MAX_BUNDLE_BYTES
from content.compiler import gc_paused
from net.http.transfer_models import FORMAT, Offer
from net.rooms.errors import RefusedError
from net.rooms.lobby import Lobby
from net.rooms.room import Room
from ops.recording.disk import cause_of
from ops.recording.folder import SEALED
from ops.recording.folder_storage import FolderStorage
from ops.recording.journal_reader import SavedMatch, restore_room
from ops.recording.pack_cache import PackCache
from ops.recording.recorder import Recorder
from ops.recording.records import RecordingError
from ops.recording.replay import restore
from ops.store.errors import store_refusal
from ops.store.member import Member
from ops.transfer.files import COPY, RECEIVED, Attempt, attempts_with
from ops.transfer.incoming_match import IncomingMatch, check_offset
from ops.transfer.metrics import TransferMetrics
from sim import Match, Pack

MAX_RECEIPTS = 10_000
MAX_COPIES = 4096  # sealed ones too, which only their sources can release
MAX_COPIES_OF_A_MATCH = 16
_YIELD_S = 0.001  # a pause in which the ticks that have come due run
_IDLE_TIMEOUTS = 12  # step timeouts of silence, after which a source counts as gone


def _unlink(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.unlink()


def _check_format(offer: Offer) -> None:
    if offer.format != FORMAT:
        message = f"this release takes transfers of format {FORMAT}, not {offer.format}"
        raise RefusedError(409, "unknown_format", message)


async def _restored(pack: Pack, saved: SavedMatch) -> Match:
    """Restore a saved match on the loop, and then let due ticks run.

    A thread would not help, since compiled code does not release the GIL.
    """
    with gc_paused():
        match = restore(pack, saved.last_segment.start)
    await asyncio.sleep(_YIELD_S)
    return match


class Arrivals:
    """Handles the steps of incoming transfers: offer, pieces, check, seal, commit and abort."""

    def __init__(
        self,
        lobby: Lobby,
        recorder: Recorder,
        storage: FolderStorage,
        folder: Path,
        metrics: TransferMetrics,
        timeout_s: float,
        member: Member | None,
    ) -> None:
        self.receipts: dict[tuple[str, str], Attempt] = {}  # by match and attempt, oldest first
        self._copies: dict[tuple[str, str], IncomingMatch] = {}
        self._locks = weakref.WeakValueDictionary[str, asyncio.Lock]()  # by match
        self._lobby = lobby
        self._recorder = recorder
        self._storage = storage
        self._folder = folder
        self._metrics = metrics
        self._member = member
        self._timeout_s = timeout_s
        self._idle_s = timeout_s * _IDLE_TIMEOUTS
        self._packs = PackCache(lobby, recorder, storage)
        self._readable: set[tuple[str, str, int]] = set()
        self._is_stopped = False
        metrics.copies.set_function(lambda: len(self._copies))

    def recover(self) -> None:
        """Reload receipts and sealed copies from disk.

        Call this before the matches are recovered, since it may add a journal to theirs.
        """
        folder = self._folder
        self.receipts = {(each.match, each.id): each for each in attempts_with(folder, RECEIVED)}
        for attempt in attempts_with(folder, COPY):
            _unlink(attempt.path(folder, COPY))
        for attempt in attempts_with(folder, SEALED):
            copy = IncomingMatch(attempt, folder, None)
            if (attempt.match, attempt.id) in self.receipts:
                copy.path.replace(self._storage.journal_path(attempt.match))
            else:
                # If it cannot be read, its commit says why.
                with contextlib.suppress(RecordingError, OSError, LookupError, TypeError):
                    copy.external_id = copy.read().state["booking"]["external_id"]
                self._copies[attempt.match, attempt.id] = copy
                self._log(copy).info("transfer awaits its source")
        self._publish()

    async def offer(self, match_id: str, offer: Offer) -> bool:
        """Accept an offer, and return whether the match's bundle is needed.

        A repeat changes nothing.
        """
        _check_format(offer)
        async with self._match_lock(match_id):
            await self._check_fleet(match_id, offer.external_id)
            if (match_id, offer.attempt) not in self._copies:
                self._check_absent(match_id)
                if refusal := self._lobby.refusal(match_id):
                    raise refusal
                self._check_external_id(offer.external_id)
                self._check_copies(match_id)
                attempt = Attempt(match_id, offer.epoch, offer.attempt)
                self._copies[match_id, attempt.id] = IncomingMatch(attempt, self._folder, offer)
                self._publish()
            return not await self._packs.has_bundle(offer.pack_hash)

    async def offer_lease(self, match_id: str, offer: Offer) -> str | None:
        """Accept the offer of a match that is in this server's store, which needs no copy.

        Returns the session to give the lease to, or None if the source is not of this fleet.
        """
        member = self._member
        if member is None or not offer.fleet or offer.fleet != member.fleet:
            return None
        _check_format(offer)
        async with self._match_lock(match_id):
            self._check_absent(match_id)
            if refusal := self._lobby.refusal():
                raise refusal
            await member.takeovers.pack(offer.pack_hash)  # now, to keep the pause short
            await member.expect(match_id, self._timeout_s)
            if member.session is None:
                raise store_refusal(member.fault)
            return member.session.id

    async def _check_fleet(self, match_id: str, external_id: str | None) -> None:
        """Refuse a match from outside whose external id is taken anywhere in the fleet."""
        if (directory := self._lobby.directory) is not None and external_id is not None:
            rival = await directory.find_external_id(external_id)
            if rival not in (None, match_id):
                message = f"match {rival} in this fleet has the same external_id"
                raise RefusedError(409, "external_id_conflict", message)

    async def add_to_bundle(self, match_id: str, attempt: str, offset: int, piece: bytes) -> None:
        async with self._step(match_id, attempt) as copy:
            self._check_open(copy)
            check_offset(offset, len(copy.bundle))
            if offset + len(piece) > MAX_BUNDLE_BYTES:
                raise RecordingError(f"its bundle has over {MAX_BUNDLE_BYTES:,} bytes")
            copy.bundle += piece[len(copy.bundle) - offset :]

    async def add_to_journal(self, match_id: str, attempt: str, offset: int, piece: bytes) -> None:
        async with self._step(match_id, attempt) as copy:
            self._check_open(copy)
            await asyncio.to_thread(copy.write, offset, piece)

    async def check(self, match_id: str, attempt: str) -> None:
        """Try to restore the copy's last snapshot, so that an unreadable match is never paused."""
        async with self._step(match_id, attempt) as copy:
            self._check_open(copy)
            saved = await asyncio.to_thread(copy.read)
            if copy.offer is not None and saved.head.pack_hash != copy.offer.pack_hash:
                raise RecordingError("its journal is of another pack than was offered")
            pack = await self._packs.get(saved.head.pack_hash, bytes(copy.bundle))
            # Restore only one of a drain's similar matches, since a restore delays our ticks.
            kind = (saved.head.pack_hash, saved.head.level, saved.last_segment.start.rules)
            if kind not in self._readable:
                await _restored(pack, saved)
                self._readable.add(kind)
            copy.pack, copy.saved, copy.bundle = pack, saved, bytearray()

    async def seal(self, match_id: str, attempt: str, offset: int, piece: bytes, tick: int) -> None:
        """Add the last piece and sync the copy, which is then kept until a commit or an abort."""
        async with self._step(match_id, attempt) as copy:
            if copy.is_sealed:
                return
            if copy.pack is None:
                raise RefusedError(409, "out_of_step", "the copy has not been checked")
            self._check_absent(match_id)
            if self._lobby.is_closing:
                raise RefusedError(503, "shutting_down", "the server is shutting down")
            saved = await asyncio.to_thread(copy.read_rest, offset, piece, tick)
            sealing = asyncio.get_running_loop().run_in_executor(None, copy.seal)
            try:
                await self._prepare_room(copy, copy.pack, saved)  # while the disk works
            except Exception:
                await asyncio.gather(sealing, return_exceptions=True)
                await self._drop(copy, "it cannot be read")
                raise
            await sealing

    async def commit(self, match_id: str, attempt: str) -> None:
        """Run the match here. A repeat changes nothing, whatever has become of the match since."""
        async with self._match_lock(match_id):
            if (match_id, attempt) in self.receipts:
                return
            copy = self._find(match_id, attempt)
            if not copy.is_sealed:
                raise RefusedError(409, "out_of_step", "the copy has not been sealed")
            self._check_absent(match_id)
            room = copy.room
            if room is None:
                saved = await asyncio.to_thread(copy.read)
                pack = await self._packs.get(saved.head.pack_hash)
                room = await self._prepare_room(copy, pack, saved)
            copy.is_promised = True
            await asyncio.to_thread(copy.take_over, self._storage.journal_path(match_id))
            self.receipts[match_id, attempt] = self._copies.pop((match_id, attempt)).attempt
            if self._member is None:
                assert copy.snapshot is not None  # made with the room
                self._recorder.adopt(room, copy.snapshot, copy.size)
                self._lobby.admit(room)
            else:
                self._member.import_journal(match_id, copy.size)
            self._publish()
            self._metrics.received.inc()
            room.log().info("match received", level_id=room.match.level.id)
            for other in [each for (id, _), each in self._copies.items() if id == match_id]:
                await self._drop(other, "another attempt brought the match")
            while len(self.receipts) > MAX_RECEIPTS:
                oldest = self.receipts.pop(next(iter(self.receipts)))
                await asyncio.to_thread(_unlink, oldest.path(self._folder, RECEIVED))
            rooms = self._lobby.rooms
            if self._member is not None:  # the source deletes its journal once it is answered
                await self._lobby.transfers.wait_while(
                    lambda: match_id not in rooms, self._timeout_s / 2
                )

    async def abort(self, match_id: str, attempt: str) -> None:
        """Drop an attempt's copy, unless the attempt has been committed."""
        async with self._match_lock(match_id):
            if (match_id, attempt) in self.receipts or self._find(match_id, attempt).is_promised:
                raise RefusedError(409, "already_here", "this transfer has been committed")
            await self._drop(self._find(match_id, attempt), "its source gave up")

    async def sweep(self) -> None:
        """Drop the unsealed copies of silent sources, and free the memory of sealed ones.

        An unsealed copy cannot have been handed over, so it is safe to drop.
        """
        for (match_id, attempt), copy in list(self._copies.items()):
            if self._is_idle(copy) and match_id not in self._locks:
                if copy.is_sealed:
                    copy.room = copy.pack = copy.saved = None
                    copy.snapshot = None
                elif (match_id, attempt) in self._copies:
                    await self._drop(copy, "its source fell silent")
        self._publish()

    async def stop(self) -> None:
        self._is_stopped = True
        for lock in list(self._locks.values()):
            async with lock:
                pass
        await self._packs.close()

    @contextlib.asynccontextmanager
    async def _match_lock(self, match_id: str) -> AsyncIterator[None]:
        """Hold a match's lock for one step, and turn the step's errors into refusals."""
        async with self._locks.setdefault(match_id, asyncio.Lock()):
            if self._is_stopped:
                raise RefusedError(503, "shutting_down", "the server is shutting down")
            try:
                yield
            except RecordingError as error:
                message = f"the match cannot be read here: {error}"
                raise RefusedError(409, "unreadable_match", message) from None
            except OSError as error:
                message = f"the match cannot be stored here: {cause_of(error)}"
                raise RefusedError(503, "not_stored", message) from None

    @contextlib.asynccontextmanager
    async def _step(self, match_id: str, attempt: str) -> AsyncIterator[IncomingMatch]:
        async with self._match_lock(match_id):
            copy = self._find(match_id, attempt)
            try:
                yield copy
            finally:
                copy.heard_at = time.monotonic()
                self._publish()

    def _find(self, match_id: str, attempt: str) -> IncomingMatch:
        if (match_id, attempt) not in self._copies:
            message = f"this server holds no copy of match {match_id!r} from that attempt"
            raise RefusedError(404, "unknown_transfer", message)
        return self._copies[match_id, attempt]

    def _check_absent(self, match_id: str) -> None:
        if match_id in self._lobby.rooms or match_id in self._lobby.ended:
            message = f"match {match_id} is on this server already: is it the source itself?"
            raise RefusedError(409, "already_here", message)

    def _check_external_id(self, external_id: str | None) -> None:
        for room in self._lobby.rooms.values():
            if external_id is not None and room.booking.external_id == external_id:
                message = f"match {room.id} on this server has the same external_id"
                raise RefusedError(409, "external_id_conflict", message)

    def _check_copies(self, match_id: str) -> None:
        alike = sum(id == match_id for id, _ in self._copies)
        if len(self._copies) >= MAX_COPIES or alike >= MAX_COPIES_OF_A_MATCH:
            message = f"the server holds {len(self._copies)} copies, {alike} of them of this match"
            raise RefusedError(503, "server_busy", message)

    def _check_open(self, copy: IncomingMatch) -> None:
        if copy.is_sealed:
            raise RefusedError(409, "out_of_step", "the copy has been sealed")

    async def _prepare_room(self, copy: IncomingMatch, pack: Pack, saved: SavedMatch) -> Room:
        room, copy.snapshot = restore_room(self._lobby, saved, await _restored(pack, saved))
        if room.epoch != copy.attempt.epoch:
            raise RecordingError("it doesn't end with the room's state of this attempt")
        if copy.offer is not None:
            room.cost.adopt_measurement(copy.offer.load, copy.offer.age_s)
        copy.room, copy.size = room, saved.size
        return room

    async def _drop(self, copy: IncomingMatch, cause: str) -> None:
        del self._copies[copy.attempt.match, copy.attempt.id]
        self._publish()
        self._metrics.dropped.inc()
        self._log(copy).info("transfer dropped", cause=cause)
        await asyncio.to_thread(_unlink, copy.path)

    def _is_idle(self, copy: IncomingMatch) -> bool:
        return time.monotonic() - copy.heard_at > self._idle_s

    def _publish(self) -> None:
        """Tell the lobby which matches are on their way here."""
        moves, copies = self._lobby.transfers, self._copies.values()
        moves.expected = {each.attempt.match for each in copies if not self._is_idle(each)}
        moves.arriving = {each.attempt.match: each.external_id for each in copies if each.is_sealed}
        moves.notify_waiters()

    def _log(self, copy: IncomingMatch) -> structlog.typing.FilteringBoundLogger:
        log: structlog.typing.FilteringBoundLogger = structlog.get_logger()
        return log.bind(match=copy.attempt.match, file=str(copy.path))
