"""What leaves a match is freed at once, so that a server seldom needs a full collection."""

import gc
from collections import Counter

from sim import Command, Match
from sim.core.geometry import Point
from sim.core.teardown import Teardown
from sim.units.orders import MOVE
from support.serving import arena


def garbage_of(action):
    """Run `action`, and return the names of the classes that it left in cycles."""
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        action()
        gc.collect()
        return {type(each).__name__ for each in gc.garbage}
    finally:
        gc.set_debug(0)
        gc.garbage.clear()


def test_a_match_leaves_no_cycles_as_it_runs_is_saved_and_is_torn_down():
    matches, happened = [Match(arena(), "crypt", bots=True)], Counter()

    def play():
        happened.update(event.name for _ in range(1200) for event in matches[0].step())

    assert not garbage_of(play)
    assert happened["unit_died"] > 0
    assert happened["buff_removed"] > 0
    assert not garbage_of(matches[0].snapshot)
    assert not garbage_of(lambda: Teardown([matches.pop()]).finish())


def test_a_teardown_goes_in_slices_and_changes_no_other_match():
    def played():
        match = Match(arena(), "duel", bots=True)
        for _ in range(200):
            match.step()
        return match

    torn, other = played(), played()
    digest, teardown, slices = other.digest(), Teardown([torn]), 1
    while not teardown.cut(5):
        slices += 1
    assert slices > 5
    assert other.digest() == played().digest() == digest


def test_a_unit_that_has_gone_can_still_be_asked_and_ordered():
    match = Match(arena(), "duel")
    match.step()
    unit = match.roster.units[-1]
    unit.despawn()
    match.step()
    unit.orders.give(MOVE, None, [Point(0.0, 0.0)])
    unit.orders.halt()
    unit.jump_to(Point(0.0, 0.0))
    unit.skills.grant_points_for(2)
    assert unit.skills.unready_reason("q") == "dead"
    (refusal,) = match.step([Command("stop", unit.id)])
    assert refusal.as_dict()["reason"] == "dead"
    assert unit not in match.roster.active
