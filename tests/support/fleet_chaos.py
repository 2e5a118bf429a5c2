"""Kills, freezes or cuts off one of three loaded servers, round after round, and checks each match.

Usage: PYTHONPATH=.:tests python -P -m support.fleet_chaos ROUNDS [SEED]
"""

import asyncio
import contextlib
import functools
import io
import json
import os
import random
import re
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import aiohttp

from ops.bench.store_process import StoreProcess, proxy_to
from ops.recording.replay import Replay
from ops.recording.verify import verify
from support.fork_server import fork_server
from support.recording import orders_in
from support.serving import NEVER_BUSY, Http, clean_environment, eventually
from support.stores import LEASE_S, PACK, Backend, player, small_content
from support.transfers import keep_ordering, running_on, web_server
from support.workers import has_ended

FAULTS = ("kill", "freeze", "cut")
_MATCHES_A_SERVER = 2
_ROUNDS_A_MATCH = 6
_TICK_RATE = 10
_VARIABLES = {
    "TICKWOOD_LEASE_S": str(LEASE_S),
    "TICKWOOD_SNAPSHOT_EVERY_S": "4",
    "TICKWOOD_MAX_LOAD": str(NEVER_BUSY),
}

until = functools.partial(eventually, seconds=120, every_s=0.1)


class _Server:
    def __init__(self, fork, session, link, result_url):
        self.link = link
        self.http = None
        self._fork = fork
        self._session = session
        self._flags = ["--pack", str(PACK), "--store", link.url, "--result-url", result_url]
        self._pid = None

    async def start(self):
        self._home = tempfile.TemporaryDirectory()
        self.folder, self._log = Path(self._home.name, "data"), Path(self._home.name, "log")
        self._log.touch()
        arguments = ["serve", "--port", "0", "--data-dir", str(self.folder), *self._flags]
        self._pid = await self._fork(arguments, _VARIABLES, self._log)
        (serving,) = await until(lambda: [x for x in self.log() if '"serving"' in x])
        self.http = Http(self._session, json.loads(serving)["url"])

    def log(self):
        return [] if self._pid is None else self._log.read_text().split("\n")[:-1]

    def signal(self, number):
        os.kill(self._pid, number)

    async def kill(self):
        """Kill the process and delete its data folder. Give the replays that were there."""
        if self._pid is None:
            return {}
        self.signal(signal.SIGKILL)
        await until(lambda: has_ended(self._pid))
        replays = {path.stem: path.read_bytes() for path in self.folder.glob("replays/*.replay")}
        faults = [line for line in self.log() if re.search('"event": "[a-z ]* failed"', line)]
        self._pid = None
        self._home.cleanup()
        assert not faults
        return replays


class _Match:
    def __init__(self, answer):
        self.id = answer["id"]
        self.rounds = 0
        self.clients = {seat["unit"]: player(seat) for seat in answer["seats"]}
        self.confirmed = dict.fromkeys(self.clients, -1)
        self._tasks = []

    async def connect(self):
        for client in self.clients.values():
            await client.connect()
            self._tasks.append(asyncio.create_task(keep_ordering(client, 0.25)))

    @property
    def has_ended(self):
        return all(client.result for client in self.clients.values())

    async def plays_on(self):
        """Wait until each player has a new order confirmed, or is told of the end."""

        async def play(client):
            seq = await client.stop()
            await until(lambda: client._is_over() or client.view.seq >= seq)

        await asyncio.gather(*map(play, self.clients.values()))

    async def close(self):
        for task in self._tasks:
            task.cancel()
        for unit, client in self.clients.items():
            self.confirmed[unit] = client.view.seq
            await client.close()


class Chaos:
    def __init__(self, servers, seed):
        self.seen = Counter()
        self.longest_wait_s = Counter()
        self.running, self.ended = [], {}
        self._servers = servers
        self._rng = random.Random(seed)
        self._saved_replays = {}
        self._unchecked = []

    async def round(self, fault):
        await self._add_matches()
        await asyncio.sleep(self._rng.uniform(0, 0.5))
        victim = self._rng.choice(self._servers)
        self.seen["matches hit"] += len(await running_on(victim.http))
        await getattr(self, f"_{fault}")(victim)
        self.seen[fault] += 1
        await self._check_owners(self._servers)
        for match in self.running:
            match.rounds += 1
        await self.end_matches(lambda match: match.has_ended or match.rounds >= _ROUNDS_A_MATCH)

    async def _add_matches(self):
        for server in self._servers:
            for _ in range(_MATCHES_A_SERVER - len(await running_on(server.http))):
                body = {
                    "level": self._rng.choice(["duel", "brief"]),
                    "external_id": f"match {len(self.running) + len(self.ended)}",
                    "tick_rate": _TICK_RATE,
                    "seats": [{"name": "Ann"}, {"name": "Bob"}],
                }
                answer = await until(lambda: self._ask(server, "POST", "/v1/matches", body))  # noqa: B023
                self.running.append(match := _Match(answer))
                await match.connect()

    async def _ask(self, server, method, path, body=None):
        """Give an answer from whichever server has the match; or None if it is to be repeated."""
        status, answer = await server.http.call(method, path, body)
        if status == 409 and answer["error"]["code"] == "match_moved":
            owner = next((s for s in self._servers if s.http.url == answer["error"]["to"]), None)
            return owner and await self._ask(owner, method, path, body)
        assert status < 300 or answer["error"]["code"] in ("not_stored", "match_moving"), answer
        return answer if status < 300 else None

    async def _all_play_on(self, fault):
        began = time.monotonic()
        await asyncio.gather(*(match.plays_on() for match in self.running))
        waited_s = round(time.monotonic() - began, 1)
        self.longest_wait_s[fault] = max(self.longest_wait_s[fault], waited_s)

    async def _kill(self, victim):
        # A match that ended just now has its replay only there, unless there is a replay store.
        self._saved_replays |= await victim.kill()
        await self._all_play_on("kill")
        await victim.start()

    async def _freeze(self, victim):
        victim.signal(signal.SIGSTOP)
        when = self._rng.choices(
            ["about the lease's end", "taken over", "players gone"], [2, 2, 1]
        )[0]
        if when == "about the lease's end":
            await asyncio.sleep(self._rng.uniform(0.5, 1.5) * LEASE_S)
        elif when == "players gone":
            await self._all_play_on("freeze")
        else:
            await self._check_owners([each for each in self._servers if each is not victim])
        victim.signal(signal.SIGCONT)
        await self._all_play_on("wake")

    async def _cut(self, victim):
        victim.link.cut()
        await self._all_play_on("cut")
        await self._check_owners(self._servers)
        victim.link.mend()

    async def _check_owners(self, servers):
        """Wait until each match that has no result runs somewhere, and check that it runs once."""

        async def all_run():
            lists = await asyncio.gather(*(running_on(each.http) for each in servers))
            listed = Counter(id for each in lists for id in each)
            if any(count > 1 for count in listed.values()):
                # The lists are not of one instant, so ask those that answered first again.
                again = await asyncio.gather(*(running_on(each.http) for each in servers))
                listed = Counter(id for a, b in zip(lists, again, strict=True) for id in a & b)
                assert max(listed.values(), default=1) == 1, listed
                return False
            absent = [match for match in self.running if match.id not in listed]
            return all([match.has_ended or await has_result(match) for match in absent])

        async def has_result(match):
            server = self._rng.choice(servers)
            status, page = await server.http.call("GET", f"/v1/results?match={match.id}")
            return status == 200 and page["results"]

        await until(all_run)

    async def end_matches(self, is_due):
        for match in [each for each in self.running if is_due(each)]:
            server, path = self._rng.choice(self._servers), f"/v1/matches/{match.id}"
            ended = await until(lambda: self._ask(server, "DELETE", path))  # noqa: B023
            await until(lambda: match.has_ended)  # noqa: B023
            await match.close()
            replay = await until(lambda: self._replay_of(match.id))  # noqa: B023
            self._unchecked.append((match, ended, replay))
            self.running.remove(match)
            self.ended[match.id] = ended

    async def _replay_of(self, id):
        for server in self._servers:
            async with server.http.session.get(f"{server.http.url}/v1/matches/{id}/replay") as got:
                if got.status == 200:
                    replay = Replay(io.BytesIO(await got.read()))
                    return replay if replay.end.digest else None
        return id in self._saved_replays and Replay(io.BytesIO(self._saved_replays[id]))

    def check_replays(self):
        """Verify the replays. It blocks the loop, and so the servers' links: do it last."""
        for each in self._unchecked:
            self._check_replay(*each)

    def _check_replay(self, match, ended, replay):
        replay.content = small_content()  # spares loading its bundle
        verdict = verify(replay)
        assert ended["result"]["reason"] in ("deleted", "finished"), ended
        assert (verdict.first_difference, verdict.verified_ticks) == (None, ended["tick"])
        assert (replay.spans[0].start, replay.gaps, replay.end.digest) == (0, [], ended["digest"])
        for unit, confirmed in match.confirmed.items():
            orders = orders_in(replay, unit)
            assert orders == list(range(len(orders))), f"{match.id}: an order is missing or doubled"
            assert len(orders) > confirmed, f"{match.id}: its last confirmed orders are missing"
            self.seen["confirmed orders"] += confirmed + 1
        self.seen["matches"] += 1
        self.seen["ticks verified"] += verdict.verified_ticks

    async def check_results(self, backend):
        ids, after = [], 0
        while True:
            path = f"/v1/results?after={after}"
            page = await until(lambda: self._ask(self._servers[0], "GET", path))  # noqa: B023
            if not page["results"]:
                break
            ids, after = ids + [each["id"] for each in page["results"]], page["next"]
        assert sorted(ids) == sorted(self.ended)
        await until(lambda: {each["id"] for each in backend.results} == self.ended.keys())
        assert all(each["digest"] == self.ended[each["id"]]["digest"] for each in backend.results)
        self.seen["repeated deliveries"] = len(backend.results) - len(self.ended)


async def run_rounds(store, rounds, seed=0, on_round=lambda number, chaos: None):
    backend = Backend()
    async with contextlib.AsyncExitStack() as stack:
        enter = stack.enter_async_context
        session, result_url = (
            await enter(aiohttp.ClientSession()),
            await enter(web_server(backend.handle)),
        )
        fork = await enter(fork_server(PACK, clean_environment()))
        servers = [_Server(fork, session, await enter(proxy_to(store)), result_url) for _ in "abc"]
        for each in servers:
            stack.push_async_callback(each.kill)
        chaos = Chaos(servers, seed)
        try:
            await asyncio.gather(*(each.start() for each in servers))
            for number in range(rounds):
                await chaos.round(FAULTS[number % len(FAULTS)])
                on_round(number + 1, chaos)
            await chaos.end_matches(lambda match: True)
            await chaos.check_results(backend)
        except BaseException:
            for each in servers:
                print(each.http and each.http.url, *each.log()[-30:], sep="\n")
            raise
        finally:
            for match in chaos.running:
                await match.close()
    chaos.check_replays()
    return chaos


def _report(number, chaos):
    if number % 5 == 0:
        print(f"round {number}: {dict(chaos.seen)}", flush=True)


if __name__ == "__main__":
    with StoreProcess() as store:
        done = asyncio.run(run_rounds(store, *map(int, sys.argv[1:]), on_round=_report))
    print("passed:", dict(done.seen), "longest waits:", dict(done.longest_wait_s))
