"""The storage that keeps journals, bundles and replays as files in the data folder."""

from __future__ import annotations

import contextlib
import functools
import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import BinaryIO, TypeVar, cast

from net.rooms.ended_match import EndedMatch
from net.rooms.transfers import MovedMatch
from ops.recording.archive import ReplayArchive
from ops.recording.bundles import BundleFolder
from ops.recording.disk import Disk, SerialJobs
from ops.recording.folder import HANDED, SEALED, FolderLayout
from ops.recording.journal_file import JOURNAL, STORE_COPY, UNCONFIRMED
from ops.recording.metrics import RecordingMetrics
from ops.recording.open_journals import OpenJournals
from ops.recording.records import RecordingError
from ops.recording.replay_writer import write_replay
from ops.recording.spare_space import SPARE_BYTES, SpareSpace
from ops.recording.storage import ReplayStore, ReplayStoreError
from ops.recording.write import Write

_STOPPED = ".stopped"  # what the first release called a journal once a write to it had failed
_REPLAY_BYTES_IN_MEMORY = 16 << 20

T = TypeVar("T")
WriteReplay = Callable[[BinaryIO], None]
_LoadJournal = Callable[[], Awaitable[WriteReplay]]


def spooled(write: Callable[[BinaryIO], None]) -> BinaryIO:
    """Give a temporary file with what `write` puts in it. The caller closes it."""
    with contextlib.ExitStack() as on_error:
        spool = cast(BinaryIO, tempfile.SpooledTemporaryFile(_REPLAY_BYTES_IN_MEMORY))  # noqa: SIM115
        write(on_error.enter_context(spool))
        spool.seek(0)
        on_error.pop_all()
    return spool


class FolderStorage:
    """Implements `Storage` with files. The protocol's docstrings describe the methods."""

    def __init__(
        self, disk: Disk, folder: FolderLayout, max_replay_bytes: int, metrics: RecordingMetrics
    ) -> None:
        self.bundles = BundleFolder(disk, folder.bundles)
        self.replay_store: ReplayStore | None = None
        self._disk = disk
        self._folder = folder
        self._metrics = metrics
        self._replays = ReplayArchive(disk, folder.replays, max_replay_bytes, metrics)
        self._replay_jobs = SerialJobs(disk)
        self._spare = SpareSpace(disk, folder.path / "spare")
        self._spare_jobs = SerialJobs(disk)
        self._files = OpenJournals(disk, self.bundles, self.journal_path)
        self._not_uploaded: dict[str, _LoadJournal] = {}

    def journal_path(self, match_id: str) -> Path:
        return self._folder.journals / f"{match_id}{JOURNAL}"

    def write(self, writes: list[Write]) -> None:
        self._files.write(writes)

    async def sync(self, match_id: str) -> None:
        await self._files.sync(match_id)

    async def check(self) -> None:
        await self._spare_jobs.run(self._spare.probe)

    async def release_spare_space(self) -> int:
        await self._spare_jobs.run(self._spare.release)
        return SPARE_BYTES

    async def journals(self) -> list[str]:
        await self._replay_jobs.run(self._replays.load)
        return await self._disk.run(self._list_journals)

    def _list_journals(self) -> list[str]:
        ids = set()
        for *_, path in self._disk.files_in(self._folder.journals):
            if path.name.endswith(UNCONFIRMED):
                with contextlib.suppress(OSError):
                    self._disk.delete(path)
            elif path.suffix in (JOURNAL, _STOPPED):
                if path.suffix == _STOPPED:
                    self._disk.rename(path, self.journal_path(path.stem))
                ids.add(path.stem)
        self._metrics.set_aside.set(self._count_set_aside())
        return sorted(ids)

    async def copied_from_store(self) -> list[str]:
        """List the matches of which a server with a store has left a copy here."""
        return await self._disk.run(self._list_store_copies)

    def _list_store_copies(self) -> list[str]:
        paths = [each.path for each in self._disk.files_in(self._folder.journals)]
        return sorted({path.name.partition(".")[0] for path in paths if path.suffix == STORE_COPY})

    def _count_set_aside(self) -> int:
        files = self._disk.files_in(self._folder.set_aside)
        return sum(each.path.suffix != ".txt" for each in files)

    async def read(self, match_id: str, reader: Callable[[BinaryIO], T]) -> T:
        def read() -> T:
            with self._disk.open_to_read(self.journal_path(match_id)) as file:
                return reader(file)

        return await self._disk.run(read)

    async def delete(self, match_id: str) -> None:
        await self._files.close(match_id)
        path = self.journal_path(match_id)
        for each in (path, path.with_suffix(UNCONFIRMED)):
            await self._disk.run(functools.partial(self._disk.delete, each))

    async def read_piece(self, match_id: str, offset: int, most: int) -> bytes:
        """Give at most that many of a journal's written bytes, from `offset` on."""

        def read(file: BinaryIO) -> bytes:
            file.seek(offset)
            return file.read(most)

        return await self.read(match_id, read)

    async def move_out(self, match_id: str, path: Path) -> None:
        """Move a journal to where no start resumes it. If this raises, it has not moved."""
        await self._files.close(match_id)
        await self._disk.run(lambda: self._disk.rename(self.journal_path(match_id), path))

    async def confirm_departure(
        self, moved: MovedMatch, attempt: str, epoch: int, note: str
    ) -> bool:
        """Make sure that a match whose journal was moved out is never resumed, or return False.

        `note` has all that another server would need to send the transfer's commit.
        """
        return True

    def confirm_commit(self, moved: MovedMatch, attempt: str, epoch: int) -> None:
        """Note that a departed match's target has confirmed the commit."""

    async def archive(self, match_id: str, ended: EndedMatch | None, fault: str = "") -> None:
        await self._files.close(match_id)
        path, run = self.journal_path(match_id), self._replay_jobs.run
        write = functools.partial(self._write_replay, path, ended=ended, salvage=bool(fault))

        async def load() -> WriteReplay:
            return write

        if not await run(lambda: self._disk.exists(path)):  # not even its first write got there
            await run(lambda: self._disk.delete(path.with_suffix(UNCONFIRMED)))
        elif fault:
            try:
                await self._add_replay(match_id, load, ended)
            except ReplayStoreError:
                raise
            except (RecordingError, OSError):
                self.forget_upload(match_id)
            await run(lambda: self._set_aside(path, fault))
        else:
            await self._add_replay(match_id, load, ended)
            await run(lambda: self._disk.delete(path))

    async def _add_replay(
        self, match_id: str, load: _LoadJournal, ended: EndedMatch | None
    ) -> None:
        """Put a finished replay in the data folder, and in the replay store if there is one.

        A repeat after a failed upload costs next to nothing until the replay store takes uploads.
        """

        async def read() -> bytes:
            with await self._open_finished(match_id, load) as replay:
                return await self._disk.run(replay.read)

        if match_id not in self._not_uploaded:
            await self._add_to_folder(match_id, await load(), ended)
        if self.replay_store is not None:
            self._not_uploaded[match_id] = load
            await self.replay_store.put(match_id, read)
            self.forget_upload(match_id)
            self._metrics.uploaded.inc()

    async def _add_to_folder(
        self, match_id: str, write: WriteReplay, ended: EndedMatch | None
    ) -> None:
        await self._replay_jobs.run(lambda: self._replays.add(match_id, write, ended))

    def forget_upload(self, match_id: str) -> None:
        self._not_uploaded.pop(match_id, None)

    async def _open_finished(self, match_id: str, load: _LoadJournal) -> BinaryIO:
        """Open a replay that awaits its upload, and make it again if it has been pruned."""
        run, path = self._replay_jobs.run, self._replays.path(match_id)
        with contextlib.suppress(FileNotFoundError):
            return await run(lambda: self._disk.open_to_read(path))
        write = await load()
        return await run(lambda: spooled(write))

    def _set_aside(self, journal: Path, fault: str) -> None:
        path = self._folder.set_aside / journal.name
        self._disk.rename(journal, path)
        self._note_set_aside(path, fault)

    def _note_set_aside(self, path: Path, fault: str) -> None:
        self._metrics.set_aside.set(self._count_set_aside())
        with contextlib.suppress(OSError), self._disk.replacing(path.with_suffix(".txt")) as note:
            note.write(f"{fault}\n".encode(errors="replace"))

    def _write_replay(
        self, path: Path, out: BinaryIO, ended: EndedMatch | None = None, salvage: bool = False
    ) -> None:
        with self._disk.open_to_read(path) as journal:
            write_replay(journal, out, self.bundles.read, ended, salvage=salvage)

    async def open_replay(self, match_id: str) -> BinaryIO | None:
        if (load := self._not_uploaded.get(match_id)) is not None:
            try:
                return await self._open_finished(match_id, load)
            except OSError:
                if match_id in self._not_uploaded:  # or else its journal has just been deleted
                    raise
        # A finished replay must not wait behind others that are being made.
        replay = await self._disk.run(lambda: self._open_if_finished(match_id))
        replay = replay or await self._replay_jobs.run(lambda: self._open_replay(match_id))
        if replay is None and self.replay_store is not None:
            return await self.replay_store.get(match_id)
        return replay

    def _open_if_finished(self, match_id: str) -> BinaryIO | None:
        if not self._disk.exists(self.journal_path(match_id)):
            with contextlib.suppress(FileNotFoundError):
                return self._disk.open_to_read(self._replays.path(match_id))
        return None

    def _open_replay(self, match_id: str) -> BinaryIO | None:
        if self._disk.exists(journal := self.journal_path(match_id)):
            return spooled(functools.partial(self._write_replay, journal))
        return self._open_if_finished(match_id)

    async def ended_matches(self, most: int) -> dict[str, EndedMatch]:
        return await self._replay_jobs.run(lambda: self._replays.ended_matches(most))

    async def bundle(self, pack_hash: str) -> bytes:
        return await self._disk.run(lambda: self.bundles.read(pack_hash))

    async def prune_bundles(self, in_use: set[str]) -> None:
        def prune() -> None:
            # A journal that is set aside, in transit or a store's copy needs its bundle too.
            transfers = self._disk.files_in(self._folder.transfers)
            in_transit = any(each.path.suffix in (HANDED, SEALED) for each in transfers)
            if not (in_transit or self._count_set_aside() or self._list_store_copies()):
                self.bundles.keep_only(in_use)

        await self._disk.run(prune)

    def close(self) -> None:
        """Close the journals that are still open, without waiting for the disk."""
        self._files.close_all()
