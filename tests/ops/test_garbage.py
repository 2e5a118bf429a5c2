import gc
import weakref

import pytest

from content.loader import collector_paused
from ops.garbage import Collector


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture
def collector():
    thresholds = gc.get_threshold()
    yield Collector()
    gc.set_threshold(*thresholds)
    gc.unfreeze()


def litter(count):
    for _ in range(count):
        last = Cycle()
    return weakref.ref(last)


def test_a_little_garbage_is_left_and_much_is_collected(collector):
    little = litter(5_000)
    collector.collect_if_due()
    assert little() is not None
    much = litter(100_000)
    with collector_paused():
        collector.collect_if_due()
    assert much() is not None
    collector.collect_if_due()
    assert (little(), much()) == (None, None)
