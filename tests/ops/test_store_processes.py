"""`tickwood serve --store` as real processes that fail, also with workers and under Agones."""

import asyncio
import json
import os
import signal
import subprocess

import pytest

from support.fleet_chaos import run_rounds
from support.serving import TICKWOOD, ServerProcess, http_to, until
from support.sidecar import StandIn, new_game_server
from support.stores import LEASE_S, PACK, Backend, confirmed_move, member, player
from support.transfers import end_and_verify, running_on, web_server
from support.workers import Workers

pytestmark = [pytest.mark.cluster, pytest.mark.slow]


def start(kind, store, *flags, **variables):
    flags = ("--pack", str(PACK), "--store", store.url, *flags)
    return asyncio.to_thread(kind, *flags, TICKWOOD_LEASE_S=str(LEASE_S), **variables)


async def test_matches_carry_on_when_a_server_is_killed_frozen_or_cut_off(store):
    chaos = await run_rounds(store, 3)
    assert chaos.seen["matches hit"] > 0 < chaos.seen["confirmed orders"]


async def test_workers_take_matches_over_and_lose_none_with_their_front(store):
    backend = Backend()
    async with web_server(backend.handle) as url, member(store) as other:
        with await start(Workers, store, "--result-url", url) as workers:
            async with http_to(workers.url) as front:
                match = await other.match(external_id="x")
                seat = await other.seat(match)
                _, answer = await front.call("GET", f"/v1/matches/{match}")
                assert answer["error"]["to"] == other.url
                async with player({**seat, "url": f"ws{workers.url[4:]}/play/{match}"}) as client:
                    other.link.cut()
                    await confirmed_move(client)
                    await until(lambda: running_on(front))
                    status, again = await front.call(
                        "POST", "/v1/matches", {"level": "duel", "external_id": "x"}
                    )
                    assert (status, again["id"]) == (200, match)
                    worker = workers.worker_of({"url": client._connection.url})
                    os.kill(workers.pid(worker), signal.SIGKILL)
                    await confirmed_move(client)
                    await workers.restarted(worker)
                    other.link.mend()
                    await until(lambda: other.lobby.refusal() is None)
                    _, answer = await other.call("GET", f"/v1/matches/{match}")
                    assert answer["error"]["to"] == workers.url
                    await end_and_verify(front, ended := await front.match())
                    await until(lambda: [each["id"] for each in backend.results] == [ended])
                    await until(lambda: client._connection.fallback_urls)
                    workers.kill()
                    last = await confirmed_move(client)
        assert (await end_and_verify(other, match))[seat["unit"]] == [*range(last + 1)]


async def test_a_pod_is_allocated_by_a_takeover_and_leaves_its_matches_to_the_fleet(store):
    async with StandIn(new_game_server(port=0), in_cluster=True) as agones, member(store) as other:
        variables = {"AGONES_SDK_HTTP_PORT": str(agones.port), "TICKWOOD_DRAIN_SECONDS": "0"}
        with await start(ServerProcess, store, "--agones", **variables) as pod:
            agones.game_server["status"]["ports"][0]["port"] = int(pod.url.rpartition(":")[2])
            await until(lambda: agones.state == "Ready" and other.lobby.directory.fallback_urls(""))
            match = await other.match()
            seat = await other.seat(match)
            async with player(seat) as client:
                other.link.cut()
                await confirmed_move(client)
                await until(lambda: (agones.state, agones.rooms[0]) == ("Allocated", 1))
                pod.process.terminate()
                await until(lambda: pod.process.poll() is not None)
                assert (pod.process.returncode, client.result) == (0, None)
                other.link.mend()
                last = await confirmed_move(client)
        assert (await end_and_verify(other, match))[seat["unit"]] == [*range(last + 1)]


@pytest.mark.benchmark
def test_the_benchmarks_run(store):
    def bench(*words):
        small = ["--level", "duel", "--matches", "2", "--players", "1", "--json"]
        return json.loads(subprocess.check_output([*TICKWOOD, "bench", *words, *small]))

    cost = bench("store", "--seconds", "2", "--timed-seconds", "2")
    assert cost["store_us_per_tick"] > 0 < cost["per_match"]["received_bytes_per_s"]
    for death in bench("takeover", "--age", "1")["deaths"]:
        assert (death["players"], death["orders_lost"], sum(death["spread"])) == (2, 0, 2)
