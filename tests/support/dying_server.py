"""A fleet of two for the clients' tests: a process that is frozen or killed, and a survivor."""

import asyncio
import contextlib
import shutil
import signal

from support.serving import ServerProcess, http_to, until
from support.stores import PACK, own_store, small_pack
from support.transfers import running_on, server_for, transfer


class DyingServer:
    def __init__(self, server, http, survivor, folder):
        self.http = http
        self.survivor = survivor
        self._process = server.process
        self._folder = folder

    def freeze(self):
        """Stop the process, whose sockets stay open and say nothing."""
        self._process.send_signal(signal.SIGSTOP)

    def kill(self):
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self._folder)

    async def take(self, match):
        """Wake the process if it is frozen, and move the survivor's match to it."""

        async def has_moved():
            await transfer(self.survivor, match, self.http.url)
            return match not in self.survivor.lobby.rooms and match in await running_on(self.http)

        self._process.send_signal(signal.SIGCONT)
        await until(has_moved)

    def socket_of(self, match):
        return f"ws{self.http.url.removeprefix('http')}/play/{match}"

    def survivors_socket(self, match):
        return f"ws{self.survivor.url.removeprefix('http')}/play/{match}"


@contextlib.asynccontextmanager
async def dying_server(folder, serve=lambda **settings: server_for(small_pack(), **settings)):
    """Run both servers until each knows the other. `serve` starts the survivor."""
    with own_store() as store:
        flags = ("--pack", str(PACK), "--store", store.url, "--data-dir", str(folder))
        async with serve(store=store.url) as survivor:
            with await asyncio.to_thread(ServerProcess, *flags) as server:
                async with http_to(server.url) as http:
                    await until(lambda: survivor.lobby.directory.fallback_urls(""))
                    yield DyingServer(server, http, survivor, folder)
