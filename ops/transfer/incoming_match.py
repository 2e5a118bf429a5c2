"""The target's copy of an incoming match, on disk. Nothing in here runs the match."""

from __future__ import annotations

import os
import time
from pathlib import Path

from net.http.transfer_models import Offer
from net.rooms.errors import RefusedError
from net.rooms.room import Room
from ops.recording.encoder import CompressedSnapshot
from ops.recording.folder import SEALED, sync_folder
from ops.recording.journal_reader import SavedMatch, read_journal
from ops.recording.records import RecordingError, damaged
from ops.runtime.gil import short_switch_interval
from ops.transfer.files import COPY, RECEIVED, Attempt
from sim import Pack


def check_offset(offset: int, size: int) -> None:
    """Refuse a piece that would leave a hole. A piece may be sent again."""
    if offset > size:
        message = f"the piece begins at byte {offset}, and the target has only {size}"
        raise RefusedError(409, "out_of_step", message)


class IncomingMatch:
    """Writes, reads and seals one attempt's journal.

    Its methods use the disk, so call them on a thread, one at a time.
    """

    def __init__(self, attempt: Attempt, folder: Path, offer: Offer | None) -> None:
        """Begin a copy. A copy that a restart finds has no `offer`, and is sealed."""
        self.attempt = attempt
        self.offer = offer
        self.external_id = None if offer is None else offer.external_id
        self.is_sealed = offer is None
        self.is_promised = False  # a commit has come, so it is never dropped
        self.heard_at = time.monotonic()
        self.bundle = bytearray()
        self.pack: Pack | None = None
        self.saved: SavedMatch | None = None  # as far as it has been read
        self.room: Room | None = None  # made ahead of the commit, to keep the pause short
        self.snapshot: CompressedSnapshot | None = None  # of that room's match
        self._folder = folder
        self.size = 0

    @property
    def path(self) -> Path:
        return self.attempt.path(self._folder, SEALED if self.is_sealed else COPY)

    def write(self, offset: int, piece: bytes) -> None:
        check_offset(offset, self.size)
        flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0)
        with open(os.open(self.path, flags, 0o600), "ab") as file:
            file.truncate(self.size)  # a write that failed may have left a part
            file.write(piece[self.size - offset :])
        self.size = max(self.size, offset + len(piece))

    def sync(self) -> None:
        with self.path.open("ab") as file:
            os.fsync(file.fileno())

    def read(self) -> SavedMatch:
        """Read the whole copy. The last record may be cut, since the source is still writing."""
        if not self.is_sealed:
            self.sync()  # now, so that the pause has little left to wait for
        with short_switch_interval(), self.path.open("rb") as file:
            saved = read_journal(file)
        if saved.head.match != self.attempt.match:
            raise RecordingError(f"it is the journal of match {saved.head.match!r}")
        return saved

    def read_rest(self, offset: int, piece: bytes, tick: int) -> SavedMatch:
        """Add the last piece, and read the records that are new.

        The copy must end with a snapshot of that tick, and the room's state.
        """
        self.write(offset, piece)
        with self.path.open("rb") as file:
            saved = read_journal(file, after=self.saved)
        last_segment = saved.last_segment
        if (
            saved.torn_bytes
            or saved.end
            or not last_segment.start.start == last_segment.end == tick
        ):
            raise damaged(f"it doesn't end with a snapshot of tick {tick}")
        return saved

    def seal(self) -> None:
        """Sync the copy, and rename it so that a restart keeps it."""
        self.sync()
        sealed = self.path.replace(self.attempt.path(self._folder, SEALED))
        try:
            sync_folder(self._folder)
        except OSError:
            sealed.replace(self.path)
            raise
        self.is_sealed = True

    def take_over(self, journal: Path) -> None:
        """Write the receipt, and then make the copy this server's journal.

        A restart that finds the receipt finishes the move by itself.
        """
        self.attempt.path(self._folder, RECEIVED).touch()
        sync_folder(self._folder)
        self.path.replace(journal)
