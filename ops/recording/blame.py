"""Telling which recovered match, if any, was running when the process died."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path

from sim import Command

_NOTE_BYTES = 128


def place_of(tick: int, commands: list[Command]) -> str:
    """The same each time for a death that the match causes, and by chance hardly ever.

    A client sends an unapplied order again, and it then falls on another tick.
    """
    for command in commands:
        if command.seq is not None:
            return f"order {command.seq} of unit {command.unit}"
    return f"tick {tick}"


class Blame:
    """A note in a file. It is never synced: it has only to outlive the process."""

    def __init__(self, path: Path) -> None:
        self._descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
        note = os.read(self._descriptor, _NOTE_BYTES).decode(errors="replace").strip()
        self.culprit, _, self.place = note.partition(" ")

    def enter(self, match_id: str, place: str) -> None:
        self._write(f"{match_id} {place}".encode(errors="replace"))

    def leave(self) -> None:
        self._write(b"")

    def _write(self, note: bytes) -> None:
        with contextlib.suppress(OSError):
            os.lseek(self._descriptor, 0, os.SEEK_SET)
            os.write(self._descriptor, note[:_NOTE_BYTES].ljust(_NOTE_BYTES))

    def close(self) -> None:
        os.close(self._descriptor)
