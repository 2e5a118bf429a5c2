"""Some seeds of the simulation of a fleet, and proof that its checker finds a planted fault."""

from collections import Counter

import pytest

from support.disk_simulation.fleet.run import simulate_fleet
from support.stores import own_store

pytestmark = pytest.mark.interpreted  # the checker wraps each room's tick

SITUATIONS = {
    *(
        "kill",
        "folder deleted",
        "stop",
        "freeze",
        "cut_off",
        "expire_early",
        "handed over",
        "match dropped",
    ),
    *("lost reply", "lost request", "late request", "resumed", "redirect", "confirmed order"),
    *("store down", "store full", "store empty", "store behind", "journal put in store"),
}


@pytest.fixture(scope="module")
def connection():
    with own_store() as store:
        yield store.client


@pytest.mark.slow
def test_nothing_that_was_confirmed_is_lost_or_doubled(connection):
    seen = Counter()
    for seed in range(20):  # any change of the server changes what a seed brings about
        seen += simulate_fleet(seed, connection)
        if seen.keys() >= SITUATIONS:
            break
    assert seen.keys() >= SITUATIONS


@pytest.mark.slow
def test_the_fence_stops_a_server_whose_leases_end_early_and_a_seed_always_runs_alike(connection):
    first, second = (simulate_fleet(0, connection, tests_fence=True) for _ in range(2))
    assert first == second
    assert first["match dropped"] > 0


NO_FENCE = [
    ("if not holds(owner, fence, claimed_fence) then", "if not fence then"),
    ("elseif not call('ZSCORE'", "elseif op ~= 'append' and not call('ZSCORE'"),
]
LEASES_CUT_SHORT = [("request.lease), request.session", "request.lease / 4), request.session")]


@pytest.mark.slow
def test_the_checker_finds_a_broken_fence(connection):
    with pytest.raises(AssertionError, match="orders"):
        [simulate_fleet(seed, connection, NO_FENCE, tests_fence=True) for seed in range(20)]


@pytest.mark.slow
@pytest.mark.soak
def test_the_checker_finds_a_match_that_runs_twice(connection):
    with pytest.raises(AssertionError, match="runs on two servers"):
        [simulate_fleet(seed, connection, LEASES_CUT_SHORT) for seed in range(20)]
