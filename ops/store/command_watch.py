"""Notes a match's commands in the store before they run, in case they kill the server.

Such commands never reach the journal, and their client sends them to each next server again.
"""

from __future__ import annotations

import msgpack

from net.rooms.lobby import Lobby
from net.rooms.room import Room
from ops.recording.crash_marker import Suspect
from ops.recording.encoder import encode_tick_commands
from ops.store.session import Lease, Session
from sim import Command

_MAX_NOTES = 3  # for one tick, so that a stream of commands cannot hold the match up
_MAX_MISSED_TURNS = 16


def noted_tick(match_id: str, note: bytes) -> Suspect:
    """Read a note that the store has kept."""
    return Suspect(match_id, msgpack.unpackb(note)["tick"], note)


class CommandWatch:
    """Is a room's `before_commands`: it puts a turn off until the store has its commands."""

    def __init__(
        self, lobby: Lobby, room: Room, session: Session, lease: Lease, until_tick: float
    ) -> None:
        self._lobby = lobby
        self._room = room
        self._session = session
        self._lease = lease
        self._until_tick = until_tick
        self._tick = -1
        self._noted: list[Command] = []
        self._notes = 0
        self._is_waiting = False
        self._missed_turns = 0  # which are made up for, so that a far store slows no match

    def __call__(self, commands: list[Command]) -> bool:
        may_run = self._may_run(commands)
        self._missed_turns = min(_MAX_MISSED_TURNS, self._missed_turns + (not may_run))
        return may_run

    def _may_run(self, commands: list[Command]) -> bool:
        tick = self._room.match.ticks
        if self._is_waiting:
            return False
        if tick != self._tick:
            self._tick, self._noted, self._notes = tick, [], 0
        if tick >= self._until_tick or commands == self._noted or self._notes >= _MAX_NOTES:
            return True
        self._noted, self._is_waiting = commands, True
        self._notes += 1
        self._session.start(self._note(tick, commands))
        return False

    async def _note(self, tick: int, commands: list[Command]) -> None:
        try:
            note = msgpack.packb(encode_tick_commands(tick, commands))
            await self._session.insist("note_tick", **self._lease.proof, note=note)
        finally:
            self._is_waiting = False
        # A server that is stopping may have stopped the match, and leaves it to the ticker.
        while self._session.holds(self._lease) and not self._lobby.is_closing:
            if self._is_waiting or not self._missed_turns:
                return
            self._missed_turns -= 1
            self._room.tick()
