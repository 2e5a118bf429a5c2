kind: unit
id: marksman
describe: {name: Marksman, text: "A hunter who nets and snares her quarry, and shoots from afar."}
tags: [hero, ranged]
radius: 65
stats:
  max_health: 580
  health_regen: 1.2
  max_mana: 315
  mana_regen: 1.5
  attack_damage: 60
  armor: 27
  magic_resist: 30
  attack_speed: 0.681
  move_speed: 325
  attack_range: 650
growth:
  max_health: 107
  health_regen: 0.2
  max_mana: 40
  mana_regen: 0.1
  attack_damage: 3.8
  armor: 4.7
  magic_resist: 1.3
attack: {windup: 0.2, projectile_speed: 2500}
skills:
  passive: marksman_passive
  q: marksman_q
  w: marksman_w
  e: marksman_e
  r: marksman_r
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
            and can_see(holder, holder.last_attacker) and distance(holder, holder.last_attacker) < 700
          child: {type: cast, slot: e, toward: holder.last_attacker}
        - type: condition
          test: foe.alive and not retreating and has_tag(foe, "hero")
          child:
            type: selector
            children:
              - type: condition
                test: distance(holder, foe) < 400
                child: {type: cast, slot: e, target: foe}
              - type: condition
                test: foe.health_percent < 0.4 and distance(holder, foe) > 400
                child: {type: cast, slot: r, target: foe}
              - type: condition
                test: distance(holder, foe) < 1100
                child: {type: cast, slot: q, target: foe}
              - type: cooldown
                ms: 4000
                child: {type: cast, slot: w, target: foe}
        - type: condition
          test: >-
            foe.alive and not has_tag(foe, "structure") and not retreating
            and distance(holder, foe) < 900 and holder.mana > 0.7 * holder.max_mana
          child: {type: cast, slot: q, target: foe}
