"""The arena view and a seat's link find their match again when its server dies."""

from urllib.parse import parse_qs, urlencode

import pytest
from playwright.async_api import expect

from support.arena_view import Arena, arrives, server_with_pages
from support.dying_server import dying_server
from support.serving import until

pytestmark = [pytest.mark.slow, pytest.mark.cluster]

_STORED = "(match) => JSON.parse(sessionStorage.getItem(`tickwood.seat.${match}`))"


async def test_a_tab_and_a_link_outlive_a_frozen_server_and_reload_after_a_killed_one(
    page, shoot, tmp_path
):
    async with dying_server(tmp_path / "data", server_with_pages) as dying:
        survivor, linked = dying.survivor, await page.context.new_page()
        await page.goto(survivor.url)
        match = await Arena(page).play("Duel", "Reaver")
        seat = await survivor.seat(match, "Bob")
        query = {name: seat[name] for name in ("url", "token", "fallback_urls")}
        await linked.goto(f"{survivor.url}/#/play?{urlencode(query, doseq=True)}")
        players = {1: Arena(page), seat["unit"]: Arena(linked)}
        here, there = dying.survivors_socket(match), dying.socket_of(match)

        async def until_both_keep(url, fallback):
            async def do_both():
                stored = await page.evaluate(_STORED, match)
                link = parse_qs(linked.url.partition("?")[2])
                kept = (
                    [stored["url"], *stored["fallback_urls"]],
                    link["url"] + link["fallback_urls"],
                )
                return kept == ([url, fallback], [url, fallback])

            await until(do_both)

        async def order_walks(up):
            for unit, arena in players.items():
                await expect(arena.hero).to_be_visible(timeout=60_000)
                await arena.page.mouse.click(*await arena.pixel(unit, up=up), button="right")

        def places(up):
            units = survivor.lobby.rooms[match].match.roster.by_id
            return {unit: (units[unit].x, units[unit].y + up) for unit in players}

        async def until_both_arrive(goals):
            await until(lambda: match in survivor.lobby.rooms)
            for unit, goal in goals.items():
                await arrives(survivor, match, unit, goal)

        goals = places(up=200)
        await dying.take(match)
        await until_both_keep(there, here)
        dying.freeze()
        await order_walks(up=200)
        await until_both_arrive(goals)

        goals = places(up=-200)
        await dying.take(match)
        await until_both_keep(there, here)
        dying.kill()
        for arena in players.values():
            await arena.page.reload(wait_until="commit")
        await order_walks(up=-200)
        await until_both_arrive(goals)
        await shoot("arena-after-takeover")
