"""Forms, exports, sheets, maps, formations and practice matches."""

import base64
import json
import os

import pytest

from content.bundles.bundle import bundle_of, load_bundle
from content.loading.loader import load
from content.nodes.base import EFFECTS, NODES
from editor.editing import requests
from editor.editing.forms import forms
from editor.editing.requests import EditRefused
from sim import Command, Match
from support.editing import BARE_MANIFEST, Tab, bare_pack_of, bytes_in, copy_of_arena, pack_of

SKILL = """\
kind: skill
id: jab
describe: {aim: unit, range: reach}
values: {reach: 500, hurt: [10, 20]}  # tuned
cast: {type: damage, target: target, amount: by_rank(hurt)}
"""


@pytest.fixture
def tab(tmp_path):
    return Tab(bare_pack_of(tmp_path, {"a.yaml": SKILL}))


def test_every_scheme_has_a_form_whose_fields_have_a_widget():
    made = json.loads(json.dumps(forms()))
    assert (len(made["nodes"]), len(made["effects"])) == (len(NODES), len(EFFECTS))
    shapes = {
        (form["name"], field["name"]): field["shape"]
        for group in ("documents", "nodes", "effects", "parts")
        for form in made[group].values()
        for field in form["fields"]
    }
    assert [name for name, shape in shapes.items() if shape["widget"] == "any"] == []
    assert shapes["sequence", "children"]["item"]["widget"] == "node"
    assert shapes["buff", "links"]["item"] == {"widget": "name", "refers": "buff"}
    assert shapes["subtree", "tree"] == {"widget": "name", "refers": "tree"}
    assert shapes["skill", "client"] == {"widget": "node", "tree": True, "client": True}
    assert shapes[shapes["teleport", "landing_config"]["form"], "points"]["item"]["height"]


def test_a_new_document_of_any_kind_has_no_error(tab):
    for kind, form in forms()["documents"].items():
        if kind != "pack":
            tab.add({**form["template"], "id": kind}, "new.yaml")
    assert [each for each in tab.problems() if each["severity"] == "error"] == []


def test_a_new_node_lacks_only_what_cannot_be_guessed(tab):
    templates = [form["template"] for form in forms()["nodes"].values()]
    tab.edit("jab")["cast"] = {"type": "parallel", "children": templates}
    effects = [form["template"] for form in forms()["effects"].values()]
    tab.edit("jab")["buffs"] = {"b": {"effects": effects}}
    messages = [each["message"] for each in tab.problems() if each["severity"] == "error"]
    assert messages
    assert [m for m in messages if " needs " not in m] == []


@pytest.mark.parametrize("target", ["server", "client"])
def test_an_export_of_the_drafts_is_what_a_build_gives_after_the_save(tab, target):
    tab.edit("jab")["describe"]["name"] = "Jab"
    tab.add({"kind": "unit", "id": "ox", "skills": {"q": "jab"}}, "0/ox.yaml")
    exported = tab.ask("bundle", requests.BundleRequest, target=target)
    assert exported != bundle_of(load(tab.pack), target == "client").data
    tab.save()
    assert exported == bundle_of(load(tab.pack), target == "client").data


def preview(tab, data, name="in.csv"):
    return tab.ask(
        "preview", requests.PreviewRequest, name=name, base64=base64.b64encode(data).decode()
    )


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_a_sheet_goes_out_with_the_drafts_and_comes_back_as_a_preview(tab, format):
    before = bytes_in(tab.pack)
    tab.edit("jab")["values"]["hurt"] = [10, 25]
    sheet = tab.ask("sheet", requests.SheetRequest, format=format)
    answer = preview(tab, sheet, f"in.{format}")
    assert answer["changes"] == answer["problems"] == []
    tab.reload()
    answer = preview(tab, sheet, f"in.{format}")
    assert answer["changes"] == []
    assert "jab's 'hurt'" in answer["problems"][0]["message"]
    (change,) = preview(tab, b"id,key,1,2\njab,hurt,10,25\n")["changes"]
    assert (change["document"], change["path"]) == ("jab", ("values", "hurt"))
    assert (change["before"], change["after"]) == ([10, 20], [10, 25])
    assert bytes_in(tab.pack) == before


def test_a_sheet_with_a_fault_changes_nothing_and_its_name_opens_no_file(tab, tmp_path):
    answer = preview(tab, b"id,key,1\njab,reach,7\njab,raech,8\n")
    assert answer["changes"] == []
    assert "cell B3" in answer["problems"][0]["message"]
    (tmp_path / "other.csv").write_text("id,key,1\njab,reach,7\n")
    answer = preview(tab, b"", str(tmp_path / "other.csv"))
    assert [each["message"] for each in answer["problems"]] == ["the file is empty"]


def test_a_sheet_that_would_break_the_pack_is_refused_by_cell(tab):
    answer = preview(tab, b"id,key,1\njab,reach,-5\n")
    assert answer["changes"] == []
    assert "cell C2 of in.csv" in answer["problems"][0]["message"]


YARD = """\
kind: level
id: yard
map:
  bounds: [[900, 900], [-900, -900]]
  walls: [[[60, -50], [160, -50], [160, 50], [60, 50]]]
regions: {pit: {at: [5, 5], radius: 9}, odd: {radius: 1}}
tree: {type: nonsense}
"""


def test_a_formation_fills_round_walls_and_never_drops_a_point(tmp_path):
    tab = Tab(bare_pack_of(tmp_path, {"a.yaml": YARD}))

    def filled(points, count, facing_deg=0, level="yard"):
        given = {"points": points, "count": count, "facing_deg": facing_deg}
        return tab.ask("formation", requests.FormationRequest, level=level, to=[0, 0], **given)

    assert filled([{"X": 0}], 3, level=None)["points"] == [{"X": 0}, [100, 0], [100, 100]]
    assert filled([{"X": 0}], 3)["points"] == [{"X": 0}, [100, 100], [0, 100]]
    assert filled([[0, 0]], 2, facing_deg=90)["points"] == [[0, 0], [100, 0]]
    assert [each["walkable"] for each in filled([[100, 0], [0, 0]], 1)["placed"]] == [False, True]
    with pytest.raises(EditRefused, match="point 2: expected a point"):
        filled([[0, 0], "here"], 3)


def cast_in_practice(tab, skill):
    """Gives the match, and the events of the second after the cast."""
    practice = tab.ask("practice", requests.PracticeRequest, skill=skill)
    facts = practice.metadata
    match = Match(load_bundle(practice.bundle.data).pack, practice.level, seed=0)
    match.step([Command("join", 1)])
    target = facts["target"] if facts["aim"] == "unit" else None
    point = facts["at"] if facts["aim"] in ("point", "direction") else None
    order = Command("cast", 1, seq=1, slot=facts["slot"], target=target, point=point)
    if facts["slot"] == "passive":
        order = Command("attack", 1, seq=1, target=facts["target"])
    events = [each for orders in [[order], *[[]] * 30] for each in match.step(orders)]
    assert [each.as_dict() for each in events if each.kind.name in ("rejected", "fault")] == []
    return match, match.roster.by_id[facts["target"]]


@pytest.mark.parametrize(
    "describe",
    [
        {"range": "by_rank(hurt) * 15"},
        {"cost": {"mana": 900, "rage": 50, "gold": 5}},
        {"targets": {"side": "allies", "with_tags": ["pet"], "without_tags": ["hero"]}},
    ],
)
def test_a_skill_without_a_hero_gets_a_stand_in_who_can_cast_it_at_once(tmp_path, describe):
    manifest = f"{BARE_MANIFEST}resources: {{rage: {{starts_full: false}}}}\n"
    taken = "kind: level\nid: practice\n---\nkind: scenario\nid: broken\nsteps: 5\n"
    tab = Tab(pack_of(tmp_path, {"pack.yaml": manifest, "a.yaml": SKILL, "b.yaml": taken}))
    before = bytes_in(tab.pack)
    tab.edit("jab")["describe"] |= describe
    tab.edit("jab")["values"]["hurt"] = [11, 22]
    _, dummy = cast_in_practice(tab, "jab")
    assert dummy.health in (2000 - 11, 1000 - 11)
    assert bytes_in(tab.pack) == before


def test_a_skill_with_a_fault_is_not_tried(tab):
    tab.edit("jab")["cast"]["amount"] = "hrut"
    message = "skill 'jab', in `amount`, has a fault: unknown name 'hrut'"
    with pytest.raises(EditRefused, match=message):
        tab.ask("practice", requests.PracticeRequest, skill="jab")


@pytest.mark.slow
def test_arenas_skills_are_tried_on_their_own_heroes(tmp_path):
    tab = Tab(copy_of_arena(tmp_path))
    match, dummy = cast_in_practice(tab, "reaver_q")
    assert match.seats[0].hero.definition.id == "reaver"
    assert dummy.health < 2000
    if os.environ.get("TICKWOOD_TEST_EVERY_SKILL"):
        for each in tab.disk["documents"]:
            if each["kind"] == "skill":
                cast_in_practice(tab, each["id"])
