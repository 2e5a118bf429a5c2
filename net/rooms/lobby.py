"""The matches of one process: making them, finding them, and remembering the ended ones."""

from __future__ import annotations

import secrets
import time
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from net.limits import Limits
from net.rooms.errors import RefusedError
from net.rooms.load import Forecast
from net.rooms.metrics import Census, Metrics
from net.rooms.moves import MovedMatch, Moves
from net.rooms.pace import RUNNING
from net.rooms.recording import Recorder, ResultKeeper
from net.rooms.room import SHUTDOWN, Room
from net.rooms.ticker import Ticker
from net.sync.values import Names
from sim import Match, Pack

_ARRIVAL_WAIT_S = 2.0  # well within the silence that a client puts up with
_THAW_WAIT_S = 5.0


class EndedMatch(NamedTuple):
    """All that is kept of one."""

    summary: dict[str, Any]
    digest: str | None
    token_hashes: frozenset[bytes]
    end_frame: bytes


class Lobby:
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
        self.moves = Moves()
        # Called as each match begins to be served here (made, recovered or received), and stops
        # (ended or handed over).
        self.on_arrival: list[Callable[[Room], None]] = []
        self.on_departure: list[Callable[[Room], None]] = []
        self.pack_hash = ""
        self.recorder: Recorder | None = None
        self.keep_result: ResultKeeper | None = None
        self._ticker = ticker
        self._names = Names(pack)
        self.is_closing = False
        self._forecast = Forecast()

    def use_pack(self, pack: Pack) -> None:
        """For the matches that are made from now on."""
        self.pack = pack
        self._names = Names(pack)

    def refusal(self, match_id: str = "") -> RefusedError | None:
        """Why it takes no new match now, if it doesn't. An expected one already has its place."""
        if self.is_closing:
            return RefusedError(503, "shutting_down", "the server is shutting down")
        if len(self.rooms) + len(self.moves.expected - {match_id}) >= self.limits.max_matches:
            message = f"the server already runs its {self.limits.max_matches} matches"
            return RefusedError(503, "server_full", message)
        load = self._load_with_one_more()
        if load > (most := self.limits.max_load):
            message = f"with one more match, ticks would take {load:.0%} of the server's time"
            return RefusedError(503, "server_busy", f"{message}; the most is {most:.0%}")
        return None

    def _load_with_one_more(self) -> float:
        return self._forecast.load_with_one_more(room.cost for room in self.rooms.values())

    def unmeasured(self, level: str) -> int:
        """How many matches of that level are ticking at a cost that is still unknown."""
        self._load_with_one_more()
        return sum(
            room.match.level.id == level
            and room.pace.state == RUNNING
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
        """`prepare` gets the room before its journal does. If it raises, no match is left."""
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
        room.state_changed()
        self.admit(room)
        room.log().info("match created", level_id=level, seed=match.seed, bots=bots)
        return room

    def make_room(self, id: str, match: Match, pack_hash: str) -> Room:
        """For a new match or a recovered one. It is not served until `admit`."""
        room = Room(
            id,
            match,
            names=self._names if match.pack is self.pack else Names(match.pack),
            limits=self.limits,
            metrics=self.metrics,
            clock=self.clock,
            on_end=self._retire,
        )
        room.pack_hash = pack_hash
        return room

    def admit(self, room: Room) -> None:
        self.rooms[room.id] = room
        self._ticker.add(room, room.match.clock.rate)
        for hook in self.on_arrival:
            hook(room)

    def send_away(self, room: Room, moved: MovedMatch) -> None:
        """It has been handed over to another server."""
        self._remove(room)
        self.moves.gone[room.id] = moved
        room.send_on(moved.url)
        self.moves.changed()
        for hook in self.on_departure:
            hook(room)

    def _remove(self, room: Room) -> None:
        del self.rooms[room.id]
        self._ticker.remove(room)

    def _retire(self, room: Room) -> None:
        self._remove(room)
        hashes = room.tickets.hashes()
        self.ended[room.id] = EndedMatch(room.summary(), room.digest(), hashes, room.end_frame)
        if self.recorder is not None:
            self.recorder.retire(room, self.ended[room.id], self.keep_result)
        elif self.keep_result is not None:
            self.keep_result(room)
        if len(self.ended) > self.limits.max_ended_matches:
            del self.ended[next(iter(self.ended))]
        for hook in self.on_departure:
            hook(room)

    async def until_settled(self, match_id: str) -> None:
        """Waits, briefly, while a transfer leaves it open whether that match is to run here."""
        room = self.rooms.get(match_id)
        if room is None:
            await self.moves.wait_while(lambda: match_id in self.moves.arriving, _ARRIVAL_WAIT_S)
        else:
            await self.until_thawed(lambda each: each is room)

    async def until_thawed(self, matters: Callable[[Room], bool]) -> None:
        await self.moves.wait_while(
            lambda: any(room.pace.is_frozen and matters(room) for room in self.rooms.values()),
            _THAW_WAIT_S,
        )

    def sweep(self) -> None:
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
                room.see_off()
            else:
                room.end(SHUTDOWN)

    def census(self) -> Census:
        census = Census(matches=len(self.rooms), full=self.refusal() is not None)
        for room in self.rooms.values():
            match = room.match
            census.clients += len(room.feeds)
            census.lagging_clients += sum(feed.is_lagging for feed in room.feeds)
            census.units += len(match.roster.units)
            census.colliders += len(match.colliders.live)
            census.trees += match.tree_count
            census.timers += match.clock.armed
            census.buffs += sum(len(unit.buffs.live) for unit in match.roster.units)
            for type_name, pool in match.level_events.pools.items():
                census.pool_free[type_name] += len(pool.free)
        return census
