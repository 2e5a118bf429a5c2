"""Runs a store and a fleet of servers for tests, on a pack whose matches cost next to nothing."""

import asyncio
import contextlib
import functools
from pathlib import Path

from aiohttp import web

from content.bundles.bundle import bundle_of
from content.loading.loader import load
from net import Client
from ops.bench.store_process import StoreProcess, proxy_to, store_program
from support.requirements import skip_without
from support.serving import until
from support.transfers import server_for

PACK = Path(__file__).with_name("fleet_pack.yaml")
LEASE_S = 1.0


small_content = functools.cache(lambda: load(PACK))
small_pack = functools.cache(lambda: (small_content().pack, bundle_of(small_content())))


def own_store(*options, **named):
    """Start a store. Without the program the test is skipped, but not in CI."""
    if store_program() is None:
        skip_without("valkey-server or redis-server on the PATH")
    return StoreProcess(*options, **named)


@contextlib.asynccontextmanager
async def member(store, /, content=None, **settings):
    """Run a server of the fleet on the test's loop. Its `link` to the store can be cut."""
    async with proxy_to(store) as link:
        settings = {"store": link.url, "lease_s": LEASE_S, **settings}
        async with server_for(content or small_pack(), **settings) as http:
            http.link = link
            try:
                yield http
            finally:
                link.mend()


@contextlib.asynccontextmanager
async def members(store, count, **settings):
    """Run that many servers, which start side by side."""
    async with contextlib.AsyncExitStack() as stack:
        starts = [stack.enter_async_context(member(store, **settings)) for _ in range(count)]
        yield await asyncio.gather(*starts)


def player(seat):
    return Client(seat["url"], seat["token"], cues="none", fallback_urls=seat["fallback_urls"])


async def confirmed_move(client):
    seq = await client.move((client.view.tick % 300, 0))
    assert await client.settle(60)
    return seq


async def until_all_ready(servers):
    async def are_ready():
        return all([(await each.call("GET", "/readyz"))[0] == 200 for each in servers])

    await until(are_ready)


def owners(servers, match):
    return [each for each in servers if match in each.lobby.rooms]


class Backend:
    """Takes results, while it is up."""

    def __init__(self):
        self.is_up = True
        self.results = []
        self.requests = []  # their headers and bodies

    async def handle(self, request):
        if not self.is_up:
            return web.Response(status=503)
        self.requests.append((request.headers, await request.read()))
        self.results.append(await request.json())
        return web.Response()
