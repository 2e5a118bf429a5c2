"""A note of which recovered match is running, for the next start to read if the process dies."""

from __future__ import annotations

import contextlib
import threading
from pathlib import Path
from typing import NamedTuple

import msgpack

from ops.recording.disk import Disk, File
from ops.recording.encoder import encode_tick_commands
from sim import Command

MAX_NOTE_WAIT_S = 0.05
"""How long a tick waits for its note. Once one has taken longer, no tick waits again."""

_FILE_BYTES = 16_384
_NO_MATCH = msgpack.packb(None)


class Suspect(NamedTuple):
    """A match whose code was running when a process died. That need not be its fault."""

    match_id: str
    tick: int
    commands: bytes  # of that tick, as a journal holds them


class CrashMarker:
    """Writes to a file which match is running.

    The file is never synced, since it has only to outlive the process.
    """

    def __init__(self, disk: Disk, path: Path) -> None:
        self.suspect: Suspect | None = None
        self._disk = disk
        self._path = path
        self._file: File | None = None
        self._written = threading.Event()
        self._written.set()
        self._wait_s = MAX_NOTE_WAIT_S

    async def open(self) -> None:
        """Read the last process's note. Without this call, no note is written."""

        def open() -> None:
            with contextlib.suppress(OSError):
                self._file = self._disk.open_to_write(self._path, create=True)
                with self._disk.open_to_read(self._path) as file:
                    self.suspect = _suspect_in(file.read(_FILE_BYTES))

        await self._disk.run(open)

    def unopened(self) -> CrashMarker:
        """Give a marker that has no suspect, and writes nothing."""
        return CrashMarker(self._disk, self._path)

    def enter(self, match_id: str, tick: int = 0, commands: list[Command] | None = None) -> None:
        """Note that this match's code is about to run."""
        packed = msgpack.packb(encode_tick_commands(tick, commands)) if commands else b""
        note = msgpack.packb([match_id, tick, packed])
        self._write(note if len(note) <= _FILE_BYTES else msgpack.packb([match_id, tick, b""]))

    def leave(self) -> None:
        """Note that no match's code is running."""
        self._write(_NO_MATCH)

    def _write(self, note: bytes) -> None:
        """Write on a thread and wait for it, since the note must be there before the match runs."""
        if (file := self._file) is None or not self._written.is_set():
            return

        def write() -> None:
            with contextlib.suppress(OSError):
                file.write_at(0, note)
            self._written.set()

        self._written.clear()
        self._disk.run(write)
        if not self._written.wait(self._wait_s):
            self._wait_s = 0.0

    def close(self) -> None:
        if self._file is not None and self._written.is_set():
            self._file.close()
        self._file = None


def _suspect_in(note: bytes) -> Suspect | None:
    unpacker = msgpack.Unpacker(max_buffer_size=_FILE_BYTES)
    unpacker.feed(note)
    with contextlib.suppress(msgpack.UnpackException, ValueError):
        match unpacker.unpack():
            case [str(match_id), int(tick), bytes(commands)]:
                return Suspect(match_id, tick, commands)
    return None
