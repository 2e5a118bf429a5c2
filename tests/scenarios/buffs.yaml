- {kind: buff, id: plate, duration_ms: 1000, max_stacks: 3, effects: [{type: modify_stat, stat: armor, add: 10 * stacks}]}
- {kind: buff, id: loose, duration_ms: 1000, max_stacks: 2, stacking: independent}
- {kind: buff, id: longer, duration_ms: 1000, stacking: extend}
- {kind: buff, id: stubborn, duration_ms: 1000, stacking: ignore, links: [plate]}
- {kind: buff, id: shared, duration_ms: 1000, max_stacks: 9, per_caster: false}
- kind: buff
  id: afresh
  duration_ms: 2000
  max_stacks: 5
  stacking: replace
  effects: [{type: periodic_damage, every_ms: 1000, amount: 10, school: pure}]
- {kind: buff, id: ward, duration_ms: 1000, effects: [{type: shield, amount: 50}]}
- {kind: buff, id: long_ward, duration_ms: 5000, effects: [{type: shield, amount: 50}]}
- {kind: buff, id: stun, duration_ms: 1000, effects: [{type: bind_state, state: stunned}]}
- {kind: buff, id: root, duration_ms: 1000, effects: [{type: bind_state, state: rooted}]}
- {kind: buff, id: toss, duration_ms: 1000, effects: [{type: bind_state, state: airborne}]}
- {kind: buff, id: taunt, duration_ms: 1000, effects: [{type: bind_state, state: taunted}]}
- {kind: buff, id: fear, duration_ms: 1000, effects: [{type: bind_state, state: feared}]}
- {kind: buff, id: chill, duration_ms: 1000, blackboard: {by: 0.2}, stacking: independent, effects: [{type: slow, percent: by}]}
- {kind: buff, id: frost, duration_ms: 500, effects: [{type: slow, percent: 0.5}]}
- {kind: buff, id: rage, effects: [{type: bind_state, state: unstoppable}]}
- {kind: buff, id: steady, effects: [{type: immunity, tags: [control, magic]}]}
- {kind: buff, id: greedy, max_stacks: 2, effects: [{type: modify_stat, stat: armor, add: holder.armor / 2}]}
- {kind: buff, id: big, duration_ms: 1000, effects: [{type: modify_stat, stat: max_health, add: 500, percent: 0.1}]}
- {kind: buff, id: zap, duration_ms: 0, effects: [{type: damage, amount: 30, school: magic}, {type: heal, amount: 10}]}
- {kind: buff, id: link_a, links: [link_b, link_c], on_added: {type: log, message: a}}
- {kind: buff, id: link_b, links: [link_d], max_stacks: 5, on_added: {type: log, message: b}}
- {kind: buff, id: link_c, links: [link_d], on_added: {type: log, message: c}}
- {kind: buff, id: link_d, max_stacks: 5, duration_ms: 100, on_added: {type: log, message: d}}
- kind: buff
  id: hooked
  duration_ms: 300
  tree: {type: sequence, children: [{type: wait, ms: 200}, {type: log, message: ticking}]}
  on_stacked: {type: log, message: stacked}
  on_expired: {type: log, message: expired}
  on_removed: {type: log, message: removed}
- kind: buff
  id: fuse
  max_stacks: 9
  on_added:
    type: sequence
    children: [{type: wait, ms: 1000}, {type: remove_buff, target: holder, buff: fuse}]
- kind: buff
  id: second_wind
  effects:
    - {type: listen, event: dying, prevents_death: true, consume: true, tree: {type: heal, target: holder, amount: 99}}
- {kind: buff, id: fierce, effects: [{type: intercept, direction: out, scale: 2}]}
- {kind: buff, id: tough, effects: [{type: intercept, offset: -10, test: event.school == "physical"}]}
- {kind: buff, id: wounded, effects: [{type: intercept, of: healing, scale: 0.5}]}
- {kind: buff, id: spell_ward, effects: [{type: intercept, of: skill_hit, cancel: true, consume: true}]}
- {kind: buff, id: banner, effects: [{type: aura, radius: 300, buff: cheered}]}
- {kind: buff, id: cheered, effects: [{type: modify_stat, stat: armor, add: 5}]}
- {kind: buff, id: kindling, duration_ms: 0, effects: [{type: refresh_buff, buff: plate}]}
- {kind: buff, id: marked, duration_ms: 100, max_stacks: 9, emits: [mark_landed]}
- kind: buff
  id: hunter
  effects: [{type: listen, event: mark_landed, test: event.stacks >= 2, add: [plate]}]
- kind: buff
  id: drain
  duration_ms: 2000
  effects: [{type: periodic_damage, every_ms: 1000, amount: caster.ability_power, school: pure}]
- kind: buff
  id: mend
  duration_ms: 100
  effects: [{type: periodic_heal, every_ms: 10, amount: 1}]

- kind: scenario
  id: removed_and_added_in_one_tick_is_a_new_instance
  units: &two {a: {unit: dummy, team: 1}, b: {unit: dummy, team: 2, at: [300, 0]}}
  steps:
    - {at_ms: 0, unit: a, do: {type: add_buff, target: b, buff: plate, stacks: 3}}
    - at_ms: 900
      unit: a
      do:
        type: sequence
        children: [{type: remove_buff, target: b, buff: plate}, {type: add_buff, target: b, buff: plate}]
      expect: ['stacks_of(b, "plate") == 1', b.armor == 10]
    - {at_ms: 1800, expect: b.armor == 10}
    - {at_ms: 1900, expect: b.armor == 0}
- kind: scenario
  id: at_the_cap_there_is_one_instance_and_one_bonus
  units: *two
  tree: {type: condition, test: now_ms() < 2000, child: {type: add_buff, target: b, buff: plate}}
  steps:
    - {at_ms: 2000, expect: ['stacks_of(b, "plate") == 3', b.armor == 30]}
    - {at_ms: 3000, expect: b.armor == 0}
- kind: scenario
  id: a_timer_from_before_death_dies_with_its_owner
  units: *two
  steps:
    - {at_ms: 0, do: {type: add_buff, target: a, buff: fuse}}
    - {at_ms: 0, do: {type: add_buff, target: a, buff: plate}}
    - {at_ms: 100, do: {type: kill, target: a}, expect: a.armor == 0}
    - {at_ms: 200, do: {type: revive, units: a}}
    - {at_ms: 500, do: {type: add_buff, target: a, buff: fuse, stacks: 2}}
    - {at_ms: 500, do: {type: add_buff, target: a, buff: plate}}
    - {at_ms: 1400, expect: ['stacks_of(a, "fuse") == 2', a.armor == 10]}
    - {at_ms: 1500, expect: 'stacks_of(a, "fuse") == 0'}
- kind: scenario
  id: many_small_hits_equal_one_large_hit
  units:
    a: {unit: dummy, stats: {armor: 37}}
    b: {unit: dummy, stats: {armor: 37}}
  tree: {type: condition, test: now_ms() < 3333, child: {type: damage, target: a, amount: 0.7}}
  steps:
    - {at_ms: 4000, do: {type: damage, target: b, amount: 70}, expect: ["near(a.health, b.health, 1e-9)", b.health < 1950]}
- kind: scenario
  id: a_root_before_a_dash_leaves_nobody_stuck
  units: *two
  steps:
    - {at_ms: 0, do: {type: add_buff, target: a, buff: root}}
    - {at_ms: 100, unit: a, do: {type: dash, toward: [0, 500], ms: 200}}
    - {at_ms: 200, unit: a, move: [-300, 0]}
    - {at_ms: 1000, expect: "a == [0, 0]"}
    - {at_ms: 2000, expect: ["a == [-300, 0]", 'not has_state(a, "rooted")']}
- kind: scenario
  id: a_state_holds_until_its_last_source_is_gone
  units: *two
  steps:
    - {at_ms: 0, unit: a, do: {type: add_buff, target: b, buff: stun}}
    - {at_ms: 500, unit: b, do: {type: add_buff, target: b, buff: stun}}
    - {at_ms: 1400, expect: 'has_state(b, "stunned")'}
    - {at_ms: 1500, expect: 'not has_state(b, "stunned")'}
- kind: scenario
  id: independent_stacks_expire_alone_and_the_oldest_gives_way
  units: *two
  steps:
    - {at_ms: 0, do: &loose {type: add_buff, target: a, buff: loose}}
    - {at_ms: 300, do: *loose}
    - {at_ms: 600, do: *loose}
    - {at_ms: 1200, expect: 'stacks_of(a, "loose") == 2'}
    - {at_ms: 1300, expect: 'stacks_of(a, "loose") == 1'}
    - {at_ms: 1600, expect: 'stacks_of(a, "loose") == 0'}
- kind: scenario
  id: extend_ignore_and_replace
  units: *two
  steps:
    - at_ms: 0
      do: &all_three
        type: sequence
        children:
          - {type: add_buff, target: a, buff: longer}
          - {type: add_buff, target: a, buff: stubborn}
          - {type: add_buff, target: a, buff: afresh}
    - {at_ms: 500, do: *all_three, expect: ['stacks_of(a, "afresh") == 1', a.armor == 10]}
    - {at_ms: 1000, expect: ['stacks_of(a, "stubborn") == 0', a.health == 2000]}
    - {at_ms: 1900, expect: ['stacks_of(a, "longer") == 1', a.health == 1990]}
    - {at_ms: 2000, expect: 'stacks_of(a, "longer") == 0'}
    - {at_ms: 2500, expect: a.health == 1980}
- kind: scenario
  id: instances_by_caster
  units: *two
  steps:
    - {at_ms: 0, unit: a, do: {type: add_buff, target: b, buff: plate, stacks: 3}}
    - {at_ms: 0, unit: b, do: {type: add_buff, target: b, buff: plate, stacks: 2}}
    - {at_ms: 0, unit: a, do: {type: add_buff, target: b, buff: shared}}
    - {at_ms: 0, unit: b, do: {type: add_buff, target: b, buff: shared}}
    - {at_ms: 0, expect: ['stacks_of(b, "plate") == 5', 'stacks_of(b, "plate", a) == 3', 'stacks_of(b, "shared", b) == 2']}
    - {at_ms: 100, do: {type: remove_buff, target: b, buff: plate, caster: a, stacks: 1}, expect: b.armor == 40}
    - {at_ms: 200, do: {type: remove_buff, target: b, buff: plate}, expect: b.armor == 0}
- kind: scenario
  id: shields_drain_soonest_first_and_refill
  units: *two
  steps:
    - {at_ms: 0, do: {type: add_buff, target: a, buff: long_ward}}
    - {at_ms: 0, do: {type: add_buff, target: a, buff: ward}}
    - {at_ms: 100, do: {type: damage, target: a, amount: 60}, expect: [a.shield == 40, 'stacks_of(a, "ward") == 1']}
    - {at_ms: 1000, expect: a.shield == 40}
    - {at_ms: 1100, do: {type: add_buff, target: a, buff: long_ward}}
    - {at_ms: 1100, do: {type: damage, target: a, amount: 60}, expect: a.health == 1990}
- kind: scenario
  id: tenacity_shortens_control_down_to_a_floor_but_no_knock_up
  units:
    a: {unit: dummy, stats: {tenacity: 0.5}}
    b: {unit: dummy, stats: {tenacity: 1}}
  steps:
    - {at_ms: 0, do: {type: add_buff, target: [a, b], buff: stun}}
    - {at_ms: 0, do: {type: add_buff, target: a, buff: toss}}
    - {at_ms: 0, do: {type: add_buff, target: a, buff: plate}}
    - {at_ms: 0, do: {type: add_buff, target: b, buff: root, duration_ms: 100}}
    - {at_ms: 100, expect: 'not has_state(b, "rooted")'}
    - {at_ms: 266, expect: 'has_state(b, "stunned")'}
    - {at_ms: 300, expect: ['not has_state(b, "stunned")', 'has_state(a, "stunned")']}
    - {at_ms: 500, expect: 'not has_state(a, "stunned")'}
    - {at_ms: 966, expect: ['has_state(a, "airborne")', a.armor == 10]}
- kind: scenario
  id: only_the_strongest_slow_acts_even_mid_walk
  units: *two
  steps:
    - {at_ms: 0, unit: a, move: [0, 5000]}
    - {at_ms: 1000, do: {type: add_buff, target: a, buff: chill, with: {by: 0.1}}}
    - {at_ms: 1000, do: {type: add_buff, target: a, buff: frost}, expect: a.move_speed == 150}
    - {at_ms: 1500, expect: [a.move_speed == 270, "near(a.y, 375)"]}
    - {at_ms: 3000, expect: "near(a.y, 375 + 135 + 300)"}
- kind: scenario
  id: unstoppable_immunity_and_dispel
  units: {a: {unit: dummy}, b: {unit: dummy}, c: {unit: dummy}}
  steps:
    - {at_ms: 0, do: {type: add_buff, target: a, buff: rage}}
    - {at_ms: 0, do: {type: add_buff, target: b, buff: steady}}
    - {at_ms: 0, do: {type: add_buff, target: [a, b, c], buff: stun}}
    - {at_ms: 0, do: {type: add_buff, target: [a, b, c], buff: frost}}
    - {at_ms: 0, do: {type: damage, target: [a, b], amount: 10, school: magic}}
    - {at_ms: 0, do: {type: knock, target: a, away_from: [-1, 0], distance: 300}}
    - {at_ms: 0, do: {type: dispel, target: c, tags: control}}
    - at_ms: 400
      expect:
        - not (has_state(a, "stunned") or has_state(b, "stunned") or has_state(c, "stunned"))
        - a.move_speed == 300 and b.move_speed == 150 and c.move_speed == 150
        - a.health == 1990 and b.health == 2000 and a.x == 0
- kind: scenario
  id: a_modifier_never_feeds_on_itself
  units: {a: {unit: dummy, stats: {armor: 100}}}
  steps:
    - {at_ms: 0, do: {type: add_buff, target: a, buff: greedy}}
    - {at_ms: 100, do: {type: add_buff, target: a, buff: greedy}, expect: [a.armor == 150, a.bonus_armor == 50]}
- kind: scenario
  id: health_follows_its_maximum
  units: *two
  steps:
    - {at_ms: 0, do: {type: add_buff, target: a, buff: big}, expect: "near(a.health, 2750)"}
    - {at_ms: 1000, expect: [a.health == 2000, a.max_health == 2000]}
- kind: scenario
  id: an_instant_buff_acts_and_is_gone
  units: *two
  steps: [{at_ms: 0, do: {type: add_buff, target: a, buff: zap}, expect: [a.health == 1980, 'stacks_of(a, "zap") == 0']}]
- kind: scenario
  id: links_go_depth_first_once_each_with_their_own_lives
  units: *two
  steps:
    - {at_ms: 0, do: {type: add_buff, target: a, buff: link_a, stacks: 3}, expect: 'stacks_of(a, "link_d") == stacks_of(a, "link_b") == 1'}
    - {at_ms: 100, do: {type: remove_buff, target: a, buff: link_a}, expect: ['stacks_of(a, "link_b") == 1', 'stacks_of(a, "link_d") == 0']}
  expect_log: [[0, a], [0, b], [0, d], [0, c]]
- kind: scenario
  id: buff_trees
  units: *two
  steps:
    - {at_ms: 0, do: {type: add_buff, target: a, buff: hooked}}
    - {at_ms: 100, do: {type: add_buff, target: a, buff: hooked}}
    - {at_ms: 1000, do: {type: add_buff, target: a, buff: hooked}}
    - {at_ms: 1100, do: {type: kill, target: a}}
  until_ms: 2000
  expect_log: [[100, stacked], [200, ticking], [400, expired], [400, removed], [1100, removed]]
- kind: scenario
  id: dying_can_be_prevented_once
  units: *two
  steps:
    - {at_ms: 0, do: {type: add_buff, target: b, buff: second_wind}}
    - {at_ms: 0, unit: a, do: {type: damage, target: b, amount: 9999}, expect: [b.health == 100, a.kills == 0]}
    - at_ms: 100
      unit: a
      do: {type: sequence, children: [{type: damage, target: b, amount: 100}, {type: heal, target: b, amount: 50}]}
      expect: [not b.alive, b.health == 0, a.kills == 1]
    - {at_ms: 100, unit: b, move: [0, 0], rejected: dead}
- kind: scenario
  id: the_order_of_damage
  units:
    a: {unit: dummy, health: 100, stats: {armor_penetration_percent: 0.5, armor_penetration: 50, lifesteal: 0.5}}
    b: {unit: dummy, team: 2, stats: {armor: 300, magic_resist: -100}}
  steps:
    - {at_ms: 0, do: {type: add_buff, target: a, buff: fierce}}
    - {at_ms: 0, do: {type: add_buff, target: b, buff: tough}}
    - {at_ms: 0, do: {type: add_buff, target: b, buff: ward}}
    - at_ms: 0
      unit: a
      do: {type: damage, target: b, amount: 100}
      expect: [b.health == 2000 - (100 * 2 / 2 - 10 - 50), a.health == 120]
    - {at_ms: 100, do: {type: damage, target: b, amount: 100, school: magic}, expect: b.health == 1960 - 150}
    - {at_ms: 200, do: {type: add_buff, target: b, buff: wounded}}
    - {at_ms: 200, do: {type: heal, target: b, amount: 100}, expect: b.health == 1860}
- kind: scenario
  id: a_spell_ward_stops_one_skill_whole
  units:
    hero: {unit: reaver, team: 1}
    warded: {unit: dummy, team: 2, at: [350, 0]}
  steps:
    - {at_ms: 0, do: {type: add_buff, target: warded, buff: spell_ward}}
    - {at_ms: 0, unit: hero, do: {type: damage, target: warded, amount: 1}}
    - {at_ms: 0, unit: hero, cast: q}
    - {at_ms: 500, expect: [warded.health == 1999, 'stacks_of(warded, "bleed") == 0', 'stacks_of(warded, "spell_ward") == 0']}
- kind: scenario
  id: an_aura_comes_and_goes
  units:
    a: {unit: dummy}
    friend: {unit: dummy, at: [200, 0]}
    enemy: {unit: dummy, team: 2, at: [0, 200]}
  steps:
    - {at_ms: 0, unit: a, do: {type: add_buff, target: a, buff: banner}, expect: [a.armor == 5, friend.armor == 5, enemy.armor == 0]}
    - {at_ms: 0, unit: friend, move: [1000, 0]}
    - {at_ms: 1000, expect: [a.armor == 5, friend.armor == 0]}
    - {at_ms: 1100, do: {type: remove_buff, target: a, buff: banner}, expect: a.armor == 0}
- kind: scenario
  id: one_buff_refreshes_another
  units: *two
  steps:
    - {at_ms: 0, do: {type: add_buff, target: a, buff: plate}}
    - {at_ms: 800, do: {type: add_buff, target: a, buff: kindling}}
    - {at_ms: 1700, expect: a.armor == 10}
    - {at_ms: 1800, expect: a.armor == 0}
- kind: scenario
  id: caster_and_holder_both_hear_an_emit
  units: *two
  steps:
    - {at_ms: 0, do: {type: add_buff, target: [a, b], buff: hunter}}
    - {at_ms: 0, unit: a, do: {type: add_buff, target: b, buff: marked}, expect: a.armor == 0}
    - {at_ms: 33, unit: a, do: {type: add_buff, target: b, buff: marked}, expect: a.armor == b.armor == 10}
- kind: scenario
  id: a_buff_uses_the_last_known_stats_of_a_caster_that_is_gone
  units:
    a: {unit: dummy, stats: {ability_power: 7}}
    b: {unit: dummy, team: 2}
  steps:
    - {at_ms: 0, unit: a, do: {type: add_buff, target: b, buff: drain}}
    - {at_ms: 100, do: {type: despawn, target: a}}
    - {at_ms: 2000, expect: [b.health == 1986, not a.alive]}
- kind: scenario
  id: pulses_quicker_than_a_tick_all_land
  units: {a: {unit: dummy, health: 1}}
  steps: [{at_ms: 0, do: {type: add_buff, target: a, buff: mend}}, {at_ms: 500, expect: a.health == 11}]
- kind: scenario
  id: taunt_and_fear_override_an_order_which_then_goes_on
  units:
    a: {unit: dummy, team: 1}
    b: {unit: dummy, team: 2, at: [200, 0], stats: {attack_damage: 10}}
    c: {unit: dummy, team: 2, at: [0, 200]}
  steps:
    - {at_ms: 0, unit: a, do: {type: add_buff, target: b, buff: taunt}}
    - {at_ms: 0, unit: a, do: {type: add_buff, target: c, buff: fear}}
    - {at_ms: 100, unit: b, move: [500, 0]}
    - {at_ms: 966, expect: [a.health == 1990, b.x == 200]}
    - {at_ms: 2000, expect: [a.health == 1990, b.x == 500, "near(c.y, 500)"]}
- kind: buff
  id: beacon
  per_caster: false
  blackboard: {power: 1, step: 10}
  tree:
    type: sequence
    children:
      - {type: wait_for, test: power >= 5}
      - {type: damage, target: holder, amount: power + step + caster.ability_power, school: pure}
      - {type: wait, ms: 1000}
- kind: scenario
  id: applying_again_reaches_the_running_tree_with_the_keys_given_and_the_new_caster
  units:
    a: {unit: dummy, stats: {ability_power: 100}}
    b: {unit: dummy, stats: {ability_power: 300}}
    c: {unit: dummy, team: 2}
  steps:
    - {at_ms: 0, unit: a, do: {type: add_buff, target: c, buff: beacon, with: {power: 2, step: 20}}}
    - {at_ms: 100, unit: a, do: {type: add_buff, target: c, buff: beacon}, expect: c.health == 2000}
    - {at_ms: 200, unit: b, do: {type: add_buff, target: c, buff: beacon, with: {power: 5}}}
    - {at_ms: 200, expect: c.health == 2000 - 325}
    - {at_ms: 1300, expect: c.health == 2000 - 2 * 325}
