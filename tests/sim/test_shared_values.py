"""Units share equal values, as played and as restored, which keeps a match small."""

import math

from sim import Match
from sim.core.state import EMPTY_DICT, EMPTY_LIST
from support.serving import arena


def with_a_wave():
    match = Match(arena(), "rift", seed=1, bots=True)
    while match.ticks < 310:
        match.step()
    return match


def test_a_waves_minions_share_their_stats_and_their_empty_parts():
    played = with_a_wave()
    for match in (played, Match.restore(arena(), played.snapshot())):
        newest = match.roster.units[-1]
        first, *others = [u for u in match.roster.units if u.definition is newest.definition]
        assert others
        for unit in others:
            assert unit.stats is first.stats
            assert unit.summons is EMPTY_LIST
            assert unit.skills.kept is EMPTY_DICT


def test_a_restore_keeps_apart_values_that_only_compare_equal():
    match = with_a_wave()
    match.blackboard.values["mixed:any"] = [0.0, -0.0, 0, False, "0", 1.0, 1, True]
    values = Match.restore(arena(), match.snapshot()).blackboard.values["mixed:any"]
    assert [type(each) for each in values] == [float, float, int, bool, str, float, int, bool]
    assert [math.copysign(1, each) for each in values[:2]] == [1, -1]
