kind: unit
id: apprentice
describe: {name: Apprentice, text: A young mage with one spell.}
tags: [hero]
stats:
  max_health: 600
  max_mana: 300
  mana_regen: 5
  attack_damage: 50
  attack_speed: 0.7
  attack_range: 500
  move_speed: 330
attack: {projectile_speed: 1500}
skills: {q: apprentice_spark}
