"""A served match's digest is that of one tick, and is taken while other matches go on."""

import asyncio

import pytest

from net.rooms import digests
from net.rooms.digests import digest_in_slices
from net.rooms.room import SHUTDOWN
from support.serving import eventually, local_server


async def _paused_rift(http):
    match = await http.match("rift", bots=True)
    await http.call("POST", f"/v1/matches/{match}/pause")
    room = http.lobby.rooms[match]
    room.run_state.step(2)
    await eventually(lambda: not room.run_state.steps_left)
    return room


async def test_the_loop_runs_between_the_slices_of_a_digest():
    async with local_server() as http:
        room = await _paused_rift(http)
        digest, passes = digest_in_slices(room), 0
        while not room.is_ready():
            await asyncio.sleep(0)
            passes += 1
        assert passes > 5
        assert await digest == room.match.digest()


@pytest.mark.parametrize("passes", [0, 3])
async def test_a_tick_that_cannot_wait_finishes_the_digest_first(passes):
    async with local_server() as http:
        room = await _paused_rift(http)
        expected, digest = room.match.digest(), digest_in_slices(room)
        for _ in range(passes):
            await asyncio.sleep(0)
        room.end("deleted")
        assert await digest == expected != room.match.digest()


async def test_all_who_ask_between_two_ticks_share_one_digest_even_if_one_gives_up():
    async with local_server() as http:
        room = await _paused_rift(http)
        first, *others = [digest_in_slices(room) for _ in range(12)]
        first.cancel()
        assert len(room.jobs.pending) == 1
        assert set(await asyncio.gather(*others)) == {room.match.digest()}
        assert digest_in_slices(room).done()


async def test_a_state_that_cannot_be_saved_has_no_digest():
    async with local_server() as http:
        room = await _paused_rift(http)
        room.match.blackboard.values["odd"] = object()
        assert (await http.call("GET", f"/v1/matches/{room.id}"))[1]["digest"] is None
        del room.match.blackboard.values["odd"]


async def test_each_answer_about_a_running_match_has_the_digest_of_its_tick():
    async with local_server() as http:
        match = await http.match("rift", bots=True)
        room, by_tick = http.lobby.rooms[match], {}

        def note():
            by_tick[room.summary()["tick"]] = room.match.digest()

        note()
        room.after_turn = note
        while len(by_tick) < 10:
            _, answer = await http.call("GET", f"/v1/matches/{match}")
            assert answer["digest"] == by_tick[answer["tick"]]
        room.after_turn = None


async def _count_passes_until_digest(lobby, match):
    passes = 0
    while lobby.ended[match].digest is None:
        assert match in lobby.unconfirmed_ends
        await asyncio.sleep(0)
        passes += 1
    return passes


async def _stored_digests(http, match):
    _, answer = await http.call("GET", f"/v1/matches/{match}")
    _, page = await http.call("GET", "/v1/results")
    return [each["digest"] for each in (answer, *page["results"])]


async def test_an_end_is_told_only_once_its_digest_has_been_taken_in_slices(monkeypatch):
    monkeypatch.setattr(digests, "MAX_SLICING_S", 60)
    async with local_server() as http:
        room = await _paused_rift(http)
        room.end("deleted")
        assert await _count_passes_until_digest(http.lobby, room.id) > 10
        assert await _stored_digests(http, room.id) == [room.match.digest()] * 2


async def test_a_result_waits_only_so_long_for_the_slices(monkeypatch):
    monkeypatch.setattr(digests, "MAX_SLICING_S", 0)
    async with local_server() as http:
        room = await _paused_rift(http)
        room.end("deleted")
        assert await _count_passes_until_digest(http.lobby, room.id) < 10
        assert await _stored_digests(http, room.id) == [room.match.digest()] * 2


async def test_a_match_that_a_shutdown_ends_has_its_digest_at_once():
    async with local_server() as http:
        room = await _paused_rift(http)
        room.end(SHUTDOWN)
        assert http.lobby.ended[room.id].digest == room.match.digest()


async def test_a_server_that_stops_during_the_last_digest_stores_it(tmp_path):
    async with local_server(data_dir=tmp_path) as http:
        room = await _paused_rift(http)
        room.end("deleted")
    async with local_server(data_dir=tmp_path) as http:
        assert await _stored_digests(http, room.id) == [room.match.digest()] * 2
