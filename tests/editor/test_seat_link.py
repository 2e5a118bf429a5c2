"""A seat's link plays that seat, with no API key."""

from urllib.parse import urlencode

import pytest
from playwright.async_api import expect

from support.arena_view import Arena, server_with_pages
from support.dungeon import dungeon
from support.serving import until

KEY = "a-key-that-is-long-enough-for-a-test"


async def open_link(page, http):
    _, match = await http.call(
        "POST", "/v1/matches", {"level": "forge", "seats": [{"name": "Ada"}]}
    )
    seat = {name: match["seats"][0][name] for name in ("url", "token")}
    await page.goto(f"{http.url}/#/play?{urlencode(seat)}")
    await expect(Arena(page).hero).to_be_visible()
    return match["id"]


async def test_a_link_plays_through_a_transfer_and_a_reload_and_never_calls_the_api(page):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    async with (
        server_with_pages(dungeon(), api_key=KEY) as source,
        server_with_pages(dungeon(), api_key=KEY) as target,
    ):
        match = await open_link(page, source)
        async with page.expect_websocket():
            await source.call("POST", f"/v1/matches/{match}/transfer", {"to": target.url})
        async with page.expect_websocket() as opened:
            await page.reload()
        assert (await opened.value).url.startswith(target.url.replace("http", "ws"))
        await expect(Arena(page).hero).to_be_visible()
        hero = target.lobby.rooms[match].match.roster.by_id[1]

        async def has_walked_north():
            await page.keyboard.press("w", delay=200)
            return hero.y > 1200

        await until(has_walked_north)
        await target.call("DELETE", f"/v1/matches/{match}")
        await expect(page.get_by_role("region", name="The match has ended")).to_be_visible()
        await expect(page.get_by_role("link", name="Open the replay")).to_have_count(0)
    assert [url for url in asked if "/v1/" in url or "/tools/" in url] == []


@pytest.mark.slow
async def test_the_left_button_casts_again_while_it_is_down(page):
    async with server_with_pages(dungeon()) as http:
        match = http.lobby.rooms[await open_link(page, http)].match
        cleave = match.roster.by_id[1].skills.find("primary")
        await page.mouse.move(900, 400)
        await page.mouse.down()
        seen = {cleave.ready_tick}
        await until(lambda: seen.add(cleave.ready_tick) or len(seen) > 3)
        await page.mouse.up()
        await until(lambda: match.ticks > cleave.ready_tick + 20)


@pytest.mark.parametrize("query", ["url=ws://127.0.0.1/play/x", "url=javascript:1&token=t"])
@pytest.mark.slow
async def test_a_broken_link_says_so(page, query):
    async with server_with_pages(dungeon(), api_key=KEY) as http:
        await page.goto(f"{http.url}/#/play?{query}")
        await expect(page.get_by_role("region", name="This link opens no seat")).to_be_visible()


async def test_a_key_that_went_down_before_the_page_was_ready_steers(page):
    async with server_with_pages(dungeon()) as http:
        await page.keyboard.down("w")
        hero = http.lobby.rooms[await open_link(page, http)].match.roster.by_id[1]

        async def has_walked_north():
            await page.keyboard.down("w")  # a repeat, since the key is down already
            return hero.y > 1200

        await until(has_walked_north)
