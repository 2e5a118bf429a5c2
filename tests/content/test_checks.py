"""`tickwood check`: every fault in one run, each once, at its place."""

import json
import subprocess
import sys
import textwrap
import tracemalloc
from pathlib import Path

import pytest

from content import ContentError, check_pack, load_pack
from content.problems import MAX_ERRORS
from support.mutations import Mutant
from support.random_packs import RandomPack

MANIFEST = "{kind: pack, id: p, format: 1}\n"

GOOD = """\
kind: skill
id: ember
describe: {aim: unit, range: 600, cooldown_ms: by_rank(cooldown), cost: {mana: 40}}
values:
  cooldown: [8000, 7000, 6000]
  burn: [10, 15, 20]
  strike: [1, 2, 3]
events:
  peaked: {victim: unit}
unit_blackboard:
  heat: 0
cast:
  type: sequence
  children:
    - {type: wait, ms: 250}
    - {type: add_buff, target: target, buff: burning}
    - {type: send_event, event: peaked, payload: {victim: target}}
    - {type: damage, target: target, amount: by_rank(strike) + target.heat, school: magic}
    - {type: subtree, tree: mend, with: {share: 2}}
passive:
  type: on_event
  event: peaked
  child: {type: kill, target: event.victim}
buffs:
  burning:
    links: [marked]
    effects:
      - {type: periodic_damage, every_ms: 1000, amount: by_rank(burn) * stacks}
  marked: {duration_ms: 100}
---
kind: tree
id: mend
blackboard: {share: {type: number}}
tree: {type: heal, target: caster, amount: share}
---
kind: unit
id: mage
tags: [hero]
stats: {max_health: 500}
skills: {q: ember}
---
kind: level
id: yard
seats: [{team: 1, at: [0, 0]}]
regions: {goal: {at: [5, 5], radius: 100}}
tree: {type: wait_for_region, region: goal}
---
kind: scenario
id: burns
units:
  hero: {unit: mage, ranks: {q: 3}}
  foe: {unit: dummy, team: 2}
steps:
  - {at_ms: 0, unit: hero, cast: q, target: foe}
  - {at_ms: 10, unit: foe, attack: hero}
  - {at_ms: 900, expect: foe.health < 2000}
"""


def write(folder, **files):
    for name, text in {"pack": MANIFEST, **files}.items():
        (folder / f"{name}.yaml").write_text(textwrap.dedent(text), encoding="utf-8")
    return folder


def changed(text, old, new):
    assert text.count(old) == 1, old
    return text.replace(old, new)


def test_the_good_pack_has_no_problem(tmp_path):
    assert check_pack(write(tmp_path, a=GOOD)) == []


# What is replaced, and by what, with `^` where the error points; and a part of its message.
FAULTS = {
    "field": ("ms: 250", "^mss: 250", "`wait` has no field 'mss'; did you mean 'ms'?"),
    "field with children": ("children:", "^childern:", "did you mean 'children'?"),
    "field that declares": ("values:", "^valeus:", "did you mean 'values'?"),
    "field that holds buffs": ("buffs:", "^bufs:", "did you mean 'buffs'?"),
    "missing field": ("{type: wait, ms: 250}", "^{type: wait}", "needs the field 'ms'"),
    "node type": ("type: sequence", "type: ^sequense", "did you mean 'sequence'?"),
    "effect type": ("periodic_damage", "^periodic_damag", "did you mean 'periodic_damage'?"),
    "kind": ("kind: skill", "kind: ^skil", "did you mean 'skill'?"),
    "word": ("school: magic", "school: ^magik", "did you mean 'magic'?"),
    "aim": ("aim: unit", "aim: ^unti", "did you mean 'unit'?"),
    "stat": ("max_health:", "^max_helth:", "did you mean 'max_health'?"),
    "value's type": ("range: 600", "range: ^[1]", "expected a number, not a list of 1"),
    "expression's type": ("amount: share}", "amount: ^caster}", "'caster' is a unit"),
    "range": ("duration_ms: 100", "duration_ms: ^-1", "must be at least 0"),
    "buff": ("buff: burning", "buff: ^burnin", "unknown buff 'burnin'; did you mean 'burning'?"),
    "skill": ("q: ember", "q: ^embr", "did you mean 'ember'?"),
    "unit": ("unit: mage", "unit: ^mag", "did you mean 'mage'?"),
    "tree": ("tree: mend", "tree: ^mnd", "did you mean 'mend'?"),
    "region": ("region: goal", "region: ^gaol", "did you mean 'goal'?"),
    "region's fault": ("radius: 100", "radius: ^far", "unknown name 'far'"),
    "value": ("by_rank(burn)", "^by_rank(brun)", "did you mean 'burn'?"),
    "function": ("by_rank(cooldown)", "^byrank(cooldown)", "did you mean 'by_rank'?"),
    "attribute": ("foe.health", "^foe.helth", "did you mean 'health'?"),
    "event": ("event: peaked,", "event: ^peeked,", "did you mean 'peaked'?"),
    "event's field": ("event.victim", "^event.victm", "did you mean 'victim'?"),
    "event's declaration": ("victim: unit", "victim: ^unti", "did you mean 'unit'?"),
    "unit key's declaration": ("heat: 0", "heat: {type: ^numbr}", "did you mean 'number'?"),
    "tree key's declaration": ("type: number", "type: ^numbr", "did you mean 'number'?"),
    "unit's name": ("attack: hero", "attack: ^heor", "did you mean 'hero'?"),
    "step": ("at_ms: 0,", "at_ms: ^[],", "expected a number"),
    "rank list": (
        "by_rank(strike) + target.heat",
        '^"strike[0] + by_rank([1, 2])"',
        "has 2 entries, but the skill has 3 ranks",
    ),
    "rank": ("ranks: {q: 3}", "ranks: ^{q: 4}", "only 3 ranks"),
    "link cycle": ("[marked]", "^[marked, burning]", "cycle: burning -> burning"),
    "subtree cycle": (
        "{type: heal, target: caster, amount: share}",
        "{type: subtree, tree: ^mend}",
        "subtrees form a cycle: mend -> mend",
    ),
    "duplicate id": (
        "kind: level",
        "{kind: unit, id: a}\n---\n^{kind: unit, id: a}\n---\nkind: level",
        "duplicate unit",
    ),
    "not finite": ("every_ms: 1000", "every_ms: ^.inf", "not a finite number"),
    "long expression": ("foe.health < 2000", "^" + "1 + " * 500 + "1 > 0", "the limit is 2,000"),
    "unsafe expression": ("foe.health < 2000", "^__import__('os')", "unknown function"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_one_fault_gives_one_error_at_its_place_and_nothing_else(tmp_path, name):
    old, new, message = FAULTS[name]
    text = changed(GOOD, old, new)
    before = text.partition("^")[0].split("\n")
    [problem] = check_pack(write(tmp_path, a=text.replace("^", "")))
    assert message in problem.message
    place = f"{tmp_path / 'a.yaml'}:{len(before)}:{len(before[-1]) + 1}"
    assert str(problem).startswith(f"{place}: error: ")


def test_no_fault_hides_another(tmp_path):
    names = [
        *("field", "field that declares", "node type", "effect type"),
        *("word", "aim", "stat", "value's type", "buff", "region", "value", "attribute", "step"),
        *("event's field", "unit's name", "rank list", "link cycle", "subtree cycle", "range"),
    ]
    text = GOOD
    for name in names:
        text = changed(text, FAULTS[name][0], FAULTS[name][1].replace("^", ""))
    text = changed(text, "id: ember\ndescribe: {", "id: ember\ndescribe: {ranks: 3, ")
    names.remove("value")  # in the effect whose type is unknown
    messages = [each.message for each in check_pack(write(tmp_path, a=text))]
    assert [name for name in names if not any(FAULTS[name][2] in m for m in messages)] == []
    assert len(messages) == len(names)


VAIN = """\
kind: skill
id: idle
values: {spare: 1}
events: {never: {}}
passive:
  type: sequence
  children:
    - {type: wait_event, event: never}
    - {type: wait_until_stopped}
    - {type: log, message: late}
buffs: {unworn: {}}
---
{kind: tree, id: unrun, tree: {type: fail}}
"""
VAIN_WARNINGS = [
    (3, "value 'spare' is never used"),
    (8, "event 'never' is awaited, but never sent"),
    (10, "this node is unreachable: the one before never ends"),
    (11, "buff 'unworn' is never applied"),
    (13, "tree 'unrun' is never run"),
]


def test_what_is_unused_is_a_warning_and_the_pack_loads(tmp_path):
    problems = check_pack(write(tmp_path, a=VAIN))
    assert [(each.line, each.message) for each in problems] == VAIN_WARNINGS
    assert {each.severity for each in problems} == {"warning"}
    assert "idle" in load_pack(tmp_path).skills


def test_warnings_come_in_the_same_run_as_errors(tmp_path):
    problems = check_pack(write(tmp_path, a=VAIN + "---\n{kind: unit, id: u, radius: wide}"))
    assert [(each.line, each.message) for each in problems[:-1]] == VAIN_WARNINGS
    assert problems[-1].severity == "error"


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text.replace("  type: sequence", "\ttype: sequence").encode(),
        lambda text: text.replace("{aim: unit", "{aim: [unit").encode(),
        lambda text: text.replace("id: ember", "id: ember # é").encode("latin-1"),
        lambda text: text.replace("kind: skill\n", "").encode(),
    ],
)
def test_an_unreadable_file_neither_hides_nor_causes_faults_in_others(tmp_path, spoil):
    skill, rest = GOOD.split("---\n", 1)
    user = """
        kind: buff
        id: echo
        links: [burning, nowhere]
        effects: [{type: listen, event: peaked, test: event.victim.heat > 0}]
        """
    write(tmp_path, b=rest, c=user, d="{kind: unit, id: u, buffs: [echo], raduis: 3}")
    (tmp_path / "a.yaml").write_bytes(spoil(skill))
    problems = check_pack(tmp_path)
    assert [Path(each.file).name for each in problems] == ["a.yaml", "c.yaml", "d.yaml"]
    assert "unknown buff 'nowhere'" in problems[1].message


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        ("{kind: pack, id: p, format: 1, extends: arena", "bad syntax"),
        ("{kind: pack, id: p, format: 1, extends: ../gone}", "there is no file or folder"),
        ("{kind: pack, id: p, format: 1, extends: .}", "in a circle"),
        ("{kind: pack, id: p, format: 1, extend: arena}", "did you mean 'extends'?"),
        ("{kind: pack, id: p, format: 1, extends: [arena]}", "expected text"),
        ("{kind: pack, id: p, format: 1, extends: arena, resources: [heat]}", "a mapping"),
    ],
)
def test_a_fault_in_the_manifest_does_not_make_everything_unknown(tmp_path, manifest, message):
    unit = "{kind: unit, id: u, skills: {q: reaver_q}, stats: {max_heat: 1}, radius: -1}"
    own, in_manifest = check_pack(write(tmp_path, pack=manifest, a=unit))
    assert "at least 0" in own.message
    assert message in in_manifest.message


def test_a_newer_format_is_refused_by_name_and_nothing_else_is_said(tmp_path):
    write(tmp_path, pack="{kind: pack, id: future, format: 2}", a="{kind: hologram, id: h}")
    [problem] = check_pack(tmp_path)
    assert "pack 'future' has format 2, and this release reads up to format 1" in problem.message


def test_names_that_differ_only_in_how_accents_are_stored(tmp_path):
    text = "{kind: buff, id: Zo\u00eb}\n---\n{kind: unit, id: u, buffs: [Zoe\u0308]}"
    assert "accents are stored" in check_pack(write(tmp_path, a=text))[-1].message


def test_a_flood_of_errors_is_cut_off(tmp_path):
    problems = check_pack(write(tmp_path, a=f"{{kind: unit, id: u, buffs: [{'x, ' * 50_000}]}}"))
    assert len(problems) == MAX_ERRORS + 1
    assert "stopped here" in problems[-1].message


def test_stats_are_limited(tmp_path):
    stats = {f"stat_{number}": 0 for number in range(300)}
    manifest = json.dumps({"kind": "pack", "id": "p", "format": 1, "stats": stats})
    [problem] = check_pack(
        write(tmp_path, pack=manifest, a="{kind: unit, id: u, stats: {stat_9: 1}}")
    )
    assert "at most 256 stats" in problem.message


def trees(bodies):
    documents = [{"kind": "tree", "id": f"t{n}", "tree": body} for n, body in enumerate(bodies)]
    return "\n---\n".join(map(json.dumps, documents))


def runs(*numbers):
    return {"type": "sequence", "children": [{"type": "subtree", "tree": f"t{n}"} for n in numbers]}


LEAF = {"type": "log", "message": "x"}
LONG = {"type": "condition", "test": "1 + " * 490 + "1 > 0"}
SUBTREE_BOMBS = {
    "wide": ([LEAF, *(runs(*[n] * 120) for n in range(8))], "more than 10,000 nodes"),
    "deep": ([LEAF, *(runs(n) for n in range(150))], "deeper than the limit of 100"),
    "many": ([LEAF, runs(*[0] * 90), runs(*[1] * 50), *[runs(2)] * 300], "to the pack"),
    "long": ([LONG, runs(*[0] * 90), runs(*[1] * 50), *[runs(2)] * 9], "to the pack"),
    "cycles": ([runs(*range(n + 1, 30), 0) for n in range(30)], "form a cycle"),
}


@pytest.mark.parametrize("name", SUBTREE_BOMBS)
@pytest.mark.slow
def test_subtrees_are_refused_before_they_are_expanded(tmp_path, name):
    bodies, cause = SUBTREE_BOMBS[name]
    write(tmp_path, a=trees(bodies))
    tracemalloc.start()
    try:
        [error] = [each for each in check_pack(tmp_path) if each.severity == "error"]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert cause in error.message
    assert peak < 30e6


def test_the_deepest_tree_that_is_allowed_loads(tmp_path):
    def timelines(inner, count):
        for _ in range(count):
            clips = [{"at_ms": 0, "node": inner}]
            inner = {"type": "timeline", "length_ms": 1, "tracks": [{"clips": clips}]}
        return inner

    leaf = {"type": "wait", "ms": "abs(" * 45 + "1" + ")" * 45}
    bodies = [timelines({"type": "subtree", "tree": f"t{n}"}, 9) for n in range(9)]
    load_pack(write(tmp_path, a=trees([timelines(leaf, 9), *bodies])))
    with pytest.raises(ContentError, match="deeper than the limit of 100"):
        load_pack(write(tmp_path, a=trees([timelines(leaf, 10), *bodies])))


@pytest.mark.slow
def test_the_command_exits_with_1_for_errors_and_0_for_warnings(tmp_path):
    def check(text):
        command = [sys.executable, "-m", "ops", "check", write(tmp_path, a=text)]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.stderr == ""
        return done.returncode, done.stdout.splitlines()

    code, lines = check(VAIN)
    assert (code, lines[-1]) == (0, "0 errors, 5 warnings")
    code, lines = check('{kind: unit, id: u, "\\e[2J": 1}')
    assert (code, lines[-1]) == (1, "1 error, 0 warnings")
    assert lines[0].startswith(f"{tmp_path / 'a.yaml'}:1:21: error: a unit has no field '\\x1b[2J'")


@pytest.mark.slow
def test_no_slip_in_the_built_in_pack_gives_a_traceback():
    mutants = [Mutant(seed) for seed in range(30)]
    for mutant in mutants:
        if mutant.loaded is not None:
            mutant.play(ticks=30)
    assert 0 < sum(mutant.loaded is None for mutant in mutants) < len(mutants)


@pytest.mark.slow
def test_what_passes_the_check_does_not_crash_a_run():
    assert sum(RandomPack(seed).play() for seed in range(150)) > 75
