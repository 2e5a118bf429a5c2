kind: scenario
id: berserker_attacks_give_fury_up_to_the_cap
units:
  hero: {unit: berserker, team: 1}
  full: {unit: berserker, team: 1, at: [0, 900], fury: 98}
  foe: {unit: dummy, team: 2, at: [200, 0]}
  other: {unit: dummy, team: 2, at: [200, 900]}
steps:
  - {at_ms: 0, unit: hero, attack: foe, expect: hero.fury == 0}
  - {at_ms: 0, unit: full, attack: other}
  - {at_ms: 400, expect: [hero.fury == 5, foe.health == 1934, full.fury == 100]}
  - {at_ms: 2000, expect: hero.fury == 10}
---
kind: scenario
id: berserker_q_heals_at_once
units:
  hero: {unit: berserker, team: 1, health: 100, fury: 40, ranks: {q: 2}}
steps:
  - {at_ms: 0, unit: hero, cast: q, expect: ["near(hero.health, 178)", hero.fury == 0]}
  - {at_ms: 11966, unit: hero, cast: q, rejected: on_cooldown}
  - {at_ms: 12000, unit: hero, cast: q, expect: "near(hero.health, 218)"}
---
kind: scenario
id: berserker_w_cows_those_who_stay
units:
  hero: {unit: berserker, team: 1, ranks: {w: 3}}
  stays: {unit: dummy, team: 2, at: [300, 0], stats: {attack_damage: 100}}
  leaves: {unit: dummy, team: 2, at: [0, 400]}
  ally: {unit: dummy, team: 1, at: [-200, 0]}
steps:
  - {at_ms: 0, unit: hero, cast: w}
  - {at_ms: 0, expect: [stays.attack_damage == 80, leaves.move_speed == 240, ally.move_speed == 300]}
  - {at_ms: 0, unit: leaves, move: [0, 2000]}
  - {at_ms: 600, expect: [leaves.move_speed == 300, stays.move_speed == 240]}
  - {at_ms: 4000, expect: [stays.attack_damage == 100, stays.move_speed == 300]}
---
kind: scenario
id: berserker_e_hits_along_his_path
units:
  hero: {unit: berserker, team: 1}
  passed: {unit: dummy, team: 2, at: [0, 100]}
  grazed: {unit: dummy, team: 2, at: [125, 450]}
  aside: {unit: dummy, team: 2, at: [135, 250]}
  behind: {unit: dummy, team: 2, at: [0, -60]}
steps:
  - {at_ms: 0, unit: hero, cast: e, toward: [0, 50]}
  - {at_ms: 366, expect: passed.health == 2000}
  - at_ms: 400
    expect:
      - near(hero.y, 500) and hero.fury == 10
      - passed.health == 1930 and grazed.health == 1930
      - aside.health == 2000 and behind.health == 2000
---
kind: scenario
id: berserker_r_holds_off_death_and_slows
units:
  hero: {unit: berserker, team: 1}
  foe: {unit: dummy, team: 2, at: [900, 0]}
steps:
  - {at_ms: 0, unit: foe, do: {type: add_buff, target: hero, buff: netted}}
  - {at_ms: 0, unit: foe, do: {type: add_buff, target: hero, buff: duelist_wrong_footed}}
  - {at_ms: 100, unit: hero, cast: r, expect: [hero.fury == 50, hero.move_speed == 345]}
  - {at_ms: 200, unit: foe, do: {type: add_buff, target: hero, buff: netted}}
  - {at_ms: 200, expect: hero.move_speed == 345}
  - {at_ms: 5000, unit: foe, do: {type: damage, target: hero, amount: 5000}}
  - {at_ms: 5000, expect: hero.health == 1}
  - {at_ms: 5200, unit: foe, do: {type: damage, target: hero, amount: 5}, expect: not hero.alive}
