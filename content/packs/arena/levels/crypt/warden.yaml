kind: unit
id: crypt_warden
describe:
  name: The Warden
  text: >-
    Slams the ground where his prey stands. Wounded, he raises guards and throws rings of bone;
    near his end, he rages.
tags: [undead, boss]
radius: 110
keeps_corpse: true
stats:
  max_health: 1250
  attack_damage: 28
  attack_speed: 0.5
  armor: 20
  magic_resist: 20
  move_speed: 240
  attack_range: 160
  tenacity: 0.5
buffs: [crypt_warden_might]
values:
  wounded_below: 0.65
  raging_below: 0.3
  slam_every_ms: 6000
  slam_warning_ms: 1200
  slam_radius: 220
  slam_damage: 70
  ring_every_ms: 4000
  ring_damage: 35
blackboard:
  slam_prey: {type: unit}
ai:
  type: parallel
  children:
    - {type: repeater, is_infinite_loop: true, tick_interval_ms: 500, child: {type: subtree, tree: crypt_hunt}}
    - type: repeater
      is_infinite_loop: true
      tick_interval_ms: slam_every_ms
      child:
        type: succeeder
        child:
          type: sequence
          children:
            - {type: find_units, key: slam_prey, radius: 900, with_tags: [hero], order_by: "random(0, 1)"}
            # The first collider is only the warning, and the blow falls where that stood.
            - type: spawn_collider
              name: crypt_slam_warning
              at: slam_prey
              shape: {type: circle, radius: slam_radius}
              duration_ms: slam_warning_ms
              on_end:
                type: spawn_collider
                name: crypt_slam
                shape: {type: circle, radius: slam_radius}
                on_hit: {type: damage, target: target, amount: slam_damage * difficulty}
    - type: sequence
      children:
        - {type: wait_for, test: holder.health < wounded_below * holder.max_health, every_ms: 200}
        - {type: announce, text: The Warden calls his guard}
        - type: spawn_units
          unit: crypt_skeleton
          team: holder.team
          at: toward(holder, region("tomb"), 250)
          count: len(players())
          level: 2
        - type: parallel
          children:
            - type: repeater
              is_infinite_loop: true
              tick_interval_ms: ring_every_ms
              child:
                type: fire_bullet
                name: crypt_bone
                toward: rotate(holder + [1, 0], holder, random(0, 360))
                count: 10
                spread_deg: 360
                speed: 600
                range: 1100
                radius: 15
                stops_at_walls: true
                on_hit: {type: damage, target: target, amount: ring_damage * difficulty, school: magic}
            - type: sequence
              children:
                - {type: wait_for, test: holder.health < raging_below * holder.max_health, every_ms: 200}
                - {type: announce, text: The Warden rages}
                - {type: add_buff, target: holder, buff: crypt_warden_rage}
---
kind: buff
id: crypt_warden_might
describe: {hidden: true}
sync: none
values:
  health_per_player: 1.35
  damage_per_player: 0.55
effects:
  - type: modify_stat
    stat: max_health
    percent: difficulty * (1 + health_per_player * max(0, len(players()) - 1)) - 1
  - type: modify_stat
    stat: attack_damage
    percent: difficulty * (1 + damage_per_player * max(0, len(players()) - 1)) - 1
---
kind: buff
id: crypt_warden_rage
describe: {name: Rage, text: Strikes and moves faster.}
effects:
  - {type: modify_stat, stat: attack_speed, percent: 0.6}
  - {type: modify_stat, stat: move_speed, percent: 0.3}
  - {type: cue, kind: material, name: crypt_warden_rage}
