"""Reads a journal back: the match's latest state, or what can be saved of a damaged one."""

from __future__ import annotations

import contextlib
import json
from dataclasses import dataclass
from typing import Any, BinaryIO

from net.rooms.ended_match import LOST, Result, result_of
from net.rooms.lobby import Lobby
from net.rooms.reservations import saved_token_hashes
from net.rooms.room import Room
from ops.recording import entries
from ops.recording.encoder import CompressedSnapshot, compress_snapshot
from ops.recording.entries import End, Head, JournalSegment, Outcome, Start, Ticks, read_entry
from ops.recording.records import RecordFile, RecordingError, damaged, intact_records, unpack
from sim import Match

_LOST_MESSAGE = "the server could not recover this match; its log says why"


@dataclass
class SavedMatch:
    """A match's latest state, as read from its journal."""

    head: Head
    last_segment: JournalSegment
    state: dict[str, Any]
    end: End | None
    outcome: Outcome | None
    size: int  # of the journal's intact part
    torn_bytes: int


def read_journal(file: BinaryIO, after: SavedMatch | None = None) -> SavedMatch:
    """Check every record, and unpack those that a recovery needs.

    `after` is an earlier reading to go on from, if a snapshot and a state have been added since.
    """
    last = {} if after is None else {entries.HEAD: after.head.packed()}
    ticks: list[bytes] = []
    records = RecordFile(file, "journal")
    if after is not None:
        records.end = after.size
    for kind, payload, _ in records:
        if kind == entries.TICKS:
            ticks.append(payload)
        else:
            last[kind] = payload
            if kind == entries.START:
                ticks = []
    if not last.keys() >= {entries.HEAD, entries.START, entries.STATE}:
        raise damaged("it ends before its first snapshot and state do")
    last_segment = JournalSegment(last[entries.START])
    for payload in ticks:
        last_segment.extend(payload)
    return SavedMatch(
        head=read_entry(Head, last[entries.HEAD]),
        last_segment=last_segment,
        state=unpack(last[entries.STATE]),
        end=read_entry(End, last[entries.END]) if entries.END in last else None,
        outcome=read_entry(Outcome, last[entries.OUTCOME]) if entries.OUTCOME in last else None,
        size=records.end,
        torn_bytes=records.size - records.end,
    )


def restore_room(lobby: Lobby, saved: SavedMatch, match: Match) -> tuple[Room, CompressedSnapshot]:
    """Make a saved match's room, not yet admitted, and give it with the match's snapshot."""
    room = lobby.make_room(saved.head.match, match, saved.head.pack_hash)
    try:
        room.restore_state(saved.state)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise damaged(f"its room's state cannot be read ({error!r})") from None
    # A match that cannot even be listed, or saved again, must not get as far as the lobby.
    try:
        json.dumps(room.summary())
        return room, compress_snapshot(match.snapshot())
    except Exception as error:
        raise damaged(f"its match cannot be listed or saved again ({error!r})") from None


def salvage_result(match_id: str, file: BinaryIO) -> tuple[Result, frozenset[bytes]]:
    """Give the result and the tokens' hashes of a match that will not be resumed.

    It passes over damage. The result is the journal's own if the match had ended, and else `lost`.
    """
    last = {record.kind: record.payload for record in intact_records(file)}
    summary: dict[str, Any] = {
        **{"id": match_id, "external_id": None, "reserved": False, "level": "", "pack": ""},
        **{"pack_hash": "", "tick": 0, "tick_rate": 1, "seed": 0, "bots": False, "seats": []},
        "keys": {},
        "result": {"reason": LOST, "winner": None, "error": _LOST_MESSAGE},
    }
    hashes: frozenset[bytes] = frozenset()
    unreadable = contextlib.suppress(RecordingError, LookupError, TypeError, AttributeError)
    with unreadable:
        outcome = read_entry(Outcome, last[entries.OUTCOME])
        if outcome.result["id"] == match_id:
            return outcome.result, frozenset(outcome.token_hashes)
    with unreadable:
        summary |= read_entry(Head, last[entries.HEAD]).model_dump(exclude={"match", "created"})
    with unreadable:
        summary["tick"] = read_entry(Start, last[entries.START]).start
    with unreadable:
        summary["tick"] = max(summary["tick"], read_entry(Ticks, last[entries.TICKS]).end)
    with unreadable:
        state = unpack(last[entries.STATE])
        external_id = state["booking"]["external_id"]
        summary["external_id"] = external_id if isinstance(external_id, str) else None
        summary["reserved"] = bool(summary["external_id"] or state["booking"]["ticket_ids"])
        hashes = saved_token_hashes(state["tickets"])
    return result_of(summary, None), hashes
