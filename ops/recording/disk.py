"""File operations and the threads that run them. Tests put a faulty disk in their place."""

from __future__ import annotations

import asyncio
import contextlib
import os
import shutil
import sqlite3
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeVar

from ops.recording.daemon_pool import DaemonPool
from ops.recording.folder import replacing, sync_folder

MAX_THREADS = 128
"""A slow disk gets a thread for each journal that is being written. Further jobs wait."""

T = TypeVar("T")


def cause_of(error: BaseException) -> str:
    """Describe a disk's error for a log line or an answer."""
    text = getattr(error, "strerror", None) or str(error)
    return text or ("it does not answer" if isinstance(error, TimeoutError) else repr(error))


class FileInfo(NamedTuple):
    """A listed file. The fields' order sorts files by age."""

    modified_ns: int
    size: int
    path: Path


class File:
    """A file that is open for writing. One thread may sync it while another writes."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._position = 0

    def write_at(self, offset: int, data: bytes) -> None:
        if offset != self._position:
            self._position = os.lseek(self._descriptor, offset, os.SEEK_SET)
        while data:
            count = os.write(self._descriptor, data)
            self._position += count
            data = data[count:]

    def shrink_to(self, size: int) -> None:
        if os.fstat(self._descriptor).st_size > size:
            os.ftruncate(self._descriptor, size)

    def sync(self) -> None:
        os.fsync(self._descriptor)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            os.close(self._descriptor)


class Disk:
    """Runs file operations on threads.

    Every operation may block, so call it within a job given to `run`.
    """

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._threads = DaemonPool("disk", MAX_THREADS)

    def run(self, job: Callable[[], T]) -> asyncio.Future[T]:
        """Run a job on a thread."""
        return self._threads.run(job, self._loop)

    def close(self) -> None:
        """End the threads once they have run the jobs that they were given."""
        self._threads.close()

    def clock(self) -> float:
        return time.perf_counter()

    def open_to_write(self, path: Path, create: bool = False) -> File:
        flags = os.O_WRONLY | (os.O_CREAT if create else 0) | getattr(os, "O_BINARY", 0)
        return File(os.open(path, flags, 0o600))

    def open_to_read(self, path: Path) -> BinaryIO:
        return path.open("rb")

    def open_database(self, path: Path) -> sqlite3.Connection:
        return sqlite3.connect(path, check_same_thread=False)

    def replacing(self, path: Path) -> AbstractContextManager[BinaryIO]:
        return replacing(path)

    def files_in(self, folder: Path) -> list[FileInfo]:
        """List a folder, oldest file first."""
        found = []
        for path in folder.iterdir():
            with contextlib.suppress(FileNotFoundError):
                stat = path.stat()
                found.append(FileInfo(stat.st_mtime_ns, stat.st_size, path))
        return sorted(found)

    def exists(self, path: Path) -> bool:
        return path.exists()

    def rename(self, old: Path, new: Path) -> None:
        old.replace(new)

    def delete(self, path: Path) -> None:
        path.unlink(missing_ok=True)

    def sync_folder(self, folder: Path) -> None:
        sync_folder(folder)

    def free_bytes(self, folder: Path) -> int | None:
        """Give the free space, or None on a file system that doesn't count it."""
        usage = shutil.disk_usage(folder)
        return usage.free if usage.total else None


class SerialJobs:
    """Runs a disk's jobs one at a time and in order. A job that is cancelled early never runs."""

    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._turn = asyncio.Lock()

    async def run(self, job: Callable[[], T]) -> T:
        await self._turn.acquire()
        running = self._disk.run(job)
        running.add_done_callback(lambda _: self._turn.release())
        return await asyncio.shield(running)
