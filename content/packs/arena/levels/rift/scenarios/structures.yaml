kind: scenario
id: rift_structures_fall_in_order
level: rift
units:
  raider: {unit: dummy, team: 1, at: [0, 0]}
steps:
  - {at_ms: 100, unit: raider, attack: red_mid_2, rejected: bad_target}
  - at_ms: 100
    do: {type: damage, target: [red_mid_1, red_mid_2, red_core], amount: 100, school: pure}
    expect: [red_mid_1.missing_health == 100, red_mid_2.missing_health == 0, red_core.missing_health == 0]
  - at_ms: 200
    do: {type: kill, target: red_mid_1}
    expect:
      - stacks_of(red_mid_2, "sheltered") == 0
      - stacks_of(red_mid_3, "sheltered") == 1
      - stacks_of(red_top_2, "sheltered") == 1
      - stacks_of(blue_mid_2, "sheltered") == 1
  - {at_ms: 300, do: {type: kill, target: red_mid_2}, expect: 'stacks_of(red_core_top, "sheltered") == 1'}
  - at_ms: 400
    do: {type: kill, target: red_mid_3}
    expect: stacks_of(red_core_top, "sheltered") + stacks_of(red_core_bottom, "sheltered") == 0
  - {at_ms: 500, do: {type: kill, target: red_core_top}, expect: 'stacks_of(red_core, "sheltered") == 1'}
  - {at_ms: 600, do: {type: kill, target: red_core_bottom}, expect: 'stacks_of(red_core, "sheltered") == 0'}
---
kind: scenario
id: rift_towers_take_minions_first_until_a_hero_is_hurt
level: rift
units:
  raider: {unit: dummy, team: 2, at: [-800, -1200], stats: {attack_damage: 10}}
  keeper: {unit: dummy, team: 1, at: [-700, -1100]}
  bait: {unit: melee_minion, team: 2, at: [-500, -1000], stats: {max_health: 5000}}
steps:
  - {at_ms: 2000, expect: [blue_mid_1.attack_target == bait, raider.missing_health == 0]}
  - {at_ms: 2000, unit: raider, attack: keeper}
  - {at_ms: 2500, expect: blue_mid_1.attack_target == raider}
  - {at_ms: 3000, unit: raider, stop: true}
  - {at_ms: 7000, expect: [blue_mid_1.attack_target == raider, raider.missing_health > 300]}
  - {at_ms: 7000, do: {type: blink, target: raider, to: [0, -500]}}
  - {at_ms: 7700, expect: blue_mid_1.attack_target == bait}
---
kind: scenario
id: rift_skills_do_not_harm_structures
level: rift
steps:
  - at_ms: 100
    do: {type: damage, target: red_mid_1, amount: 100, tags: [skill]}
    expect: red_mid_1.missing_health == 0
---
kind: scenario
id: rift_fountains_heal_their_own_and_burn_the_rest
level: rift
units:
  guest: {unit: reaver, team: 1, at: [-6000, -6000], health: 10, mana: 0}
  intruder: {unit: dummy, team: 2, at: [-5900, -6200]}
steps:
  - {at_ms: 3000, expect: [not intruder.alive, 0.2 < guest.health_percent < 0.5]}
  - {at_ms: 9500, expect: [guest.missing_health == 0, guest.mana == guest.max_mana]}
