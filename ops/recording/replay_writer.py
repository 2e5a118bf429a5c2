"""Making a replay from a journal's records."""

from __future__ import annotations

import time
from collections.abc import Callable
from pathlib import Path
from typing import IO

from ops.recording import entries
from ops.recording.entries import End, Head, Segment, Stretch, read_entry
from ops.recording.records import (
    RecordFile,
    RecordingError,
    compress,
    damaged,
    framed,
    opening,
    unpack,
)
from ops.recording.tape import Payload

_RECORDS_BETWEEN_PAUSES = 64
_PAUSE_S = 0.0002


class ReplayWriter:
    """Holds one segment at a time. It leaves out the room's state, and so every token's hash."""

    def __init__(self, out: IO[bytes], head: Head, bundle: bytes) -> None:
        self._out = out
        self._stretch: Stretch | None = None
        self._end: End | None = None
        out.write(opening("replay"))
        out.write(framed(entries.HEAD, head.packed()))
        out.write(framed(entries.BUNDLE, bundle))

    def take(self, kind: bytes, payload: Payload) -> None:
        data = payload if isinstance(payload, bytes) else payload()
        if kind == entries.START:
            stretch = Stretch(data)
            self._write_segment()
            self._stretch = stretch
        elif kind == entries.TICKS and self._stretch is not None:
            self._stretch.extend(data)
        elif kind == entries.END and self._end is None:
            self._end = read_entry(End, data)

    def _write_segment(self) -> None:
        stretch = self._stretch
        if stretch is not None:
            segment = Segment(
                **vars(stretch.start),
                end=stretch.end,
                command_count=sum(map(_count, stretch.commands)),
                commands=compress(b"".join(stretch.commands)),
                frames=compress(bytes(stretch.frames)),
                prints=compress(bytes(stretch.prints)),
            )
            self._out.write(framed(entries.SEGMENT, segment.packed()))

    def finish(self, digest: str | None) -> None:
        if self._stretch is None:
            raise damaged("it has no snapshot")
        self._write_segment()
        end = self._end or End(reason=entries.UNFINISHED, winner=None, error=None)
        self._out.write(framed(entries.END, end.model_copy(update={"digest": digest}).packed()))


def _count(commands: bytes) -> int:
    try:
        return len(unpack(commands)["commands"])
    except (TypeError, KeyError):
        raise damaged("a tick's commands are not a list") from None


def write_replay(
    journal: Path,
    out: IO[bytes],
    bundle_of: Callable[[str], bytes],
    digest: str | None = None,
    *,
    salvage: bool = False,
) -> None:
    """With `salvage`, damage after the journal's first snapshot ends the replay there."""
    with journal.open("rb") as file:
        records = iter(RecordFile(file, "journal"))
        first = next(records, None)
        if first is None or first.kind != entries.HEAD:
            raise damaged("it has no head")
        head = read_entry(Head, first.payload)
        writer = ReplayWriter(out, head, bundle_of(head.pack_hash))
        try:
            for count, record in enumerate(records, 1):
                writer.take(record.kind, record.payload)
                if count % _RECORDS_BETWEEN_PAUSES == 0:
                    time.sleep(_PAUSE_S)  # lets the thread that runs the ticks have the interpreter
        except RecordingError:
            if not salvage:
                raise
        writer.finish(digest)
