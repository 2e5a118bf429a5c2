"""Tests lag compensation: `seen` on a cast, and `rewind_ms` in a skill."""

import functools
import random

import pytest

from content.bundles.bundle import bundle_of
from editor.debugger.hit_tracer import HitTracer
from ops.recording.offline import OfflineRecorder
from ops.recording.replay import Replay
from ops.recording.verify import verify
from sim import Command, Match
from sim.combat.sweep import fraction_to_rewound_unit
from support.packs import loaded_from, problems_in
from support.views import Broadcast

HURT = "{type: damage, target: target, amount: 1}"
SPOT = f"type: spawn_collider, shape: {{type: circle, radius: 1}}, on_hit: {HURT}"
SKILLS = {
    "beam": ("aim: point, range: 900", f"{SPOT}, at: aim"),
    "zone": ("aim: point", f"{SPOT}, at: aim, duration_ms: 1000"),
    "late": (
        "aim: point",
        f"type: sequence, children: [{{type: wait, ms: 1}}, {{{SPOT}, at: aim}}]",
    ),
    "bolt": (
        "aim: direction",
        f"type: spawn_projectile, toward: aim, speed: 3000, range: 900, radius: 1, on_hit: {HURT}",
    ),
    "smite": ("aim: unit, range: 500", f"{SPOT.replace('radius: 1', 'radius: 15')}, at: target"),
    "seek": ("aim: none", f"{SPOT}, at: 'players(2)[0]'"),
    "flash": ("aim: point", "type: blink, target: caster, to: aim"),
    "copy": ("aim: none", "type: summon, clone_of: caster, at: [400, 600]"),
}
PACK = f"""
kind: pack
id: range
format: 1
slots: [{", ".join(SKILLS)}]
innate_slots: [{", ".join(SKILLS)}]
---
kind: unit
id: runner
tags: [hero]
radius: 10
stats: {{max_health: 1000, move_speed: 600, sight_range: 3000}}
skills: {{{", ".join(f"{name}: {name}" for name in SKILLS)}}}
---
kind: level
id: range
fog: true
map:
  bounds: [[-2000, -2000], [2000, 2000]]
  brush: [[[300, -700], [500, -700], [500, -300], [300, -300]]]
seats: [{{team: 1, at: [0, 0], hero: runner}}, {{team: 2, at: [400, 0], hero: runner}}]
"""


@functools.cache
def loaded(rewind_ms=200):
    skills = [
        f"{{kind: skill, id: {id}, describe: {{{describe}, rewind_ms: {rewind_ms}}},"
        f" cast: {{{tree}}}}}"
        for id, (describe, tree) in SKILLS.items()
    ]
    return loaded_from("\n---\n".join([PACK, *skills]))


class Range:
    """Seat 2 runs 20 cm a tick along x = 400, and seat 1 shoots at where it was."""

    def __init__(self, rewind_ms=200, to=(400, 1900), ticks=20):
        self.match = Match(loaded(rewind_ms).pack, "range")
        self.places = []
        self.step(Command("join", 1), Command("join", 2))
        self.step(Command("move", 2, point=to))
        self.run(ticks)

    def step(self, *commands):
        events = self.match.step(commands)
        runner = self.match.roster.by_id[2]
        self.places.append((runner.x, runner.y))
        return [event.values[3] for event in events if event.kind.name == "rejected"]

    def run(self, ticks):
        for _ in range(ticks):
            self.step()

    def cast(self, slot, ago, **aim):
        """Cast with `seen` that many ticks before the cast's own, and return any refusals."""
        return self.step(Command("cast", 1, slot=slot, seen=self.match.ticks - ago, **aim))

    @property
    def hits(self):
        return 1000 - self.match.roster.by_id[2].health


@pytest.mark.parametrize(
    ("rewind_ms", "seen_ago", "found_ago"),
    [
        (200, 1, 1),
        (200, 4, 4),
        (200, 6, 6),
        (200, 7, 6),
        (200, 10**30, 6),
        (199, 6, 5),
        (200, 0, 0),
        (200, -(10**30), 0),
        (0, 4, 0),
    ],
)
def test_a_collider_finds_a_unit_where_it_was_seen_but_no_longer_ago(
    rewind_ms, seen_ago, found_ago
):
    for aimed_ago in range(9):
        game = Range(rewind_ms)
        game.cast("beam", seen_ago, point=(400, game.places[-1][1] + 20 - 20 * aimed_ago))
        assert game.hits == (aimed_ago == found_ago)


def test_only_the_first_tick_is_rewound():
    game = Range()
    game.cast("late", 5, point=game.places[-5])
    game.cast("zone", 5, point=game.places[-3])  # rewound, the runner would soon get there
    game.run(10)
    assert game.hits == 0
    game.cast("zone", 5, point=(400, game.places[-1][1] + 60))
    game.run(2)
    assert game.hits == 1


@pytest.mark.parametrize(("rewind_ms", "hits"), [(200, 1), (0, 0)])
def test_a_projectile_meets_units_as_its_shooter_saw_them_move(rewind_ms, hits):
    game = Range(rewind_ms, ticks=10)
    game.cast("bolt", 5, point=(400, 210))  # from 120, the runner gets there as the bolt does
    game.run(2)
    game.match = Match.restore(game.match.pack, game.match.snapshot())
    game.run(10)
    assert game.hits == hits


def test_a_projectile_does_not_hit_along_a_blink():
    game = Range(to=(400, 200))
    game.cast("bolt", 6, point=(400, 0))
    game.run(10)
    game.step(Command("cast", 2, slot="flash", point=(400, -200)))
    for _ in range(12):
        game.cast("bolt", 6, point=(400, 0))
    game.run(10)
    assert (game.places[-1], game.hits) == ((400, -200), 0)


def test_the_range_is_checked_where_the_target_was_seen():
    game = Range(ticks=19)  # it left the range of 500 after y = 300
    assert game.cast("smite", 1, target=2) == ["out_of_range"]
    assert game.cast("smite", 6, target=2) == []
    assert game.hits == 1  # though the tree put the collider on the target's present place
    assert game.cast("smite", 10, target=2) == ["out_of_range"]


def test_a_cast_that_walks_into_range_goes_by_the_present():
    game = Range(to=(400, 900), ticks=50)
    assert game.cast("smite", 6, target=2, approach=True) == []
    game.run(40)
    assert game.hits == 1


def test_a_point_that_is_named_by_a_unit_or_by_the_tree_still_hits():
    game = Range()
    game.cast("beam", 5, target=2)
    assert game.hits == 1
    game.step(Command("stop", 2))
    game.cast("seek", 5)
    assert game.hits == 2


def test_a_made_up_tick_shows_nothing_of_the_fog():
    def told_after_hiding_at(hiding_place):
        broadcast = Broadcast(Match(loaded().pack, "range"))
        broadcast.step(Command("join", 1), Command("join", 2))
        watcher, frames = broadcast.watch(1), []
        broadcast.step(Command("cast", 2, slot="flash", point=hiding_place))
        broadcast.run(8)
        broadcast.step(Command("cast", 2, slot="flash", point=(400, 0)))
        seen = broadcast.match.ticks - 2
        for slot, aim in [
            ("smite", {"target": 2}),
            ("beam", {"target": 2}),
            ("beam", {"point": (320, -320)}),
            ("bolt", {"point": (320, -320)}),
        ]:
            events = broadcast.step(Command("cast", 1, slot=slot, seen=seen, **aim))
            frames.append((watcher.frame, [event.kind.name for event in events]))
        assert len(watcher.heard("damage")) == 2
        return frames

    assert told_after_hiding_at((320, -320)) == told_after_hiding_at((480, -680))


def test_a_units_past_does_not_tell_it_from_its_clone():
    game = Range()
    game.step(Command("cast", 2, slot="copy"))
    game.cast("beam", 5, point=game.places[-5])
    assert game.hits == 0


def random_orders(rng, tick):
    point = (rng.uniform(300, 500), rng.uniform(-400, 100))
    slot, seen = rng.choice(["beam", "bolt", "smite", "zone"]), tick - rng.randrange(9)
    cast = Command("cast", 1, slot=slot, target=2, point=rng.choice([None, point]), seen=seen)
    return [cast, *[Command("move", 2, point=point)] * (tick % 7 == 0)]


@pytest.mark.slow
def test_a_restored_match_rewinds_as_the_original_and_its_replay_verifies(tmp_path):
    rng, pack = random.Random(1), loaded().pack
    original, restored = Match(pack, "range", bots=True), Match(pack, "range", bots=True)
    with (tmp_path / "replay").open("wb") as file:
        recorder = OfflineRecorder(original, bundle_of(loaded()), file, segment_s=1)
        for tick in range(90):
            commands = random_orders(rng, tick)
            recorder.step(commands)
            restored.step(commands)
            restored = Match.restore(pack, restored.snapshot())
        recorder.finish()
    assert restored.digest() == original.digest()
    assert original.roster.by_id[2].health < 980
    with (tmp_path / "replay").open("rb") as file:
        verdict = verify(Replay(file))
    assert (verdict.verified_ticks, verdict.first_difference) == (90, None)


def test_a_pack_without_rewind_keeps_no_history_and_one_with_it_a_short_one():
    assert b"RewindHistory" not in Range(0).match.snapshot()
    assert len(Range(ticks=60).match.roster.by_id[2].rewind_history._ticks) <= 7


@pytest.mark.parametrize(("rewind_ms", "told"), [(200, 200), (0, None)])
def test_a_snapshot_frame_says_whether_seen_is_of_use(rewind_ms, told):
    assert Broadcast(Range(rewind_ms).match).watch(1).frame.get("rewind_ms") == told


def test_the_debugger_says_where_a_hit_found_its_target():
    game = Range()
    game.match.tracer = tracer = HitTracer()
    game.cast("beam", 3, point=game.places[-3])
    game.cast("beam", 0, point=(400, game.places[-1][1] + 20))
    rewind = {"tick": 19, "ms": 100, "cm": pytest.approx(60)}
    assert [hit["rewind"] for hit in tracer.hits] == [rewind, None]


@pytest.mark.parametrize("ms", [-1, 1001])
def test_rewind_ms_has_limits(ms):
    [problem] = problems_in(f"{{kind: skill, id: far, describe: {{rewind_ms: {ms}}}}}")
    assert "rewind_ms" in str(problem)


def test_a_unit_that_stood_still_is_swept_alike_after_a_restore():
    played = Range(to=(100.1, -60.7), ticks=40).match
    runner = played.roster.by_id[2]
    runner.seen_by |= 1 << 3  # so that its history gets a second entry for the same place
    played.clock.now += 1
    runner.rewind_history.record(runner, 0)
    played.clock.now += 1
    restored = Match.restore(played.pack, played.snapshot())

    def fractions(match):
        caster, unit = match.roster.by_id[1], match.roster.by_id[2]
        shots = random.Random(1)
        ends = [(shots.uniform(200, 400), shots.uniform(-9, 9)) for _ in range(1000)]
        return [
            fraction_to_rewound_unit(unit, caster, 1, 90.0, -37.3, 11.7, x, y, 0.0, 1.0)
            for x, y in ends
        ]

    assert fractions(restored) == fractions(played)
    assert min(fractions(played)) > 0
