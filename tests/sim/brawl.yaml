kind: level
id: brawl
map:
  bounds: [[-900, -700], [900, 700]]
  walls: [[[-100, -150], [100, -150], [0, 200]], [[400, 300], [900, 300], [900, 400], [400, 400]]]
  brush: [[[-700, 200], [-300, 200], [-300, 600], [-700, 600]]]
fog: true
progression: {starting_level: 6}
unit_blackboard: {foe: {type: unit}}
seats:
  - {team: 1, at: [-500, -200]}
  - {team: 1, at: [-500, 0]}
  - {team: 1, at: [-500, 200]}
  - {team: 2, at: [500, -200]}
  - {team: 2, at: [500, 0]}
  - {team: 2, at: [500, 200]}
tree:
  type: repeater
  is_infinite_loop: true
  tick_interval_ms: 1500
  child:
    type: for_each
    in: players()
    child:
      type: sequence
      children:
        - {type: revive, units: target}
        - {type: change_cooldown, target: target, slots: [q, w, e, r], scale: 0.1}
        - {type: gain_resource, target: target, resource: mana, amount: 300}
        - {type: damage, target: target, amount: "random(0, 500)", school: pure}
bot:
  type: time_max
  ms: 1500
  child:
    type: selector
    children:
      - type: sequence
        children:
          - {type: find_units, key: foe, radius: 900, visible: true}
          - {type: attack, target: foe}
      - {type: move_to, to: "[random(-500, 500), random(-500, 500)]"}
