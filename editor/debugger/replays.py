"""Shows a replay in the debugger: by running it again, or else from its recorded frames."""

from __future__ import annotations

import base64
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any, NamedTuple, Protocol

import msgpack

from content.compiler import LoadedPack
from content.default_rules import default_rules_pack
from editor.debugger.formatting import Json
from editor.debugger.inspection import content_of, hits_of
from editor.debugger.requests import HitRequest, MarksRequest, OutlineRequest, SeekRequest
from editor.debugger.rerun import EventScan, RerunSession
from editor.debugger.timeline import Cursor
from editor.debugger.trace import HISTORY_S
from net.replica.view import View
from net.rooms.errors import RefusedError
from sim import RULES_VERSION, Command, Match
from sim.fingerprint import fingerprint
from sim.level.definition import LevelDefinition

_FINGERPRINT_BYTES = 4
_MARGIN = 3000.0


class Span(Protocol):
    """Gives a segment's ticks, from `start` up to and without `end`, and its rules version."""

    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def rules(self) -> int: ...


class Recording(Protocol):
    """Reads a replay's file. `ops` implements this, and raises errors that name the fault."""

    @property
    def head(self) -> Any: ...
    @property
    def end(self) -> Any: ...
    @property
    def spans(self) -> Sequence[Span]: ...
    @property
    def content(self) -> LoadedPack: ...
    def commands(self, tick: int = 0) -> Iterator[tuple[int, list[Command]]]: ...
    def fingerprints(self, tick: int) -> bytes: ...
    def frames(self, tick: int = 0) -> Iterator[Json]: ...
    def events(self, tick: int = 0) -> Iterator[Json]: ...
    def match_at(self, ticks: int) -> Match: ...


class _CannotRerun(Exception):
    """The replay cannot be simulated again here, so only its frames can be shown."""


class _Inputs(NamedTuple):
    span: Span
    commands: dict[int, list[Command]]
    fingerprints: bytes


class _ReplaySource:
    """Feeds a replay's commands to a match, and checks each tick against its fingerprint."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._spans = recording.spans
        self._inputs: _Inputs | None = None
        self._origins: list[int] = []
        for before, span in zip([None, *self._spans], self._spans, strict=False):
            goes_on = before is not None and (before.rules, before.end) == (span.rules, span.start)
            self._origins.append(self._origins[-1] if goes_on else span.start)

    def _number(self, tick: int) -> int:
        return max(0, bisect_right(self._spans, tick, key=lambda span: span.start) - 1)

    def span(self, tick: int) -> Span:
        return self._spans[self._number(tick)]

    def origin(self, tick: int) -> int:
        return self._origins[self._number(tick)]

    def nearest_start(self, tick: int) -> int:
        return self.span(tick).start

    def start(self, tick: int) -> Cursor:
        return self.resume(self._recording.match_at(tick))

    def resume(self, match: Match) -> Cursor:
        return Cursor(match, lambda: self._step(match))

    def _step(self, match: Match) -> None:
        tick = match.ticks
        span = self.span(tick)
        if self._inputs is None or self._inputs.span is not span:
            issued = self._recording.commands(span.start)
            commands = dict(takewhile(lambda each: each[0] < span.end, issued))
            self._inputs = _Inputs(span, commands, self._recording.fingerprints(tick))
        found = fingerprint(match, len(match.step(self._inputs.commands.get(tick, []))))
        at = (tick - span.start) * _FINGERPRINT_BYTES
        if found != self._inputs.fingerprints[at : at + _FINGERPRINT_BYTES]:
            raise _CannotRerun(
                f"tick {tick} does not run again as it was recorded, as when a plug-in has changed"
            )


class _RecordedSegment:
    """Holds one segment's recorded frames and hits."""

    def __init__(self, recording: Recording, span: Span) -> None:
        self.span = span
        self.frames: list[tuple[int, bytes]] = []
        self.hits: list[Json] = []
        self._view = View()
        for frame in recording.frames(span.start):
            if frame["t"] == "snapshot" and self.frames:
                break
            events = self._view.apply(frame)
            self.frames.append((frame["tick"], msgpack.packb(frame)))
            for name in ("damage", "heal"):
                named = [each for each in events if each["event"] == name]
                self.hits += [self._hit(index, each) for index, each in enumerate(named)]

    def bounds(self) -> list[list[float]]:
        """Return bounds around the units, for when the level's map is not known."""
        places = [self._view.position(unit) for unit in self._view.units()] or [(0.0, 0.0)]
        axes = list(zip(*places, strict=True))
        return [[min(each) - _MARGIN for each in axes], [max(each) + _MARGIN for each in axes]]

    def _describe_unit(self, id: int | None) -> Json | None:
        entity = self._view.entities.get(id or 0) or self._view.departed.get(id or 0)
        return {"id": id, "name": f"{entity.kind if entity else 'unit'} #{id}"} if id else None

    def _hit(self, index: int, event: Json) -> Json:
        return {
            "tick": event["tick"],
            "index": index,
            "is_heal": event["event"] == "heal",
            "amount": event["amount"],
            "school": event.get("school", ""),
            "crit": event.get("crit", False),
            "source": self._describe_unit(event["source"]),
            "target": self._describe_unit(event["unit"]),
            "what": event["skill"] or None,
            "stopped_by": None,
            "cause": None,
        }


class ReplaySession:
    """Answers the page's questions about one replay."""

    def __init__(self, recording: Recording, fault: type[Exception]) -> None:
        """Take a recording, and `fault`, the exception that the recording raises."""
        self._recording = recording
        self._fault = fault
        self._source = _ReplaySource(recording)
        self._first, self._last = recording.spans[0].start, recording.spans[-1].end - 1
        if self._last < self._first:
            raise RefusedError(409, "empty_replay", "the match had not begun: no tick is recorded")
        self._scan = EventScan(recording.events())
        self._segment: _RecordedSegment | None = None
        self._rerun: RerunSession | None = None
        self._load_error = ""
        # By the start of a segment: the first tick that is known not to run again, and why.
        self._broken: dict[int, tuple[int, str]] = {}
        try:
            self._rerun = RerunSession(recording.content, self._source, recording.head.tick_rate)
        except fault as error:
            self._load_error = str(error)

    def metadata(self) -> Json:
        head, end = self._recording.head, self._recording.end
        return {
            "level": head.level,
            "match": head.match,
            "tick_rate": head.tick_rate,
            "first": self._first,
            "last": self._last,
            "error": end.error,
            **self._content(head.level),
        }

    def _content(self, level: str) -> Json:
        if self._rerun is not None and level in (pack := self._recording.content.pack).levels:
            return content_of(pack, pack.levels[level])
        blank = content_of(default_rules_pack(), LevelDefinition(level))
        blank["content"]["level"]["bounds"] = self._segment_at(self._first).bounds()
        return blank

    def marks(self, question: MarksRequest) -> Json:
        return self._scan.marks(question)

    def _runner(self, tick: int) -> RerunSession:
        span = self._source.span(tick)
        if tick >= span.end:
            raise _CannotRerun("this tick was not recorded, since the server's disk was down")
        if span.rules != RULES_VERSION:
            raise _CannotRerun(
                f"it was recorded under rules {span.rules}, and this release has "
                f"rules {RULES_VERSION}"
            )
        if self._rerun is None:
            raise _CannotRerun(self._load_error)
        if span.start in self._broken and tick >= self._broken[span.start][0]:
            raise _CannotRerun(self._broken[span.start][1])
        return self._rerun

    def view(self, question: SeekRequest) -> Json:
        question = question.within(self._first, self._last)
        tick, after = question.tick, question.after
        # Breakpoints are not looked for across a gap or a change of rules.
        if after is not None and self._source.origin(after) != self._source.origin(tick):
            question = question.model_copy(update={"after": None})
        try:
            rerun = self._runner(tick)
        except _CannotRerun as error:
            return self._recorded(question, str(error))
        try:
            return rerun.view(question)
        except Exception as error:  # a foreign snapshot or command can trip the rules anywhere
            is_explained = isinstance(error, _CannotRerun | self._fault)
            cause = str(error) if is_explained else f"running it again raises {error!r}"
            self._broken[self._source.span(tick).start] = (tick, cause)
            return self._recorded(question, cause)

    def _segment_at(self, tick: int) -> _RecordedSegment:
        span = self._source.span(tick)
        if self._segment is None or self._segment.span is not span:
            try:
                self._segment = _RecordedSegment(self._recording, span)
            except (LookupError, TypeError, ValueError, AttributeError):
                raise self._fault("it is damaged: a frame in it is not of the protocol") from None
        return self._segment

    def _recorded(self, question: SeekRequest, cause: str) -> Json:
        """Describe a tick from the recorded frames alone. `cause` tells why it was not rerun."""
        tick, rate = question.tick, self._recording.head.tick_rate
        segment = self._segment_at(tick)
        frames = b"".join(data for at, data in segment.frames if at <= tick)
        hits = [hit for hit in segment.hits if tick - HISTORY_S * rate < hit["tick"] <= tick]
        return {
            "tick": tick,
            "frames": base64.b64encode(frames).decode(),
            "owner": question.unit,
            "unit": None,
            "trees": [],
            "level_keys": [],
            "hits": hits_of(hits, question.unit),
            "notes": [],
            "stop": None,
            "only_frames": cause,
        }

    def hit(self, question: HitRequest) -> Json:
        tick = question.tick
        if not self._first <= tick <= self._last:
            raise RefusedError(404, "unknown_hit", f"the replay has no tick {tick}")
        try:
            return self._runner(tick).hit(question)
        except _CannotRerun as error:
            raise RefusedError(
                409, "only_frames", f"its arithmetic is not known: {error}"
            ) from None

    def outline(self, question: OutlineRequest) -> Json:
        if self._rerun is None:
            raise RefusedError(409, "only_frames", f"its trees are not known: {self._load_error}")
        return self._rerun.outline(question)
