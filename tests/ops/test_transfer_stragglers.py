"""How long a drained server stays up for players who have not followed their match."""

import asyncio
import contextlib

import pytest
from aiohttp import web

from ops.transfer import stragglers
from support.recording import player
from support.serving import ServerProcess, eventually, http_to, until
from support.sidecar import StandIn, new_game_server
from support.transfers import earlier_release, proxy_to, server_for, transfer, web_server

PATIENCE_S = 30  # far less than a seat's hold


def _drain(source, hurry=None):
    return asyncio.create_task(source.server.drain(hurry or asyncio.Event()))


async def _asks_on(via, draining):
    """Checks that the drain outlasts two more of its questions to the target."""
    count = len(via.sent)
    await eventually(lambda: draining.done() or len(via.sent) >= count + 6)
    assert not draining.done()


@pytest.mark.parametrize("through", [proxy_to, earlier_release])
async def test_it_stays_for_a_player_who_missed_the_redirect_and_no_longer(through):
    async with (
        server_for(api_key="k") as b,
        through(b.url) as via,
        server_for(drain_to=via.url, drain_key="k") as a,
    ):
        match = await a.match()
        prompt, stalled = await a.seat(match), await a.seat(match, "Bo")
        await a.socket(stalled)  # never read again, as if it were half open
        async with player(prompt) as client:
            draining = _drain(a)
            await client.wait_for("redirected")
            await client.wait_for("snapshot")
            await _asks_on(via, draining)
        # Neither one who has been there and left, nor a seat of the target's own, is waited for.
        await b.seat(match, spectator=True)
        await _asks_on(via, draining)
        async with player(stalled) as client:
            assert client.view.you == stalled["unit"]
            await asyncio.wait_for(draining, PATIENCE_S)


@pytest.mark.parametrize("through", [proxy_to, earlier_release])
@pytest.mark.parametrize("end", ["hold", "seat", "match", "second signal"])
async def test_it_leaves_once_the_seat_cannot_come_back_or_when_it_is_hurried(through, end):
    async with (
        server_for() as b,
        through(b.url) as via,
        server_for(drain_to=via.url) as a,
    ):
        match, hurry = await a.match(bots=True), asyncio.Event()
        seat = await a.seat(match)
        draining = _drain(a, hurry)
        await eventually(lambda: b.lobby.rooms)
        await _asks_on(via, draining)
        if end == "hold":
            reservation = b.lobby.rooms[match].reservations.players[seat["unit"]]
            reservation.absent_since -= b.lobby.limits.seat_hold_s
        elif end == "second signal":
            hurry.set()
        else:
            rest = f"/seats/{seat['id']}" if end == "seat" else ""
            assert (await b.call("DELETE", f"/v1/matches/{match}{rest}"))[0] == 200
        await asyncio.wait_for(draining, PATIENCE_S)


async def test_the_targets_hold_counts_while_it_answers_and_then_the_sources_own():
    async with (
        server_for() as b,
        proxy_to(b.url) as via,
        server_for(drain_to=via.url) as a,
    ):
        a.server.transfers.stragglers = stragglers.Stragglers(a.server.transfers.handover_log, 0.01)
        await a.seat(await a.match())
        draining = _drain(a)
        await eventually(lambda: b.lobby.rooms)
        await _asks_on(via, draining)
        via.lost.add("commit")
        await asyncio.wait_for(draining, PATIENCE_S)


async def test_a_seat_that_is_held_for_ever_keeps_it_only_so_long():
    async with server_for() as b, proxy_to(b.url) as via, server_for(drain_to=via.url) as a:
        match = await a.match()
        await a.seat(match)
        draining = _drain(a)
        await eventually(lambda: b.lobby.rooms)
        await _asks_on(via, draining)
        a.server.transfers.handover_log.handovers[match].moved_at -= stragglers.MAX_REDIRECT_S
        await asyncio.wait_for(draining, PATIENCE_S)


@pytest.mark.parametrize("setting", ["drain_to", "drain_seconds", None])
async def test_a_drain_also_stays_for_a_match_that_moved_before_a_restart(setting, tmp_path):
    async with server_for() as b, proxy_to(b.url) as via:
        async with server_for(data_dir=tmp_path) as a:
            seat = await a.seat(await a.match())
            await transfer(a, seat["match"], via.url)
        settings = {"drain_to": {"drain_to": b.url}, "drain_seconds": {"drain_seconds": 600}}
        async with (
            server_for(data_dir=tmp_path, **settings.get(setting, {})) as a,
            contextlib.AsyncExitStack() as stack,
        ):
            draining = _drain(a)
            if setting is not None:
                await _asks_on(via, draining)
                url = f"{a.url.replace('http', 'ws')}/play/{seat['match']}"
                await stack.enter_async_context(player({**seat, "url": url}))
            await asyncio.wait_for(draining, PATIENCE_S)


async def test_a_move_is_remembered_while_its_seats_may_be_held():
    async with server_for() as b, server_for(max_ended_matches=1) as a:
        seats = [await a.seat(await a.match()) for _ in range(3)]
        for seat in seats[:2]:
            await transfer(a, seat["match"], b.url)
        async with player(seats[0]) as client:
            assert client.view.you == seats[0]["unit"]
        a.server.transfers.handover_log.handovers[seats[0]["match"]].moved_at -= 1000
        await transfer(a, seats[2]["match"], b.url)
        assert list(a.lobby.transfers.departed) == [seat["match"] for seat in seats[1:]]


@pytest.mark.cluster
@pytest.mark.slow
async def test_a_pod_delivers_its_results_first_and_tells_agones_only_when_it_leaves():
    reasons = []

    async def backend(request):
        reasons.append((await request.json())["reason"])
        return web.Response()

    async with (
        web_server(backend) as results,
        server_for(api_key="k", max_matches=1) as b,
        StandIn(new_game_server(port=1), in_cluster=True) as agones,
    ):
        flags = ("--agones", "--drain-to", b.url, "--drain-seconds", "0", "--result-url", results)
        variables = {"AGONES_SDK_HTTP_PORT": str(agones.port), "TICKWOOD_API_KEY": "k"}
        variables |= {"TICKWOOD_MAX_LOAD": "100", "TICKWOOD_TRANSFER_TIMEOUT_S": "60"}
        with await asyncio.to_thread(ServerProcess, *flags, **variables) as pod:
            async with http_to(pod.url, key="k") as http:
                seats = [await http.seat(await http.match()) for _ in range(2)]
            pod.process.terminate()
            await until(lambda: "awaiting moved players" in pod.log_text())
            assert (reasons, "Shutdown" in agones.states) == (["shutdown"], False)
            (seat,) = [each for each in seats if each["match"] in b.lobby.rooms]
            url = f"{pod.url.replace('http', 'ws')}/play/{seat['match']}"
            async with player({**seat, "url": url}):
                assert await asyncio.to_thread(pod.process.wait, PATIENCE_S) == 0
        await until(lambda: agones.state == "Shutdown")
