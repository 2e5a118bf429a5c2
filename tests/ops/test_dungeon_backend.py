"""The example dungeon's backend waits for its server, and takes only results that it signed."""

import time

import aiohttp

from ops.bench.store_process import free_port
from support.dungeon import backend_process, dungeon
from support.serving import local_server

SECRET = "a-secret"


async def test_a_forged_result_is_refused_and_the_signed_one_is_printed():
    port = free_port()
    hook = f"http://127.0.0.1:{port}"
    async with (
        local_server(dungeon().pack, result_url=f"{hook}/", result_secret=SECRET) as http,
        backend_process(http.url, port, "Ada", "Cy", TICKWOOD_RESULT_SECRET=SECRET) as backend,
        aiohttp.ClientSession() as forger,
    ):
        assert (await backend.stdout.readline()).startswith(f"Ada: {http.url}/#/play?".encode())
        assert (await backend.stdout.readline()).startswith(b"Cy: ")
        (match,) = http.lobby.rooms
        headers = {"Tickwood-Timestamp": str(int(time.time())), "Tickwood-Signature": "sha256=00"}
        async with forger.post(hook, json={"id": match}, headers=headers) as answer:
            assert answer.status == 401
        await http.call("DELETE", f"/v1/matches/{match}")
        output = (await backend.stdout.read()).decode()
        assert await backend.wait() == 0
    assert output.startswith("deleted after 0 s, with 0 of 3 rooms cleared\n")


async def test_a_backend_that_starts_before_its_server_waits_for_it():
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    pack = dungeon().pack
    async with backend_process(url, 0, "Ada", TICKWOOD_RESULT_SECRET=SECRET) as backend:
        assert await backend.stdout.readline() == f"Waiting for the server at {url}\n".encode()
        async with local_server(pack, port=port):
            assert (await backend.stdout.readline()).startswith(f"Ada: {url}/#/play?".encode())
