"""One journal's file in the data folder."""

from __future__ import annotations

from pathlib import Path

from ops.recording.disk import Disk, File
from ops.recording.write import Write

JOURNAL = ".journal"
UNCONFIRMED = ".new.journal"
"""A journal's name until its first write is on disk. Nobody has been told of such a match."""

STORE_COPY = ".copy"
"""Ends the name of a copy of a journal that is in a store. Only a server with a store uses it."""


class JournalFile:
    """Creates, writes and syncs one journal's file. Its methods use the disk."""

    def __init__(self, disk: Disk, path: Path, is_new: bool) -> None:
        self._disk = disk
        self._path = path
        self._is_unconfirmed = is_new
        self._is_name_synced = False
        self._file: File | None = None

    def write(self, write: Write) -> None:
        if self._is_unconfirmed:
            self._create(write)
        else:
            data = write.encode()
            (self._file or self._open(write.offset + len(data))).write_at(write.offset, data)
            if write.must_sync:
                self.sync()

    def _create(self, write: Write) -> None:
        unconfirmed = self._path.with_suffix(UNCONFIRMED)
        file = self._disk.open_to_write(unconfirmed, create=True)
        try:
            file.write_at(0, write.encode())
            file.sync()
        finally:
            file.close()  # Windows cannot rename a file that is open
        if not write.is_discarded:
            self._disk.rename(unconfirmed, self._path)
            self._is_unconfirmed = False
            self._sync_name()

    def _open(self, size: int) -> File:
        """Open the file, and cut off what a torn tail has beyond `size`."""
        file = self._file = self._disk.open_to_write(self._path)
        file.shrink_to(size)
        return file

    def sync(self) -> None:
        self._file = self._file or self._disk.open_to_write(self._path)
        self._file.sync()
        self._sync_name()

    def _sync_name(self) -> None:
        if not self._is_name_synced:
            self._disk.sync_folder(self._path.parent)
            self._is_name_synced = True

    def close(self) -> None:
        if self._file is not None:
            self._file.close()
            self._file = None
