kind: skill
id: reaver_e
describe:
  name: Haul In
  text: Hooks the enemies in front of him, drags them to his feet and slows them.
  aim: direction
  range: reach
  cost: {mana: by_rank(mana)}
  cooldown_ms: by_rank(cooldown)
  lock_ms: windup_ms
values:
  mana: [70, 60, 50, 40, 30]
  cooldown: [26000, 23500, 21000, 18500, 16000]
  windup_ms: 250
  reach: 535
  angle: 50
  pull_to: 130
  pull_ms: 150
  slow: 0.4
  slow_ms: 1000
cast:
  type: sequence
  children:
    - {type: wait, ms: windup_ms}
    - type: spawn_collider
      name: reaver_hook
      shape: {type: sector, radius: reach, angle_deg: angle}
      toward: aim
      without_tags: [structure]
      on_hit:
        type: sequence
        children:
          - {type: pull, target: target, stop_short: pull_to, ms: pull_ms}
          - {type: add_buff, target: target, buff: reaver_hauled}
buffs:
  reaver_hauled:
    describe: {name: Hauled in, text: Slowed., harmful: true}
    duration_ms: slow_ms
    effects:
      - {type: slow, percent: slow}
client:
  type: on_event
  event: skill_cast
  child:
    type: condition
    test: event.unit == holder and event.skill == "reaver_e"
    child: {type: play_cue, kind: animation, name: reaver_hook}
