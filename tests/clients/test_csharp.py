"""The C# client: its own tests, its fuzzer, and its sample and examples against real servers."""

import asyncio
import contextlib
import json
import os
import re
import shutil
import statistics

import msgpack
import pytest
from aiohttp import web

from support.csharp import ROOT, Programs, play_piped
from support.dying_server import dying_server
from support.recording import RestartableServer, download, orders_in
from support.requirements import skip_without
from support.serving import ServerProcess, http_to, local_server, until
from support.transfers import end_and_verify, transfer, web_server

pytestmark = pytest.mark.slow

PACK = """\
kind: pack
id: sparring
format: 1
---
kind: skill
id: jab
describe: {name: Jab, aim: unit, range: 2000, cooldown_ms: 100}
cast: {type: damage, target: target, amount: 70, school: pure}
---
kind: unit
id: boxer
tags: [hero]
stats: {max_health: 1000000, move_speed: 300}
skills: {q: jab}
---
kind: level
id: ring
heroes: [boxer]
seats:
  - {team: 1, at: [-200, 0]}
  - {team: 2, at: [200, 0]}
"""


@pytest.fixture(scope="session")
def programs(tmp_path_factory):
    if not shutil.which("dotnet"):
        skip_without("dotnet")
    folder = tmp_path_factory.getbasetemp()
    is_shared = "PYTEST_XDIST_WORKER" in os.environ  # then the run's processes share one build
    return Programs((folder.parent if is_shared else folder) / "csharp")


class Sample:
    """Reads the lines of a running console sample."""

    def __init__(self, process):
        self.process = process
        self.lines = []

    async def until(self, pattern):
        async with asyncio.timeout(120):
            async for line in self.process.stdout:
                self.lines.append(line.decode().rstrip())
                if found := re.match(pattern, self.lines[-1]):
                    return found
        pytest.fail(f"no {pattern!r} in {self.lines}")


@contextlib.asynccontextmanager
async def sample(programs, *arguments):
    process = await asyncio.create_subprocess_exec(
        *programs.command("Sample", *arguments),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    try:
        yield Sample(process)
    finally:
        if process.returncode is None:
            process.kill()
        await process.communicate()


def test_its_own_tests_pass(programs):
    assert re.fullmatch(r"\d\d+ passed, 0 failed\n", programs.run("test"))


def test_damaged_frames_never_throw_in_the_games_loop(programs):
    outcomes = json.loads(programs.run("fuzz", 1, 4000))
    assert min(outcomes["connected"], outcomes["bad_server"]) > 500


def test_it_sees_a_match_as_the_python_client_does_and_allocates_next_to_nothing(programs):
    report, view = play_piped(programs, 15, "cues", "predict", age_s=40)
    assert min(report["frames"], report["events"], 10 * report["orders"]) > 200
    assert max(report["median_bytes"], report["mean_bytes_with_no_new_entity"]) < 100
    assert statistics.median(report["corrections"]) < 1
    assert report["view"]["tick"] == view.tick
    assert [each["id"] for each in report["view"]["entities"]] == sorted(view.entities)
    for got in report["view"]["entities"]:
        entity = view.entities[got["id"]]
        assert (got["kind"], set(got["states"])) == (entity.kind, entity.states)
        assert got["buffs"] == {str(at): each.buff for at, each in entity.buffs.items()}
        wanted = [entity.health, *view.position(entity)]
        assert [got["health"], *got["at"]] == pytest.approx(wanted, abs=0.01)


async def test_the_docs_example_plays_and_a_bad_token_is_named(programs):
    async with local_server() as http:
        seat = await http.seat(await http.match("duel"), hero="reaver")
        said = await asyncio.to_thread(programs.run, "example", seat["url"], seat["token"])
        assert said == "Sweep dealt 114\n"
        async with sample(programs, seat["url"], "wrong") as player:
            await player.until("bad_token: ")
            assert await player.process.wait() == 1
        async with sample(programs, http.url) as player:
            await player.until("Playing duel of arena")


async def test_on_a_socket_it_skips_what_it_doesnt_know_and_fails_on_a_cut_frame(programs):
    vectors = json.loads((ROOT / "docs/programmers/protocol-vectors.json").read_text())
    snapshot = bytes.fromhex(vectors["stream"][0])

    async def serve(request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.receive()
        await socket.send_str("text")
        await socket.send_bytes(msgpack.packb({"t": "novel", "long": "x" * 1_000_000}))
        await socket.send_bytes(snapshot)
        await socket.send_bytes(snapshot[:-1])
        async for _ in socket:
            pass
        return socket

    async with web_server(serve) as url, sample(programs, f"ws{url[4:]}", "token") as player:
        await player.until("Connected at tick 75")
        await player.until("bad_server: .* it is cut short")
        assert await player.process.wait() == 1


@pytest.mark.cluster
async def test_the_sample_plays_through_a_reload_a_kill_and_a_transfer(programs, tmp_path):
    async def plays_on(player):
        await player.until("Connected at tick")
        await player.until(r"Order \d+: cast")
        await player.until("Dealt 70 with jab")

    pack = tmp_path / "pack" / "pack.yaml"
    pack.parent.mkdir()
    pack.write_text(PACK)
    flags = ("--pack", str(pack.parent), "--watch")
    patient = {"TICKWOOD_TRANSFER_TIMEOUT_S": "300"}
    with RestartableServer(tmp_path / "data", *flags, **patient) as a, ServerProcess() as b:
        a.start()
        async with http_to(a.url) as http:
            match = await http.match("ring", seats=[{"name": "Target"}])
            seat = await http.seat(match)
        async with sample(programs, seat["url"], seat["token"]) as first:
            await plays_on(first)
            # The server reloads its pack, and the match keeps the old one.
            pack.write_text(PACK.replace("amount: 70", "amount: 90"))
            while not a.logged("pack reloaded"):
                await first.until("Dealt 70 with jab")
            # The player reloads the game, which takes the seat over.
            async with sample(programs, seat["url"], seat["token"]) as player:
                await first.until("taken_over: ")
                await plays_on(player)

                a.kill()
                await player.until("Reconnecting")
                await player.until(r"Order \d+")  # given while no server runs
                await asyncio.to_thread(a.start)
                await plays_on(player)

                async with http_to(a.url) as http:
                    status, moved = await transfer(http, match, b.url)
                assert status == 200, moved
                await player.until(f"Redirected to {moved['url']}")
                a.kill()
                await plays_on(player)
                last = int((await player.until(r"Order (\d+): cast"))[1])
                while not await _has_taken(b.url, match, seat["unit"], last):
                    await player.until("Dealt 70 with jab")

                async with http_to(b.url) as http:
                    orders = (await end_and_verify(http, match))[seat["unit"]]
                await player.until("Result: deleted")
                assert await player.process.wait() == 0
    assert orders == list(range(len(orders)))


@pytest.mark.cluster
async def test_the_sample_keeps_its_seat_when_a_server_freezes_or_dies(programs, tmp_path):
    async def plays_at(url):
        await player.until(f"Redirected to {url}")
        await player.until("Connected at tick")
        return int((await player.until(r"Order (\d+):"))[1])

    async with dying_server(tmp_path / "data") as dying:
        match = await dying.http.match()
        seat = await dying.http.seat(match)
        async with sample(programs, seat["url"], seat["token"], *seat["fallback_urls"]) as player:
            await player.until(r"Order \d+:")
            dying.freeze()
            await plays_at(dying.survivors_socket(match))
            await dying.take(match)
            await plays_at(dying.socket_of(match))
            dying.kill()
            last = await plays_at(dying.survivors_socket(match))

            async def has_taken_all():
                return await _has_taken(dying.survivor.url, match, seat["unit"], last)

            await until(has_taken_all)
            orders = (await end_and_verify(dying.survivor, match))[seat["unit"]]
            await player.until("Result: deleted")
    assert orders == list(range(len(orders)))


async def _has_taken(url, match, unit, seq):
    async with http_to(url) as http:
        return seq in orders_in(await download(http, match), unit)
