"""`tickwood serve --agones` as real processes with real clients, beside a stand-in sidecar."""

import asyncio
import contextlib
import itertools
import signal
import socket
import ssl

import aiohttp
import pytest
import trustme
from aiohttp import web
from aiohttp.test_utils import TestServer as WebServer

from net import Client
from support.buckets import BUCKET, faulty_bucket
from support.serving import ServerProcess, http_to, next_frame, until
from support.sidecar import StandIn, manifest, new_game_server
from support.stores import own_store

pytestmark = pytest.mark.cluster

KEY = "the-fleets-key"


async def shows(agones, state, count, capacity):
    await until(lambda: (agones.state, *agones.rooms) == (state, count, capacity))


async def plays_on(client, ticks=10):
    goal = client.view.tick + ticks
    await client.move((5, 5))
    await until(lambda: client.view.tick >= goal)


def logged(server, event):
    return [line for line in server.log() if line["event"] == event]


async def exit_code(server):
    await until(lambda: server.process.poll() is not None)
    return server.process.returncode


def unplaced(in_cluster=True, **fields):
    """The server takes any free port, which stands for its host port once it is known."""
    return StandIn(new_game_server(port=0, **fields), in_cluster=in_cluster)


@contextlib.asynccontextmanager
async def pod(agones, *flags, key=KEY, **variables):
    variables = {"AGONES_SDK_HTTP_PORT": str(agones.port), "TICKWOOD_API_KEY": key, **variables}
    # On a thread, since the stand-in must answer meanwhile.
    with await asyncio.to_thread(ServerProcess, "--agones", *flags, **variables) as server:
        server.port = int(server.url.rpartition(":")[2])
        ports = agones.game_server["status"]["ports"]
        ports[0]["port"] = ports[0]["port"] or server.port
        async with http_to(server.url, key=key or None) as server.http:
            yield server


async def join(server):
    match = await server.http.match()
    seat = await server.http.seat(match)
    client = Client(seat["url"], seat["token"], cues="none")
    client.match = match
    return client


@contextlib.asynccontextmanager
async def web_server(handler):
    app = web.Application()
    app.router.add_route("*", "/{path:.*}", handler)
    async with WebServer(app, host="127.0.0.1") as server:
        yield str(server.make_url("")).rstrip("/")


class Backend:
    def __init__(self):
        self.is_up = True
        self.refused = 0
        self.reasons = []

    async def take(self, request):
        if not self.is_up:
            self.refused += 1
            return web.Response(status=503)
        self.reasons.append((await request.json())["reason"])
        return web.Response()


@pytest.mark.parametrize(
    "in_cluster", [pytest.param(False, marks=pytest.mark.slow), True], ids=["as recorded", "queued"]
)
async def test_the_life_cycle_from_ready_to_shutdown(in_cluster):
    backend = Backend()
    async with (
        web_server(backend.take) as results,
        unplaced(in_cluster, address="localhost") as agones,
        pod(agones, "--result-url", results, TICKWOOD_DRAIN_SECONDS="600") as server,
    ):
        await shows(agones, "Ready", 0, 10)
        await until(lambda: agones.said("/health")[:2] == ["{}", "{}"])

        assert agones.allocate()
        match = await server.http.match()
        seat = await server.http.seat(match)
        assert seat["url"] == f"ws://localhost:{server.port}/play/{match}"
        async with Client(seat["url"], seat["token"], cues="none") as client:
            await plays_on(client)
            await server.http.call("DELETE", f"/v1/matches/{match}")
            await until(lambda: client.result)
        await shows(agones, "Ready", 0, 10)

        assert agones.allocate()
        async with await join(server) as client:
            agones.delete()
            await shows(agones, "Allocated", 1, 1)
            server.process.send_signal(signal.SIGTERM)  # the kubelet's, and so no second signal
            pings = len(agones.said("/health"))
            await plays_on(client, 30)
            await until(lambda: len(agones.said("/health")) > pings)
            assert (await server.http.call("GET", "/readyz"))[0] == 503
            backend.is_up = False
            await server.http.call("DELETE", f"/v1/matches/{client.match}")
        await until(lambda: backend.refused >= 5)
        assert server.process.poll() is None
        assert not agones.said("/shutdown")
        backend.is_up = True
        assert await exit_code(server) == 0
        assert backend.reasons == ["deleted", "deleted"]
        assert agones.calls[-1] == ("POST", "/shutdown", "{}")
        assert KEY not in server.log_text()


@pytest.mark.slow
async def test_matches_left_at_the_end_of_the_grace_period_get_a_result():
    backend = Backend()
    async with (
        web_server(backend.take) as results,
        unplaced() as agones,
        StandIn(is_late=True) as nobody,
    ):
        flags = ("--result-url", results, "--drain-to", f"http://127.0.0.1:{nobody.port}")
        async with pod(agones, *flags, "--drain-seconds", "1") as server:
            await shows(agones, "Ready", 0, 10)
            assert agones.allocate()
            async with await join(server) as client:
                server.process.send_signal(signal.SIGTERM)
                await until(lambda: client.result)
            assert client.result["reason"] == "shutdown"
            assert await exit_code(server) == 0
            assert backend.reasons == ["shutdown"]
            assert logged(server, "transfer failed")
            assert not logged(server, "match saved")
        await until(lambda: agones.state == "Shutdown")


@pytest.mark.slow
async def test_shutdown_on_the_watch_stops_it_and_a_result_that_nobody_takes_is_logged_whole():
    backend = Backend()
    backend.is_up = False
    variables = {"TICKWOOD_DELIVERY_TIMEOUT_S": "0.5", "TICKWOOD_DRAIN_SECONDS": "0"}
    async with (
        web_server(backend.take) as results,
        unplaced() as agones,
        pod(agones, "--result-url", results, **variables) as server,
    ):
        await shows(agones, "Ready", 0, 10)
        match = await server.http.match(external_id="queue-17")
        await until(lambda: agones.state == "Allocated")
        agones.on_request = lambda method, path, body: web.Response(status=503)
        agones.set_state("Shutdown")  # only the open watch can tell of it
        assert await exit_code(server) == 0
        (line,) = logged(server, "result left behind")
        facts = [line["result"][name] for name in ("id", "external_id", "reason")]
        assert facts == [match, "queue-17", "shutdown"]


@pytest.mark.slow
async def test_a_sidecar_that_is_late_hangs_garbles_or_restarts_stalls_no_match():
    async def failing_is(value):
        async with asyncio.timeout(60):
            while (await http.metrics())["tickwood_sidecar_failing",] != value:  # noqa: ASYNC110
                await asyncio.sleep(0.05)

    game_server = new_game_server(port=0)
    async with (
        StandIn(game_server, in_cluster=True, is_late=True) as agones,
        pod(agones, key="", TICKWOOD_ALLOCATION_TIMEOUT_S="1") as server,
    ):
        http = server.http
        seat = await http.seat(await http.match())
        async with Client(seat["url"], seat["token"], cues="none") as client:
            await failing_is(1)
            await plays_on(client)
            await agones.start()
            await shows(agones, "Allocated", 1, 10)
            assert "Ready" in agones.states
            await failing_is(0)

            agones.is_awake.clear()
            assert agones.allocate()
            await failing_is(1)
            await plays_on(client, 30)
            agones.on_request = lambda method, path, body: web.Response(text="<html>")
            failures = (await http.metrics())["tickwood_sidecar_failures_total",]
            agones.is_awake.set()
            await plays_on(client, 30)
            await agones.stop()
            agones.on_request = None
            await agones.start()
            await shows(agones, "Allocated", 1, 10)
            await failing_is(0)
            await until(lambda: len(agones.said("/watch/gameserver")) == 2)
        metrics = await http.metrics()
        assert metrics["tickwood_unused_allocations_total",] >= 1
        assert metrics["tickwood_sidecar_failures_total",] > failures
        warnings = logged(server, "sidecar failing")
        assert warnings[0]["cause"] == f"nothing listens on 127.0.0.1 port {agones.port}"
        assert len(warnings) < 4 < failures
        assert {line["level"] for line in server.log()} == {"info", "warning"}


@pytest.mark.slow
async def test_a_crashed_container_resumes_its_match_and_leaves_the_count_alone(tmp_path):
    async with unplaced() as agones:
        async with pod(agones, "--data-dir", tmp_path) as server:
            await shows(agones, "Ready", 0, 10)
            assert agones.allocate()
            client = await (await join(server)).connect()
            await plays_on(client)
        flags = ("--data-dir", tmp_path, "--port", str(server.port))
        async with client, pod(agones, *flags, TICKWOOD_ALLOCATION_TIMEOUT_S="0.1") as server:
            await plays_on(client, 45)
            assert (agones.state, *agones.rooms, agones.changes()) == ("Allocated", 1, 10, [])
            await server.http.call("DELETE", f"/v1/matches/{client.match}")
            await shows(agones, "Ready", 0, 10)
    assert agones.changes() == [-1]


@pytest.mark.slow
@pytest.mark.soak
async def test_a_drain_through_a_balancer_spreads_the_matches_and_their_clients_follow():
    targets, passed = [], []

    async def balance(request):
        """Worse than a Service: each request goes to the next server, on whatever connection."""
        url = targets[len(passed) % len(targets)].url + request.path_qs
        passed.append(request.path)
        body = await request.read()
        async with (
            aiohttp.ClientSession() as http,
            http.request(request.method, url, data=body, headers=request.headers) as answer,
        ):
            return web.json_response(body=await answer.read(), status=answer.status)

    async with contextlib.AsyncExitStack() as stack:
        enter = stack.enter_async_context
        service = await enter(web_server(balance))
        sidecars = [await enter(unplaced()) for _ in range(3)]
        flags = ("--drain-to", service, "--drain-seconds", "600")
        source, *others = [await enter(pod(agones, *flags)) for agones in sidecars]
        for agones in sidecars:
            await shows(agones, "Ready", 0, 10)
        # Itself too, as for a moment after it has turned unready.
        targets += [*others, source]
        clients = []
        for _ in range(4):
            assert sidecars[0].allocate()
            clients.append(await enter(await join(source)))
        source.process.send_signal(signal.SIGTERM)
        assert await exit_code(source) == 0
        held = [(await each.http.call("GET", "/v1/matches"))[1]["matches"] for each in others]
        assert sorted(match["id"] for match in itertools.chain(*held)) == sorted(
            client.match for client in clients
        )
        for agones, matches in zip(sidecars[1:], held, strict=True):
            assert matches
            await shows(agones, "Allocated", len(matches), 10)
        for client in clients:
            await plays_on(client)
        assert {path.count("/") for path in passed} == {3}, "only offers may take that way"
        assert sidecars[0].states[-2:] == ["Allocated", "Shutdown"]


class _ToLoopback(aiohttp.abc.AbstractResolver):
    async def resolve(self, host, port=0, family=socket.AF_INET):
        where = {"host": "127.0.0.1", "port": port, "family": socket.AF_INET}
        return [{"hostname": host, "proto": 0, "flags": 0, **where}]

    async def close(self):
        pass


@pytest.mark.slow
async def test_the_fleets_own_settings_give_a_seat_under_a_wildcard_certificate(
    tmp_path, monkeypatch, request
):
    authority = trustme.CA()
    authority.issue_cert("*.game.example").private_key_and_cert_chain_pem.write_to_path(
        tmp_path / "tls.pem"
    )
    game_server = manifest("fleet")["spec"]["template"]["spec"]
    (container,) = game_server["template"]["spec"]["containers"]
    variables = {each["name"]: each["value"] for each in container["env"] if "value" in each}
    variables["TICKWOOD_TLS_CERT"] = variables["TICKWOOD_TLS_KEY"] = str(tmp_path / "tls.pem")
    del variables["TICKWOOD_RESULT_URL"]
    (valkey,) = manifest("store")["spec"]["template"]["spec"]["containers"]
    given = {"$(REDISCLI_AUTH)": "password", "/data": "."}
    store = own_store(*(given.get(each, each) for each in valkey["args"]), password="password")
    request.addfinalizer(store.__exit__)
    variables |= {"TICKWOOD_STORE": store.url, "TICKWOOD_STORE_PASSWORD": "password"}
    variables["TICKWOOD_REPLAY_STORE"] = variables["TICKWOOD_REPLAY_STORE"].replace(
        "YOUR_BUCKET", BUCKET
    )
    capacity = game_server["counters"]["rooms"]["capacity"]
    trust = ssl.create_default_context(cadata=authority.cert_pem.bytes().decode())
    async with (
        faulty_bucket(monkeypatch) as bucket,
        unplaced(capacity=capacity) as agones,
        pod(agones, *container["args"][1:], **variables) as server,
    ):
        await shows(agones, "Ready", 0, capacity)
        assert agones.allocate()
        name = f"127-0-0-1.game.example:{server.port}"
        connector = aiohttp.TCPConnector(resolver=_ToLoopback(), ssl=trust)
        async with http_to(f"https://{name}", key=KEY, connector=connector) as http:
            assert (await http.call("GET", container["readinessProbe"]["httpGet"]["path"]))[
                0
            ] == 200
            match = await http.match()
            seat = await http.seat(match)
            assert seat["url"] == f"wss://{name}/play/{match}"
            player = await http.socket(seat)
            await http.call("DELETE", f"/v1/matches/{(ended := await http.match())}")
            server.process.send_signal(signal.SIGTERM)
            await shows(agones, "Allocated", 1, 1)
            server.process.send_signal(signal.SIGTERM)
            assert (await next_frame(player))["reason"] == "restarting"
        assert await exit_code(server) == 0
    assert list(bucket.objects) == [f"tickwood/{ended}.replay"]
    assert store.client.zrange("tickwood:orphans", 0, -1) == [match.encode()]
