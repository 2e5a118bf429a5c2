"""Keeps the running matches' journal files open, and shares their writes out among threads."""

from __future__ import annotations

import asyncio
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Final, final

from ops.recording.bundles import BundleFolder
from ops.recording.disk import Disk
from ops.recording.journal_file import JournalFile
from ops.recording.write import Write

_SLOW_WRITE_S: Final = 0.002
_TIMED_JOBS: Final = 8

_Outcome = tuple[list[Exception | None], float]  # each write's error, and the time that all took


@final
class OpenJournals:
    """Writes, syncs and closes journal files, off the event loop."""

    def __init__(self, disk: Disk, bundles: BundleFolder, path_of: Callable[[str], Path]) -> None:
        self._disk = disk
        self._bundles = bundles
        self._path_of = path_of
        self._files: dict[str, JournalFile] = {}
        self._were_slow = deque([False], maxlen=_TIMED_JOBS)

    def _file(self, match_id: str, is_new: bool) -> JournalFile:
        file = self._files.get(match_id)
        if file is None:
            file = self._files[match_id] = JournalFile(self._disk, self._path_of(match_id), is_new)
        return file

    def write(self, writes: list[Write]) -> None:
        """Start these writes, on one shared thread while the disk is quick.

        Each wake-up of a thread costs CPU. A write that would keep the others waiting gets a thread
        of its own.
        """
        is_slow = 2 * self._were_slow.count(True) >= len(self._were_slow)
        shared: list[tuple[JournalFile, Write]] = []
        for write in writes:
            file = self._file(write.match_id, write.offset == 0)
            if is_slow or write.must_sync:
                self._start([(file, write)])
            else:
                shared.append((file, write))
        if shared:
            self._start(shared)

    def _start(self, writes: list[tuple[JournalFile, Write]]) -> None:
        def write_all() -> _Outcome:
            began = self._disk.clock()
            errors = [self._try_write(file, write) for file, write in writes]
            return errors, self._disk.clock() - began

        def report(job: asyncio.Future[_Outcome]) -> None:
            errors, seconds = job.result()
            if not writes[0][1].must_sync:
                self._were_slow.append(seconds > _SLOW_WRITE_S * len(writes))
            for index, error in enumerate(errors):
                writes[index][1].done(error)

        self._disk.run(write_all).add_done_callback(report)

    def _try_write(self, file: JournalFile, write: Write) -> Exception | None:
        try:
            if write.bundle is not None:
                self._bundles.store(write.bundle.hash, write.bundle.data)
            file.write(write)
        except Exception as error:
            return error.with_traceback(None)
        return None

    async def sync(self, match_id: str) -> None:
        await self._disk.run(self._file(match_id, False).sync)

    async def close(self, match_id: str) -> None:
        if (file := self._files.pop(match_id, None)) is not None:
            await self._disk.run(file.close)

    def close_all(self) -> None:
        """Close the journals that are still open, without waiting for the disk."""
        while self._files:
            self._disk.run(self._files.popitem()[1].close)
