"""The explanation of a hit is the arithmetic that the simulation did."""

import json
from pathlib import Path

import pytest

from content.loading.loader import load
from content.scenarios.runner import ScenarioRun
from editor.debugger.hit_tracer import HitTracer
from editor.debugger.inspection import TreeIndex, describe_tick
from editor.debugger.trace import Trace
from editor.debugger.tree_outlines import Outlines
from net.sync.name_table import NameTable
from sim import Match
from sim.trees.definition import TreeDefinition
from support.packs import loaded_from
from support.serving import arena

GAUNTLET = """
kind: buff
id: keen
effects:
  - {type: intercept, direction: out, scale: 1 + stacks / 2, offset: 10}
  - {type: modify_stat, stat: armor_penetration, add: 20}
  - {type: modify_stat, stat: armor_penetration_percent, add: 0.2}
---
kind: buff
id: braced
effects: [{type: intercept, scale: 0.5}, {type: shield, amount: 30}]
---
kind: buff
id: fireproof
effects: [{type: immunity, tags: [magic]}]
---
kind: buff
id: undying
effects: [{type: listen, event: dying, prevents_death: true}]
---
kind: buff
id: sharpened
effects: [{type: empower_attack, bonus_damage: 2 * 10}]
---
kind: scenario
id: gauntlet
values: {base: 100}
units:
  hero: {unit: marksman, team: 1, at: [0, 0], stats: {crit_chance: 1}}
  victim: {unit: dummy, team: 2, at: [500, 0], stats: {armor: 150, magic_resist: -100}}
until_ms: 2000
steps:
  - {at_ms: 0, unit: hero, do: {type: add_buff, target: hero, buff: keen}}
  - {at_ms: 0, do: {type: add_buff, target: victim, buff: braced}}
  - at_ms: 100
    unit: hero
    do:
      type: damage
      target: victim
      school: physical
      amount: (base + 60) * (1 if it.alive else base)
  - at_ms: 200
    do: {type: damage, target: victim, school: magic, amount: "random(1, 9) + random(10, 90)"}
  - {at_ms: 250, do: {type: add_buff, target: victim, buff: fireproof}}
  - {at_ms: 300, do: {type: damage, target: victim, school: magic, amount: 5}}
  - {at_ms: 350, do: {type: add_buff, target: hero, buff: undying}}
  - {at_ms: 400, do: {type: damage, target: hero, school: pure, amount: 5000}}
  - {at_ms: 400, unit: hero, do: {type: add_buff, target: hero, buff: sharpened}}
  - {at_ms: 500, unit: hero, attack: victim}
"""


def check_arithmetic(hit):
    """Done again from the steps' operands alone."""
    first, *rest = hit["steps"]
    amount, dealt = first["amount"], first["amount"] if first.get("is_dealt") else 0
    if first.get("terms"):
        assert float(first["terms"][0]["value"]) == pytest.approx(amount, abs=1e-4)
    for step in rest:
        amount = amount * step.get("times", 1) + step.get("plus", 0)
        assert amount == pytest.approx(step["amount"], abs=1e-9), hit
        dealt = amount if step.get("is_dealt") else dealt
    change = hit["amount"] if hit["is_heal"] else hit["lost"]
    assert (dealt, max(0, amount)) == pytest.approx((hit["amount"], change), abs=1e-9), hit


def check_tick(trace, events):
    hits = [hit for hit in trace.hits if hit["tick"] == trace.match.clock.now]
    dealt = sorted((hit for hit in hits if hit["index"] >= 0), key=lambda hit: hit["index"])
    for name, is_heal in [("damage", False), ("heal", True)]:
        told = [event.as_dict() for event in events if event.name == name]
        own = [hit for hit in dealt if hit["is_heal"] == is_heal]
        assert [(hit["index"], hit["target"]["id"], hit["amount"]) for hit in own] == [
            (index, event["unit"], event["amount"]) for index, event in enumerate(told)
        ]
    for hit in hits:
        check_arithmetic(hit)
        is_attack = "attack" in hit["tags"] and "terms" not in hit["steps"][0]
        assert (hit["cause"] is None) == (is_attack or "lifesteal" in hit["tags"])


def traced(loaded, scenario):
    run, plain = ScenarioRun(loaded.pack, scenario), ScenarioRun(loaded.pack, scenario)
    trace = Trace(run.match, NameTable(loaded.pack))
    while not run.is_over():
        check_tick(trace, run.advance())
        plain.advance()
    assert run.match.digest() == plain.match.digest()
    assert run.finish().failures == []
    return list(trace.hits)


@pytest.fixture(scope="module")
def gauntlet():
    loaded = loaded_from(GAUNTLET)
    return traced(loaded, loaded.scenarios[0])


def chain(hit):
    return [(step["label"], round(step["amount"], 3)) for step in hit["steps"]]


def test_every_stage_of_a_hit_is_a_step(gauntlet):
    hit = gauntlet[0]
    assert chain(hit) == [
        ("Amount", 160),
        ("keen", 250),
        ("Penetration", 250),
        ("Armor 100", 125),
        ("braced", 62.5),
        ("braced", 32.5),
    ]
    assert (hit["amount"], hit["lost"], hit["health"]) == (62.5, 32.5, 2000)
    assert hit["cause"]["ref"] == "scenario:gauntlet/steps/2/do"
    assert hit["cause"]["origin"] == "test.yaml:38"
    keen = next(buff for buff in hit["source"]["buffs"] if buff["id"] == "keen")
    assert {"stat": "armor_penetration", "add": 20, "percent": 0} in keen["changes"]


def test_the_terms_are_those_that_were_worked_out(gauntlet):
    terms = [tuple(term.values()) for term in gauntlet[0]["steps"][0]["terms"]]
    assert terms == [
        ("(base + 60) * (1 if it.alive else base)", 0, "160"),
        ("base + 60", 1, "160"),
        ("base", 2, "100"),
        ("1 if it.alive else base", 1, "1"),
        ("it.alive", 2, "true"),
    ]


def test_each_term_stands_under_its_own_whole():
    tracer = HitTracer()
    tracer.on_formula()
    for text, depth in [("a", 2), ("-a", 1), ("b", 2), ("-b", 1), ("-a * -b", 0)]:
        tracer.on_term(text, depth, 1.0)
    assert [term["text"] for term in tracer._take_terms()] == ["-a * -b", "-a", "a", "-b", "b"]


def test_random_terms_are_drawn_once(gauntlet):
    whole, first, second = (float(term["value"]) for term in gauntlet[1]["steps"][0]["terms"])
    assert first + second == pytest.approx(whole, abs=1e-3)
    assert gauntlet[1]["steps"][1]["times"] == 1.5  # a resistance below zero


def test_a_blow_that_is_stopped_says_by_what(gauntlet):
    assert (gauntlet[2]["stopped_by"], gauntlet[2]["amount"]) == ("fireproof", 0)


def test_a_death_that_is_prevented(gauntlet):
    assert chain(gauntlet[3]) == [("Amount", 5000), ("Overkill", 580), ("Death prevented", 579)]


def test_a_shot_is_explained_from_when_it_was_fired(gauntlet):
    assert chain(gauntlet[4])[:3] == [
        ("Attack damage", 60),
        ("Critical strike", 105),
        ("sharpened", 125),
    ]


def test_heals_are_explained_and_so_are_those_that_come_to_nothing():
    loaded = loaded_from("""
        kind: buff
        id: cursed
        effects: [{type: intercept, of: healing, scale: 0}]
        ---
        kind: scenario
        id: mending
        units:
          hero: {unit: dummy, team: 1, health: 1900, stats: {lifesteal: 0.25}}
          foe: {unit: dummy, team: 2, at: [500, 0]}
        steps:
          - {at_ms: 0, unit: hero, do: {type: damage, target: foe, school: pure, amount: 80}}
          - {at_ms: 100, do: {type: heal, target: hero, amount: 100}}
          - {at_ms: 200, do: {type: heal, target: hero, amount: 5}}
          - {at_ms: 300, do: {type: add_buff, target: foe, buff: cursed}}
          - {at_ms: 400, do: {type: heal, target: foe, amount: 5}}
    """)
    _, *heals = traced(loaded, loaded.scenarios[0])
    assert [(chain(heal), heal["stopped_by"]) for heal in heals] == [
        ([("Health that the hit took", 80), ("Lifesteal", 20)], None),
        ([("Amount", 100), ("Overheal", 80)], None),
        ([("Amount", 5), ("Overheal", 0)], "Full health"),
        ([("Amount", 5), ("cursed", 0)], "cursed"),
    ]


@pytest.mark.slow
def test_the_steps_arrive_at_the_number_dealt_in_every_scenario_of_buffs():
    loaded = load(Path(__file__).parents[1] / "scenarios" / "buffs.yaml")
    assert sum(len(traced(loaded, scenario)) for scenario in loaded.scenarios) > 30


@pytest.mark.parametrize(("level", "ticks"), [("duel", 900), ("crypt", 900)])
@pytest.mark.slow
def test_looking_changes_no_digest(level, ticks):
    match, plain = (Match(arena(), level, seed=5, bots=True) for _ in range(2))
    trace, index = Trace(match, NameTable(arena())), TreeIndex(arena())
    for tick in range(ticks):
        check_tick(trace, match.step())
        plain.step()
        if tick % 20 == 0:
            json.dumps(describe_tick(trace, index, tick // 20 % 4), allow_nan=False)
    assert len(trace.hits) > 20
    assert match.digest() == plain.digest()
    oldest = min(activity.tick for activity in trace.activity.values())
    assert oldest >= ticks - trace.history_ticks


@pytest.mark.slow
def test_every_node_of_arena_is_outlined_with_its_type_and_place():
    loaded = load("arena")
    outlines = Outlines(loaded)
    trees = [each for each in loaded.pack.definitions.values() if isinstance(each, TreeDefinition)]
    types = {}
    for tree in trees:
        pending = [outlines.of(tree.ref)]
        while pending:
            card = pending.pop()
            assert tree.nodes[card["index"]].ref == card["id"]
            assert card["place"] is not None, card["id"]
            types.setdefault(card["type"], set()).add(type(tree.nodes[card["index"]]))
            pending += card["children"]
    assert len(types) > 40
    assert all(len(classes) == 1 for classes in types.values()), types


@pytest.mark.parametrize(
    "amount",
    [
        " + ".join(["1"] * 300),
        "abs(" * 48 + "2 * 3 + 4" + ")" * 48,
        "[3, 4, 5][1 + 0] - -2",
        "distance([0, 3] * 2 + [8, 0] - [0, 0], [0, 0])",
        "max(1, 2, 3) ** 2 // 2 % 3 + (1 if 1 < 2 < 3 or not it else 0)",
    ],
    ids=["long", "deep", "list", "points", "mixed"],
)
def test_an_amount_is_the_same_in_terms(amount):
    loaded = loaded_from(f"""
        kind: scenario
        id: sum
        units: {{victim: {{unit: dummy, team: 2, at: [0, 0]}}}}
        steps:
          - {{at_ms: 0, do: {{type: damage, target: victim, school: pure, amount: "{amount}"}}}}
    """)
    (hit,) = traced(loaded, loaded.scenarios[0])
    assert hit["steps"][0]["terms"][0]["text"] == amount
