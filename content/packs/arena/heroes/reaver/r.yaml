kind: skill
id: reaver_r
describe:
  name: Last Word
  text: >-
    Brings his axe down on one enemy for pure damage, and more for each stack of bleeding. After a
    kill he may do it again.
  aim: unit
  targets: {without_tags: [structure]}
  range: reach
  rank_levels: [6, 11, 16]
  cost: {mana: by_rank(mana)}
  cooldown_ms: by_rank(cooldown)
  lock_ms: windup_ms
values:
  mana: [100, 100, 0]
  cooldown: [120000, 100000, 80000]
  reach: 475
  windup_ms: 350
  base_damage: [125, 250, 375]
  bonus_ratio: 0.75
  per_stack: 0.2
  recast_ms: 20000
cast:
  type: sequence
  children:
    - {type: wait, ms: windup_ms}
    # A victim who fell to someone else during the windup is not his kill.
    - {type: condition, test: target.alive}
    - type: damage
      target: target
      amount: >-
        (by_rank(base_damage) + bonus_ratio * caster.bonus_attack_damage)
        * (1 + per_stack * stacks_of(target, "bleed"))
      school: pure
    - type: condition
      test: not target.alive and not stolen
      child: {type: allow_recast, window_ms: recast_ms}
client:
  type: on_event
  event: skill_cast
  child:
    type: condition
    test: event.unit == holder and event.skill == "reaver_r"
    child:
      type: sequence
      children:
        - {type: play_cue, kind: animation, name: reaver_leap}
        - {type: wait, ms: windup_ms}
        - {type: play_cue, kind: sound, name: axe_fall}
