"""Runs servers for tests: as a process, on the test's own loop, or as a lobby with no sockets."""

import asyncio
import contextlib
import functools
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter

import aiohttp
import msgpack
from prometheus_client.parser import text_string_to_metric_families

from content.bundles.bundle import bundle_of
from content.loading.loader import load
from net.limits import Limits
from net.replica.view import View
from net.rooms.lobby import Lobby
from net.rooms.session import Session
from ops.serving.server import Server
from ops.settings import Settings

TICKWOOD = [sys.executable, "-m", "ops"]
# A server refuses matches when it is short of CPU time, and other tests share the machine.
NEVER_BUSY = 1000
_arena = functools.cache(lambda: load("arena"))
arena = functools.cache(lambda: _arena().pack)
arena_bundle = functools.cache(lambda: bundle_of(_arena()))


def clean_environment(**variables):
    settings = {f"TICKWOOD_{name.upper()}" for name in Settings.model_fields}
    return {**{k: v for k, v in os.environ.items() if k not in settings}, **variables}


class CommandProcess:
    """Runs a command that announces its URL, with a temporary folder in `folder_variable`."""

    def __init__(self, command, folder_variable, variables, stderr=None):
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115
        self._data = tempfile.TemporaryDirectory()
        defaults = {folder_variable: self._data.name, "TICKWOOD_MAX_LOAD": str(NEVER_BUSY)}
        self.process = subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=stderr or self._log,
            text=True,
            env=clean_environment(**defaults | variables),
        )
        line = self.process.stdout.readline()
        assert line, self.log_text()
        self.announced = json.loads(line)
        self.url = self.announced["url"]

    def log_text(self):
        # Not by the file's position, which the server shares, and moves with each line.
        descriptor = self._log.fileno()
        return os.pread(descriptor, os.fstat(descriptor).st_size, 0).decode()

    def log(self):
        return [json.loads(line) for line in self.log_text().splitlines()]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
        self._log.close()
        self._data.cleanup()


class ServerProcess(CommandProcess):
    def __init__(self, *flags, ulimit=None, stderr=None, **variables):
        limited = [] if ulimit is None else ["sh", "-c", f'ulimit {ulimit}; exec "$@"', "sh"]
        command = [*limited, *TICKWOOD, "serve", *flags]
        super().__init__(command, "TICKWOOD_DATA_DIR", {"TICKWOOD_PORT": "0", **variables}, stderr)


class Http:
    def __init__(self, session, url, lobby=None):
        self.session = session
        self.url = url
        self.lobby = lobby

    async def call(self, method, path, body=None, **options):
        async with self.session.request(method, self.url + path, json=body, **options) as response:
            is_json = response.content_type == "application/json"
            return response.status, await (response.json() if is_json else response.text())

    async def match(self, level="duel", **body):
        status, answer = await self.call("POST", "/v1/matches", {"level": level, **body})
        assert status == 201, answer
        return answer["id"]

    async def seat(self, match, name="Ann", **body):
        status, answer = await self.call(
            "POST", f"/v1/matches/{match}/seats", {"name": name, **body}
        )
        assert status == 201, answer
        return answer

    async def socket(self, seat, **hello):
        """Open a seat's websocket, send the hello, and read the snapshot."""
        socket = await self.session.ws_connect(seat["url"])
        await socket.send_bytes(msgpack.packb({"t": "hello", "token": seat["token"], **hello}))
        assert (await next_frame(socket))["t"] == "snapshot"
        return socket

    async def metrics(self):
        """Return each metric's value, keyed by its name and its labels' values."""
        _, text = await self.call("GET", "/metrics")
        return {
            (sample.name, *sample.labels.values()): sample.value
            for family in text_string_to_metric_families(text)
            for sample in family.samples
        }


async def next_frame(socket):
    """Return the next frame that is not a tick, or the close code if the socket closes."""
    async with asyncio.timeout(10):
        async for message in socket:
            frame = msgpack.unpackb(message.data)
            if frame["t"] != "tick":
                return frame
    return socket.close_code


async def eventually(test, seconds=10, every_s=0.01):
    """Poll `test`, which may be a coroutine function, and return its first true value."""
    async with asyncio.timeout(seconds):
        while True:
            value = test()
            if value := (await value if asyncio.iscoroutine(value) else value):
                return value
            await asyncio.sleep(every_s)


# For what waits on other processes or a browser, which a busy machine slows far more.
until = functools.partial(eventually, seconds=120, every_s=0.02)


@contextlib.asynccontextmanager
async def http_to(url, lobby=None, key=None, **options):
    headers = {} if key is None else {"Authorization": f"Bearer {key}"}
    async with aiohttp.ClientSession(headers=headers, **options) as session:
        yield Http(session, url, lobby)


@contextlib.asynccontextmanager
async def local_server(pack=None, **settings):
    settings = Settings(**{"host": "127.0.0.1", "port": 0, "max_load": NEVER_BUSY, **settings})
    server = Server(pack or arena(), settings, None if pack else arena_bundle())
    url = await server.start()
    try:
        async with http_to(url, server.lobby, settings.api_key) as http:
            yield http
    finally:
        await server.stop()


class CountingMetrics(Counter):
    """Implements the lobby's metrics by counting each call."""

    def ticked(self, seconds, lateness_s):
        self["ticks"] += 1

    def ticks_dropped(self, count):
        self["dropped"] += count

    def commands(self, result, count):
        self[result] += count

    def sent(self, size):
        self["bytes"] += size

    def error(self, kind):
        self[kind] += 1

    def pool_exhausted(self, type_name):
        self["exhausted", type_name] += 1


class Peer:
    """Acts as the client of a session, with no socket in between."""

    def __init__(self, lobby, match_id):
        self.is_open = True
        self.close_code = None
        self.waiting = 0
        self.frames = []
        self.events = []
        self.view = View()
        self.session = Session(lobby, match_id, self)

    def send(self, data):
        frame = msgpack.unpackb(data)
        self.frames.append(frame)
        if frame["t"] in ("snapshot", "tick"):
            self.events += self.view.apply(frame)
        return self.waiting

    def send_all(self, frames):
        return [self.send(frame) for frame in frames][-1]

    def backlog(self):
        return self.waiting

    def close(self, code):
        self.is_open = False
        self.close_code = code

    def say(self, t, **fields):
        self.session.receive(msgpack.packb({"t": t, **fields}))

    def got(self, t):
        return [frame for frame in self.frames if frame["t"] == t]

    def errors(self):
        return [frame["reason"] for frame in self.got("error")]


class SteppedLobby:
    """Holds a lobby whose clock and matches advance only when the test calls `run`."""

    def __init__(self, pack=None, **limits):
        self.now = 0.0
        self.metrics = CountingMetrics()
        self.peers = []
        self.lobby = Lobby(
            pack or arena(),
            limits=Limits(**limits),
            metrics=self.metrics,
            ticker=self,
            clock=lambda: self.now,
        )

    def add(self, room, rate):
        pass

    def remove(self, room):
        pass

    def connect(self, room, token, acks=True, **hello):
        peer = Peer(self.lobby, room.id)
        peer.say("hello", token=token, **hello)
        if acks:
            self.peers.append(peer)
        return peer

    def join(self, room, name="Ann", hero=None, **options):
        token, _ = room.seat_player(name, None, hero)
        peer = self.connect(room, token, **options)
        peer.token = token
        return peer

    def run(self, seconds):
        for _ in range(max(1, round(seconds * 30))):
            self.now += 1 / 30
            for room in list(self.lobby.rooms.values()):
                room.tick()
            self.lobby.sweep()
            for peer in self.peers:
                if peer.view.tick >= 0:
                    peer.say("ack", tick=peer.view.tick)
