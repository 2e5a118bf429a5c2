"""Runs a benchmark's server in another process, on loopback, with a temporary data folder."""

from __future__ import annotations

import asyncio
import contextlib
import json
import os
import sys
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path

from net.client.api import Api, open_api
from net.client.errors import ClientError
from ops.load.scrape import scrape
from ops.settings import PREFIX


def child_environment(**settings: object) -> dict[str, str]:
    """Build the environment for a process of this very build, with only these settings."""
    variables = {name: text for name, text in os.environ.items() if not name.startswith(PREFIX)}
    variables |= {PREFIX + name.upper(): str(value) for name, value in settings.items()}
    return {**variables, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}


@contextlib.asynccontextmanager
async def server_process(**settings: object) -> AsyncIterator[Api]:
    """Run `tickwood serve` with these settings, ignoring the user's TICKWOOD_* variables."""
    async with running_server(**settings) as (api, _):
        yield api


@contextlib.asynccontextmanager
async def running_server(
    program: Path | None = None, /, **settings: object
) -> AsyncIterator[tuple[Api, asyncio.subprocess.Process]]:
    """Run a server as `server_process` does, and give its process too.

    `program` is the `tickwood` command of another installation, to run in place of this one.
    """
    with (
        tempfile.TemporaryDirectory(prefix="tickwood-bench-") as folder,
        tempfile.TemporaryFile("a+", errors="replace") as log,
    ):
        settings = {"port": 0, "data_dir": Path(folder, "data"), **settings}
        command, environment = [sys.executable, "-m", "ops"], child_environment(**settings)
        if program is not None:
            command = [str(program)]
            del environment["PYTHONPATH"]
        process = await asyncio.create_subprocess_exec(
            *command,
            "serve",
            stdout=asyncio.subprocess.PIPE,
            stderr=log,
            env=environment,
            cwd=folder,
        )
        try:
            assert process.stdout is not None
            line = await process.stdout.readline()
            if not line:
                log.seek(0)
                said = log.read().strip()
                raise ClientError("unreachable", f"the benchmark's server did not start: {said}")
            async with open_api(json.loads(line)["url"]) as api:
                yield api, process
        finally:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.wait()


async def resident_bytes(api: Api) -> int:
    """Read a server's resident memory from its metrics."""
    figures = await scrape(api.http, api.base)
    if figures is None:
        raise ClientError("unreachable", "the benchmark's server has stopped answering")
    if "process_resident_memory_bytes" not in figures:
        raise ClientError("no_memory", "this benchmark needs Linux, for its memory figures")
    return round(figures["process_resident_memory_bytes"])
