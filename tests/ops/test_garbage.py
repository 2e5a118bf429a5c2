"""A server frees what it no longer needs without a collection, and collects only for a reason."""

import asyncio
import contextlib
import gc
import weakref
from collections import Counter

import aiohttp
import pytest

from content.compiler import gc_paused
from editor.debugger.live import LiveMatches
from editor.debugger.requests import WatchRequest
from net.rooms.room import Room
from ops.runtime import gc_schedule
from ops.runtime.gc_schedule import GcScheduler
from sim import Match
from support.serving import Http, SteppedLobby, eventually, local_server, next_frame, until
from support.stores import members, own_store
from support.transfers import transfer


class Cycle:
    def __init__(self, size=0):
        self.itself = self
        self.load = b"x" * size


@contextlib.contextmanager
def scheduler_of(lobby):
    thresholds = gc.get_threshold()
    try:
        yield GcScheduler(lobby)
    finally:
        gc.set_threshold(*thresholds)


def cyclic_garbage():
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        gc.collect()
        return Counter(f"{type(each).__module__}.{type(each).__name__}" for each in gc.garbage)
    finally:
        gc.set_debug(0)
        gc.garbage.clear()


async def test_a_busy_server_collects_only_when_memory_grows_beyond_its_matches(monkeypatch):
    monkeypatch.setattr(gc_schedule, "_SPARE_BYTES", 16 << 20)
    lobby = SteppedLobby().lobby
    with scheduler_of(lobby) as scheduler:
        lobby.create("duel")
        little = weakref.ref(Cycle(1 << 20))
        scheduler.collect_if_due()
        assert little() is not None
        much = weakref.ref(Cycle(64 << 20))
        with gc_paused():
            scheduler.collect_if_due()
        assert much() is not None
        scheduler.collect_if_due()
        assert (little(), much()) == (None, None)


async def test_growth_that_is_no_garbage_is_looked_into_once(monkeypatch):
    monkeypatch.setattr(gc_schedule, "_SPARE_BYTES", 0)
    lobby = SteppedLobby().lobby
    with scheduler_of(lobby) as scheduler:
        lobby.create("duel")
        kept = [b"x" * (64 << 20)]
        scheduler.collect_if_due()
        kept.append(b"x" * (16 << 20))
        later = weakref.ref(Cycle())
        scheduler.collect_if_due()
        assert later() is not None


@pytest.mark.slow
async def test_a_steady_leak_is_collected_again_before_it_takes_more_memory(monkeypatch):
    monkeypatch.setattr(gc_schedule, "_SPARE_BYTES", -(1 << 40))  # so that the first check collects
    lobby = SteppedLobby().lobby
    with scheduler_of(lobby) as scheduler:
        lobby.create("duel")
        for count in (200_000, 210_000):
            for _ in range(count):
                last = weakref.ref(Cycle())
            scheduler.collect_if_due()
            assert last() is None


async def test_a_server_collects_once_its_last_match_has_ended():
    lobby = SteppedLobby().lobby
    with scheduler_of(lobby) as scheduler:
        id = lobby.create("duel").id
        litter = weakref.ref(Cycle())
        scheduler.collect_if_due()
        assert litter() is not None
        lobby.rooms[id].end("deleted")
        await eventually(lambda: scheduler.collect_if_due() or litter() is None)


async def test_a_match_is_whole_for_as_long_as_anything_holds_its_room():
    lobby = SteppedLobby().lobby
    with scheduler_of(lobby):
        room = lobby.create("duel", bots=True)
        room.end("deleted")
        match, digest = room.match, room.match.digest()
        await asyncio.sleep(0.02)
        assert match.digest() == digest
        del room
        await eventually(lambda: not match.seats)


@pytest.mark.parametrize("level", ["duel", "crypt", pytest.param("rift", marks=pytest.mark.slow)])
async def test_a_served_match_leaves_nothing_for_the_collector(level):
    def rooms_and_matches():
        return sum(type(each) in (Room, Match) for each in gc.get_objects())

    async with local_server(snapshot_every_s=0.2) as http, aiohttp.ClientSession() as players:
        with scheduler_of(http.lobby):
            match = await http.match(level, bots=True)
            sockets = [
                await Http(players, http.url).socket(await http.seat(match), **hello)
                for hello in ({}, {"cues": True})
            ]
            for _ in range(400):
                http.lobby.rooms[match].tick()
                await asyncio.sleep(0)
            await http.call("DELETE", f"/v1/matches/{match}")
            for socket in sockets:
                while not isinstance(await next_frame(socket), int):
                    pass
            await eventually(lambda: not http.lobby.recorder.unfinished)
            await eventually(lambda: not rooms_and_matches())
            garbage = cyclic_garbage()
    assert not [name for name in garbage if name.startswith(("sim.", "net.", "ops."))], garbage


def rooms_of(match):
    return sum(type(each) is Room and each.id == match for each in gc.get_objects())


async def test_a_transferred_room_is_freed_without_a_collection():
    async with local_server() as source, local_server() as target:
        match = await source.match()
        with gc_paused():
            assert (await transfer(source, match, target.url))[0] in (200, 202)
            await eventually(lambda: rooms_of(match) == 1)


@pytest.mark.slow
async def test_a_room_that_loses_its_lease_is_freed_without_a_collection():
    with own_store() as store, gc_paused():
        async with members(store, 2) as (a, b):
            match = await a.match()
            a.link.cut()
            await until(lambda: match in b.lobby.rooms and match not in a.lobby.rooms)
            await b.call("DELETE", f"/v1/matches/{match}")
            await eventually(lambda: rooms_of(match) == 0)


async def test_a_debugged_room_is_freed_without_a_collection():
    async with local_server() as http:
        match, live = await http.match(), LiveMatches(http.lobby)
        with gc_paused():
            await live.view(match, WatchRequest(viewer="page"))
            await http.call("DELETE", f"/v1/matches/{match}")
            live.close()
            await eventually(lambda: rooms_of(match) == 0)


def test_a_pause_that_begins_as_another_threads_ends_leaves_collections_on(monkeypatch):
    other = gc_paused()
    other.__enter__()

    def was_off_until_just_now():
        other.__exit__(None, None, None)
        return False

    with monkeypatch.context() as patch:
        patch.setattr(gc, "isenabled", was_off_until_just_now)
        with gc_paused():
            pass
    is_on = gc.isenabled()
    gc.enable()
    assert is_on
