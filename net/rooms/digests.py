"""Takes the digest of a served match, at once or without holding up the other matches."""

from __future__ import annotations

import asyncio

from net.rooms.room import Room
from net.rooms.slices import ROWS_PER_SLICE
from sim.core.snapshot import SnapshotWriter, digest_of

MAX_SLICING_S = 0.25
"""After this long the rest of an ended match's digest is taken at once, since its players wait."""


def digest_at_once(room: Room) -> str | None:
    """Return the state's digest; None if an error has left a tick half done, or spoilt it."""
    if _has_failed(room):
        return None
    try:
        return room.match.digest()
    except Exception:
        room.log().exception("snapshot failed")
        return None


async def last_digest(room: Room) -> str | None:
    """Return an ended match's digest, as `digest_at_once` does, but take it in slices."""
    if _has_failed(room):
        return None
    digest = digest_in_slices(room)
    await asyncio.wait([digest], timeout=MAX_SLICING_S)
    room.jobs.finish()
    return await digest


def _has_failed(room: Room) -> bool:
    return room.result is not None and room.result["error"] is not None


def digest_in_slices(room: Room) -> asyncio.Future[str | None]:
    """Start on the digest of a match as it is now. Its next tick waits for that.

    All who ask between two ticks share one digest.
    """
    if room.digest is None:
        room.digest = _start_digest(room)
    return asyncio.shield(room.digest)


def _start_digest(room: Room) -> asyncio.Future[str | None]:
    digest: asyncio.Future[str | None] = asyncio.get_running_loop().create_future()
    writer: SnapshotWriter | None = None

    def write_slice() -> bool:
        nonlocal writer
        try:
            writer = writer or room.match.begin_snapshot()
            if writer.write_rows(ROWS_PER_SLICE):
                digest.set_result(digest_of(writer.finish()))
        except Exception:
            room.log().exception("snapshot failed")
            digest.set_result(None)
        return digest.done()

    room.jobs.add(write_slice)
    return digest
