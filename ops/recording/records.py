"""The checksummed records that journals and replays are made of, and unpacking within limits."""

from __future__ import annotations

import struct
import threading
import zlib
from collections.abc import Iterator, Sized
from typing import Any, BinaryIO, NamedTuple, TypeVar

import msgpack
import zstandard

FORMAT = 1
FORMAT_WITH_GAPS = 2
"""Only a replay that has a gap is of this format, so that readers of the first keep working."""

MAX_RECORD_BYTES = 96 << 20  # room for the largest bundle
MAX_UNPACKED_BYTES = 32 << 20

_MAX_ITEMS = 4_000_000
_MAX_WINDOW_BYTES = 8 << 20
_MAGICS = {
    "journal": b"\x89TWJ\r\n\x1a\n",
    "replay": b"\x89TWR\r\n\x1a\n",
    "reserve": b"\x89TWS\r\n\x1a\n",
}
_FILE_HEADER = struct.Struct(">8sH")
_SYNC = b"\xd7\x5e"
_FIELDS = struct.Struct(">2scII")  # sync, kind, the payload's size and its CRC-32
_HEAD_BYTES = _FIELDS.size + 4  # and the CRC-32 of those fields
_SEARCH_BYTES = 1 << 14

# One for all threads, since each that had made its own would keep a megabyte or two.
_compressor = zstandard.ZstdCompressor(level=3)
_compressor_lock = threading.Lock()

C = TypeVar("C", bound=Sized)


class RecordingError(Exception):
    """A journal or a replay cannot be used. The message says why."""


def damaged(how: str) -> RecordingError:
    """Make the error for a damaged file."""
    return RecordingError(f"it is damaged: {how}")


class Record(NamedTuple):
    """One record of a file, with the offset at which it starts."""

    kind: bytes
    payload: bytes
    offset: int


def file_header(what: str, format: int = FORMAT) -> bytes:
    """Return the first bytes of a journal, a replay or a reserve: its magic and its format."""
    return _FILE_HEADER.pack(_MAGICS[what], format)


def frame_record(kind: bytes, payload: bytes) -> bytes:
    """Put a record's head and checksums before its payload."""
    fields = _FIELDS.pack(_SYNC, kind, len(payload), zlib.crc32(payload))
    return fields + zlib.crc32(fields).to_bytes(4, "big") + payload


def _is_head(head: bytes) -> bool:
    is_whole = len(head) == _HEAD_BYTES and head.startswith(_SYNC)
    return is_whole and zlib.crc32(head[:-4]).to_bytes(4, "big") == head[-4:]


class RecordFile:
    """Reads records up to the first bad one.

    A bad record with no record after it is a torn tail, and starts at `end`. Any other bad record
    is damage.
    """

    def __init__(self, file: BinaryIO, what: str) -> None:
        self._file = file
        self.size = file.seek(0, 2)
        self.end = _FILE_HEADER.size
        file.seek(0)
        start = file.read(_FILE_HEADER.size)
        if len(start) < _FILE_HEADER.size or not start.startswith(_MAGICS[what]):
            raise RecordingError(f"it is not a Tickwood {what}, or its first bytes are damaged")
        format = _FILE_HEADER.unpack(start)[1]
        newest = FORMAT_WITH_GAPS if what == "replay" else FORMAT
        if not FORMAT <= format <= newest:
            raise RecordingError(
                f"it has format {format}, and this release reads up to format {newest}: "
                "it is damaged, or needs a later Tickwood"
            )

    def __iter__(self) -> Iterator[Record]:
        self._file.seek(self.end)
        while (record := self._read(self.end)) is not None:
            self.end += _HEAD_BYTES + len(record.payload)
            yield record

    def at(self, offset: int) -> Record:
        self._file.seek(offset)
        record = self._read(offset)
        if record is None:
            raise damaged(f"the record at byte {offset} is cut short")
        return record

    def _read(self, offset: int) -> Record | None:
        head = self._file.read(_HEAD_BYTES)
        search_from = offset + 1
        if _is_head(head):
            _, kind, size, checksum = _FIELDS.unpack_from(head)
            search_from = offset + _HEAD_BYTES + size
            if size > MAX_RECORD_BYTES:
                raise damaged(f"the record at byte {offset} claims {size} bytes")
            if search_from > self.size:
                return None
            payload = self._file.read(size)
            if zlib.crc32(payload) == checksum:
                return Record(kind, payload, offset)
        if _next_head(self._file, search_from, self.size) is not None:
            raise damaged(f"the record at byte {offset} fails its checksum")
        return None


def _next_head(file: BinaryIO, offset: int, size: int) -> int | None:
    """Find the first intact record head from `offset` on."""
    for start in range(offset, size, _SEARCH_BYTES):
        file.seek(start)
        data = file.read(min(_SEARCH_BYTES + _HEAD_BYTES, size - start))
        at = data.find(_SYNC)
        while at >= 0:
            if _is_head(data[at : at + _HEAD_BYTES]):
                return start + at
            at = data.find(_SYNC, at + 1)
    return None


def intact_records(file: BinaryIO) -> Iterator[Record]:
    """Give every record whose checksums hold, whatever lies between them."""
    end = file.seek(0, 2)
    offset: int | None = 0
    while offset is not None:
        file.seek(offset)
        if _is_head(head := file.read(_HEAD_BYTES)):
            _, kind, size, checksum = _FIELDS.unpack_from(head)
            payload = file.read(min(size, MAX_RECORD_BYTES))
            if len(payload) == size and zlib.crc32(payload) == checksum:
                yield Record(kind, payload, offset)
            offset += _HEAD_BYTES + len(payload)
        else:
            offset = _next_head(file, offset + 1, end)


class _ItemBudget:
    """Limits how many values a record unpacks to.

    One byte of msgpack can unpack to a list of sixty bytes, so containers are counted as they come.
    """

    def __init__(self) -> None:
        self.items = 0

    def count(self, container: C) -> C:
        self.items += 4 + len(container)
        if self.items > _MAX_ITEMS:
            raise damaged(f"a record holds over {_MAX_ITEMS:,} values")
        return container

    def options(self) -> dict[str, Any]:
        sizes = {"max_array_len": _MAX_ITEMS // 4, "max_map_len": _MAX_ITEMS // 4}
        return {"list_hook": self.count, "object_hook": self.count, **sizes}


_MALFORMED = (msgpack.UnpackException, ValueError, TypeError, OverflowError)


def unpack(data: bytes) -> Any:
    """Unpack one msgpack value within the limits. Raises `RecordingError`."""
    is_small = len(data) <= _MAX_ITEMS // 5  # a byte counts as five values at most
    try:
        return msgpack.unpackb(data, **({} if is_small else _ItemBudget().options()))
    except _MALFORMED:
        raise damaged("a record is not valid msgpack") from None


def unpack_each(data: bytes) -> Iterator[Any]:
    """Unpack consecutive msgpack values, each within the limits."""
    budget = _ItemBudget()
    unpacker = msgpack.Unpacker(max_buffer_size=MAX_RECORD_BYTES, **budget.options())
    try:
        unpacker.feed(data)
        while unpacker.tell() < len(data):
            budget.items = 0
            yield unpacker.unpack()
    except _MALFORMED:
        raise damaged("a record is not valid msgpack") from None


def compress(data: bytes) -> bytes:
    with _compressor_lock:
        compressed = _compressor.compress(data)
    # Copied, since zstandard's result keeps a buffer as large as its input.
    return bytes(memoryview(compressed))


def decompress(stored: bytes) -> bytes:
    """Decompress up to `MAX_UNPACKED_BYTES`. Raises `RecordingError`."""
    # In pieces, since the frame may claim any size.
    reader = zstandard.ZstdDecompressor(max_window_size=_MAX_WINDOW_BYTES).stream_reader(stored)
    data = bytearray()
    try:
        while piece := reader.read(1 << 18):
            data += piece
            if len(data) > MAX_UNPACKED_BYTES:
                raise damaged(f"a part of it unpacks to over {MAX_UNPACKED_BYTES:,} bytes")
    except zstandard.ZstdError:
        raise damaged("a part of it cannot be decompressed") from None
    return bytes(data)
