"""Queues the commands that wait for a room's next tick."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, cast

from sim import Command

MAX_REMEMBERED_ORDERS: Final = 1024
"""How many of a seat's orders since the last tick are remembered. An older repeat counts as new."""

MAX_WAITING_KEY_WRITES = 32
"""How many `set_keys` commands may wait for one tick. Further ones are merged into the last."""


class _SeatOrders:
    """Tracks what one seat has ordered since the last tick."""

    def __init__(self, applied_seq: int) -> None:
        self.applied_seq = applied_seq  # of the last order that the match has
        self.connection_seq = applied_seq  # the highest from the seat's present connection
        self.waiting: list[Command] = []
        self.by_seq: dict[int, Command] = {}  # waiting or evicted, by seq


class CommandQueue:
    """Keeps commands in the order of their arrival. An order is a command with a `seq`."""

    def __init__(self) -> None:
        self._commands: dict[Command, None] = {}  # a dict, so that any is removed at once
        self._seats: dict[int, _SeatOrders] = {}  # by hero id
        self._disconnects: dict[int, Command] = {}  # by hero id
        self._due_ticks: dict[Command, int] = {}  # of the orders that came early

    def __iter__(self) -> Iterator[Command]:
        return iter(self._commands)

    def due(self, tick: int) -> list[Command]:
        """List the commands that may run in that tick, and leave them in the queue."""
        return [each for each in self._commands if self._due_ticks.get(each, 0) <= tick]

    def take(self, tick: int) -> list[Command]:
        """Remove and return the commands for that tick: all but the orders that are not yet due."""
        if len(self._commands) == 0 and len(self._seats) == 0:
            return []
        commands = list(self._commands)
        self._commands.clear()
        self._disconnects.clear()
        if len(self._due_ticks) > 0:
            return self._keep_early_orders(commands, tick)
        self._seats.clear()
        return commands

    def _keep_early_orders(self, commands: list[Command], tick: int) -> list[Command]:
        """Queue again each order that is not due, and those of its seat behind it."""
        seats, due_ticks = self._seats, self._due_ticks
        self._seats, self._due_ticks = {}, {}
        # A seat's leave or disconnect must come after its orders, and cannot wait for them.
        flushed = {command.unit for command in commands if command.seq is None}
        taken: list[Command] = []
        for command in commands:
            unit = command.unit
            due = due_ticks.get(command, 0)
            if unit not in flushed and (due > tick or unit in self._seats):
                old = seats[unit]
                self.add_order(command, old.applied_seq, due)
                self._seats[unit].connection_seq = max(old.connection_seq, old.applied_seq)
            else:
                taken.append(command)
                if unit not in flushed:
                    seats[unit].applied_seq = cast(int, command.seq)
        return taken

    def add(self, command: Command) -> None:
        """Queue a command that has no `seq`, such as a join or a leave."""
        self._commands[command] = None
        if command.kind == "join":
            self._seats.pop(command.unit, None)  # a new player's seqs begin anew

    def add_disconnect(self, unit: int) -> None:
        """Queue a `disconnect` in place of any that waits, so that a pause piles up none."""
        if (earlier := self._disconnects.get(unit)) is not None:
            del self._commands[earlier]
        self._disconnects[unit] = Command("disconnect", unit)
        self.add(self._disconnects[unit])

    def has_orders_of(self, unit: int) -> bool:
        return unit in self._seats and bool(self._seats[unit].waiting)

    def add_key_write(self, keys: dict[str, object]) -> None:
        """Queue a write of level keys."""
        waiting = [command for command in self._commands if command.kind == "set_keys"]
        if len(waiting) >= MAX_WAITING_KEY_WRITES:
            del self._commands[waiting[-1]]
            keys = {**cast(dict[str, object], waiting[-1].others["keys"]), **keys}
        self.add(Command("set_keys", keys=keys))

    def waiting_joins(self) -> dict[int, Command]:
        """Return the last join that waits for each seat, by hero id."""
        return {command.unit: command for command in self._commands if command.kind == "join"}

    def replace(self, old: Command, new: Command) -> None:
        """Put a command in the place of one that waits and has no `seq`."""
        self._commands = {new if each is old else each: None for each in self._commands}

    def joining_units(self) -> list[int]:
        return [command.unit for command in self._commands if command.kind == "join"]

    def add_order(self, order: Command, last_seq: int, due_tick: int = 0) -> None:
        """Queue an order for `due_tick` or later. `last_seq` is that of the seat's previous one."""
        if due_tick:
            self._due_ticks[order] = due_tick
        seat = self._seats.get(order.unit)
        if seat is None:
            seat = self._seats[order.unit] = _SeatOrders(last_seq)
        seat.connection_seq = cast(int, order.seq)
        seat.waiting.append(order)
        seat.by_seq[seat.connection_seq] = order
        if len(seat.by_seq) > MAX_REMEMBERED_ORDERS:
            del seat.by_seq[next(iter(seat.by_seq))]
        self._commands[order] = None

    def evict_oldest(self, unit: int, limit: int) -> Command | None:
        """Remove and return the seat's oldest order, if more than `limit` wait."""
        waiting = self._seats[unit].waiting
        if len(waiting) <= limit:
            return None
        del self._commands[waiting[0]]
        self._due_ticks.pop(waiting[0], None)
        return waiting.pop(0)

    def note_new_connection(self, unit: int) -> None:
        """Note that the seat has a new connection, which may reuse the waiting orders' seqs."""
        if (seat := self._seats.get(unit)) is not None:
            seat.connection_seq = seat.applied_seq

    def is_repeat(self, order: Command) -> bool:
        """Tell whether an order whose `seq` was used before is that same order again.

        A snapshot's `seq` leaves out the orders that wait. So a client that starts afresh in a
        pause gives their seqs to new orders, which must not be ignored.
        """
        seat = self._seats.get(order.unit)
        seq = cast(int, order.seq)
        if seat is None or seq <= seat.connection_seq:
            return True
        seat.connection_seq = seq
        earlier = seat.by_seq.get(seq)
        return earlier is not None and earlier.as_dict() == order.as_dict()

    def withdraw(self, unit: int, first_seq: int = 0) -> int:
        """Remove the seat's orders from `first_seq` on, and return how many were waiting."""
        seat = self._seats.get(unit)
        if seat is None:
            return 0
        before = len(seat.waiting)
        while seat.waiting and cast(int, seat.waiting[-1].seq) >= first_seq:
            self._due_ticks.pop(seat.waiting[-1], None)
            del self._commands[seat.waiting.pop()]
        while seat.by_seq and next(reversed(seat.by_seq)) >= first_seq:
            seat.by_seq.popitem()
        return before - len(seat.waiting)
