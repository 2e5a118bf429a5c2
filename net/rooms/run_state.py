"""Decides whether a room's next tick may run: waiting for players, pausing and stepping."""

from __future__ import annotations

import math
from typing import Any, Final

from net.rooms.errors import RefusedError
from net.rooms.reservations import Reservations

RUNNING: Final = "running"
WAITING: Final = "waiting"
PAUSED: Final = "paused"

MAX_STEPS = 1000

MAX_DESERTED_PAUSE_S = 3600.0
"""Once the API's pause has had no client for this long, the holds on its seats run again."""


class RunState:
    """Tracks whether a match is running, waiting for players, paused or frozen for a transfer."""

    def __init__(self) -> None:
        self.is_paused = False
        self.is_pause_persistent = True
        self.is_frozen = False  # while a transfer copies the match's state
        self.runs_until = math.inf  # when the lease on the match may run out, if there is one
        self.steps_left = 0
        self._has_lapsed = False
        self._players_needed = 0  # 0 unless tick 0 is waiting
        self._timeout_s = 0.0
        self._waiting_since = 0.0
        self._deserted_s = 0.0

    @property
    def state(self) -> str:
        if self._players_needed and not self.is_paused:
            return WAITING
        return PAUSED if self.is_paused or self.is_frozen or self._has_lapsed else RUNNING

    def wait_for(self, players: int, timeout_s: float, now: float) -> None:
        """Hold tick 0 until that many players are seated and all are ready, or time is up."""
        self._players_needed = players
        self._timeout_s = timeout_s
        self._waiting_since = now

    def pause(self, is_persistent: bool = True) -> None:
        """Pause the match.

        A pause that is not persistent ends with a restart or a transfer, since whoever asked for it
        (the debugger) is not there afterwards.
        """
        self.is_paused = True
        self.is_pause_persistent = is_persistent

    def resume(self) -> None:
        self.is_paused = False
        self.steps_left = 0

    def step(self, ticks: int) -> None:
        """Let a paused match run some ticks, at the usual rate so that no other match is late."""
        if not self.is_paused:
            raise RefusedError(409, "not_paused", "pause the match before stepping it")
        if self.steps_left + ticks > MAX_STEPS:
            message = f"{self.steps_left} ticks are still to be stepped, of at most {MAX_STEPS}"
            raise RefusedError(409, "still_stepping", message)
        self.steps_left += ticks

    def should_tick(self, reservations: Reservations, now: float) -> bool:
        """Tell whether a tick is to run in this period, and use up a step if paused."""
        self._has_lapsed = now > self.runs_until
        if self.is_frozen or self._has_lapsed:
            return False
        if self.is_paused:
            if not self.steps_left:
                return False
            self.steps_left -= 1
        elif self._players_needed and now - self._waiting_since < self._timeout_s:
            players = reservations.players.values()
            ready = sum(each.is_ready for each in players)
            if ready < max(self._players_needed, len(players)):
                return False
        self._players_needed = 0
        return True

    def suspends_seat_holds(self, elapsed_s: float, has_clients: bool) -> bool:
        """Count the time since the last call, and tell whether seat holds stood still during it."""
        # The debugger's pause needs no limit here: it ends when its page is gone.
        is_deserted = self.is_paused and self.is_pause_persistent and not has_clients
        self._deserted_s = self._deserted_s + elapsed_s if is_deserted else 0.0
        return self.is_frozen or (self.is_paused and self._deserted_s < MAX_DESERTED_PAUSE_S)

    def saved(self) -> dict[str, Any]:
        """Return the part that survives a restart. The keys are a stored format."""
        return {
            "is_paused": self.is_paused and self.is_pause_persistent,
            "players_needed": self._players_needed,
            "timeout_s": self._timeout_s,
        }

    def restore(self, saved: dict[str, Any], has_begun: bool, now: float) -> None:
        """Load what `saved` gave. Players must reconnect, so the whole timeout starts again."""
        self.is_paused = saved["is_paused"]
        self.wait_for(0 if has_begun else saved["players_needed"], saved["timeout_s"], now)
