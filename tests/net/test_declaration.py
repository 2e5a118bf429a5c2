"""The protocol's declaration: what is generated from it is fresh, and the code keeps to it."""

import inspect
import shutil
from pathlib import Path

import msgpack
import pytest

from content import load_pack
from net import Client
from net.protocol import frames, records
from net.protocol.inbound import command_of
from net.replica.record_reader import RecordReader
from net.replica.view import EntityView
from net.sync.unit_records import UNIT_RECORDS
from ops.recording import encoder, entries
from sim import Command, Match
from sim.commands import HOST_COMMANDS, ORDERS
from sim.dispatch import ORDER_HANDLERS
from support.serving import SteppedLobby

ROOT = Path(__file__).parents[2]
HOSTED = """
{kind: pack, id: hosted, format: 1}
---
{kind: unit, id: pawn, tags: [hero], blackboard: {charge: 0}}
---
{kind: tree, id: idle, tree: {type: wait_until_stopped}}
---
{kind: level, id: yard, blackboard: {wave: 0}, seats: [{team: 1, hero: pawn, at: [0, 0]}]}
"""
GENERATED = [
    "clients/typescript/src/protocol.ts",
    "docs/programmers/protocol.md",
    "docs/programmers/python.md",
    "docs/programmers/prediction.md",
    "clients/csharp/Runtime/Protocol/Protocol.g.cs",
]


@pytest.fixture
def generate(monkeypatch, capsys):
    """Runs `python -m tools.protocol`, and gives its exit code and its lines."""
    monkeypatch.syspath_prepend(ROOT)  # the tools are not installed
    from tools.protocol.__main__ import main

    return lambda *words: (main(list(map(str, words))), capsys.readouterr().out.splitlines())


def test_the_generated_files_are_fresh(generate):
    assert generate("--check") == (0, [])


def test_stale_files_are_named_and_then_rewritten(generate, tmp_path):
    for name in GENERATED:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    generate("--root", tmp_path)
    fresh = {name: (tmp_path / name).read_text() for name in GENERATED}
    for name in GENERATED:
        stale = fresh[name].replace("Walks to that point", "Runs").replace("Ticks a second", "Hz")
        (tmp_path / name).write_text(stale)
    code, lines = generate("--check", "--root", tmp_path)
    assert (code, [line.split()[0] for line in lines]) == (1, GENERATED)
    generate("--root", tmp_path)
    assert {name: (tmp_path / name).read_text() for name in GENERATED} == fresh


def test_a_page_that_has_lost_a_marker_is_refused(generate, tmp_path):
    (tmp_path / GENERATED[1]).parent.mkdir(parents=True)
    (tmp_path / GENERATED[1]).write_text("<!-- generated: client frames -->\nProse.\n")
    code, lines = generate("--check", "--root", tmp_path)
    assert code == 1
    assert "protocol.md: no `<!-- generated: client frames -->` with its" in lines[-1]


def test_every_declared_order_has_a_handler_and_no_other_does():
    assert sorted(ORDER_HANDLERS) == sorted(kind.name for kind in ORDERS)


@pytest.mark.parametrize("kind", [each.name for each in HOST_COMMANDS])
def test_every_declared_host_command_is_carried_out(kind, tmp_path):
    (tmp_path / "pack.yaml").write_text(HOSTED)
    match = Match(load_pack(tmp_path), "yard")
    match.step([] if kind in ("join", "bot") else [Command("join", 1)])
    arguments = {
        "set": {"key": "charge", "value": 2},
        "set_keys": {"keys": {"wave": 2}},
        "run": {"name": "tree:idle/tree#tree"},
    }
    events = match.step([Command(kind, 1, **arguments.get(kind, {}))])
    assert [event.as_dict() for event in events if event.name == "rejected"] == []


@pytest.mark.parametrize("order", ORDERS, ids=lambda order: order.name)
def test_the_python_client_has_each_order(order):
    parameters = set(inspect.signature(getattr(Client, order.name)).parameters)
    assert parameters >= {"unit", *(each.sent_as for each in order.arguments if not each.optional)}


def test_no_name_or_code_is_declared_twice():
    assert len(records.BY_CODE) == len(records.BY_NAME) == len(records.RECORDS)
    assert len({record.code for record in UNIT_RECORDS}) == len(UNIT_RECORDS)
    for declared in (frames.CLIENT_FRAMES, frames.SERVER_FRAMES, ORDERS + HOST_COMMANDS):
        assert len({each.name for each in declared}) == len(declared)


@pytest.mark.parametrize("order", ORDERS, ids=lambda order: order.name)
def test_an_order_comes_back_whole_from_a_recording(order):
    values = {"id": 0, "count": 0, "point": [1, -2.5], "word": "q", "flag": True}
    frame = {"t": order.name, "seq": 0, **{a.sent_as: values[a.type] for a in order.arguments}}
    command = command_of(frame, 2)
    assert {each.name for each in order.arguments} <= command.as_dict().keys()
    stored = msgpack.packb(encoder.encode_tick_commands(5, [command]))
    [(tick, [read])] = entries.read_commands(stored, 0, 6)
    assert (tick, read.as_dict()) == (5, command.as_dict())


def test_a_commands_stored_form_is_that_of_earlier_releases():
    given = {"kind": "cast", "unit": 1, "seq": 0, "target": 0, "point": (1.0, 2.0), "value": 0}
    given |= {"slot": "q", "approach": True, "key": "k", "name": "n", "hero": "h"}
    assert list(Command(**given).as_dict().items()) == list(given.items())
    assert Command("stop", slot="", approach=False).as_dict() == {"kind": "stop", "unit": 0}


def test_a_misspelt_keyword_of_a_command_is_refused():
    with pytest.raises(TypeError, match="no command takes 'pont'"):
        Command("move", 1, pont=(0, 0))


def test_a_press_for_a_summon_keeps_its_key():
    command = command_of({"t": "press", "seq": 0, "key": "f", "unit": 7}, 1)
    assert (command.key, command.others) == ("f", {"summon": 7, "by_team_ids": True})


def test_any_field_of_a_record_may_be_left_off():
    reader = RecordReader({"names": [""], "stats": ["armor"], "resources": []})
    for record in records.RECORDS:
        assert list(reader.read([record.code])[1]) == list(record.fields)
    assert reader.read([6, 1, 99, [1, 2]])[1]["kind"] == "walk"
    entity = EntityView("unit", 1, "", 0, None, 0)
    for name, type_name in records.copied_fields().items():
        assert getattr(entity, name) == reader.empty_value(type_name)


_PYTHON_TYPES = {"int": int, "number": int | float, "flag": bool, "text": str, "record": list}


def check_keys(given, message):
    assert given.keys() - {"t"} <= {key.name for key in message.keys}
    for key in message.keys:
        if key.name not in given:
            assert key.optional, key.name
        elif given[key.name] is None:
            assert key.nullable, key.name
        else:
            for value in given[key.name] if key.is_list else [given[key.name]]:
                if key.type in _PYTHON_TYPES:
                    assert isinstance(value, _PYTHON_TYPES[key.type]), key.name
                else:
                    check_keys(value, next(s for s in frames.STRUCTS if s.name == key.type))


def test_the_servers_frames_have_the_declared_keys():
    stepped = SteppedLobby()
    room = stepped.lobby.create("duel")
    ann = stepped.join(room, predict=True)
    stepped.run(0.2)
    ann.say("buy", seq=1, item="nothing")
    ann.say("ping")
    ann.say("move", seq=2)
    stepped.run(0.2)
    room.match.end("over", 1)
    stepped.run(0.2)
    for message in frames.SERVER_FRAMES:
        got = ann.got(message.name)
        assert got or message.name == "redirect"  # which the vectors hold
        for frame in got:
            check_keys(frame, message)
