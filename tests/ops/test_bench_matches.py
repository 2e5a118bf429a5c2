"""Short runs of the benchmarks of whole matches: that they do what they say, and not how fast."""

import contextlib
import itertools
import json
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path
from unittest.mock import AsyncMock, Mock

import psutil
import pytest

from net.client.api import open_api
from ops.bench import units
from ops.bench.service import run as service
from ops.bench.service import trial
from ops.bench.service.capacity import confirm, search
from ops.bench.service.sample import Load, Sample
from ops.bench.service.trial import Plan, Trial
from ops.load.client_pool import find_level
from sim import Match
from support.serving import TICKWOOD, arena, clean_environment, local_server

pytestmark = pytest.mark.benchmark
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="it reads Linux's figures")
SHORT = ("--seconds", "1", "--from-minute", "0.1", "--clients", "2")


def bench(*flags, **variables):
    done = subprocess.run(
        [*TICKWOOD, "bench", *flags, "--json"],
        capture_output=True,
        text=True,
        env=clean_environment(**variables),
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), done.stderr


@needs_linux
@pytest.mark.cluster
@pytest.mark.skipif(shutil.which("npm") is None, reason="Colyseus needs npm")
def test_the_service_is_compared_with_a_colyseus_that_it_installs(tmp_path):
    result, _ = bench("service", "--rooms", "2", *SHORT, XDG_CACHE_HOME=str(tmp_path))
    theirs = result["colyseus"]
    # 33 units in view move, in 12 bytes each. A busy machine counts ticks and bytes a little apart.
    assert theirs["bytes_per_client_per_s"] == pytest.approx(33 * 12 * 30, rel=0.5)
    assert result["floor"]["bytes_per_client_per_s"] == pytest.approx(250 * 30, rel=0.5)
    assert result["orders_per_client_per_s"] > 0


@needs_linux
@pytest.mark.cluster
def test_without_npm_the_service_is_measured_alone_and_says_so():
    result, said = bench("service", "--rooms", "1", *SHORT, PATH=os.devnull)
    assert (result["cpu_ratio"], result["colyseus"]) == (None, None)
    assert result["tickwood"]["bytes_per_client_per_s"] > 0
    assert "needs Node.js and npm" in said


@needs_linux
@pytest.mark.cluster
def test_scaling_runs_ten_times_the_matches():
    result, _ = bench("scaling", "--lanes", "1", "--matches", "1", *SHORT)
    assert [case["matches"] for case in result["matches"]["cases"]] == [1, 10]
    assert result["matches"]["bytes_per_match"] > 0
    for pace in ("flat_out", "in_real_time"):
        small, large = result["units"][pace]["cases"]
        assert large["mean_units"] > 5 * small["mean_units"]


async def test_the_ratios_are_tickwoods_medians_over_those_of_colyseus(monkeypatch):
    def measuring(module, *rounds):
        monkeypatch.setattr(module, "measure", AsyncMock(side_effect=rounds))

    def served(*figures):
        return Mock(sample=Sample(*figures), mean_units=1, orders_per_client_per_s=1, late_share=0)

    measuring(service.tickwood_server, served(900, 10), served(100, 30), served(200, 80))
    measuring(service.colyseus, Sample(50, 120), Sample(70, 100), Sample(10, 500))
    measuring(service.floor, *[Sample(1, 1)] * 3)
    result = await service.run(Mock(), Path("colyseus"), Load(), rounds=3, on_second=Mock())
    assert (result.cpu_ratio, result.bytes_ratio) == (4, 0.25)


def test_the_growth_of_cpu_time_is_scaled_to_exactly_ten_times_the_units(monkeypatch):
    # Eight times the units cost twelve times the time, so ten times would cost fifteen.
    seconds = {1: units.Case(50, 100), 10: units.Case(400, 1200)}
    monkeypatch.setattr(
        units, "_Battle", lambda lanes: Mock(play_a_second=lambda _: seconds[lanes])
    )
    result = units.run(lanes=1, seconds=1, on_second=Mock())
    assert result.flat_out.cpu_growth == result.in_real_time.cpu_growth == 15


def test_the_simulated_matches_are_those_of_their_seeds():
    match = Match(arena(), "rift", seed=1, bots=True)
    for _ in range(40):
        match.step()
    result, _ = bench("simulate", "--matches", "2", "--ticks", "40")
    assert result["digests"][1] == match.digest()


def test_the_larger_battle_has_the_same_density():
    def area_a_tower(lanes):
        level = units.battle_level(lanes)
        width, height = level["map"]["bounds"][1]
        return width * height / len(level["units"])

    assert area_a_tower(60) == area_a_tower(6)


@pytest.mark.parametrize("limit", [0, 1, 7, 20, 73, 499, 500, 900])
async def test_the_search_for_capacity_ends_close_under_the_limit(limit):
    async def attempt(count):
        return Trial(count, late_share=0.0 if count <= limit else 0.5, core_share=count / 100)

    held, trials = await search(attempt, most=500)
    assert min(limit, 500) / 1.08 <= held <= min(limit, 500)
    assert held == 0 or held in [trial.matches for trial in trials]


@pytest.mark.parametrize(
    ("limit", "most", "tried"),
    [
        (50, 50, [50]),
        (41, 500, [50, 45, 40]),
        (0, 500, [2, 1]),
        (60, 500, [50, 56, 63]),
        (99, 60, [50, 56]),
    ],
)
async def test_long_trials_step_towards_the_limit_until_they_cross_it(limit, most, tried):
    async def attempt(count):
        return Trial(count, late_share=0.0 if count <= limit else 0.5, core_share=0.5)

    assert [trial.matches for trial in await confirm(attempt, tried[0], most)] == tried


def test_a_start_above_the_most_matches_is_refused():
    command = [*TICKWOOD, "bench", "capacity", "--matches", "11", "--most", "10"]
    done = subprocess.run(command, capture_output=True, text=True, env=clean_environment())
    assert done.returncode != 0
    assert "cannot start above --most, which is 10" in done.stderr


@needs_linux
@pytest.mark.cluster
async def test_a_trial_plays_replaces_its_matches_and_sees_a_frozen_server():
    seconds = itertools.count(1)

    def freeze_once():
        if next(seconds) == 1:
            (server,) = [each for each in psutil.Process().children() if "serve" in each.cmdline()]
            server.suspend()
            threading.Timer(0.3, server.resume).start()

    result = await trial.run(Plan(2, match_s=3, warm_up_s=2), 2, 3, freeze_once)
    assert (result.matches_ended, result.is_held) == (2, False)
    assert result.longest_stall_ms > 250
    assert result.orders_per_client_per_s > 1


@needs_linux
@pytest.mark.cluster
async def test_a_trial_replaces_a_match_that_has_ended_by_itself():
    async with local_server() as http, open_api(http.url) as api:
        level = await find_level(api, trial.LEVEL)
        with contextlib.closing(trial._Matches(api, level, clients=1)) as matches:
            await matches.add()
            (first,) = http.lobby.rooms.values()
            first.end("victory")
            await http.lobby.until_ends_confirmed()
            await matches.replace_ended()
            assert matches.ended == 1
            assert [room is first for room in http.lobby.rooms.values()] == [False]
