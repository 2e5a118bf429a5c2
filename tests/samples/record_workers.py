"""Writes a data folder of `serve --workers 2`, as a kill leaves it.

Run as `PYTHONPATH=.:tests python -P tests/samples/record_workers.py`.
"""

import asyncio
import json
import shutil
import tempfile
from pathlib import Path

from ops.recording.folder import LAYOUT
from support.recording import player
from support.serving import http_to, until
from support.workers import Workers

HERE = Path(__file__).parent


async def play(url, folder):
    """Two running matches and an ended one, each with a player who gave one order."""
    async with http_to(url) as http:
        seats = []
        for name in ("first", "second", "ended"):
            seats.append(await http.seat(await http.match("brawl", external_id=name)))
            async with player(seats[-1]) as client:
                await client.move((-1000, 0))
                assert await client.settle(30)
        await http.call("DELETE", f"/v1/matches/{seats[-1]['match']}")
        await until(lambda: any(folder.rglob("*.ended")))
        await until(lambda: len(list(folder.rglob("*.journal"))) == 2)
        return {"seats": seats, "results": (await http.call("GET", "/v1/results"))[1]["results"]}


if __name__ == "__main__":
    sample = HERE / f"workers_layout_{LAYOUT}"
    shutil.rmtree(sample, ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        pack = str(HERE.parent / "support" / "skirmish")
        with Workers("--pack", pack, "--data-dir", scratch) as server:
            told = asyncio.run(play(server.url, Path(scratch)))
            unkept = shutil.ignore_patterns("lock", "running", "api-key", "result-secret")
            shutil.copytree(scratch, sample / "data", ignore=unkept)
    (sample / "told.json").write_text(json.dumps(told, indent=2) + "\n")
