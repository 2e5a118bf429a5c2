"""The API behind the front: one script of requests must get the answers that one process gives."""

import asyncio
import gzip
import json
import re
import subprocess
import sys
from collections import Counter
from urllib.parse import urlsplit

import aiohttp
import pytest

from support.serving import TICKWOOD, clean_environment, http_to, next_frame, until
from support.workers import Workers

pytestmark = [
    pytest.mark.cluster,
    pytest.mark.skipif(sys.platform != "linux", reason="it follows processes in /proc"),
]

LIMITS = {
    "TICKWOOD_MAX_MATCHES": "7",
    "TICKWOOD_MAX_ENDED_MATCHES": "3",
    "TICKWOOD_MAX_BODY_BYTES": "2000",
    "TICKWOOD_BODY_TIMEOUT_S": "1",
}
HEADERS = ("Content-Type", "Location", "Allow", "Cache-Control", "Access-Control-Allow-Origin")
# They depend on when a request came, or on chance.
UNSTEADY = {"tick", "ticks", "digest", "seed", "ended_at", "token", "hero", "gold", "level"}


class Transcript:
    """Every answer, with ids numbered as they first appear."""

    def __init__(self, http):
        self.http = http
        self.lines = []
        self._numbers = {}

    def _steady(self, value):
        if isinstance(value, dict):
            return {k: "*" if k in UNSTEADY else self._steady(v) for k, v in value.items()}
        if isinstance(value, list):
            return [self._steady(each) for each in value]
        if isinstance(value, str):
            value = re.sub(r"(?<=127\.0\.0\.1:)\d+", "PORT", value)
            return re.sub(r"\bs?[0-9a-f]{16}\b", self._number, value)
        return value

    def _number(self, found):
        return self._numbers.setdefault(found[0], f"#{len(self._numbers)}")

    async def __call__(self, route, body=None, **options):
        method, path = route.split()
        url = self.http.url + path
        async with self.http.session.request(method, url, json=body, **options) as response:
            data = await response.read()
        is_json = data and response.content_type == "application/json"
        answer = json.loads(data) if is_json else data
        headers = [response.headers.get(name) for name in HEADERS]
        shown = answer if is_json else bool(data)
        self.lines.append(self._steady([route, response.status, headers, shown]))
        return answer

    async def raw(self, request):
        parts = urlsplit(self.http.url)
        reader, writer = await asyncio.open_connection(parts.hostname, parts.port)
        writer.write(request)
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(re.search(rb"Content-Length: (\d+)", head)[1]))
        writer.close()
        self.lines.append([request[:30], head.split()[1], self._steady(json.loads(body))])

    async def at_once(self, route, bodies):
        """Their order is open, so only counts are noted."""
        method, path = route.split()
        answers = await asyncio.gather(*(self.http.call(method, path, each) for each in bodies))
        matches = Counter(each.get("match") or each.get("id") for _, each in answers)
        matches.pop(None, None)
        self.lines.append([route, sorted(s for s, _ in answers), sorted(matches.values())])
        return list(matches)


async def mistakes(ask):
    for route in (
        *("GET /nowhere", "GET /v1/nowhere", "PUT /v1/matches", "GET /v1/join", "POST /healthz"),
        *("DELETE /metrics", "POST /v1/results", "GET /v1/matches/", "GET /tools/nowhere"),
        *("GET /v1/matches/none", "DELETE /v1/matches/none", "GET /v1/matches/none/replay"),
        *("GET /v1/matches/..%2F..%2Flock/replay", "GET /v1/matches/%00", "GET /play/none"),
        *("POST /v1/matches/none/pause", "GET /v1/matches/none/seats", "GET /play/none/content"),
        *("GET /v1/matches?state=odd", "GET /v1/matches?odd=1", "GET /v1/results?after=x"),
        *("GET /v1/levels/none", "GET /tools/matches/none/debug", "GET /v1/transfers/none"),
        *("POST /v1/transfers/none", "POST /v1/transfers/*/0/commit", "GET /assets/none"),
    ):
        await ask(route)
    for body in (
        {},
        {"level": "none"},
        {"level": "duel", "odd": 1},
        {"level": "duel", "name": "A"},
    ):
        await ask("POST /v1/matches", body)
        await ask("POST /v1/join", {**body, "hero": "nobody"})
    for path in ("/v1/matches", "/v1/join", "/v1/matches/none/seats"):
        await ask(f"POST {path}", data=b"{")
        await ask(f"POST {path}", data=b" " * 2001)
        await ask(
            f"POST {path}", data=gzip.compress(b" " * 9999), headers={"Content-Encoding": "gzip"}
        )
    await ask("POST /v1/matches/none/seats", data=b" " * 500_000)
    await ask("POST /tools/debug/replay", data=bytes(900_000))
    await ask("GET /v1/levels", headers={"Origin": "https://elsewhere.example"})
    await ask("GET /", headers={"Host": "elsewhere.example"})
    start = b"POST /v1/matches/none/seats HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n"
    await ask.raw(start + b"\r\n{")
    await ask.raw(start + b"Content-Encoding: gzip\r\n\r\nnot gzip!")
    await ask.raw(b"GET /play/none/content HTTP/1.0\r\nAuthorization: Bearer \xff\xfe\r\n\r\n")


async def one_match(ask):
    seats = [{"player_id": "u1"}]
    wish = {"level": "duel", "external_id": "q1", "seats": seats, "start": "when_ready"}
    match = await ask("POST /v1/matches", wish)
    await ask("POST /v1/matches", {"level": "duel"})
    at, token = f"/v1/matches/{match['id']}", match["seats"][0]["token"]
    assert (await ask("POST /v1/matches", wish))["seats"][0]["token"] == token
    await ask("POST /v1/matches", {**wish, "level": "rift"})
    for player in ("u2", "u2", "u3"):
        await ask(f"POST {at}/seats", {"name": "Bo", "player_id": player})
    await ask(f"DELETE {at}/seats/2")
    await ask(f"GET {at}/seats")
    for route in (f"POST {at}/step", f"POST {at}/pause", "GET /v1/matches?state=paused"):
        await ask(route)
    for route in (f"POST {at}/resume", f"GET {at}", f"HEAD {at}", f"PUT {at}", f"GET {at}/odd"):
        await ask(route)
    content = f"/play/{match['id']}/content"
    await ask(f"GET {content}", headers={"Authorization": f"Bearer {token}"})
    for route in (
        f"GET {content}",
        f"OPTIONS {content}",
        f"GET /tools/matches/{match['id']}/debug",
    ):
        await ask(route)
    for route in ("GET /v1/matches", f"DELETE {at}", f"DELETE {at}", f"POST {at}/pause"):
        await ask(route)
    await ask("POST /v1/matches", wish)
    await ask("GET /v1/matches?external_id=q1")
    await ask("GET /v1/results")
    return at, wish


async def end_all(ask):
    for match in (await ask("GET /v1/matches?state=running"))["matches"]:
        await ask(f"DELETE /v1/matches/{match['id']}")
        await ask("GET /v1/results?after=9999")  # it waits until that result is stored


async def joins(ask):
    def wish(player, **more):
        return {"level": "duel", "name": player, "player_id": player, **more}

    first = await ask("POST /v1/join", wish("a", team=1))
    for player, team in (("b", 1), ("c", 1), ("a", 2), ("d", 2), ("b", None), ("e", None)):
        await ask("POST /v1/join", wish(player, team=team))
    await ask("POST /v1/join", wish("a", bots=True))
    await ask(f"DELETE /v1/matches/{first['match']}/seats/{first['id']}")
    await ask(f"POST /v1/matches/{first['match']}/pause")
    await ask("POST /v1/join", wish("f"))
    await ask(f"POST /v1/matches/{first['match']}/resume")
    await ask("POST /v1/join", wish("g"))
    await end_all(ask)


async def crowds(ask):
    made = await ask.at_once("POST /v1/matches", [{"level": "duel", "external_id": "q2"}] * 8)
    wishes = [{"level": "duel", "name": "A", "player_id": f"p{n % 6}"} for n in range(12)]
    made += await ask.at_once("POST /v1/join", wishes)
    made += await ask.at_once("POST /v1/matches", [{"level": "duel"}] * 8)
    assert len(made) == 7
    await ask("GET /readyz")
    await ask("POST /v1/join", {"level": "duel", "name": "A", "bots": True})
    return made


async def script(server):
    async with http_to(server.url) as http:
        ask = Transcript(http)
        for path in ("/", "/healthz", "/readyz", "/openapi.json", "/tools/about", "/v1/heroes"):
            await ask(f"GET {path}")
        await ask("GET /v1/levels/duel")
        await mistakes(ask)
        old, old_wish = await one_match(ask)
        await end_all(ask)
        await joins(ask)
        for route in ("GET /v1/matches", "GET /v1/results?after=1&limit=3", f"GET {old}"):
            await ask(route)
        assert (await ask(f"GET {old}/replay")).startswith(b"\x89TW")
        made = await crowds(ask)
        await ask("POST /v1/matches", old_wish)
        figures = await http.metrics()
        ask.lines.append(sorted(figures))
        ask.lines.append([figures[f"tickwood_{name}",] for name in ("matches", "full")])
        ask.lines.append(figures["tickwood_errors_total", "internal_error"])
        await http.call("DELETE", f"/v1/matches/{made[0]}")
        await ask("GET /readyz")
        return ask.lines


@pytest.mark.slow
async def test_the_front_answers_as_one_process_does():
    with Workers(workers=1, **LIMITS) as one, Workers(**LIMITS) as several:
        expected, got = await asyncio.gather(script(one), script(several))
        assert {line["worker"] for line in several.lines("match created")} == {0, 1}
        assert {line["level"] for line in several.log()} == {"info"}
    statuses = {int(line[1]) for line in expected if isinstance(line, list) and len(line) == 4}
    assert statuses >= {200, 201, 204, 400, 401, 403, 404, 405, 409, 413, 503}
    for line, wanted in zip(got, expected, strict=True):
        assert line == wanted


@pytest.mark.slow
async def test_matches_spread_and_seats_ports_serve_only_players_and_the_fronts_pages():
    with Workers(workers=3) as server:
        async with http_to(server.url) as http:
            ids = await asyncio.gather(*(http.match() for _ in range(12)))
            seats = [await http.seat(id) for id in ids]
            assert Counter(map(server.worker_of, seats)) == {0: 4, 1: 4, 2: 4}
            for id in [seat["match"] for seat in seats if server.worker_of(seat) == 1][:2]:
                await http.call("DELETE", f"/v1/matches/{id}")
            later = [await http.seat(await http.match()) for _ in range(2)]
            assert list(map(server.worker_of, later)) == [1, 1]

            seat = later[0]
            own, foreign = server.url, "https://game.example"
            content = seat["url"].replace("ws", "http") + "/content"
            for origin, status in ((own, 200), ("http://localhost:5173", 200), (foreign, 403)):
                headers = {"Origin": origin, "Authorization": f"Bearer {seat['token']}"}
                async with http.session.get(content, headers=headers) as answer:
                    assert answer.status == status
            await (await http.session.ws_connect(seat["url"], origin=own)).close()
            with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                await http.session.ws_connect(seat["url"], origin=foreign)
            async with http_to(f"http://127.0.0.1:{server.port + 2}") as worker:
                assert (await worker.metrics())["tickwood_matches",] == 4
                for path in ("/v1/matches", "/tools/about", "/", "/play/../v1/matches"):
                    status, answer = await worker.call("GET", path)
                    assert (status, answer["error"]["code"]) == (404, "not_found")

            at_front = await http.session.ws_connect(f"{server.url}/play/{seat['match']}")
            assert await next_frame(at_front) == {"t": "redirect", "url": seat["url"]}
            nowhere = await http.session.ws_connect(f"{server.url}/play/none")
            assert (await next_frame(nowhere))["reason"] == "unknown_match"
            assert await next_frame(nowhere) == 4003

            async with http.session.get(f"{server.url}/v1/matches/{seat['match']}/replay") as got:
                replay = await got.read()
            async with http.session.post(f"{server.url}/tools/debug/replay", data=replay) as got:
                assert (got.status, got.headers["Tickwood-Worker"]) == (201, "0")

            # A cursor that is polled while all three workers end matches.
            seen, cursor = [], 0

            async def poll():
                nonlocal cursor
                page = (await http.call("GET", f"/v1/results?after={cursor}&limit=3"))[1]
                seen.extend(page["results"])
                cursor = page["next"]
                return len(seen) >= 14

            ids += [seat["match"] for seat in later]
            await asyncio.gather(
                until(poll), *(http.call("DELETE", f"/v1/matches/{id}") for id in ids)
            )
            await poll()
            assert sorted(each["id"] for each in seen) == sorted(ids)
            assert [each["seq"] for each in seen] == list(range(1, 15))


@pytest.mark.benchmark
def test_the_benchmark_gives_each_process_the_same_matches_and_compares_their_ticks():
    flags = ("--matches", "2", "--rounds", "1", "--seconds", "1", "--from-minute", "0", "--json")
    done = subprocess.run(
        [*TICKWOOD, "bench", "workers", *flags], capture_output=True, env=clean_environment()
    )
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    one, two = result["turns"]
    assert [(turn["workers"], turn["matches"]) for turn in (one, two)] == [(1, 2), (2, 4)]
    assert result["ratio"] == round(two["carried"] / one["carried"], 2) > 0
