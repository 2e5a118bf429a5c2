"""Generates seeded packs from the schemes, with well-typed but extreme values."""

import json
import random

from content.compile.scheme import REQUIRED
from content.compiler import load_layers
from content.default_rules import default_rules_pack
from content.fields import kinds
from content.fields.keys import KeyName
from content.fields.references import RulesWord
from content.layers import Layer
from content.nodes.base import EFFECTS, NODES
from content.nodes.plugins import load_plugins
from content.problems import ContentError
from content.reading.documents import read_documents
from content.scenarios.runner import ScenarioRun
from sim import Match

UNIT = ["caster", "holder", "foe", "friend", "nobody", "foe.owner", "nearest(few, [0, 0])"]
NUMBER = [
    *(0, 1, 1, 2, 3, 0.5, 100, 700, "-1 * one", "0 * one", "one / 0", "1e-300 * one"),
    *("1e15 * one", "-1e15 * one", "1e15 * 1e15", "9e5 * one", "nobody.x", "foe.health", "2.5"),
]
POINT = [[0, 0], [300, 0], [1e6, -1e6], "spot", "[1e15 * one, 0]", "[0, 0] / 0", *UNIT]
BY_TYPE = {
    "number": NUMBER,
    "plain number": [0, 1, 100, 1e-9, 1e15],
    "whole number": [0, 1, 2, 15],
    "bool": [True, False, "foe.alive", "one / 0 > 1", "one > 1"],
    "true or false": [True, False],
    "point": POINT,
    "plain point": [[0, 0], [100, 0], [0, 100], [-1e6, 1e6]],
    "points": [[], [[0, 0]], [[0, 0], [0, 0]], [[300, 0], "foe"]],
    "unit": UNIT,
    "units": [*UNIT, "few", "[]", "[foe, foe, nobody]", "players()"],
    "text": ["yard", "hero", "one", "few", "nobody", "part"],
    "buff id": ["odd"],
    "skill id": ["trick"],
    "unit id": ["thing"],
    "stat": ["max_health", "move_speed", "attack_speed", "armor", "max_mana", "attack_range"],
    "resource": ["mana", "gold"],
    "event": ["damaged", "unit_died", "collided", "skill_cast", "ping"],
    "any": [1, "few", "foe"],
}
KEYS = {"unit": "nobody", "units": "few", "number": "one", "point": "spot"}


class RandomPack:
    """Holds one generated pack, as JSON text."""

    def __init__(self, seed):
        load_plugins()
        self._rng = random.Random(seed)
        self.text = json.dumps(self._documents())

    def _value(self, field, depth):
        rng = self._rng
        if isinstance(field, kinds.ListOf):
            return [
                self._value(field.item, depth) for _ in range(field.at_least + rng.randrange(3))
            ]
        if isinstance(field, kinds.Part):
            return self._filled(field.scheme, depth)
        if isinstance(field, kinds.Word):
            return rng.choice(field.choices)
        if isinstance(field, RulesWord):
            return rng.choice(list(field.names(default_rules_pack().rules)))
        if isinstance(field, KeyName):
            return KEYS.get(rng.choice(field.of_types or ["unit"]))
        if isinstance(field, kinds.RegionName):
            return "yard"
        if field.takes in ("node", "tree"):
            return self._typed(NODES, depth + 1) if depth < 2 else {"type": "wait", "ms": 50}
        return rng.choice(BY_TYPE.get(field.takes, [None]))

    def _filled(self, scheme, depth):
        return {
            field.name: self._value(field, depth)
            for field in scheme.fields.values()
            if field.default is REQUIRED or self._rng.random() < 0.4
        }

    def _typed(self, registry, depth):
        scheme = registry[self._rng.choice(sorted(registry))]
        return {"type": scheme.type_name, **self._filled(scheme, depth)}

    def _documents(self):
        effects = [self._typed(EFFECTS, 1)] if self._rng.random() < 0.4 else []
        node = self._typed(NODES, 0)
        stats = {"max_health": 500, "move_speed": 300, "attack_damage": 300, "attack_speed": 2}
        keys = {"one": 1, "few": [], "nobody": {"type": "unit"}, "spot": {"type": "point"}}
        units = {
            name: {"unit": "thing", "team": team, "at": [x, 0]}
            for name, team, x in (("me", 1, 0), ("friend", 1, 0), ("foe", 2, 150))
        }
        steps = [
            {"at_ms": 0, "set": {"few": "[foe, friend, me]"}},
            {"at_ms": 0, "unit": "me", "do": {"type": "add_buff", "target": "few", "buff": "odd"}},
            {"at_ms": 0, "unit": "foe", "attack": "me"},
            {"at_ms": 0, "unit": "me", "cast": "q"},
            {"at_ms": 300, "unit": "me", "cast": "q"},
            {"at_ms": 500, "unit": "me", "do": {"type": "kill", "target": "foe"}},
            {"at_ms": 600, "unit": "me", "cast": "q"},
        ]
        yard = {"yard": {"at": [0, 0], "radius": 200}}
        return [
            {"kind": "pack", "id": "odd", "format": 1},
            {"kind": "buff", "id": "odd", "effects": effects, "max_stacks": 3},
            {"kind": "tree", "id": "part", "tree": {"type": "fail"}},
            {"kind": "skill", "id": "trick", "cast": node, "events": {"ping": {}}},
            {
                "kind": "unit",
                "id": "thing",
                "tags": ["hero"],
                "stats": stats,
                "skills": {"q": "trick"},
            },
            {"kind": "level", "id": "yard", "blackboard": keys, "units": units, "regions": yard},
            {"kind": "scenario", "id": "run", "level": "yard", "steps": steps, "until_ms": 1200},
        ]

    def _read(self, problems):
        layer = Layer("odd")
        for documents, _ in read_documents(self.text, "odd.json", problems):
            for data in documents:
                layer.add(data, data.mark, problems)
        return [layer]

    def play(self):
        """Run the pack's scenario. Return False if the pack fails its checks."""
        try:
            loaded = load_layers("odd", self._read)
        except ContentError:
            return False
        run = ScenarioRun(loaded.pack, loaded.scenarios[0])
        while not run.is_over():
            run.advance()
            if run.tick == 5:
                run.match = Match.restore(loaded.pack, run.match.snapshot())
        return True
