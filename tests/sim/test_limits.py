"""Content that runs away ends only its own match, and says where."""

from pathlib import Path

import pytest

from sim import Command, Match
from support.packs import pack_from

RUNAWAYS = Path(__file__).with_name("runaways.yaml").read_text()


@pytest.mark.parametrize(
    ("level", "cap", "culprit"),
    [
        ("echo", "MAX_CASCADE", "level:echo/tree/children/0/child"),
        ("seesaw", "MAX_CASCADE", "level:seesaw/tree/children/1/child"),
        ("listener", "MAX_CASCADE", "buff:itch/effects/0"),
        ("plague", "MAX_UNITS", "unit:germ/ai/children/0"),
        ("chain", "MAX_COLLIDER_ROUNDS", "level:chain/tree/children/0/child"),
        ("backlog", "MAX_EVENT_BACKLOG", "level:backlog/tree/children/0"),
        ("hydra", "MAX_CASCADE", "level:hydra/tree/on_hit"),
        ("phoenix", "MAX_CASCADE", "level:phoenix/tree/children/0"),
    ],
)
@pytest.mark.slow
def test_a_runaway_hits_a_named_cap(level, cap, culprit):
    pack = pack_from(RUNAWAYS)
    match, neighbour = Match(pack, level), Match(pack, "duel", bots=True)
    events = [event for _ in range(120) for event in match.step()]
    assert (events[-1].name, match.end_reason) == ("match_ended", "error")
    assert match.error.startswith(cap)
    assert culprit in match.error
    assert "test.yaml:" in match.error
    assert Match.restore(pack, match.snapshot()).error == match.error
    assert any(neighbour.step() for _ in range(30))
    assert not neighbour.ended


def test_a_fault_fails_its_node_and_is_reported_once():
    match = Match(pack_from(RUNAWAYS), "faulty")
    events = [event.as_dict() for _ in range(100) for event in match.step()]
    assert [event["event"] for event in events] == ["fault", "log", "log", "log", "log"]
    assert events[0]["message"] == "division by zero"
    assert events[0]["node"] == "level:faulty/tree/child/children/0"
    line = next(n for n, text in enumerate(RUNAWAYS.split("\n"), 1) if "1 / zero" in text)
    assert events[0]["origin"].endswith(f"test.yaml:{line}")


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (Command("dance", 1), "bad_command"),
        (Command("move", 999), "bad_command"),
        (Command("join", 3), "bad_command"),
        (Command("join", 2, hero="dummy"), "bad_command"),
        (Command("run", 1, name="skill:reaver_q"), "bad_command"),
        (Command("set", 0, key="nothing", value=1), "bad_command"),
        (Command("move", 1), "bad_target"),
        (Command("move", 1, point=(float("nan"), 0)), "bad_target"),
        (Command("cast", 1, slot="q", point=(float("inf"), 0)), "bad_target"),
        (Command("attack", 1, target=1), "bad_target"),
        (Command("buy", 1, name="castle"), "bad_target"),
        (Command("cast", 1, slot="x"), "not_learned"),
    ],
)
def test_a_refused_command_changes_nothing(command, reason):
    match, twin = (Match(pack_from(RUNAWAYS), "duel") for _ in range(2))
    for each in (match, twin):
        each.step([Command("join", 1)])
    assert [event.as_dict()["reason"] for event in match.step([command])] == [reason]
    twin.step()
    assert match.digest() == twin.digest()


def test_a_repeated_seq_is_applied_once():
    match = Match(pack_from(RUNAWAYS), "duel")
    cast = Command("cast", 1, seq=0, slot="q")
    names = [event.name for event in match.step([Command("join", 1), cast, cast])]
    assert (names.count("skill_cast"), names.count("rejected")) == (1, 0)
