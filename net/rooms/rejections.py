"""Keeps a seat's rejections until its client has read them."""

from __future__ import annotations

from typing import NamedTuple

from net.limits import MAX_UNREAD_REJECTIONS

MAX_RESENT_PER_TURN = 256
"""Spreads a long resend over several ticks, so that reconnecting never makes a tick slow."""


class Rejection(NamedTuple):
    """Says which order was rejected, why, and on which tick."""

    seq: int
    reason: str
    tick: int


class Rejections:
    """Keeps one seat's rejections until they are acknowledged, across connections.

    A later `seq` confirms all orders before it, so a lost `rejected` would read as success.
    """

    def __init__(self) -> None:
        self._unsent: list[Rejection] = []
        self._sent: list[tuple[int, Rejection]] = []  # each with the match's tick when it was sent

    @property
    def has_unsent(self) -> bool:
        return len(self._unsent) > 0

    def unread(self) -> list[Rejection]:
        """List the rejections that are unsent or unacknowledged, oldest first."""
        return [rejection for _, rejection in self._sent] + self._unsent

    def add_unsent(self, rejection: Rejection) -> None:
        self._unsent.append(rejection)
        if len(self._unsent) > MAX_UNREAD_REJECTIONS:
            del self._unsent[0]

    def note_sent(self, rejection: Rejection, tick: int) -> None:
        self._sent.append((tick, rejection))
        if len(self._sent) > MAX_UNREAD_REJECTIONS:
            del self._sent[0]

    def note_ack(self, tick: int) -> None:
        """Forget the rejections that were sent ahead of that tick's frame."""
        count = 0
        while count < len(self._sent) and self._sent[count][0] < tick:
            count += 1
        if count > 0:
            del self._sent[:count]

    def take_unsent(self) -> list[Rejection]:
        """Remove and return as many unsent rejections as one turn may send."""
        taken = self._unsent[:MAX_RESENT_PER_TURN]
        del self._unsent[:MAX_RESENT_PER_TURN]
        return taken

    def mark_unsent(self) -> None:
        """Queue every unread rejection to be sent again, since its connection is gone."""
        self._unsent = self.unread()[-MAX_UNREAD_REJECTIONS:]
        self._sent = []

    def forget_from(self, seq: int) -> None:
        """Drop the rejections of `seq` and above, which now number other orders."""
        self._unsent = [each for each in self._unsent if each.seq < seq]
        self._sent = [each for each in self._sent if each[1].seq < seq]
