kind: tree
id: camp
tree:
  type: sequence
  children:
    - {type: set_blackboard, key: waypoint, value: region("camp_exit")}
    - type: objective
      text: Choose a hero at the statues, and gather at the portcullis
      child:
        type: gather
        units: players()
        at: waypoint
        radius: 225
        hold_ms: 1000
        timeout_ms: 90000
        teleport_stragglers: true
    - {type: set_blackboard, key: rally, value: region("hall_entry")}
    - {type: set_blackboard, key: waypoint, value: rally}
    - {type: teleport, units: players(), to: rally, landing_config: {type: formation}}
---
kind: tree
id: hall
tree:
  type: sequence
  children:
    - type: objective
      text: Beat the waves
      progress: wave
      goal: waves
      child:
        type: repeater
        max_repeat_times: waves
        tick_interval_ms: 2500
        child:
          type: sequence
          children:
            - type: for_each
              in: route("burrows")
              of: points
              as: burrow
              child: {type: spawn_units, unit: rat, count: 1 + wave // 2, team: 2, level: len(players()), at: burrow}
            - {type: spawn_units, unit: imp, count: 1 + wave, team: 2, level: len(players()), at: region("doorstep")}
            - {type: wait_until_dead, units: tagged("monster")}
            - {type: set_blackboard, key: wave, value: wave + 1}
    - {type: set_blackboard, key: rooms_cleared, value: 1}
---
kind: tree
id: store
tree:
  type: sequence
  children:
    - {type: open_gate, region: grate}
    - {type: subtree, tree: drop, with: {item: frost_horn, at: region("store")}}
    - {type: spawn_units, unit: foreman, team: 2, level: len(players()), at: region("store"), key: boss}
    - {type: objective, text: Take the key from the Foreman, child: {type: wait_until_dead, units: boss}}
    - {type: set_blackboard, key: rooms_cleared, value: 2}
    - {type: spawn_units, unit: golem, team: 2, level: len(players()), at: region("furnace"), key: boss}
    - {type: set_blackboard, key: waypoint, value: region("doorstep")}
    - type: spawn_collider
      name: lock
      at: waypoint
      team: 1
      side: any
      where: items_of(it, "forge_key") > 0
      shape: {type: circle, radius: 250}
      duration_ms: time_limit_ms
      max_hits: 1
      on_hit:
        - {type: take_item, target: target, item: forge_key}
        - {type: announce, text: {expression: 'text(target.name, " unlocks the door")'}}
        - {type: set_blackboard, key: phase, value: 1}
    - {type: objective, text: Carry the key to the door, child: {type: wait_for, test: phase > 0}}
    - {type: open_gate, region: door}
---
kind: tree
id: lair
tree:
  type: sequence
  children:
    - {type: set_blackboard, key: waypoint, value: region("furnace")}
    - {type: subtree, tree: drop, with: {at: region("north_nook")}}
    - {type: subtree, tree: drop, with: {at: region("south_nook")}}
    - {type: objective, text: Break the Golem, child: {type: wait_until_dead, units: boss}}
    - {type: set_blackboard, key: rooms_cleared, value: 3}
