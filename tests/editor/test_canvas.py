"""Gestures on the canvas, and what they leave in the files."""

import json
import shutil
from pathlib import Path

import pytest
from playwright.async_api import expect

from support.canvas import (
    card,
    choose,
    drag,
    expect_row,
    ground,
    inspector,
    middle_of,
    notice,
    palette,
    port,
    title,
    tool,
)
from support.editing import EditorProcess, bytes_in, copy_of_arena, pack_of
from support.pack_pages import ALONE, button, expect_problems, field, read, save, visit

PLUGIN = Path(__file__).parents[2] / "examples" / "plugin"
STEPS = "/cast/children"

EMBER = """\
kind: skill
id: ember
describe: {name: <b>Ember</b>, aim: unit}
values: {pause_ms: 250}
cast:
  type: sequence
  children:
    - {type: wait, ms: pause_ms} # the windup
    - {type: log, message: <i>hot</i>}
    - type: succeeder
      child: {type: add_buff, target: target, buff: burning}
buffs:
  burning:
    links: [scarred]
    effects:
      - {type: slow, percent: 0.5}
  scarred: {duration_ms: 1000}
"""

FROST = """\
kind: skill
id: frost
cast:
  type: sequence
  children:
    - {type: log, message: cold}
"""

COMBO = """\
kind: scenario
id: combo
tree:
  type: timeline
  length_ms: 1000
  tracks:
    - name: <b>arm</b>
      clips:
        - {at_ms: 67, node: {type: log, message: swing}}
        - {at_tick: 12, length_ticks: 6, node: {type: wait_until_stopped}}
until_ms: 900
"""

OVERLAPS = """() => {
    const cards = [...document.querySelectorAll('.react-flow__node, .react-flow__panel')];
    const view = document.querySelector('.canvas-board').getBoundingClientRect();
    const meet = (a, b) =>
        a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    return cards.filter((card) => {
        const box = card.getBoundingClientRect();
        return box.left < view.left || box.right > view.right || box.bottom > view.bottom ||
            cards.some((other) => other !== card && meet(box, other.getBoundingClientRect()));
    }).map((card) => card.dataset.id ?? card.className);
}"""


def own_pack(tmp_path):
    return pack_of(tmp_path, {"pack.yaml": ALONE, "ember.yaml": EMBER, "frost.yaml": FROST})


async def undo(page):
    await button(page, "Undo").click()


@pytest.mark.slow
async def test_heroes_open_readable_and_unchanged(page, shoot, tmp_path):
    pack = copy_of_arena(tmp_path)
    before = bytes_in(pack)
    with EditorProcess(pack) as editor:
        for skill, name in (
            ("reaver_passive", "Open Wounds"),
            ("berserker_r", "Too Angry to Fall"),
            ("duelist_q", "Three Steps"),
            ("reaver_e", "Haul In"),
            ("reaver_q", "Sweep"),
        ):
            await visit(page, editor, f"/skill/{skill}")
            await expect(title(page, "/")).to_have_text(name)
            assert await page.evaluate(OVERLAPS) == [], skill
            await shoot(f"canvas-{skill}")
        await expect(card(page, f"{STEPS}/1/tree/children/0")).to_contain_text("collided")
        await expect(card(page, "/client")).to_contain_text("skill_cast")
        await title(page, f"{STEPS}/1").click()
        await expect(field(page, "follow")).to_have_value("caster")
        await expect(port(page, f"{STEPS}/1", "on_hit")).to_be_visible()
        await field(page, "follow").hover()
        await shoot("canvas-inspector")
        await tool(page, "Arrange").click()

        await visit(page, editor, "/skill/duelist_q")
        await button(page.locator(".canvas-board"), "duelist_cut").click()
        await expect(card(page, "/tree")).to_contain_text("spawn_collider")
        await button(card(page, "far/duelist_tossed"), "duelist_q").click()
        await expect(field(page, "id")).to_have_value("duelist_tossed")
        await expect(button(page, "No changes")).to_be_visible()
        await expect(button(page, "Undo")).to_be_disabled()
    assert bytes_in(pack) == before


@pytest.mark.slow
async def test_order_connections_and_faults(page, shoot, tmp_path):
    pack = own_pack(tmp_path)
    with EditorProcess(pack) as editor:
        await visit(page, editor, "/skill/ember")
        await expect(title(page, "/")).to_have_text("<b>Ember</b>")
        await expect_row(page, STEPS, ["pause_ms", "<i>hot</i>", "succeeder"])

        x, y = await middle_of(title(page, f"{STEPS}/1"))
        await drag(page, title(page, f"{STEPS}/0"), (x + 50, y + 10), release=False)
        await expect(card(page, f"{STEPS}/0").locator(".graph-order")).to_have_text("2")
        await page.mouse.up()
        await expect_row(page, STEPS, ["hot", "pause_ms", "succeeder"])
        await save(page)
        lines = EMBER.splitlines()
        lines[7:9] = lines[8], lines[7]
        assert (pack / "ember.yaml").read_text().splitlines() == lines

        for start, end, reason in (
            (port(page, f"{STEPS}/2", "child"), "/cast", "cannot run below itself"),
            (port(page, "/cast", "children"), "/buffs/burning/effects/0", "takes a node"),
            (port(page, "entry/client", "client"), "/cast", "acts on the game"),
            (port(page, "/buffs/scarred", "links"), "/buffs/burning", "cannot form a cycle"),
        ):
            await drag(page, start, title(page, end))
            await expect(notice(page)).to_contain_text(reason)
        await shoot("canvas-refused")
        await expect(button(page, "No changes")).to_be_visible()

        # The child that gives way is kept, and one undo takes back the whole gesture.
        await drag(page, port(page, f"{STEPS}/2", "child"), title(page, f"{STEPS}/0"))
        await expect(card(page, "/editor/loose/0")).to_contain_text("add_buff")
        await expect(card(page, f"{STEPS}/1/child")).to_contain_text("hot")
        await undo(page)
        await expect(button(page, "No changes")).to_be_visible()
        await button(page, "Redo").click()
        await save(page)
        assert read(pack, "ember.yaml")["editor"]["loose"][0]["buff"] == "burning"
        await page.reload()
        await drag(page, port(page, "/editor/loose/0", "input"), title(page, "/cast"))
        await expect(card(page, "/editor/loose/0")).to_have_count(0)

        await title(page, f"{STEPS}/0").click()
        await field(page, "ms").fill("puase_ms")
        await expect(
            card(page, f"{STEPS}/0").get_by_text("did you mean 'pause_ms'")
        ).to_be_visible()
        await field(page, "ms").fill("100")
        await expect(card(page, f"{STEPS}/0").get_by_label("error")).to_have_count(0)
        await page.keyboard.press("Backspace")  # the text's, and not the card's
        await expect(card(page, f"{STEPS}/0")).to_contain_text("ms10")

        await button(page, "Close the inspector").click()
        link = await page.get_by_label("burning links to scarred").bounding_box()
        await page.mouse.click(link["x"] + link["width"] / 2, link["y"] + link["height"] / 2)
        await page.keyboard.press("Delete")
        await save(page)
    saved = read(pack, "ember.yaml")
    assert [each["type"] for each in saved["cast"]["children"]] == ["wait", "succeeder", "add_buff"]
    assert "editor" not in saved
    assert "links" not in saved["buffs"]["burning"]


@pytest.mark.slow
async def test_copies_groups_and_notes(page, shoot, tmp_path):
    pack = own_pack(tmp_path)
    with EditorProcess(pack) as editor:
        await visit(page, editor, "/skill/ember")
        first, second = [await card(page, f"{STEPS}/{at}").bounding_box() for at in (0, 1)]
        corner = second["x"] + second["width"] + 6, second["y"] + second["height"] + 8
        await page.keyboard.down("Shift")
        await drag(page, (first["x"] - 14, first["y"] - 14), corner)
        await page.keyboard.up("Shift")
        await page.keyboard.press("Control+g")
        await field(page, "name").fill("<u>Windup</u>")
        await page.keyboard.press("Enter")
        await drag(page, page.locator(".canvas-frame").get_by_text("<u>Windup</u>"), by=(-30, 0))

        await page.mouse.click(*await ground(page, 0.3, 0.85), button="right")
        await page.keyboard.type("note")
        await page.keyboard.press("Enter")
        await page.get_by_label("The note's text").fill("Too <b>slow</b>?\nAsk around.")
        await expect(card(page, "/editor/notes/0")).to_contain_text("Too <b>slow</b>?")
        await shoot("canvas-groups")
        await save(page)
        saved = read(pack, "ember.yaml")
        marks = [each.get("editor") for each in saved["cast"]["children"]]
        assert marks[0] == marks[1] != marks[2]
        assert marks[0]["group"] == "<u>Windup</u>"
        assert marks[0]["shift"][0] < 0
        assert saved["editor"]["notes"][0]["text"] == "Too <b>slow</b>?\nAsk around."

        await title(page, f"{STEPS}/1").click(button="right")
        await expect(page.locator(".react-flow__node.selected")).to_have_count(1)
        await shoot("canvas-menu")
        await page.get_by_role("menuitem", name="Duplicate").click()
        await expect_row(page, STEPS, ["pause_ms", "hot", "hot", "succeeder"])
        await page.keyboard.press("Control+x")
        await expect_row(page, STEPS, ["pause_ms", "hot", "succeeder"])
        await button(page, "Close the inspector").wait_for(state="detached")
        await title(page, f"{STEPS}/0").click()
        for id in ("/buffs/scarred", "/buffs/burning"):
            await title(page, id).click(modifiers=["Control"])
        await page.keyboard.press("Control+c")

        await visit(page, editor, "/skill/frost")
        await expect(title(page, "/")).to_have_text("frost")
        await tool(page, "Paste cards").click()
        await expect(notice(page)).to_contain_text("pause_ms")
        await tool(page, "Arrange").click()
        await drag(page, port(page, "/cast", "children"), title(page, "/editor/loose/0"))
        await expect_problems(page, "1 warning")  # nothing applies the pasted buff yet
        await save(page)
    frost = read(pack, "frost.yaml")
    assert {"type": "wait", "ms": "pause_ms"} in frost["cast"]["children"]
    assert frost["values"] == {"pause_ms": 250}
    assert frost["buffs"]["burning_2"]["links"] == ["scarred_2"]
    assert read(pack, "ember.yaml") == saved


@pytest.mark.slow
async def test_clips_snap_to_ticks(page, shoot, tmp_path):
    pack = pack_of(tmp_path, {"pack.yaml": ALONE, "combo.yaml": COMBO})
    with EditorProcess(pack) as editor:
        await visit(page, editor, "/scenario/combo/tree")
        swing = page.get_by_role("slider", name="Clip of log")
        hold = page.get_by_role("slider", name="Clip of wait_until_stopped")
        await expect(swing).to_have_attribute("aria-valuenow", "3")
        await button(page, "Close the inspector").click()
        await button(card(page, "/tree"), "Track").click()
        tick = (await hold.bounding_box())["width"] / 6
        await drag(page, swing, by=(5.3 * tick, 0))
        await expect(swing).to_have_attribute("aria-valuenow", "8")
        await drag(page, hold.locator("i"), by=(2.8 * tick, 0))
        second_track = await middle_of(port(page, "/tree", "a new clip on track 2"))
        await drag(page, hold, ((await middle_of(hold))[0] - 2 * tick, second_track[1]))
        await drag(page, page.get_by_role("slider", name="The timeline's end"), by=(-3 * tick, 0))
        await port(page, "/tree", "a new clip on track 2").click()
        await choose(page, "fail")
        await page.get_by_role("slider", name="Clip of fail").press("ArrowRight")
        await expect_problems(page, "No problems")
        await shoot("canvas-timeline")
        await save(page)
    timeline = read(pack, "combo.yaml")["tree"]
    assert timeline["length_ms"] == 900
    assert [track["clips"] for track in timeline["tracks"]] == [
        [{"at_ms": 266, "node": {"type": "log", "message": "swing"}}],
        [
            {"at_tick": 10, "length_ticks": 9, "node": {"type": "wait_until_stopped"}},
            {"at_ms": 33, "node": {"type": "fail"}},
        ],
    ]


@pytest.mark.slow
async def test_plug_ins_keys_and_inherited_documents(page, shoot, tmp_path):
    site = tmp_path / "site"
    shutil.copytree(PLUGIN / "tickwood_storm", site / "tickwood_storm")
    info = site / "storm-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: storm\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[tickwood.plugins]\nstorm = tickwood_storm\n")
    pack = pack_of(tmp_path, {"frost.yaml": FROST})
    with EditorProcess(pack, PYTHONPATH=str(site)) as editor:
        await visit(page, editor, "/skill/reaver_r")
        await drag(page, title(page, f"{STEPS}/0"), title(page, f"{STEPS}/2"))
        await title(page, f"{STEPS}/0").click()
        await page.keyboard.press("Delete")
        await expect(field(page, "ms")).not_to_be_editable()
        await expect(tool(page, "Delete selection")).to_be_disabled()
        await expect(button(page, "No changes")).to_be_visible()
        await shoot("canvas-inherited")

        await visit(page, editor, "/skill/frost")
        await expect(title(page, "/")).to_have_text("frost")
        await card(page, "/cast").press("Enter")
        await button(inspector(page), "Add to children").press("Enter")
        await page.keyboard.type("thunder")
        await page.keyboard.press("Enter")
        await expect_row(page, STEPS, ["cold", "thunderstorm"])
        await card(page, f"{STEPS}/1").focus()
        for _ in range(8):
            await page.keyboard.press("Shift+ArrowLeft")
        await expect_row(page, STEPS, ["thunderstorm", "cold"])

        await page.keyboard.press("Escape")
        await button(palette(page), "crescendo effect").click()
        await expect(card(page, "/editor/loose_effects/0")).to_contain_text("crescendo")
        await button(palette(page), "modify_stat effect").click()
        await button(page, "Pick stat").click()
        await page.get_by_role("option", name="armor", exact=True).click()
        await expect(card(page, "/editor/loose_effects/1")).to_contain_text("armor")


@pytest.mark.slow
async def test_a_large_canvas_follows_typing_and_dragging(page, tmp_path):
    row = {"type": "sequence", "children": [{"type": "fail"}] * 20}
    tree = {"type": "selector", "children": [{"type": "log", "message": "a"}, *[row] * 8]}
    text = json.dumps({"kind": "tree", "id": "large", "tree": tree})
    pack = pack_of(tmp_path, {"pack.yaml": ALONE, "large.json": text})
    with EditorProcess(pack) as editor:
        await visit(page, editor, "/tree/large/tree/children/0")
        await field(page, "message").fill("typed")
        await expect(card(page, "/tree/children/0")).to_contain_text("typed")
        await expect(card(page, "/tree/children/8")).to_have_count(0)  # out of view, so not drawn

        await visit(page, editor, "/tree/large/tree")
        await drag(page, title(page, "/tree"), by=(0, 60), release=False)
        await expect(page.locator(".canvas-outline")).to_be_attached()
        await page.mouse.up()
        await save(page)
    saved = read(pack, "large.json")["tree"]
    assert saved["editor"]["shift"][1] > 0
    assert saved["children"] == [{"type": "log", "message": "typed"}, *[row] * 8]
