"""A pack's own slots, states, schools and formulas: their checks, bundles and clients."""

import random
from pathlib import Path

import msgpack
import pytest

from content import check_pack
from content.bundles.bundle import bundle_of, load_bundle
from content.default_rules import default_rules_pack
from content.loading.loader import load
from content.scenarios.runner import ScenarioRun
from content.schemes.manifest import MAX_STATES
from editor.debugger.hit_tracer import HitTracer
from net.replica.view import View
from net.sync.name_table import NameTable
from net.sync.publisher import Publisher
from sim import Command, Match
from sim.combat.apply_buff import apply_buff
from sim.core.geometry import Point
from sim.model import stats

SCENARIOS = Path(__file__).parents[1] / "scenarios"
YARD = """
---
kind: unit
id: pupil
tags: [hero]
stats: {move_speed: 300, max_health: 500}
skills: {q: wave, d: wave}
---
kind: skill
id: wave
describe: {ranks: 3}
cast: {type: log, message: wave}
---
kind: level
id: yard
seats: [{team: 1, at: [0, 0], hero: pupil}]
progression: {starting_rank: 0, experience: [100, 100]}
"""


@pytest.fixture
def write(tmp_path):
    """Write a pack that extends nothing, from its manifest's fields and further documents."""

    def write(text):
        (tmp_path / "pack.yaml").write_text(f"kind: pack\nid: mine\nformat: 1\n{text}\n")
        return tmp_path

    return write


def joined(pack):
    match = Match(pack, "yard", seed=0)
    match.step([Command("join", 1, name="Ann")])
    return match, match.roster.by_id[1]


def played(loaded, id, tracer=None):
    run = ScenarioRun(loaded.pack, next(each for each in loaded.scenarios if each.id == id))
    run.match.tracer = tracer
    events = []
    while not run.is_over():
        events += [event.as_dict() for event in run.advance()]
    return run.match, events


def many(letter, count, value=""):
    return ", ".join(f"{letter}{number}{value}" for number in range(count))


def test_the_simulation_knows_the_default_stats_and_states_by_their_places():
    pack = default_rules_pack()
    numbers = {**pack.stats.index, **pack.stats.resource_index, **pack.rules.states}
    constants = {name.lower(): value for name, value in vars(stats).items() if name.isupper()}
    assert len(constants) > 20
    assert constants == {name: numbers[name] for name in constants}


BUFF = "---\nkind: buff\nid: b\neffects: "
SKILL = "---\nkind: skill\nid: s\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("---\nkind: unit\nid: u\nskills: {z: s}\n" + SKILL, "unknown slot 'z'"),
        ("innate_slots: [z]", "unknown slot 'z'"),
        (BUFF + "[{type: bind_state, state: stuned}]", "unknown state 'stuned'; did you mean"),
        (SKILL + "describe: {interrupted_by: [frozen]}", "unknown interruption 'frozen'"),
        (BUFF + "[{type: damage, amount: 1, school: fire}]", "unknown school 'fire'"),
        ("combat: {attack_school: fire}", "unknown school 'fire'"),
        ("schools: {fire: {resist: fire_resist}}", "unknown stat 'fire_resist'"),
        ("states: {sleepy: {blocks: [jump]}}", "'jump'"),
        ("states: {damaged: {}}", "cannot be the name of a state"),
        ("states: {a: {tenacity: true, fixed_duration: true}}", "cannot have both"),
        ('slots: ["item:x"]', "a slot's name has 1 to 32 letters"),
        ("slots: [d, D]", "the slot 'D' is given twice"),
        (f"slots: [{many('s', 28)}]", "at most 32 slots"),
        (f"states: {{{many('s', 40, ': {}')}}}", "at most 52 states"),
        (f"schools: {{{many('s', 62, ': {}')}}}", "at most 64 schools"),
        ("formulas: {mitigation: 100 / resist}", "no finite value for resist = 0"),
        ("formulas: {growth: 1 / (level - 2)}", "no finite value for level = 2"),
        ("formulas: {cooldown: sqrt(-1 - ms)}", "no finite value"),
        ("formulas: {growth: .inf}", "finite"),
        ("formulas: {growth: nan}", "not a finite number"),
        ("formulas: {growth: armor}", "this formula reads only `level`"),
        ('formulas: {growth: "random(0, level)"}', "a formula cannot call 'random'"),
        ('formulas: {growth: "[1, 2, 3][level]"}', "a formula holds only numbers"),
        ("formulas: {growth: level > 1}", "expected a number"),
        ("formulas: {armor: 1}", "has no field 'armor'"),
        (BUFF + "[{type: modify_stat, stat: armor, set: 1, add: 1}]", "cannot go with `add`"),
        (BUFF + "[{type: intercept, of: attack, scale: 2}]", "only hits or misses"),
        (BUFF + '[{type: heal, amount: "health_ago(holder, 20000)"}]', "combat.history_ms"),
    ],
)
def test_bad_rules_get_one_clear_error(write, text, message):
    [error] = [each for each in check_pack(write(text)) if each.severity == "error"]
    assert message in error.message


def test_a_formula_that_fails_in_a_match_is_reported_and_deals_nothing(write):
    loaded = load(
        write("""formulas: {mitigation: 200 / (200 + resist)}
---
kind: scenario
id: s
units: {u: {unit: dummy, stats: {armor: -200}}}
steps: [{at_ms: 0, do: {type: damage, target: u, amount: 50}}]""")
    )
    match, events = played(loaded, "s")
    [fault] = [each for each in events if each["event"] == "fault"]
    assert fault["origin"].endswith("pack.yaml:4")
    assert "`mitigation` has no finite value for resist = -200" in fault["message"]
    assert match.roster.units[0].health == 2000
    assert Match.restore(loaded.pack, match.snapshot()).digest() == match.digest()


def test_a_formula_may_use_logic_and_functions(write):
    formula = "floor(level / 2) if 2 < level <= 5 or not (level > 0 and level != 9) else -level"
    growth = load(write(f"formulas: {{growth: {formula}}}")).pack.formulas.growth
    assert [growth.value(float(n), 0.0, 0.0) for n in (1, 3, 5, 6, 9)] == [-1, 1, 2, -6, 4]


def test_a_pack_changes_only_what_it_names_of_the_pack_below(write, tmp_path_factory):
    base = write("states: {frozen: {blocks: [move], control: true}}\nformulas: {growth: level}")
    top = tmp_path_factory.mktemp("top") / "pack.yaml"
    top.write_text(
        f"{{kind: pack, id: top, format: 1, extends: '{base}', states: {{Frozen: {{blocks: []}}}}}}"
    )
    pack = load(top.parent).pack
    frozen = pack.rules.states["frozen"]
    assert (pack.rules.blocks_move & frozen, pack.rules.control & frozen) == (0, frozen)
    assert pack.formulas.growth.text == "level"
    assert "frozen" not in default_rules_pack().rules.states


def test_skill_points_and_rank_levels_are_the_packs(write):
    rules = "slots: [d]\ninnate_slots: [d]\nformulas: {skill_points: 2 * level, rank_level: rank}"
    match, hero = joined(load(write(rules + YARD)).pack)
    assert (hero.skills.points, hero.skills.slots["d"].rank) == (2, 1)
    assert [hero.skills.learn(slot) for slot in "dqq"] == ["cannot_learn", "", "cannot_learn"]
    hero.gain_experience(100.0)
    assert (hero.skills.points, hero.skills.learn("q")) == (3, "")
    [rejected] = match.step([Command("cast", 1, slot="z")])
    assert rejected.as_dict()["reason"] == "not_learned"


def test_clients_get_the_names_and_every_state(write):
    count = MAX_STATES - len(default_rules_pack().rules.states)
    last = f"s{count - 1}"
    buff = f"{BUFF}[{{type: bind_state, state: {last}}}, {{type: bind_state, state: rooted}}]"
    pack = load(write(f"slots: [d]\nstates: {{{many('s', count, ': {}')}}}{YARD}{buff}")).pack
    match, hero = joined(pack)
    apply_buff(hero.own_scope(), hero, pack.buffs["b"])
    publisher = Publisher(match, NameTable(pack))
    publisher.publish(match.step([]))
    view = View()
    view.apply(msgpack.unpackb(publisher.attach(match.seats[0]).snapshot))
    assert (view.slots, view.innate_slots) == (["passive", "q", "w", "e", "r", "d"], ["passive"])
    assert view.states[-1] == last
    assert (view.hero.states, set(view.hero.skills)) == ({"rooted", last}, {"q", "d"})


def test_a_snapshot_keeps_a_state_when_the_pack_gains_another(write):
    rest = f"slots: [d]{YARD}{BUFF}[{{type: bind_state, state: frozen}}]"
    pack = load(write("states: {frozen: {}}\n" + rest)).pack
    match, hero = joined(pack)
    apply_buff(hero.own_scope(), hero, pack.buffs["b"])
    match.step([])
    later = load(write("states: {wet: {}, frozen: {}}\n" + rest)).pack
    restored = Match.restore(later, match.snapshot())
    assert later.rules.state_names(restored.roster.by_id[1].states) == ["frozen"]


@pytest.mark.slow
def test_bundles_keep_the_rules_and_clients_get_only_theirs():
    loaded = load(SCENARIOS / "own_rules.yaml")
    server = load_bundle(bundle_of(loaded).data).pack
    client = load_bundle(bundle_of(loaded, for_client=True).data).pack
    for pack in (server, client):
        assert pack.rules.slots == loaded.pack.rules.slots
        assert pack.rules.states == loaded.pack.rules.states
        assert pack.formulas.growth.text == "level - 1"
    assert server.formulas.mitigation.text == "200 / (200 + resist)"
    assert client.formulas.mitigation.text == default_rules_pack().formulas.mitigation.text
    assert b"core/rules.yaml" not in bundle_of(loaded).contents


def test_the_debugger_explains_a_hit_by_the_packs_formulas():
    tracer = HitTracer()
    played(load(SCENARIOS / "own_rules.yaml"), "each_school_meets_its_own_stats", tracer)
    assert [(s["label"], s["amount"], s.get("note")) for s in tracer.hits[-1]["steps"]] == [
        ("Attack damage", 100, None),
        ("Penetration", 100, "max(0, 300 * (1 - 0) - 100) = 200 resistance"),
        ("Fire resist 200", 50, "200 / (200 + 200)"),
    ]


def test_the_debugger_names_the_buff_that_made_an_attack_miss():
    tracer = HitTracer()
    loaded = load(SCENARIOS / "health_and_attacks.yaml")
    played(loaded, "blindness_counts_as_a_shot_leaves_and_evasion_as_it_lands", tracer)
    assert [hit["stopped_by"] for hit in tracer.hits] == [None, "blindness", "one_dodge", None]
    assert [hit["steps"][-1]["amount"] for hit in tracer.hits] == [100, 0, 0, 100]


ASKS = """---
kind: scenario
id: asks
units: {u: {unit: dummy}}
steps: [{at_ms: 0, expect: "health_ago(u, 100) > 0"}]
"""


def test_only_a_pack_that_asks_keeps_pasts_and_assists(write):
    loaded = load(write(f"slots: [d]{YARD}{ASKS}"))
    assert played(loaded, "asks")[0].roster.units[0].history is not None
    assert joined(loaded.pack)[1].history is None
    match, _ = played(load(SCENARIOS / "own_rules.yaml"), "each_school_meets_its_own_stats")
    assert [unit.touches for unit in match.roster.units] == [None, None]


def test_a_units_history_is_what_each_tick_showed_and_stays_small(write):
    asking = BUFF + '[{type: heal, amount: "health_ago(holder, 100)"}]'
    match, hero = joined(
        load(write(f"slots: [d]\ncombat: {{history_ms: 3000}}{YARD}{asking}")).pack
    )
    draw = random.Random(1)
    seen = {}
    for _ in range(900):
        spot = (draw.uniform(-300, 300), draw.uniform(-300, 300))
        roll = draw.random()
        if roll < 0.01:
            hero.jump_to(Point(*spot))
        elif roll < 0.04:
            hero.set_health(draw.uniform(1, 500))
        match.step([Command("move", 1, point=spot)] if roll > 0.98 else [])
        seen[match.clock.now] = (hero.x, hero.y, hero.health)
        tick = max(1, match.clock.now - draw.randrange(91))
        place = hero.history.place_on(tick)
        assert (place.x, place.y, hero.history.health_on(tick)) == pytest.approx(seen[tick])
        assert len(hero.history._places) < 30
