kind: skill
id: mimic_q
describe:
  name: Ring of Shards
  text: >-
    Glass falls in a ring, and spares its middle. It deals magic damage and opens his cracks
    afresh.
  aim: point
  range: reach
  cost: {mana: mana}
  cooldown_ms: by_rank(cooldown)
values:
  mana: 55
  cooldown: [9000, 8000, 7000, 6000, 5000]
  reach: 650
  fall_ms: 400
  outer: 300
  inner: 140
  base_damage: [80, 125, 170, 215, 260]
  power_ratio: 0.7
cast:
  type: sequence
  children:
    - {type: play_cue, name: mimic_falling_glass, at: aim}
    - {type: wait, ms: fall_ms}
    - type: spawn_collider
      name: mimic_shards
      shape: {type: ring, radius: outer, inner_radius: inner}
      at: aim
      without_tags: [structure]
      on_hit: {type: add_buff, target: target, buff: mimic_splinters}
buffs:
  mimic_splinters:
    describe: {hidden: true, harmful: true}
    duration_ms: 0
    sync: none
    effects:
      - type: damage
        amount: by_rank(base_damage) + power_ratio * caster.ability_power
        school: magic
      - {type: refresh_buff, buff: mimic_cracked}
