"""The stand-in for Agones' sidecar, against exchanges recorded from the real one.

TICKWOOD_TEST_AGONES names a folder with them, in sdk-exchanges.json.
"""

import asyncio
import json
import os
from pathlib import Path

import aiohttp
import pytest

from support.serving import eventually
from support.sidecar import StandIn

FOLDER = os.environ.get("TICKWOOD_TEST_AGONES")


@pytest.mark.skipif(not FOLDER, reason="TICKWOOD_TEST_AGONES names no folder of recordings")
async def test_it_answers_each_recorded_request_byte_for_byte():
    recording = json.loads((Path(FOLDER) / "sdk-exchanges.json").read_text())
    first, *others, watch = recording["exchanges"]
    async with (
        asyncio.timeout(30),
        StandIn(json.loads(first["reply"])) as sidecar,
        aiohttp.ClientSession(f"http://127.0.0.1:{sidecar.port}") as http,
    ):

        async def replay(each):
            async with http.request(each["method"], each["path"], data=each["body"]) as response:
                got = (
                    response.status,
                    response.headers.get("Content-Type", ""),
                    await response.text(),
                )
            assert got == (each["status"], each["content_type"], each["reply"]), each["name"]

        await replay(first)
        async with http.get(watch["path"]) as stream:
            for each in others:
                if "reserve expired" in each["name"]:
                    await eventually(lambda: sidecar.state != "Reserved")
                await replay(each)
            lines = [await stream.content.readline() for _ in watch["reply_lines"]]
        assert [line.decode().rstrip("\n") for line in lines] == watch["reply_lines"]
        headers = dict(header.split(": ", 1) for header in watch["headers"])
        del headers["Date"]
        assert (stream.status, {name: stream.headers[name] for name in headers}) == (200, headers)
