"""The debugger in a browser."""

import re
import subprocess

import pytest
from playwright.async_api import expect

from sim import RULES_VERSION
from support.debugging import (
    CAST_TICK,
    HIT_TICK,
    LAST_TICK,
    Q_DAMAGE,
    Q_WAIT,
    SCENARIOS,
    sweep_replay,
    with_segments_changed,
)
from support.editing import EditorProcess, pack_of
from support.pack_pages import button
from support.recording import player
from support.serving import TICKWOOD, ServerProcess, http_to, until

CURSE = """
kind: unit
id: witch
stats: {max_health: 500}
skills: {q: curse}
---
kind: skill
id: curse
describe: {name: Curse, aim: unit, range: 600}
cast: {type: add_buff, target: target, buff: cursed}
buffs:
  cursed:
    describe: {name: Cursed}
    duration_ms: 3000
    on_expired: {type: damage, target: holder, amount: 80, school: pure}
---
kind: scenario
id: late_hit
units:
  hero: {unit: witch}
  victim: {unit: dummy, team: 2, at: [500, 0]}
steps:
  - {at_ms: 0, unit: hero, cast: q, target: victim}
  - {at_ms: 3000, expect: victim.health == 0}
"""


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    return pack_of(tmp_path_factory.mktemp("debugger"), {"sums.yaml": SCENARIOS})


@pytest.fixture(scope="module")
def server(pack):
    with ServerProcess("--pack", str(pack)) as process:
        yield process


def card(page, ref):
    return page.locator(f'.react-flow__node[data-id="{ref}"]')


async def expect_statuses(page, **wanted):
    for name, status in wanted.items():
        ref = {"wait": Q_WAIT, "damage": Q_DAMAGE}[name]
        await expect(card(page, ref).locator("[data-status]")).to_have_attribute(
            "data-status", status
        )


async def expect_tick(page, tick):
    await expect(page.get_by_role("timer")).to_have_text(re.compile(f"tick {tick}$"))


async def open_file(page, server, data):
    await page.goto(f"{server.url}/#/debug")
    file = {"name": "sweep.replay", "mimeType": "application/octet-stream", "buffer": data}
    await page.get_by_label("Open a replay file").set_input_files(file)


@pytest.mark.slow
async def test_a_replay_is_scrubbed_back_to_a_hit_which_is_explained(page, shoot, server):
    await open_file(page, server, sweep_replay())
    await page.get_by_role("slider", name="Tick").fill(str(LAST_TICK))
    await expect_tick(page, LAST_TICK)
    await expect(page.get_by_role("region", name="Units")).to_contain_text("<b>Ann</b>")
    await button(page, "Sweep: cast").click()
    await expect_statuses(page, wait="idle", damage="idle")

    # Past the four pulses of the bleed that followed it.
    for tick in (265, 228, 190, 153, HIT_TICK):
        await button(page, "Previous hit").click()
        await expect_tick(page, tick)
    await expect_statuses(page, wait="success", damage="success")
    blackboard = page.get_by_role("region", name="Tree blackboard")
    await expect(blackboard).to_contain_text("heroes_cut[reaver #2, north_dummy, south_dummy]")
    await shoot("debugger-replay")

    await button(page, "Step back").click()
    await expect_tick(page, HIT_TICK - 1)
    await expect_statuses(page, wait="running", damage="idle")
    await expect(blackboard).to_contain_text("heroes_cut[]")
    await page.get_by_role("slider", name="Tick").fill(str(CAST_TICK - 1))
    await expect_statuses(page, wait="idle", damage="idle")

    await card(page, Q_DAMAGE).press("Enter")
    await button(page, "Break for any").click()
    await button(page, "Play").click()
    await expect(page.get_by_role("status")).to_contain_text("Stopped at")
    await expect_tick(page, HIT_TICK)
    await page.keyboard.press(".")
    await expect_tick(page, HIT_TICK + 1)

    await button(page, "The level").click()
    await page.locator(f'[data-damage="{HIT_TICK}:0"]').click()
    explanation = page.get_by_role("region", name="Explanation")
    await expect(explanation.get_by_role("heading", level=1)).to_have_text("83.21 physical damage")
    await expect_tick(page, HIT_TICK)
    for name in ("caster.attack_damage 64", "Amount 114", "Damage dealt 83.21"):
        await expect(explanation.get_by_role("row", name=name, exact=True)).to_be_visible()
    await expect(explanation.get_by_role("row", name="Armor 37")).to_contain_text("0.7299")
    await expect(card(page, Q_DAMAGE).locator(".graph-lit")).to_be_visible()
    node = page.get_by_role("group", name="Node")
    await expect(node).to_contain_text(re.compile(r"arena/heroes/reaver/q\.yaml:\d+"))
    await expect(node.get_by_role("link")).to_have_count(0)
    await shoot("debugger-hit")

    await button(page, "Next hit").click()
    await page.get_by_role("button", name="Bleeding to reaver #2").click()
    await expect(node).to_contain_text("periodic_damage")
    await expect(explanation.get_by_role("region", name="target's buffs")).to_contain_text("Bleed")
    await shoot("debugger-pulse")

    await expect(page).to_have_url(re.compile("/153/2$"))
    await page.reload()
    await expect_tick(page, 153)


@pytest.mark.slow
async def test_a_live_match_breaks_steps_and_goes_on_when_the_page_leaves(page, shoot, server):
    async with http_to(server.url) as http:
        match = await http.match()

        async def state():
            return (await http.call("GET", f"/v1/matches/{match}"))[1]

        async def runs():
            return (await state())["state"] == "running"

        async with player(await http.seat(match)) as client:
            await page.goto(f"{server.url}/#/debug")
            await expect(page.get_by_role("status")).to_have_text("1 passed, 1 failed")
            await shoot("debugger-start")
            await page.get_by_role("link", name=match).click()
            await button(page, "Sweep: cast").click()
            await card(page, Q_WAIT).click()
            async with page.expect_response(lambda r: Q_WAIT in (r.request.post_data or "")):
                await button(page, "Break for this unit").click()
            await client.cast("q")
            await expect(page.get_by_role("status")).to_contain_text("Stopped at")
            tick = (await client.wait_for("skill_cast"))["tick"]
            await expect_tick(page, tick)
            await expect_statuses(page, wait="running", damage="idle")
            await shoot("debugger-live")
            await button(page, "Step").click()
            await expect_tick(page, tick + 1)
            assert ((held := await state())["state"], held["tick"]) == ("paused", tick + 2)

            await card(page, Q_DAMAGE).hover()
            await button(page, "Break on damage").click()
            await button(page, "Continue").click()
            await expect_tick(page, tick + 15)
            await expect_statuses(page, wait="success", damage="success")
            await page.get_by_role("button", name="Sweep to north_dummy").click()
            await expect(page.get_by_role("row", name="Damage dealt 114")).to_be_visible()

            await page.get_by_role("link", name="Open its past").click()
            await button(page, "Previous cast").click()
            await expect_tick(page, tick)
            await until(runs)

            await page.go_back()
            await button(page, "Pause").click()
            await expect(button(page, "Continue")).to_be_visible()
            await page.goto("about:blank")
            await until(runs)

        await http.call("DELETE", f"/v1/matches/{match}")
        await page.goto(f"{server.url}/#/debug/match/{match}")
        await expect_tick(page, 0)
        await expect(page).to_have_url(re.compile(f"#/debug/replay/{match}/0/"))


@pytest.mark.slow
@pytest.mark.soak
async def test_a_failed_scenario_opens_at_its_failing_tick(page, shoot, pack):
    said = subprocess.run([*TICKWOOD, "test", pack], capture_output=True, text=True).stdout  # noqa: ASYNC221
    hint = f"`tickwood edit {re.escape(str(pack))}` and pick it under (\\w+) \\((\\S+)\\)"
    tab, address = re.search(hint, said).groups()
    with EditorProcess(pack) as editor:
        await page.goto(editor.editor_url)
        await page.get_by_role("link", name=tab, exact=True).click()
        await page.get_by_role("link", name="a_wrong_<b>sum").click()
        await expect(page).to_have_url(re.compile(re.escape(f"{editor.url}/{address}")))
        failures = page.get_by_role("list", name="Failures")
        await expect(failures).to_contain_text("victim.health is 1943")
        await expect(failures).to_contain_text("2000 - 50 is 1950")
        await expect(page.locator(".debug-bench > header")).to_contain_text("a_wrong_<b>sum")
        await expect_tick(page, 15)
        await page.get_by_role("button", name="Sweep to victim").click()
        await expect(page.get_by_role("row", name="Armor 100")).to_contain_text("57")
        await shoot("debugger-scenario")
        await page.get_by_role("link", name="Open in the editor").click()
        await expect(page).to_have_url(f"{editor.url}/#/pack/skill/reaver_q/cast/children/4")


@pytest.mark.slow
async def test_the_debugger_opens_on_a_tree_that_has_run(page, shoot, tmp_path):
    tree = page.get_by_role("region", name="Tree", exact=True)
    with ServerProcess("--pack", str(pack_of(tmp_path, {"curse.yaml": CURSE}))) as server:
        # The cast is long over, and the tree that dealt the hit is the victim's.
        await page.goto(f"{server.url}/#/debug/scenario/late_hit")
        await expect(tree.get_by_role("heading")).to_have_text("Cursed: on_expired")
        await expect(tree).to_contain_text("success on this tick")
        await shoot("debugger-late-hit")

        # A unit that the user picks stays selected, and shows the first tree that runs.
        await page.get_by_role("region", name="Units").get_by_role("button", name="hero").click()
        await expect(tree).to_contain_text("No tree is running here")
        await page.get_by_role("slider", name="Tick").fill("0")
        await expect(tree.get_by_role("heading")).to_have_text("Curse: cast")


@pytest.mark.slow
async def test_what_cannot_be_shown_is_said(page, shoot, server):
    await open_file(page, server, b"no replay at all")
    await expect(page.get_by_role("alert")).to_contain_text("it is not a Tickwood replay")
    await shoot("debugger-bad-file")

    foreign = with_segments_changed(sweep_replay(), lambda _: {"rules": RULES_VERSION + 1})
    await open_file(page, server, foreign)
    await button(page, "Next hit").click()
    await expect(page.get_by_role("region", name="Tree", exact=True)).to_contain_text(
        f"recorded under rules {RULES_VERSION + 1}"
    )
    await expect(page.locator(f'[data-damage^="{HIT_TICK}:"]')).not_to_have_count(0)
    await shoot("debugger-other-rules")
