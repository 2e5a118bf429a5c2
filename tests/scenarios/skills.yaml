- kind: unit
  id: tester
  tags: [hero]
  stats: {max_health: 1000, max_mana: 100, move_speed: 300, attack_damage: 10, attack_speed: 1, attack_range: 100}
  growth: {max_health: 100}
  skills: {q: poke, w: chant, e: darts, r: combo}
- kind: unit
  id: archer
  stats: {max_health: 1000, attack_damage: 10, attack_speed: 0.7, attack_range: 900, move_speed: 300}
  attack: {projectile_speed: 1000, windup: 0}
- kind: unit
  id: imp
  stats: {max_health: 10, attack_damage: 5000, attack_speed: 1, attack_range: 100, move_speed: 300}
  ai:
    type: sequence
    children: [{type: find_units, key: prey, radius: 1000}, {type: attack, target: prey}]
  blackboard: {prey: {type: unit}}
- kind: skill
  id: poke
  describe: {aim: unit, range: 500, cost: {mana: 60}, cooldown_ms: 1000, lock_ms: 300}
  values: {harm: [10, 20]}
  stolen: {values: {harm: [1, 2]}}
  cast: {type: sequence, children: [{type: wait, ms: 300}, {type: damage, target: target, amount: by_rank(harm)}]}
- kind: skill
  id: chant
  describe: {lock_ms: 1000, locks: [], interrupted_by: [stunned, silenced, move, displaced]}
  cast: {type: sequence, children: [{type: wait, ms: 1000}, {type: log, message: chanted}]}
  on_interrupted: {type: log, message: broken}
- kind: skill
  id: darts
  describe: {aim: direction, cooldown_ms: 100, charges: {max: 2, recharge_ms: 1000}}
  cast: {type: log, message: dart}
- kind: skill
  id: combo
  describe: {cooldown_ms: 5000, cost: {mana: 10}, recasts: {count: 2, window_ms: 1000, gap_ms: 200}}
  cast: {type: heal, target: caster, amount: cast_number}
- {kind: buff, id: hush, duration_ms: 500, effects: [{type: bind_state, state: silenced}]}
- {kind: buff, id: veil, duration_ms: 500, effects: [{type: bind_state, state: stealthed}]}
- {kind: buff, id: phase, duration_ms: 500, effects: [{type: bind_state, state: untargetable}]}
- {kind: buff, id: aegis, duration_ms: 500, effects: [{type: bind_state, state: invulnerable}]}
- {kind: buff, id: limp, duration_ms: 1000, effects: [{type: bind_state, state: disarmed}]}
- kind: buff
  id: heavy_blow
  effects: [{type: empower_attack, bonus_damage: 5, on_hit: {type: log, message: heavy}}]

- kind: scenario
  id: each_refusal_has_its_reason_and_spends_nothing
  units:
    a: {unit: tester, ranks: {w: 0}}
    near: {unit: dummy, team: 2, at: [500, 0]}
    far: {unit: dummy, team: 2, at: [501, 0]}
    ally: {unit: dummy}
  steps:
    - {at_ms: 0, unit: a, cast: w, rejected: not_learned}
    - {at_ms: 0, unit: a, cast: passive, rejected: not_learned}
    - {at_ms: 0, unit: a, cast: q, rejected: bad_target}
    - {at_ms: 0, unit: a, cast: e, rejected: bad_target}
    - {at_ms: 0, unit: a, cast: q, target: ally, rejected: bad_target}
    - {at_ms: 0, unit: a, attack: ally, rejected: bad_target}
    - {at_ms: 0, unit: a, cast: q, target: far, rejected: out_of_range}
    - {at_ms: 0, unit: a, learn: q, rejected: cannot_learn}
    - {at_ms: 0, do: {type: add_buff, target: a, buff: hush}}
    - {at_ms: 0, unit: a, cast: q, target: near, rejected: disabled}
    - {at_ms: 0, expect: [a.mana == 100, 'cooldown_ms(a, "q") == 0']}
    - {at_ms: 1000, unit: a, cast: q, target: near, expect: [a.mana == 40, 'cooldown_ms(a, "q") == 1000']}
    - {at_ms: 1966, unit: a, cast: q, target: near, rejected: on_cooldown}
    - {at_ms: 2000, unit: a, cast: q, target: near, rejected: not_enough_resource}
    - {at_ms: 2000, do: {type: gain_resource, target: a, resource: mana, amount: 20}}
    - {at_ms: 2000, unit: a, cast: q, target: near}
    - {at_ms: 2100, do: {type: kill, target: a}}
    - {at_ms: 2100, unit: a, cast: r, rejected: dead}
    - {at_ms: 3000, expect: near.health == 1990}
- kind: scenario
  id: the_unseen_and_the_untargetable_cannot_be_aimed_at
  units: &pair {a: {unit: tester, health: 500}, b: {unit: dummy, team: 2, at: [200, 0]}}
  steps:
    - {at_ms: 0, do: {type: add_buff, target: b, buff: veil}}
    - {at_ms: 100, unit: a, cast: q, target: b, rejected: bad_target}
    - {at_ms: 600, do: {type: add_buff, target: b, buff: phase}}
    - {at_ms: 600, unit: a, attack: b, rejected: bad_target}
    - {at_ms: 1200, do: {type: add_buff, target: b, buff: aegis}}
    - {at_ms: 1200, unit: a, cast: q, target: b}
    - {at_ms: 2000, expect: b.health == 2000}
- kind: scenario
  id: haste_and_changed_cooldowns
  units: {a: {unit: tester, stats: {haste: 100}}, b: {unit: dummy, team: 2}}
  steps:
    - {at_ms: 0, unit: a, cast: q, target: b, expect: 'cooldown_ms(a, "q") == 500'}
    - {at_ms: 100, do: {type: change_cooldown, target: a, slots: q, scale: 0.5, add_ms: -100}, expect: 'cooldown_ms(a, "q") == 100'}
- kind: scenario
  id: one_cast_is_buffered_and_a_move_waits
  units: *pair
  steps:
    - {at_ms: 0, unit: a, cast: q, target: b}
    - {at_ms: 0, unit: a, move: [0, 900]}
    - {at_ms: 100, unit: a, cast: e, toward: [1, 0]}
    - {at_ms: 200, unit: a, cast: r, rejected: busy}
    - {at_ms: 300, expect: [a.y == 0, b.health == 1990]}
    - {at_ms: 1300, expect: "near(a.y, 300)"}
  expect_log: [[300, dart]]
- kind: scenario
  id: approach_walks_into_range
  units: {a: {unit: tester}, b: {unit: dummy, team: 2, at: [800, 0]}}
  steps:
    - {at_ms: 0, unit: a, cast: q, target: b, approach: true}
    - {at_ms: 900, expect: a.mana == 100}
    - {at_ms: 2000, expect: [a.mana == 40, 300 <= a.x <= 310, b.health == 1990]}
- kind: scenario
  id: a_channel_ends_on_each_of_its_interruptions
  units: *pair
  steps:
    - {at_ms: 0, unit: a, cast: w}
    - {at_ms: 100, unit: a, move: [0, 10]}
    - {at_ms: 200, unit: a, cast: w}
    - {at_ms: 300, unit: b, do: {type: pull, target: a, stop_short: 100}}
    - {at_ms: 400, unit: a, cast: w}
    - {at_ms: 500, do: {type: add_buff, target: a, buff: hush}}
    - {at_ms: 1100, unit: a, cast: w}
    - {at_ms: 1200, do: {type: interrupt, target: a}}
    - {at_ms: 2000, unit: a, cast: w}
  until_ms: 4000
  expect_log: [[100, broken], [300, broken], [500, broken], [1200, broken], [3000, chanted]]
- kind: scenario
  id: every_kind_of_death_ends_channels_and_dashes
  units:
    hit: {unit: tester}
    slain: {unit: tester}
    bled: {unit: tester, health: 1}
    gassed: {unit: tester, at: [0, 900]}
    removed: {unit: tester}
    enemy: {unit: reaver, team: 2}
  steps:
    - {at_ms: 0, unit: enemy, do: {type: add_buff, target: bled, buff: bleed}}
    - at_ms: 1000
      do:
        type: for_each
        in: [hit, slain, bled, gassed, removed]
        child:
          type: sequence
          children:
            - {type: cast, unit: target, slot: w}
            - {type: fork, tree: {type: dash, target: target, toward: "target + [900, 0]", ms: 1000}}
    - {at_ms: 1000, do: {type: poison_circle, center: [0, 0], radius: 500, every_ms: 250, phases: [{wait_ms: 300, radius: 500, damage: 5000}]}}
    - {at_ms: 1250, do: {type: damage, target: hit, amount: 5000}}
    - {at_ms: 1250, do: {type: kill, target: slain}}
    - {at_ms: 1250, do: {type: despawn, target: removed}}
    - {at_ms: 3000, expect: [hit.x == slain.x == bled.x == gassed.x == removed.x == 240, not (bled.alive or gassed.alive)]}
  expect_log: [[1250, broken], [1250, broken], [1250, broken], [1250, broken]]
- kind: scenario
  id: charges_come_back_one_at_a_time
  units: *pair
  steps:
    - {at_ms: 0, unit: a, cast: e, toward: [1, 0]}
    - {at_ms: 33, unit: a, cast: e, toward: [1, 0], rejected: on_cooldown}
    - {at_ms: 100, unit: a, cast: e, toward: [1, 0]}
    - {at_ms: 966, unit: a, cast: e, toward: [1, 0], rejected: on_cooldown}
    - {at_ms: 1000, unit: a, cast: e, toward: [1, 0], expect: 'charges_of(a, "e") == 0'}
    - {at_ms: 2000, expect: 'charges_of(a, "e") == 1'}
    - {at_ms: 9000, expect: 'charges_of(a, "e") == 2'}
- kind: scenario
  id: recasts_are_free_and_the_cooldown_counts_from_the_first
  units: *pair
  steps:
    - {at_ms: 0, unit: a, cast: r}
    - {at_ms: 100, unit: a, cast: r, rejected: on_cooldown}
    - {at_ms: 200, unit: a, cast: r}
    - {at_ms: 1200, unit: a, cast: r, expect: [a.health == 506, a.mana == 90]}
    - {at_ms: 1500, unit: a, cast: r, rejected: on_cooldown}
    - {at_ms: 5000, unit: a, cast: r, expect: a.health == 507}
    - {at_ms: 6033, unit: a, cast: r, rejected: on_cooldown}
- kind: scenario
  id: a_stolen_skill_uses_its_variant_and_gives_the_slot_back
  units: {a: {unit: tester}, thief: {unit: reaver, team: 2, mana: 30}}
  steps:
    - {at_ms: 0, unit: thief, cast: q}
    - {at_ms: 600, do: {type: heal, target: a, amount: 999}}
    - {at_ms: 600, unit: thief, do: {type: grant_skill, slot: q, stolen_from: a, rank: 2, casts: 1, free: true}}
    - {at_ms: 700, unit: thief, cast: q, target: a}
    - {at_ms: 1000, expect: [a.health == 998, 'skill_in(thief, "q") == "reaver_q"', 'cooldown_ms(thief, "q") == 8000']}
- kind: scenario
  id: a_granted_skill_expires_or_is_revoked
  units: *pair
  steps:
    - {at_ms: 0, unit: b, do: {type: grant_skill, slot: w, skill: chant, duration_ms: 500}}
    - {at_ms: 600, unit: b, cast: w, rejected: not_learned}
    - {at_ms: 700, unit: b, do: {type: grant_skill, slot: w, skill: chant}}
    - {at_ms: 700, unit: b, cast: w}
    - {at_ms: 800, do: {type: revoke_skill, target: b, slot: w}}
  until_ms: 2000
  expect_log: [[800, broken]]
- kind: scenario
  id: growth_by_level
  units: {a: {unit: tester, level: 2}, b: {unit: tester, level: 18}}
  steps: [{at_ms: 0, expect: ["near(a.health, 1072)", "near(b.max_health, 2700)", b.bonus_max_health == 0]}]
- kind: scenario
  id: attacks_chase_keep_their_rate_and_can_be_empowered
  units: {a: {unit: tester}, b: {unit: dummy, team: 2, at: [500, 0]}}
  steps:
    - {at_ms: 0, unit: a, attack: b}
    - {at_ms: 0, do: {type: add_buff, target: a, buff: heavy_blow}}
    - {at_ms: 1233, expect: [a.x == 300, b.health == 2000]}
    - {at_ms: 1266, expect: b.health == 1985}
    - {at_ms: 2100, unit: a, attack: b}
    - {at_ms: 2266, expect: b.health == 1975}
    - {at_ms: 3100, do: {type: add_buff, target: a, buff: limp}}
    - {at_ms: 4000, unit: a, stop: true}
    - {at_ms: 6000, expect: b.health == 1975}
  expect_log: [[1266, heavy]]
- kind: scenario
  id: ranged_attacks_fly_crit_and_do_not_drift
  units: {a: {unit: archer, stats: {crit_chance: 1, crit_damage: 2}}, b: {unit: dummy, team: 2, at: [550, 0]}}
  steps:
    - {at_ms: 0, unit: a, attack: b}
    - {at_ms: 400, expect: b.health == 2000}
    - {at_ms: 600, expect: b.health == 1980}
    - {at_ms: 100600, expect: b.health == 2000 - 71 * 20}
- kind: scenario
  id: attack_move_fights_what_it_meets_and_goes_on
  units: {a: {unit: tester}, b: {unit: dummy, team: 2, at: [900, 100], health: 15}}
  steps:
    - {at_ms: 0, unit: a, attack_move: [2000, 0]}
    - {at_ms: 9000, expect: [not b.alive, "a == [2000, 0]"]}
- kind: scenario
  id: an_order_on_every_tick_loses_no_speed
  units: *pair
  tree: {type: fork, tree: {type: move_to, unit: a, to: [0, 5000]}}
  steps: [{at_ms: 1000, expect: "near(a.y, 300)"}]
- kind: scenario
  id: dashes_knocks_pulls_and_blinks
  units: *pair
  steps:
    - at_ms: 0
      unit: a
      do: {type: sequence, children: [{type: dash, toward: [0, 1], distance: 300, speed: 600}, {type: log, message: landed}]}
    - {at_ms: 0, unit: a, do: {type: knock, target: b, distance: 100, ms: 100}}
    - {at_ms: 100, expect: ["near(a, [0, 60])", "b == [300, 0]"]}
    - {at_ms: 600, do: {type: blink, target: a, to: [-700, 0]}}
    - {at_ms: 600, unit: a, do: {type: pull, target: b, stop_short: 100}}
    - {at_ms: 900, expect: "b == [-600, 0]"}
    - {at_ms: 1000, unit: a, do: {type: time_max, ms: 100, child: {type: dash, toward: [-700, 900], ms: 900}}}
    - {at_ms: 2000, expect: "near(a, [-700, 100])"}
  expect_log: [[500, landed]]
- kind: scenario
  id: a_summon_fights_for_its_owner_and_goes_in_time
  blackboard: {pet: {type: unit}}
  units: *pair
  steps:
    - {at_ms: 0, unit: a, do: {type: summon, unit: imp, duration_ms: 2000, key: pet, tree: {type: log, message: summoned}}}
    - {at_ms: 1000, expect: [not b.alive, a.kills == 1, pet.owner == a, pet.alive]}
    - {at_ms: 2000, expect: not pet.alive}
    - {at_ms: 2100, unit: a, do: {type: summon, unit: imp, key: pet}}
    - {at_ms: 2200, do: {type: despawn, target: a}, expect: not pet.alive}
  expect_log: [[0, summoned]]
- kind: scenario
  id: spending_is_all_or_nothing
  units: *pair
  steps:
    - {at_ms: 0, unit: a, do: {type: spend_resource, resource: mana, amount: 101}, expect: a.mana == 100}
    - {at_ms: 100, unit: a, do: {type: spend_resource, resource: mana, amount: 100}, expect: a.mana == 0}
