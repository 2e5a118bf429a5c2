kind: scenario
id: wraith_possesses_a_soul
units:
  hero: {unit: wraith, team: 1, health: 315}
  victim: {unit: reaver, team: 2, at: [200, 0], health: 1, ranks: {q: 2, w: 0}}
  foe: {unit: dummy, team: 2, at: [0, 400]}
steps:
  - {at_ms: 0, unit: hero, cast: w, toward: [200, 0]}
  - {at_ms: 500, expect: [not victim.alive, hero.wraith_last_soul.x == 200]}
  - {at_ms: 600, unit: hero, attack: victim}
  - at_ms: 1000
    expect:
      - not hero.wraith_last_soul.alive
      - hero.max_health == 652 and hero.health == 326
      - hero.attack_damage == 64 and hero.armor == 37 and hero.attack_range == 175
      - skill_in(hero, "e") == "reaver_e" and skill_in(hero, "r") == "wraith_r"
  - {at_ms: 2000, unit: hero, cast: w, rejected: not_learned}
  - {at_ms: 2000, unit: hero, cast: q}
  - {at_ms: 2500, expect: ["near(foe.health, 2000 - 150.4)", "near(hero.health_percent, 0.56, 0.0001)"]}
  - {at_ms: 10966, expect: 'skill_in(hero, "q") == "reaver_q"'}
  - at_ms: 11000
    expect:
      - near(hero.health, 630 * 0.56) and hero.attack_damage == 57
      - skill_in(hero, "q") == "wraith_q" and cooldown_ms(hero, "w") == 3000
---
kind: scenario
id: wraith_borrowed_casts_end_with_the_possession
units:
  hero: {unit: wraith, team: 1}
  victim: {unit: reaver, team: 2, at: [200, 0]}
  foe: {unit: dummy, team: 2, at: [0, 400]}
steps:
  - {at_ms: 0, unit: hero, do: {type: kill, target: victim}}
  - {at_ms: 600, unit: hero, do: {type: attack, target: wraith_last_soul}}
  - {at_ms: 10700, unit: hero, cast: q}
  - {at_ms: 12000, expect: foe.health == 2000}
---
kind: scenario
id: wraith_goes_from_body_to_body
units:
  hero: {unit: wraith, team: 1, health: 315}
  first: {unit: marksman, team: 2, at: [200, 0]}
  second: {unit: duelist, team: 2, at: [0, 700]}
steps:
  - {at_ms: 0, unit: hero, do: {type: kill, target: first}}
  - {at_ms: 0, unit: hero, do: {type: attack, target: wraith_last_soul}}
  - {at_ms: 2000, unit: hero, do: {type: kill, target: second}, expect: hero.attack_range == 650}
  - {at_ms: 2000, unit: hero, do: {type: attack, target: wraith_last_soul}}
  - {at_ms: 3000, expect: ['skill_in(hero, "q") == "duelist_q"', hero.y == 0]}
  - {at_ms: 12000, expect: hero.attack_range == 125}
  - {at_ms: 13000, expect: [hero.attack_range == 200, "near(hero.health, 315)"]}
---
kind: scenario
id: wraith_soul_is_his_alone_and_fades
units:
  hero: {unit: wraith, team: 1}
  twin: {unit: wraith, team: 1, at: [400, 0]}
  victim: {unit: reaver, team: 2, at: [200, 0]}
steps:
  - {at_ms: 0, unit: hero, do: {type: kill, target: victim}}
  - at_ms: 100
    unit: twin
    do:
      type: selector
      children: [{type: attack, target: hero.wraith_last_soul}, {type: log, message: refused}]
  - {at_ms: 7966, expect: hero.wraith_last_soul.alive}
  - {at_ms: 8000, expect: [not hero.wraith_last_soul.alive, hero.attack_damage == 57]}
expect_log: [[100, refused]]
---
kind: scenario
id: wraith_gets_souls_only_from_his_own_kills_of_enemy_heroes
units:
  hero: {unit: wraith, team: 1}
  ally: {unit: dummy, team: 1, at: [400, 0]}
  victim: {unit: reaver, team: 2, at: [200, 0]}
  pet: {unit: mimic_reflection, team: 2, at: [0, 200]}
steps:
  - {at_ms: 0, unit: ally, do: {type: kill, target: victim}}
  - {at_ms: 0, unit: hero, do: {type: kill, target: [pet, ally]}}
  - {at_ms: 100, expect: 'len(tagged("soul")) == 0'}
---
kind: scenario
id: wraith_q_stabs_a_line_and_freezes
units:
  hero: {unit: wraith, team: 1}
  tip: {unit: dummy, team: 2, at: [-540, 0]}
  aside: {unit: dummy, team: 2, at: [-300, 115]}
steps:
  - {at_ms: 0, unit: hero, cast: q, toward: [-10, 0]}
  - {at_ms: 200, expect: ["near(tip.health, 2000 - 64.9)", aside.health == 2000]}
  - {at_ms: 4000, expect: "near(tip.health, 2000 - 74.9)"}
---
kind: scenario
id: wraith_w_frightens_the_first
units:
  hero: {unit: wraith, team: 1}
  first: {unit: dummy, team: 2, at: [400, 0]}
  second: {unit: dummy, team: 2, at: [600, 0]}
steps:
  - {at_ms: 0, unit: hero, cast: w, toward: [400, 0]}
  - {at_ms: 200, expect: [first.health == 1940, 'has_state(first, "feared")']}
  - {at_ms: 1500, expect: ["near(first.x, 625, 15)", second.health == 2000]}
---
kind: scenario
id: wraith_e_hides_him_until_he_strikes
units:
  hero: {unit: wraith, team: 1}
  foe: {unit: dummy, team: 2, at: [200, 0]}
steps:
  - {at_ms: 0, unit: hero, do: {type: add_buff, target: foe, buff: wraith_frostbite}}
  - {at_ms: 0, unit: hero, cast: e, expect: "near(hero.move_speed, 414)"}
  - {at_ms: 1100, unit: foe, attack: hero, rejected: bad_target}
  - {at_ms: 1100, unit: hero, attack: foe}
  - {at_ms: 1500, expect: ["can_see(foe, hero)", hero.move_speed == 345]}
---
kind: scenario
id: wraith_r_vanishes_and_strikes
units:
  hero: {unit: wraith, team: 1, ranks: {r: 3}}
  wounded: {unit: dummy, team: 2, at: [790, 0], health: 1000}
  left_behind: {unit: dummy, team: 2, at: [100, 0]}
steps:
  - {at_ms: 0, unit: hero, cast: r, toward: [500, 0]}
  - {at_ms: 100, unit: left_behind, attack: hero, rejected: bad_target}
  - at_ms: 400
    expect:
      - hero.x == 500 and not has_state(hero, "untargetable")
      - near(wounded.health, 1000 - 68.4 - 200) and left_behind.health == 2000
