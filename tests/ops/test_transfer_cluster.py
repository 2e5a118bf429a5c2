"""Transfers between real processes, with real clients: drained, killed, and over TLS.

TICKWOOD_TEST_DRAIN_MATCHES=8 runs the long form of the first test,
and TICKWOOD_TEST_DRAIN_LEVEL names its level.
"""

import asyncio
import contextlib
import itertools
import json
import os
import signal
import subprocess
from dataclasses import dataclass

import pytest
import trustme

from net import Client
from net.client.api import open_api
from ops.load.client_pool import ClientPool, find_level
from support.recording import RestartableServer, player
from support.serving import TICKWOOD, ServerProcess, clean_environment, http_to, until
from support.transfers import (
    SKIRMISH,
    STEPS,
    Hold,
    end_and_verify,
    keep_ordering,
    proxy_to,
    running_on,
    transfer,
)

pytestmark = pytest.mark.cluster

MATCHES = int(os.environ.get("TICKWOOD_TEST_DRAIN_MATCHES", "3"))
LEVEL = os.environ.get("TICKWOOD_TEST_DRAIN_LEVEL", "rift")
PATIENT = {"TICKWOOD_MAX_LOAD": "100", "TICKWOOD_TRANSFER_TIMEOUT_S": "300"}


@pytest.mark.slow
@pytest.mark.soak
async def test_under_load_a_server_drains_to_another_and_every_replay_verifies():
    variables = {**PATIENT, "TICKWOOD_API_KEY": "open-sesame", "TICKWOOD_SNAPSHOT_EVERY_S": "1"}
    with (
        ServerProcess("--pack", str(SKIRMISH), **variables) as b,
        ServerProcess("--drain-to", b.url, "--drain-seconds", "600", **variables) as a,
    ):
        async with (
            open_api(a.url, "open-sesame") as api,
            ClientPool(api, await find_level(api, LEVEL), keep=True) as pool,
        ):
            for _ in range(MATCHES):
                await pool.add_match(len(pool.level["seats"]))
            players, tally = pool.players, pool.stats
            pool.give_orders(True)
            await until(lambda: all(each.confirmed_seq >= 2 for each in players))
            a.process.send_signal(signal.SIGTERM)
            assert await asyncio.to_thread(a.process.wait, 120) == 0
            before = {each: each.confirmed_seq for each in players}
            await until(lambda: all(each.confirmed_seq >= before[each] + 3 for each in players))
            pool.give_orders(False)
            await pool.settle()
        assert (tally.confirmed, tally.reconnections) == (tally.sent, len(players))
        assert (tally.missing, tally.longest_rewind_ticks, tally.errors) == (0, 0, {})
        async with http_to(b.url, key="open-sesame") as http:
            for match, seated in pool.matches.items():
                confirmed = {each.unit: list(range(each.confirmed_seq + 1)) for each in seated}
                assert await end_and_verify(http, match) == confirmed
        events = [line["event"] for line in a.log()]
        assert (events.count("match moved"), events.count("match saved")) == (MATCHES, 0)
        assert {line["level"] for line in a.log() + b.log()} == {"info"}
        assert "open-sesame" not in a.log_text() + b.log_text()


@pytest.mark.slow
@pytest.mark.soak
async def test_what_a_drain_cannot_hand_over_is_saved(tmp_path):
    with ServerProcess(TICKWOOD_API_KEY="theirs") as b, RestartableServer(tmp_path, **PATIENT) as a:
        first = a.start("--drain-to", b.url)
        async with http_to(a.url) as http:
            match = await http.match()
            async with player(await http.seat(match)) as client:
                first.process.send_signal(signal.SIGTERM)
                await client.wait_for("error", reason="restarting")
                assert await asyncio.to_thread(first.process.wait, 60) == 0
                assert "bad_key" in a.logged("transfer failed")[0]["cause"]
                await asyncio.to_thread(a.start)
                await client.stop()
                assert await client.settle(60)


@dataclass
class Case:
    """One match, whose transfer stands at its own step when a server is killed."""

    step: str
    when: str
    is_lost: bool
    match: str
    client: Client
    hold: Hold
    ordering: asyncio.Task
    moving: asyncio.Task


async def _stop_at(stack, source, target, step, when, is_lost):
    match = await source.match("duel", tick_rate=10)
    client = await stack.enter_async_context(player(await source.seat(match)))
    via = await stack.enter_async_context(proxy_to(target.url))
    hold = via.hold(step, when)
    if step == "abort":
        via.hold("seal", "after").lose()
    ordering = asyncio.create_task(keep_ordering(client, 0.2))
    moving = asyncio.create_task(transfer(source, match, via.url))
    for task in (ordering, moving):
        stack.callback(task.cancel)
    await hold.wait()
    return Case(step, when, is_lost, match, client, hold, ordering, moving)


@pytest.mark.parametrize(
    "killed",
    [
        pytest.param("source", marks=pytest.mark.soak),
        pytest.param("target", marks=pytest.mark.soak),
        "source and target",
    ],
)
@pytest.mark.slow
async def test_killed_at_each_step_a_match_survives_and_never_runs_twice(killed, tmp_path):
    with (
        RestartableServer(tmp_path / "a", **PATIENT) as a,
        RestartableServer(tmp_path / "b", "--pack", str(SKIRMISH), **PATIENT) as b,
    ):
        await asyncio.gather(asyncio.to_thread(a.start), asyncio.to_thread(b.start))
        victims = [each for name, each in (("source", a), ("target", b)) if name in killed]
        async with contextlib.AsyncExitStack() as stack:
            source = await stack.enter_async_context(http_to(a.url))
            target = await stack.enter_async_context(http_to(b.url))
            # In the steps' order: the target needs the bundle only until its first check.
            cases = [
                await _stop_at(stack, source, target, *each)
                for each in itertools.product(STEPS, ("before", "after"), (False, True))
            ]
            everything = {case.match for case in cases}

            async def places():
                # The target first, so that a match which moves meanwhile is not seen on both.
                there, here = await running_on(target), await running_on(source)
                assert not here & there
                return here, there

            await places()
            for victim in victims:
                victim.kill()
            shown = {case.match: case.client.view.seq for case in cases}
            await asyncio.gather(*(asyncio.to_thread(victim.start) for victim in victims))
            await places()
            # What was held arrives only now, at a server that has forgotten it, or never.
            for case in cases:
                case.hold.lose() if case.is_lost else case.hold.release()
            await asyncio.gather(*(case.hold.passed.wait() for case in cases))
            await asyncio.gather(*(case.moving for case in cases), return_exceptions=True)
            async with asyncio.timeout(120):
                while set.union(*await places()) != everything:  # noqa: ASYNC110
                    await asyncio.sleep(0.05)
            await until(lambda: all(case.client.view.seq > shown[case.match] for case in cases))
            for case in cases:
                case.ordering.cancel()
            assert all(await asyncio.gather(*(case.client.settle(60) for case in cases)))
            here, there = await places()
            for case in cases:
                name = (case.step, case.when, case.is_lost)
                if case.step in ("commit", "abort") or case.is_lost:
                    assert (case.match in there) == (case.step == "commit"), name
                orders = await end_and_verify(source if case.match in here else target, case.match)
                assert orders[case.client.view.you] == list(range(case.client.view.seq + 1)), name
            for http, matches in ((source, here), (target, there)):
                _, results = await http.call("GET", "/v1/results")
                assert sorted(each["id"] for each in results["results"]) == sorted(matches)
            owed = (".offered", ".handed", ".sealed")
            await until(
                lambda: not any(each.suffix in owed for each in tmp_path.glob("?/transfers/*"))
            )
        # Nor for a moment: the target ran only what it kept, and the source nothing after that.
        ran_there = b.logged("match received") + b.logged("match recovered")
        assert {line["match"] for line in ran_there} == there
        committed = {case.match for case in cases if case.step == "commit"}
        assert not committed & {line["match"] for line in a.logged("match recovered")}
        assert not [
            line
            for each in (a, b)
            for server in each.servers
            for line in server.log()
            if line["level"] == "error"
        ]


@pytest.mark.slow
async def test_tls_verifies_the_target_and_no_key_is_logged(tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(
        tmp_path / "b.pem"
    )
    tls = ("--tls-cert", tmp_path / "b.pem", "--tls-key", tmp_path / "b.pem")
    variables = {**PATIENT, "TICKWOOD_LOG_LEVEL": "debug"}
    with (
        ServerProcess(*tls, TICKWOOD_API_KEY="open-sesame", **variables) as b,
        ServerProcess(SSL_CERT_FILE=str(tmp_path / "ca.pem"), **variables) as trusting,
        ServerProcess(**variables) as wary,
    ):
        answers = []
        for server in (trusting, wary):
            async with http_to(server.url) as http:
                answers.append(
                    (await transfer(http, await http.match(), b.url, key="open-sesame"))[1]
                )
        assert answers[0]["url"].startswith(b.url.replace("https", "wss"))
        assert "certificate is not trusted" in answers[1]["error"]["message"]
        assert "open-sesame" not in "".join(each.log_text() for each in (b, trusting, wary))


@pytest.mark.benchmark
def test_the_benchmark_moves_its_match_to_and_fro():
    flags = ["--transfers", "2", "--age", "3", "--others", "1", "--json"]
    done = subprocess.run(
        [*TICKWOOD, "bench", "transfer", *flags],
        capture_output=True,
        text=True,
        env=clean_environment(),
    )
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    assert (result["pause_ms"]["count"], result["client_gap_ms"]["count"]) == (
        2,
        2 * result["players"],
    )
    assert (result["orders_lost"], result["first_tick"] >= 90) == (0, True)
