# A small, whole game that extends nothing, so that tuning `arena` changes no golden digest.
# It goes through walls, fog, waves, projectiles, summons, buffs, a shop and the poison circle.
kind: pack
id: skirmish
format: 1
---
kind: unit
id: archer
describe: {name: Archer}
tags: [hero]
stats:
  {max_health: 610, health_regen: 1.7, max_mana: 200, mana_regen: 3.1, attack_damage: 47,
   armor: 21, attack_speed: 0.83, move_speed: 335, attack_range: 500}
growth: {max_health: 71, attack_damage: 3.3}
attack: {projectile_speed: 1700}
skills: {q: frost_arrow, e: tumble}
bot:
  type: sequence
  children:
    - {type: wait, ms: "random(300, 900)"}
    - {type: condition, test: foe.alive}
    - type: random_selector
      children:
        - {type: cast, slot: q, toward: foe}
        - {type: cast, slot: e, toward: "rotate(foe, holder, random(60, 300))"}
---
kind: skill
id: frost_arrow
describe: {name: Frost arrow, aim: direction, cooldown_ms: 3100, cost: {mana: 30}}
cast:
  type: spawn_projectile
  toward: aim
  speed: 1300
  range: 900
  radius: 45
  on_hit: {type: add_buff, target: target, buff: frostbite}
buffs:
  frostbite:
    duration_ms: 3500
    max_stacks: 3
    effects:
      - {type: slow, percent: 0.17 * stacks}
      - {type: periodic_damage, every_ms: 450, amount: 7.3 * stacks, school: magic}
---
kind: skill
id: tumble
describe: {name: Tumble, aim: direction, charges: {max: 2, recharge_ms: 6000}}
cast: {type: dash, toward: aim, distance: 280, ms: 220}
---
kind: unit
id: warden
describe: {name: Warden}
tags: [hero]
radius: 65
stats:
  {max_health: 720, health_regen: 2.3, attack_damage: 55, armor: 33, magic_resist: 19,
   attack_speed: 0.67, move_speed: 350, attack_range: 160}
growth: {max_health: 93, armor: 4.1}
skills: {q: shove, w: call_hound}
bot:
  type: sequence
  children:
    - {type: wait, ms: 400}
    - {type: condition, test: "foe.alive and distance(holder, foe) < 420"}
    - type: selector
      children: [{type: cast, slot: q, toward: foe}, {type: cast, slot: w}]
---
kind: skill
id: shove
describe: {name: Shove, aim: direction, cooldown_ms: 4300, lock_ms: 200}
cast:
  type: sequence
  children:
    - {type: wait, ms: 200}
    - {type: add_buff, target: caster, buff: braced}
    - type: spawn_collider
      shape: {type: sector, radius: 430, angle_deg: 70}
      toward: aim
      on_hit:
        type: sequence
        children:
          - {type: damage, target: target, amount: 31 + 0.7 * caster.attack_damage}
          - {type: knock, target: target, distance: 170}
buffs:
  braced: {duration_ms: 2000, effects: [{type: shield, amount: 45}]}
---
kind: skill
id: call_hound
describe: {name: Call hound, cooldown_ms: 9000}
cast: {type: summon, unit: hound, duration_ms: 6000}
---
kind: unit
id: hound
radius: 35
stats: {max_health: 140, attack_damage: 13, attack_speed: 1.1, move_speed: 370, attack_range: 90}
ai:
  type: selector
  children:
    - type: sequence
      children:
        - {type: find_units, key: foe, radius: 700, visible: true}
        - {type: attack, target: foe}
    - {type: time_max, ms: 700, child: {type: move_to, to: [0, 0]}}
    - {type: wait, ms: 300}
---
kind: buff
id: whetstone
effects: [{type: modify_stat, stat: attack_damage, percent: 0.13}]
---
kind: level
id: brawl
unit_blackboard:
  foe: {type: unit}
map:
  bounds: [[-1600, -1000], [1600, 1000]]
  walls: [[[-620, -260], [-480, -300], [-450, 330], [-600, 280]], [[470, -310], [610, 20], [450, 290]]]
  brush: [[[-200, 350], [200, 350], [200, 650], [-200, 650]]]
fog: true
heroes: [archer, warden]
seats:
  - {team: 1, at: [-1300, 100]}
  - {team: 2, at: [1300, -100]}
progression: {experience: [100, 150]}
shop: {items: {whetstone: 100}}
tree:
  type: parallel
  children:
    - type: poison_circle
      center: [0, 0]
      radius: 1900
      phases: [{wait_ms: 5000, shrink_ms: 40000, radius: 0, damage: 23}, {wait_ms: 600000, radius: 0, damage: 90}]
    - type: repeater
      is_infinite_loop: true
      tick_interval_ms: 7000
      child:
        type: sequence
        children:
          - {type: spawn_wave, units: [hound, hound], team: 1, at: [-1000, -500]}
          - {type: spawn_wave, units: [hound, hound], team: 2, at: [1000, 500]}
          - {type: give_reward, units: players(), gold: 60, experience: 70}
    - type: on_event
      event: unit_died
      child:
        type: condition
        test: has_tag(event.unit, "hero")
        child: {type: end_match, winner: 3 - event.unit.team, reason: knockout}
bot:
  type: sequence
  children:
    - {type: succeeder, child: {type: buy, items: [whetstone]}}
    - type: selector
      children:
        - type: sequence
          children:
            - {type: find_units, key: foe, radius: 1100, visible: true}
            - {type: succeeder, child: {type: time_max, ms: 2500, child: {type: attack, target: foe}}}
        - {type: time_max, ms: 900, child: {type: move_to, to: "[random(-300, 300), random(-300, 600)]"}}
