"""Runs a Valkey or Redis on loopback, and a proxy that delays or cuts the way to it."""

from __future__ import annotations

import asyncio
import contextlib
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import AsyncIterator, Callable
from typing import Self

import redis

from ops.bench.service.child_process import BenchError
from ops.lag.delay import relay

_START_WAIT_S = 30.0


def store_program() -> str | None:
    return shutil.which("valkey-server") or shutil.which("redis-server")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class StoreProcess:
    """A store with a temporary folder, for the length of a `with`."""

    def __init__(self, *options: str, password: str | None = None) -> None:
        """Start the store. `options` are its own, such as `--appendonly yes`."""
        if (program := store_program()) is None:
            raise BenchError("this needs valkey-server or redis-server on the PATH")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.client = redis.Redis("127.0.0.1", self.port, password=password, protocol=2)
        self.folder = tempfile.TemporaryDirectory(prefix="tickwood-store-")
        self._command = [program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self._command += [*options, *(("--requirepass", password) if password else ())]
        self.start()

    def start(self) -> None:
        """Start the process, or start it again on the same port and folder."""
        self.process = subprocess.Popen(
            self._command, cwd=self.folder.name, stdout=subprocess.DEVNULL
        )
        deadline = time.monotonic() + _START_WAIT_S
        while self.process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
                return
            time.sleep(0.01)
        self.kill()
        raise BenchError(f"{self._command[0]} did not start")

    def kill(self) -> None:
        self.client.connection_pool.disconnect()
        self.process.kill()
        self.process.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        self.folder.cleanup()


class StoreProxy:
    """Forwards connections to a store. While it is cut, bytes wait as in a broken network."""

    def __init__(self, port: int, delay_s: float) -> None:
        self.url = ""
        self.delay_s = delay_s  # added to each reply
        self._port = port
        self._is_whole = asyncio.Event()
        self._is_whole.set()
        self._tasks: set[asyncio.Task[None]] = set()

    def cut(self) -> None:
        self._is_whole.clear()

    def mend(self) -> None:
        self._is_whole.set()

    def accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._tasks.add(task := asyncio.create_task(self._serve(reader, writer)))
        task.add_done_callback(self._tasks.discard)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(OSError):
            replies, requests = await asyncio.open_connection("127.0.0.1", self._port)
            with contextlib.closing(requests):
                await asyncio.gather(
                    self._pump(reader, requests, lambda: 0.0),
                    self._pump(replies, writer, lambda: self.delay_s),
                )

    async def _pump(
        self,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
        delay_s: Callable[[], float],
    ) -> None:
        async def pieces() -> AsyncIterator[tuple[bytes, int]]:
            with contextlib.suppress(OSError):
                while data := await reader.read(1 << 16):
                    yield data, len(data)

        async def write(data: bytes) -> None:
            await self._is_whole.wait()
            if not writer.is_closing():
                writer.write(data)

        await relay(pieces(), write, delay_s)
        await self._is_whole.wait()
        writer.close()

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)


@contextlib.asynccontextmanager
async def proxy_to(store: StoreProcess, delay_s: float = 0.0) -> AsyncIterator[StoreProxy]:
    proxy = StoreProxy(store.port, delay_s)
    server = await asyncio.start_server(proxy.accept, "127.0.0.1", 0)
    proxy.url = f"redis://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    try:
        yield proxy
    finally:
        server.close()
        await proxy.close()
