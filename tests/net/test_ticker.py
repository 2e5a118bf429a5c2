"""Deadlines, phases and catch-up, on a loop whose time the test moves."""

import heapq
import itertools

import pytest

from net.rooms.ticker import Ticker
from support.serving import CountingMetrics


class Timer:
    def __init__(self, callback):
        self.callback = callback

    def cancel(self):
        self.callback = None


class Loop:
    def __init__(self):
        self.now = 1000.0001
        self.wakeups = 0
        self._timers = []
        self._order = itertools.count()

    def time(self):
        return self.now

    def call_at(self, when, callback):
        timer = Timer(callback)
        heapq.heappush(self._timers, (when, next(self._order), timer))
        return timer

    def run(self, seconds):
        until = self.now + seconds
        while self._timers and self._timers[0][0] <= until:
            when, _, timer = heapq.heappop(self._timers)
            self.now = max(self.now, when)
            if timer.callback:
                self.wakeups += 1
                timer.callback()
        self.now = max(self.now, until)


class Room:
    def __init__(self, loop, work_s=0.0):
        self.loop = loop
        self.work_s = work_s
        self.times = []

    def tick(self):
        self.times.append(self.loop.now)
        self.loop.now += self.work_s
        return True


@pytest.fixture
def ticker():
    return Ticker(Loop(), CountingMetrics(), max_catch_up_s=0.5)


def test_ticks_do_not_drift_by_their_own_work(ticker):
    room = Room(ticker.loop, work_s=0.02)
    ticker.add(room, 30)
    ticker.loop.run(10)
    assert room.times == pytest.approx([1000 + count / 30 for count in range(1, 301)], abs=1e-6)


@pytest.mark.parametrize(("rooms", "phases"), [(10, 1), (11, 2), (15, 3), (38, 8), (200, 8)])
def test_rooms_share_a_few_phases(ticker, rooms, phases):
    for _ in range(rooms):
        ticker.add(Room(ticker.loop), 30)
    ticker.loop.run(1)
    assert (ticker.loop.wakeups, ticker.metrics["ticks"]) == (30 * phases, 30 * rooms)


@pytest.mark.parametrize(("stall_s", "dropped"), [(0.4, 0), (5, 134)])
def test_catch_up_is_bounded(ticker, stall_s, dropped):
    room = Room(ticker.loop)
    ticker.add(room, 30)
    ticker.loop.now += stall_s
    ticker.loop.run(1)
    assert ticker.metrics["dropped"] == dropped
    assert len(room.times) == round((stall_s + 1) * 30) - dropped


def test_each_rate_keeps_its_own_pace_and_an_empty_phase_sleeps(ticker):
    slow, fast = Room(ticker.loop), Room(ticker.loop)
    ticker.add(slow, 1)
    ticker.add(fast, 120)
    ticker.loop.run(2)
    ticker.remove(fast)
    ticker.loop.run(2)
    assert (len(slow.times), len(fast.times), ticker.loop.wakeups) == (4, 240, 244)
