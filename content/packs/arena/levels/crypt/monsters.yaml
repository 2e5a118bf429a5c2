kind: unit
id: crypt_skeleton
describe: {name: Skeleton, text: Goes for whoever is nearest.}
tags: [undead, melee]
radius: 45
stats: {max_health: 190, attack_damage: 20, attack_speed: 0.7, move_speed: 260, attack_range: 110}
growth: {max_health: 40, attack_damage: 4}
buffs: [crypt_difficulty]
ai: {type: subtree, tree: crypt_hunt}
---
kind: unit
id: crypt_archer
describe: {name: Bone archer, text: "Frail, and hurts from afar."}
tags: [undead, ranged]
radius: 40
stats: {max_health: 90, attack_damage: 26, attack_speed: 0.6, move_speed: 240, attack_range: 550}
growth: {max_health: 20, attack_damage: 4}
attack: {projectile_speed: 1200}
buffs: [crypt_difficulty]
ai: {type: subtree, tree: crypt_hunt}
---
kind: buff
id: crypt_difficulty
describe: {hidden: true}
sync: none
effects:
  - {type: modify_stat, stat: max_health, percent: difficulty - 1}
  - {type: modify_stat, stat: attack_damage, percent: difficulty - 1}
---
kind: tree
id: crypt_hunt
describe: {text: Attacks the nearest hero until that one falls or slips away.}
blackboard:
  prey: {type: unit}
tree:
  type: selector
  children:
    - type: sequence
      children:
        - {type: find_units, key: prey, radius: 2500, visible: true, with_tags: [hero]}
        - {type: attack, target: prey}
    - {type: wait, ms: 500}
