"""Bundles: what they hold, that they play as their folder does, and how bad ones are refused."""

import hashlib
import random
import shutil
import struct
import tracemalloc
import zlib
from pathlib import Path

import msgpack
import pytest
import zstandard

import content
from content import ContentError, check_pack, load_pack
from content.bundles.bundle import bundle_of, load_bundle, verify_bundle
from content.bundles.file_format import BundleError, decode_bundle_file, encode_bundle_file
from content.loading.loader import load
from content.scenarios.runner import run_scenario
from net.replica.cue_player import CuePlayer
from sim import Command, Match
from support.views import Broadcast

SAMPLES = Path(__file__).parents[1] / "samples"
FOLDER = SAMPLES / "pack_format_1"
SERVER = SAMPLES / "server_format_1.bundle"
CLIENT = SAMPLES / "client_format_1.bundle"


@pytest.fixture(scope="module")
def arena():
    return load("arena")


def cast_spark(pack):
    match = Match(pack, "yard")
    match.step([Command("join", 1), Command("join", 2)])
    events = list(match.step([Command("cast", 1, slot="q", target=2)]))
    for _ in range(40):
        events += match.step()
    return match.digest(), [event.as_dict() for event in events]


def cues(server, client, level, ticks, orders):
    """What a spectator plays with the pack `client`."""
    broadcast = Broadcast(Match(server, level, bots=True))
    broadcast.step()
    watcher = broadcast.watch(None)
    player = CuePlayer(client, watcher.view)
    played = player.play(watcher.events, 0)
    for tick in range(1, ticks):
        broadcast.step(*orders.get(tick, ()))
        played += player.play(watcher.events, tick)
    return played


def test_the_sample_of_pack_format_1_opens():
    loaded = load(FOLDER)
    assert loaded.warnings == []
    assert [run_scenario(loaded.pack, each).failures for each in loaded.scenarios] == [[]]


def test_the_sample_of_a_server_bundle_plays_as_its_folder_with_sheets_tables_and_lines():
    digest, events = cast_spark(load_pack(SERVER))
    assert (digest, events) == cast_spark(load_pack(FOLDER))
    hits = [(each["tick"], each["amount"]) for each in events if each["event"] == "damage"]
    assert hits == [(7, 70), (37, 5)]
    assert [e["origin"] for e in events if e["event"] == "fault"] == ["sample/spark.yaml:42"]


def test_the_sample_of_a_client_bundle_plays_the_cues():
    orders = {1: [Command("cast", 1, slot="q", target=2)]}
    played = cues(load_pack(FOLDER), load_pack(CLIENT), "yard", 20, orders)
    assert [(each["tick"], each["unit"], each["name"]) for each in played] == [
        (7, 2, "smoke"),
        (10, 1, "wave_wand"),
        (10, 2, "wave_wand"),
    ]


@pytest.mark.slow
def test_the_built_in_pack_gives_the_same_digests_from_its_bundle(arena):
    bundled = load_bundle(bundle_of(arena).data).pack
    for level in arena.pack.levels:
        matches = [Match(pack, level, seed=3, bots=True) for pack in (arena.pack, bundled)]
        for match in matches:
            for _ in range(90):
                match.step()
        assert matches[0].digest() == matches[1].digest(), level


def test_the_built_in_client_bundle_plays_the_same_cues_and_has_the_same_descriptions(arena):
    client = load_bundle(bundle_of(arena, for_client=True).data).pack
    played = cues(arena.pack, client, "duel", 300, {})
    assert played
    assert played == cues(arena.pack, arena.pack, "duel", 300, {})
    for table in ("skills", "buffs", "units", "levels"):
        ours, theirs = getattr(client, table), getattr(arena.pack, table)
        left_out = {"counts": []} if table == "levels" else {}
        assert {i: e.describe for i, e in ours.items()} == {
            i: e.describe | left_out for i, e in theirs.items()
        }
    assert not any(skill.cast or skill.passive for skill in client.skills.values())
    assert not any(level.tree or level.bot or level.seats for level in client.levels.values())
    assert not any(unit.ai or unit.bot for unit in client.units.values())


def test_the_built_in_client_bundle_has_no_field_that_a_released_client_refuses(arena):
    server, client = (bundle_of(arena, each).contents for each in (False, True))
    for field in (b"\xa6counts", b"\xa5slots"):
        assert field in server
        assert field not in client


def test_no_editor_data_or_scenario_is_in_a_bundle_and_no_rule_in_a_clients():
    server, client = (bundle_of(load(FOLDER), each).contents for each in (False, True))
    for word in (b"editors_only", b"spark_strikes"):
        assert word not in server + client
    rules = [b"periodic_damage", b"\xa6strike", b"gloat", b"Secret", b"MoveSpeed", b"\xa6editor"]
    assert [word for word in rules if word not in server or word in client] == []


def test_a_bundle_is_the_same_wherever_and_whenever_it_is_built(tmp_path):
    for place in ("one", "two/deeper"):
        shutil.copytree(FOLDER, tmp_path / place / "base", copy_function=shutil.copy)
        top = f"{{kind: pack, id: top, format: 1, extends: '{tmp_path / place / 'base'}'}}"
        (tmp_path / place / "top.yaml").write_text(top)
    first, second = (
        bundle_of(load(tmp_path / each / "top.yaml")) for each in ("one", "two/deeper")
    )
    assert first.data == second.data
    assert tmp_path.name.encode() not in first.contents
    assert first.hash == hashlib.sha256(decode_bundle_file(first.data)).hexdigest()
    assert bundle_of(load_bundle(first.data)).hash == first.hash
    (tmp_path / "one/base/values.csv").write_text("id,key,1,2\nspark,strike,71,90\n")
    assert bundle_of(load(tmp_path / "one/top.yaml")).hash != first.hash


def test_the_reavers_passive_and_q_take_at_most_3900_bytes(tmp_path):
    for name in ("passive.yaml", "q.yaml"):
        shutil.copy(Path(content.__file__).parent / "packs/arena/heroes/reaver" / name, tmp_path)
    (tmp_path / "pack.yaml").write_text("{kind: pack, id: reaver, format: 1}")
    data = bundle_of(load(tmp_path)).data
    assert sorted(load_bundle(data).pack.skills) == ["reaver_passive", "reaver_q"]
    assert len(data) <= 3900


def test_a_pack_can_extend_a_servers_bundle_but_not_a_clients(tmp_path):
    def extending(bundle):
        text = f"[{{kind: pack, id: top, format: 1, extends: '{bundle}'}}, "
        (tmp_path / "top.yaml").write_text(text + "{kind: unit, id: twin, skills: {q: spark}}]")
        return tmp_path / "top.yaml"

    assert load_pack(extending(SERVER)).units["twin"].skills["q"].ranks == 2
    with pytest.raises(ContentError, match="client bundle, which cannot be extended"):
        load_pack(extending(CLIENT))


def test_a_pack_that_leans_on_a_scenario_is_not_bundled(tmp_path):
    (tmp_path / "pack.yaml").write_text("""
        - {kind: pack, id: p, format: 1}
        - {kind: scenario, id: s, events: {ping: {}}}
        - {kind: skill, id: k, cast: {type: send_event, event: ping}}
        """)
    with pytest.raises(BundleError, match=r"(?s)without its scenarios.*'ping' is not declared"):
        verify_bundle(bundle_of(load(tmp_path)))


def refusal(tmp_path, data):
    (tmp_path / "bad.bundle").write_bytes(data)
    [problem] = check_pack(tmp_path / "bad.bundle")
    assert problem.severity == "error"
    return problem.message


def quick_refusal(tmp_path, data, at):
    """Past its header, a file can't be mistaken for anything but a bundle."""
    if at < 52:
        return refusal(tmp_path, data)
    with pytest.raises(BundleError) as raised:
        load_bundle(data)
    return str(raised.value)


def test_a_cut_at_any_byte_is_refused(tmp_path):
    data = SERVER.read_bytes()
    for size in range(len(data)):
        assert "cut short" in quick_refusal(tmp_path, data[:size], size), size


def test_a_flipped_bit_in_any_byte_is_refused(tmp_path):
    data = SERVER.read_bytes()
    for at in range(len(data)):
        spoilt = data[:at] + bytes([data[at] ^ 1 << at % 8]) + data[at + 1 :]
        cause = "this release reads up to format 2" if at in (8, 9) else "damaged"
        assert cause in quick_refusal(tmp_path, spoilt, at), at


def envelope(stored, size, digest=bytes(32)):
    data = SERVER.read_bytes()[:10] + struct.pack(">II", len(stored), size) + digest + stored
    return data + struct.pack(">I", zlib.crc32(data))


def zeros(megabytes):
    compressor = zstandard.ZstdCompressor(level=1).compressobj(megabytes << 20)
    return (
        b"".join(compressor.compress(bytes(1 << 20)) for _ in range(megabytes)) + compressor.flush()
    )


def holding(document):
    index = {"target": "server", "files": ["a"], "layers": [{"id": "a", "documents": 1}]}
    pieces = (msgpack.packb(index), document, msgpack.packb([[0, 1], *[0] * 300_000]))
    return encode_bundle_file(b"".join(map(msgpack.packb, pieces)))


BAD = {
    "newer": (lambda: SERVER.read_bytes()[:8] + b"\0\3new", "has format 3, and this release"),
    "sent as text": (
        lambda: SERVER.read_bytes().replace(b"\r\n", b"\n"),
        "first bytes are damaged",
    ),
    "something else": (lambda: b"PK\3\4" + bytes(99), "not a Tickwood bundle"),
    "with a tail": (lambda: SERVER.read_bytes() + b"\n", "too long"),
    "bomb": (lambda: envelope(zeros(200), 200 << 20), "larger than the limit of 64 MB"),
    "bomb that lies": (lambda: envelope(zeros(200), 1000), "don't match their hash"),
    "not compressed": (lambda: envelope(b"plain", 5), "cannot be decompressed"),
    "deep": (lambda: holding(b"\x91" * 500 + b"\0"), "levels of nesting"),
    "deeper": (lambda: holding(b"\x91" * 100_000), "damaged"),
    "wide": (lambda: holding(msgpack.packb([[0] * 1000] * 101)), "over 100,000 nodes"),
    "wider": (lambda: holding(msgpack.packb([[0] * 1000] * 5000)), "over 100,000 nodes"),
    "claims a long list": (lambda: holding(b"\xdd\xff\xff\xff\xff"), "damaged"),
    "not finite": (lambda: holding(msgpack.packb([float("nan")])), "not finite"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_bundle_is_refused_in_little_memory(tmp_path, name):
    make, cause = BAD[name]
    data = make()
    tracemalloc.start()
    try:
        assert cause in refusal(tmp_path, data)
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()


def test_an_oversize_file_is_refused(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.write(SERVER.read_bytes())
        file.truncate(65 << 20)
    assert "larger than the limit of 64 MB" in check_pack(tmp_path / "huge")[0].message


@pytest.mark.slow
def test_spoilt_contents_under_a_good_checksum_give_no_traceback():
    contents, rng, refused = decode_bundle_file(SERVER.read_bytes()), random.Random(1), 0
    for _ in range(300):
        spoilt = bytearray(contents)
        spoilt[rng.randrange(len(spoilt))] = rng.choice([0, 0x90, 0xC0, 0xC3, rng.randrange(256)])
        try:
            load_bundle(encode_bundle_file(bytes(spoilt)))
        except (BundleError, ContentError):
            refused += 1
    assert refused > 150
