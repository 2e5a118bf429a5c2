kind: skill
id: mimic_e
describe:
  name: Step from the Glass
  text: His frail reflection appears and fights for a while. It goes for heroes first.
  aim: point
  range: reach
  cost: {mana: mana}
  cooldown_ms: by_rank(cooldown)
values:
  mana: 70
  cooldown: [18000, 17000, 16000, 15000, 14000]
  reach: 500
  life_ms: 6000
  hunt_radius: 600
  base_damage: [20, 30, 40, 50, 60]
  power_ratio: 0.2
blackboard:
  prey: {type: unit}
cast:
  type: summon
  unit: mimic_reflection
  at: aim
  duration_ms: life_ms
  tree:
    type: sequence
    children:
      - {type: add_buff, target: holder, buff: mimic_likeness}
      - type: repeater
        is_infinite_loop: true
        tick_interval_ms: 500
        child:
          type: succeeder
          child:
            type: sequence
            children:
              - type: find_units
                key: prey
                radius: hunt_radius
                visible: true
                without_tags: [structure]
                order_by: distance(holder, it) + (0 if has_tag(it, "hero") else 2 * hunt_radius)
              - {type: attack, target: prey}
buffs:
  mimic_likeness:
    describe: {hidden: true}
    effects:
      - type: modify_stat
        stat: attack_damage
        add: by_rank(base_damage) + power_ratio * caster.ability_power
      - {type: cue, kind: material, name: mimic_glass}
---
kind: unit
id: mimic_reflection
describe: {name: Reflection, text: The mimic's double in glass.}
tags: [summon, melee]
radius: 50
stats: {max_health: 200, attack_speed: 1, move_speed: 360, attack_range: 125, sight_range: 700}
growth: {max_health: 30}
