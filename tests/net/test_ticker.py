"""Deadlines, phases and catch-up, on a loop whose time the test moves."""

import heapq
import itertools

import pytest

from net.rooms.ticker import Ticker
from support.serving import CountingMetrics

PASS_S = 0.0001  # the least that one pass of the loop takes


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
        heapq.heappush(self._timers, (max(when, self.now), next(self._order), timer))
        return timer

    def run(self, seconds):
        until = self.now + seconds
        while self._timers and self._timers[0][0] <= until:
            when, _, timer = heapq.heappop(self._timers)
            if timer.callback:
                self.now = max(self.now + PASS_S, when)
                self.wakeups += 1
                timer.callback()
        self.now = max(self.now, until)


class Room:
    def __init__(self, loop, work_s=0.0):
        self.loop = loop
        self.work_s = work_s
        self.times = []
        self.ready_at = 0.0

    def is_ready(self):
        return self.loop.now >= self.ready_at

    def tick(self):
        self.times.append(self.loop.now)
        self.loop.now += self.work_s
        return True


class Metrics(CountingMetrics):
    def ticked(self, seconds, lateness_s):
        super().ticked(seconds, lateness_s)
        self["late"] += lateness_s > 0.01


@pytest.fixture
def ticker():
    return Ticker(Loop(), Metrics(), max_catch_up_s=0.5)


def test_ticks_do_not_drift_by_their_own_work(ticker):
    room = Room(ticker.loop, work_s=0.02)
    ticker.add(room, 30)
    ticker.loop.run(10)
    assert room.times == pytest.approx([1000 + count / 30 for count in range(1, 301)], abs=1e-6)


@pytest.mark.parametrize(("rooms", "phases"), [(10, 1), (11, 3), (15, 4), (38, 8), (200, 8)])
def test_rooms_share_a_few_phases(ticker, rooms, phases):
    for _ in range(rooms):
        ticker.add(Room(ticker.loop), 30)
    ticker.loop.run(0.102)
    ticker.loop.wakeups = ticker.metrics["ticks"] = 0
    ticker.loop.run(1)
    assert (ticker.loop.wakeups, ticker.metrics["ticks"]) == (30 * phases, 30 * rooms)


@pytest.mark.parametrize("seconds", [1, 1.002, 1.02])
def test_a_server_that_fills_spreads_its_first_rooms_too_without_a_jolt(ticker, seconds):
    rooms = [Room(ticker.loop, work_s=0.0006) for _ in range(40)]
    for room in rooms[:10]:
        ticker.add(room, 30)
    ticker.loop.run(seconds)
    for room in rooms[10:]:
        ticker.add(room, 30)
    ticker.loop.run(1)
    for room in rooms:
        for earlier, later in itertools.pairwise(room.times):
            assert later - earlier == pytest.approx(1 / 30, abs=0.002)
        assert (room.times[-1] + 0.0001) % (1 / 240) < 0.003  # after its phase's deadline
        ticker.remove(room)
    ticker.loop.wakeups = 0
    ticker.loop.run(1)
    assert ticker.loop.wakeups == 0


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
    assert (len(slow.times), len(fast.times), ticker.loop.wakeups) == (4, 240, 242)


def _two_rooms(ticker, busy_until):
    busy, other = Room(ticker.loop), Room(ticker.loop)
    busy.ready_at = busy_until
    ticker.add(busy, 10)
    ticker.add(other, 10)
    return busy, other


def _ms(room):
    return [round((each - 1000) * 1000) for each in room.times]


def test_a_room_that_is_not_ready_delays_only_its_own_tick_which_counts_as_late(ticker):
    busy, other = _two_rooms(ticker, 1000.13)
    ticker.loop.run(0.35)
    assert (_ms(busy), _ms(other)) == ([130, 200, 300], [100, 200, 300])
    assert (ticker.metrics["ticks"], ticker.metrics["late"]) == (6, 1)


def test_a_room_waits_one_period_at_most_and_loses_no_tick(ticker):
    busy, _ = _two_rooms(ticker, 1000.34)
    ticker.loop.run(0.45)
    assert _ms(busy) == [199, 299, 340, 400]


def test_a_room_that_is_removed_while_it_waits_gets_no_tick(ticker):
    busy, other = _two_rooms(ticker, 1000.13)
    ticker.loop.run(0.12)
    ticker.remove(busy)
    ticker.loop.run(0.1)
    assert (_ms(busy), _ms(other)) == ([], [100, 200])


def test_a_room_that_its_overdue_tick_removes_does_not_wait_again(ticker):
    busy, _ = _two_rooms(ticker, 1000.25)

    def last_tick():
        busy.times.append(ticker.loop.now)
        ticker.remove(busy)
        return True

    busy.tick = last_tick
    ticker.loop.run(0.4)
    assert len(busy.times) == 1


def test_orders_are_read_before_a_postponed_tick_too(ticker):
    _two_rooms(ticker, 1000.13)
    reads = Room(ticker.loop)
    ticker.before_ticks = reads.tick
    ticker.loop.run(0.25)
    assert _ms(reads) == [100, 130, 200]


def test_a_server_that_is_behind_lets_the_loop_run_between_phases(ticker):
    rooms = [Room(ticker.loop, work_s=0.0006) for _ in range(40)]
    for room in rooms:
        ticker.add(room, 30)
    ticker.loop.now += 0.2
    passes = []

    def note_pass():
        passes.append(ticker.loop.now)
        ticker.loop.call_at(ticker.loop.now, note_pass)

    note_pass()
    ticker.loop.run(2)
    assert max(later - earlier for earlier, later in itertools.pairwise(passes)) < 0.013
    assert {len(room.times) for room in rooms} <= {65, 66}
