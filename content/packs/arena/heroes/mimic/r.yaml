kind: skill
id: mimic_r
describe:
  name: Your Own Medicine
  text: >-
    Copies an enemy hero's ultimate. He may cast it once, for nothing, with his own stats and rank.
  aim: unit
  targets: {with_tags: [hero]}
  range: reach
  rank_levels: [6, 11, 16]
  cost: {mana: mana}
  cooldown_ms: by_rank(cooldown)
  lock_ms: windup_ms
values:
  mana: 75
  cooldown: [80000, 55000, 30000]
  reach: 950
  windup_ms: 250
  keep_ms: 90000
cast:
  type: sequence
  children:
    - {type: wait, ms: windup_ms}
    - {type: grant_skill, slot: r, stolen_from: target, duration_ms: keep_ms, casts: 1, free: true}
    - {type: play_cue, name: mimic_theft, on: target}
client:
  type: on_event
  event: skill_cast
  child:
    type: condition
    test: event.unit == holder and event.skill == "mimic_r"
    child: {type: play_cue, kind: animation, name: mimic_raise_mirror}
