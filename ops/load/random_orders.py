"""Draws the orders of a load client."""

from __future__ import annotations

import random
from collections.abc import Sequence

from net.client.connection import Frame

ORDERS_PER_S = 3.0

_ORDERS_PER_GOAL = 30
_SCATTER_CM = 300.0
_WEIGHTS = {"attack_move": 10, "move": 5, "cast": 4, "learn": 1}


class RandomOrders:
    """Gives one seat's orders, with the seqs 0, 1, 2..."""

    def __init__(self, bounds: Sequence[Sequence[float]]) -> None:
        self._bounds = bounds
        self._random = random.Random()
        self._goal = (0.0, 0.0)
        self._next_seq = 0

    def pause_s(self) -> float:
        """Draw the time until the next order, so that orders fall evenly over a tick's period."""
        return self._random.uniform(0.5, 1.5) / ORDERS_PER_S

    def draw(self) -> Frame:
        """Draw an order.

        A goal is kept for some seconds, so that the hero travels and meets others.
        """
        pick = self._random
        seq = self._next_seq
        self._next_seq += 1
        if seq % _ORDERS_PER_GOAL == 0:
            (left, low), (right, high) = self._bounds
            self._goal = (pick.triangular(left, right), pick.triangular(low, high))
        point = [round(part + pick.uniform(-_SCATTER_CM, _SCATTER_CM)) for part in self._goal]
        (kind,) = pick.choices(list(_WEIGHTS), list(_WEIGHTS.values()))
        if kind == "learn":
            return {"t": kind, "seq": seq, "slot": pick.choice("qwer")}
        if kind == "cast":
            return {"t": kind, "seq": seq, "slot": pick.choice("qwer"), "toward": point}
        return {"t": kind, "seq": seq, "to": point}
