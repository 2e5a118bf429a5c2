kind: unit
id: melee_minion
describe: {name: Footman, text: Marches at the front of a wave.}
tags: [minion, melee]
radius: 45
stats:
  max_health: 450
  attack_damage: 14
  attack_speed: 1
  attack_range: 70
  move_speed: 325
  sight_range: 900
growth: {max_health: 30, attack_damage: 2, armor: 1.5}
blackboard: {gold_bounty: 22, experience_bounty: 60}
values: {notice_range: 600}
ai: {type: subtree, tree: rift_soldier, with: {notice: notice_range}}
---
kind: unit
id: ranged_minion
describe: {name: Slinger, text: Marches behind the footmen.}
tags: [minion, ranged]
radius: 40
stats:
  max_health: 290
  attack_damage: 24
  attack_speed: 0.65
  attack_range: 480
  move_speed: 325
  sight_range: 900
growth: {max_health: 16, attack_damage: 3.5}
attack: {projectile_speed: 900}
blackboard: {gold_bounty: 16, experience_bounty: 32}
values: {notice_range: 650}
ai: {type: subtree, tree: rift_soldier, with: {notice: notice_range}}
