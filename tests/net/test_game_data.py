"""A game's own data, between a backend, a server and its clients."""

import asyncio
import json
import subprocess

import pytest

from content import check_pack
from content.bundles.bundle import bundle_of, load_bundle
from content.fields.references import BuffId, SkillId, UnitId
from content.nodes.base import EFFECTS, NODES
from net import Client
from net.client.api import open_api
from net.replica.cue_player import CuePlayer
from sim import Command, Match
from support.packs import loaded_from, pack_from, problems_in
from support.serving import TICKWOOD, ServerProcess, eventually, http_to, local_server
from support.views import Broadcast, check_view

VAULT = """
kind: unit
id: thief
tags: [hero]
stats: {max_health: 100, move_speed: 3000, sight_range: 500}
---
kind: unit
id: guard
tags: [hero]
radius: 80
stats: {max_health: 300, move_speed: 3000, sight_range: 500}
---
kind: level
id: vault
fog: true
heroes: [thief, guard]
seats:
  - {team: 1, at: [0, 0], hero: thief}
  - {team: 1, at: [0, 200], hero: thief}
  - {team: 2, at: [3000, 0], hero: thief}
blackboard:
  alarm: {default: 0, sync: all, result: true, label: Alarm}
  codes: {type: numbers, default: [], result: true}
  pick: ""
  wanted: {type: unit, sync: all}
  secret: ""
unit_blackboard:
  perks: {type: texts, default: [], sync: all}
  gems: {default: 0, sync: owner, result: true}
tree:
  type: parallel
  children:
    - type: on_event
      event: hero_spawned
      child:
        type: sequence
        children:
          - {type: set_blackboard, key: wanted, value: event.unit}
          - type: announce
            to: event.unit
            text: {expression: 'text(event.unit.name, " has ", event.unit.gems)'}
    - type: sequence
      children:
        - {type: wait_for, test: pick != ""}
        - {type: set_hero, target: "players()[0]", hero: {expression: pick}}
        - type: objective
          text: Run
          to: "players()[0] if alarm == 0 else players()[1]"
"""


def vault():
    return pack_from(VAULT)


def seated():
    broadcast = Broadcast(Match(vault(), "vault"))
    watchers = [broadcast.watch(seat) for seat in (1, 2, 3, None)]
    broadcast.step(
        *(Command("join", n, name=f"p{n}", blackboard={"gems": n * 10}) for n in (1, 2, 3))
    )
    return broadcast, watchers


def test_keys_reach_only_those_who_may_know_them():
    broadcast, (ann, bob, foe, spectator) = seated()
    assert [each.keys for each in ann.view.units()] == [{"perks": [], "gems": 10}, {"perks": []}]
    assert spectator.view.entities[2].keys["gems"] == 20
    assert (bob.view.keys, foe.view.keys) == ({"alarm": 0}, {"alarm": 0, "wanted": 3})
    assert {key["name"]: key["label"] for key in ann.view.synced_keys}["alarm"] == "Alarm"
    broadcast.step(Command("set_keys", keys={"secret": "x", "alarm": 0}))
    assert spectator.data == b""
    broadcast.step(Command("move", 3, point=(300, 0)))
    broadcast.run(30)
    assert bob.view.keys["wanted"] == 3
    broadcast.step(Command("move", 3, point=(3000, 0)))
    broadcast.run(30)
    assert [e["value"] for e in bob.heard("key_changed") if e["key"] == "wanted"] == [3, None]


def test_words_go_only_to_those_named_and_follow_them():
    broadcast, (ann, bob, foe, spectator) = seated()
    assert [event["text"] for event in bob.heard("announcement")] == ["p2 has 20"]
    assert len(spectator.heard("announcement")) == 3

    def who_has_the_objective():
        return [bool(each.view.level_events) for each in (ann, bob, foe, spectator)]

    broadcast.step(Command("set_keys", keys={"pick": "thief"}))
    assert who_has_the_objective() == [True, False, False, True]
    broadcast.step(Command("set_keys", keys={"alarm": 1}))
    assert who_has_the_objective() == [False, True, False, True]
    restored = Broadcast(Match.restore(vault(), broadcast.match.snapshot()))
    assert [bool(restored.watch(seat).view.level_events) for seat in (1, 2)] == [False, True]


def test_words_for_another_player_change_no_byte():
    pack = pack_from("""
kind: level
id: hall
seats: [{team: 1, at: [0, 0], hero: dummy}, {team: 2, at: [500, 0], hero: dummy}]
blackboard: {whispers: 0}
tree:
  type: sequence
  children:
    - type: parallel
      children:
        - {type: wait, ms: 500}
        - type: succeeder
          child:
            type: condition
            test: whispers > 0
            child: {type: countdown, ms: 99, to: players(2)}
    - {type: countdown, ms: 99}
    - {type: countdown, ms: 999, to: players()}
""")

    def play(whispers):
        broadcast = Broadcast(Match(pack, "hall", bots=True, params={"whispers": whispers}))
        ann, foe = broadcast.watch(1), broadcast.watch(2)
        sent = [(broadcast.step(), ann.data)[1] for _ in range(30)]
        restored = Broadcast(Match.restore(pack, broadcast.match.snapshot()))
        assert restored.watch(2).view.level_events.keys() == foe.view.level_events.keys()
        broadcast.run(30)
        assert not foe.view.level_events
        return sent, [event["id"] for event in foe.heard("level_event")]

    (quiet, quiet_ids), (whispered, whispered_ids) = play(0), play(1)
    assert quiet == whispered
    assert (quiet_ids, whispered_ids) == ([1, -1], [-1, 1, -2])


def test_clients_follow_set_hero():
    broadcast, watchers = seated()
    broadcast.step(Command("set_keys", keys={"pick": "guard"}))
    ann, _, foe, spectator = watchers
    assert (ann.view.hero.kind, ann.view.hero.health, ann.view.hero.keys["gems"]) == (
        "guard",
        300,
        10,
    )
    assert foe.view.seats[1]["hero"] == "guard"
    assert 1 not in foe.view.entities
    check_view(spectator.view, broadcast.match, None)


@pytest.mark.slow
def test_a_cue_follows_a_synced_key():
    pack = pack_from(
        VAULT.replace("id: thief\n", "id: thief\nbuffs: [glow]\n")
        + """
---
kind: buff
id: glow
effects: [{type: cue, name: {expression: 'text("glow_", alarm, "_", holder.gems)'}}]
"""
    )
    broadcast = Broadcast(Match(pack, "vault"))
    ann = broadcast.watch(1)
    player = CuePlayer(pack, ann.view)
    cues = player.play(ann.events, 0)
    for command in (
        Command("join", 1, blackboard={"gems": 2}),
        Command("set_keys", keys={"alarm": 1}),
    ):
        broadcast.step(command)
        cues += player.play(ann.events, ann.view.tick)
    assert [(cue["name"], cue["state"]) for cue in cues] == [
        ("glow_0_2", "on"),
        ("glow_0_2", "off"),
        ("glow_1_2", "on"),
    ]
    assert load_bundle(bundle_of(loaded_from(VAULT), for_client=True).data).is_for_client


@pytest.mark.slow
def test_simulate_prints_the_keys(tmp_path):
    (tmp_path / "vault.yaml").write_text(VAULT)
    command = [*TICKWOOD, "simulate", "--pack", str(tmp_path / "vault.yaml"), "--level", "vault"]
    outcome = json.loads(subprocess.check_output([*command, "--ticks", "2", "--json"]))
    assert outcome["keys"] == {"alarm": 0, "codes": []}
    assert [seat["keys"] for seat in outcome["seats"]] == [{"gems": 0}] * 3


def test_every_id_of_a_node_or_an_effect_can_be_computed():
    vault()
    for scheme in (*NODES.values(), *EFFECTS.values()):
        for field in scheme.fields.values():
            inner = getattr(field, "item", None) or getattr(field, "value", field)
            assert not isinstance(inner, BuffId | SkillId | UnitId), (scheme.label, field.name)


def test_a_loadout_replaces_a_bots_hero_and_a_bad_one_changes_nothing():
    match = Match(vault(), "vault", bots=True)
    match.step()
    events = match.step([Command("join", 1, name="Ann", blackboard={"gems": 1, "perks": [2]})])
    assert [event.name for event in events] == ["rejected"]
    assert "item 0 of key 'perks' must be a text" in events[0].as_dict()["message"]
    (refusal,) = match.step([Command("set_keys", keys={"alarm": 10**5000})])
    assert refusal.message == "key 'alarm' takes a number within 1e15 of 0, not a huge number"
    assert match.seats[0].controller == "bot"
    events = match.step([Command("join", 1, name="Ann", blackboard={"gems": 5})])
    assert {"text": "Ann has 5", "to": [1]}.items() <= events[-1].as_dict().items()


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"alarms": 1}, "no key 'alarms'"),
        ({"pick": 1}, "'pick' takes a text"),
        ({"codes": [1, True]}, "item 1 of key 'codes'"),
        ({"codes": [0] * 10_001}, "at most 10,000 items"),
        ({"codes": [1e16]}, "within 1e15"),
        ({"wanted": 1}, "only trees write"),
        ({"pick": None}, "not None"),
    ],
)
async def test_a_bad_key_is_named_and_nothing_is_written(keys, said):
    async with local_server(vault()) as http:
        id = await http.match("vault")
        body = {"alarm": 5, **keys}
        for path, sent in (
            (f"/v1/matches/{id}/keys", {"keys": body}),
            ("/v1/matches", {"level": "vault", "params": body}),
        ):
            status, answer = await http.call("POST", path, sent)
            assert (status, answer["error"]["code"]) == (400, "bad_params")
            assert said in answer["error"]["message"]
        assert (await http.call("DELETE", f"/v1/matches/{id}"))[1]["keys"]["alarm"] == 0


async def test_a_repeated_request_changes_the_seat_or_is_refused():
    async with local_server(vault()) as http:
        id = await http.match("vault", start="when_ready")

        async def ask(**more):
            body = {"name": "Ann", "player_id": "a", **more}
            status, answer = await http.call("POST", f"/v1/matches/{id}/seats", body)
            return answer["error"]["code"] if status >= 400 else status

        async def seat():
            return (await http.call("GET", f"/v1/matches/{id}"))[1]["seats"][0]

        assert await ask(blackboard={"gem": 1}) == "bad_params"
        assert await ask(hero="thief", blackboard={"gems": 1}) == 201
        assert await ask(hero="guard") == await ask(blackboard={"gems": 2}) == 200
        assert await ask(hero="dummy") == "unknown_hero"
        assert (await seat())["hero"] == "guard"
        await http.call("POST", f"/v1/matches/{id}/pause")
        await http.call("POST", f"/v1/matches/{id}/step")
        assert await ask(hero="thief") == await ask(blackboard={"gems": 1}) == "seat_conflict"
        assert await ask() == await ask(hero="guard", blackboard={"gems": 2.0}) == 200
        assert ((await seat())["hero"], (await seat())["keys"]) == ("guard", {"gems": 2})


async def test_many_writes_in_a_pause_all_take_effect():
    async with local_server(vault()) as http, open_api(http.url) as api:
        id = await http.match("vault")
        await http.call("POST", f"/v1/matches/{id}/pause")
        for number in range(40):
            await api.write_keys(id, {"codes": [7]} if number == 35 else {"alarm": number})
        _, match = await http.call("POST", f"/v1/matches/{id}/step")
        assert match["keys"] == {"alarm": 39, "codes": [7]}


async def test_a_client_hears_the_backend_and_gets_the_result():
    async with local_server(vault()) as http, open_api(http.url) as api:
        id = await http.match("vault", params={"codes": [1, 2.5]})
        joining = Client.join(http.url, match=id, blackboard={"gems": 3}, cues="none")
        async with await joining as client:
            await api.write_keys(id, {"alarm": 1e12})
            await eventually(lambda: client.view.keys["alarm"] == 10**12)
            await http.call("DELETE", f"/v1/matches/{id}")
            await eventually(lambda: client.result is not None)
        (result,) = (await http.call("GET", "/v1/results"))[1]["results"]
        for each in (result, client.result):
            assert each["keys"] == {"alarm": 10**12, "codes": [1, 2.5]}
            assert each["seats"][0]["keys"] == {"gems": 3}


@pytest.mark.parametrize("flags", [(), pytest.param(("--workers", "2"), marks=pytest.mark.slow)])
@pytest.mark.slow
async def test_an_answered_write_survives_a_kill(tmp_path, flags):
    pack = tmp_path / "vault.yaml"
    pack.write_text(VAULT)
    flags = ("--pack", str(pack), *flags)
    folder = str(tmp_path / "data")
    with await asyncio.to_thread(ServerProcess, *flags, TICKWOOD_DATA_DIR=folder) as first:
        async with http_to(first.url) as http, open_api(first.url) as api:
            id = await http.match("vault", seats=[{"blackboard": {"gems": 4}}])
            await api.write_keys(id, {"alarm": 2})
            await http.call("POST", f"/v1/matches/{id}/pause")
            await api.write_keys(id, {"codes": [9]})
    with await asyncio.to_thread(ServerProcess, *flags, TICKWOOD_DATA_DIR=folder) as second:
        async with http_to(second.url) as http:
            _, match = await http.call("DELETE", f"/v1/matches/{id}")
    assert match["result"]["keys"] == {"alarm": 2, "codes": [9]}
    assert match["seats"][0]["keys"] == {"gems": 4}


@pytest.mark.parametrize(
    ("document", "said"),
    [
        ("{kind: level, id: a, blackboard: {k: {default: 0, sync: owner}}}", "has no owner"),
        ("{kind: buff, id: a, blackboard: {k: {default: 0, sync: all}}}", "only a level key or"),
        (
            "{kind: unit, id: a, blackboard: {k: {default: 0, sync: all}},"
            " unit_blackboard: {k: {default: 0, sync: owner}}}",
            "another `sync`",
        ),
        (
            "{kind: level, id: a, blackboard: {k: x}, units: {u: {unit: {expression: k}}}}",
            "may use only `values`",
        ),
    ],
)
def test_a_wrong_declaration_is_explained(document, said):
    assert any(said in each.message for each in problems_in(document))


def test_a_packs_own_stat_called_name_wins_and_a_computed_id_may_apply_any_buff(tmp_path):
    (tmp_path / "pack.yaml").write_text("{kind: pack, id: own, format: 1, stats: {Name: 1}}")
    (tmp_path / "rest.yaml").write_text(
        """
kind: unit
id: a
blackboard: {perk: ""}
ai: {type: add_buff, target: holder, buff: {expression: perk}, stacks: holder.name + 1}
---
{kind: buff, id: unnamed}
"""
    )
    assert check_pack(tmp_path) == []
