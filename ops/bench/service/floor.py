"""Measures the baseline: a bare aiohttp server that sends each client a prebuilt frame a tick.

Run as a module, this file is that server.
"""

from __future__ import annotations

import asyncio
import contextlib
import json
import sys
import time

import msgpack
from aiohttp import web

from ops.bench.server_process import child_environment
from ops.bench.service.child_process import child_process
from ops.bench.service.sample import RATE, WARM_UP_S, Load, OnSecond, Sample, sample_of, wait
from ops.load.client import ClientStats, LoadClient
from ops.load.client_pool import wait_until
from ops.runtime.event_loop import run_loop

FRAME_BYTES = 250

_SNAPSHOT = msgpack.packb({"t": "snapshot", "tick": 0, "seq": -1})
_BARE = {"t": "tick", "tick": 0, "r": b""}
_FRAME = msgpack.packb({**_BARE, "r": bytes(FRAME_BYTES - len(msgpack.packb(_BARE)))})


async def measure(load: Load, on_second: OnSecond) -> Sample:
    """Measure the floor with Tickwood's load clients, which acknowledge and give no orders."""
    async with child_process(
        "the floor", sys.executable, "-m", __name__, str(load.send_rate), env=child_environment()
    ) as server:
        seat = {"unit": None, "token": "any", **await server.read()}
        players = [LoadClient(seat, (), ClientStats()) for _ in range(load.rooms * load.clients)]
        tasks = [asyncio.create_task(player.run()) for player in players]

        def received() -> int:
            return sum(player.connection.received_bytes for player in players)

        try:
            await wait_until(lambda: all(player.is_settled for player in players), 15)
            await wait(WARM_UP_S, on_second)
            began, had = await server.ask(), received()
            await wait(load.seconds, on_second)
            ended, has = await server.ask(), received()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
    ticks = (ended["ticks"] - began["ticks"]) * load.rooms
    return sample_of(load, ended["cpu_s"] - began["cpu_s"], ticks, has - had)


async def _serve(send_rate: int) -> None:
    loop = asyncio.get_running_loop()
    sockets: list[web.WebSocketResponse] = []
    ticks = 0

    async def play(request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        await socket.send_bytes(_SNAPSHOT)
        sockets.append(socket)
        async for _ in socket:
            pass
        return socket

    async def tick() -> None:
        nonlocal ticks
        began = loop.time()
        while True:
            ticks += 1
            await asyncio.sleep(began + ticks / RATE - loop.time())
            if ticks * send_rate % RATE >= send_rate:
                continue
            with contextlib.suppress(ConnectionError):
                for socket in sockets:
                    await socket.send_bytes(_FRAME)

    app = web.Application()
    app.router.add_get("/", play)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()
    ticking = asyncio.create_task(tick())
    print(json.dumps({"url": f"ws://127.0.0.1:{runner.addresses[0][1]}/"}), flush=True)
    while await asyncio.to_thread(sys.stdin.readline):
        print(json.dumps({"ticks": ticks, "cpu_s": time.process_time()}), flush=True)
    ticking.cancel()


if __name__ == "__main__":
    run_loop(_serve(int(sys.argv[1])))
