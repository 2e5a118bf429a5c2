kind: scenario
id: reaver_attack_bleeds_after_its_damage
units:
  hero: {unit: reaver, team: 1}
  foe: {unit: dummy, team: 2, at: [200, 0]}
steps:
  - {at_ms: 0, unit: hero, attack: foe}
  - {at_ms: 400, expect: [foe.health == 1936, 'stacks_of(foe, "bleed") == 1']}
  - {at_ms: 500, unit: hero, stop: true}
  - {at_ms: 1666, expect: foe.health == 1936 - 13 / 4}
  - {at_ms: 5400, expect: [foe.health == 1936 - 13, 'stacks_of(foe, "bleed") == 0']}
---
kind: scenario
id: reaver_might_needs_five_of_his_own_stacks_on_a_hero
units:
  hero: {unit: reaver, team: 1, level: 18, stats: {attack_damage: 100}}
  twin: {unit: reaver, team: 1, at: [0, 900]}
  foe: {unit: dummy, team: 2, at: [900, 0]}
  pet: {unit: mimic_reflection, team: 2, at: [-900, 0]}
steps:
  - {at_ms: 0, unit: twin, do: {type: add_buff, target: foe, buff: bleed, stacks: 4}}
  - {at_ms: 0, unit: hero, do: {type: add_buff, target: foe, buff: bleed, stacks: 4}}
  - {at_ms: 0, unit: hero, do: {type: add_buff, target: pet, buff: bleed, stacks: 5}}
  - {at_ms: 0, expect: hero.attack_damage == 100}
  - {at_ms: 100, unit: hero, do: {type: add_buff, target: foe, buff: bleed}}
  - {at_ms: 100, expect: [hero.attack_damage == 330, twin.attack_damage == 64]}
  - {at_ms: 5100, expect: hero.attack_damage == 100}
---
kind: scenario
id: reaver_q_heals_for_three_heroes_at_most
units:
  hero: {unit: reaver, team: 1, health: 152, ranks: {q: 5}}
  east: {unit: dummy, team: 2, at: [240, 0]}
  west: {unit: dummy, team: 2, at: [-510, 0]}
  north: {unit: dummy, team: 2, at: [0, 300]}
  south: {unit: dummy, team: 2, at: [0, -300]}
  close: {unit: dummy, team: 2, at: [0, 239]}
steps:
  - {at_ms: 0, unit: hero, cast: q, expect: [hero.mana == 218, 'cooldown_ms(hero, "q") == 5000']}
  - {at_ms: 466, expect: east.health == 2000}
  - at_ms: 500
    expect:
      - near(east.health, 2000 - 259.6) and near(west.health, 2000 - 259.6)
      - near(close.health, 2000 - 259.6 * 0.35) and stacks_of(close, "bleed") == 0
      - near(hero.health, 152 + 500 * 0.36)
---
kind: scenario
id: reaver_w_empowers_one_attack
units:
  hero: {unit: reaver, team: 1, ranks: {w: 3}}
  foe: {unit: dummy, team: 2, at: [200, 0]}
steps:
  - {at_ms: 0, unit: hero, cast: w, expect: [hero.mana == 223, 'cooldown_ms(hero, "w") == 5000']}
  - {at_ms: 0, unit: hero, attack: foe}
  - at_ms: 400
    expect: [foe.health == 2000 - 96, "near(foe.move_speed, 30)", 'stacks_of(foe, "bleed") == 1']
  - {at_ms: 1366, expect: "near(foe.move_speed, 30)"}
  - {at_ms: 1400, expect: foe.move_speed == 300}
  - {at_ms: 2000, expect: [foe.health == 2000 - 96 - 3.25 - 64, foe.move_speed == 300]}
---
kind: scenario
id: reaver_w_lapses
units:
  hero: {unit: reaver, team: 1}
  foe: {unit: dummy, team: 2, at: [200, 0]}
steps:
  - {at_ms: 0, unit: hero, cast: w}
  - {at_ms: 4000, unit: hero, attack: foe}
  - {at_ms: 4400, expect: [foe.health == 1936, foe.move_speed == 300]}
---
kind: scenario
id: reaver_e_pulls_a_sector
units:
  hero: {unit: reaver, team: 1, ranks: {e: 2}}
  tip: {unit: dummy, team: 2, at: [0, 580]}
  edge: {unit: dummy, team: 2, at: [180, 400]}
  wide: {unit: dummy, team: 2, at: [260, 400]}
  far: {unit: dummy, team: 2, at: [0, 590]}
  ally: {unit: dummy, team: 1, at: [0, 400]}
steps:
  - {at_ms: 0, unit: hero, cast: e, toward: [0, 100]}
  - {at_ms: 0, expect: [hero.mana == 203, 'cooldown_ms(hero, "e") == 23500']}
  - {at_ms: 233, expect: tip.move_speed == 300}
  - {at_ms: 250, expect: [tip.move_speed == 180, edge.move_speed == 180, wide.move_speed == 300]}
  - at_ms: 500
    expect:
      - near(tip.y, 130) and near(distance(hero, edge), 130) and tip.health == 2000
      - wide.y == 400 and far.y == 590 and ally.y == 400
  - {at_ms: 1266, expect: tip.move_speed == 300}
---
kind: scenario
id: reaver_r_counts_stacks_and_ignores_armor
units:
  hero: {unit: reaver, team: 1, ranks: {r: 2}}
  foe: {unit: dummy, team: 2, at: [475, 0], stats: {armor: 200, magic_resist: 200}}
  far: {unit: dummy, team: 2, at: [476, 0]}
steps:
  - {at_ms: 0, unit: hero, cast: r, target: far, rejected: out_of_range}
  - {at_ms: 0, unit: hero, do: {type: add_buff, target: foe, buff: bleed, stacks: 5}}
  - {at_ms: 0, unit: hero, cast: r, target: foe, expect: hero.mana == 163}
  - {at_ms: 333, expect: foe.health == 2000}
  - {at_ms: 350, expect: foe.health == 2000 - (250 + 0.75 * 30) * 2}
  - {at_ms: 1000, unit: hero, cast: r, target: foe, rejected: on_cooldown}
---
kind: scenario
id: reaver_r_kills_and_goes_again
units:
  hero: {unit: reaver, team: 1}
  first: {unit: dummy, team: 2, at: [300, 0], health: 125}
  second: {unit: dummy, team: 2, at: [0, 300], health: 100}
  third: {unit: dummy, team: 2, at: [0, -300]}
steps:
  - {at_ms: 0, unit: hero, cast: r, target: first}
  - {at_ms: 350, expect: [not first.alive, hero.attack_damage == 94]}
  - {at_ms: 20000, unit: hero, cast: r, target: second}
  - {at_ms: 20350, expect: [not second.alive, hero.mana == 163]}
  - {at_ms: 40400, unit: hero, cast: r, target: third, rejected: on_cooldown}
---
kind: scenario
id: reaver_r_gains_nothing_from_anothers_kill
units:
  hero: {unit: reaver, team: 1}
  ally: {unit: dummy, team: 1, at: [0, 900]}
  first: {unit: dummy, team: 2, at: [300, 0], health: 50}
  second: {unit: dummy, team: 2, at: [0, 300]}
steps:
  - {at_ms: 0, unit: hero, cast: r, target: first}
  - {at_ms: 100, unit: ally, do: {type: damage, target: first, amount: 50}}
  - {at_ms: 500, unit: hero, cast: r, target: second, rejected: on_cooldown}
  - {at_ms: 500, expect: hero.attack_damage == 64}
---
kind: scenario
id: reaver_q_blade_and_handle_at_rank_one
units:
  hero: {unit: reaver, team: 1}
  far: {unit: dummy, team: 2, at: [240, 0]}
  close: {unit: dummy, team: 2, at: [0, 239]}
steps:
  - {at_ms: 0, unit: hero, cast: q}
  - {at_ms: 500, expect: [far.health == 2000 - 114, "near(close.health, 2000 - 39.9)"]}
---
kind: scenario
id: reaver_bleed_needs_no_caster
units: {foe: {unit: dummy, team: 2}}
steps:
  - {at_ms: 0, do: {type: add_buff, target: foe, buff: bleed}}
  - {at_ms: 5000, expect: foe.health == 2000 - 12}
