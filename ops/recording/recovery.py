"""Brings back, at a start, the matches that the last process left in its journals."""

from __future__ import annotations

import asyncio
import contextlib
import errno
import functools
import io
import json
import time
from collections.abc import Awaitable, Callable
from typing import BinaryIO, NamedTuple, TypeVar

import structlog

from content.compiler import gc_paused
from net.http.bodies import ResultFilter
from net.rooms.ended_match import LOST, Result
from net.rooms.errors import RefusedError
from net.rooms.room import Room
from ops.recording import crash_trial
from ops.recording.crash_marker import CrashMarker, Suspect
from ops.recording.encoder import CompressedSnapshot
from ops.recording.entries import End, commands_by_tick
from ops.recording.journal_reader import SavedMatch, read_journal, restore_room, salvage_result
from ops.recording.recorder import Recorder
from ops.recording.records import RecordingError
from ops.recording.replay import load_bundled_pack, restore
from sim import RULES_VERSION, Event, Match, Pack
from sim.events import REJECTED

MAX_READ_TRIES = 50
"""About ten seconds' worth, so that a passing fault of the disk loses no match."""

_READ_PAUSE_S = 0.2
_TICKS_IN_A_ROW = 32

T = TypeVar("T")


class Recovered(NamedTuple):
    """A restored match that waits to be served. A start holds all of them, so it is kept small."""

    room: Room
    snapshot: CompressedSnapshot
    journal_size: int
    end: End | None


async def _with_retries(read: Callable[[], Awaitable[T]]) -> T:
    for _ in range(MAX_READ_TRIES - 1):
        with contextlib.suppress(OSError):
            return await read()
        await asyncio.sleep(_READ_PAUSE_S)
    return await read()


def _can_be_put_right(error: Exception) -> bool:
    """Tell whether the storage failed by something other than a bad sector, such as its owner."""
    return isinstance(error, OSError) and error.errno != errno.EIO


class Recovery:
    """Turns each journal into a running match, or into an ended one with exactly one result."""

    _gives_way = False  # to running matches, of which a start has none

    def __init__(self, recorder: Recorder, marker: CrashMarker) -> None:
        self._recorder = recorder
        self._lobby = recorder.lobby
        self._storage = recorder.storage
        self._marker = marker
        self._packs = {self._lobby.pack_hash: self._lobby.pack}
        self._hashes_in_use = set(self._packs)
        self._is_any_lost = False

    async def run(self) -> None:
        """Recover every journal.

        Raises `OSError` if the storage cannot be listed, or its journals may not be read.
        """
        lobby, suspect = self._lobby, self._marker.suspect
        ids = await self._storage.journals()
        lobby.ended.update(await self._storage.ended_matches(lobby.limits.max_ended_matches))
        # The suspect goes first, before another's note replaces its own.
        ids.sort(key=lambda id: suspect is None or id != suspect.match_id)
        ids = [id for id in ids if not await self._set_aside_if_moved(id)]
        found = [each for id in ids if (each := await self._recover(id)) is not None]
        if not self._is_any_lost:
            await self._storage.prune_bundles(self._hashes_in_use)
        for each in found:
            self._admit(each)

    async def _set_aside_if_moved(self, id: str) -> bool:
        if (moved := self._lobby.transfers.departed.get(id)) is not None:
            fault = f"its match was handed over to {moved.to}"
            self._report_set_aside(id, fault)
            with contextlib.suppress(OSError):
                await self._storage.archive(id, None, fault)
        return moved is not None

    async def _recover(self, id: str) -> Recovered | None:
        """Restore a match that is to run on; or else finish it, and return None."""
        began = time.process_time()
        result, digest = await self._stored_result(id), None
        try:
            if result is not None and result["reason"] == LOST:
                raise RecordingError("its match already has the result `lost`")
            saved = await self._read(id, read_journal)
            if saved.head.match != id:
                raise RecordingError(f"it is the journal of match {saved.head.match!r}")
            self._hashes_in_use.add(saved.head.pack_hash)
            if result is None and saved.outcome is None:
                room, snapshot = await self._restore(saved)
                cpu_s = round(time.process_time() - began, 3)
                room.log().info("match recovered", torn_bytes=saved.torn_bytes, cpu_s=cpu_s)
                return Recovered(room, snapshot, saved.size, saved.end)
            if result is None and saved.outcome and not saved.outcome.result.get("digest"):
                digest = await self._last_digest(saved)
            fault = ""
            self._recorder.metrics.recoveries["ended"].inc()
        except Exception as error:
            if _can_be_put_right(error):
                raise
            fault = str(error) if isinstance(error, RecordingError | OSError) else repr(error)
            if result is None and await self._passes_on(id, fault):
                return None
            self._report_set_aside(id, fault)
        await self._finish(id, result, fault, digest)
        return None

    async def _last_digest(self, saved: SavedMatch) -> str | None:
        """Run an ended match's last ticks again, for the digest that its server had yet to take."""
        if saved.end is None or saved.end.error or saved.last_segment.start.rules != RULES_VERSION:
            return None
        try:
            _, snapshot = await self._restore(saved)
        except Exception as error:
            if _can_be_put_right(error):
                raise
            structlog.get_logger().warning("no digest", match=saved.head.match, cause=repr(error))
            return None
        return snapshot.digest

    async def _read(self, id: str, reader: Callable[[BinaryIO], T]) -> T:
        return await _with_retries(lambda: self._storage.read(id, reader))

    async def _passes_on(self, id: str, fault: str) -> bool:
        """Leave a match that cannot be recovered here to another server, if there is one."""
        return False

    def _report_set_aside(self, id: str, fault: str) -> None:
        self._is_any_lost = True
        self._recorder.metrics.recoveries["set_aside"].inc()
        structlog.get_logger().error("match set aside", match=id, cause=fault)

    async def _stored_result(self, id: str) -> Result | None:
        """Find a match's result. Its journal may lack the end, if the disk was full."""
        failures = 0
        while failures < MAX_READ_TRIES:
            try:
                page = await self._recorder.results.page(ResultFilter(match=id))
            except RefusedError as error:
                failures += error.code != "not_stored"  # a disk that hangs is waited for
                await asyncio.sleep(_READ_PAUSE_S)
            else:
                return json.loads(page[0][1]) if page else None
        return None

    async def _finish(self, id: str, stored: Result | None, fault: str, digest: str | None) -> None:
        read = functools.partial(salvage_result, id)
        try:
            result, hashes = await self._read(id, read)
        except OSError:
            result, hashes = read(io.BytesIO())
        if digest is not None:
            result["digest"] = digest
        self._lobby.add_ended(stored or result, hashes)
        self._recorder.finish_recovered(stored or result, fault)

    def _suspect(self, saved: SavedMatch) -> Suspect | None:
        """Give the reason to believe that this match has killed a server, if there is one."""
        suspect = self._marker.suspect
        return suspect if suspect is not None and suspect.match_id == saved.head.match else None

    async def _restore(self, saved: SavedMatch) -> tuple[Room, CompressedSnapshot]:
        if (suspect := self._suspect(saved)) is not None:
            bundle = await self._bundle(saved.head.pack_hash)
            if await crash_trial.is_fatal(suspect, saved, bundle):
                raise RecordingError(
                    f"it killed the server, and then {crash_trial.FATAL_TRIALS} processes "
                    "that tried it alone"
                )
        pack = await self._pack(saved)
        self._marker.enter(saved.head.match)
        try:
            match, rejections = await self._run_again(pack, saved)
            room, snapshot = restore_room(self._lobby, saved, match)
            since = saved.state["queued_for"]
            room.restore_rejections([each for each in rejections if each.tick >= since])
            return room, snapshot
        finally:
            self._marker.leave()

    async def _pack(self, saved: SavedMatch) -> Pack:
        pack_hash = saved.head.pack_hash
        if pack_hash not in self._packs:
            bundle = await self._bundle(pack_hash)
            self._marker.enter(saved.head.match)
            try:
                self._packs[pack_hash] = load_bundled_pack(bundle, pack_hash)
            finally:
                self._marker.leave()
        return self._packs[pack_hash]

    async def _run_again(self, pack: Pack, saved: SavedMatch) -> tuple[Match, list[Event]]:
        """Restore the last snapshot and run the ticks since. Give their rejections too."""
        last_segment = saved.last_segment
        start = last_segment.start.start
        with gc_paused():
            match = restore(pack, last_segment.start)
        issued = commands_by_tick(b"".join(last_segment.commands), start, last_segment.end)
        rejections: list[Event] = []
        for tick, commands in enumerate(issued, start):
            if tick % _TICKS_IN_A_ROW == 0 and self._gives_way:
                self._marker.leave()
                await asyncio.sleep(0)
                self._marker.enter(saved.head.match)
            try:
                rejections += [event for event in match.step(commands) if event.kind is REJECTED]
            except Exception as error:
                raise RecordingError(f"its tick {tick} raises {error!r}") from None
        return match, rejections

    async def _bundle(self, pack_hash: str) -> bytes:
        own = self._recorder.bundle
        if own is not None and own.hash == pack_hash:
            return own.data
        return await _with_retries(lambda: self._storage.bundle(pack_hash))

    def _admit(self, recovered: Recovered) -> None:
        room, snapshot, journal_size, end = recovered
        match = room.match
        self._recorder.adopt(room, snapshot, journal_size).watch_for_crash(self._marker)
        self._lobby.ended.pop(room.id, None)
        self._lobby.admit(room)
        if end is not None:
            room.end_as_recorded(end.model_dump())
        elif match.ended:
            verdict = {"reason": match.end_reason, "winner": match.winner, "error": match.error}
            room.end_as_recorded(verdict)
        self._recorder.metrics.recoveries["resumed" if room.result is None else "ended"].inc()
