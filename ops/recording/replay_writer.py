"""Makes a replay from a journal's records."""

from __future__ import annotations

from collections.abc import Callable
from typing import IO, Any, BinaryIO

from net.rooms.ended_match import EndedMatch
from ops.recording import entries
from ops.recording.encoder import Payload
from ops.recording.entries import End, Gap, Head, JournalSegment, Segment, read_entry
from ops.recording.records import (
    FORMAT_WITH_GAPS,
    RecordFile,
    RecordingError,
    compress,
    damaged,
    file_header,
    frame_record,
    unpack,
)
from ops.runtime.gil import SpareTime

_RECORDS_BETWEEN_PAUSES = 32


class ReplayWriter:
    """Writes a replay, holding one segment at a time.

    It leaves out the room's state, and so every token's hash.
    """

    def __init__(self, out: IO[bytes], head: Head, bundle: bytes) -> None:
        self._out = out
        self._current: JournalSegment | None = None
        self._end: End | None = None
        self._has_gap = False
        out.write(file_header("replay"))
        out.write(frame_record(entries.HEAD, head.packed()))
        out.write(frame_record(entries.BUNDLE, bundle))

    def take(self, kind: bytes, payload: Payload) -> None:
        """Add one of a journal's records."""
        data = payload if isinstance(payload, bytes) else payload()
        if kind == entries.START:
            current = JournalSegment(data)
            self._write_segment()
            self._write_gap(current.start.start)
            self._current = current
        elif kind == entries.TICKS and self._current is not None:
            self._current.extend(data)
        elif kind == entries.END and self._end is None:
            self._end = read_entry(End, data)

    def _write_segment(self) -> None:
        current = self._current
        if current is not None:
            segment = Segment(
                **vars(current.start),
                end=current.end,
                command_count=sum(map(_count, current.commands)),
                commands=compress(b"".join(current.commands)),
                frames=compress(bytes(current.frames)),
                prints=compress(bytes(current.prints)),
            )
            self._out.write(frame_record(entries.SEGMENT, segment.packed()))

    def _write_gap(self, end: int) -> None:
        """Mark the ticks between the last segment and `end`, if there are any."""
        if self._current is not None and self._current.end < end:
            self._has_gap = True
            self._out.write(
                frame_record(entries.GAP, Gap(start=self._current.end, end=end).packed())
            )

    def finish(self, digest: str | None, summary: dict[str, Any] | None = None) -> None:
        """Write the end. An ended match's `summary` stands in for an end that was not recorded."""
        if self._current is None:
            raise damaged("it has no snapshot")
        self._write_segment()
        end = self._end or End(reason=entries.UNFINISHED, winner=None, error=None)
        if self._end is None and summary is not None:
            self._write_gap(summary["tick"])
            end = End(**summary["result"])
        self._out.write(
            frame_record(entries.END, end.model_copy(update={"digest": digest}).packed())
        )
        if self._has_gap:
            self._out.seek(0)
            self._out.write(file_header("replay", FORMAT_WITH_GAPS))
            self._out.seek(0, 2)


def _count(commands: bytes) -> int:
    try:
        return len(unpack(commands)["commands"])
    except (TypeError, KeyError):
        raise damaged("a tick's commands are not a list") from None


def write_replay(
    journal: BinaryIO,
    out: IO[bytes],
    bundle_of: Callable[[str], bytes],
    ended: EndedMatch | None = None,
    *,
    salvage: bool = False,
) -> None:
    """Write a journal's replay. With `salvage`, damage after the first snapshot is no error."""
    records = iter(RecordFile(journal, "journal"))
    first = next(records, None)
    if first is None or first.kind != entries.HEAD:
        raise damaged("it has no head")
    head = read_entry(Head, first.payload)
    writer = ReplayWriter(out, head, bundle_of(head.pack_hash))
    spare_time = SpareTime()
    try:
        for count, record in enumerate(records, 1):
            writer.take(record.kind, record.payload)
            if count % _RECORDS_BETWEEN_PAUSES == 0:
                spare_time.wait()
    except RecordingError:
        if not salvage:
            raise
    if ended is None:
        writer.finish(None)
    else:
        writer.finish(ended.digest, ended.summary)
