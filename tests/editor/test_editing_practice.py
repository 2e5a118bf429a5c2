"""A skill or a level is tried in spite of errors elsewhere, but not of errors in what it needs."""

import pytest

from content.bundles.bundle import load_bundle
from editor.editing import requests
from editor.editing.requests import EditRefused
from support.editing import Tab, bare_pack_of

FILES = {
    "monk.yaml": """
kind: unit
id: monk
tags: [hero]
stats: {max_health: 700}
skills: {q: jab, w: kick}
bot: {type: subtree, tree: wander}
""",
    "jab.yaml": """
kind: skill
id: jab
describe: {aim: unit}
cast: {type: add_buff, target: target, buff: sore}
""",
    "kick.yaml": """
kind: skill
id: kick
values: {hurt: 5}
cast: {type: damage, target: caster, amount: 1}
buffs:
  sore: {effects: [{type: periodic_damage, every_ms: 100, amount: hurt}]}
  proud: {duration_ms: 9}
""",
    "wander.yaml": "kind: tree\nid: wander\ntree: {type: wait, ms: 8}\n",
    "pit.yaml": "kind: level\nid: pit\nunits: {pest: {unit: rat, team: 2, at: [0, 0]}}\n",
    "rat.yaml": "kind: unit\nid: rat\nstats: {max_health: 30}\n",
    "yard.yaml": "kind: level\nid: yard\nseats: [{team: 1, at: [0, 0], hero: monk}]\n",
}


def tab_with(tmp_path, file, old, new):
    assert old in FILES[file]
    return Tab(bare_pack_of(tmp_path, {**FILES, file: FILES[file].replace(old, new)}))


def try_jab(*change):
    return tab_with(*change).ask("practice", requests.PracticeRequest, skill="jab")


def play_yard(*change):
    return tab_with(*change).ask("play", requests.LevelRequest, level="yard")


@pytest.mark.parametrize(
    ("file", "old", "new", "left_out"),
    [
        ("kick.yaml", "amount: 1", "amount: oops", ["skill kick"]),
        ("kick.yaml", "duration_ms: 9", "duration_ms: oops", ["buff proud"]),
        ("monk.yaml", "w: kick", "w: oops", ["unit monk"]),
        ("wander.yaml", "ms: 8", "ms: oops", ["tree wander", "unit monk"]),
        ("yard.yaml", "hero: monk", "hero: oops", ["level yard"]),
        ("yard.yaml", "}]", "}", ["yard.yaml"]),
    ],
)
def test_a_broken_part_that_is_not_needed_is_left_out(tmp_path, file, old, new, left_out):
    practice = try_jab(tmp_path, file, old, new)
    assert practice.metadata["leftOut"] == left_out
    (seat,) = load_bundle(practice.bundle.data).pack.levels[practice.level].seats
    assert seat.hero.id == "monk"


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (
            "kick.yaml",
            "amount: hurt",
            "amount: oops",
            "buff 'sore', in `amount`, has a fault: unknown name",
        ),
        ("kick.yaml", "{hurt: 5}", "{hurt: 5", r"unknown buff 'sore'.*for errors: kick\.yaml"),
        ("monk.yaml", "700", "oops", "unit 'monk', in `max_health`, has a fault"),
    ],
)
def test_an_error_in_what_the_skill_needs_is_named(tmp_path, file, old, new, message):
    with pytest.raises(EditRefused, match=message):
        try_jab(tmp_path, file, old, new)


@pytest.mark.parametrize(
    ("file", "old", "new", "left_out"),
    [
        ("rat.yaml", "30", "oops", ["unit rat"]),
        ("pit.yaml", "unit: rat", "unit: oops", ["level pit"]),
        ("pit.yaml", "}}", "}", ["pit.yaml"]),
        ("kick.yaml", "duration_ms: 9", "duration_ms: oops", ["buff proud"]),
    ],
)
def test_a_level_plays_without_a_broken_part_that_it_does_not_name(
    tmp_path, file, old, new, left_out
):
    played = play_yard(tmp_path, file, old, new)
    assert played.metadata == {"teams": [1], "leftOut": left_out}
    (seat,) = load_bundle(played.bundle.data).pack.levels["yard"].seats
    assert seat.hero.id == "monk"


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("monk.yaml", "700", "oops", "unit 'monk', in `max_health`, has a fault"),
        ("kick.yaml", "amount: 1", "amount: oops", "skill 'kick', in `amount`, has a fault"),
    ],
)
def test_an_error_in_what_the_level_names_prevents_play(tmp_path, file, old, new, message):
    with pytest.raises(EditRefused, match=message):
        play_yard(tmp_path, file, old, new)
