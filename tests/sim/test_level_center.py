"""The LevelEventCenter: its pools, its queue, and levels that are aborted or restored midway."""

import random

import pytest

from sim import Command, Match
from sim.core.state import attribute_names
from sim.level.center import MAX_POOL_CAPACITY, POOL_STEP
from sim.level.event import TickEvent
from support.packs import pack_from
from support.scenario_sets import ScenarioSet, scenario, steps

# Every tick event, started over and over under random limits, by the level and by mortal units.
BUSY = """
kind: tree
id: any_event
tree:
  type: random_selector
  children:
    - {type: qte, units: players(), key: f, window_ms: "random(0, 900)", presses: 2}
    - type: gather
      units: players()
      at: [300, 0]
      radius: 200
      hold_ms: 200
      timeout_ms: 900
      teleport_stragglers: true
    - type: poison_circle
      center: [0, 0]
      radius: 600
      every_ms: 110
      phases:
        - {wait_ms: 200, shrink_ms: 300, radius: 200, damage: 100}
        - {shrink_ms: 400, radius: 0, center: [300, 0], damage: 200}
    - {type: capture_point, at: [300, 0], radius: 300, capture_ms: 700, decays: true}
    - {type: escort, unit: ward, route: [[0, 300], [-200, 300]], radius: 900}
    - {type: wait_until_dead, units: players(), need: any}
    - {type: wait_for_region, region: gate}
    - {type: dialogue, lines: [{text: One, ms: 200}, {text: Two, ms: 200}]}
    - type: countdown
      ms: 800
      child:
        type: objective
        text: Wait
        progress: len(tagged("hero"))
        goal: 9
        child: {type: checkpoint, at: [-300, 0], revive_ms: 200, fail_on_wipe: true}
    - {type: sequence, children: [{type: close_gate, region: gate}, {type: fail}]}
    - {type: sequence, children: [{type: open_gate, region: gate}, {type: fail}]}
    - type: fire_bullet
      from: [-900, 0]
      toward: [0, 0]
      team: 3
      speed: 2000
      range: 2000
      on_hit: {type: qte, units: target, key: f, window_ms: 300}
---
kind: tree
id: events_for_ever
tree:
  type: repeater
  is_infinite_loop: true
  tick_interval_ms: 500
  child:
    type: succeeder
    child:
      type: time_max
      ms: random(0, 1500)
      child:
        type: parallel
        failure: all
        children: [&any {type: subtree, tree: any_event}, *any, *any, *any]
---
kind: level
id: busy
regions: {gate: {at: [100, 0], radius: 60}}
pools: {qte: {capacity: 2, expandable: false}, gather: {capacity: 0}, countdown: {capacity: 1}}
seats: [{team: 1, at: [0, 0], hero: dummy}, {team: 2, at: [500, 0], hero: dummy}]
units: {ward: {unit: dummy, at: [-200, 300], stats: {max_health: 1000000}}}
blackboard: {busy: true}
tree:
  type: sequence
  children:
    - {type: wait, ms: 0}
    - type: succeeder
      child:
        type: condition
        test: busy
        stops: self
        child:
          type: parallel
          children:
            - {type: subtree, tree: events_for_ever}
            - {type: checkpoint, at: [0, 0], revive_ms: 500}
    - {type: open_gate, region: gate}
    - {type: despawn, target: players()}
bot: {type: subtree, tree: events_for_ever}
---
kind: level
id: idle
pools: {qte: {capacity: 1, expandable: false}}
"""

PROMPT = "{type: qte, units: a, key: f, window_ms: 1000}"


def logged(node, message):
    return f"{{type: sequence, children: [{node}, {{type: log, message: {message}}}]}}"


def countdown(ms, message):
    return logged(f"{{type: countdown, ms: {ms}}}", message)


SCENARIOS = ScenarioSet(
    scenario(
        "events_advance_in_start_order_whichever_was_reused",
        steps(
            *(f"0 a do {countdown(ms, ms)}" for ms in (100, 1000, 200)),
            *(f"300 a do {countdown(700, name)}" for name in ("x", "y", "z")),
            more="""
            expect_log: [[100, 100], [200, 200], [1000, 1000], [1000, x], [1000, y], [1000, z]]
            """,
        ),
    ),
    scenario(
        "an_event_is_free_before_its_parent_hears",
        steps(
            *("100 a press f", "200 a press f"),
            more="""
            pools: {qte: {capacity: 1, expandable: false}}
            expect_log: [[100, first], [200, second], [1200, third], [1300, success]]
            """,
        ),
        f"""{{type: sequence, children: [{logged(PROMPT, "first")}, {logged(PROMPT, "second")},
        {logged(f"{{type: inverter, child: {PROMPT}}}", "third")},
        {{type: inverter, child: {{type: time_max, ms: 100, child: {PROMPT}}}}}]}}""",
    ),
    scenario(
        "an_event_goes_back_when_its_owner_dies",
        steps(
            *(f"0 b do {PROMPT}", "100 b kill", f"100 a do {logged(PROMPT, 'reused')}"),
            "500 a press f",
            log="500, reused",
            more="pools: {qte: {capacity: 1, expandable: false}}",
        ),
    ),
    scenario(
        "an_empty_fixed_pool_fails_the_action",
        steps(log="0, failure", more="pools: {Qte: {capacity: 0, expandable: false}}"),
        PROMPT,
    ),
    scenario(
        "faulty",
        steps(log="0, failure"),
        "{type: qte, units: a, key: f, window_ms: 1 / taker}",
    ),
    scenario(
        "faulty_later",
        steps("500 a set {taker: 1}", log="500, failure"),
        "{type: objective, text: x, progress: 1 / (1 - taker), goal: 5}",
    ),
)


@pytest.mark.parametrize("id", [id for id in SCENARIOS.ids if "faulty" not in id])
def test_scenario(id):
    SCENARIOS.check(id)


@pytest.mark.parametrize("id", ["faulty", "faulty_later"])
def test_a_fault_fails_the_action_and_frees_its_event(id):
    played = SCENARIOS.play(id)
    assert played.failures == []
    assert [event["event"] for event in played.events].count("fault") == 1
    assert played.match.level_events.running == []
    assert_balanced(played.match)


def test_exhaustion_is_reported_with_its_type():
    events = SCENARIOS.play("an_empty_fixed_pool_fails_the_action").events
    assert {"event": "pool_exhausted", "tick": 0, "type": "qte"} in events


def idle_center():
    return Match(pack_from(BUSY), "idle").level_events


def test_an_instant_type_has_one_instance_and_an_unknown_one_none():
    center = idle_center()
    assert center.get_event("teleport") is center.get_event("teleport") is not None
    assert center.get_event("no_such_action") is None
    assert center.pools == {}


def test_one_match_cannot_drain_anothers_pool():
    first, second = idle_center(), idle_center()
    assert first.get_event("qte") is not None
    assert first.get_event("qte") is None
    assert second.get_event("qte") is not None


def test_a_pool_grows_in_steps_up_to_the_cap():
    center = idle_center()
    taken, capacities = [], set()
    for _ in range(MAX_POOL_CAPACITY):
        taken.append(center.get_event("gather"))
        capacities.add(center.pools["gather"].capacity)
    assert len({id(event) for event in taken if event is not None}) == MAX_POOL_CAPACITY
    assert sorted(capacities) == list(range(POOL_STEP, MAX_POOL_CAPACITY + 1, POOL_STEP))
    assert center.get_event("gather") is None


def assert_balanced(match):
    center = match.level_events
    events = center.running + [event for pool in center.pools.values() for event in pool.free]
    assert len({id(event) for event in events}) == len(events)
    for name, pool in center.pools.items():
        running = sum(event.type_name() == name for event in center.running)
        assert len(pool.free) + running == pool.capacity, name


def assert_free_events_are_blank(match):
    def state(event):
        return {name: getattr(event, name) for name in attribute_names(event)}

    for pool in match.level_events.pools.values():
        for event in pool.free:
            assert state(event) == state(type(event)(match))


def commands_of(chance):
    unit = chance.randint(1, 2)
    point = (chance.uniform(-400, 500), chance.uniform(-200, 200))
    options = [Command("press", unit, key="f"), Command("move", unit, point=point)]
    return [chance.choice(options)] if chance.random() < 0.3 else []


@pytest.mark.slow
def test_levels_aborted_at_random_ticks_leave_their_pools_balanced():
    names = set()
    for seed in range(30):
        chance = random.Random(seed)
        match = Match(pack_from(BUSY), "busy", seed=seed, bots=True)
        events = []
        for _ in range(chance.randrange(2, 150)):
            events += match.step(commands_of(chance))
            assert_balanced(match)
        events += match.step([Command("set", key="busy", value=False)])
        for _ in range(45):  # until the last bullet has landed, and its prompt is over
            events += match.step()
        assert (match.level_events.running, match.terrain.obstacles, match.error) == ([], [], "")
        assert_balanced(match)
        assert_free_events_are_blank(match)
        told = [event.as_dict() for event in events if event.name.startswith("level_event")]
        ended = [each["id"] for each in told if each["event"] == "level_event_ended"]
        assert sorted(ended) == sorted({each["id"] for each in told})
        names |= {event.name for event in events}
    assert {"pool_exhausted", "unit_died", "unit_revived"} <= names
    assert "fault" not in names


def test_a_match_restored_with_each_tick_event_running_goes_on_the_same():
    pack = pack_from(BUSY)
    caught = set()
    for seed in range(3):
        chance = random.Random(seed)
        straight, restored = (Match(pack, "busy", seed=seed, bots=True) for _ in range(2))
        for tick in range(200):
            if chance.random() < 0.15:
                restored = Match.restore(pack, restored.snapshot())
                caught |= {event.type_name() for event in restored.level_events.running}
                assert_balanced(restored)
            commands = commands_of(chance)
            wanted = [event.as_dict() for event in straight.step(commands)]
            assert [event.as_dict() for event in restored.step(commands)] == wanted, tick
        assert restored.digest() == straight.digest()
    types = pack.level_events
    assert caught == {name for name, runtime in types.items() if issubclass(runtime, TickEvent)}
