"""The same pack, seed and commands give the same digest, wherever and however they are run."""

import functools
import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import sim
from content import load_pack
from sim import Match
from support import golden
from support.seeds import seeds

SEED = 11
GAMES = pytest.mark.parametrize(
    ("pack", "level", "ticks"),
    [("arena", "duel", 2400), (str(golden.PACK), "brawl", 900)],
    ids=["duel", "brawl"],
)


@functools.cache
def digest_here(pack, level, ticks, seed=SEED):
    match = Match(load_pack(pack), level, seed=seed, bots=True)
    events = {event.name for _ in range(ticks) for event in match.step()}
    assert {"skill_cast", "damage", "buff_added", "unit_died"} <= events
    assert not match.error
    return match.digest()


def simulate(pack, level, ticks, cwd=None, **environment):
    arguments = ["--pack", pack, "--level", level, "--ticks", str(ticks), "--seed", str(SEED)]
    command = [sys.executable, "-m", "ops", "simulate", "--json", *arguments]
    return json.loads(subprocess.check_output(command, cwd=cwd, env={**os.environ, **environment}))


@GAMES
@pytest.mark.slow
def test_other_processes_and_hash_seeds_agree(pack, level, ticks):
    digests = {simulate(pack, level, ticks, PYTHONHASHSEED=seed)["digest"] for seed in ("1", "77")}
    assert digests == {digest_here(pack, level, ticks)}


@GAMES
@pytest.mark.slow
def test_another_seed_gives_another_match(pack, level, ticks):
    assert digest_here(pack, level, ticks) != digest_here(pack, level, ticks, seed=SEED + 1)


@pytest.mark.skipif(not sim.COMPILED, reason="the compiled run compares the two builds")
@GAMES
def test_both_builds_agree(pack, level, ticks, tmp_path):
    # A wheel holds the source beside the extensions, and `-m` looks in its own folder first.
    binaries = shutil.ignore_patterns("*.so", "*.pyd")
    shutil.copytree(Path(sim.__file__).parent, tmp_path / "sim", ignore=binaries)
    interpreted = simulate(pack, level, ticks, cwd=tmp_path)
    assert interpreted["build"] == "interpreted"
    assert interpreted["digest"] == digest_here(pack, level, ticks)


@GAMES
@pytest.mark.parametrize("seed", seeds(3))
def test_a_match_restored_at_random_ticks_goes_on_the_same(pack, level, ticks, seed):
    straight = Match(load_pack(pack), level, seed=seed, bots=True)
    reloaded = load_pack(pack)
    restored = Match(reloaded, level, seed=seed, bots=True)
    stops = {0, *random.Random(seed).sample(range(ticks), 40)}
    for tick in range(ticks):
        if tick in stops:
            restored = Match.restore(reloaded, restored.snapshot())
            assert restored.digest() == straight.digest(), f"on tick {tick}"
        assert [e.as_dict() for e in restored.step()] == [e.as_dict() for e in straight.step()]
    assert restored.digest() == straight.digest()


def test_golden_digests_change_only_with_the_rules_version():
    assert golden.current() == golden.recorded(), (
        "What a match does has changed. If that is meant, raise RULES_VERSION in sim/match.py "
        "and run `python tests/support/golden.py`."
    )
