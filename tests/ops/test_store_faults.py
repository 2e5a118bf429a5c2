"""A store that is down, full, slow, restarted or of a later format; and its password and TLS."""

import asyncio
import base64
import json
import shutil
import signal
from pathlib import Path

import pytest
import trustme
from structlog.testing import capture_logs

from ops.bench.store_process import free_port
from ops.recording import crash_trial
from ops.recording.records import RecordingError
from ops.serving.server import StartError
from ops.settings import SettingsError, read_settings
from ops.store import client as store_client
from ops.store.takeover import Takeovers
from ops.workers.data_layout import merge_worker_folders
from support.recording import download, orders_in, seat_at
from support.serving import until
from support.stores import (
    LEASE_S,
    Backend,
    confirmed_move,
    member,
    members,
    own_store,
    owners,
    player,
    small_pack,
    until_all_ready,
)
from support.transfers import end_and_verify, server_for, skirmish, web_server

pytestmark = pytest.mark.cluster

SAMPLES = Path(__file__).parents[1] / "samples"
PASSWORD = "s3cr/t#word"


async def start_error(**settings):
    with pytest.raises(StartError) as raised:
        async with server_for(small_pack(), **{"lease_s": LEASE_S, **settings}):
            pass
    return str(raised.value)


def _frozen(store):
    store.process.send_signal(signal.SIGSTOP)
    return lambda: store.process.send_signal(signal.SIGCONT)


def _full(store):
    store.client.config_set("maxmemory", 1)
    return lambda: store.client.config_set("maxmemory", 0)


def _of_a_later_format(store):
    store.client.hset("tickwood:meta", "format", store_client.FORMAT + 1)
    return lambda: store.client.hset("tickwood:meta", "format", store_client.FORMAT)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [(_frozen, "does not answer"), (_full, "full"), (_of_a_later_format, "has format 2")],
)
@pytest.mark.slow
async def test_matches_wait_for_a_store_that_fails_for_everyone(store, fault, cause):
    async with members(store, 2) as servers:
        match = await servers[0].match()
        seat = await servers[0].seat(match)
        async with player(seat) as client:
            await confirmed_move(client)
            mend = fault(store)
            last = await client.stop()
            assert (await client.wait_for("error"))["reason"] == "restarting"
            assert (client.view.seq, owners(servers, match)) == (last - 1, [])
            status, answer = await servers[0].call("GET", "/readyz")
            assert (status, answer["error"]["code"]) == (503, "not_stored")
            assert cause in answer["error"]["message"]
            mend()
            assert await client.settle(60)
            (owner,) = owners(servers, match)
            assert (await end_and_verify(owner, match))[seat["unit"]] == [*range(last + 1)]


@pytest.mark.parametrize("is_empty", [True, False], ids=["empty", "behind"])
@pytest.mark.slow
async def test_the_servers_put_back_what_a_restarted_store_has_lost(store, is_empty):
    backend = Backend()
    async with web_server(backend.handle) as url, members(store, 2, result_url=url) as servers:
        a, b = servers
        match, ended = await a.match(external_id="x"), await b.match(external_id="y")
        seat = await a.seat(match)
        if not is_empty:
            store.client.save()
        async with player(seat) as client:
            await confirmed_move(client)
            await a.call("POST", f"/v1/matches/{match}/transfer", {"to": b.url})
            await confirmed_move(client)
            backend.is_up = False
            await end_and_verify(b, ended)
            _, results = await a.call("GET", "/v1/results")
            store.kill()
            await asyncio.to_thread(store.start)
            backend.is_up = True
            last = await confirmed_move(client)
            await until_all_ready(servers)
            assert (await a.call("GET", "/v1/results"))[1] == results
            for each in servers:
                for external_id in "xy":
                    body = {"level": "duel", "external_id": external_id}
                    assert (await each.call("POST", "/v1/matches", body))[0] in (200, 409)
            assert (owners(servers, match), owners(servers, ended)) == ([b], [])
            await until(lambda: backend.results == results["results"])
            assert (await end_and_verify(b, match))[seat["unit"]] == [*range(last + 1)]


@pytest.mark.slow
async def test_a_delivered_result_is_put_back_as_delivered(store, tmp_path):
    backend = Backend()
    async with web_server(backend.handle) as url:
        settings = {"result_url": url, "data_dir": tmp_path / "data"}
        async with server_for(small_pack(), **settings) as http:
            await end_and_verify(http, first := await http.match())
            await until(lambda: http.server.results.are_delivered)
        async with member(store, **settings) as http:
            await end_and_verify(http, second := await http.match())
            await until(lambda: not store.client.exists("tickwood:undelivered"))
            assert store.client.zcard("tickwood:results") == 2
    assert [each["id"] for each in backend.results] == [first, second]


@pytest.mark.slow
async def test_a_server_that_drops_its_store_resumes_nothing_and_keeps_its_copies(store, tmp_path):
    folder = tmp_path / "data"
    async with member(store, data_dir=folder, store=store.url) as http:
        match = await http.match()
    with capture_logs() as logs:
        async with server_for(skirmish(), data_dir=folder) as http:
            assert not http.lobby.rooms
    assert [line["matches"] for line in logs if line["event"] == "matches left in store"] == [
        [match]
    ]
    store.client.flushall()  # so that the match needs its copy, and the bundle beside that
    async with member(store, skirmish(), data_dir=folder, store=store.url) as http:
        assert list(http.lobby.rooms) == [match]


@pytest.mark.slow
async def test_a_slow_store_delays_orders_and_a_nearly_full_one_takes_no_new_match(store):
    async with member(store, lease_s=2) as a:
        match = await a.match()
        async with player(await a.seat(match)) as client:
            a.link.delay_s = 0.2
            began = asyncio.get_running_loop().time()
            await confirmed_move(client)
            assert asyncio.get_running_loop().time() - began >= 0.2
            a.link.delay_s = 0
            store.client.config_set("maxmemory", int(store.client.info()["used_memory"] / 0.85))
            refusal = await until(a.lobby.refusal)
            assert "% full" in str(refusal)
            await confirmed_move(client)
            await end_and_verify(a, match)


async def test_a_start_waits_for_the_store_and_says_what_is_wrong_with_it(store, monkeypatch):
    store.kill()
    with capture_logs() as logs:
        starting = asyncio.create_task(
            (server := server_for(small_pack(), store=store.url, lease_s=LEASE_S)).__aenter__()
        )
        await until(lambda: any(line["event"] == "store awaited" for line in logs))
    await asyncio.to_thread(store.start)
    await (await starting).match()
    await server.__aexit__(None, None, None)
    store.client.config_set("maxmemory", 1 << 30, "maxmemory-policy", "allkeys-lru")
    assert "set it to noeviction" in await start_error(store=store.url)
    _of_a_later_format(store)
    before = {key: store.client.dump(key) for key in store.client.keys("*")}
    assert "has format 2, and this release reads up to format 1" in await start_error(
        store=store.url
    )
    assert {key: store.client.dump(key) for key in store.client.keys("*")} == before
    monkeypatch.setattr(store_client, "MAX_START_WAIT_S", 0)
    address = f"127.0.0.1:{free_port()}"
    said = await start_error(store=f"redis://{address}")
    assert said == f"cannot use the store at {address}: it refuses the connection"


@pytest.mark.slow
async def test_a_password_and_tls_work_and_the_password_is_never_shown(tmp_path, monkeypatch):
    authority, port = trustme.CA(), free_port()
    authority.cert_pem.write_to_path(ca := tmp_path / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "pem")
    tls = ["--tls-port", str(port), "--tls-auth-clients", "no"]
    tls += ["--tls-cert-file", str(tmp_path / "pem"), "--tls-key-file", str(tmp_path / "pem")]
    secure = f"rediss://:s3cr%2Ft%23word@127.0.0.1:{port}/2"
    with own_store(*tls, password=PASSWORD) as store, capture_logs() as logs:
        said = [
            await start_error(store=secure),
            await start_error(store=store.url),
            await start_error(store=store.url, store_password="s3cr, but wrong"),
        ]
        with monkeypatch.context() as patch:
            patch.setattr(store_client, "MAX_START_WAIT_S", 0)
            said.append(await start_error(store=secure.replace("rediss", "redis")))
        assert "its certificate is not trusted" in said[0]
        assert all("the password" in each for each in said[1:3]), said
        for settings in (
            {"store": f"{secure}?ssl_ca_certs={ca}"},
            {"store": store.url, "store_password": PASSWORD},
        ):
            async with server_for(small_pack(), lease_s=LEASE_S, **settings) as http:
                await end_and_verify(http, await http.match())
                said += [repr(read_settings(**settings)), (await http.call("GET", "/metrics"))[1]]
        assert store.client.info("keyspace").keys() == {"db0", "db2"}
    assert "s3cr" not in f"{said} {logs}"


@pytest.mark.parametrize(
    "url",
    [
        *("s3cr@host", "http://:s3cr@host", "redis://:s3cr/t@host", "redis://me:123/s3cr@host"),
        *("redis://me:123#s3cr@host", "redis://me:123?s3cr@host", "redis://:s3cr@host:port"),
        "rediss://:s3cr@host?ssl_ca_certs=no/such/file",
    ],
)
def test_a_bad_address_is_refused_without_being_quoted(url):
    with pytest.raises(SettingsError, match="--store is wrong") as raised:
        read_settings(store=url)
    assert "s3cr" not in str(raised.value)


def test_a_server_on_every_interface_must_know_its_own_address():
    with pytest.raises(SettingsError, match="--store needs --public-url"):
        read_settings(store="redis://host", host="0.0.0.0")


@pytest.mark.slow
async def test_a_match_that_one_server_cannot_read_goes_to_another(store, monkeypatch):
    pack = Takeovers.pack

    async def pack_unless_old(self, pack_hash):
        if self.recorder.lobby in old:
            raise RecordingError("its bundle needs a later release")
        return await pack(self, pack_hash)

    monkeypatch.setattr(Takeovers, "pack", pack_unless_old)
    async with members(store, 3) as (a, b, c):
        old = [b.lobby]
        matches = [await a.match(), await a.match()]
        a.link.cut()
        await until(lambda: c.lobby.rooms.keys() == set(matches))
        c.link.cut()
        await until(lambda: store.client.zcard("tickwood:results") == 2)
        _, page = await b.call("GET", "/v1/results")
        assert [each["reason"] for each in page["results"]] == ["lost", "lost"]
        await until(lambda: len(list(b.server.folder.set_aside.glob("*.journal"))) == 2)


@pytest.mark.slow
async def test_a_match_whose_server_died_on_resuming_it_is_tried_in_a_child_first(
    store, monkeypatch
):
    tried = []

    async def is_fatal(suspect, saved, bundle):
        tried.append(suspect.match_id)
        return True

    monkeypatch.setattr(crash_trial, "is_fatal", is_fatal)
    async with members(store, 3) as servers:
        match = await servers[0].match()
        for each in servers[1:]:  # these die as they take the match
            each.lobby.on_arrival.append(lambda room, link=each.link: link.cut())
        servers[0].link.cut()
        await until(lambda: store.client.exists(f"tickwood:result:{match}"))
        assert tried == [match]
        assert json.loads(store.client.hget(f"tickwood:result:{match}", "json"))["reason"] == "lost"


async def check_sampled_matches(http):
    told = json.loads((SAMPLES / "workers_layout_1/told.json").read_bytes())
    for seat in told["seats"][:2]:
        async with player({**seat_at(http, seat), "fallback_urls": []}) as client:
            await confirmed_move(client)
        assert orders_in(await download(http, seat["match"]), seat["unit"]) == [0, 1]
    (read,) = (await http.call("GET", "/v1/results?external_id=ended"))[1]["results"]
    assert {**read, "seq": 0} == {**told["results"][0], "seq": 0}
    return read


@pytest.mark.slow
async def test_a_released_data_folder_brings_its_matches_and_results_into_the_store(
    store, tmp_path
):
    folder = shutil.copytree(SAMPLES / "workers_layout_1/data", tmp_path / "data")
    merge_worker_folders(folder, 0)
    async with member(store, data_dir=folder) as http:
        await check_sampled_matches(http)
        await until(lambda: {path.suffix for path in folder.glob("journals/*")} == {".copy"})
    async with member(store) as http:
        await until(lambda: len(http.lobby.rooms) == 2)


@pytest.mark.parametrize(
    "sample", sorted(SAMPLES.glob("store_format_*")), ids=lambda path: path.name
)
async def test_a_store_of_each_format_opens(store, sample, tmp_path):
    for line in (sample / "commands.jsonl").read_text().splitlines():
        words = [
            base64.b64decode(w["base64"]) if isinstance(w, dict) else w for w in json.loads(line)
        ]
        store.client.execute_command(*words)
    folder, backend = shutil.copytree(sample / "data", tmp_path / "data"), Backend()
    async with (
        web_server(backend.handle) as url,
        member(store, data_dir=folder, result_url=url) as http,
    ):
        result = await check_sampled_matches(http)
        await until(lambda: backend.results == [result])


def test_the_format_has_a_sample_and_is_the_scripts():
    assert (SAMPLES / f"store_format_{store_client.FORMAT}").is_dir()
    assert f"\nlocal FORMAT = {store_client.FORMAT}\n" in store_client.script()
