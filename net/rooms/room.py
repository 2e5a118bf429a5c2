"""Serves one match: seats its players, runs its ticks, and saves and ends it."""

from __future__ import annotations

import asyncio
import json
import time
from collections.abc import Callable
from typing import Any, cast, final

import structlog

from net.limits import Limits
from net.protocol import outbound
from net.rooms import demo_bots, seat_requests
from net.rooms.booking import Booking
from net.rooms.clients import RoomClients
from net.rooms.command_queue import CommandQueue
from net.rooms.disconnects import Disconnects
from net.rooms.errors import RefusedError
from net.rooms.feed import Feed, push_all
from net.rooms.link import Link, redirect, refuse
from net.rooms.load_forecast import TickCost
from net.rooms.metrics import Metrics
from net.rooms.orders import Orders
from net.rooms.prefetch import prefetch
from net.rooms.recording import NullRecording, Recording, WriteWaiter
from net.rooms.reservations import Reservations, SeatReservation
from net.rooms.run_state import RunState
from net.rooms.server_events import keep_notes, report_server_events
from net.rooms.slices import SlicedJobs
from net.rooms.summary import match_summary, seat_rows
from net.rooms.timeouts import Timeouts
from net.rooms.transfers import match_moving_error
from net.sync.name_table import NameTable
from net.sync.publisher import Publisher
from sim import COMPILED, Command, Event, Match
from sim.events import REJECTED, SERVER
from sim.level.seats import Seat

SHUTDOWN = "shutdown"

MAX_EXTRA_JOINS = 256
"""How many joins beyond its number of seats a match takes before its next tick."""


@final
class Room:
    """Runs one match for its clients.

    Everything that changes the match goes through `_commands`, in the order it was accepted. A turn
    is one period of the ticker, in which a tick runs unless the match is waiting or paused.
    """

    def __init__(
        self,
        id: str,
        match: Match,
        *,
        names: NameTable,
        limits: Limits,
        metrics: Metrics,
        clock: Callable[[], float],
        on_end: Callable[[Room], None],
        on_release: Callable[[Match], None] | None = None,
    ) -> None:
        """`on_release` is given the match once nothing refers to the room any more."""
        self.match = match
        self._on_release = on_release
        self.id = id
        self.reservations = Reservations(match, limits.max_spectators)
        self.result: dict[str, Any] | None = None
        self.pack_hash = ""
        self.is_demo = False
        self.epoch = 0  # rises with each attempt to move it to another server
        # Is given the next tick's commands, if it has any, and tells whether the turn may go ahead.
        self.before_commands: Callable[[list[Command]], bool] | None = None
        self.after_turn: Callable[[], None] | None = None
        self.notes: list[dict[str, Any]] = []  # the content's latest faults and log lines
        self.booking = Booking()
        self.run_state = RunState()
        self.cost = TickCost((match.level.id, match.has_bots, match.clock.rate), match.clock.rate)
        self.recording: Recording = NullRecording()
        self.jobs = SlicedJobs()
        self.digest: asyncio.Future[str | None] | None = None  # if asked for since the last tick
        self.publisher = Publisher(match, names)
        self._commands = CommandQueue()
        self.orders = Orders(
            match, self._commands, self.reservations, self.run_state, limits, metrics
        )
        self._disconnects = Disconnects(match, self._commands, self.reservations)
        self.clients = RoomClients(
            self.reservations, self.publisher, limits, metrics, clock, self._disconnects.note_drop
        )
        self.feeds = self.clients.feeds
        self._timeouts = Timeouts(match, self.reservations, self.run_state, limits, clock())
        self._max_units = limits.max_units
        self._metrics = metrics
        self._clock = clock
        self._on_end = on_end

    def __del__(self) -> None:
        if self._on_release is not None:
            self._on_release(self.match)

    def log(self) -> structlog.typing.FilteringBoundLogger:
        """Return a logger that adds the match's id and tick to each line."""
        logger = structlog.get_logger().bind(match=self.id, tick=self.match.clock.now)
        return cast(structlog.typing.FilteringBoundLogger, logger)

    def saved_state(self) -> dict[str, Any]:
        """Return all that a restart needs besides the match, as data that msgpack can hold.

        The keys are a stored format.
        """
        is_leaving = self.run_state.is_frozen
        return {
            "tickets": self.reservations.saved(),
            "had_player": self._timeouts.had_player,
            "is_demo": self.is_demo,
            "epoch": self.epoch,
            "booking": self.booking.saved(),
            "pace": self.run_state.saved(),
            # Clients send their unapplied orders again, but nobody would repeat a join.
            "queued": [each.as_dict() for each in self._commands if each.seq is None or is_leaving],
            "queued_for": self.match.ticks,
        }

    def restore_state(self, state: dict[str, Any]) -> None:
        """Load the last `saved_state`. The match may have run on since."""
        self.reservations.restore(state["tickets"], self._clock())
        self._timeouts.had_player = state["had_player"]
        self.is_demo = state["is_demo"]
        self.epoch = int(state.get("epoch", 0))
        self.booking = Booking.from_saved(state["booking"])
        self.run_state.restore(state["pace"], self.match.ticks > 0, self._clock())
        self._disconnects.start_grace()
        if state["queued_for"] == self.match.ticks:
            for fields in state["queued"]:
                self.orders.requeue(fields)
        for reservation in self.reservations.players.values():
            # The client sends these orders again, and they may well run this time.
            reservation.rejections.forget_from(reservation.last_seq + 1)

    def restore_rejections(self, events: list[Event]) -> None:
        """Queue the rejections since the last saved state again: a kill may have cut them off."""
        if not self.is_demo:  # the demo's own hand-overs would look like orders
            self.orders.restore_rejections(events)

    def journal_state(self) -> WriteWaiter:
        """Journal `saved_state` now. Await the result before telling anyone of the change."""
        if not self.run_state.is_frozen:
            self.recording.save_state(self.saved_state())
        return self.until_written()

    def freeze(self) -> None:
        """Stop the match for a transfer: journal its state and waiting orders, then no more."""
        self.run_state.is_frozen = True
        self.recording.save_state(self.saved_state())

    def thaw(self) -> None:
        """Let a frozen match run and journal again."""
        self.run_state.is_frozen = False
        self.journal_state()

    def until_written(self) -> WriteWaiter:
        """Return an awaitable that waits until the journal so far is on disk."""
        return WriteWaiter(self.recording)

    def seat_player(
        self,
        name: str,
        team: int | None,
        hero: str | None,
        player_id: str | None = None,
        blackboard: seat_requests.Blackboard | None = None,
    ) -> tuple[str, SeatReservation]:
        """Reserve a free seat and queue its join. Return the token and the reservation."""
        seat_requests.check_request(self.match, hero, blackboard)
        seat = self.reservations.pick_free_seat(team, hero)
        joins = len(self._commands.joining_units())
        if joins >= len(self.match.seats) + MAX_EXTRA_JOINS:
            message = f"{joins} players have come since the last tick; let the match run first"
            raise RefusedError(409, "match_full", message)
        self._commands.add(
            Command("join", seat.unit_id, name=name, hero=hero or "", blackboard=blackboard or None)
        )
        self.log().info("seat taken", unit=seat.unit_id, player=name)
        issued = self.reservations.issue(name, seat, self._clock(), player_id)
        self.journal_state()
        return issued

    def seat_difference(
        self, seat: Seat, hero: str | None, blackboard: seat_requests.Blackboard | None
    ) -> str | None:
        """Check a repeated request for a seat, and name the field that asks for a change."""
        seat_requests.check_request(self.match, hero, blackboard)
        join = self._commands.waiting_joins().get(seat.unit_id)
        return seat_requests.difference(seat, join, hero, blackboard)

    def change_seat(
        self, seat: Seat, hero: str | None, blackboard: seat_requests.Blackboard | None
    ) -> None:
        """Give a held seat what a repeated request asks for, or refuse if play has begun."""
        field = self.seat_difference(seat, hero, blackboard)
        if field is None:
            return
        join = self._commands.waiting_joins().get(seat.unit_id)
        if join is None or self.match.ticks > 0:
            message = f"the player has a seat with another {field}, and the match has begun"
            raise RefusedError(409, "seat_conflict", f"{message}; leave `{field}` out to get it")
        changed = join.as_dict()
        if hero is not None:
            changed["hero"] = hero
        if blackboard is not None:
            changed["blackboard"] = blackboard or None
        self._commands.replace(join, Command(**cast(dict[str, Any], changed)))
        self.log().info("seat changed", unit=seat.unit_id)

    def write_keys(self, keys: dict[str, object]) -> None:
        """Queue a write of level keys for the next tick, or refuse all of it."""
        try:
            self.match.level.checked_values(keys)
        except ValueError as error:
            raise RefusedError(400, "bad_params", str(error)) from None
        self._commands.add_key_write(keys)

    def seat_spectator(
        self, name: str, player_id: str | None = None
    ) -> tuple[str, SeatReservation]:
        """Reserve a spectator's place. Return the token and the reservation."""
        issued = self.reservations.issue(name, None, self._clock(), player_id)
        self.journal_state()
        return issued

    def release(self, reservation: SeatReservation) -> None:
        """Take a seat back: revoke its tokens, and tell the level that its player has left."""
        self.clients.kick(reservation, "revoked", "this seat was taken back")
        self.reservations.revoke(reservation)
        if reservation.seat is not None:
            # Otherwise the seat's next player would be told what became of these orders.
            self.orders.withdraw(reservation.seat.unit_id)
            self._commands.add(Command("leave", reservation.seat.unit_id))
            self.log().info("seat released", unit=reservation.seat.unit_id)
        self.journal_state()

    def connect(self, reservation: SeatReservation, link: Link, wants_cues: bool) -> Feed:
        """Connect a client. Its snapshot follows the next tick, when a new player's hero exists."""
        feed = self.clients.connect(reservation, link, wants_cues)
        if reservation.seat is not None:
            self._commands.note_new_connection(reservation.seat.unit_id)
            if not self._timeouts.had_player:
                self._timeouts.had_player = True
                self.journal_state()
        return feed

    def units_lent_to_bots(self) -> set[int]:
        """Return the demo's heroes that a bot plays while their visitors are away."""
        if not self.is_demo:
            return set()
        lent = demo_bots.units_lent_to_bots(self.reservations, self._commands.joining_units())
        return {unit for unit in lent if self.reservations.players[unit].feed is None}

    def is_ready(self) -> bool:
        """Tell whether the next tick would have no sliced job to finish first."""
        return not self.jobs.pending

    def tick(self) -> bool:
        """Run a tick unless the match is paused, waiting or over. Return whether a tick ran."""
        if self.result is not None:
            return False
        if self.before_commands is not None:
            commands = self._commands.due(self.match.ticks)
            if commands and not self.before_commands(commands):
                return False
        is_due = self.run_state.should_tick(self.reservations, self._clock())
        began = time.perf_counter()
        self._run_turn(is_due)
        if is_due:
            self.cost.add(time.perf_counter() - began, len(self.feeds))
        if self.after_turn is not None:
            self.after_turn()
        return is_due

    def _idle(self) -> None:
        if sent := sum(feed.push_idle(self.run_state.state) for feed in self.feeds):
            self._metrics.sent(sent)

    def _run_turn(self, has_tick: bool) -> None:
        """Do a turn's work, and finish the match if it crashed, ended or grew too large."""
        try:
            if has_tick:
                self._tick()
            else:
                self._idle()
        except Exception as error:
            self.log().exception("match crashed")
            if self.run_state.is_frozen:
                return  # its state is on its way to another server, where it would run on
            self._finish("error", None, f"the server failed in this match: {type(error).__name__}")
            return
        if self.match.ended:
            self._finish(self.match.end_reason, self.match.winner, self.match.error)
        elif len(self.match.roster.units) > (limit := self._max_units):
            self._finish("error", None, f"max_units: this server allows a match {limit} units")

    def _tick(self) -> None:
        self.jobs.finish()
        self.digest = None
        if COMPILED:
            prefetch(self.match)
        takeovers: list[Command] = []
        if self.is_demo and self.reservations.players:
            takeovers = demo_bots.takeover_commands(
                self.reservations, self._commands.joining_units(), self._clock()
            )
        self._disconnects.before_tick()
        queued = self._commands.take(self.match.ticks)
        commands = takeovers + queued
        self.recording.before_step(commands)
        events = self.match.step(commands)
        self.publisher.publish(events)
        self.recording.after_step(events)
        if self.match.ended:
            self.clients.hold_last_frames()
        elif commands:
            self.recording.when_written(self.clients.barrier.hold().release)
        server_events = [event for event in events if event.audience == SERVER]
        if takeovers:
            # No client gave these, so none is told that they were refused.
            own = {(command.unit, command.seq) for command in takeovers}
            server_events = [
                e for e in server_events if e.kind is not REJECTED or tuple(e.values[:2]) not in own
            ]
        if queued:
            self.orders.count_results(queued, server_events)
        if server_events:
            report_server_events(server_events, self.orders, self._metrics, self.log)
            keep_notes(self.notes, server_events)
        # After the refusals, so that a client which sees its `seq` taken has heard of any.
        if sent := push_all(self.feeds):
            self._metrics.sent(sent)
        self.publisher.end_tick()

    def sweep(self) -> None:
        """Enforce the timeouts. Called a few times a second."""
        now = self._clock()
        self._timeouts.advance(now, bool(self.feeds))
        if self.run_state.is_frozen:
            return
        self.clients.kick_lagging()
        for reservation in self._timeouts.expired_reservations(now):
            self.release(reservation)
        if not self.is_demo and (reason := self._timeouts.end_reason(now, bool(self.feeds))):
            self.end(reason)

    def end(self, reason: str) -> None:
        """End the match with a last tick at once, so that the caller finds it ended."""
        if self.run_state.is_frozen:
            raise match_moving_error(self.id)
        if self.result is None:
            self._commands.add(Command("end", name=reason))
            self._run_turn(True)

    def end_with_error(self, error: str) -> None:
        """End the match without another tick, since the server cannot go on with it."""
        self._finish("error", None, error)

    def end_as_recorded(self, result: dict[str, Any]) -> None:
        """Finish a recovered match that had already ended when its process died."""
        self._finish(result["reason"], result["winner"], result["error"] or "")

    def disconnect_for_restart(self) -> None:
        """Tell the clients to come back, since the next process will resume the match."""
        if self.orders.has_unread_rejections:
            self.journal_state()
        for link in self.clients.disconnect_all():
            refuse(link, self._metrics, "restarting", "the server is restarting")

    def redirect_clients(self, url: str) -> None:
        """Redirect the clients, since the match is another server's now."""
        for link in self.clients.disconnect_all():
            redirect(link, self._metrics, url)

    def _finish(self, reason: str, winner: int | None, error: str) -> None:
        try:
            seats, keys = self._seat_rows(), self.match.result_keys()
            json.dumps([seats, keys])
        except Exception:  # a match in any state must get its result
            self.log().exception("match crashed")
            seats, keys = [], {}
        outcome = {"reason": reason, "winner": winner, "error": error or None}
        self.result = {**outcome, "seats": seats, "keys": keys}
        self.recording.end(self.result)
        self.clients.stop_for_end()
        if error:
            self._metrics.error("match_error")
            self.log().error("match error", message=error)
        self.log().info("match ended", reason=reason, winner=winner)
        self._on_end(self)

    def announce_end(self, end_frame: bytes | None) -> None:
        """Send the last frames. None stands for a result that is not stored: clients ask again."""
        assert self.result is not None
        if end_frame is None:
            self.clients.abort_end()
            return
        is_shutdown = self.result["reason"] == SHUTDOWN
        code = outbound.CLOSE_GOING_AWAY if is_shutdown else outbound.CLOSE_NORMAL
        self.clients.send_end(end_frame, self.result["error"], code)

    def _seat_rows(self) -> list[dict[str, Any]]:
        return seat_rows(
            self.match, self.reservations, self.units_lent_to_bots(), self._commands.waiting_joins()
        )

    def summary(self) -> dict[str, Any]:
        """Describe the match as the HTTP API lists it."""
        result = self.result
        return match_summary(
            self.id,
            self.match,
            pack_hash=self.pack_hash,
            booking=self.booking,
            state=self.run_state.state if result is None else "ended",
            seats=self._seat_rows() if result is None else result["seats"],
            keys=self.match.result_keys() if result is None else result["keys"],
            player_ids=self.reservations.player_ids,
            result=result,
        )
