"""`serve --replay-store`: against a bucket that fails on demand, and against SeaweedFS."""

import asyncio
import io
import json
import re

import pytest
from structlog.testing import capture_logs
from typer.testing import CliRunner

from ops.bench.store_process import free_port
from ops.cli import app
from ops.console.errors import UserError
from ops.recording import bucket as bucket_module
from ops.recording import folder_storage, recorder
from ops.recording.replay import Replay
from ops.serving.server import StartError
from ops.settings import SettingsError, read_settings
from support.buckets import (
    BUCKET,
    KEY_ID,
    SECRET,
    TOKEN,
    bucket_at,
    faulty_bucket,
    seaweedfs,
    use_endpoint,
)
from support.recording import download, logged, orders_in, player, until_ready
from support.serving import ServerProcess, http_to, until
from support.sidecar import StandIn, new_game_server
from support.stores import LEASE_S, PACK, confirmed_move, member, own_store, small_pack
from support.transfers import end_and_verify, server_for
from support.workers import Workers

URL = f"s3://{BUCKET}/eu/1"
DENIED = (403, "AccessDenied")


@pytest.fixture
async def bucket(monkeypatch):
    monkeypatch.setattr(bucket_module, "PAUSE_S", 0.1)
    monkeypatch.setattr(recorder, "_LONGEST_UPLOAD_PAUSE_S", 0.05)
    async with faulty_bucket(monkeypatch) as bucket:
        yield bucket


def server(**settings):
    return server_for(small_pack(), replay_store=URL, **settings)


def name_of(match):
    return f"eu/1/{match}.replay"


async def played_and_ended(http):
    match = await http.match()
    async with player(await http.seat(match)) as client:
        await confirmed_move(client)
    assert (await http.call("DELETE", f"/v1/matches/{match}"))[0] == 200
    return match


async def replay_command(*words):
    return await asyncio.to_thread(CliRunner().invoke, app, ["replay", *words])


async def until_waiting(http, count):
    async def has_count():
        return (await http.metrics())["tickwood_waiting_replays",] == count

    await until(has_count)


def assert_no_credentials(*things):
    assert not re.search(f"{KEY_ID}|{SECRET}|{TOKEN}", repr(things))


@pytest.mark.slow
async def test_a_replay_outlives_its_server_and_is_found_from_another(bucket, monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", SECRET + "\n")  # as read from a file
    monkeypatch.setenv("AWS_SESSION_TOKEN", TOKEN + "\r\n")
    async with server() as first:
        match = await played_and_ended(first)
    assert list(bucket.objects) == [name_of(match)]
    async with server(api_key="key") as other:
        assert orders_in(await download(other, match), 1) == [0]
        _, answer = await other.call("GET", "/v1/matches/absent/replay")
        assert answer["error"]["code"] == "unknown_match"
        monkeypatch.setenv("TICKWOOD_API_KEY", "key")
        for source in (f"{URL}/{match}.replay", f"{other.url}/v1/matches/{match}/replay"):
            assert json.loads((await replay_command("verify", source, "--json")).stdout)["ok"]
        for source, cause in [
            (f"{URL}/absent.replay", "no such object"),
            (f"s3://{BUCKET}", "must be like s3://"),
            (f"s3://{KEY_ID}:{SECRET}@{BUCKET}/a.replay", "no user, password"),
            (f"{other.url}/v1/matches/absent/replay", "no match"),
            (other.url, "must be like http://"),
        ]:
            error = (await replay_command("info", source)).exception
            assert (type(error), cause in str(error)) == (UserError, True), error
            assert_no_credentials(error)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (DENIED, "has answered 403 AccessDenied"),
        ((404, "NoSuchBucket"), "has answered 404 NoSuchBucket"),
        ((503, "SlowDown"), "has answered 503 SlowDown"),
        ("drop", "no answer from 127.0.0.1:"),
        ("hang", "has not answered in time"),
    ],
)
async def test_a_failing_bucket_stops_no_match_and_loses_no_replay(
    bucket, monkeypatch, fault, cause
):
    if fault == "hang":
        monkeypatch.setattr(bucket_module, "MAX_ANSWER_S", 0.3)
    with capture_logs() as logs:
        async with server(max_replay_bytes=0) as http:
            bucket.fault = fault
            match = await played_and_ended(http)
            await until_waiting(http, 1)
            async with player(await http.seat(await http.match())) as client:
                await confirmed_move(client)
            assert orders_in(await download(http, match), 1) == [0]
            status, answer = await http.call("GET", "/v1/matches/elsewhere/replay")
            assert (status, answer["error"]["code"]) == (503, "replay_store_down")
            assert cause in answer["error"]["message"]
            bucket.fault = None
            await until_waiting(http, 0)
            metrics = await http.metrics()
    assert metrics["tickwood_replays_uploaded_total",] == 1
    assert metrics["tickwood_recording_failures_total",] == 0
    assert Replay(io.BytesIO(bucket.objects[name_of(match)])).end.reason == "deleted"
    assert cause in logged(logs, "replay store failing")[0]["cause"]
    assert len(logged(logs, "replay not uploaded")) == len(logged(logs, "replay store back")) == 1
    assert_no_credentials(logs, answer)


async def test_waiting_replays_are_made_once_and_stop_new_matches_and_outlive_a_restart(
    bucket, monkeypatch, tmp_path
):
    made, write_replay = [], folder_storage.write_replay
    monkeypatch.setattr(
        folder_storage, "write_replay", lambda *a, **k: (made.append(1), write_replay(*a, **k))
    )
    async with server(data_dir=tmp_path, max_results=3) as http:
        bucket.fault = DENIED
        matches = [await played_and_ended(http) for _ in range(3)]
        await until_ready(http, 503)
        await until(lambda: bucket.puts > 8)
        assert len(made) == 3
    bucket.fault = None
    assert not bucket.objects
    async with server(data_dir=tmp_path, max_results=3) as http:
        await until(lambda: not list((tmp_path / "journals").iterdir()))
        assert len((await http.call("GET", "/v1/results"))[1]["results"]) == 3
    assert set(bucket.objects) == set(map(name_of, matches))


async def test_only_one_replay_tries_a_failed_bucket_in_each_pause(bucket, monkeypatch):
    monkeypatch.setattr(bucket_module, "PAUSE_S", 600)
    async with server() as http:
        bucket.fault, bucket.puts = DENIED, 0
        for count in (1, 2, 3):
            await http.call("DELETE", f"/v1/matches/{await http.match()}")
            await until_waiting(http, count)
    assert bucket.puts == 1


async def test_the_replay_of_a_lost_match_waits_for_the_bucket_too(bucket, tmp_path):
    async with server(data_dir=tmp_path) as http:
        match = await http.match()
        async with player(await http.seat(match)) as client:
            await confirmed_move(client)
    journal = tmp_path / "journals" / f"{match}.journal"
    data = journal.read_bytes()
    last = data.rindex(b"\xd7\x5eS")
    journal.write_bytes(data[: last - 1] + bytes([data[last - 1] ^ 1]) + data[last:])
    bucket.fault, bucket.faulty_methods = "drop", ("PUT",)
    async with server(data_dir=tmp_path) as http:
        await until_waiting(http, 1)
        bucket.fault = None
        await until(lambda: (tmp_path / "set-aside" / journal.name).exists())
    assert Replay(io.BytesIO(bucket.objects[name_of(match)])).end.reason == "lost"


@pytest.mark.cluster
async def test_another_server_uploads_what_a_stopped_one_could_not(bucket):
    with own_store() as store:
        async with member(store, replay_store=URL) as other:
            async with member(store, replay_store=URL, max_replay_bytes=0) as first:
                bucket.fault, bucket.faulty_methods = DENIED, ("PUT",)
                match = await played_and_ended(first)
                await until_waiting(first, 1)
                assert orders_in(await download(first, match), 1) == [0]
                _, answer = await other.call("GET", f"/v1/matches/{match}/replay")
                assert answer["error"]["to"] == first.url
            await until_waiting(other, 1)
            bucket.fault = None
            await until(lambda: not store.client.exists(f"tickwood:match:{match}"))
    assert orders_in(Replay(io.BytesIO(bucket.objects[name_of(match)])), 1) == [0]


@pytest.mark.parametrize(
    ("fault", "methods", "cause"),
    [
        ((404, "NoSuchBucket"), ("GET",), "404 NoSuchBucket"),
        ((403, "SignatureDoesNotMatch"), ("GET", "PUT"), "403 SignatureDoesNotMatch"),
        (DENIED, ("PUT",), "403 AccessDenied"),
        ((301, "PermanentRedirect"), ("GET",), "another region"),
    ],
)
async def test_a_refusal_ends_the_start(bucket, fault, methods, cause):
    bucket.fault, bucket.faulty_methods = fault, methods
    with pytest.raises(StartError, match=f"cannot use the replay store {URL}: .*{cause}") as raised:
        async with server():
            pass
    assert_no_credentials(raised.value)


async def test_an_outage_or_a_missing_right_to_delete_does_not_end_the_start(bucket, monkeypatch):
    bucket.fault, bucket.faulty_methods = DENIED, ("POST",)
    with capture_logs() as logs:
        async with server():
            assert not logged(logs, "replay store failing")
        use_endpoint(monkeypatch, f"http://127.0.0.1:{free_port()}")
        monkeypatch.setattr(bucket_module, "MAX_CHECK_S", 60)
        async with server() as http:
            await until_ready(http)
    assert logged(logs, "replay store failing")[0]["cause"].endswith("Connection refused")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("AWS_ENDPOINT_URL", "127.0.0.1:1"),
        ("AWS_ENDPOINT_URL", f"http://{KEY_ID}:{SECRET}@127.0.0.1:1"),
        ("AWS_ACCESS_KEY_ID", f"{KEY_ID}\n{SECRET}"),
        ("AWS_SECRET_ACCESS_KEY", ""),
        ("AWS_REGION", "eu west"),
    ],
)
async def test_a_wrong_variable_is_named_and_not_quoted(bucket, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(StartError, match=name) as raised:
        async with server():
            pass
    assert_no_credentials(raised.value)


@pytest.mark.parametrize(
    "url",
    [
        "replays",
        "s3://",
        "gs://b/p",
        "s3://b//p",
        "s3://b/../p",
        "s3://b/p?x",
        f"s3://a:{SECRET}@b",
    ],
)
def test_a_wrong_address_is_refused_and_not_quoted(url):
    with pytest.raises(
        SettingsError, match=r"^--replay-store is wrong: it must be like s3://BUCKET"
    ):
        read_settings(replay_store=url)
    assert read_settings(replay_store="s3://my.bucket/a/b/").replay_store == "s3://my.bucket/a/b"


@pytest.mark.slow
@pytest.mark.parametrize("comes_back", [True, False])
async def test_a_pod_without_a_store_waits_for_its_uploads(bucket, comes_back):
    async with StandIn(new_game_server(port=0), in_cluster=True) as agones:
        variables = {
            "AGONES_SDK_HTTP_PORT": str(agones.port),
            "TICKWOOD_DRAIN_SECONDS": "0",
            "TICKWOOD_DELIVERY_TIMEOUT_S": "300" if comes_back else "1",
        }
        flags = ("--agones", "--pack", str(PACK), "--replay-store", URL)
        with await asyncio.to_thread(ServerProcess, *flags, **variables) as pod:
            async with http_to(pod.url) as http:
                match = await http.match()
            bucket.fault = DENIED
            pod.process.terminate()
            if comes_back:
                await until(lambda: "replay not uploaded" in pod.log_text())
                bucket.fault = None
            await until(lambda: pod.process.poll() is not None)
            left = [line["match"] for line in logged(pod.log(), "replay left behind")]
            assert_no_credentials(pod.log_text())
    assert pod.process.returncode == 0
    assert (list(bucket.objects), left) == (([name_of(match)], []) if comes_back else ([], [match]))


@pytest.mark.slow
@pytest.mark.cluster
async def test_seaweedfs_keeps_the_replays_of_workers_and_of_a_fleet(monkeypatch):
    """This is one test, so that a run starts SeaweedFS once."""
    with seaweedfs() as endpoint, own_store() as store:
        use_endpoint(monkeypatch, endpoint)
        with pytest.raises(StartError, match="404 NoSuchBucket"):
            async with server_for(small_pack(), replay_store="s3://absent"):
                pass
        with monkeypatch.context() as wrong, pytest.raises(StartError, match="403 Signature"):  # noqa: PT012
            wrong.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
            async with server():
                pass

        async with member(store, replay_store=URL) as gone:
            earlier = await played_and_ended(gone)
        flags = ("--pack", str(PACK), "--replay-store", URL, "--store", store.url)
        with await asyncio.to_thread(Workers, *flags, TICKWOOD_LEASE_S=str(LEASE_S)) as workers:
            async with http_to(workers.url) as front:
                assert orders_in(await download(front, earlier), 1) == [0]
                routes = f"/tools/matches/{earlier}/debug"
                status, opened = await front.call("POST", f"{routes}/replay")
                assert status == 201, opened
                status, _ = await front.call("DELETE", f"{routes}/sessions/{opened['session']}")
                assert status < 300
                matches = [await front.match() for _ in range(2)]
                for match in matches:
                    await end_and_verify(front, match)
                await until(lambda: not store.client.keys("tickwood:match:*"))
            assert_no_credentials(workers.log_text())

        stored = {each["path"] for each in bucket_at(endpoint).list("eu").collect()}
        assert stored == {name_of(each) for each in (earlier, *matches)}
        async with server() as outsider:
            for match in matches:
                assert (await download(outsider, match)).head.match == match
        assert "verified" in (await replay_command("verify", f"{URL}/{earlier}.replay")).stdout
