kind: unit
id: review_totem
stats: {max_health: 100}
buffs: [review_field]
---
kind: buff
id: review_field
effects:
  - {type: aura, side: enemies, radius: 300, buff: review_doom}
---
kind: buff
id: review_doom
on_removed: {type: kill, target: holder}
---
kind: buff
id: review_mark
---
kind: scenario
id: a_death_that_a_removal_causes_is_concluded_on_its_tick
units:
  hero: {unit: dummy, team: 1}
  victim: {unit: dummy, team: 2, at: [200, 0]}
blackboard: {totem: {type: unit}}
steps:
  - {at_ms: 0, unit: hero, do: {type: summon, unit: review_totem, key: totem}}
  - {at_ms: 0, do: {type: add_buff, target: victim, buff: review_mark}}
  - {at_ms: 100, do: {type: kill, target: totem}}
  - at_ms: 100
    expect:
      - not victim.alive
      - stacks_of(victim, "review_mark") == 0
---
kind: buff
id: review_farewell
on_removed: {type: log, message: removed}
---
kind: scenario
id: on_removed_runs_when_the_holder_leaves_the_map
units:
  hero: {unit: dummy}
steps:
  - {at_ms: 0, do: {type: add_buff, target: hero, buff: review_farewell}}
  - {at_ms: 100, do: {type: despawn, target: hero}}
expect_log: [[100, removed]]
---
kind: skill
id: review_jab
describe: {aim: unit, range: 300, ranks: 2}
passive_buffs: [review_plating]
cast: {type: damage, target: target, amount: 100}
buffs:
  review_plating:
    effects:
      - {type: modify_stat, stat: armor, add: 10 * rank}
---
kind: skill
id: review_curse
describe: {aim: unit}
cast:
  type: sequence
  children:
    - {type: blink, target: target, to: [900, 900]}
    - {type: gain_resource, target: target, resource: mana, amount: -50}
    - {type: change_cooldown, target: target, slots: [q], add_ms: 5000}
    - {type: kill, target: target}
---
kind: skill
id: review_channel
describe: {lock_ms: 1000, locks: [], interrupted_by: [move]}
cast: {type: wait, ms: 1000}
---
kind: unit
id: review_monk
tags: [hero]
stats: {max_health: 1000, max_mana: 100, move_speed: 300, attack_damage: 100, attack_speed: 1, attack_range: 900}
attack: {projectile_speed: 600}
skills: {q: review_jab, w: review_curse, e: review_channel}
---
kind: scenario
id: an_aborted_approach_is_not_cast_by_a_later_chase
units:
  hero: {unit: review_monk, team: 1}
  victim: {unit: dummy, team: 2, at: [900, 0]}
steps:
  - at_ms: 0
    unit: hero
    do:
      type: selector
      children:
        - {type: time_max, ms: 200, child: {type: cast, slot: q, target: victim, approach: true}}
        - {type: chase, target: victim, within: 200}
  - {at_ms: 4000, expect: [hero.x > 650, victim.health == 2000]}
---
kind: scenario
id: a_granted_copy_of_a_skill_leaves_the_passive_buffs_of_the_one_beneath
units:
  hero: {unit: review_monk, ranks: {q: 2}}
steps:
  - {at_ms: 0, unit: hero, do: {type: grant_skill, slot: q, skill: review_jab, rank: 1, duration_ms: 500}}
  - {at_ms: 1000, expect: hero.armor == 20}
---
kind: buff
id: review_ward
effects:
  - {type: intercept, of: skill_hit, cancel: true, consume: true}
---
kind: scenario
id: a_ward_cancels_every_kind_of_action
units:
  hero: {unit: review_monk, team: 1}
  victim: {unit: review_monk, team: 2, at: [300, 0]}
steps:
  - {at_ms: 0, do: {type: add_buff, target: victim, buff: review_ward}}
  - {at_ms: 0, unit: hero, cast: w, target: victim}
  - at_ms: 0
    expect:
      - victim.alive and victim.x == 300 and victim.mana == 100
      - cooldown_ms(victim, "q") == 0
  - {at_ms: 100, unit: hero, cast: w, target: victim}
  - {at_ms: 100, expect: not victim.alive}
---
kind: scenario
id: a_channel_that_moving_breaks_ends_the_walk_in_hand
units:
  hero: {unit: review_monk}
steps:
  - {at_ms: 0, unit: hero, move: [3000, 0]}
  - {at_ms: 1000, unit: hero, cast: e}
  - {at_ms: 1900, expect: hero.x <= 300}
---
kind: scenario
id: a_bouncing_projectile_ends_after_its_max_hits
units:
  hero: {unit: dummy, team: 1}
  a: {unit: dummy, team: 2, at: [300, 0]}
  b: {unit: dummy, team: 2, at: [300, 300]}
steps:
  - at_ms: 0
    unit: hero
    do:
      type: spawn_projectile
      target: a
      speed: 1500
      max_hits: 3
      on_hit:
        type: sequence
        children:
          - {type: damage, target: target, amount: 100}
          - {type: change_projectile, target: b if target == a else a}
  - {at_ms: 3000, expect: [a.health == 1800, b.health == 1900]}
---
kind: buff
id: review_charged
effects:
  - {type: empower_attack, on_hit: {type: log, message: charged}}
---
kind: scenario
id: a_deflected_attack_lands_once
units:
  hero: {unit: review_monk, team: 1}
  a: {unit: dummy, team: 2, at: [600, 0]}
  b: {unit: dummy, team: 2, at: [800, 0]}
blackboard: {shots: []}
steps:
  - {at_ms: 0, do: {type: add_buff, target: hero, buff: review_charged}}
  - {at_ms: 0, unit: hero, attack: a}
  - {at_ms: 400, unit: hero, stop: true}
  - at_ms: 400
    unit: a
    do:
      type: sequence
      children:
        - {type: find_projectiles, key: shots, radius: 1000}
        - {type: change_projectile, projectile: shots, toward: b}
  - {at_ms: 3000, expect: [a.health == 1900, b.health == 2000]}
---
kind: buff
id: review_swollen
effects:
  - {type: modify_stat, stat: ability_power, add: 1e15, percent: 1e15}
---
kind: scenario
id: a_stat_stays_within_the_range_of_numbers
units:
  hero: {unit: dummy}
steps:
  - {at_ms: 0, do: {type: add_buff, target: hero, buff: review_swollen}}
  - {at_ms: 0, unit: hero, do: {type: wait, ms: hero.ability_power}}
  - {at_ms: 100, expect: hero.ability_power == 1e15}
---
kind: scenario
id: taking_over_ones_own_projectile_changes_nothing
units:
  hero: {unit: dummy, team: 1}
  victim: {unit: dummy, team: 2, at: [300, 0]}
steps:
  - at_ms: 0
    unit: hero
    do:
      type: spawn_projectile
      toward: victim
      speed: 1500
      range: 900
      max_hits: 0
      on_hit:
        type: sequence
        children:
          - {type: damage, target: target, amount: 0.001}
          - {type: change_projectile, take_over: true}
  - {at_ms: 1000, expect: victim.health == 2000 - 0.001}
---
kind: skill
id: review_echo
passive_buffs: [review_echoing]
buffs:
  review_echoing:
    stacking: replace
    effects:
      - {type: borrow, source: holder, slots: [q]}
---
kind: unit
id: review_echoer
skills: {q: review_echo}
---
kind: scenario
id: a_passive_that_borrows_its_own_skill_does_not_recurse
units: {hero: {unit: review_echoer}}
steps:
  - at_ms: 100
    expect: stacks_of(hero, "review_echoing") == 1
---
kind: skill
id: review_grasp
passive_buffs: [review_grasping]
buffs:
  review_grasping:
    effects:
      - {type: borrow, source: "tagged('hero')[0]", slots: [e]}
---
kind: unit
id: review_grasper
skills: {w: review_grasp}
---
kind: buff
id: review_loan
blackboard: {lender: {type: unit}}
effects:
  - {type: borrow, source: lender, slots: [w]}
---
kind: scenario
id: a_borrowed_passive_does_not_borrow_in_turn
units:
  monk: {unit: review_monk}
  grasper: {unit: review_grasper}
  hero: {unit: dummy}
steps:
  - {at_ms: 0, do: {type: add_buff, target: hero, buff: review_loan, with: {lender: grasper}}}
  - at_ms: 0
    expect:
      - skill_in(grasper, "e") == "review_channel"
      - skill_in(hero, "w") == "review_grasp" and skill_in(hero, "e") == ""
---
kind: scenario
id: a_walk_too_slow_to_end_goes_on
units: {hero: {unit: dummy, stats: {move_speed: 1e-310}}}
steps:
  - {at_ms: 0, unit: hero, move: [1000, 0]}
  - {at_ms: 100, expect: hero.x < 1}
---
kind: buff
id: review_mirror
effects:
  - type: intercept
    scale: 0.5
    tree: {type: damage, target: target, amount: 10, school: pure, source: holder}
---
kind: scenario
id: two_intercepts_that_strike_back_do_not_loop
units:
  a: {unit: dummy}
  b: {unit: dummy, team: 2, at: [300, 0]}
steps:
  - {at_ms: 0, do: {type: add_buff, target: [a, b], buff: review_mirror}}
  - {at_ms: 0, unit: a, do: {type: damage, target: b, amount: 100}}
  - {at_ms: 100, expect: [a.health == 1995, b.health == 1950]}
---
kind: buff
id: review_fragile
effects:
  - {type: damage, amount: 5000}
---
kind: unit
id: review_doomed
stats: {max_health: 100}
keeps_corpse: true
buffs: [review_fragile]
---
kind: scenario
id: a_unit_that_its_own_buff_kills_at_spawn_has_no_health
units: {a: {unit: review_doomed}}
steps:
  - {at_ms: 100, expect: not a.alive and a.health == 0}
---
kind: buff
id: review_form
blackboard: {s: {type: unit}}
effects: [{type: borrow, source: s, base_stats: true}]
---
kind: buff
id: review_other_form
blackboard: {s: {type: unit}}
effects: [{type: borrow, source: s, base_stats: true}]
---
kind: scenario
id: the_end_of_one_borrowed_form_leaves_another_on
units: {a: {unit: dummy}, r: {unit: reaver}, m: {unit: marksman}}
steps:
  - {at_ms: 0, do: {type: add_buff, target: a, buff: review_form, duration_ms: 200, with: {s: r}}}
  - {at_ms: 100, do: {type: add_buff, target: a, buff: review_other_form, duration_ms: 2000, with: {s: m}}}
  - {at_ms: 500, expect: a.max_health == 580}
  - {at_ms: 2100, expect: a.max_health == 2000}
