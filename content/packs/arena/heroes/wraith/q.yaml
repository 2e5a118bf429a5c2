kind: skill
id: wraith_q
describe:
  name: Cold Reach
  text: Stabs along a line. The wound goes on to freeze, for magic damage.
  aim: direction
  range: reach
  cooldown_ms: by_rank(cooldown)
  lock_ms: windup_ms
values:
  cooldown: [6000, 5500, 5000, 4500, 4000]
  windup_ms: 200
  reach: 500
  width: 120
  base_damage: [25, 45, 65, 85, 105]
  damage_ratio: 0.7
  frost_damage: [5, 8, 11, 14, 17]
  pulse_ms: 1000
  frost_ms: 2000
cast:
  type: sequence
  children:
    - {type: wait, ms: windup_ms}
    - type: spawn_collider
      name: wraith_stab
      shape: {type: box, length: reach, width: width}
      at: toward(caster, aim, reach / 2)
      toward: toward(caster, aim, reach)
      without_tags: [structure]
      on_hit:
        type: sequence
        children:
          - type: damage
            target: target
            amount: by_rank(base_damage) + damage_ratio * caster.attack_damage
          - {type: add_buff, target: target, buff: wraith_frostbite}
buffs:
  wraith_frostbite:
    describe: {name: Frostbite, text: Takes magic damage over time., harmful: true}
    duration_ms: frost_ms
    effects:
      - {type: periodic_damage, every_ms: pulse_ms, amount: by_rank(frost_damage), school: magic}
      - {type: cue, kind: material, name: wraith_rime}
