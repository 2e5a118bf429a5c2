"""The arena view's new-match form, score and countdowns, on a desk's screen and on a phone's."""

import re

import pytest
from playwright.async_api import expect

from support.arena_view import Arena, server_with_pages
from support.packs import loaded_from
from support.serving import until

PACK = """
kind: unit
id: totem
tags: [structure, totem]
stats: {max_health: 100, sight_range: 100}
---
kind: level
id: marsh
describe: {name: Marsh, counts: [{tag: totem, name: Totems}]}
fog: true
map: {bounds: [[-1000, -1000], [9000, 1000]]}
progression: {starting_gold: 100}
blackboard: {struck: false}
seats:
  - {team: 1, at: [0, 0], hero: reaver}
  - {team: 1, at: [0, 200], hero: reaver}
  - {team: 2, at: [8000, 0], hero: reaver}
  - {team: 2, at: [8000, 200], hero: reaver}
units:
  ours: {unit: totem, team: 1, at: [-300, 0]}
  seen: {unit: totem, team: 2, at: [-300, 300]}
  hidden: {unit: totem, team: 2, at: [8500, 0]}
tree:
  type: parallel
  children:
    - type: sequence
      children:
        - {type: wait_for, test: struck}
        - {type: damage, target: "players(1)[1]", source: "players(2)[0]", amount: 9999}
        - {type: damage, target: "players(2)[1]", source: "players(1)[0]", amount: 9999}
    - type: on_event
      event: unit_died
      child:
        type: fork
        tree: {type: countdown, ms: 90000, hero: event.unit, to: players(event.unit.team)}
"""


@pytest.mark.slow
async def test_a_duel_from_the_page_is_won_and_a_refused_name_leaves_no_match(page, shoot):
    arena = Arena(page)
    form = page.get_by_role("region", name="New match")
    await page.set_viewport_size({"width": 1280, "height": 800})
    async with server_with_pages() as http:
        await page.goto(http.url)
        await form.get_by_role("radio", name="Duel", exact=True).check()
        await expect(form.get_by_label("Kills to win")).to_have_value("3")
        await form.get_by_label("Kills to win").fill("1")
        await form.get_by_label("Your name").fill("A\x1bnn")
        await form.get_by_role("button", name="Play").click()
        await expect(form.get_by_role("alert")).to_contain_text("name")
        assert (await http.call("GET", "/v1/matches?state=running"))[1]["matches"] == []
        await shoot("arena-new-duel")

        match = await arena.play("Duel", "Reaver", bots=True)
        await expect(page.get_by_role("list", name="Objectives")).to_have_text("Kills to win: 1")
        await http.call("POST", f"/v1/matches/{match}/keys", {"keys": {"kills_to_win": 2}})
        ours, theirs = (seat.hero for seat in http.lobby.rooms[match].match.seats)
        ours.set_health(1.0)
        await expect(page.get_by_text(re.compile(r"Back in [1-5] s"))).to_be_visible()
        await shoot("arena-respawn")
        await until(lambda: ours.alive)
        ours.set_health(1.0)
        await expect(page.get_by_role("region", name="Defeat")).to_contain_text("Team 2 won")
        assert theirs.kills == 2


@pytest.mark.slow
async def test_counts_totals_and_countdowns_tell_nothing_that_the_fog_hides(page, shoot):
    arena = Arena(page)
    ours, theirs = (page.get_by_role("group", name=f"Team {team}") for team in (1, 2))
    async with server_with_pages(loaded_from(PACK)) as http:
        await page.goto(http.url)
        match = await arena.play("Marsh", "Reaver", bots=True)
        await http.call("POST", f"/v1/matches/{match}/keys", {"keys": {"struck": True}})
        await expect(ours.locator("time")).to_have_text(re.compile(r"^\d\d$"))
        await expect(theirs.locator("time")).to_have_count(0)
        await expect(ours).to_contain_text("1 Totems")
        await expect(theirs).to_contain_text("1 Totems")
        await page.keyboard.press("o")
        unknown = "\N{EN DASH}"
        for team, damage, gold in [(1, re.compile(r"^[1-9]\d+$"), "200"), (2, unknown, unknown)]:
            totals = page.get_by_role("row", name=f"Team {team} Totems: 1").get_by_role("cell")
            await expect(totals).to_have_text(["", "1", "1", damage, gold])
        unseen = page.get_by_role("row").last.get_by_role("cell")
        await expect(unseen.nth(2)).to_have_text(unknown)  # its level

        await page.evaluate("sessionStorage.clear()")  # which makes the tab a spectator's
        await page.reload()
        await expect(theirs).to_contain_text("2 Totems")
        await expect(theirs.locator("time")).to_have_count(1)


def overlap(a, b):
    return all(
        a[start] < b[start] + b[size] and b[start] < a[start] + a[size]
        for start, size in [("x", "width"), ("y", "height")]
    )


@pytest.mark.slow
async def test_on_a_phone_nothing_covers_the_skills(page, shoot):
    arena = Arena(page)
    minimap = page.get_by_role("img", name="Minimap")
    tools = page.locator(".arena-tools")
    parts = [arena.hero, minimap, page.locator(".arena-roster"), tools.first, tools.last]
    async with server_with_pages() as http:
        await page.goto(http.url)
        match = await arena.play("Rift", "Reaver", bots=True)
        await http.call("POST", f"/v1/matches/{match}/pause")
        await expect(page.get_by_role("group", name="Team 2")).to_contain_text("11 Towers")
        await expect(minimap).to_be_visible()
        for width, height in [
            (390, 844),
            (844, 390),
            (360, 640),
            (768, 1024),
            (1080, 700),
            (1280, 800),
        ]:
            before = await minimap.get_attribute("style")
            await page.set_viewport_size({"width": width, "height": height})
            await expect(minimap).not_to_have_attribute("style", before)
            await shoot(f"arena-{width}x{height}")
            boxes = [await part.bounding_box() for part in parts]
            for at, box in enumerate(boxes):
                await expect(parts[at]).to_be_in_viewport(ratio=0.99)
                assert not any(overlap(box, other) for other in boxes[:at]), (width, boxes)
        await page.keyboard.press("o")
        await expect(page.get_by_role("row", name="Team 2 Towers: 11")).to_be_visible()
        await shoot("arena-totals")
        await page.set_viewport_size({"width": 390, "height": 844})
        await shoot("arena-totals-phone")
