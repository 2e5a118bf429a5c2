"""A running match's digest is that of one tick, and is taken while other matches go on."""

import asyncio

import pytest

from net.rooms.digests import digest_in_slices
from support.serving import local_server


async def _paused_rift(http):
    match = await http.match("rift", bots=True)
    await http.call("POST", f"/v1/matches/{match}/pause")
    await http.call("POST", f"/v1/matches/{match}/step", {"ticks": 2})
    return http.lobby.rooms[match]


async def test_the_loop_runs_between_the_slices_of_a_digest():
    async with local_server() as http:
        room = await _paused_rift(http)
        digest, passes = digest_in_slices(room), 0
        while not digest.done():
            assert not room.is_ready()
            await asyncio.sleep(0)
            passes += 1
        assert passes > 5
        assert (digest.result(), room.is_ready()) == (room.match.digest(), True)


@pytest.mark.parametrize("passes", [0, 3])
async def test_a_tick_that_cannot_wait_finishes_the_digest_first(passes):
    async with local_server() as http:
        room = await _paused_rift(http)
        expected, digest = room.match.digest(), digest_in_slices(room)
        for _ in range(passes):
            await asyncio.sleep(0)
        room.end("deleted")
        assert digest.result() == expected != room.match.digest()


async def test_a_digest_that_nobody_awaits_any_more_stops_holding_its_match():
    async with local_server() as http:
        room = await _paused_rift(http)
        digest_in_slices(room).cancel()
        await asyncio.sleep(0)
        assert room.is_ready()


async def test_a_state_that_cannot_be_saved_has_no_digest():
    async with local_server() as http:
        room = await _paused_rift(http)
        room.match.blackboard.values["odd"] = object()
        assert (await http.call("GET", f"/v1/matches/{room.id}"))[1]["digest"] is None
        del room.match.blackboard.values["odd"]


async def test_each_answer_about_a_running_match_has_the_digest_of_its_tick():
    async with local_server() as http:
        match = await http.match("rift", bots=True)
        room, digests = http.lobby.rooms[match], {}

        def note():
            digests[room.summary()["tick"]] = room.match.digest()

        note()
        room.after_turn = note
        while len(digests) < 10:
            _, answer = await http.call("GET", f"/v1/matches/{match}")
            assert answer["digest"] == digests[answer["tick"]]
        room.after_turn = None
