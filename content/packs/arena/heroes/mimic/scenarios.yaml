kind: scenario
id: mimic_cracks_close_one_by_one
units:
  hero: {unit: mimic, team: 1, stats: {attack_speed: 1}}
  foe: {unit: dummy, team: 2, at: [200, 0], stats: {magic_resist: 20}}
steps:
  - {at_ms: 0, unit: hero, attack: foe}
  - {at_ms: 300, expect: [foe.health == 1939, foe.magic_resist == 16]}
  - {at_ms: 1500, unit: hero, stop: true, expect: foe.magic_resist == 12}
  - {at_ms: 4300, expect: foe.magic_resist == 16}
  - {at_ms: 5300, expect: foe.magic_resist == 20}
---
kind: scenario
id: mimic_q_spares_its_middle_and_renews_cracks
units:
  hero: {unit: mimic, team: 1, stats: {ability_power: 100}}
  middle: {unit: dummy, team: 2, at: [580, 0]}
  rim: {unit: dummy, team: 2, at: [500, 200], stats: {magic_resist: 4}}
  outside: {unit: dummy, team: 2, at: [860, 0]}
steps:
  - {at_ms: 0, unit: hero, do: {type: add_buff, target: rim, buff: mimic_cracked}}
  - {at_ms: 1000, unit: hero, cast: q, toward: [500, 0]}
  - {at_ms: 1400, expect: [rim.health == 1850, middle.health == 2000, outside.health == 2000]}
  - {at_ms: 5366, expect: rim.magic_resist == 0}
  - {at_ms: 5400, expect: rim.magic_resist == 4}
---
kind: scenario
id: mimic_w_heals_and_mends
units:
  hero: {unit: mimic, team: 1, health: 100, ranks: {w: 2}}
steps:
  - {at_ms: 0, unit: hero, cast: w, expect: hero.health == 160}
  - {at_ms: 1000, expect: hero.health == 175}
  - {at_ms: 5000, expect: hero.health == 205}
---
kind: scenario
id: mimic_e_fights_heroes_first_and_fades
units:
  hero: {unit: mimic, team: 1, ranks: {e: 3}}
  pet: {unit: mimic_reflection, team: 2, at: [400, 100]}
  foe: {unit: dummy, team: 2, at: [600, 0]}
steps:
  - {at_ms: 0, unit: hero, cast: e, toward: [400, 0], expect: 'len(tagged("summon", 1)) == 1'}
  - {at_ms: 300, expect: foe.health == 1960}
  - {at_ms: 6000, expect: 'len(tagged("summon", 1)) == 0'}
  - {at_ms: 7000, expect: [foe.health == 2000 - 6 * 40, pet.health == 200]}
---
kind: scenario
id: mimic_r_casts_once_with_his_own_rank_and_stats
units:
  hero: {unit: mimic, team: 1, ranks: {r: 2}}
  victim: {unit: reaver, team: 2, at: [950, 0], ranks: {r: 3}}
  foe: {unit: dummy, team: 2, at: [0, 400]}
steps:
  - {at_ms: 0, unit: hero, cast: r, target: victim, expect: hero.mana == 325}
  - {at_ms: 233, expect: 'skill_in(hero, "r") == "mimic_r"'}
  - {at_ms: 250, expect: ['skill_in(hero, "r") == "reaver_r"', 'can_cast(victim, "r")']}
  - {at_ms: 1000, unit: hero, do: {type: add_buff, target: hero, buff: might}}
  - {at_ms: 1000, unit: hero, cast: r, target: foe}
  - at_ms: 1350
    expect:
      - foe.health == 2000 - 250 - 0.75 * 30
      - hero.mana == 325 and skill_in(hero, "r") == "mimic_r"
  - {at_ms: 54966, unit: hero, cast: r, target: victim, rejected: on_cooldown}
  - {at_ms: 55000, unit: hero, cast: r, target: victim}
---
kind: scenario
id: mimic_r_gets_no_second_cast_from_a_kill
units:
  hero: {unit: mimic, team: 1}
  victim: {unit: reaver, team: 2, at: [400, 0], health: 125}
  foe: {unit: dummy, team: 2, at: [0, 400]}
steps:
  - {at_ms: 0, unit: hero, cast: r, target: victim}
  - {at_ms: 300, unit: hero, cast: r, target: victim}
  - {at_ms: 1000, unit: hero, cast: r, target: foe, rejected: on_cooldown}
  - {at_ms: 1000, expect: [not victim.alive, hero.attack_damage == 61]}
---
kind: scenario
id: mimic_r_lapses_and_needs_an_enemy_hero
units:
  hero: {unit: mimic, team: 1}
  victim: {unit: duelist, team: 2, at: [400, 0], ranks: {r: 0}}
  ally: {unit: reaver, team: 1, at: [0, 400]}
  pet: {unit: mimic_reflection, team: 2, at: [0, -400]}
steps:
  - {at_ms: 0, unit: hero, cast: r, target: ally, rejected: bad_target}
  - {at_ms: 0, unit: hero, cast: r, target: pet, rejected: bad_target}
  - {at_ms: 0, unit: hero, cast: r, target: victim}
  - {at_ms: 90233, expect: 'skill_in(hero, "r") == "duelist_r"'}
  - {at_ms: 90266, expect: ['skill_in(hero, "r") == "mimic_r"', 'can_cast(hero, "r")']}
---
kind: scenario
id: mimic_r_gets_the_stolen_variant
units:
  hero: {unit: mimic, team: 1}
  victim: {unit: berserker, team: 2, at: [400, 0]}
steps:
  - {at_ms: 0, unit: hero, cast: r, target: victim}
  - {at_ms: 1000, unit: hero, cast: r, expect: hero.mana == 375}
  - {at_ms: 3900, unit: victim, do: {type: damage, target: hero, amount: 5000}}
  - {at_ms: 3900, expect: hero.health == 1}
  - {at_ms: 4100, unit: victim, do: {type: damage, target: hero, amount: 5}, expect: not hero.alive}
---
kind: scenario
id: mimic_r_keeps_its_cooldown_when_a_stolen_channel_breaks
units:
  hero: {unit: mimic, team: 1}
  victim: {unit: marksman, team: 2, at: [400, 0]}
steps:
  - {at_ms: 0, unit: hero, cast: r, target: victim}
  - {at_ms: 500, unit: hero, cast: r, target: victim}
  - {at_ms: 1000, unit: victim, do: {type: add_buff, target: hero, buff: duelist_wrong_footed}}
  - {at_ms: 3000, expect: ['cooldown_ms(hero, "r") == 77000', victim.health == 580]}
