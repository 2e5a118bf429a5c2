"""The map editor's server side: the survey, what comes from Tiled, and Play."""

import json
import math
import random

import pytest

from content.bundles.bundle import load_bundle
from content.loading.loader import load
from editor.editing import requests, survey
from editor.editing.forms import forms
from editor.editing.requests import EditRefused
from sim import Command, Match
from sim.core.geometry import Point
from sim.world.polygon import Polygon
from support.editing import Tab, bare_pack_of
from support.tiled import HERO, object_layer, properties, tile_layer, tiled_pack, tmx

BOUNDS = [[-1500, -1500], [1500, 1500]]


def triangles(rolls, count, size):
    centres = [(rolls.randint(-1200, 1200), rolls.randint(-1200, 1200)) for _ in range(count)]
    return [
        [[x + rolls.randint(-size, size), y + rolls.randint(-size, size)] for _ in range(3)]
        for x, y in centres
    ]


def ask(job, model, **question):
    return job(model.model_validate_json(json.dumps(question)))


def polygon(points):
    return Polygon([Point(x, y) for x, y in points])


@pytest.fixture
def wilds(tmp_path):
    """Gives a random ground, and a match on it with one hero."""
    rolls = random.Random(5)
    ground = {
        "bounds": BOUNDS,
        "walls": triangles(rolls, 25, 300),
        "brush": triangles(rolls, 8, 700),
    }
    level = {"kind": "level", "id": "wilds", "fog": True, "map": ground}
    level["seats"] = [{"team": 1, "at": [0, 0]}]
    pack = bare_pack_of(tmp_path, {"a.json": json.dumps(level), "hero.yaml": HERO})
    (pack / "hero.yaml").write_text(HERO.replace("tags:", "stats: {move_speed: 900}, tags:"))
    match = Match(load(pack).pack, "wilds", seed=0)
    match.step([Command("join", 1)])
    return ground, match, rolls


def test_sight_and_standable_ground_are_those_of_a_match(wilds):
    ground, match, rolls = wilds
    hero = match.roster.by_id[1]
    sight = ask(survey.sight, requests.SightRequest, ground=ground, at=[hero.x, hero.y], range=1100)
    cells = ask(survey.standable, requests.StandableRequest, ground=ground, clearance=40)
    outline, free = polygon(sight["outline"]), [*map(polygon, cells["main"] + cells["cutOff"])]
    seen = 0
    for _ in range(400):
        x, y = rolls.uniform(-1300, 1300), rolls.uniform(-1300, 1300)
        patches = (each for each in sight["brush"] if polygon(each["points"]).contains(x, y))
        is_shown = outline.contains(x, y) and next(patches, {"isSeen": True})["isSeen"]
        assert is_shown == match.vision.team_sees(1, x, y)
        seen += is_shown
        # The mesh cuts corners with straight lines, so it has a little less than all free ground.
        if any(cell.contains(x, y) for cell in free):
            assert match.terrain.is_walkable(x, y, 39.8)
        else:
            assert not match.terrain.is_walkable(x, y, 60)
    assert 20 < seen < 200


def test_the_path_is_the_one_that_a_unit_walks(wilds):
    ground, match, _ = wilds
    hero, goal = match.roster.by_id[1], [-1400, 1400]
    ends = {"start": [hero.x, hero.y], "goal": goal}
    walk = ask(survey.walk, requests.WalkRequest, ground=ground, clearance=40, **ends)
    match.step([Command("move", 1, seq=1, point=goal)])
    walked = [[point.x, point.y] for point in hero.motion.points]
    assert len(walked) > 2
    assert walk["points"] == [pytest.approx(point, abs=0.1) for point in walked]
    assert walk["length"] == round(sum(map(math.dist, walked, walked[1:])))


def test_a_round_gate_closes_a_gap_and_a_flat_map_is_refused():
    ground = {
        "bounds": [[-900, -100], [900, 100]],
        "gates": [{"points": [[300, 0]], "radius": 200}],
    }
    ends = {"start": [-800, 0], "goal": [800, 0]}
    walk = ask(survey.walk, requests.WalkRequest, ground=ground, clearance=40, **ends)
    assert walk["shortBy"] > 700
    cells = ask(survey.standable, requests.StandableRequest, ground=ground, clearance=40)
    assert min(x for cell in cells["cutOff"] for x, _ in cell) > 300
    with pytest.raises(EditRefused, match="no area"):
        ask(
            survey.standable,
            requests.StandableRequest,
            ground={"bounds": [[0, 0], [9, 0]]},
            clearance=1,
        )


def test_tileds_part_of_a_level_is_given_whatever_is_wrong_with_the_rest(tmp_path):
    objects = object_layer(
        f'<object type="seat" x="20" y="20">{properties({"team": 1})}</object>',
        '<object type="region" name="vault" x="30" y="30" width="10" height="10"/>',
    )
    own = "seats: [{team: 2, at: [9, nine]}]\nregions: {pit: {at: [5, 5]}}"
    tab = Tab(tiled_pack(tmp_path, tmx(tile_layer([[1]]), objects), level=own))
    tab.edit("keep")["map"]["walls"] = [[[0, 0]]]
    facts = json.loads(json.dumps(tab.ask("map", requests.LevelRequest, level="keep")))
    imported = facts["imported"]
    assert imported["map"]["bounds"] == [[0, 0], [400, 400]]
    assert len(imported["map"]["walls"]) == 1
    assert imported["seats"] == [{"team": 1, "at": [200, 200]}]
    assert list(imported["regions"]) == ["vault"]
    assert facts["units"]["knight"] == {"radius": 50, "clearance": 40, "sight": 1100}


def test_play_takes_the_drafts_or_names_their_fault(tmp_path):
    tab = Tab(bare_pack_of(tmp_path, {"a.yaml": "kind: level\nid: yard\n", "hero.yaml": HERO}))
    tab.edit("yard")["seats"] = [{"team": 2, "at": [70, 0]}]
    played = tab.ask("play", requests.LevelRequest, level="yard")
    assert played.metadata == {"teams": [2], "leftOut": []}
    assert load_bundle(played.bundle.data).pack.levels["yard"].seats[0].at.x == 70
    tab.edit("yard")["seats"][0]["at"] = "here"
    with pytest.raises(EditRefused, match="level 'yard', in `at`, has a fault: expected a point"):
        tab.ask("play", requests.LevelRequest, level="yard")


def test_a_region_that_crosses_itself_is_warned_of_where_it_is(tmp_path):
    level = "kind: level\nid: yard\nregions: {bow: {points: [[0, 0], [90, 90], [90, 0], [0, 90]]}}"
    [problem] = Tab(bare_pack_of(tmp_path, {"a.yaml": level})).problems()
    assert problem["message"] == "region 'bow' crosses itself near [45, 45]"
    assert list(problem["path"]) == ["regions", "bow"]


def test_the_forms_tell_offsets_from_places():
    made = forms()
    attach, blink = made["nodes"]["attach"], made["nodes"]["blink"]
    shapes = {each["name"]: each["shape"] for each in attach["fields"] + blink["fields"]}
    assert shapes["offset"]["relative"]
    assert "relative" not in shapes["to"]


WRITTEN = """\
kind: level
id: yard
map:
  bounds: [[0, 0], [9000, 9000]]
  walls:
    - [[1000, 1000], [2000, 1000], [2000, 2000]]
    - [[1000, 1000], [2000, 1000], [2000, 2000]]
    - [[1000, 2000], [1001, 2000], [1002, 2000], [1003, 2000], [1004, 2000], [1005, 2000],
       [1006, 2000], [1007, 2000]]
routes:
  top: [[1000, 2000], [1001, 2000], [1002, 2000], [1003, 2000], [1004, 2000], [1005, 2000],
        [1006, 2000], [1007, 50]]
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_drawn_shapes_are_written_one_to_a_line_and_long_ones_are_wrapped(tmp_path, line_end):
    level = "kind: level\nid: yard\nmap: {bounds: [[0, 0], [9000, 9000]]}\n"
    tab = Tab(bare_pack_of(tmp_path, {"a.yaml": level.replace("\n", line_end).encode()}))
    wall = [[1000, 1000], [2000, 1000], [2000, 2000]]
    route = [[1000 + step, 2000] for step in range(8)]
    tab.edit("yard")["map"]["walls"] = [wall, wall]
    tab.edit("yard")["routes"] = {"top": route}
    tab.save()
    tab.edit("yard")["routes"]["top"][7][1] = 50
    tab.edit("yard")["map"]["walls"].append(route)
    tab.save()
    assert tab.text("a.yaml") == WRITTEN.replace("\n", line_end)
