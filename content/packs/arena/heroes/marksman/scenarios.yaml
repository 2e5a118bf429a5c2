kind: scenario
id: marksman_every_fifth_attack_is_stronger
units:
  hero: {unit: marksman, team: 1, stats: {attack_speed: 1}}
  foe: {unit: dummy, team: 2, at: [500, 0]}
steps:
  - {at_ms: 0, unit: hero, attack: foe}
  - {at_ms: 900, expect: foe.health == 1940}
  - {at_ms: 3900, expect: foe.health == 2000 - 4 * 60}
  - {at_ms: 4900, expect: foe.health == 2000 - 4 * 60 - 90}
  - {at_ms: 8900, expect: foe.health == 2000 - 8 * 60 - 90}
  - {at_ms: 9900, expect: foe.health == 2000 - 8 * 60 - 180}
---
kind: scenario
id: marksman_q_pierces_widens_and_ends
units:
  hero: {unit: marksman, team: 1, ranks: {q: 5}}
  before: {unit: dummy, team: 2, at: [200, 111]}
  first: {unit: dummy, team: 2, at: [500, 0]}
  same_tick: {unit: dummy, team: 2, at: [505, 0]}
  after: {unit: dummy, team: 2, at: [800, 139]}
  too_wide: {unit: dummy, team: 2, at: [800, -141]}
  caught: {unit: dummy, team: 2, at: [1380, 0]}
  too_far: {unit: dummy, team: 2, at: [1400, 0]}
steps:
  - {at_ms: 0, unit: hero, do: {type: add_buff, target: caught, buff: netted}}
  - {at_ms: 0, unit: hero, cast: q, toward: [100, 0]}
  - {at_ms: 0, expect: [hero.mana == 240, 'cooldown_ms(hero, "q") == 6000']}
  - {at_ms: 800, expect: first.health == 2000}
  - {at_ms: 833, expect: "near(first.health, 2000 - 333)"}
  - at_ms: 2000
    expect:
      - near(same_tick.health, 2000 - 333 * 0.6) and near(after.health, 2000 - 333 * 0.6)
      - near(caught.health, 2000 - 333)
      - before.health == 2000 and too_wide.health == 2000 and too_far.health == 2000
---
kind: scenario
id: marksman_w_spends_and_regains_charges
units:
  hero: {unit: marksman, team: 1}
steps:
  - {at_ms: 0, unit: hero, cast: w, toward: [801, 0], rejected: out_of_range}
  - {at_ms: 0, unit: hero, cast: w, toward: [300, 0], expect: 'charges_of(hero, "w") == 2'}
  - {at_ms: 500, unit: hero, cast: w, toward: [500, 0]}
  - {at_ms: 1000, unit: hero, cast: w, toward: [700, 0], expect: hero.mana == 255}
  - {at_ms: 29966, unit: hero, cast: w, toward: [0, 300], rejected: on_cooldown}
  - {at_ms: 30000, unit: hero, cast: w, toward: [0, 300], expect: 'charges_of(hero, "w") == 0'}
---
kind: scenario
id: marksman_w_catches_one_hero_once
units:
  hero: {unit: marksman, team: 1}
  first: {unit: dummy, team: 2, at: [500, 0]}
  second: {unit: dummy, team: 2, at: [500, 400]}
  pet: {unit: mimic_reflection, team: 2, at: [500, 0]}
steps:
  - {at_ms: 0, unit: hero, cast: w, toward: [500, 0]}
  - {at_ms: 500, unit: hero, cast: w, toward: [500, 0]}
  - {at_ms: 966, expect: first.health == 2000}
  - {at_ms: 1000, expect: [first.health == 1970, 'has_state(first, "rooted")', pet.health == 200]}
  - {at_ms: 1600, unit: second, move: [500, 0]}
  - {at_ms: 2266, expect: [first.health == 1970, 'not has_state(first, "rooted")']}
  - {at_ms: 3500, expect: [second.y == 0, second.health == 2000]}
---
kind: scenario
id: marksman_e_nets_the_first_and_recoils
units:
  hero: {unit: marksman, team: 1}
  first: {unit: dummy, team: 2, at: [400, 0], stats: {armor: 100}}
  second: {unit: dummy, team: 2, at: [600, 0]}
steps:
  - {at_ms: 0, unit: hero, cast: e, toward: [400, 0]}
  - at_ms: 250
    expect:
      - near(hero.x, -390) and first.health == 1920
      - first.move_speed == 150 and has_state(first, "revealed")
  - {at_ms: 3166, expect: ['stacks_of(first, "netted") == 1', second.health == 2000]}
  - {at_ms: 3200, expect: [first.move_speed == 300, 'not has_state(first, "revealed")']}
---
kind: scenario
id: marksman_e_recoils_on_a_miss
units:
  hero: {unit: marksman, team: 1}
steps:
  - {at_ms: 0, unit: hero, cast: e, toward: [0, 10]}
  - {at_ms: 250, expect: "near(hero.y, -390)"}
---
kind: scenario
id: marksman_r_hits_the_first_hero_in_its_way
units:
  hero: {unit: marksman, team: 1}
  pet: {unit: mimic_reflection, team: 2, at: [400, 0]}
  guard: {unit: dummy, team: 2, at: [1000, 0]}
  mark: {unit: dummy, team: 2, at: [2400, 0]}
steps:
  - {at_ms: 0, unit: hero, cast: r, target: mark, expect: 'has_state(mark, "revealed")'}
  - {at_ms: 1400, expect: guard.health == 2000}
  - {at_ms: 2500, expect: [guard.health == 1750, mark.health == 2000, pet.health == 200]}
---
kind: scenario
id: marksman_r_is_broken_by_a_stun
units:
  hero: {unit: marksman, team: 1}
  mark: {unit: dummy, team: 2, at: [900, 0]}
steps:
  - {at_ms: 0, unit: hero, cast: r, target: mark}
  - {at_ms: 1000, unit: mark, do: {type: add_buff, target: hero, buff: duelist_wrong_footed}}
  - {at_ms: 1000, expect: ['cooldown_ms(hero, "r") == 5000', 'not has_state(mark, "revealed")']}
  - {at_ms: 3000, expect: mark.health == 2000}
