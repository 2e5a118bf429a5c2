kind: unit
id: tower
describe: {name: Tower, text: "Shoots minions first, unless a hero hurts a hero within its reach."}
tags: [structure, tower]
radius: 90
always_visible: true
stats:
  max_health: 3000
  attack_damage: 160
  attack_speed: 0.85
  attack_range: 650
  armor: 40
  sight_range: 1200
growth: {attack_damage: 20} # the level places each tower at the level of its tier
attack: {windup: 0.15, projectile_speed: 1400}
buffs: [stonework]
blackboard: {gold_bounty: 100, team_bounty: 125}
ai: {type: subtree, tree: rift_soldier}
---
kind: unit
id: core
describe: {name: Core, text: The team that loses it loses the match.}
tags: [structure, core]
radius: 200
always_visible: true
keeps_corpse: true
stats: {max_health: 4500, armor: 20, sight_range: 1200}
buffs: [stonework]
blackboard: {lane: base, tier: 5}
---
kind: unit
id: fountain
describe: {name: Fountain, text: "Restores its team's heroes, and burns intruders."}
tags: [structure, fountain]
radius: 0
always_visible: true
buffs: [stonework, sheltered, fountain_waters]
---
kind: buff
id: stonework
describe: {name: Stonework, text: Only attacks can harm it., hidden: true}
sync: none
effects:
  - {type: immunity, tags: [control, slow, skill, periodic, reaction]}
---
kind: buff
id: sheltered
describe: {name: Sheltered, text: Cannot be attacked while the structure before it stands.}
effects:
  - {type: bind_state, state: invulnerable}
  - {type: bind_state, state: untargetable}
---
kind: buff
id: fountain_waters
describe: {hidden: true}
sync: none
values: {reach: 700, look_ms: 500}
effects:
  - {type: aura, side: allies, with_tags: [hero], radius: reach, every_ms: look_ms, buff: fountain_rest}
  - {type: aura, side: enemies, radius: reach, every_ms: look_ms, buff: fountain_wrath}
---
kind: buff
id: fountain_rest
describe: {name: Resting, text: Quickly regains health and mana.}
values: {pulse_ms: 500, share_a_second: 0.12}
effects:
  - {type: periodic_heal, every_ms: pulse_ms, amount: holder.max_health * share_a_second * pulse_ms / 1000}
  - {type: modify_stat, stat: mana_regen, add: holder.max_mana * share_a_second}
---
kind: buff
id: fountain_wrath
describe: {name: Scalded, text: The enemy's fountain burns., harmful: true}
values: {pulse_ms: 500, pulse_damage: 500}
effects:
  - {type: periodic_damage, every_ms: pulse_ms, amount: pulse_damage, school: pure}
