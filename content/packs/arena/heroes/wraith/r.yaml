kind: skill
id: wraith_r
describe:
  name: Come to Collect
  text: >-
    Slips out of reach for a moment, and reappears at a point. Enemies there are hurt, the wounded
    most.
  aim: point
  range: reach
  rank_levels: [6, 11, 16]
  cooldown_ms: by_rank(cooldown)
  lock_ms: vanish_ms
  interrupted_by: []
values:
  cooldown: [110000, 90000, 70000]
  reach: 550
  vanish_ms: 400
  radius: 250
  damage_ratio: 1.2
  missing_share: [0.12, 0.16, 0.2]
cast:
  type: sequence
  children:
    - {type: add_buff, target: caster, buff: wraith_between}
    - {type: wait, ms: vanish_ms}
    - {type: blink, target: caster, to: aim}
    - type: spawn_collider
      name: wraith_arrival
      shape: {type: circle, radius: radius}
      without_tags: [structure]
      on_hit:
        type: damage
        target: target
        amount: damage_ratio * caster.attack_damage + by_rank(missing_share) * target.missing_health
buffs:
  wraith_between:
    describe: {name: Between, text: Cannot be targeted.}
    duration_ms: vanish_ms
    effects:
      - {type: bind_state, state: untargetable}
      - {type: cue, kind: animation, name: wraith_dissolve}
