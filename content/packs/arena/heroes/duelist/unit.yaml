kind: unit
id: duelist
describe: {name: Duelist, text: "A fencer who is never where the last blow fell."}
tags: [hero, melee]
radius: 65
stats:
  max_health: 630
  health_regen: 1.8
  attack_damage: 64
  armor: 33
  magic_resist: 32
  attack_speed: 0.625
  move_speed: 340
  attack_range: 125
growth:
  max_health: 100
  health_regen: 0.2
  attack_damage: 3
  armor: 4.4
  magic_resist: 2.05
skills:
  passive: duelist_passive
  q: duelist_q
  w: duelist_w
  e: duelist_e
  r: duelist_r
blackboard:
  foe: {type: unit} # whom the level's bot is fighting
  retreating: false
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
          test: >-
            retreating and holder.last_attacker.alive and holder.since_damaged_ms < 1500
            and can_see(holder, holder.last_attacker)
          child:
            type: selector
            children:
              - {type: cast, slot: w}
              - {type: cast, slot: e, toward: "toward(holder, holder.last_attacker, -400)"}
              - {type: cast, slot: q, toward: "toward(holder, holder.last_attacker, -400)"}
        - type: condition
          test: foe.alive and not retreating and has_tag(foe, "hero")
          child:
            type: selector
            children:
              - type: condition
                test: foe.health_percent < 0.5 and distance(holder, foe) < 600
                child: {type: cast, slot: r, target: foe}
              - type: condition
                test: holder.since_damaged_ms < 1000 and distance(holder, foe) < 500
                child: {type: cast, slot: w}
              - type: condition
                test: 250 < distance(holder, foe) < 600
                child: {type: cast, slot: e, target: foe}
        - type: condition
          test: >-
            foe.alive and not has_tag(foe, "structure") and not retreating
            and distance(holder, foe) < 420
          child: {type: cast, slot: q, target: foe}
