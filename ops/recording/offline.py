"""Recording a match that no server runs, straight to a replay."""

from __future__ import annotations

from collections.abc import Sequence
from typing import IO

from content.bundle import Bundle
from net.sync.publisher import Publisher
from net.sync.values import Names
from ops.recording.entries import UNFINISHED
from ops.recording.replay_writer import ReplayWriter
from ops.recording.tape import SEGMENT_S, Tape, head_of
from sim import Command, Event, Match


class Recorded:
    """Step the match through this, and then call `finish`."""

    def __init__(
        self, match: Match, bundle: Bundle, out: IO[bytes], segment_s: float = SEGMENT_S
    ) -> None:
        self.match = match
        self._publisher = Publisher(match, Names(match.pack))
        self._writer = ReplayWriter(out, head_of("simulated", match, bundle.hash), bundle.data)
        self._tape = Tape(self._publisher, self._writer.take, segment_s)
        self._tape.start_segment()

    def step(self, commands: Sequence[Command] = ()) -> list[Event]:
        if self.match.ended:
            return []
        if self._tape.wants_segment:
            self._tape.start_segment()
        self._tape.stepping(list(commands))
        events = self.match.step(commands)
        self._publisher.publish(events)
        self._tape.stepped(events)
        return events

    def finish(self, crash: Exception | None = None) -> None:
        """`crash` is what `step` raised, if it did."""
        match = self.match
        if crash is None:
            self._tape.end(match.end_reason or UNFINISHED, match.winner, match.error or None)
        else:
            self._tape.end("error", None, repr(crash))
        self._writer.finish(None if crash or match.error else match.digest())
