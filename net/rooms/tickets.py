"""Who holds each seat of a room, or a spectator's place, and by which token."""

from __future__ import annotations

import hashlib
import secrets
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from net.rooms.errors import RefusedError
from sim import Match
from sim.level.seats import Seat

if TYPE_CHECKING:
    from net.rooms.feed import Feed

_SAVED_FIELDS = ("name", "is_ready")


def hash_token(token: str) -> bytes:
    """A token is 256 random bits, so a fast hash with no salt is enough."""
    return hashlib.sha256(token.encode()).digest()


@dataclass(slots=True, eq=False)
class Ticket:
    token_hash: bytes
    name: str
    seat: Seat | None  # None for a spectator
    absent_since: float
    feed: Feed | None = None
    last_seq: int = -1  # of the last command queued
    is_ready: bool = False


class Tickets:
    def __init__(self, match: Match, max_spectators: int) -> None:
        self._match = match
        self._max_spectators = max_spectators
        self.by_hash: dict[bytes, Ticket] = {}
        self.players: dict[int, Ticket] = {}  # by hero id

    def issue(self, name: str, seat: Seat | None, now: float) -> tuple[str, Ticket]:
        """The token is given out this once, and kept only as its hash."""
        if seat is None and len(self.by_hash) - len(self.players) >= self._max_spectators:
            message = f"the match already has its {self._max_spectators} spectators"
            raise RefusedError(409, "too_many_spectators", message)
        token = secrets.token_urlsafe(32)
        ticket = Ticket(hash_token(token), name, seat, now)
        self.by_hash[ticket.token_hash] = ticket
        if seat is not None:
            self.players[seat.unit_id] = ticket
        return token, ticket

    def saved(self) -> list[dict[str, Any]]:
        return [
            {"hash": ticket.token_hash, "unit": ticket.seat and ticket.seat.unit_id}
            | {field: getattr(ticket, field) for field in _SAVED_FIELDS}
            for ticket in self.by_hash.values()
        ]

    def restore(self, saved: list[dict[str, Any]], now: float) -> None:
        """Every seat is held anew from `now`."""
        seats = {seat.unit_id: seat for seat in self._match.seats}
        for row in saved:
            seat = None if row["unit"] is None else seats[row["unit"]]
            fields = {field: row[field] for field in _SAVED_FIELDS if field in row}
            ticket = Ticket(token_hash=row["hash"], seat=seat, absent_since=now, **fields)
            self.by_hash[ticket.token_hash] = ticket
            if seat is not None:
                ticket.last_seq = seat.last_seq
                self.players[seat.unit_id] = ticket

    def revoke(self, ticket: Ticket) -> None:
        del self.by_hash[ticket.token_hash]
        if ticket.seat is not None:
            del self.players[ticket.seat.unit_id]

    def free_seat(self, team: int | None, hero: str | None) -> Seat:
        """On the team with the fewest players; and there, one that has that hero already."""
        seats = self._match.seats
        teams = sorted({seat.team for seat in seats})
        if team is not None and team not in teams:
            message = f"the level has no seat on team {team}; its teams: {teams}"
            raise RefusedError(400, "unknown_team", message)
        taken = Counter(seat.team for seat in seats if seat.unit_id in self.players)
        free = [s for s in seats if s.unit_id not in self.players and team in (None, s.team)]
        if not free and team is None:
            raise RefusedError(409, "match_full", f"all {len(seats)} seats are taken")
        if not free:
            raise RefusedError(409, "team_full", f"every seat on team {team} is taken")
        chosen = min(free, key=lambda seat: taken[seat.team]).team
        free = [seat for seat in free if seat.team == chosen]
        return next((s for s in free if s.hero and s.hero.definition.id == hero), free[0])

    def absent_longer_than(self, seconds: float, now: float) -> list[Ticket]:
        return [
            ticket
            for ticket in self.by_hash.values()
            if ticket.feed is None and now - ticket.absent_since >= seconds
        ]
