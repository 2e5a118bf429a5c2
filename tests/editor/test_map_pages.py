"""The map editor, in a browser."""

import re

import pytest
from playwright.async_api import expect

from content.loading.loader import load
from sim import Match
from support.canvas import card, inspector
from support.editing import EditorProcess, pack_of
from support.map_pages import MapMouse, panel, toolbar
from support.pack_pages import (
    ALONE,
    button,
    expect_problems,
    field,
    pick,
    read,
    save,
    show_tab,
    visit,
)
from support.tiled import object_layer, properties, tile_layer, tmx

UNITS = """\
kind: unit
id: knight
tags: [hero]
stats: {max_health: 900, move_speed: 330}
skills: {q: shout}
---
kind: skill
id: shout
cast: {type: blink, target: caster, to: [0, 0]}
---
kind: unit
id: tower
radius: 90
stats: {max_health: 3000}
"""
GRUNT = """\
kind: unit
id: grunt
stats: {max_health: 300, move_speed: 300}
ai: {type: move_along, route: route("lane")}
"""

DRAWN = """\
kind: level
id: pass
map:
  bounds: [[-2000, -1400], [2000, 1400]]
  walls:
    - [[-1200, 400], [-400, 400], [-400, 600], [-1200, 600]]
    - [[1200, 400], [400, 400], [400, 600], [1200, 600]]
    - [[-1100, -400], [-500, -500], [-800, -1000]]
    - [[1100, -400], [500, -500], [800, -1000]]
  brush:
    - [[-1000, 700], [-600, 700], [-600, 1000], [-1000, 1000]]
    - [[1000, 700], [600, 700], [600, 1000], [1000, 1000]]
  paint:
    - {look: water, points: [[-200, -1400], [200, -1400], [200, 1400], [-200, 1400]]}
seats:
  - {team: 1, at: [-1800, -300]}
  - {team: 2, at: [1800, -300]}
units:
  blue_tower: {unit: tower, team: 1, at: [-1400, 200]}
  red_tower: {unit: tower, team: 2, at: [1400, 200]}
routes:
  lane: [[-1400, -100], [0, 100], [1400, -100]]
tree:
  type: sequence
  children:
    - type: spawn_wave
      team: 1
      at: route("lane")[0]
      units: [grunt]
      toward: route("lane")[1]
    - type: poison_circle
      center: [0, 0]
      radius: 1900
      phases:
        - {radius: 600, damage: 20, shrink_ms: 60000, center: [0, -600]}
"""


async def open_map(page, editor, address):
    await page.set_viewport_size({"width": 1280, "height": 800})
    await visit(page, editor, address)
    await show_tab(page, "Map")
    return await MapMouse(page).calibrate()


@pytest.mark.slow
async def test_a_two_sided_level_is_made_with_the_mouse_saved_and_played(page, shoot, tmp_path):
    pack = pack_of(tmp_path, {"pack.yaml": ALONE, "units.yaml": UNITS, "grunt.yaml": GRUNT})
    await page.set_viewport_size({"width": 1280, "height": 800})
    with EditorProcess(pack) as editor:
        await visit(page, editor)
        await button(page, "New").click()
        await page.get_by_role("radio", name="level").check()
        await page.get_by_label("Id", exact=True).fill("pass")
        await button(page, "Create").click()
        mouse = await MapMouse(page).calibrate()
        await field(page, "Snap").select_option("100 cm")
        await mouse.use("Bounds")
        await mouse.drag([-2010, -1390], [1990, 1420])

        await page.get_by_label("As I draw").check()
        await mouse.use("Wall")
        await mouse.drag([-1210, 390], [-420, 610])
        await mouse.click([-1100, -400], [-500, -500], [-800, -1000])
        await shoot("map-drawing")
        await mouse.click([-1100, -400])
        await mouse.use("Brush")
        await mouse.drag([-1000, 700], [-600, 1000])
        # The river is its own mirror image, and so is drawn once.
        await mouse.use("Paint")
        await mouse.drag([-200, -1400], [200, 1400])
        await page.get_by_label("As I draw").uncheck()

        await mouse.use("Seat")
        await mouse.click([-1800, -300])
        await mouse.use("Unit")
        await field(page, "Kind").select_option("tower")
        await mouse.click([-1400, 200])
        await shoot("map-unit")
        await mouse.use("Select")
        await mouse.drag([-1900, -350], [-1300, 300], holding="Shift")
        await button(toolbar(page), "Mirror").click()

        await mouse.use("Route")
        await mouse.click([-1400, -100], [0, 100])
        await mouse.double_click([1400, -100])
        await button(page, "Rename the route").click()
        await page.get_by_label("New name").fill("lane")
        await button(page.get_by_role("dialog"), "Rename").click()
        await expect(panel(page).get_by_role("heading", name="route lane")).to_be_visible()

        await button(page, "Close the inspector").click()
        await button(page, "Add a node").click()
        await page.get_by_role("option", name="spawn_wave").click()
        await mouse.hover([-1390, -110])
        await shoot("map-picking")
        await mouse.click([-1390, -110])
        await button(page, "Raise team").click()
        await pick(page, "Add to units", "grunt")
        await button(page, "Pick toward on the map").click()
        await mouse.click([0, 100])
        await expect(field(page, "toward")).to_have_value('route("lane")[1]')
        await shoot("map-wave")

        await button(page, "Close the inspector").click()
        await button(page, "Add a node").click()
        await page.get_by_role("option", name="poison_circle").click()
        await mouse.drag([0, 0], [1900, 0])
        await mouse.drag([200, 0], [600, 0])
        phase = panel(page).get_by_role("group", name="phases 1")
        await phase.get_by_role("button").first.click()
        await field(phase, "shrink_ms").fill("60000")
        await field(phase, "damage").fill("20")
        await button(phase, "Pick center on the map").click()
        await mouse.click([0, -600])
        await expect_problems(page, "No problems")
        await shoot("map-circle")

        # The level plays before it is saved.
        await button(page, "Play").click()
        match = page.get_by_role("dialog", name="Playing pass")
        await expect(match.get_by_role("button", name="Shout")).to_be_visible()
        await expect(match).to_contain_text("The circle is shrinking")
        await shoot("map-play")
        [listed] = (await (await page.request.get(f"{editor.url}/v1/matches")).json())["matches"]
        assert listed["level"] == "pass"
        assert not (pack / "levels").exists()
        await button(page, "Back to the map").click()

        await save(page)
        await button(page, "Close the inspector").click()
        await shoot("map")
        assert (pack / "levels/pass.yaml").read_text() == DRAWN
        await button(page, "Play").click()
        await expect(match.get_by_role("button", name="Shout")).to_be_visible()
        await field(page, "Side").select_option("Watch")
        await expect(match.get_by_role("button", name="Shout")).to_have_count(0)
        await button(page, "Open in the debugger").click()
        await expect(page.get_by_role("slider", name="Tick")).to_be_visible()

    played = Match(load(pack).pack, "pass", seed=0, bots=True)
    events = [event.as_dict() for _ in range(330) for event in played.step([])]
    assert {event["amount"] for event in events if event["event"] == "damage"} == {20}
    [grunt] = [unit for unit in played.roster.units if unit.definition.id == "grunt"]
    assert (grunt.x, grunt.y) == pytest.approx((1400, -100), abs=50)


@pytest.mark.slow
async def test_the_first_level_of_the_docs_has_a_wave_that_walks(page, shoot, tmp_path):
    pack = pack_of(tmp_path)
    with EditorProcess(pack) as editor:
        await visit(page, editor)
        await button(page, "New").click()
        await page.get_by_role("radio", name="level").check()
        await button(page, "Create").click()
        mouse = await MapMouse(page).calibrate()
        await page.get_by_label("As I draw").check()
        await mouse.use("Seat")
        await mouse.click([-1000, -1500])
        await mouse.use("Route")
        await mouse.click([-1500, 1000])
        await mouse.double_click([-500, 1000])
        await button(page, "Close the inspector").click()
        await button(page, "Add a node").click()
        await page.get_by_role("option", name="spawn_wave").click()
        await mouse.click([-1500, 1000])
        await button(page, "Raise team").click()
        await pick(page, "Add to units", "melee_minion")
        await pick(page, "Add to with", "lane")
        await field(page, "with lane").fill("route_1")
        await field(page, "with lane").press("Enter")
        await expect_problems(page, "No problems")
        await shoot("map-first-level")
        await save(page)

    played = Match(load(pack).pack, "new_level", seed=0)
    for _ in range(200):
        played.step([])
    [minion] = played.roster.units
    assert (minion.team, minion.x) == (1, pytest.approx(-500, abs=50))


YARD = """\
kind: level
id: yard
fog: true
map:
  bounds: [[-1500, -1000], [1500, 1000]]
  walls:
    - [[-400, 250], [400, 250], [400, 350], [-400, 350]]  # the screen
    - [[900, -1000], [1000, -1000], [1000, -200], [900, -200]]
    - [[900, 200], [1000, 200], [1000, 1000], [900, 1000]]
  brush:
    - [[-300, -700], [100, -700], [100, -400], [-300, -400]]  # nettles
regions:
  well: {at: [-800, -100], radius: 150}
tree:
  type: sequence
  children:
    - type: teleport
      units: players()
      to: [0, 200]
      facing_deg: 90
      landing_config:
        type: formation
        points: [{X: -300, Z: 40}, [0, 0]]
    - {type: teleport, units: players(), to: "players()[0]", landing_config: {type: formation}}
    - {type: wait_for_region, region: well}
"""

WALK = """\
kind: level
id: walk
map: {bounds: [[-1500, -1000], [1500, 1000]]}
units:
  guard: {unit: knight, team: 1, at: [-1200, 0]}
routes:
  round: [[-500, 600], [500, 600]]
tree: {type: move_along, unit: guard, route: route("round")}
"""
STROLL = """\
kind: scenario
id: stroll
level: walk
units:
  hero: {unit: knight, team: 1, at: [0, 0]}
steps:
  - {at_ms: 0, unit: hero, move: [100, 0]}
"""
LAWN = """\
kind: level
id: lawn
map:
  bounds: [[-1500, -1000], [1500, 1000]]
  walls:
    - [[-200, 400], [200, 400], [200, 600], [-200, 600]]  # the hedge
seats:
  - {team: 1, at: [-1200, 0]}
"""


@pytest.fixture(scope="module")
def yard_editor(tmp_path_factory):
    """One editor for several tests, each of which has a level of its own."""
    objects = object_layer(
        f'<object type="seat" x="5" y="5">{properties({"team": 1, "hero": "knight"})}</object>',
        '<object type="region" name="vault" x="25" y="25" width="9" height="9"/>',
    )
    files = {f"{id}.yaml": YARD.replace("id: yard", f"id: {id}") for id in ("yard", "gated", "pad")}
    files |= {
        "walk.yaml": WALK,
        "stroll.yaml": STROLL,
        "lawn.yaml": LAWN,
        "keep.yaml": "kind: level\nid: keep\n"
        "map: {tiled: keep.tmx, tile_cm: 400, wall_layers: [Walls]}\n",
        "keep.tmx": tmx(tile_layer([[0, 0, 0, 0], [0, 1, 1, 0], [0, 1, 0, 0], [0] * 4]), objects),
    }
    pack = pack_of(
        tmp_path_factory.mktemp("maps"), {"pack.yaml": ALONE, "units.yaml": UNITS, **files}
    )
    with EditorProcess(pack) as editor:
        yield editor


@pytest.mark.slow
async def test_shapes_are_changed_in_one_history_and_a_fault_stays_in_its_place(
    page, shoot, yard_editor
):
    pack, before = yard_editor.pack, (yard_editor.pack / "yard.yaml").read_text()
    mouse = await open_map(page, yard_editor, "/level/yard")
    await mouse.drag([0, 300], [0, 500])
    await mouse.drag([400, 550], [600, 700], holding="Shift")
    await mouse.drag([100, 700], [100, 850])
    await mouse.double_click([-400, 700])
    await mouse.click([-750, -50])
    await mouse.drag([-650, -100], [-500, -100])
    await page.keyboard.press("Escape")
    await mouse.drag([-1200, -800], [200, 250], holding="Shift")
    await page.keyboard.press("Control+c")
    await page.keyboard.press("ArrowDown")
    await mouse.hover([-500, 250])
    await page.keyboard.press("Control+v")
    await mouse.click([950, 600])
    await page.keyboard.press("Delete")
    await save(page)
    level = read(pack, "yard.yaml")
    assert level["map"]["walls"][0] == [[-400, 450], [600, 450], [600, 700], [100, 850]]
    assert len(level["map"]["walls"]) == 2
    assert [each[0] for each in level["map"]["brush"]] == [[-300, -750], [-300, -200]]
    assert level["regions"] == {
        "well": {"at": [-800, -150], "radius": 300},
        "well_2": {"at": [-800, 400], "radius": 300},
    }
    saved = (pack / "yard.yaml").read_text()
    assert (saved.count("# the screen"), saved.count("# nettles")) == (1, 2)
    for _ in range(8):
        await page.keyboard.press("Control+z")
    await save(page)
    assert (pack / "yard.yaml").read_text() == before

    await mouse.click([0, 300])
    await mouse.drag([400, 350], [400, -100])
    await expect(page.get_by_role("note")).to_contain_text("this wall crosses itself here")
    await field(page, "point 1 x").fill("west")
    await expect(page.get_by_role("note")).to_contain_text("west")
    await button(page, "Play").click()
    await expect(page.get_by_role("dialog")).to_contain_text("level 'yard', in walls, has a fault")
    await button(page, "Back to the map").click()
    await page.keyboard.press("Control+z")
    await button(page, "Close the inspector").click()
    await expect(page.get_by_role("note")).to_contain_text("crosses itself")
    await shoot("map-fault")
    await save(page)
    assert read(pack, "yard.yaml")["map"]["walls"][0][2] == [400, -100]
    await panel(page).get_by_role("button", name="wall 1:").click()
    await mouse.drag([400, -100], [400, 350])
    await expect_problems(page, "No problems")
    await expect(page.get_by_role("note")).to_have_count(0)
    await save(page)


@pytest.mark.slow
async def test_the_survey_follows_a_gate_and_nodes_pick_their_places(page, shoot, yard_editor):
    mouse = await open_map(page, yard_editor, "/level/gated")
    survey = page.get_by_role("region", name="Survey")
    await mouse.use("Path")
    await mouse.click([0, 700], [1300, -600])
    await expect(survey).to_contain_text("The path is 1,863 cm long.")
    await mouse.use("Gate")
    await mouse.drag([900, -200], [1000, 200])
    await mouse.use("Path")
    await button(page, "Standable").click()
    await expect(survey).to_contain_text(re.compile(r"and ends 4\d\d cm from the goal"))
    await expect(survey).to_contain_text("cut off")
    await shoot("map-path")
    await page.get_by_label("Gates are closed").uncheck()
    await expect(survey).not_to_contain_text("cut off")
    await button(page, "Standable").click()
    await mouse.use("Sight")
    await mouse.click([200, -100])
    await expect(survey).to_have_attribute("aria-busy", "false")
    await expect(survey).to_contain_text("sees 1,100 cm far")
    await shoot("map-sight")

    # A card that is selected on the canvas is selected on the map, and the other way round.
    await show_tab(page, "Canvas")
    await card(page, "/tree/children/3").press("Enter")
    await button(page, "Pick region on the map").click()
    await expect(page.get_by_role("tab", name="Map")).to_have_attribute("aria-selected", "true")
    await mouse.drag([-800, 600], [-550, 600])
    await expect(field(page, "region")).to_have_value("region_1")
    await show_tab(page, "Canvas")
    await expect(inspector(page)).to_contain_text("wait_for_region")
    await card(page, "/tree/children/0").press("Enter")
    await show_tab(page, "Map")
    await expect(field(page, "region")).to_have_value("gate_1")

    # A node of any other document is shown on a level of the designer's choice.
    await page.goto(f"{yard_editor.editor_url}/skill/shout/cast")
    await button(page, "Pick to on the map").click()
    await page.get_by_label("Shown on").select_option("gated")
    await button(page, "Cancel").click()
    await mouse.calibrate()
    await button(page, "Pick to on the map").click()
    await mouse.click([-800, -100])
    await expect(field(page, "to")).to_have_value('region("well")')
    await shoot("map-skill")
    await page.keyboard.press("Control+z")
    await save(page)
    level = read(yard_editor.pack, "gated.yaml")
    assert level["tree"]["children"][0] == {"type": "close_gate", "region": "gate_1"}
    assert level["regions"]["region_1"] == {"at": [-800, 600], "radius": 250}


@pytest.mark.slow
async def test_a_formation_is_filled_and_never_cut(page, shoot, yard_editor):
    def points_of(index):
        teleport = read(yard_editor.pack, "pad.yaml")["tree"]["children"][index]
        return teleport["landing_config"]["points"]

    await page.set_viewport_size({"width": 1280, "height": 800})
    await visit(page, yard_editor, "/level/pad/tree/children/0/landing_config/type")
    await button(page, "Edit the formation on the map").click()
    await field(page, "Count").fill("5")
    await page.keyboard.press("Enter")
    await expect(field(page, "points 5 x")).to_be_attached()
    await button(page, "Lower the count").click()
    await save(page)
    # Facing north, the spiral's (1, 0) and (1, 1) lie in the wall.
    assert points_of(0) == [{"X": -300, "Z": 40}, [0, 0], [0, 100], [-100, 100], [-100, 0]]

    mouse = await MapMouse(page).calibrate()
    await mouse.drag([0, -100], [200, -100])
    await mouse.click([-100, 200])
    await page.keyboard.press("Shift+ArrowUp")
    await expect(panel(page)).to_contain_text("No room to stand at 3.")
    await shoot("map-formation")
    await mouse.click([-100, 100])
    await page.keyboard.press("Delete")
    await save(page)
    assert points_of(0) == [{"X": -300, "Y": -200, "Z": 40}, [0, 0], [100, 100], [-100, 0]]

    # A destination that only a match knows gets a preview, which is never written.
    await button(page, "Close the inspector").click()
    await page.goto(f"{yard_editor.editor_url}/level/pad/tree/children/1/landing_config/type")
    await button(page, "Edit the formation on the map").click()
    await mouse.calibrate()
    await mouse.drag([44, 44], [44, 244])
    await button(page, "Raise the count").click(click_count=3)
    await expect(field(page, "points 3 x")).to_be_attached()
    await shoot("map-formation-preview")
    await save(page)
    assert points_of(1) == [[0, 0], [100, 0], [-100, 0]]
    assert read(yard_editor.pack, "pad.yaml")["tree"]["children"][1]["to"] == "players()[0]"


@pytest.mark.slow
async def test_what_comes_from_tiled_is_shown_and_locked(page, shoot, yard_editor):
    await open_map(page, yard_editor, "/level/keep")
    await expect(button(page, "region vault")).to_be_visible()
    mouse = await MapMouse(page).calibrate()
    await button(page, "Hide the regions").click()
    await mouse.click([1200, 400])
    await expect(panel(page).get_by_role("heading", name="Ground")).to_be_visible()
    await button(page, "Hide the regions").click()
    await mouse.click([1200, 400])
    await expect(panel(page).get_by_role("heading", name="region vault")).to_be_visible()
    await mouse.click([600, 1000])
    await expect(panel(page)).to_contain_text("is locked")
    await mouse.drag([600, 1000], [200, 200])
    await page.keyboard.press("Delete")
    await expect(page.get_by_role("alert")).to_contain_text("Change it in Tiled")
    await expect(button(page, "No changes")).to_be_visible()
    await mouse.use("Seat")
    await mouse.click([1400, 200])
    await expect(panel(page).get_by_role("heading", name="seat 2")).to_be_visible()
    await mouse.use("Select")
    await button(page, "Close the inspector").click()
    await shoot("map-tiled")
    await save(page)
    assert read(yard_editor.pack, "keep.yaml")["seats"] == [{"team": 1, "at": [1400, 200]}]


@pytest.mark.slow
async def test_a_road_is_drawn_and_a_wall_is_duplicated_and_cut(page, yard_editor):
    mouse = await open_map(page, yard_editor, "/level/lawn")
    await mouse.use("Road")
    await mouse.click([-1000, -600], [0, -400])
    await mouse.double_click([1000, -600])
    await mouse.use("Select")
    await mouse.click([0, 500])
    await page.keyboard.press("Control+d")
    await page.keyboard.press("Control+x")
    await mouse.hover([800, 200])
    await page.keyboard.press("Control+v")
    # The bounds cannot be pasted, so they cannot be cut.
    await mouse.click([-1500, -300])
    await expect(panel(page).get_by_role("heading", name="bounds")).to_be_visible()
    await page.keyboard.press("Control+x")
    await save(page)
    assert read(yard_editor.pack, "lawn.yaml")["map"] == {
        "bounds": [[-1500, -1000], [1500, 1000]],
        "walls": [
            [[-200, 400], [200, 400], [200, 600], [-200, 600]],
            [[600, 100], [1000, 100], [1000, 300], [600, 300]],
        ],
        "paint": [
            {"look": "road", "width": 300, "points": [[-1000, -600], [0, -400], [1000, -600]]}
        ],
    }
    assert (yard_editor.pack / "lawn.yaml").read_text().count("# the hedge") == 2


@pytest.mark.slow
async def test_a_list_of_points_is_picked_and_a_scenario_picks_on_its_level(
    page, shoot, yard_editor
):
    mouse = await open_map(page, yard_editor, "/level/walk/tree")
    await button(page, "Pick route on the map").click()
    await mouse.click([-800, -200], [0, -600], [300, 100])
    await page.keyboard.press("Backspace")
    await mouse.double_click([800, -200])
    await shoot("map-points")
    await expect_problems(page, "No problems")
    await save(page)
    route = read(yard_editor.pack, "walk.yaml")["tree"]["route"]
    assert route == [[-800, -200], [0, -600], [800, -200]]
    await button(page, "Pick route on the map").click()
    await mouse.click([0, 600])
    await expect(field(page, "route")).to_have_value('route("round")')

    await page.goto(f"{yard_editor.editor_url}/scenario/stroll/steps/0/move")
    await button(page, "Pick move on the map").click()
    await button(page, "Cancel").click()
    await mouse.calibrate()
    await button(page, "Pick move on the map").click()
    await mouse.click([700, -300])
    await shoot("map-scenario")
    await page.goto(f"{yard_editor.editor_url}/scenario/stroll/units/hero/at")
    await button(page, "Pick at on the map").click()
    await button(page, "Cancel").click()
    await mouse.calibrate()
    await button(page, "Pick at on the map").click()
    await mouse.click([-300, 200])
    await expect_problems(page, "No problems")
    await save(page)
    stroll = read(yard_editor.pack, "stroll.yaml")
    assert (stroll["units"]["hero"]["at"], stroll["steps"][0]["move"]) == ([-300, 200], [700, -300])


@pytest.mark.slow
async def test_play_says_which_broken_parts_it_does_without(page, shoot, tmp_path):
    broken = GRUNT.replace("300,", "oops,")
    files = {"pack.yaml": ALONE, "units.yaml": UNITS, "grunt.yaml": broken, "lawn.yaml": LAWN}
    with EditorProcess(pack_of(tmp_path, files)) as editor:
        await open_map(page, editor, "/level/lawn")
        await button(page, "Play").click()
        match = page.get_by_role("dialog", name="Playing lawn")
        await expect(match.get_by_role("button", name="Shout")).to_be_visible()
        await expect(match).to_contain_text("without the broken parts of unit grunt.")
        await shoot("map-play-left-out")
