kind: skill
id: duelist_r
describe:
  name: Closing Argument
  text: >-
    A thrust that spreads like an arrowhead and narrows to a point. It hurts the wounded most.
  aim: direction
  range: 700
  rank_levels: [6, 11, 16]
  cooldown_ms: by_rank(cooldown)
  lock_ms: windup_ms
values:
  cooldown: [100000, 80000, 60000]
  windup_ms: 300
  base_damage: [120, 190, 260]
  bonus_ratio: 0.6
  missing_share: 0.15
cast:
  type: sequence
  children:
    - {type: wait, ms: windup_ms}
    - type: spawn_collider
      name: duelist_arrowhead
      shape: {type: polygon, points: [[0, 0], [250, -200], [700, 0], [250, 200]]}
      toward: aim
      without_tags: [structure]
      on_hit:
        type: damage
        target: target
        amount: >-
          by_rank(base_damage) + bonus_ratio * caster.bonus_attack_damage
          + missing_share * target.missing_health
client:
  type: on_event
  event: skill_cast
  child:
    type: condition
    test: event.unit == holder and event.skill == "duelist_r"
    child: {type: play_cue, kind: animation, name: duelist_thrust}
