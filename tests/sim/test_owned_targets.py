"""An untargetable summon can be attacked by its owner, and by nobody else."""

import pytest

from support.packs import outcomes_of

PACK = """
kind: buff
id: aloof
effects: [{type: bind_state, state: untargetable}]
---
kind: unit
id: effigy
stats: {max_health: 500}
buffs: [aloof]
---
kind: unit
id: striker
stats: {max_health: 100, attack_damage: 10, attack_speed: 1, attack_range: 300}
attack: ATTACK
---
kind: scenario
id: only_the_owner_hits
blackboard: {made: {type: unit}}
units:
  maker: {unit: striker, team: 1}
  other: {unit: striker, team: 1, at: [0, 100], stats: {attack_damage: 70}}
steps:
  - {at_ms: 0, unit: maker, do: {type: summon, unit: effigy, team: 2, at: [200, 0], key: made}}
  - {at_ms: 100, unit: maker, do: {type: attack, target: made}}
  - {at_ms: 100, unit: other, do: {type: attack, target: made}}
  - {at_ms: 1000, expect: made.health == 490}
"""


@pytest.mark.parametrize("attack", ["{windup: 0.25}", "{projectile_speed: 2000}"])
def test_only_its_owner_can_attack_an_untargetable_summon(attack):
    (outcome,) = outcomes_of(PACK.replace("ATTACK", attack))
    assert outcome.failures == []
