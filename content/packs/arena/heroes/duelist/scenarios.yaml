kind: scenario
id: duelist_attacks_add_up_her_speed_time
units:
  hero: {unit: duelist, team: 1}
  foe: {unit: dummy, team: 2, at: [200, 0]}
steps:
  - {at_ms: 0, unit: hero, attack: foe, expect: hero.move_speed == 340}
  - {at_ms: 400, expect: [foe.health == 1936, "near(hero.move_speed, 374)"]}
  - {at_ms: 2100, unit: hero, stop: true}
  - {at_ms: 4366, expect: "near(hero.move_speed, 374)"}
  - {at_ms: 4400, expect: hero.move_speed == 340}
---
kind: scenario
id: duelist_q_three_steps
units:
  hero: {unit: duelist, team: 1, ranks: {q: 2}}
  first: {unit: dummy, team: 2, at: [225, 195]}
  missed: {unit: dummy, team: 2, at: [225, -205]}
  last: {unit: dummy, team: 2, at: [675, 295]}
steps:
  - {at_ms: 0, unit: hero, cast: q, toward: [50, 0]}
  - {at_ms: 233, expect: first.health == 2000}
  - {at_ms: 250, unit: hero, cast: q, toward: [2000, 0], rejected: on_cooldown}
  - at_ms: 250
    expect:
      - near(hero.x, 225) and first.health == 1925 and missed.health == 2000
      - not has_state(first, "airborne")
  - {at_ms: 300, unit: hero, cast: q, toward: [2000, 0]}
  - {at_ms: 566, expect: "near(hero.x, 450)"}
  - {at_ms: 4300, unit: hero, cast: q, toward: [2000, 0]}
  - {at_ms: 4566, expect: ["near(hero.x, 675)", last.health == 1925, 'has_state(last, "airborne")']}
  - {at_ms: 5033, expect: 'has_state(last, "airborne")'}
  - {at_ms: 5066, expect: 'not has_state(last, "airborne")'}
  - {at_ms: 5100, unit: hero, cast: q, toward: [2000, 0], rejected: on_cooldown}
  - {at_ms: 12966, unit: hero, cast: q, toward: [2000, 0], rejected: on_cooldown}
  - {at_ms: 13000, unit: hero, cast: q, toward: [2000, 0]}
---
kind: scenario
id: duelist_q_scales_with_bonus_damage_and_its_window_closes
units:
  hero: {unit: duelist, team: 1, ranks: {q: 5}}
  foe: {unit: dummy, team: 2, at: [300, 0]}
steps:
  - {at_ms: 0, unit: hero, do: {type: add_buff, target: hero, buff: might}}
  - {at_ms: 0, unit: hero, cast: q, toward: [300, 0]}
  - {at_ms: 250, expect: "near(foe.health, 2000 - 165 - 0.85 * 30)"}
  - {at_ms: 4033, unit: hero, cast: q, toward: [300, 0], rejected: on_cooldown}
---
kind: scenario
id: duelist_q_is_cut_short_by_a_stun
units:
  hero: {unit: duelist, team: 1}
  foe: {unit: dummy, team: 2, at: [200, 0]}
steps:
  - {at_ms: 0, unit: hero, cast: q, toward: [300, 0]}
  - {at_ms: 133, unit: foe, do: {type: add_buff, target: hero, buff: duelist_wrong_footed}}
  - {at_ms: 1000, expect: ["near(hero.x, 112.5)", foe.health == 2000]}
---
kind: scenario
id: duelist_w_blunts_attacks_and_turns_one_skill
units:
  hero: {unit: duelist, team: 1, stats: {armor: 0}}
  brute: {unit: dummy, team: 2, at: [0, 200], stats: {attack_damage: 100}}
  foe: {unit: reaver, team: 2, at: [400, 0]}
steps:
  - {at_ms: 0, unit: hero, cast: w}
  - {at_ms: 0, unit: brute, attack: hero}
  - {at_ms: 0, unit: foe, cast: r, target: hero}
  - {at_ms: 350, expect: [hero.health == 580, 'has_state(foe, "stunned")']}
  - {at_ms: 350, expect: 'stacks_of(hero, "duelist_guard") == 0'}
  - {at_ms: 1300, expect: [hero.health == 480, 'not has_state(foe, "stunned")']}
---
kind: scenario
id: duelist_e_steps_and_shields
units:
  hero: {unit: duelist, team: 1, ranks: {e: 2}}
  foe: {unit: dummy, team: 2, at: [900, 0]}
steps:
  - {at_ms: 0, unit: hero, cast: e, toward: [0, -900], expect: hero.shield == 85}
  - {at_ms: 200, unit: foe, do: {type: damage, target: hero, amount: 50, school: pure}}
  - {at_ms: 200, expect: ["near(hero.y, -250)", hero.shield == 35, hero.health == 630]}
  - {at_ms: 1500, expect: hero.shield == 0}
---
kind: scenario
id: duelist_r_is_an_arrowhead
units:
  hero: {unit: duelist, team: 1}
  barb: {unit: dummy, team: 2, at: [230, 250]}
  tip: {unit: dummy, team: 2, at: [0, 740], health: 1000}
  beside_tip: {unit: dummy, team: 2, at: [150, 650]}
steps:
  - {at_ms: 0, unit: hero, cast: r, toward: [0, 100]}
  - {at_ms: 266, expect: barb.health == 2000}
  - {at_ms: 300, expect: [barb.health == 1880, tip.health == 730, beside_tip.health == 2000]}
