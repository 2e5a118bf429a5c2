"""Measures Colyseus with its own clients, which npm installs into the user's cache."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from ops.bench.service.child_process import BenchError, child_process
from ops.bench.service.sample import WARM_UP_S, Load, OnSecond, Sample, sample_of, wait

_SCRIPTS = Path(__file__).with_name("peer")
_FILES = ("package.json", "package-lock.json", "server.js", "clients.js")
_UNITS_SEEN = 60


def version() -> str:
    return str(
        json.loads((_SCRIPTS / "package.json").read_text())["dependencies"]["@colyseus/core"]
    )


def install() -> Path | None:
    """Return the folder of Colyseus, or None without npm.

    The first call for these scripts downloads the packages.
    """
    npm = shutil.which("npm")
    if npm is None or shutil.which("node") is None:
        return None
    digest = hashlib.sha256(b"".join((_SCRIPTS / name).read_bytes() for name in _FILES))
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "tickwood")
    folder = cache / f"colyseus-{digest.hexdigest()[:12]}"
    if folder.is_dir():
        return folder
    try:
        cache.mkdir(parents=True, exist_ok=True)
        # Under another name until it is whole.
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            draft = Path(scratch, "draft")
            draft.mkdir()
            for name in _FILES:
                shutil.copy(_SCRIPTS / name, draft)
            command = [npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
            done = subprocess.run(command, cwd=draft, capture_output=True, text=True, check=False)
            if done.returncode:
                raise BenchError(f"npm could not install Colyseus:\n{done.stderr.strip()[-2000:]}")
            if not folder.is_dir():
                draft.rename(folder)
    except OSError as error:
        raise BenchError(f"Colyseus cannot be installed in {cache}: {error.strerror}") from None
    return folder


async def measure(folder: Path, load: Load, on_second: OnSecond) -> Sample:
    env = {**os.environ, "NODE_ENV": "production"}
    command = ("node", "server.js", str(load.send_rate))
    async with child_process("Colyseus", *command, cwd=folder, env=env) as server:
        arguments = ((await server.read())["url"], str(load.rooms), str(load.clients))
        async with child_process(
            "Colyseus' clients", "node", "clients.js", *arguments, cwd=folder
        ) as pool:
            await pool.read()
            await wait(warm_up_s(load), on_second)
            began, had = await server.ask(), await pool.ask()
            await wait(load.seconds, on_second)
            ended, has = await server.ask(), await pool.ask()
    if has["fewest_units_seen"] != _UNITS_SEEN:
        raise BenchError(f"a client of Colyseus saw {has['fewest_units_seen']} units, not 60")
    cpu_s, ticks = ended["cpu_s"] - began["cpu_s"], ended["ticks"] - began["ticks"]
    return sample_of(load, cpu_s, ticks, has["bytes"] - had["bytes"])


def warm_up_s(load: Load) -> int:
    """Return the warm-up time, which is longer than the others' for the just-in-time compiler."""
    return max(WARM_UP_S, load.seconds // 3)
