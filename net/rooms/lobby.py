"""Creates and finds the matches of one process, and remembers the ended ones."""

from __future__ import annotations

import itertools
import secrets
import time
from collections.abc import Callable, Mapping
from typing import Any, BinaryIO, Protocol

from net.limits import Limits
from net.rooms.digests import MAX_SLICING_S, digest_at_once, last_digest
from net.rooms.directory import Directory
from net.rooms.ended_match import EndedMatch, Result, ended_match_of, result_of
from net.rooms.errors import RefusedError
from net.rooms.load_forecast import LoadForecast
from net.rooms.metrics import LobbyTotals, Metrics
from net.rooms.recording import MAX_STORE_WAIT_S, Recording, not_stored_error
from net.rooms.room import SHUTDOWN, Room
from net.rooms.run_state import RUNNING
from net.rooms.ticker import Ticker
from net.rooms.transfers import MovedMatch, TransferRegistry
from net.sync.name_table import NameTable
from sim import Match, Pack

_ARRIVAL_WAIT_S = 2.0  # well within the silence after which a client reconnects
_THAW_WAIT_S = 5.0
_END_WAIT_S = MAX_SLICING_S + MAX_STORE_WAIT_S


class Recorder(Protocol):
    """Stores the lobby's journals and results. `ops` implements it."""

    def refusal(self) -> RefusedError | None:
        """Return the reason why a new match could not be recorded now, or None."""

    def begin(self, room: Room) -> Recording:
        """Start the journal of a new room, on the lobby's current pack."""

    def discard(self, room: Room) -> bool:
        """Delete a room's journal, unless anyone has been told that it is stored."""

    def retire(self, room: Room, result: Result) -> None:
        """Store an ended room's result, after `add_digest`.

        Then call `confirm_end`, and the room's `announce_end`.
        """

    async def open_replay(self, match_id: str) -> BinaryIO | None:
        """Open the match's replay, so far if it is still running. The caller closes it."""


class Lobby:
    """Holds one process's rooms, and decides whether the process takes another."""

    def __init__(
        self,
        pack: Pack,
        *,
        limits: Limits,
        metrics: Metrics,
        ticker: Ticker,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.pack = pack
        self.limits = limits
        self.metrics = metrics
        self.clock = clock
        self.rooms: dict[str, Room] = {}
        self.ended: dict[str, EndedMatch] = {}  # oldest first
        # Results that are not stored yet. A kill could still undo these ends, so nobody is told.
        self.unconfirmed_ends: dict[str, Result] = {}
        self.transfers = TransferRegistry()
        # Called as each match begins to be served here (made, recovered or received), and stops
        # (ended or handed over).
        self.on_arrival: list[Callable[[Room], None]] = []
        self.on_departure: list[Callable[[Room], None]] = []
        # Is given each match whose room has gone, to free it. It may be called on any thread.
        self.on_release: Callable[[Match], None] | None = None
        self.pack_hash = ""
        self.recorder: Recorder | None = None
        self.directory: Directory | None = None  # in a fleet that shares a store
        self._ticker = ticker
        self._names = NameTable(pack)
        self.is_closing = False
        self.is_retiring = False  # it is to stop once it is empty, so it takes no match over
        self._forecast = LoadForecast()

    def use_pack(self, pack: Pack) -> None:
        """Switch to another pack for the matches that are made from now on."""
        self.pack = pack
        self._names = NameTable(pack)

    def refusal(self, match_id: str = "") -> RefusedError | None:
        """Return the reason why no new match is taken now, or None.

        If `match_id` is an expected transfer, the slot that it holds counts as free.
        """
        if self.is_closing:
            return RefusedError(503, "shutting_down", "the server is shutting down")
        if self.recorder is not None and (refusal := self.recorder.refusal()):
            return refusal
        if len(self.rooms) + len(self.transfers.expected - {match_id}) >= self.limits.max_matches:
            message = f"the server already runs its {self.limits.max_matches} matches"
            return RefusedError(503, "server_full", message)
        load = self._load_with_one_more()
        if load > (limit := self.limits.max_load):
            message = f"with one more match, ticks would take {load:.0%} of the server's time"
            return RefusedError(503, "server_busy", f"{message}; the most is {limit:.0%}")
        return None

    def spare_places(self, max_matches: int, max_load: float) -> int:
        """Count the further matches of the average cost that would fit within these limits."""
        most = float(max_matches - len(self.transfers.expected))
        if (load := self._load_with_one_more()) > 0:
            most = min(most, max_load * (len(self.rooms) + 1) / load)
        return max(0, int(most) - len(self.rooms))

    def _load_with_one_more(self) -> float:
        return self._forecast.load_with_one_more(room.cost for room in self.rooms.values())

    def count_unmeasured(self, level: str) -> int:
        """Count the running matches of a level whose cost is still unknown."""
        self._load_with_one_more()
        return sum(
            room.match.level.id == level
            and room.run_state.state == RUNNING
            and room.cost.kind not in self._forecast.expected
            for room in self.rooms.values()
        )

    def create(
        self,
        level: str,
        *,
        seed: int | None = None,
        bots: bool = False,
        tick_rate: int | None = None,
        params: Mapping[str, object] | None = None,
        prepare: Callable[[Room], object] | None = None,
    ) -> Room:
        """Create a match and start to serve it.

        `prepare` gets the room before its journal starts. If `prepare` raises, no match is left.
        """
        if refusal := self.refusal():
            raise refusal
        if seed is None:
            seed = secrets.randbits(48)
        try:
            match = Match(
                self.pack, level, seed=seed, bots=bots, tick_rate=tick_rate, params=params
            )
        except ValueError as error:
            code = "bad_params" if level in self.pack.levels else "unknown_level"
            raise RefusedError(400, code, str(error)) from None
        room = self.make_room(secrets.token_hex(8), match, self.pack_hash)
        if prepare is not None:
            prepare(room)
        if self.recorder is not None:
            room.recording = self.recorder.begin(room)
        room.journal_state()
        self.admit(room)
        room.log().info("match created", level_id=level, seed=match.seed, bots=bots)
        return room

    def make_room(self, id: str, match: Match, pack_hash: str) -> Room:
        """Build the room of a new or recovered match. The room is not served until `admit`."""
        room = Room(
            id,
            match,
            names=self._names if match.pack is self.pack else NameTable(match.pack),
            limits=self.limits,
            metrics=self.metrics,
            clock=self.clock,
            on_end=self._retire,
            on_release=self.on_release,
        )
        room.pack_hash = pack_hash
        return room

    def admit(self, room: Room) -> None:
        """List a room and start its ticks."""
        self.rooms[room.id] = room
        self._ticker.add(room, room.match.clock.rate)
        for hook in self.on_arrival:
            hook(room)

    def remove_transferred(self, room: Room, moved: MovedMatch) -> None:
        """Remove a room that another server has taken over, and redirect its clients."""
        self.transfers.departed[room.id] = moved
        room.redirect_clients(moved.url)
        self._depart(room)

    def evict(self, match_id: str, room: Room | None, url: str | None) -> None:
        """Forget a match that is no longer this server's, with whatever nobody has been told yet.

        Its clients are redirected to `url`, or else told to come back.
        """
        self.ended.pop(match_id, None)
        self.unconfirmed_ends.pop(match_id, None)
        self.transfers.notify_waiters()
        if room is not None:
            room.clients.abandon(url)
            self._depart(room)

    def _depart(self, room: Room) -> None:
        if self.rooms.get(room.id) is room:
            self._remove(room)
            self.transfers.notify_waiters()
            for hook in self.on_departure:
                hook(room)

    def _remove(self, room: Room) -> None:
        del self.rooms[room.id]
        self._ticker.remove(room)
        room.before_commands = None  # which refers to the room, and so would keep it

    def discard(self, room: Room) -> None:
        """Take back a new match that could not be stored, as if it had never been made."""
        if self.recorder is not None and self.recorder.discard(room):
            self._remove(room)
            room.log().warning("match discarded")
            for hook in self.on_departure:
                hook(room)

    def _retire(self, room: Room) -> None:
        self._remove(room)
        assert room.result is not None
        # Only a recorder can wait for slices. A shutdown has no match left to hold up. And after a
        # kill, a journal that is behind its match could not give the digest.
        is_urgent = (
            self.recorder is None
            or room.result["reason"] == SHUTDOWN
            or room.recording.fault is not None
        )
        result = result_of(room.summary(), digest_at_once(room) if is_urgent else None)
        self.add_ended(result, room.reservations.hashes())
        if self.recorder is None:
            room.announce_end(self.ended[room.id].end_frame)
            self.confirm_end(room.id)
        else:
            self.recorder.retire(room, result)
        for hook in self.on_departure:
            hook(room)

    async def add_digest(self, room: Room) -> bool:
        """Give the result of a match that has just ended its digest. Tell whether it changed."""
        result = self.unconfirmed_ends[room.id]
        if result["digest"] is not None or (digest := await last_digest(room)) is None:
            return False
        result["digest"] = digest
        self.ended[room.id] = self.ended[room.id]._replace(digest=digest)
        return True

    def add_ended(self, result: Result, token_hashes: frozenset[bytes]) -> None:
        """List a match as ended. Nobody is told of the end until `confirm_end`."""
        self.ended[result["id"]] = ended_match_of(result, token_hashes)
        self.unconfirmed_ends[result["id"]] = result

    def confirm_end(self, match_id: str) -> None:
        """Note that a match's result is stored, and forget the ended matches over the limit."""
        del self.unconfirmed_ends[match_id]
        self.transfers.notify_waiters()
        excess = len(self.ended) - len(self.unconfirmed_ends) - self.limits.max_ended_matches
        confirmed = (id for id in self.ended if id not in self.unconfirmed_ends)
        for id in list(itertools.islice(confirmed, max(0, excess))):
            del self.ended[id]

    def check_end_confirmed(self, match_id: str) -> None:
        """Raise `not_stored` for a match whose end waits for the disk."""
        if match_id in self.unconfirmed_ends:
            raise not_stored_error(f"the state of match {match_id} waits for it")

    def summary_of_ended(self, match_id: str) -> dict[str, Any]:
        """Return an ended match's summary, which says `running` until the end is confirmed."""
        summary = self.ended[match_id].summary
        if match_id in self.unconfirmed_ends:
            return {**summary, "state": RUNNING, "result": None}
        return summary

    async def until_ends_confirmed(self) -> None:
        """Wait, briefly, until every ended match's result is stored."""
        await self.transfers.wait_while(lambda: bool(self.unconfirmed_ends), _END_WAIT_S)

    async def until_settled(self, match_id: str) -> None:
        """Wait, briefly, while a transfer or an end leaves it open whether a match runs here."""
        room = self.rooms.get(match_id)
        if room is None:
            await self.transfers.wait_while(
                lambda: match_id in self.transfers.arriving, _ARRIVAL_WAIT_S
            )
        else:
            await self.until_thawed(lambda each: each is room)
        await self.transfers.wait_while(lambda: match_id in self.unconfirmed_ends, _END_WAIT_S)

    async def until_thawed(self, is_relevant: Callable[[Room], bool]) -> None:
        """Wait, briefly, until no room that `is_relevant` picks is frozen for a transfer."""
        await self.transfers.wait_while(
            lambda: any(
                room.run_state.is_frozen and is_relevant(room) for room in self.rooms.values()
            ),
            _THAW_WAIT_S,
        )

    def sweep(self) -> None:
        """Enforce every room's timeouts."""
        for room in list(self.rooms.values()):
            room.sweep()

    def stop_admitting(self) -> None:
        self.is_closing = True

    def shut_down(self) -> None:
        """Stop the matches that the next process can resume, and end the others."""
        self.stop_admitting()
        for room in list(self.rooms.values()):
            if room.recording.is_on:
                self._ticker.remove(room)
                room.disconnect_for_restart()
            else:
                room.end(SHUTDOWN)

    def totals(self) -> LobbyTotals:
        """Count the matches, clients and simulation objects, for the metrics."""
        totals = LobbyTotals(matches=len(self.rooms), full=self.refusal() is not None)
        totals.draining = self.is_closing
        for room in self.rooms.values():
            match = room.match
            totals.clients += len(room.feeds)
            totals.lagging_clients += sum(feed.is_lagging for feed in room.feeds)
            totals.units += len(match.roster.units)
            totals.colliders += len(match.colliders.live)
            totals.trees += match.tree_count
            totals.timers += match.clock.armed
            totals.buffs += match.roster.count_buffs()
            for type_name, pool in match.level_events.pools.items():
                totals.pool_free[type_name] += len(pool.free)
        return totals
