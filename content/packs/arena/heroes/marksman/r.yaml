kind: skill
id: marksman_r
describe:
  name: Held Breath
  text: >-
    Takes long aim at an enemy hero, and fires a shot that follows it. Another hero can step in the
    way. If her aim is broken, she can soon try again.
  aim: unit
  targets: {with_tags: [hero]}
  range: reach
  rank_levels: [6, 11, 16]
  cost: {mana: mana}
  cooldown_ms: by_rank(cooldown)
  lock_ms: channel_ms
  interrupted_by: [stunned, silenced, airborne, taunted, feared, displaced]
values:
  mana: 100
  cooldown: [90000, 75000, 60000]
  retry_ms: 5000
  reach: 2500
  channel_ms: 1200
  speed: 3000
  width: 80
  base_damage: [250, 425, 600]
  bonus_ratio: 1.5
cast:
  type: sequence
  children:
    - {type: add_buff, target: target, buff: marksman_sighted}
    - {type: wait, ms: channel_ms}
    - {type: condition, test: target.alive}
    - type: spawn_projectile
      name: marksman_long_shot
      target: target
      only_target: false
      speed: speed
      radius: width / 2
      with_tags: [hero]
      on_hit:
        type: damage
        target: target
        amount: by_rank(base_damage) + bonus_ratio * caster.bonus_attack_damage
on_interrupted:
  type: sequence
  children:
    - {type: remove_buff, target: target, buff: marksman_sighted, caster: caster}
    # A thief's slot holds his own skill again by now, whose cooldown must stand.
    - {type: condition, test: not stolen}
    - {type: change_cooldown, target: caster, slots: [r], scale: 0, add_ms: retry_ms}
buffs:
  marksman_sighted:
    describe: {name: In her sights, text: Revealed., harmful: true}
    duration_ms: channel_ms
    effects:
      - {type: bind_state, state: revealed}
      - {type: cue, name: marksman_crosshair}
