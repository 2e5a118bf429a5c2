kind: skill
id: marksman_q
describe:
  name: Through and Through
  text: >-
    A piercing shot that widens after its first hit. Later targets take less, unless they are
    netted.
  aim: direction
  range: reach
  cost: {mana: by_rank(mana)}
  cooldown_ms: by_rank(cooldown)
  lock_ms: windup_ms
values:
  mana: [55, 60, 65, 70, 75]
  cooldown: [10000, 9000, 8000, 7000, 6000]
  windup_ms: 625
  speed: 2200
  reach: 1250
  width: 120
  later_width: 180
  base_damage: [50, 90, 130, 170, 210]
  damage_ratio: [1.25, 1.45, 1.65, 1.85, 2.05]
  later_share: 0.6
cast:
  type: sequence
  children:
    - {type: wait, ms: windup_ms}
    - type: spawn_projectile
      name: marksman_shot
      toward: aim
      speed: speed
      range: reach
      radius: width / 2
      max_hits: 0
      without_tags: [structure]
      tree:
        type: sequence
        children:
          - {type: wait_event, event: collided}
          - {type: change_projectile, radius: later_width / 2}
      on_hit:
        type: damage
        target: target
        amount: >-
          (by_rank(base_damage) + by_rank(damage_ratio) * caster.attack_damage)
          * (1 if holder.hit_count == 1 or stacks_of(target, "netted") > 0 else later_share)
client:
  type: on_event
  event: skill_cast
  child:
    type: condition
    test: event.unit == holder and event.skill == "marksman_q"
    child:
      type: sequence
      children:
        - {type: play_cue, kind: animation, name: marksman_kneel}
        - {type: wait, ms: windup_ms}
        - {type: play_cue, kind: sound, name: rifle_crack}
