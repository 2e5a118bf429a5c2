"""Runs `tickwood serve --workers` as a process, and kills its workers on request."""

import contextlib
import json
import os
import signal
import socket
import time
from pathlib import Path
from urllib.parse import urlsplit

from support.serving import ServerProcess, until

PATIENCE_S = 90


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


def _wait_for_end(pids):
    deadline = time.monotonic() + PATIENCE_S
    while not all(map(has_ended, pids)):
        assert time.monotonic() < deadline, "a worker lives on"
        time.sleep(0.01)


class Workers(ServerProcess):
    def __init__(self, *flags, workers=2, **variables):
        super().__init__("--workers", str(workers), *flags, **variables)
        self.port = urlsplit(self.url).port

    def lines(self, event, **facts):
        whole = self.log_text().rpartition("\n")[0]
        wanted = {"event": event, **facts}.items()
        return [each for each in map(json.loads, whole.splitlines()) if wanted <= each.items()]

    def pid(self, worker):
        return self.lines("worker started", worker=worker)[-1]["pid"]

    def worker_of(self, seat):
        return urlsplit(seat["url"]).port - self.port - 1

    async def restarted(self, worker, times=1):
        await until(lambda: len(self.lines("worker started", worker=worker)) > times)

    @contextlib.asynccontextmanager
    async def down(self, worker):
        """Kill a worker, and hold its port during the block so that it cannot restart."""
        lives, deaths = (
            len(self.lines(e, worker=worker)) for e in ("worker started", "worker died")
        )
        self.process.send_signal(signal.SIGSTOP)
        os.kill(self.pid(worker), signal.SIGKILL)

        def take_port():
            with contextlib.suppress(OSError):
                return socket.create_server(("127.0.0.1", self.port + 1 + worker))

        with await until(take_port):
            self.process.send_signal(signal.SIGCONT)
            await until(lambda: len(self.lines("worker died", worker=worker)) > deaths)
            yield
        await self.restarted(worker, lives)

    def kill(self):
        """Kill the front process only, and wait for its workers to exit by themselves."""
        self.process.kill()
        self.process.wait()
        _wait_for_end([each["pid"] for each in self.lines("worker started")])

    def __exit__(self, *_):
        self.kill()
        super().__exit__()
