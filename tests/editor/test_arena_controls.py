"""Playing a pack's own game in the arena view: its slots, orders, items and keys."""

import math
import re
from pathlib import Path

import pytest
from playwright.async_api import expect

from support.arena_view import Arena, arrives, server_with_pages
from support.packs import loaded_from
from support.serving import until

GAME = """
kind: pack
id: mine
format: 1
extends: arena
slots: [bow, line, whistle]
innate_slots: [bow, line, whistle]
states: {frozen_solid: {blocks: [move]}}
---
kind: skill
id: long_draw
describe: {name: Long Draw, aim: unit, charge_ms: 1500}
cast:
  type: sequence
  children:
    - {type: wait_event, event: released}
    - {type: damage, target: target, amount: "50 if event.held_ms >= 300 else 5", school: pure}
---
kind: skill
id: fire_line
describe: {name: Fire Line, aim: vector, range: 600, max_length: 500}
cast:
  type: spawn_projectile
  from: aim
  toward: aim_end
  range: distance(aim, aim_end)
  speed: 3000
  on_hit: {type: damage, target: target, amount: 80, school: pure}
---
kind: skill
id: chill
describe: {name: Chill, aim: unit, cooldown_ms: 60000}
cast: {type: add_buff, target: target, buff: iced}
---
kind: buff
id: iced
effects: [{type: bind_state, state: frozen_solid}]
---
kind: skill
id: call_wolf
describe: {name: Whistle}
cast: {type: summon, unit: wolf, at: "[0, 250]", controllable: true}
---
kind: unit
id: wolf
describe: {name: Wolf}
stats: {max_health: 300, move_speed: 900}
skills: {q: chill}
---
kind: unit
id: ranger
describe: {name: Ranger}
tags: [hero]
stats: {max_health: 500, move_speed: 400, attack_damage: 11, attack_speed: 2, attack_range: 9000}
skills: {w: chill, bow: long_draw, line: fire_line, whistle: call_wolf}
---
kind: buff
id: twig
describe: {name: "<b>Twig</b>", text: A part of better things.}
item: {max_held: 5, stack: 5}
---
kind: buff
id: wand
describe: {name: Wand, text: Freezes an enemy.}
item: {components: [twig, twig], active: chill}
---
kind: level
id: glade
describe: {name: Glade, controls: wasd}
map: {bounds: [[-20000, -20000], [20000, 20000]]}
heroes: [ranger]
seats: [{team: 1, at: [0, 0]}]
units: {post: {unit: dummy, team: 2, at: [400, 0]}}
blackboard:
  omen: {default: "<i>Rain</i>", sync: all, result: true, label: "<b>Omen</b>"}
unit_blackboard:
  gems: {default: 3, sync: owner, result: true, label: Gems}
tree:
  type: on_event
  event: hero_spawned
  child: {type: give_item, target: event.unit, item: twig, count: 2}
---
kind: level
id: market
describe: {name: Market}
heroes: [ranger]
seats: [{team: 1, at: [0, 0]}]
units: {post: {unit: dummy, team: 2, at: [400, 0]}}
progression: {starting_gold: 1000}
shop: {items: {twig: 100, wand: 500}}
"""
POST = 2
MANUAL = Path(__file__).parents[2] / "docs" / "designers" / "arena-view.md"

HIDE_TAB = """() => {
  Object.defineProperty(document, "hidden", { value: true, configurable: true });
  document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  delete document.hidden;
}"""


@pytest.fixture(scope="module")
def game():
    return loaded_from(GAME)


async def start(page, http, level):
    """Play a level of the game, and return the page's driver, the match's id and its units."""
    arena = Arena(page)
    await page.set_viewport_size({"width": 1280, "height": 800})
    await page.goto(http.url)
    match = await arena.play(level, "Ranger")
    return arena, match, http.lobby.rooms[match].match.roster.by_id


@pytest.mark.slow
async def test_keys_steer_until_they_come_up_or_the_page_is_left(page, shoot, game):
    async with server_with_pages(game) as http:
        arena, match, units = await start(page, http, "Glade")
        hero = units[1]

        async def goes(x, y):
            """Wait until the hero moves with these signs, for some ticks on end."""

            async def does():
                clock, before = hero.match.clock, (hero.x, hero.y)
                tick = clock.now
                await until(lambda: clock.now > tick + 3)
                moved = [round(hero.x - before[0]), round(hero.y - before[1])]
                return [(part > 0) - (part < 0) for part in moved] == [x, y]

            await until(does)

        await expect(arena.skill("w").locator("kbd")).to_have_text("RMB")
        await expect(arena.skill("bow").locator("kbd")).to_have_text("SPACE")
        await expect(page.get_by_label("Level keys")).to_have_text("<b>Omen</b><i>Rain</i>")
        await expect(page.get_by_label("Hero keys")).to_have_text("Gems3")
        await expect(
            arena.hero.get_by_label("<b>Twig</b> \N{MULTIPLICATION SIGN}2")
        ).to_be_visible()
        await http.call("POST", f"/v1/matches/{match}/keys", {"keys": {"omen": "Sun"}})
        await expect(page.get_by_label("Level keys")).to_contain_text("Sun")
        await shoot("arena-wasd")

        await page.keyboard.down("w")
        await page.keyboard.down("ArrowLeft")
        await goes(-1, 1)
        await page.keyboard.up("w")
        await goes(-1, 0)
        await page.keyboard.up("ArrowLeft")
        await goes(0, 0)
        # On a French keyboard the key in A's place types a Q.
        await page.dispatch_event(".stage-field", "keydown", {"code": "KeyA", "key": "q"})
        await goes(-1, 0)
        await page.evaluate("dispatchEvent(new Event('blur'))")
        await goes(0, 0)
        await page.keyboard.down("s")
        await goes(0, -1)
        await page.evaluate(HIDE_TAB)
        await goes(0, 0)
        await page.keyboard.up("s")

        await page.get_by_role("button", name="Click to move").click()
        await page.reload()
        await expect(arena.skill("w").locator("kbd")).to_have_text("W")
        await expect(arena.skill("bow").locator("kbd")).to_have_text("Q")

        await http.call("DELETE", f"/v1/matches/{match}")
        await expect(page.get_by_label("Result keys")).to_have_text("<b>Omen</b>Sun")
        await expect(page.get_by_role("columnheader", name="Gems")).to_be_visible()
        await shoot("arena-result-keys")


@pytest.mark.slow
async def test_a_steered_hero_attacks_holds_and_draws_a_line(page, shoot, game):
    async with server_with_pages(game) as http:
        arena, _, units = await start(page, http, "Glade")
        await page.keyboard.press("h")
        await expect(page.get_by_role("row", name="Cast at the pointer")).to_contain_text(
            "RMB, SPACE"
        )
        await shoot("arena-help")
        await page.keyboard.press("h")
        await page.keyboard.press("l")
        post = await arena.pixel(POST)
        await page.mouse.move(*post)

        await page.keyboard.down("Space")
        await expect(arena.hero.get_by_label("Held for")).to_have_text(
            re.compile(r"0\.[7-9]|^[1-9]")
        )
        await shoot("arena-charge")
        assert units[POST].health == 2000
        await page.keyboard.up("Space")
        await expect(arena.log).to_contain_text("takes 50 pure damage")

        await page.mouse.move(post[0], post[1] + 90)
        await page.keyboard.down("q")
        await page.mouse.move(post[0], post[1] - 90)
        await shoot("arena-vector")
        await page.keyboard.up("q")
        await expect(arena.log).to_contain_text("takes 80 pure damage")

        # The right button casts while the left is down, and the hero walks between its attacks.
        await page.mouse.move(*post)
        await page.mouse.down()
        await page.mouse.down(button="right")
        await page.mouse.up(button="right")
        await expect(arena.unit(POST)).to_have_accessible_name(re.compile("frozen solid"))
        await page.keyboard.down("w")
        await until(lambda: units[1].y > 50)
        health, y = units[POST].health, units[1].y
        await until(lambda: units[POST].health < health - 15 and units[1].y > y + 100)
        await shoot("arena-state")


@pytest.mark.slow
async def test_a_summon_is_selected_and_given_orders(page, shoot, game):
    async with server_with_pages(game) as http:
        arena, match, units = await start(page, http, "Market")
        await arena.skill("whistle").get_by_role("button").click()
        await expect(page.get_by_role("button", name="Command Wolf")).to_be_visible()
        wolf = max(units)
        await page.mouse.click(*await arena.pixel(wolf))
        bar = page.get_by_role("region", name="Your summon")
        await expect(bar.get_by_role("button", name="Q: Chill")).to_be_visible()
        await page.mouse.click(*await arena.pixel(1, right=-300), button="right")
        await arrives(http, match, wolf, (-300, 0))
        await page.mouse.move(*await arena.pixel(POST))
        await page.keyboard.press("q")
        await expect(bar.locator("[data-slot=q]")).to_have_attribute("data-state", "cooling")
        await shoot("arena-summon")
        assert math.hypot(units[1].x, units[1].y) == 0
        await page.keyboard.press("t")
        await expect(arena.skill("w")).to_have_attribute("data-state", "ready")


async def test_items_are_combined_used_and_sold(page, shoot, game):
    async with server_with_pages(game) as http:
        arena, _, _ = await start(page, http, "Market")
        await page.keyboard.press("p")
        wand = page.get_by_role("button", name="Buy Wand")
        await page.get_by_role("button", name="Buy <b>Twig</b>").click()
        await expect(wand.locator("b")).to_have_text("400")
        await expect(wand.locator("[data-held=true]")).to_have_count(1)
        await shoot("arena-recipe")
        await wand.click()
        await expect(wand).to_be_disabled()
        await expect(arena.hero.get_by_label("Twig")).to_have_count(0)
        await page.keyboard.press("Escape")

        await page.mouse.move(*await arena.pixel(POST))
        await page.keyboard.press("1")
        await expect(arena.skill("item:wand")).to_have_attribute("data-state", "cooling")
        await page.keyboard.press("p")
        await page.get_by_role("button", name="Sell Wand").click()
        await expect(arena.hero.get_by_label("Shop")).to_contain_text("850")
        await expect(arena.skill("item:wand")).to_have_count(0)


@pytest.mark.slow
async def test_the_manuals_level_lets_a_player_choose_a_hero(page, shoot):
    [level] = re.findall(r"```yaml\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.S)
    arena = Arena(page)
    async with server_with_pages(loaded_from(level)) as http:
        await page.set_viewport_size({"width": 1280, "height": 800})
        await page.goto(http.url)
        match = await arena.play("The Ford", "Reaver")
        sweep = arena.hero.get_by_role("button", name="Q: Sweep")
        await expect(sweep).to_be_visible()
        await shoot("arena-pad")
        await page.keyboard.down("w")
        await expect(arena.hero.locator(".arena-portrait")).to_contain_text("Marksman")
        await expect(sweep).to_have_count(0)
        await expect(page.get_by_label("Announcements")).to_contain_text("Choose your hero")
        # The key is still down, so the new hero walks on, off the pad.
        units = http.lobby.rooms[match].match.roster.by_id
        await until(lambda: units[1].y > 750)
        await page.keyboard.up("w")
        await page.keyboard.press("v")
        await expect(sweep).to_be_visible()
        await expect(arena.unit(1)).to_have_accessible_name(re.compile("Reaver"))
