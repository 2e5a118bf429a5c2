kind: unit
id: wraith
describe: {name: Wraith, text: "A restless shade who wears the bodies of those he kills."}
tags: [hero, melee]
radius: 65
stats:
  max_health: 630
  health_regen: 1.6
  attack_damage: 57
  armor: 34
  magic_resist: 32
  attack_speed: 0.658
  move_speed: 345
  attack_range: 200
growth:
  max_health: 109
  health_regen: 0.2
  attack_damage: 3.5
  armor: 4.6
  magic_resist: 2.05
skills:
  passive: wraith_passive
  q: wraith_q
  w: wraith_w
  e: wraith_e
  r: wraith_r
blackboard:
  foe: {type: unit} # whom the level's bot is fighting
  retreating: false
  wraith_last_soul: {type: unit}
bot:
  type: repeater
  is_infinite_loop: true
  tick_interval_ms: 500
  child:
    type: succeeder
    child:
      type: selector
      children:
        - type: condition
          test: wraith_last_soul.alive and not retreating and distance(holder, wraith_last_soul) < 700
          child: {type: attack, target: wraith_last_soul}
        - type: condition
          test: foe.alive and not retreating and has_tag(foe, "hero") and foe.health_percent < 0.4
          child: {type: cast, slot: r, target: foe}
        # Whatever he has borrowed, a foe at close quarters is a fair aim for it.
        - type: condition
          test: >-
            foe.alive and not has_tag(foe, "structure") and distance(holder, foe) < 450
            and stacks_of(holder, "wraith_possession") > 0
          child:
            type: selector
            children:
              - {type: cast, slot: q, target: foe}
              - {type: cast, slot: w, target: foe}
              - {type: cast, slot: e, target: foe}
        - type: condition
          test: (foe.alive or retreating) and stacks_of(holder, "wraith_possession") == 0
          child:
            type: selector
            children:
              - type: condition
                test: retreating and holder.since_damaged_ms < 1500
                child: {type: cast, slot: e}
              - type: condition
                test: foe.alive and has_tag(foe, "hero") and distance(holder, foe) < 650
                child: {type: cast, slot: w, target: foe}
              - type: condition
                test: foe.alive and has_tag(foe, "hero") and distance(holder, foe) > 400
                child: {type: cast, slot: e}
              - type: condition
                test: foe.alive and not has_tag(foe, "structure") and distance(holder, foe) < 500
                child: {type: cast, slot: q, target: foe}
