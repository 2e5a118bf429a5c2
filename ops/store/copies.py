"""Keeps copies of the store's journals in the data folder, for a store that loses its data.

A copy holds only bytes that the store has confirmed, and no frame waits for it.
"""

from __future__ import annotations

import asyncio
import contextlib
import re
from pathlib import Path

from ops.recording.disk import Disk, File, SerialJobs
from ops.recording.journal_file import STORE_COPY

WRITE_EVERY_S = 0.25
MAX_UNWRITTEN_BYTES = 16 << 20
"""What a copy gathers in memory for a disk that is down. Beyond that, the copy grows no more."""

_NAME = re.compile(rf"([\w-]+)\.([0-9]{{1,16}})\{STORE_COPY}", re.ASCII)


class JournalCopy:
    """The start of one journal: a file, and the bytes that have yet to be added to it."""

    def __init__(self, match_id: str, fence: int, path: Path, written: int, data: bytes) -> None:
        self.match_id = match_id
        self.fence = fence  # 0 for a journal that has never been in the store
        self.path = path
        self.written = written
        self.unwritten = bytearray(data)
        self.is_cut_short = False
        self.claims = True  # whether this server wants the match back, once its lease is gone
        self.has_run_here = False  # whether this very process has had the match
        self.file: File | None = None
        self._max_unwritten = len(data) + MAX_UNWRITTEN_BYTES

    @property
    def size(self) -> int:
        return self.written + len(self.unwritten)

    def append(self, data: bytes) -> None:
        self.is_cut_short |= len(self.unwritten) > self._max_unwritten
        if not self.is_cut_short:
            self.unwritten += data


class JournalCopies:
    """Writes, reads and deletes the copies."""

    def __init__(self, disk: Disk, folder: Path) -> None:
        # Copies that no lease adds to. Each stays until the store says that it is needless.
        self.idle: list[JournalCopy] = []
        self._active: list[JournalCopy] = []
        self._undeleted: dict[Path, JournalCopy] = {}  # needless, but perhaps still on the disk
        self._disk = disk
        self._folder = folder
        self._jobs = SerialJobs(disk)
        self._writing = asyncio.Lock()

    async def load(self, journals: dict[str, Path]) -> None:
        """Find the last process's copies, and take those `journals` as copies with no fence."""
        ids = {path: id for id, path in journals.items()}
        for _, size, path in await self._jobs.run(lambda: self._disk.files_in(self._folder)):
            if name := _NAME.fullmatch(path.name):
                self.idle.append(JournalCopy(name[1], int(name[2]), path, size, b""))
            elif path in ids:
                self.add_journal(ids[path], path, size)

    def add_journal(self, match_id: str, path: Path, size: int) -> None:
        """Take a journal that has never been in the store as a copy with no fence."""
        self.idle = [each for each in self.idle if each.path != path]
        self.idle.append(JournalCopy(match_id, 0, path, size, b""))

    def begin(self, match_id: str, fence: int, data: bytes) -> JournalCopy:
        """Start the copy of a new lease, with the journal so far."""
        copy = JournalCopy(match_id, fence, self._path(match_id, fence), 0, data)
        copy.has_run_here = True
        self._undeleted.pop(copy.path, None)
        self._active.append(copy)
        return copy

    def _path(self, match_id: str, fence: int) -> Path:
        return self._folder / f"{match_id}.{fence}{STORE_COPY}"

    async def set_fence(self, copy: JournalCopy, fence: int) -> None:
        """Note that a journal is in the store now, so that it is never taken for a new one."""
        copy.fence, path = fence, self._path(copy.match_id, fence)

        def rename() -> None:
            with contextlib.suppress(OSError):
                self._disk.rename(copy.path, path)
                copy.path = path

        await self._jobs.run(rename)

    def set_idle(self, copy: JournalCopy) -> None:
        if copy in self._active:
            self._active.remove(copy)
            self.idle.append(copy)
            copy.claims = False

    async def keep_writing(self) -> None:
        while True:
            await asyncio.sleep(WRITE_EVERY_S)
            await self.write()
            await self.delete(list(self._undeleted.values()))

    async def write(self, must_sync: bool = False) -> None:
        """Add to each file what waits for it. What the disk refuses goes on waiting."""
        async with self._writing:
            work = [
                (copy, bytes(copy.unwritten), must_sync or copy in self.idle)
                for copy in (*self._active, *self.idle)
                if copy.unwritten or (copy.file is not None and (must_sync or copy in self.idle))
            ]
            if work:
                sizes = await self._jobs.run(lambda: [self._write(*each) for each in work])
                for (copy, _, _), size in zip(work, sizes, strict=True):
                    copy.written += size
                    del copy.unwritten[:size]

    def _write(self, copy: JournalCopy, data: bytes, must_close: bool) -> int:
        try:
            copy.file = copy.file or self._disk.open_to_write(copy.path, create=True)
            copy.file.write_at(copy.written, data)
            if must_close:
                copy.file.sync()
                _close(copy)
        except OSError:
            _close(copy)
            return 0
        return len(data)

    async def read(self, copy: JournalCopy, offset: int = 0, most: int | None = None) -> bytes:
        """Give a copy's bytes from `offset` on. Raises `OSError`."""
        stop = copy.size if most is None else min(copy.size, offset + most)
        written = copy.written
        unwritten = bytes(copy.unwritten[max(0, offset - written) : max(0, stop - written)])

        def read() -> bytes:
            size = min(stop, written) - offset
            with self._disk.open_to_read(copy.path) as file:
                file.seek(offset)
                if len(data := file.read(size)) < size:
                    raise OSError(f"{copy.path} has been cut short")
            return data

        return (await self._disk.run(read) if offset < written else b"") + unwritten

    async def move_out(self, copy: JournalCopy, path: Path) -> None:
        """Move a whole copy to `path`. If this raises, it has not moved."""
        await self.write(must_sync=True)
        if copy.unwritten or copy.is_cut_short:
            raise OSError("the disk refuses the journal's copy")
        await self._jobs.run(lambda: self._disk.rename(copy.path, path))
        self._forget([copy])

    def of_match(self, match_id: str) -> list[JournalCopy]:
        return [each for each in (*self._active, *self.idle) if each.match_id == match_id]

    async def delete(self, copies: list[JournalCopy]) -> None:
        """Delete copies. If the disk refuses, or this is cancelled, `keep_writing` tries again."""
        if copies:
            self._forget(copies)
            # A name without a fence could be another journal's by then.
            self._undeleted |= {
                each.path: each for each in copies if each.path.suffix == STORE_COPY
            }
            for copy in await self._jobs.run(lambda: list(filter(self._delete, copies))):
                self._undeleted.pop(copy.path, None)

    def _delete(self, copy: JournalCopy) -> bool:
        _close(copy)
        try:
            self._disk.delete(copy.path)
        except OSError:
            return False
        return True

    def _forget(self, copies: list[JournalCopy]) -> None:
        self._active = [each for each in self._active if each not in copies]
        self.idle = [each for each in self.idle if each not in copies]


def _close(copy: JournalCopy) -> None:
    if copy.file is not None:
        copy.file.close()
        copy.file = None
