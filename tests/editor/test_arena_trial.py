"""From a skill's canvas to its damage on a dummy."""

import re

import pytest
from playwright.async_api import expect

from support.arena_view import Arena
from support.editing import EditorProcess, bare_pack_of, pack_of
from support.serving import http_to, until

SKILLS = """
kind: skill
id: zap
describe: {name: "<b>Zap</b>", text: Hurts one unit., aim: unit, range: 500}
cast: {type: damage, target: target, amount: 77, school: pure}
---
kind: skill
id: draw
describe: {aim: unit, charge_ms: 400}
cast:
  type: sequence
  children:
    - {type: wait_event, event: released}
    - {type: damage, target: target, amount: "50 if event.held_ms >= 200 else 5", school: pure}
---
kind: skill
id: line
describe: {aim: vector, range: 600, max_length: 200}
cast:
  type: spawn_projectile
  from: aim
  toward: aim_end
  range: distance(aim, aim_end)
  speed: 3000
  on_hit: {type: damage, target: target, amount: 80, school: pure}
"""

OGRE = """
kind: unit
id: ogre
stats: {max_health: 900, attack_damage: 40, attack_speed: 4, attack_range: 600}
skills: {q: smash, w: roar}
blackboard: {foes: []}
ai:
  type: sequence
  children:
    - {type: find_units, key: foes, radius: 900}
    - {type: attack, target: "foes[0]"}
---
kind: skill
id: smash
describe: {name: Smash, aim: unit, range: 500}
cast:
  type: sequence
  children:
    - {type: wait, ms: 700}
    - {type: log, message: {expression: 'text("it has ", target.health)'}}
    - {type: damage, target: target, amount: 77, school: pure}
    - {type: damage, target: target, amount: 1 / (caster.level - 1)}
---
kind: skill
id: roar
cast: {type: damage, target: caster, amount: hrut}
"""


@pytest.mark.slow
async def test_a_trial_shows_faults_counts_the_skill_alone_and_ignores_others_errors(
    page, shoot, tmp_path
):
    arena = Arena(page)
    await page.set_viewport_size({"width": 1280, "height": 800})
    with EditorProcess(bare_pack_of(tmp_path, {"ogre.yaml": OGRE})) as editor:
        await page.goto(f"{editor.url}/#/pack/skill/smash")
        await page.get_by_role("button", name="Try it").click()
        dialog = page.get_by_role("dialog")
        await expect(dialog).to_contain_text("without the broken parts of skill roar.")
        await expect(page.get_by_role("log", name="Log lines")).to_contain_text("it has 2000")
        await expect(page.get_by_label("Faults")).to_contain_text(
            re.compile(r"ogre.yaml:\d+: .*zero")
        )
        await page.mouse.click(*await arena.pixel(2), button="right")
        await expect(dialog).to_contain_text(re.compile(r"Not counted: \d+ from attacks"))
        await expect(page.get_by_label("Damage dealt")).to_have_text("77")
        await shoot("arena-try-it-faults")


@pytest.mark.slow
async def test_a_skill_is_tried_cast_again_and_debugged(page, shoot, tmp_path):
    arena = Arena(page)
    dealt = page.get_by_label("Damage dealt")
    with EditorProcess(pack_of(tmp_path, {"zap.yaml": SKILLS})) as editor:
        async with http_to(editor.url) as http:

            async def running():
                return len((await http.call("GET", "/v1/matches?state=running"))[1]["matches"])

            await page.goto(f"{editor.url}/#/pack/skill/zap")
            await page.get_by_role("button", name="Try it").click()
            await expect(dealt).to_have_text("77")
            await expect(arena.log).to_contain_text(
                "takes 77 pure damage from Designer's <b>Zap</b>"
            )
            await page.get_by_role("button", name="Cast again").click()
            await expect(dealt).to_have_text("154")
            await page.mouse.move(*await arena.pixel(3))
            await page.keyboard.press("q")
            await expect(dealt).to_have_text("231")
            await page.get_by_role("button", name="Back to the canvas").click()
            await expect(page.get_by_role("dialog")).to_have_count(0)

            async def has_ended():
                return await running() == 0

            await until(has_ended)
            for address, name in [("debug", "Replays"), ("", "Ended matches")]:
                await page.goto(f"{editor.url}/#/{address}")
                await expect(page.get_by_label(name)).to_contain_text("It was stopped")

            # This one has a cooldown, so casting it again takes a new match.
            await page.goto(f"{editor.url}/#/pack/skill/reaver_q")
            await expect(page.get_by_text("Sweep").first).to_be_visible()
            await page.get_by_role("button", name="Try it").click()
            await expect(page.locator("[data-damage]").first).to_be_attached()
            await shoot("arena-try-it")
            async with page.expect_websocket():
                await page.get_by_role("button", name="Cast again").click()
            hit = arena.log.locator("[data-event=damage] > span").first
            tick = await hit.text_content()
            await page.get_by_role("button", name="Open in the debugger").click()
            await expect(page).to_have_url(re.compile(f"#/debug/replay/\\w+/{tick}/1$"))
            await expect(page.locator(f"main [data-damage='{tick}:0']")).to_be_visible(
                timeout=60_000
            )
            await shoot("arena-try-it-debugger")
            await page.go_back()
            await expect(page.get_by_role("button", name="Try it")).to_be_visible()


@pytest.mark.slow
async def test_a_held_skill_and_a_vector_are_tried(page, tmp_path):
    with EditorProcess(pack_of(tmp_path, {"zap.yaml": SKILLS})) as editor:
        for skill, damage in [("draw", "50"), ("line", "80")]:
            await page.goto(f"{editor.url}/#/pack/skill/{skill}")
            await page.get_by_role("button", name="Try it").click()
            await expect(page.get_by_label("Damage dealt")).to_have_text(damage)
            await page.get_by_role("button", name="Back to the canvas").click()
