kind: tree
id: rift_camps
describe: {text: Starts every camp.}
values:
  first_camps_ms: 20000
  camp_respawn_ms: 75000
  first_drakes_ms: 240000
  drake_respawn_ms: 240000
tree:
  type: for_each
  in: route("wolf_camps") + route("beetle_camps") + route("ogre_camps") + route("drake_camps")
  of: points
  as: place
  child:
    type: fork
    tree:
      type: subtree
      tree: rift_camp
      with:
        spot: place
        first_ms: first_drakes_ms if place in route("drake_camps") else first_camps_ms
        respawn_ms: drake_respawn_ms if place in route("drake_camps") else camp_respawn_ms
---
kind: tree
id: rift_camp
describe: {text: "One camp, which comes back stronger some time after its last monster dies."}
values:
  ms_a_level: 120000
  wolves: 3
  beetles: 2
blackboard:
  spot: {type: point}
  first_ms: 0
  respawn_ms: 0
  strength: 0
  monsters: []
tree:
  type: sequence
  children:
    - {type: wait, ms: first_ms}
    - type: repeater
      is_infinite_loop: true
      tick_interval_ms: respawn_ms
      child:
        type: sequence
        children:
          - {type: set_blackboard, key: strength, value: 1 + floor(now_ms() / ms_a_level)}
          - type: selector
            children:
              - type: condition
                test: spot in route("wolf_camps")
                child: {type: spawn_units, unit: wolf, count: wolves, team: 0, at: spot, level: strength, key: monsters}
              - type: condition
                test: spot in route("beetle_camps")
                child: {type: spawn_units, unit: beetle, count: beetles, team: 0, at: spot, level: strength, key: monsters}
              - type: condition
                test: spot in route("ogre_camps")
                child: {type: spawn_units, unit: ogre, team: 0, at: spot, level: strength, key: monsters}
              - {type: spawn_units, unit: drake, team: 0, at: spot, level: strength, key: monsters}
          - {type: wait_until_dead, units: monsters}
