"""Turns a running match into a journal's records, without touching a file."""

from __future__ import annotations

from collections.abc import Callable
from datetime import UTC, datetime
from typing import NamedTuple, final

from net.sync.publisher import Publisher, Viewer
from net.sync.writer import small_packer
from ops.recording.entries import END, START, TICKS, End, Head, Start
from ops.recording.records import compress
from sim import RULES_VERSION, Command, Event, Match
from sim.core.snapshot import digest_of
from sim.fingerprint import fingerprint

SEGMENT_S = 30.0

Payload = bytes | Callable[[], bytes]
"""A record's payload. A callable makes it later, on another thread than the match's."""


def head_of(match_id: str, match: Match, pack_hash: str) -> Head:
    """Build the first record of a match's journal or replay."""
    return Head(
        match=match_id,
        pack=match.pack.id,
        pack_hash=pack_hash,
        level=match.level.id,
        seed=match.seed,
        tick_rate=match.clock.rate,
        bots=match.has_bots,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
    )


def encode_tick_commands(tick: int, commands: list[Command]) -> dict[str, object]:
    """Return the stored form of one tick's commands."""
    return {"tick": tick, "commands": [each.as_dict() for each in commands]}


class CompressedSnapshot(NamedTuple):
    """A snapshot as a journal holds it, in about a tenth of the memory."""

    digest: str
    data: bytes


def compress_snapshot(snapshot: bytes) -> CompressedSnapshot:
    return CompressedSnapshot(digest_of(snapshot), compress(snapshot))


def _start_payload(start: int, snapshot: bytes | CompressedSnapshot, view: bytes) -> bytes:
    digest, data = compress_snapshot(snapshot) if isinstance(snapshot, bytes) else snapshot
    return Start(
        start=start, rules=RULES_VERSION, digest=digest, snapshot=data, view=compress(view)
    ).packed()


@final
class JournalEncoder:
    """Records the commands, and what a spectator is sent. Call `start_segment` first."""

    def __init__(
        self, publisher: Publisher, emit: Callable[[bytes, Payload], None], segment_s: float
    ) -> None:
        self._match = match = publisher.match
        self._publisher = publisher
        self._emit = emit
        self._segment_ticks = max(1, round(segment_s * match.clock.rate))
        # Under a second, so that a mark's write has returned before the second is over.
        self._mark_ticks = max(1, match.clock.rate * 4 // 5)
        self._pack = small_packer().pack
        self._viewer: Viewer | None = None
        self._ticks = match.ticks
        self._segment_end = self._postponed_until = 0
        self._running: list[Command] | None = None
        self._frames: list[bytes] = []
        self._fingerprints: list[bytes] = []

    @property
    def wants_segment(self) -> bool:
        return self._ticks >= self._segment_end and not self._match.ended

    @property
    def may_try_segment(self) -> bool:
        return self._match.ticks >= self._postponed_until

    def postpone_segment(self) -> None:
        """Wait a segment's length before the next snapshot, since one has failed."""
        self._segment_end = self._postponed_until = self._match.ticks + self._segment_ticks

    def start_segment(self, snapshot: bytes | CompressedSnapshot, after_gap: bool = False) -> None:
        """Emit a snapshot that has been taken since the last tick."""
        start = self._match.ticks
        viewer = self._publisher.attach(None)
        if after_gap:
            self._frames, self._fingerprints, self._running = [], [], None
        self.record_pending_ticks()
        self._ticks = start
        self.detach()
        self._viewer = viewer
        view, viewer.snapshot = viewer.snapshot, b""
        self._segment_end = start + self._segment_ticks
        self._emit(START, lambda: _start_payload(start, snapshot, view))

    def before_step(self, commands: list[Command]) -> None:
        """Note the commands of the tick that is about to run."""
        self._running = commands

    def after_step(self, events: list[Event]) -> None:
        """Note the tick that has just been published."""
        assert self._viewer is not None
        self._frames.append(self._publisher.frame(self._viewer))
        self._fingerprints.append(fingerprint(self._match, len(events)))
        commands, self._running = self._running, None
        self._ticks += 1
        if commands:
            self.record_pending_ticks(self._pack(encode_tick_commands(self._ticks - 1, commands)))
        elif len(self._fingerprints) >= self._mark_ticks:
            self.record_pending_ticks()

    def record_pending_ticks(self, commands: bytes = b"") -> None:
        """Emit the ticks that are not emitted yet."""
        if self._fingerprints:
            frames, prints = b"".join(self._frames), b"".join(self._fingerprints)
            self._frames, self._fingerprints = [], []
            ticks = {"end": self._ticks, "commands": commands, "frames": frames, "prints": prints}
            self._emit(TICKS, self._pack(ticks))

    def end(self, reason: str, winner: int | None, error: str | None) -> None:
        """Emit the end record, with the commands of a tick that raised, if one did."""
        self.record_pending_ticks()
        failed = (
            None
            if self._running is None
            else self._pack(encode_tick_commands(self._ticks, self._running))
        )
        self._emit(END, End(reason=reason, winner=winner, error=error, failed_tick=failed).packed())

    def detach(self) -> None:
        if self._viewer is not None:
            self._publisher.detach(self._viewer)
            self._viewer = None
