kind: tree
id: rift_waves
describe: {text: Sends a wave down each lane for each team.}
values:
  first_wave_ms: 10000
  wave_every_ms: 30000
tree:
  type: sequence
  children:
    - {type: wait, ms: first_wave_ms}
    - type: repeater
      is_infinite_loop: true
      tick_interval_ms: wave_every_ms
      child:
        type: for_each
        in: '["top", "mid", "bottom"]'
        of: texts
        as: name
        child:
          # In a drawn order, since the older of two minions strikes first.
          type: random_sequence
          children:
            - {type: subtree, tree: rift_wave, with: {side: 1, road: {expression: name}, path: route(name)}}
            - {type: subtree, tree: rift_wave, with: {side: 2, road: {expression: name}, path: reversed(route(name))}}
---
kind: tree
id: rift_wave
describe:
  text: One wave. It grows stronger with time, and much stronger in a lane with no enemy tower.
values:
  ms_a_level: 90000
  open_lane_levels: 8
  head_start: 1000 # from the core to the first minion
  spacing: 130
blackboard:
  side: 0
  road: ""
  path: {type: points}
  bonus: 0
tree:
  type: sequence
  children:
    - {type: set_blackboard, key: bonus, value: open_lane_levels}
    - type: for_each
      in: tagged("tower", 3 - side)
      child:
        type: condition
        test: target.lane == road
        child: {type: set_blackboard, key: bonus, value: 0}
    - type: spawn_wave
      units: [melee_minion, melee_minion, melee_minion, ranged_minion, ranged_minion, ranged_minion]
      team: side
      at: toward(path[0], path[1], head_start)
      toward: path[1]
      spacing: spacing
      level: 1 + floor(now_ms() / ms_a_level) + bonus
      with: {lane: {expression: road}}
