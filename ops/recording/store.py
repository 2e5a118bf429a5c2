"""A server's journals and replays: beginning them, recovering them, and putting them away."""

from __future__ import annotations

import asyncio
import contextlib
import re
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import BinaryIO, cast

import structlog

from content.bundle import Bundle
from net.rooms.errors import RefusedError
from net.rooms.lobby import EndedMatch, Lobby
from net.rooms.recording import Recording, ResultKeeper, Unrecorded
from net.rooms.room import Room
from ops.recording.blame import Blame
from ops.recording.disk import STOPPED, Disk, JournalFile
from ops.recording.entries import HEAD
from ops.recording.folder import HANDED, SEALED, DataFolder
from ops.recording.journal import Journal, SnapshotTurns
from ops.recording.metrics import RecordingMetrics
from ops.recording.records import RecordingError
from ops.recording.recovery import NeverBegun, Saved, recover, room_of
from ops.recording.replay import pack_in
from ops.recording.replay_writer import write_replay
from ops.recording.shelf import Bundles, Replays
from ops.recording.tape import head_of
from ops.settings import Settings
from sim import Pack

JOURNAL = ".journal"
_CHECK_EVERY_S = 0.25
_REPLAY_BYTES_IN_MEMORY = 16 << 20
_MATCH_ID = re.compile(r"[\w-]{1,64}", re.ASCII)


class Store:
    """The lobby's recorder. New matches are recorded once it has their pack's `bundle`."""

    def __init__(
        self, lobby: Lobby, folder: DataFolder, settings: Settings, metrics: RecordingMetrics
    ) -> None:
        """Raises `OSError` if the folder cannot be read."""
        self.bundle: Bundle | None = None
        self._lobby = lobby
        self._folder = folder
        self._settings = settings
        self._metrics = metrics
        self.bundles = Bundles(folder.bundles)
        self._replays = Replays(folder, self.bundles, settings.max_replay_bytes, metrics)
        self._blame = Blame(folder.path / "running")
        self._journals: dict[str, Journal] = {}
        self._retiring: dict[str, asyncio.Task[None]] = {}
        self._closing: set[asyncio.Task[None]] = set()  # of journals that were given away
        self._turns = SnapshotTurns(metrics)
        self._disk = Disk(metrics)
        self._syncer = ThreadPoolExecutor(1, "fsync")
        self._shelver = ThreadPoolExecutor(1, "replays")
        self._chores = [asyncio.create_task(each) for each in (self._watch(), self._sync())]
        metrics.unrecorded.set_function(
            lambda: sum(not room.recording.is_on for room in lobby.rooms.values())
        )

    def begin(self, room: Room) -> Recording:
        if self.bundle is None:
            return Unrecorded()
        journal = self._open(room, self.bundle)
        journal.append(HEAD, head_of(room.id, room.match, self.bundle.hash).packed())
        journal.start_segment()
        return journal

    def _open(self, room: Room, bundle: Bundle | None) -> Journal:
        journal = self._journals[room.id] = Journal(
            room,
            self.journal_path(room.id),
            prepare=lambda: None if bundle is None else self.bundles.store(bundle),
            disk=self._disk,
            turns=self._turns,
            metrics=self._metrics,
            segment_s=self._settings.snapshot_every_s,
        )
        return journal

    def recover(self) -> None:
        """Bring back what the last process left. It doesn't yield, so no request comes between."""
        lobby, folder = self._lobby, self._folder
        lobby.ended.update(self._replays.ended(self._settings.max_ended_matches))
        for path in sorted(folder.journals.glob(f"*{STOPPED}")):
            self._set_aside(path, "its recording had stopped, and the match went on without it")
        packs = {lobby.pack_hash: lobby.pack}

        def pack_of(pack_hash: str) -> Pack:
            if pack_hash not in packs:
                packs[pack_hash] = pack_in(self.bundles.read(pack_hash), pack_hash)
            return packs[pack_hash]

        found: list[tuple[Room, Saved]] = []
        paths = folder.journals.glob(f"*{JOURNAL}")
        # The match that is blamed goes first, before another's note replaces its own.
        for path in sorted(paths, key=lambda each: (each.stem != self._blame.culprit, each)):
            began = time.process_time()
            try:
                if (moved := lobby.moves.gone.get(path.stem)) is not None:
                    raise RecordingError(f"its match was handed over to {moved.to}")
                saved, match = recover(path, pack_of, self._blame)
                room, snapshot = room_of(lobby, saved, match)
                self.adopt(room, snapshot).put_on_probation(self._blame)
            except NeverBegun:
                path.unlink()
            except Exception as error:
                is_explained = isinstance(error, RecordingError | OSError)
                self._set_aside(path, str(error) if is_explained else repr(error))
            else:
                cpu_s = round(time.process_time() - began, 3)
                room.log().info("match recovered", torn_bytes=saved.torn_bytes, cpu_s=cpu_s)
                found.append((room, saved))
            self._blame.leave()
        for room, saved in found:
            self._admit(room, saved)
        kept = len([path for path in folder.set_aside.iterdir() if path.suffix != ".txt"])
        self._metrics.set_aside.set(kept)
        # A journal that is on its way to or from here needs its bundle too.
        in_transit = any(path.suffix in (HANDED, SEALED) for path in folder.transfers.iterdir())
        if not kept and not in_transit:
            self.bundles.keep_only(set(packs))

    def adopt(self, room: Room, snapshot: bytes) -> Journal:
        """Go on with the journal that a recovered or received match has in the folder."""
        is_current = self.bundle is not None and self.bundle.hash == room.pack_hash
        journal = room.recording = self._open(room, self.bundle if is_current else None)
        # The rules may be new, and the spectator's frames need a snapshot to build on.
        journal.start_segment(snapshot)
        return journal

    def journal_path(self, match_id: str) -> Path:
        return self._folder.journals / f"{match_id}{JOURNAL}"

    def journal_of(self, room: Room) -> Journal:
        return self._journals[room.id]

    async def flush(self) -> None:
        await self._disk.flush()

    async def give_away(self, room: Room, path: Path) -> None:
        """Move a frozen match's journal to where no start resumes it. If it raises, it has not."""
        await asyncio.to_thread(self.journal_path(room.id).replace, path)
        journal = self._journals.pop(room.id)
        journal.is_on = False
        task = asyncio.create_task(self._put_down(journal))
        self._closing.add(task)
        task.add_done_callback(self._closing.discard)

    def _admit(self, room: Room, saved: Saved) -> None:
        match = room.match
        self._lobby.ended.pop(room.id, None)
        self._lobby.admit(room)
        if saved.end is not None:
            room.end_as_recorded(saved.end.model_dump())
        elif match.ended:
            verdict = {"reason": match.end_reason, "winner": match.winner, "error": match.error}
            room.end_as_recorded(verdict)
        self._metrics.recoveries["resumed" if room.result is None else "ended"].inc()

    def _set_aside(self, path: Path, cause: str) -> None:
        """What can be read of it becomes a replay."""
        with contextlib.suppress(OSError, RecordingError):
            self._replays.add(path, None, salvage=True)
        with contextlib.suppress(OSError):
            path = path.replace(self._folder.set_aside / path.name)
            path.with_suffix(".txt").write_text(f"{cause}\n", encoding="utf-8", errors="replace")
        self._metrics.recoveries["set_aside"].inc()
        structlog.get_logger().error(
            "match set aside", match=path.stem, cause=cause, file=str(path)
        )

    def retire(self, room: Room, ended: EndedMatch, keep_result: ResultKeeper | None) -> None:
        task = self._retiring[room.id] = asyncio.create_task(self._retire(room, ended, keep_result))
        task.add_done_callback(lambda _: self._retiring.pop(room.id))

    def retiring(self) -> list[asyncio.Task[None]]:
        return list(self._retiring.values())

    async def _retire(self, room: Room, ended: EndedMatch, keep: ResultKeeper | None) -> None:
        """Until the journal is deleted, a crash makes the next process do all of this again."""
        loop = asyncio.get_running_loop()
        journal = self._journals.get(room.id)
        if journal is not None:
            await self._disk.flush()
            await self._sync_files([journal.file])
            await self._put_down(journal)
        is_kept = True
        try:
            if keep is not None and (stored := keep(room)) is not None:
                await stored
        except Exception:
            is_kept = False
            self._metrics.failures.inc()
            room.log().exception("result not stored")
        if journal is not None:
            try:
                await loop.run_in_executor(
                    self._shelver, self._shelve, journal.file, ended, is_kept
                )
            except (OSError, RecordingError) as error:
                self._metrics.failures.inc()
                room.log().error("replay not stored", cause=str(error), file=str(journal.file.path))
            finally:
                del self._journals[room.id]

    async def _put_down(self, journal: Journal) -> None:
        journal.is_on = False
        await self._disk.flush()
        journal.close()
        await asyncio.get_running_loop().run_in_executor(self._syncer, journal.file.close)

    def _shelve(self, file: JournalFile, ended: EndedMatch, may_delete: bool) -> None:
        if file.has_failed and not file.path.exists():
            return
        self._replays.add(file.path, ended, salvage=file.has_failed)
        if may_delete:
            file.path.unlink()

    async def open_replay(self, match_id: str) -> BinaryIO | None:
        if not _MATCH_ID.fullmatch(match_id):
            return None
        if match_id in self._retiring:
            await asyncio.wait([self._retiring[match_id]])
        elif match_id in self._journals:
            self._journals[match_id].mark()
            await self._disk.flush()
        loop = asyncio.get_running_loop()
        try:
            return await loop.run_in_executor(self._shelver, self._open_replay, match_id)
        except (OSError, RecordingError) as error:
            message = f"the replay cannot be read: {getattr(error, 'strerror', None) or error}"
            raise RefusedError(409, "replay_unreadable", message) from None

    def _open_replay(self, match_id: str) -> BinaryIO | None:
        for suffix in (JOURNAL, STOPPED):
            path = self._folder.journals / f"{match_id}{suffix}"
            if path.exists():
                with contextlib.ExitStack() as on_error:
                    spool = tempfile.SpooledTemporaryFile(_REPLAY_BYTES_IN_MEMORY)  # noqa: SIM115
                    write_replay(path, on_error.enter_context(spool), self.bundles.read)
                    on_error.pop_all()
                return cast(BinaryIO, spool)
        path = self._replays.path(match_id)
        return path.open("rb") if path.exists() else None

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(_CHECK_EVERY_S)
            self._disk.check()

    async def _sync(self) -> None:
        while True:
            await asyncio.sleep(self._settings.fsync_every_s)
            await self._sync_files([journal.file for journal in self._journals.values()])

    async def _sync_files(self, files: list[JournalFile]) -> None:
        failures: list[tuple[JournalFile, OSError]] = []

        def sync() -> None:
            for file in files:
                try:
                    file.sync()
                except OSError as error:
                    failures.append((file, error))

        if files:
            await asyncio.get_running_loop().run_in_executor(self._syncer, sync)
        for file, error in failures:
            self._disk.fail(file, error)

    async def close(self) -> None:
        """Once no match ticks any more. Returns when all is on disk."""
        while tasks := [*self._retiring.values(), *self._closing]:
            await asyncio.wait(tasks)
        journals = list(self._journals.values())
        for journal in journals:
            # So that the next release, whose rules may differ, has no tick to run again.
            journal.start_segment()
        await self._disk.flush()
        await self._sync_files([journal.file for journal in journals])
        for id, journal in list(self._journals.items()):
            if journal.is_on:
                self._lobby.rooms[id].log().info("match saved")
            await self._put_down(journal)
        for chore in self._chores:
            chore.cancel()
        await self._disk.close()
        for executor in (self._syncer, self._shelver):
            await asyncio.to_thread(executor.shutdown)
        self._blame.close()
