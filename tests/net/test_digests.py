"""A running match's digest is that of one tick, and is taken while other matches go on."""

import asyncio

import pytest

from net.rooms.digests import digest_in_slices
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
        room, digests = http.lobby.rooms[match], {}

        def note():
            digests[room.summary()["tick"]] = room.match.digest()

        note()
        room.after_turn = note
        while len(digests) < 10:
            _, answer = await http.call("GET", f"/v1/matches/{match}")
            assert answer["digest"] == digests[answer["tick"]]
        room.after_turn = None
