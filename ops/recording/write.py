"""Defines `Write`, the bytes that a journal hands its storage at one time."""

from __future__ import annotations

from collections.abc import Callable
from typing import final

from content.bundles.bundle import Bundle
from ops.recording.encoder import Payload
from ops.recording.records import frame_record


@final
class Write:
    """Bytes for one place in one journal. A write that failed is given again, unchanged."""

    def __init__(
        self,
        match_id: str,
        offset: int,
        data: bytes,
        records: list[tuple[bytes, Payload]],
        must_sync: bool,
        bundle: Bundle | None,
        done: Callable[[Exception | None], None],
    ) -> None:
        self.match_id = match_id
        self.offset = offset  # 0 makes the journal
        self.data = data
        self.records = records  # they follow `data`, and `encode` adds them to it
        self.must_sync = must_sync
        self.bundle = bundle  # to be stored first
        self.done = done
        self.is_discarded = False  # a journal that it makes must not be found by a start

    def encode(self) -> bytes:
        """Give all its bytes. This compresses snapshots, so call it off the event loop."""
        if self.records:
            self.data += b"".join(
                [
                    frame_record(kind, each if isinstance(each, bytes) else each())
                    for kind, each in self.records
                ]
            )
            self.records = []
        return self.data
