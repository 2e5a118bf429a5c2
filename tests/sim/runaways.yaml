kind: level
id: echo
events: {ping: {}}
tree:
  type: parallel
  children:
    - {type: on_event, event: ping, child: {type: send_event, event: ping}}
    - {type: send_event, event: ping}
---
kind: level
id: seesaw
blackboard: {up: false}
tree:
  type: parallel
  failure: all
  children:
    - {type: condition, test: up, stops: immediate_restart, child: {type: set_blackboard, key: up, value: false}}
    - {type: condition, test: not up, stops: immediate_restart, child: {type: set_blackboard, key: up, value: true}}
    - {type: wait_until_stopped}
---
kind: buff
id: itch
emits: [itched]
effects: [{type: listen, event: itched, add: [itch]}]
---
kind: level
id: listener
units: {a: {unit: dummy}}
tree: {type: add_buff, target: a, buff: itch}
---
kind: unit
id: germ
ai: {type: sequence, children: [{type: spawn_units, unit: germ, count: 2, team: 1, at: holder}, {type: wait_until_stopped}]}
---
kind: level
id: plague
crowding: false
units: {a: {unit: germ}}
---
kind: level
id: chain
events: {boom: {}}
tree:
  type: parallel
  children:
    - type: on_event
      event: boom
      child: {type: spawn_collider, at: [0, 0], shape: {type: circle, radius: 1}, on_end: {type: send_event, event: boom, to: level}}
    - {type: send_event, event: boom}
---
kind: level
id: backlog
events: {knock: {}}
values: {ten: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]}
tree:
  type: parallel
  children:
    - {type: on_event, event: knock, child: {type: wait_until_stopped}}
    - type: service
      every_ms: 1
      child: {type: wait_until_stopped}
      do: {type: for_each, in: ten, of: numbers, child: {type: for_each, in: ten, of: numbers, child: {type: send_event, event: knock}}}
---
kind: level
id: phoenix
units: {a: {unit: dummy}}
tree:
  type: parallel
  children:
    - {type: on_event, event: unit_died, child: {type: sequence, children: [{type: revive, units: a}, {type: kill, target: a}]}}
    - {type: kill, target: a}
---
kind: level
id: faulty
blackboard: {zero: 0}
tree:
  type: repeater
  is_infinite_loop: true
  child: {type: selector, children: [{type: wait, ms: 1 / zero}, {type: log, message: went on}]}
---
kind: level
id: hydra
units: {a: {unit: dummy, team: 2}}
tree:
  type: spawn_projectile
  from: [0, 0]
  toward: [100, 0]
  speed: 100
  range: 100
  max_hits: 0
  on_hit:
    type: sequence
    children:
      - {type: despawn, target: target}
      - {type: spawn_units, unit: dummy, team: 2, at: [0, 0]}
      - {type: for_each, in: "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]", of: numbers, child: {type: for_each, in: "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]", of: numbers, child: {type: fail}}}
