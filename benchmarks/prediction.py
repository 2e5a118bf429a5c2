"""Measures the TypeScript client's prediction through the proxy of `tickwood lag`.

    PYTHONPATH=.:tests python benchmarks/prediction.py [SECONDS [DELAY_MS [JITTER_MS]]]

Players in Node steer and click at random in a small yard full of walls, each in a match of their
own, where nothing else acts on the hero, and draw 60 frames a second.
benchmarks/prediction-players.mjs plays them.
"""

import asyncio
import json
import logging
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median_high, quantiles

import structlog

from ops.lag.delay import Latency
from ops.lag.proxy import lag_proxy
from support.prediction_pack import prediction_pack
from support.serving import http_to, local_server

ROOT = Path(__file__).parents[1]
PLAYERS = [("keys", True)] * 6 + [("clicks", True)] * 4 + [("keys", False), ("clicks", False)]


def p99(values):
    return quantiles(values, n=100, method="inclusive")[-1] if values[1:] else values[0]


def report(name, players):
    def gathered(key):
        return [value for player in players for value in player[key]]

    frames, slides, errors = gathered("framesToShow"), gathered("slides"), gathered("restErrors")
    print(f"{name}:")
    print(
        f"  {frames.count(1)} of {len(frames)} starts show on the next frame;"
        f" median {median_high(frames)} frames, most {max(frames)}"
    )
    print(
        f"  slide after {len(slides)} stops: median {median_high(slides):.1f} cm,"
        f" p99 {p99(slides):.1f}, most {max(slides):.1f}"
    )
    print(f"  at rest, drawn from the server's place: p99 {p99(errors):.1f} cm")
    for what, key in (("corrections", "corrections"), ("of them at a wall", "wallCorrections")):
        if values := gathered(key):
            small = sum(value < 15 for value in values) / len(values)
            print(
                f"  {len(values)} {what}: {small:.2%} under 15 cm, {sum(v > 0.1 for v in values)}"
                f" over 1 mm; p99 {p99(values):.1f} cm, most {max(values):.1f}"
            )
    if leads := gathered("leadsMs"):
        print(f"  the hero is {median_high(leads):.0f} ms ahead of the others")


async def play(folder, given):
    bundle = Path(folder, "players.mjs")
    bundler = ROOT / "node_modules/.bin/rolldown"
    build = [bundler, ROOT / "benchmarks/prediction-players.mjs", "-p", "node", "-o", bundle]
    await asyncio.to_thread(subprocess.run, build, check=True, stdout=subprocess.DEVNULL)
    node = ["node", "--experimental-websocket", "--no-warnings", bundle, json.dumps(given)]
    done = await asyncio.to_thread(subprocess.run, node, check=True, stdout=subprocess.PIPE)
    return json.loads(done.stdout)


async def measure(seconds, delay_ms, jitter_ms):
    """Return what each of `PLAYERS` saw."""
    async with (
        local_server(prediction_pack()) as server,
        lag_proxy(server.url, Latency(delay_ms, jitter_ms, seed=1)) as url,
        http_to(url) as http,
    ):
        players = [{"input": how, "predict": predict} for how, predict in PLAYERS]
        for player in players:
            player["seat"] = await http.seat(await server.match("empty_yard"))
        with tempfile.TemporaryDirectory() as folder:
            return await play(folder, {"seconds": seconds, "players": players})


async def main(seconds=90.0, delay_ms=150.0, jitter_ms=30.0):
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.ERROR))
    results = await measure(seconds, delay_ms, jitter_ms)
    print(f"{seconds:g} s at a round trip of {delay_ms:g} ms, with {jitter_ms:g} ms of jitter")
    for kind in dict.fromkeys(PLAYERS):
        chosen = [result for result, each in zip(results, PLAYERS, strict=True) if each == kind]
        report(f"{kind[0]}, {'predicted' if kind[1] else 'not predicted'}", chosen)


if __name__ == "__main__":
    asyncio.run(main(*map(float, sys.argv[1:])))
