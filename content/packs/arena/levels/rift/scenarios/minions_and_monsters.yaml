kind: scenario
id: rift_waves_march_every_thirty_seconds
level: rift
tick_rate: 10
steps:
  - {at_ms: 9900, expect: len(tagged("minion")) == 0}
  - {at_ms: 10000, expect: ['len(tagged("minion", 1)) == 18', 'len(tagged("minion", 2)) == 18']}
  - at_ms: 20000
    expect:
      - distance(nearest(tagged("minion", 1), [-5750, -1000]), [-5750, -1000]) < 100
      - distance(nearest(tagged("minion", 2), [5750, 1000]), [5750, 1000]) < 100
  - {at_ms: 21000, do: {type: despawn, target: tagged("minion")}}
  - {at_ms: 39900, expect: len(tagged("minion")) == 0}
  - {at_ms: 40000, expect: len(tagged("minion")) == 36}
---
kind: scenario
id: rift_waves_grow_with_time_and_in_an_open_lane
level: rift
tick_rate: 2
steps:
  - {at_ms: 1000, do: {type: kill, target: [red_mid_1, red_mid_2, red_mid_3]}}
  - at_ms: 10000
    expect:
      - nearest(tagged("minion"), [-4300, -4300]).level == 9
      - nearest(tagged("minion"), [-5600, -4200]).level == 1
      - nearest(tagged("minion"), [4300, 4300]).level == 1
  - {at_ms: 11000, do: {type: despawn, target: tagged("minion")}}
  - {at_ms: 100000, expect: 'nearest(tagged("minion", 1), [-5600, -4200]).level == 2'}
---
kind: scenario
id: rift_minions_answer_a_call_for_help_and_tire_of_it
level: rift
units:
  raider: {unit: dummy, team: 2, at: [200, 200]}
  keeper: {unit: dummy, team: 1, at: [-300, -300]}
  bait: {unit: melee_minion, team: 2, at: [-200, 200], stats: {max_health: 5000}}
blackboard:
  slinger: {type: unit}
steps:
  - {at_ms: 0, do: {type: spawn_units, unit: ranged_minion, team: 1, at: [50, 50], key: slinger}}
  - {at_ms: 900, expect: slinger.attack_target == bait}
  - {at_ms: 1000, do: {type: damage, target: keeper, amount: 1, source: raider}}
  - {at_ms: 2500, expect: slinger.attack_target == raider}
  - {at_ms: 4000, expect: slinger.attack_target == bait}
---
kind: scenario
id: rift_camps_fight_together_leash_and_heal
level: rift
tick_rate: 10
units:
  hunter: {unit: dummy, team: 1, at: [-4100, -1500], stats: {move_speed: 250}}
blackboard:
  wolves: []
steps:
  - {at_ms: 21000, do: {type: find_units, key: wolves, at: hunter, radius: 600, side: any, with_tags: [monster]}}
  - {at_ms: 22000, expect: [len(wolves) == 3, hunter.missing_health == 0]}
  - {at_ms: 22000, do: {type: damage, target: "wolves[0]", amount: 200, source: hunter}}
  - {at_ms: 23000, expect: ["wolves[1].attack_target == hunter", "wolves[2].attack_target == hunter"]}
  - {at_ms: 24000, unit: hunter, move: [-5750, -2300], expect: hunter.missing_health > 0}
  - at_ms: 34000
    expect:
      - near(wolves[0], wolves[0].home, 200)
      - wolves[0].missing_health == 0
      - not is_set(wolves[0].attack_target)
      - not has_state(wolves[0], "invulnerable")
---
kind: scenario
id: rift_camps_pay_and_come_back
level: rift
tick_rate: 2
units:
  hunter: {unit: dummy, team: 1, at: [-3950, 700]}
steps:
  - {at_ms: 21000, expect: len(tagged("monster")) == 24}
  - at_ms: 22000
    do: {type: damage, target: 'nearest(tagged("monster"), hunter)', amount: 9000, source: hunter}
    expect: [hunter.gold == 95, hunter.experience == 180]
  - {at_ms: 96000, expect: len(tagged("monster")) == 23}
  - {at_ms: 98000, expect: len(tagged("monster")) == 24}
