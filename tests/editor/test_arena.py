"""Watching and playing in the arena view."""

import math
import re

import msgpack
import pytest
from playwright.async_api import expect

from support.arena_view import Arena, arrives, server_with_pages
from support.packs import loaded_from
from support.serving import until

GAUNTLET = """
kind: level
id: gauntlet
describe: {name: "<b>Run</b>", text: "<img src=x>"}
map: {bounds: [[-1200, -800], [1200, 800]]}
regions: {door: {points: [[700, -800], [780, -800], [780, 800], [700, 800]]}}
seats: [{team: 1, at: [0, 0]}]
units: {ward: {unit: dummy, team: 1, at: [-700, 300]}}
tree:
  type: sequence
  children:
    - {type: close_gate, region: door}
    - {type: wait_for, test: len(players()) > 0, every_ms: 100}
    - type: parallel
      success: one
      children:
        - {type: dialogue, lines: [{speaker: "<b>Voice</b>", text: "<i>Come.</i>", ms: 600000}]}
        - {type: capture_point, at: [-600, -400], radius: 200, capture_ms: 5000}
        - {type: escort, unit: ward, route: [[-200, 600], [500, 600]], radius: 150}
        - type: objective
          text: "<b>Gather</b>"
          child: {type: gather, units: players(), at: [350, 0], radius: 150}
    - type: parallel
      success: one
      children:
        - {type: qte, units: players(), key: q, presses: 2, window_ms: 600000}
        - type: poison_circle
          center: [300, 0]
          radius: 700
          phases: [{wait_ms: 600000, shrink_ms: 1000, radius: 300, damage: 1}]
    - type: checkpoint
      at: [0, 0]
      revive_ms: 3000
      child:
        type: sequence
        children:
          - {type: announce, text: "<b>Ouch</b>"}
          - {type: damage, target: players(), amount: 9999, school: pure}
          - {type: wait, ms: 3200}
    - {type: qte, units: players(), key: finish, window_ms: 600000}
    - {type: end_match, winner: 1, reason: "<b>done</b>"}
"""


@pytest.mark.slow
async def test_a_duel_is_played_with_mouse_and_keys(page, shoot):
    arena, scripts = Arena(page), []
    page.on("response", lambda each: each.url.endswith(".js") and scripts.append(each))
    async with server_with_pages() as http:
        await page.goto(http.url)
        await expect(page.get_by_text("No match is running")).to_be_visible()
        match = await arena.play("Duel", "Reaver", name="<b>Ann</b>")
        for script in scripts:
            assert not re.search("react-flow|tools/edit", await script.text()), script.url
        await expect(arena.unit(1)).to_have_accessible_name(
            "<b>Ann</b> (Reaver), team 1, 652 of 652 health"
        )

        await page.keyboard.press("l")
        await page.keyboard.press("q")
        await expect(arena.log).to_contain_text("114 physical damage from <b>Ann</b>'s Sweep")
        await expect(arena.log).to_contain_text("plays the effect reaver_sweep")
        await expect(arena.skill("q")).to_have_attribute("data-state", "cooling")
        await page.keyboard.press("q")
        await expect(arena.refusal).to_have_text("It isn't ready yet")

        await page.mouse.click(*await arena.pixel(1, right=200, up=100), button="right")
        await arrives(http, match, 1, (0, 100))

        async def has_caught_up():
            return math.dist(await arena.pixel(3), await arena.pixel(1, up=250)) < 10

        await until(has_caught_up)
        dummy = await arena.pixel(3)
        await page.mouse.click(*dummy)
        selected = page.get_by_role("region", name="Selected unit")
        await expect(selected).to_contain_text("Training dummy")
        await page.mouse.click(*dummy, button="right")
        await expect(
            selected.get_by_label(re.compile(r"Bleeding .[2-5], [\d.]+ s left"))
        ).to_be_visible()
        await expect(page.locator("[data-damage]").first).to_be_attached()
        await page.keyboard.press("s")

        # A skill that is held is not cast, and a right click calls it off.
        await page.keyboard.down("e")
        await expect(arena.skill("e").get_by_role("button", pressed=True)).to_be_visible()
        await shoot("arena-duel")
        await page.mouse.down(button="right")
        await page.mouse.up(button="right")
        await page.keyboard.up("e")
        await page.mouse.move(*await arena.pixel(1, right=-600))
        await page.keyboard.press("r")
        await expect(arena.refusal).to_have_text("Point at a unit to cast that")
        await arena.skill("r").get_by_role("button").click()
        await page.mouse.click(*await arena.pixel(3))
        await expect(arena.log).to_contain_text(re.compile("casts .* at Training dummy"))
        await expect(arena.skill("e")).to_have_attribute("data-state", "ready")

        await page.reload()
        await expect(arena.skill("r")).to_have_attribute("data-state", "cooling")
        _, held = await http.call("GET", f"/v1/matches/{match}/seats")
        assert [(seat["unit"], seat["connected"]) for seat in held["seats"]] == [(1, True)]

        await http.call("POST", f"/v1/matches/{match}/pause")
        await expect(arena.state).to_have_text("Paused")
        await page.keyboard.press("h")
        await shoot("arena-paused")
        await http.call("POST", f"/v1/matches/{match}/resume")
        await expect(arena.state).to_be_empty()

        await page.get_by_role("link", name="Matches").click()
        await expect(page.get_by_role("list", name="Live matches")).to_contain_text("<b>Ann</b>")
        await page.get_by_role("link", name="Return").click()
        await page.get_by_role("button", name="Leave the seat").click()
        ended = page.get_by_role("list", name="Ended matches")
        await expect(ended).to_contain_text("Its players left")
        replay = ended.get_by_role("link", name="Replay")
        await expect(replay).to_have_attribute("href", f"#/debug/replay/{match}")
        await http.match("rift", bots=True)
        await expect(page.get_by_role("link", name="Watch")).to_be_visible()
        await shoot("arena-list")


BRIGHTNESS = """([x, y]) => {
  const canvas = document.querySelector(".stage-minimap");
  const { data } = canvas.getContext("2d").getImageData(x * canvas.width, y * canvas.height, 2, 2);
  return data[0] + data[1] + data[2];
}"""


async def test_rift_has_ranks_a_shop_a_recall_and_fog(page, shoot):
    arena = Arena(page)
    async with server_with_pages() as http:
        await page.goto(http.url)
        match = await arena.play("Rift", "Marksman")
        await http.seat(match, "Bob", team=2)
        await page.keyboard.press("w")
        await expect(arena.refusal).to_have_text("You haven't learned that yet")
        await page.keyboard.press("p")
        shop = page.get_by_role("region", name="Shop")
        await shop.get_by_role("button", name="Buy Storm Crown").click()
        await expect(arena.refusal).to_have_text("Not enough gold")
        await shop.get_by_role("button", name="Buy Trail Boots").click()
        await expect(arena.hero.get_by_label("Trail Boots")).to_be_visible()
        await shoot("arena-shop")
        await page.keyboard.press("Escape")
        await page.keyboard.press("Shift+W")
        await expect(arena.skill("w")).to_have_attribute("data-state", "ready")
        await expect(page.get_by_role("button", name="Learn")).to_have_count(0)

        await expect(page.get_by_role("button", name="Follow Bob")).to_be_disabled()
        # The middle lane, at the player's base and at the other.
        near, far = [await page.evaluate(BRIGHTNESS, at) for at in ([0.26, 0.74], [0.74, 0.26])]
        assert near > 1.5 * far

        await page.get_by_role("img", name="Minimap").click(button="right")
        hero = http.lobby.rooms[match].match.roster.by_id[1]
        await until(lambda: hero.x > -6000)
        await page.keyboard.press("b")
        await expect(arena.hero.get_by_label(re.compile("Recalling, .* s left"))).to_be_visible()
        await page.get_by_role("img", name="Minimap").click()
        await expect(arena.unit(1)).to_have_count(0)
        await page.keyboard.press("Space")
        await expect(arena.unit(1)).to_have_count(1)
        await page.keyboard.press("o")
        await expect(page.get_by_role("row", name="Bob")).to_contain_text("\N{EN DASH}")


async def test_the_crypt_begins_at_its_gate(page):
    arena = Arena(page)
    async with server_with_pages() as http:
        await page.goto(http.url)
        await arena.play("The Crypt", "Berserker")
        objectives = page.get_by_role("list", name="Objectives")
        await expect(objectives).to_contain_text("The crypt seals")
        gate = await arena.pixel(1, right=500)
        await page.keyboard.press("a")
        await page.mouse.click(*gate)
        await expect(objectives).to_contain_text("Beat the waves0 / 3")
        await expect(page.get_by_role("button", name="team 2").first).to_be_attached()


@pytest.mark.slow
async def test_a_level_speaks_prompts_kills_and_ends(page, shoot):
    arena, loaded = Arena(page), loaded_from(GAUNTLET)
    async with server_with_pages(loaded) as http:
        await page.goto(http.url)
        await expect(page.get_by_text("<img src=x>")).to_be_visible()
        match = await arena.play("<b>Run</b>", "Reaver")
        await expect(page.get_by_label("Dialogue")).to_have_text("<b>Voice</b> <i>Come.</i>")
        await expect(page.get_by_label("Objectives")).to_have_text("<b>Gather</b>")
        circle = await arena.pixel(1, right=350)
        await shoot("arena-level")
        await page.mouse.click(*circle, button="right")

        # The prompt's key is also a skill's, and the prompt comes first.
        prompt = page.get_by_role("group", name="Prompt")
        await expect(prompt).to_contain_text("Ann 0/2")
        await expect(page.get_by_label("Objectives")).to_contain_text("The circle shrinks in")
        await page.keyboard.press("q")
        await expect(prompt).to_contain_text("Ann 1/2")
        await shoot("arena-prompt")
        await prompt.get_by_role("button").click()
        await expect(page.get_by_text(re.compile(r"You have fallenBack in \d s"))).to_be_visible()
        await expect(page.get_by_label("Announcements")).to_have_text("<b>Ouch</b>")
        await shoot("arena-death")
        await expect(prompt).to_contain_text("Press ENTER")
        await expect(arena.skill("q")).to_have_attribute("data-state", "ready")
        await page.keyboard.press("Enter")

        victory = page.get_by_role("region", name="Victory")
        await expect(victory).to_contain_text("The players won: <b>done</b>")
        await expect(page.locator(".arena-strip .arena-badge")).to_have_text("ended")
        await expect(page.get_by_role("button", name="Leave the seat")).to_have_count(0)
        await shoot("arena-victory")
        await page.reload()
        await expect(page.get_by_role("row", name="Ann")).to_be_visible()
        replay = page.get_by_role("link", name="Open the replay")
        await expect(replay).to_have_attribute("href", f"#/debug/replay/{match}")


async def test_a_spectator_needs_no_mouse_and_is_told_what_is_wrong(page, shoot):
    arena = Arena(page)
    async with server_with_pages() as http:
        await page.goto(f"{http.url}/#/match/nowhere")
        await expect(page.get_by_text("The match cannot be shown")).to_be_visible()
        await shoot("arena-unknown")
        match = await http.match("duel", start="when_ready", ready_timeout_s=600, bots=True)
        player = await http.seat(match)
        await page.goto(f"{http.url}/#/match/{match}")
        await expect(arena.state).to_have_text("Waiting for the players")
        socket = await http.socket(player)
        await socket.send_bytes(msgpack.packb({"t": "ready"}))
        await expect(arena.state).to_be_empty()

        await arena.unit(3).focus()
        await page.keyboard.press("Enter")
        selected = page.get_by_role("region", name="Selected unit")
        await expect(selected.get_by_role("meter")).to_have_attribute("aria-valuemax", "2000")
        await page.keyboard.press("Tab")
        await expect(arena.unit(4)).to_be_focused()
        await page.reload()
        await expect(arena.unit(3)).to_be_attached()
        _, held = await http.call("GET", f"/v1/matches/{match}/seats")
        (spectator,) = [seat["id"] for seat in held["seats"] if seat["unit"] is None]

        await http.call("DELETE", f"/v1/matches/{match}/seats/{spectator}")
        await expect(page.get_by_text("This seat was taken back")).to_be_visible()
        await shoot("arena-revoked")
        await page.get_by_role("button", name="Watch").click()
        await expect(page.get_by_text("This seat was taken back")).to_have_count(0)
        await expect(arena.unit(3)).to_be_attached()
