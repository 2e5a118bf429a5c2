"""Records a match that no server runs, straight to a replay."""

from __future__ import annotations

from collections.abc import Sequence
from typing import IO

from content.bundles.bundle import Bundle
from net.sync.name_table import NameTable
from net.sync.publisher import Publisher
from ops.recording.encoder import SEGMENT_S, JournalEncoder, head_of
from ops.recording.entries import UNFINISHED
from ops.recording.replay_writer import ReplayWriter
from sim import Command, Event, Match


class OfflineRecorder:
    """Steps a match and records it. Call `step` in place of the match's own, and then `finish`."""

    def __init__(
        self, match: Match, bundle: Bundle, out: IO[bytes], segment_s: float = SEGMENT_S
    ) -> None:
        self.match = match
        self._publisher = Publisher(match, NameTable(match.pack))
        self._writer = ReplayWriter(out, head_of("simulated", match, bundle.hash), bundle.data)
        self._encoder = JournalEncoder(self._publisher, self._writer.take, segment_s)
        self._encoder.start_segment(self.match.snapshot())

    def step(self, commands: Sequence[Command] = ()) -> list[Event]:
        if self.match.ended:
            return []
        if self._encoder.wants_segment:
            self._encoder.start_segment(self.match.snapshot())
        self._encoder.before_step(list(commands))
        events = self.match.step(commands)
        self._publisher.publish(events)
        self._encoder.after_step(events)
        return events

    def finish(self, crash: Exception | None = None) -> None:
        """Write the replay's end. `crash` is the exception that `step` raised, if any."""
        match = self.match
        if crash is None:
            self._encoder.end(match.end_reason or UNFINISHED, match.winner, match.error or None)
        else:
            self._encoder.end("error", None, repr(crash))
        self._writer.finish(None if crash or match.error else match.digest())
