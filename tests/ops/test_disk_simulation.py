"""Some seeds of the simulation of recording, and proof that its checker finds a planted fault."""

from collections import Counter

import pytest

from ops.recording.journal_file import JournalFile
from ops.recording.journal_writer import JournalWriter
from ops.recording.recovery import Recovery
from ops.results.reserve import Reserve
from support.disk_simulation.run import simulate

SITUATIONS = {
    *("full", "slow", "hung", "torn", "killed", "stopped", "power cut"),
    *("resumed", "not_stored", "match discarded", "result put in reserve", "gap"),
    *("result finished", "result deleted", "result lost"),
}


@pytest.mark.slow
def test_nothing_that_was_confirmed_is_lost():
    seen = sum(map(simulate, range(30)), Counter())
    assert seen.keys() >= SITUATIONS


def test_a_seed_always_runs_alike():
    assert simulate(3) == simulate(3)


async def _nothing(*_):
    return None


@pytest.mark.parametrize(
    ("owner", "name", "fault"),
    [
        (JournalWriter, "when_written", lambda self, then, must_sync=False: then()),
        (JournalWriter, "_retry", lambda self: None),
        (JournalFile, "sync", lambda self: None),
        (Reserve, "add", lambda self, payload: None),
        (Recovery, "_stored_result", _nothing),
    ],
    ids=["early confirmation", "no retry", "no sync", "no reserve", "result not looked up"],
)
@pytest.mark.slow
@pytest.mark.interpreted
def test_the_checker_finds_a_planted_fault(monkeypatch, owner, name, fault):
    monkeypatch.setattr(owner, name, fault)
    with pytest.raises(AssertionError):
        sum(map(simulate, range(100)), Counter())
