"""Declares and checks what each kind of record in a journal or a replay holds.

docs/operators/recording.md gives the layouts.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Any, TypeVar

import msgpack
from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from ops.recording.records import damaged, unpack, unpack_each
from sim import Command
from sim.commands import ARGUMENT_TYPES

HEAD = b"H"
END = b"E"
# Only in journals.
START = b"S"
TICKS = b"T"
STATE = b"R"
OUTCOME = b"O"
# Only in replays.
BUNDLE = b"B"
SEGMENT = b"G"
GAP = b"X"

PRINT_BYTES = 4
UNFINISHED = "unfinished"  # the reason of a replay that stops before its match did

Tick = Annotated[int, Field(ge=0, lt=1 << 48)]


class Entry(BaseModel):
    """The payload of one record. Fields that a later release adds are ignored."""

    model_config = ConfigDict(strict=True, frozen=True)

    def packed(self) -> bytes:
        return msgpack.packb(self.model_dump())


class Head(Entry):
    """Says which match was recorded, and with which pack, level and seed."""

    match: str
    pack: str
    pack_hash: str = Field(pattern="^[0-9a-f]{64}$")
    level: str
    seed: int
    tick_rate: int = Field(ge=1)
    bots: bool
    created: str


class Start(Entry):
    """The match before tick `start`. `snapshot` and `view` are compressed."""

    start: Tick
    rules: int
    digest: str
    snapshot: bytes
    view: bytes


class Segment(Start):
    """A `Start` together with its ticks up to `end`, which are compressed too."""

    end: Tick
    command_count: int
    commands: bytes
    frames: bytes
    prints: bytes


class Ticks(Entry):
    """The ticks since the record before, up to `end`. Only the last of them has commands."""

    end: Tick
    commands: bytes
    frames: bytes
    prints: bytes


class End(Entry):
    """Says how the match ended."""

    reason: str
    winner: int | None
    error: str | None
    # The commands of a tick that raised an exception, and so is in no segment.
    failed_tick: bytes | None = None
    digest: str | None = None


class Outcome(Entry):
    """An ended match's result, with the token hashes of the clients that may return."""

    result: dict[str, Any]
    token_hashes: list[bytes]


class Gap(Entry):
    """The ticks from `start` up to, and without, `end` were not recorded."""

    start: Tick
    end: Tick


_STORED_TYPES: dict[str, Any] = {
    "id": (int | None, None),
    "count": (int | None, None),
    "point": (Annotated[tuple[float, float], Field(strict=False)] | None, None),
    "word": (str, ""),
    "flag": (bool, False),
    "data": (Any, None),
}
"""The stored type and the default of each type of a command's argument."""

_StoredCommand = create_model(
    "_StoredCommand",
    __base__=Entry,
    kind=(str, ...),
    unit=(int, 0),
    seq=(int | None, None),
    **{name: _STORED_TYPES[type_name] for name, type_name in ARGUMENT_TYPES.items()},
)


class _Commands(Entry):
    """The commands of one tick."""

    tick: Tick
    commands: list[_StoredCommand]  # type: ignore[valid-type]


E = TypeVar("E", bound=Entry)


def _checked(model: type[E], value: object) -> E:
    try:
        return model.model_validate(value)
    except ValidationError as error:
        place = error.errors()[0]["loc"]
        what = model.__name__.strip("_").lower()
        raise damaged(f"a {what} record has a bad {place[-1] if place else 'layout'}") from None


def read_entry(model: type[E], payload: bytes) -> E:
    return _checked(model, unpack(payload))


def read_commands(data: bytes, start: int, end: int) -> Iterator[tuple[int, list[Command]]]:
    """Yield each tick that has commands, in order, with those commands."""
    for value in unpack_each(data):
        entry = _checked(_Commands, value)
        if not start <= entry.tick < end:
            raise damaged(f"the commands of tick {entry.tick} are out of order")
        start = entry.tick + 1
        yield entry.tick, [Command(**vars(order)) for order in entry.commands]


def commands_by_tick(data: bytes, start: int, end: int) -> Iterator[list[Command]]:
    """Yield a list of commands for every tick from `start` up to `end`."""
    for tick, commands in read_commands(data, start, end):
        yield from ([] for _ in range(start, tick))
        yield commands
        start = tick + 1
    yield from ([] for _ in range(start, end))


class JournalSegment:
    """A journal's start record with the ticks that follow it."""

    def __init__(self, payload: bytes) -> None:
        self.start = read_entry(Start, payload)
        self.end = self.start.start
        self.commands: list[bytes] = []
        self.frames = bytearray()
        self.prints = bytearray()

    def extend(self, payload: bytes) -> None:
        ticks = read_entry(Ticks, payload)
        if len(ticks.prints) != (ticks.end - self.end) * PRINT_BYTES:
            raise damaged(f"ticks are missing or repeated after tick {self.end}")
        self.end = ticks.end
        if ticks.commands:
            self.commands.append(ticks.commands)
        self.frames += ticks.frames
        self.prints += ticks.prints
