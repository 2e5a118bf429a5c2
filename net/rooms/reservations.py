"""Tracks who holds each seat or spectator's place of a room, and by which token."""

from __future__ import annotations

import base64
import hashlib
import hmac
import math
import secrets
from collections import Counter
from typing import Any

from net.rooms.errors import RefusedError
from net.rooms.feed import Feed
from net.rooms.rejections import Rejection, Rejections
from sim import Match
from sim.level.seats import Seat

MAX_SPARE_TOKENS = 64
"""The limit for each seat. A repeated request adds one after each restart or transfer."""

# These attributes' names are also keys of the stored format.
_SAVED_FIELDS = ("name", "is_ready", "id", "player_id", "spare_hashes")


def hash_token(token: str) -> bytes:
    """Hash a token for storage. A token is 256 random bits, so a fast, unsalted hash is enough."""
    return hashlib.sha256(token.encode()).digest()


def saved_token_hashes(saved: dict[str, Any]) -> frozenset[bytes]:
    """Return the token hashes in what `Reservations.saved` gave."""
    rows = saved["rows"]
    return frozenset(each for row in rows for each in (row["hash"], *row.get("spare_hashes", ())))


class SeatReservation:
    """Holds a seat, or a spectator's place, for whoever has its token."""

    def __init__(
        self, id: str, token_hash: bytes, name: str, seat: Seat | None, absent_since: float
    ) -> None:
        self.id = id
        self.token_hash = token_hash
        self.name = name
        self.seat = seat  # None for a spectator
        self.absent_since = absent_since
        self.feed: Feed | None = None
        self.last_seq = -1  # of the last command queued
        self.is_ready = False
        self.player_id: str | None = None
        self.spare_hashes: list[bytes] = []  # see `reissue_token`
        self.rejections = Rejections()
        self.heard_at = math.inf  # when its last connection last sent a frame, if it had one


class Reservations:
    """Issues, finds and revokes the seat reservations of one room."""

    def __init__(self, match: Match, max_spectators: int) -> None:
        self._match = match
        self._max_spectators = max_spectators
        self.by_hash: dict[bytes, SeatReservation] = {}
        self.players: dict[int, SeatReservation] = {}  # by hero id
        self.player_ids: dict[int, str | None] = {}  # of each hero's last player, gone or not
        self.player_names: dict[int, str] = {}  # likewise
        self._by_spare_hash: dict[bytes, SeatReservation] = {}
        # Never saved, so that nothing on disk yields a token.
        self._secret = secrets.token_bytes(32)

    def _token(self, reservation_id: str) -> str:
        digest = hmac.digest(self._secret, reservation_id.encode(), "sha256")
        return base64.urlsafe_b64encode(digest).decode().rstrip("=")

    def find(self, token_hash: bytes) -> SeatReservation | None:
        return self.by_hash.get(token_hash) or self._by_spare_hash.get(token_hash)

    def hashes(self) -> frozenset[bytes]:
        """Return the hash of every token that works, spare ones included."""
        return frozenset((*self.by_hash, *self._by_spare_hash))

    def reissue_token(self, reservation: SeatReservation, now: float) -> str:
        """Return a reservation's token again, and restart its hold.

        After a restart or a transfer the token is a new one, which works beside the earlier ones.
        """
        token = self._token(reservation.id)
        if self.find(token_hash := hash_token(token)) is None:
            if len(reservation.spare_hashes) >= MAX_SPARE_TOKENS:
                message = (
                    f"seat {reservation.id} has {MAX_SPARE_TOKENS} spare tokens, which all work"
                )
                raise RefusedError(409, "match_full", f"{message}; use one, or revoke it")
            reservation.spare_hashes.append(token_hash)
            self._by_spare_hash[token_hash] = reservation
        reservation.absent_since = now
        return token

    def issue(
        self, name: str, seat: Seat | None, now: float, player_id: str | None = None
    ) -> tuple[str, SeatReservation]:
        """Reserve a seat, or a spectator's place, and return its token. Only the hash is kept."""
        if seat is None and len(self.by_hash) - len(self.players) >= self._max_spectators:
            message = f"the match already has its {self._max_spectators} spectators"
            raise RefusedError(409, "too_many_spectators", message)
        id = f"s{secrets.token_hex(8)}"  # never to be mistaken for a unit's number
        token = self._token(id)
        reservation = SeatReservation(id, hash_token(token), name, seat, now)
        reservation.player_id = player_id
        self.by_hash[reservation.token_hash] = reservation
        if seat is not None:
            self.player_ids[seat.unit_id] = player_id
            self.player_names[seat.unit_id] = name
            self.players[seat.unit_id] = reservation
        return token, reservation

    def saved(self) -> dict[str, Any]:
        """Return the reservations as plain data. The keys are a stored format."""
        rows = [
            {"hash": reservation.token_hash, "unit": reservation.seat and reservation.seat.unit_id}
            | {field: getattr(reservation, field) for field in _SAVED_FIELDS}
            | {"rejections": [list(each) for each in reservation.rejections.unread()]}
            for reservation in self.by_hash.values()
        ]
        return {
            "rows": rows,
            "player_ids": list(self.player_ids.items()),
            "player_names": list(self.player_names.items()),
        }

    def restore(self, saved: dict[str, Any], now: float) -> None:
        """Load what `saved` gave. Every seat's hold starts again from `now`."""
        seats = {seat.unit_id: seat for seat in self._match.seats}
        self.player_ids = dict(saved["player_ids"])
        self.player_names = dict(saved.get("player_names", ()))
        for row in saved["rows"]:
            seat = None if row["unit"] is None else seats[row["unit"]]
            reservation = SeatReservation(row.get("id", ""), row["hash"], row["name"], seat, now)
            reservation.is_ready = row.get("is_ready", False)
            reservation.player_id = row.get("player_id")
            reservation.spare_hashes = list(row.get("spare_hashes", ()))
            reservation.heard_at = -math.inf  # it may have been away for any time
            for seq, reason, tick in row.get("rejections", ()):
                reservation.rejections.add_unsent(Rejection(int(seq), str(reason), int(tick)))
            self._by_spare_hash.update(dict.fromkeys(reservation.spare_hashes, reservation))
            self.by_hash[reservation.token_hash] = reservation
            if seat is not None:
                reservation.last_seq = seat.last_seq
                self.player_names[seat.unit_id] = reservation.name
                self.players[seat.unit_id] = reservation

    def revoke(self, reservation: SeatReservation) -> None:
        del self.by_hash[reservation.token_hash]
        for spare in reservation.spare_hashes:
            del self._by_spare_hash[spare]
        if reservation.seat is not None:
            del self.players[reservation.seat.unit_id]

    def pick_free_seat(self, team: int | None, hero: str | None) -> Seat:
        """Pick a free seat on the team with the fewest players, preferring one that has `hero`."""
        seats = self._match.seats
        teams = sorted({seat.team for seat in seats})
        if team is not None and team not in teams:
            message = f"the level has no seat on team {team}; its teams: {teams}"
            raise RefusedError(400, "unknown_team", message)
        taken = Counter([seat.team for seat in seats if seat.unit_id in self.players])
        free = [s for s in seats if s.unit_id not in self.players and team in (None, s.team)]
        if not free and team is None:
            raise RefusedError(409, "match_full", f"all {len(seats)} seats are taken")
        if not free:
            raise RefusedError(409, "team_full", f"every seat on team {team} is taken")
        chosen = min(free, key=lambda seat: taken[seat.team]).team
        free = [seat for seat in free if seat.team == chosen]
        return next((s for s in free if s.hero and s.hero.definition.id == hero), free[0])

    def extend_holds(self, seconds: float, now: float) -> None:
        """Extend every seat's hold, by leaving the last `seconds` out of its absence."""
        for reservation in self.by_hash.values():
            reservation.absent_since = min(now, reservation.absent_since + seconds)

    def absent_longer_than(self, seconds: float, now: float) -> list[SeatReservation]:
        return [
            reservation
            for reservation in self.by_hash.values()
            if reservation.feed is None and now - reservation.absent_since >= seconds
        ]
