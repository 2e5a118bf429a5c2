"""From a journal back to its match."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from net.rooms.lobby import Lobby
from net.rooms.room import Room
from ops.recording import entries
from ops.recording.blame import Blame, place_of
from ops.recording.entries import End, Head, Stretch, commands_by_tick, read_entry
from ops.recording.records import RecordFile, RecordingError, damaged, framed, unpack
from ops.recording.replay import restore
from sim import Match, Pack

MAX_FATAL_RECOVERIES = 2


class NeverBegun(RecordingError):
    """The journal's first write did not return, so nobody was told of its match."""


@dataclass
class Saved:
    """What a journal holds of its match's present."""

    head: Head
    stretch: Stretch
    state: dict[str, Any]
    end: End | None
    deaths: list[bytes]
    size: int
    torn_bytes: int


def read_journal(path: Path, after: Saved | None = None) -> Saved:
    """Checks every record, and unpacks only those that are needed.

    `after` is an earlier reading to go on from, if a snapshot and a state have been added since.
    """
    last = {} if after is None else {entries.HEAD: after.head.packed()}
    ticks: list[bytes] = []
    deaths: list[bytes] = []
    with path.open("rb") as file:
        if not file.read(1):
            raise NeverBegun("it is empty")
        records = RecordFile(file, "journal")
        if after is not None:
            records.end = after.size
        for kind, payload, _ in records:
            if kind == entries.TICKS:
                ticks.append(payload)
            elif kind == entries.DEATH:
                deaths.append(payload)
            else:
                last[kind] = payload
                if kind == entries.START:
                    ticks = []
    if not last.keys() >= {entries.HEAD, entries.START, entries.STATE}:
        raise damaged("it ends before its first snapshot and state do")
    stretch = Stretch(last[entries.START])
    for payload in ticks:
        stretch.extend(payload)
    return Saved(
        head=read_entry(Head, last[entries.HEAD]),
        stretch=stretch,
        state=unpack(last[entries.STATE]),
        end=read_entry(End, last[entries.END]) if entries.END in last else None,
        deaths=deaths,
        size=records.end,
        torn_bytes=records.size - records.end,
    )


def recover(path: Path, pack_of: Callable[[str], Pack], blame: Blame) -> tuple[Saved, Match]:
    """Drops a torn tail from the file, and leaves `blame` on the match for the caller to lift."""
    saved = read_journal(path)
    id = saved.head.match
    if id != path.stem:
        raise RecordingError(f"it is the journal of match {id!r}, and must be named so")
    if saved.torn_bytes:
        os.truncate(path, saved.size)
    if blame.culprit == id:
        _count_death(path, saved, blame.place)
    stretch = saved.stretch
    start = stretch.start.start
    blame.enter(id, f"the snapshot of tick {start}")
    match = restore(pack_of(saved.head.pack_hash), stretch.start)
    issued = commands_by_tick(b"".join(stretch.commands), start, stretch.end)
    for tick, commands in enumerate(issued, start):
        blame.enter(id, place_of(tick, commands))
        try:
            match.step(commands)
        except Exception as error:
            raise RecordingError(f"its tick {tick} raises {error!r}") from None
    return saved, match


def room_of(lobby: Lobby, saved: Saved, match: Match) -> tuple[Room, bytes]:
    """Not yet admitted, and with its match's snapshot."""
    room = lobby.make_room(saved.head.match, match, saved.head.pack_hash)
    try:
        room.restore_state(saved.state)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise damaged(f"its room's state cannot be read ({error!r})") from None
    # A match that cannot even be listed, or saved again, must not get as far as the lobby.
    try:
        json.dumps(room.summary())
        return room, match.snapshot()
    except Exception as error:
        raise damaged(f"its match cannot be listed or saved again ({error!r})") from None


def _count_death(path: Path, saved: Saved, place: str) -> None:
    if saved.deaths.count(place.encode()) + 1 >= MAX_FATAL_RECOVERIES:
        raise RecordingError(
            f"the server died in {MAX_FATAL_RECOVERIES} recoveries of this match, at {place}"
        )
    try:
        with path.open("ab") as file:
            file.write(framed(entries.DEATH, place.encode()))
    except OSError:
        with contextlib.suppress(OSError):
            os.truncate(path, saved.size)
