"""Background work takes only the CPU that a server's ticks leave."""

import pytest

from ops.runtime import gil


class SimulatedCore:
    """Stands in for the `time` module. The ticks use a share of the time that the work sleeps."""

    def __init__(self, ticks_share):
        self.ticks_share = ticks_share
        self.wall_s = self.cpu_s = 0.0

    def monotonic(self):
        return self.wall_s

    def process_time(self):
        return self.cpu_s

    def sleep(self, seconds):
        self.wall_s += seconds
        self.cpu_s += seconds * self.ticks_share

    def work(self, seconds):
        self.wall_s += seconds
        self.cpu_s += seconds


@pytest.mark.parametrize(
    ("ticks_share", "least", "most"),
    [(0, 0.6, 0.8), (0.6, 0.2, 0.5), (0.8, 0.04, 0.1), (1, 0.04, 0.06)],
)
def test_work_gives_way_to_the_ticks_and_never_stops(monkeypatch, ticks_share, least, most):
    core = SimulatedCore(ticks_share)
    monkeypatch.setattr(gil, "time", core)
    spare_time = gil.SpareTime()
    for _ in range(100):
        core.work(0.0005)
        spare_time.wait()
    assert least < 0.05 / core.wall_s < most
