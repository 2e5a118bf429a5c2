kind: unit
id: wolf
describe: {name: Wolf, text: Hunts in threes.}
tags: [monster]
radius: 50
stats: {max_health: 380, attack_damage: 11, attack_speed: 0.7, attack_range: 100, armor: 10, magic_resist: 10, move_speed: 350}
growth: {max_health: 30, attack_damage: 1.5}
blackboard: {gold_bounty: 28, experience_bounty: 55}
ai: {type: subtree, tree: rift_monster}
---
kind: unit
id: beetle
describe: {name: Beetle, text: Lives in pairs.}
tags: [monster]
radius: 60
stats: {max_health: 520, attack_damage: 14, attack_speed: 0.6, attack_range: 100, armor: 25, magic_resist: 25, move_speed: 350}
growth: {max_health: 40, attack_damage: 2}
blackboard: {gold_bounty: 40, experience_bounty: 75}
ai: {type: subtree, tree: rift_monster}
---
kind: unit
id: ogre
describe: {name: Ogre, text: Slow and strong.}
tags: [monster]
radius: 100
stats: {max_health: 1200, attack_damage: 42, attack_speed: 0.5, attack_range: 120, armor: 15, magic_resist: 15, move_speed: 350}
growth: {max_health: 90, attack_damage: 4}
blackboard: {gold_bounty: 95, experience_bounty: 180}
ai: {type: subtree, tree: rift_monster}
---
kind: unit
id: drake
describe: {name: Drake, text: Its death pays the whole team.}
tags: [monster, epic]
radius: 150
stats: {max_health: 2400, attack_damage: 60, attack_speed: 0.5, attack_range: 250, armor: 25, magic_resist: 25, move_speed: 350}
growth: {max_health: 120, attack_damage: 4}
blackboard: {gold_bounty: 100, team_bounty: 150, experience_bounty: 400}
ai: {type: subtree, tree: rift_monster}
---
kind: tree
id: rift_monster
describe:
  text: >-
    Sleeps until its camp is hurt, fights within its leash, and then walks home and heals.
values:
  camp_radius: 450
  leash: 800
  leash_check_ms: 500
  second_thought_range: 500
events:
  camp_roused: {intruder: unit}
blackboard:
  camp: []
tree:
  type: parallel
  success: one
  children:
    - type: on_event
      event: damaged
      child:
        type: condition
        test: event.source.alive
        child:
          type: sequence
          children:
            - {type: find_units, key: camp, side: allies, with_tags: [monster], radius: camp_radius}
            - {type: send_event, event: camp_roused, to: camp, payload: {intruder: event.source}}
    - type: sequence
      children:
        - type: succeeder
          child:
            type: condition
            test: not is_set(home)
            child: {type: set_blackboard, key: home, value: holder}
        - {type: wait_event, event: camp_roused}
        - {type: set_blackboard, key: foe, value: event.intruder}
        - type: succeeder
          child:
            type: condition
            test: distance(holder, home) <= leash
            stops: self
            every_ms: leash_check_ms
            child:
              type: repeater
              is_infinite_loop: true
              tick_interval_ms: leash_check_ms
              child:
                type: sequence
                children:
                  - {type: succeeder, child: {type: attack, target: foe}}
                  - type: find_units
                    key: foe
                    at: home
                    radius: second_thought_range
                    with_tags: [hero]
                    visible: true
        - {type: set_blackboard, key: foe}
        - {type: add_buff, target: holder, buff: leashed}
        - {type: succeeder, child: {type: move_to, to: home}}
        - {type: heal, target: holder, amount: holder.missing_health}
        - {type: remove_buff, target: holder, buff: leashed}
---
kind: buff
id: leashed
describe: {name: Going home, text: Cannot be hurt or stopped.}
values: {speed_share: 0.5}
effects:
  - {type: bind_state, state: invulnerable}
  - {type: bind_state, state: unstoppable}
  - {type: modify_stat, stat: move_speed, percent: speed_share}
