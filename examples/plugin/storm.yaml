# With the plug-in installed: tickwood test examples/plugin/storm.yaml
kind: buff
id: ringing_ears
duration_ms: 3000
effects:
  - {type: crescendo, step: 10}
---
kind: scenario
id: a_storm_strikes_and_leaves_ears_ringing
units:
  a: {unit: dummy, team: 1, at: [0, 0]}
  b: {unit: dummy, team: 1, at: [500, 0]}
  c: {unit: dummy, team: 2, at: [0, 900]}
tree:
  type: sequence
  children:
    - {type: add_buff, target: c, buff: ringing_ears}
    - {type: thunderstorm, bolts: 4, every_ms: 500, damage: 100}
    - {type: swap_places, first: a, second: b}
    - {type: log, message: swapped}
    - {type: wait_until_stopped}
steps:
  - {at_ms: 1000, expect: [a.health + b.health == 3800, c.health == 1990]}
  - {at_ms: 2000, expect: [a.health + b.health == 3600, a.x == 500, b.x == 0]}
  - {at_ms: 4000, expect: c.health == 1940}
expect_log: [[2000, swapped]]
