kind: tree
id: crypt_wave
describe: {text: "One wave, which grows with the party and with the waves before it. Ends when it is dead."}
tree:
  type: sequence
  children:
    - {type: play_cue, kind: effect, name: crypt_graves_open, at: region("hall")}
    - type: spawn_units
      unit: crypt_skeleton
      team: 2
      at: region("hall") + [300, random(-500, 500)]
      count: len(players()) + 1
      level: waves_beaten + 1
    - type: spawn_units
      unit: crypt_archer
      team: 2
      at: region("hall") + [550, random(-700, 700)]
      count: ceil(len(players()) * waves_beaten / 3)
      level: waves_beaten + 1
    - {type: wait_until_dead, units: "tagged('undead')"}
---
kind: tree
id: crypt_darts
describe: {text: "Fans of darts down the corridor, each from a new height, until it is stopped."}
values:
  muzzle_x: 3190
  every_ms: 700
  speed: 800
  damage: 60
tree:
  type: repeater
  is_infinite_loop: true
  tick_interval_ms: every_ms
  child:
    type: fire_bullet
    name: crypt_dart
    from: [muzzle_x, "random(-220, 220)"]
    toward: [1900, 0]
    team: 2
    speed: speed
    range: 1200
    radius: 20
    count: 3
    spread_deg: 24
    pierce: true
    stops_at_walls: true
    on_hit: {type: damage, target: target, amount: damage * difficulty}
