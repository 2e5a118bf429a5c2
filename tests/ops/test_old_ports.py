"""Players whose match has a new port, since the server was restarted with other workers."""

import asyncio
import contextlib
import json
import os
import shutil
import socket
import ssl
import sys
from pathlib import Path

import aiohttp
import pytest
import trustme
from structlog.testing import capture_logs

from net.http.access import Access, WorkerAddress
from ops.recording.folder import DataFolder
from ops.serving.server import Server
from ops.settings import Settings, WorkerSettings
from ops.workers import old_ports
from ops.workers.data_layout import distribute_matches, merge_worker_folders
from ops.workers.old_ports import redirect_to_other_workers
from ops.workers.ports import PortReservation
from ops.workers.rehomed import read_rehomed
from support.recording import player
from support.serving import arena, eventually, http_to, next_frame
from support.workers import PATIENCE_S, Workers

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reserves ports as Linux does")

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.fixture
def port():
    """With the three after it."""
    with contextlib.closing(PortReservation("127.0.0.1", 0, 3)) as ports:
        yield ports.front


@pytest.fixture(autouse=True)
def _reviews_often(monkeypatch):
    monkeypatch.setattr(old_ports, "_REVIEW_EVERY_S", 0.01)


def _shrunk(root, workers, *names):
    """Arranges a folder in which worker 2 had those files."""
    DataFolder(root, 0).close()
    DataFolder(root / "workers/2", 0).close()
    for name in names or ["journals/m.journal"]:
        (root / "workers/2" / name).touch()
    distribute_matches(root, workers)


def _open(root, port, **settings):
    settings = Settings(data_dir=root, port=port, **settings)
    return old_ports.old_ports_open(settings, Access(settings.api_key, settings.public_url))


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


async def _first_frame(url, **options):
    async with aiohttp.ClientSession() as http, http.ws_connect(url, **options) as client:
        return await next_frame(client)


async def _plays(seat):
    async with player(seat) as client:
        await client.stop()
        assert await client.settle(PATIENCE_S)


@pytest.mark.cluster
@pytest.mark.slow
@pytest.mark.soak
async def test_players_return_by_their_first_url_after_each_restart(tmp_path, port):
    flags = ("--data-dir", tmp_path, "--port", str(port))
    with Workers(*flags, workers=3) as server:
        async with http_to(server.url) as http:
            seats = [await http.seat(await http.match()) for _ in range(3)]
        assert {server.worker_of(seat) for seat in seats} == {0, 1, 2}
    for workers, old in [(2, [3]), (1, [1, 2, 3]), (1, [1, 2, 3]), (2, [3])]:
        with Workers(*flags, workers=workers) as server:
            await asyncio.gather(*map(_plays, seats))
            assert [line["port"] - port for line in server.lines("old port open")] == old
            server.process.terminate()
            assert await asyncio.to_thread(server.process.wait, PATIENCE_S) == 0
            assert {line["level"] for line in server.log()} == {"info"}


async def test_a_worker_sends_on_the_clients_of_a_match_that_it_no_longer_has(tmp_path, port):
    DataFolder(tmp_path, 0).close()
    for id in "mn":
        (tmp_path / f"journals/{id}.journal").touch()
    distribute_matches(tmp_path, 2)
    (tmp_path / "workers/0/journals/m.journal").unlink()  # it is no journal that could be resumed
    settings = WorkerSettings(
        place=WorkerAddress(0, "http", port + 1, port),
        port=port + 1,
        workers=2,
        data_dir=tmp_path / "workers/0",
        public_url="https://game.example/w{worker}",
        pack="arena",
        source_pack="arena",
    )
    server = Server(arena(), settings, None, lambda it: redirect_to_other_workers(it, settings))
    url = await server.start()
    try:
        frame = await _first_frame(f"{url}/play/n")
        assert frame == {"t": "redirect", "url": "wss://game.example/w1/play/n"}
    finally:
        await server.stop()


async def test_a_folder_that_an_earlier_release_left_has_its_old_ports_too(tmp_path, port):
    root = shutil.copytree(SAMPLES / "workers_layout_1/data", tmp_path / "data")
    had = {path.stem: int(path.parents[1].name) for path in root.glob("workers/*/journals/*")}
    assert set(had.values()) == {0, 1}
    merge_worker_folders(root, port)
    async with _open(root, port):
        for id, worker in had.items():
            frame = await _first_frame(f"ws://127.0.0.1:{port + 1 + worker}/play/{id}")
            assert frame == {"t": "redirect", "url": f"ws://127.0.0.1:{port}/play/{id}"}


@pytest.mark.parametrize(
    ("workers", "public_url", "expected"),
    [
        (1, None, "ws://127.0.0.1:{0}"),
        (2, None, "ws://127.0.0.1:{1}"),
        (1, "https://game.example", "wss://game.example"),
        (1, "https://game.example:{port}", "wss://game.example:{0}"),
        (2, "https://game.example:{port}", "wss://game.example:{1}"),
        (2, "https://game.example/w{worker}", "wss://game.example/w0"),
    ],
)
async def test_an_old_port_names_the_new_url_and_serves_nothing_else(
    tmp_path, port, workers, public_url, expected
):
    _shrunk(tmp_path, workers)
    url = f"{expected.format(port, port + 1)}/play/m"
    async with (
        _open(tmp_path, port, workers=workers, public_url=public_url),
        http_to(f"http://127.0.0.1:{port + 3}") as http,
    ):
        assert await _first_frame(f"{http.url}/play/m") == {"t": "redirect", "url": url}
        assert (await _first_frame(f"{http.url}/play/n"))["reason"] == "unknown_match"
        status, answer = await http.call("GET", "/play/m/bundle")
        assert (status, answer["error"]["url"]) == (409, url)
        assert (await http.call("GET", "/v1/matches"))[0] == 404
        foreign = {"Origin": "https://elsewhere.example"}
        assert (await http.call("GET", "/play/m", headers=foreign))[0] == 403
        assert not _listens(port + 2)


async def test_an_old_port_speaks_tls_if_the_server_does(tmp_path, port):
    authority, pem = trustme.CA(), tmp_path / "both.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    trusting = ssl.create_default_context(cadata=authority.cert_pem.bytes().decode())
    _shrunk(tmp_path, 1)
    async with _open(tmp_path, port, tls_cert=pem, tls_key=pem):
        frame = await _first_frame(f"wss://127.0.0.1:{port + 3}/play/m", ssl=trusting)
    assert frame["url"] == f"wss://127.0.0.1:{port}/play/m"


@pytest.mark.parametrize("last", ["replays/m.replay", "transfers/m.1.a.moved"])
async def test_a_port_is_given_up_a_while_after_its_last_match_ended_or_left(tmp_path, port, last):
    _shrunk(tmp_path, 1, last, "journals/n.journal")
    async with _open(tmp_path, port):
        (tmp_path / "journals/n.journal").unlink()
        await eventually(lambda: read_rehomed(tmp_path) == {"m": [2]})
        assert (await _first_frame(f"ws://127.0.0.1:{port + 3}/play/m"))["t"] == "redirect"
        os.utime(tmp_path / last, (0, 0))
        await eventually(lambda: not _listens(port + 3))
    assert not (tmp_path / "rehomed.json").exists()


async def test_a_port_that_is_taken_is_logged_once_and_tried_again(tmp_path, port):
    _shrunk(tmp_path, 1)
    with capture_logs() as lines:
        async with contextlib.AsyncExitStack() as stack:
            with socket.create_server(("127.0.0.1", port + 3)):
                await stack.enter_async_context(_open(tmp_path, port))
            await eventually(lambda: _listens(port + 3))
    events = [(line["event"], line["port"] - port) for line in lines]
    assert events == [("old port unavailable", 3), ("old port open", 3)]


async def test_silent_connections_to_an_old_port_are_dropped(tmp_path, port, monkeypatch):
    monkeypatch.setattr(old_ports, "MAX_CONNECTIONS", 1)
    _shrunk(tmp_path, 1)
    async with _open(tmp_path, port), http_to(f"http://127.0.0.1:{port + 3}") as http:
        reader, writer = await asyncio.open_connection("127.0.0.1", port + 3)
        assert (await http.call("GET", "/play/m/bundle"))[0] == 409
        with contextlib.closing(writer), contextlib.suppress(ConnectionError):
            assert await asyncio.wait_for(reader.read(), 5) == b""  # well before its timeout


def test_the_sample_of_the_records_format_1_opens(tmp_path):
    shutil.copy(SAMPLES / "rehomed_format_1.json", tmp_path / "rehomed.json")
    assert read_rehomed(tmp_path) == {"6f1a73d2ee1c32b8": [], "23fb453fbd6df9a5": [1, 2]}


async def test_the_record_has_its_format_and_a_damaged_one_stops_no_start(tmp_path, port):
    _shrunk(tmp_path, 1)
    record = tmp_path / "rehomed.json"
    assert json.loads(record.read_text()) == {"format": 1, "matches": {"m": [2]}}
    record.write_text('{"format": 2, "matches": {"m": [2]}}')
    with capture_logs() as lines:
        async with _open(tmp_path, port):
            assert not _listens(port + 3)
    assert [line["event"] for line in lines] == ["old ports unknown"]
    assert record.exists()
