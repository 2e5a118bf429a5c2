kind: scenario
id: rift_a_bot_runs_past_a_tower_that_is_in_its_way
level: rift
bots: true
tick_rate: 10
units:
  vanguard: {unit: melee_minion, team: 1, at: [3850, 1400], blackboard: {lane: mid}}
steps:
  - {at_ms: 100, do: {type: despawn, target: players(2)}}
  - {at_ms: 100, do: {type: blink, target: "players(1)[2]", to: [300, 300]}}
  - {at_ms: 100, do: {type: give_reward, units: "players(1)[2]", experience: 20000}}
  - {at_ms: 14000, expect: "distance(players(1)[2], vanguard) < 600"}
---
kind: scenario
id: rift_a_bot_waits_outside_a_tower_for_its_wave
level: rift
bots: true
tick_rate: 10
units:
  vanguard: {unit: melee_minion, team: 1, at: [1100, 900], stats: {max_health: 9000}, blackboard: {lane: mid}}
steps:
  - {at_ms: 100, do: {type: despawn, target: players(2)}}
  - {at_ms: 100, do: {type: blink, target: "players(1)[2]", to: [0, 0]}}
  - {at_ms: 8000, expect: ["900 < distance(players(1)[2], red_mid_1) < 1300", red_mid_1.missing_health == 0]}
  - {at_ms: 8000, do: {type: spawn_units, unit: melee_minion, count: 4, team: 1, at: [1000, 900]}}
  - {at_ms: 12000, expect: "players(1)[2].attack_target == red_mid_1"}
