"""Takes in a room's orders: queues them, ignores repeats, and tells seats of rejections."""

from __future__ import annotations

from typing import Any, Final, cast

from net.limits import Limits
from net.rooms.command_queue import CommandQueue
from net.rooms.metrics import Metrics
from net.rooms.rejections import Rejection
from net.rooms.reservations import Reservations, SeatReservation
from net.rooms.run_state import RUNNING, RunState
from sim import Command, Event, Match
from sim.commands import BAD_COMMAND, BUSY
from sim.events import REJECTED

MAX_HELD_ORDERS: Final = 32
"""How many orders of a seat may wait while no tick runs, and so nothing drains the queue."""

MAX_FROZEN_ORDERS: Final = 256
"""The same limit during a transfer's pause, which is short, and no reason to refuse an order."""

MAX_EARLY_MS: Final = 250.0
"""How long an order waits for the `tick` that it names."""


class Orders:
    """Puts the seats' orders into a room's command queue, and reports what became of them."""

    def __init__(
        self,
        match: Match,
        commands: CommandQueue,
        reservations: Reservations,
        run_state: RunState,
        limits: Limits,
        metrics: Metrics,
    ) -> None:
        self._match = match
        self._commands = commands
        self._reservations = reservations
        self._run_state = run_state
        # A second's worth, so that the burst after a long stall makes no tick slow.
        self._max_running_orders = max(MAX_HELD_ORDERS, limits.max_frames_per_s)
        self._metrics = metrics

    def submit(self, reservation: SeatReservation, command: Command, tick: int = 0) -> None:
        """Queue an order for `tick`. If too many of its seat's orders wait, reject the oldest."""
        seq = cast(int, command.seq)
        if seq <= reservation.last_seq:
            if self._commands.is_repeat(command):
                self._metrics.commands("repeated", 1)
                return
            self.withdraw(command.unit, seq)
            reservation.rejections.forget_from(seq)
        match = self._match
        due = min(tick, match.ticks + match.clock.ticks(MAX_EARLY_MS)) if tick > match.ticks else 0
        self._commands.add_order(command, reservation.last_seq, due)
        reservation.last_seq = seq
        if oldest := self._commands.evict_oldest(command.unit, self._max_waiting_orders()):
            self._metrics.commands("rejected", 1)
            self._reject_now(reservation, command.unit, oldest.seq, BUSY)

    def _max_waiting_orders(self) -> int:
        if self._run_state.is_frozen:
            return MAX_FROZEN_ORDERS
        return self._max_running_orders if self._run_state.state == RUNNING else MAX_HELD_ORDERS

    def withdraw(self, unit: int, first_seq: int = 0) -> None:
        """Drop a seat's waiting orders from `first_seq` on, without telling its client."""
        if count := self._commands.withdraw(unit, first_seq):
            self._metrics.commands("rejected", count)

    def reject_malformed(self, reservation: SeatReservation, seq: int) -> None:
        """Reject an order that could not be read. Its `seq` stays free for a corrected one."""
        if reservation.seat is not None and seq > reservation.last_seq:
            self._metrics.commands("rejected", 1)
            self._reject_now(reservation, reservation.seat.unit_id, seq, BAD_COMMAND)

    def _reject_now(
        self, reservation: SeatReservation, unit: int, seq: int | None, reason: str
    ) -> None:
        self.reject(unit, seq, reason)
        if reservation.feed is not None:
            reservation.feed.flush()

    def reject(self, unit: int, seq: int | None, reason: str) -> None:
        """Tell a seat that an order was rejected, with its next frame or when it connects."""
        reservation = self._reservations.players.get(unit)
        if seq is None or reservation is None:
            return
        rejection = Rejection(seq, reason, self._match.clock.now)
        if reservation.feed is None:
            reservation.rejections.add_unsent(rejection)
        elif sent := reservation.feed.reject(rejection):
            self._metrics.sent(sent)

    def count_results(self, commands: list[Command], events: list[Event]) -> None:
        """Count a tick's orders in the metrics, as applied or rejected."""
        orders = {(command.unit, command.seq) for command in commands if command.seq is not None}
        refused = sum(e.kind is REJECTED and (e.values[0], e.values[1]) in orders for e in events)
        if refused:
            self._metrics.commands("rejected", refused)
        if len(orders) > refused:
            self._metrics.commands("applied", len(orders) - refused)

    @property
    def has_unread_rejections(self) -> bool:
        return any(
            reservation.rejections.unread() for reservation in self._reservations.players.values()
        )

    def requeue(self, saved: dict[str, Any]) -> None:
        """Queue a command from a room's saved state again."""
        command = Command(**saved)
        reservation = self._reservations.players.get(command.unit)
        if command.seq is None:
            self._commands.add(command)
        else:
            self._commands.add_order(command, -1 if reservation is None else reservation.last_seq)
        if reservation is not None and (command.kind == "join" or command.seq is not None):
            reservation.last_seq = -1 if command.seq is None else command.seq

    def restore_rejections(self, events: list[Event]) -> None:
        """Queue the rejections in `rejected` events to be sent again."""
        for event in events:
            fields: dict[str, Any] = event.as_dict()
            reservation = self._reservations.players.get(fields["unit"])
            if reservation is not None and fields["seq"] is not None:
                rejection = Rejection(fields["seq"], fields["reason"], fields["tick"])
                reservation.rejections.add_unsent(rejection)
