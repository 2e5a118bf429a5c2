"""A server of several workers as its processes die, stop, and change in number."""

import asyncio
import contextlib
import hmac
import json
import os
import shutil
import signal
import socket
import ssl
import subprocess
import sys
from collections import Counter
from pathlib import Path

import aiohttp
import pytest
import trustme
from aiohttp import web

from ops.recording.verify import verify
from ops.workers.ports import PortReservation
from support.recording import download, orders_in, player
from support.serving import TICKWOOD, clean_environment, http_to, next_frame, until
from support.transfers import server_for
from support.workers import PATIENCE_S, Workers, has_ended

pytestmark = [
    pytest.mark.cluster,
    pytest.mark.skipif(sys.platform != "linux", reason="it follows processes in /proc"),
]

SAMPLES = Path(__file__).parents[1] / "samples"


async def code_of(http, method, path, body=None):
    status, answer = await http.call(method, path, body)
    return status, answer.get("error", {}).get("code")


async def states(http, query=""):
    matches = (await http.call("GET", f"/v1/matches{query}"))[1]["matches"]
    return {each["id"]: each["state"] for each in matches}


async def give_order(client):
    seq = await client.move((100, 50))
    assert await client.settle(PATIENCE_S)
    return seq


async def exit_status(server):
    return await asyncio.to_thread(server.process.wait, PATIENCE_S)


@pytest.mark.slow
async def test_a_dead_worker_disturbs_no_other_is_owned_up_to_and_comes_back():
    booking = {"level": "duel", "external_id": "q1"}
    wish = {"level": "duel", "name": "Ann", "player_id": "ann"}
    with Workers() as server:
        async with http_to(server.url) as http:
            kept = await http.seat(await http.match(bots=True))
            lost = (await http.call("POST", "/v1/join", wish))[1]
            await http.match(seats=[{}])
            booked = await http.match(**booking)
            assert [server.worker_of(seat) for seat in (kept, lost)] == [0, 1]
            async with player(kept) as undisturbed, player(lost) as returning:
                orders = [await give_order(returning)]
                before = await http.metrics()
                async with server.down(1):
                    at = f"/v1/matches/{lost['match']}"
                    for request in (
                        *(("GET", at), ("DELETE", at), ("GET", f"{at}/replay")),
                        ("GET", f"/play/{lost['match']}/content"),
                        ("GET", f"/tools/matches/{lost['match']}/debug"),
                        ("POST", f"{at}/seats", {"name": "Bo"}),
                        *(("POST", "/v1/matches", booking), ("POST", "/v1/join", wish)),
                    ):
                        assert await code_of(http, *request) == (503, "worker_down"), request
                    assert await code_of(http, "GET", "/v1/matches/none") == (404, "unknown_match")
                    down = {lost["match"]: "recovering", booked: "recovering"}
                    assert await states(http, "?state=recovering") == down
                    assert Counter((await states(http)).values()) == {"running": 2, "recovering": 2}
                    for path in ("/readyz", "/v1/levels", "/v1/results"):
                        assert (await http.call("GET", path))[0] == 200
                    other = (await http.call("POST", "/v1/join", {**wish, "player_id": "bo"}))[1]
                    assert server.worker_of(other) == 0
                    await give_order(undisturbed)
                    during = await http.metrics()
                    deaths = await until(lambda: server.lines("worker died")[1:])
                assert f"cannot listen on 127.0.0.1 port {server.port + 2}" in deaths[0]["cause"]
                assert [each["restart_in_s"] for each in server.lines("worker died")][:2] == [
                    0,
                    0.25,
                ]
                orders.append(await give_order(returning))
                assert (await http.call("POST", "/v1/matches", booking))[1]["id"] == booked
                assert (await http.call("POST", "/v1/join", wish))[1]["id"] == lost["id"]
                after = await http.metrics()
                await http.call("DELETE", f"/v1/matches/{kept['match']}")
                assert "disconnected" not in [each["event"] async for each in undisturbed.events()]
            replay = await download(http, lost["match"])
        assert {each["worker"] for each in server.lines("match recovered")} == {1}
    assert orders_in(replay, lost["unit"]) == orders
    assert verify(replay).first_difference is None
    assert before.keys() == during.keys() == after.keys()
    for key in before:
        if key[0].endswith(("_total", "_bucket", "_count", "_sum")):
            assert before[key] <= during[key] <= after[key], key
    for name, values in {
        "workers": [2, 2, 2],
        "workers_up": [2, 1, 2],
        "matches": [4, 3, 5],
    }.items():
        assert [each[f"tickwood_{name}",] for each in (before, during, after)] == values
    assert before["tickwood_worker_restarts_total",] == 0
    assert after["tickwood_worker_restarts_total",] >= 2
    assert after["process_start_time_seconds",] == before["process_start_time_seconds",]


@pytest.mark.slow
@pytest.mark.soak
async def test_a_stuck_worker_is_replaced_and_a_request_that_it_swallowed_makes_one_match():
    booking = {"level": "duel", "external_id": "q1"}
    with Workers("--demo", TICKWOOD_WORKER_TIMEOUT_S="4") as server:
        async with http_to(server.url) as http:
            (demo,) = await states(http)
            assert server.lines("match created")[0]["worker"] == 0
            os.kill(server.pid(1), signal.SIGSTOP)
            assert await code_of(http, "POST", "/v1/matches", booking) == (503, "worker_down")
            assert (
                "silent for 4 s" in (await until(lambda: server.lines("worker died")))[0]["cause"]
            )

            async def booked():
                return (await http.call("POST", "/v1/matches", booking))[1].get("id")

            # Only that worker can tell whether it made the match, so the other doesn't step in.
            match = await until(booked)
            assert server.lines("match created", match=match, worker=1)
            os.kill(server.pid(0), signal.SIGTERM)
            await server.restarted(0)
            assert server.lines("match saved", match=demo)
            assert (await states(http)).keys() == {demo, match}
            await http.call("DELETE", f"/v1/matches/{demo}")

            async def running():
                return len(found := await states(http, "?state=running")) > 1 and found

            assert len(await until(running)) == 2


@pytest.mark.slow
@pytest.mark.soak
async def test_nothing_is_lost_with_fewer_workers_or_more_or_none(tmp_path):
    async def check(server, seats):
        async with http_to(server.url) as http:
            running = dict.fromkeys((seat["match"] for seat in seats), "running")
            assert await states(http) == {**running, **dict.fromkeys(ended, "ended")}
            results = (await http.call("GET", "/v1/results"))[1]["results"]
            assert [(each["seq"], each["id"]) for each in results] == list(enumerate(ended, 1))
            for id in ended:
                assert verify(await download(http, id)).first_difference is None
            for seat in seats:
                at_front = f"{server.url.replace('http', 'ws')}/play/{seat['match']}"
                async with player({**seat, "url": at_front}) as client:
                    seat.setdefault("orders", []).append(await give_order(client))
                assert orders_in(await download(http, seat["match"]), 1) == seat["orders"]
            ended.append(await http.match())
            await http.call("DELETE", f"/v1/matches/{ended[-1]}")
            await download(http, ended[-1])

    ended = []
    with contextlib.closing(PortReservation("127.0.0.1", 0, 3)) as ports:
        flags = ("--data-dir", tmp_path, "--port", str(ports.front))
        with Workers(*flags, workers=3) as server:
            async with http_to(server.url) as http:
                seats = [await http.seat(await http.match()) for _ in range(6)]
                for seat in seats[3:]:
                    ended.append(seat["match"])
                    await http.call("DELETE", f"/v1/matches/{seat['match']}")
                    await download(http, seat["match"])
            os.kill(server.pid(2), signal.SIGSTOP)  # even so, it must go when its front is killed
        for workers in (2, 1, 2):
            with Workers(*flags, workers=workers) as server:
                await check(server, seats[:3])
                assert {line["level"] for line in server.log()} == {"info"}
                folders = {str(path.parent.parent) for path in tmp_path.rglob("*.journal")}
                numbered = {str(tmp_path / "workers" / str(each)) for each in range(workers)}
                assert folders == ({str(tmp_path)} if workers == 1 else numbered)


@contextlib.asynccontextmanager
async def backend(taken):
    async def take(request):
        taken.append((request.headers, await request.read()))
        return web.Response()

    app = web.Application()
    app.router.add_post("/", take)
    runner = web.AppRunner(app)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    try:
        yield f"http://127.0.0.1:{runner.addresses[0][1]}/"
    finally:
        await runner.cleanup()


@pytest.mark.slow
@pytest.mark.soak
async def test_one_made_key_tls_and_results_for_all_and_a_drain_that_a_second_signal_ends(tmp_path):
    authority = trustme.CA()
    authority.issue_cert("localhost", "127.0.0.1").private_key_and_cert_chain_pem.write_to_path(
        pem := tmp_path / "both.pem"
    )
    trusting = ssl.create_default_context(cadata=authority.cert_pem.bytes().decode())
    posted = []
    flags = ("--tls-cert", pem, "--tls-key", pem, "--public-url", "https://localhost:{port}")
    async with backend(posted) as url:
        with Workers(*flags, "--result-url", url, "--drain-seconds", "600") as server:
            key = Path(server.announced["api_key_file"]).read_text().strip()  # noqa: ASYNC240
            connector = aiohttp.TCPConnector(ssl=trusting)
            async with http_to(server.url, key=key, connector=connector) as http:
                for path in ("/v1/matches", "/v1/levels", "/tools/about", "/%761/levels"):
                    wrong = await http.call("GET", path, headers={"Authorization": "Bearer no"})
                    assert wrong[0] == 401
                seats = [await http.seat(await http.match()) for _ in range(4)]
                assert seats[1]["url"].startswith(f"wss://localhost:{server.port + 2}/play/")
                sockets = [await http.socket(seat) for seat in seats[2:]]
                # As a terminal does with Ctrl-C, and a supervisor that signals every process.
                server.process.send_signal(signal.SIGINT)
                os.kill(server.pid(0), signal.SIGINT)
                os.kill(server.pid(1), signal.SIGTERM)
                await until(lambda: server.lines("server stopping", matches=4))
                assert await code_of(http, "GET", "/readyz") == (503, "shutting_down")
                for seat in seats[:2]:
                    assert (await http.call("DELETE", f"/v1/matches/{seat['match']}"))[0] == 200
                await until(lambda: len(posted) == 2)
                server.process.send_signal(signal.SIGINT)
                for each in sockets:
                    assert (await next_frame(each))["reason"] == "restarting"
                    assert await next_frame(each) == 1012
            assert await exit_status(server) == 0
            assert all(has_ended(server.pid(worker)) for worker in (0, 1))
            saved = {line["match"]: line["worker"] for line in server.lines("match saved")}
            assert saved == {seats[2]["match"]: 0, seats[3]["match"]: 1}
            assert {line["level"] for line in server.log()} == {"info"}
            assert key not in server.log_text()
    assert sorted(json.loads(body)["seq"] for _, body in posted) == [1, 2]
    for headers, body in posted:
        signed = f"{headers['Tickwood-Timestamp']}.".encode() + body
        assert (
            headers["Tickwood-Signature"][7:] == hmac.digest(key.encode(), signed, "sha256").hex()
        )


@pytest.mark.slow
async def test_every_worker_gets_a_reloaded_pack_even_one_that_starts_while_it_is_broken(tmp_path):
    folder = Path(shutil.copytree(SAMPLES / "pack_format_1", tmp_path / "pack"))
    with Workers("--pack", folder, "--watch") as server:
        async with http_to(server.url) as http:
            (folder / "more.yaml").write_text("{kind: level, id: attic}")
            await until(lambda: [e for e in server.lines("pack reloaded") if "worker" not in e])
            await asyncio.gather(http.match("attic"), http.match("attic"))
            (folder / "more.yaml").write_text("{kind: level, id: attic, odd: 1}")
            await until(lambda: server.lines("pack reload failed"))
            os.kill(server.pid(1), signal.SIGKILL)
            await server.restarted(1)
            await asyncio.gather(http.match("attic"), http.match("attic"))
            assert sorted(line["worker"] for line in server.lines("match created")) == [0, 0, 1, 1]
            figures = await http.metrics()
            assert figures["tickwood_pack_reloads_total", "applied"] == 1
            assert figures["tickwood_pack_broken",] == 1
            # The debugger reads scenarios from the pack's own files, not from the workers' bundle.
            assert "odd" in str((await http.call("POST", "/tools/debug/suite"))[1])


@pytest.mark.slow
@pytest.mark.soak
async def test_several_workers_are_the_source_of_a_transfer_and_its_target():
    async def move(http, seat, to):
        return await http.call("POST", f"/v1/matches/{seat['match']}/transfer", {"to": to.url})

    patient = {"TICKWOOD_TRANSFER_TIMEOUT_S": "60", "TICKWOOD_API_KEY": "open-sesame"}
    with (
        Workers(**patient, TICKWOOD_MAX_MATCHES="5") as target,
        Workers("--drain-to", target.url, **patient) as source,
    ):
        async with (
            http_to(source.url, key="open-sesame") as here,
            http_to(target.url, key="open-sesame") as there,
            contextlib.AsyncExitStack() as stack,
        ):
            ids = [await here.match(external_id=f"q{number}") for number in range(4)]
            seats = [await here.seat(id) for id in ids]
            clients = [await stack.enter_async_context(player(seat)) for seat in seats]
            orders = [[await give_order(client)] for client in clients]
            assert (await move(here, seats[1], source))[1]["error"]["cause"] == "already_here"
            rival = await there.match(external_id="q1")
            assert (await move(here, seats[1], target))[1]["error"][
                "cause"
            ] == "external_id_conflict"
            status, moved = await move(here, seats[0], target)
            assert (status, target.worker_of(moved)) == (200, 1)
            assert await code_of(here, "GET", f"/v1/matches/{ids[0]}") == (409, "match_moved")
            repeat = {"level": "duel", "external_id": "q0"}
            assert await code_of(here, "POST", "/v1/matches", repeat) == (409, "match_moved")
            assert (await there.call("POST", "/v1/matches", repeat))[1]["id"] == ids[0]
            orders[0].append(await give_order(clients[0]))
            status, back = await move(there, seats[0], source)
            assert (status, back["url"]) == (200, seats[0]["url"])
            fillers = [rival, *[await there.match() for _ in range(4)]]
            assert (await move(here, seats[0], target))[1]["error"]["cause"] == "server_full"
            for id in fillers:
                await there.call("DELETE", f"/v1/matches/{id}")

            # One of the source's workers is dead when the signal comes.
            os.kill(source.pid(1), signal.SIGKILL)
            await until(lambda: source.lines("worker died"))
            source.process.terminate()
            assert await exit_status(source) == 0
            assert not source.lines("match saved")
            assert await states(there, "?state=running") == dict.fromkeys(ids, "running")
            received = {line["match"]: line["worker"] for line in target.lines("match received")}
            assert set(received.values()) == {0, 1}
            for id, client, given in zip(ids, clients, orders, strict=True):
                given.append(await give_order(client))
                await there.call("DELETE", f"/v1/matches/{id}")
                replay = await download(there, id)
                assert orders_in(replay, 1) == given
                assert verify(replay).first_difference is None


@pytest.mark.slow
@pytest.mark.soak
async def test_a_worker_that_dies_while_it_stays_for_a_player_comes_back_to_redirect():
    async with server_for() as target:
        with await asyncio.to_thread(Workers, "--drain-to", target.url) as source:
            async with http_to(source.url) as http:
                seat = await http.seat(await http.match())
                source.process.terminate()
                await until(lambda: source.lines("awaiting moved players"))
                await http.metrics()  # by which the front learns that the match has gone
            os.kill(source.pid(source.worker_of(seat)), signal.SIGKILL)
            await until(lambda: len(source.lines("awaiting moved players")) == 2)
            async with player(seat):
                assert await exit_status(source) == 0


@pytest.mark.slow
def test_a_taken_port_gives_one_clear_message(tmp_path):
    with contextlib.closing(PortReservation("127.0.0.1", 0, 2)) as ports:
        flags = ("--workers", "2", "--port", str(ports.front), "--data-dir", tmp_path)
        with socket.create_server(("127.0.0.1", ports.front + 2)):
            run = subprocess.run(
                [*TICKWOOD, "serve", *flags],
                capture_output=True,
                text=True,
                env=clean_environment(),
            )
    (line,) = run.stderr.splitlines()
    assert line.startswith(
        f"error: cannot listen on 127.0.0.1 port {ports.front + 2}, for worker 1"
    )
    assert (run.returncode, run.stdout) == (1, "")
