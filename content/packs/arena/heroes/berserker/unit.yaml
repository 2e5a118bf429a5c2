kind: unit
id: berserker
describe: {name: Berserker, text: "A brawler who feeds on his own fury, and is slow to die."}
tags: [hero, melee]
radius: 65
stats:
  max_health: 696
  health_regen: 2
  max_fury: 100
  attack_damage: 66
  armor: 33
  magic_resist: 32
  attack_speed: 0.67
  move_speed: 345
  attack_range: 175
growth:
  max_health: 108
  health_regen: 0.2
  attack_damage: 4
  armor: 4.8
  magic_resist: 2.05
skills:
  passive: berserker_passive
  q: berserker_q
  w: berserker_w
  e: berserker_e
  r: berserker_r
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
          test: (foe.alive or retreating) and holder.health_percent < 0.25 and holder.since_damaged_ms < 1500
          child: {type: cast, slot: r}
        - type: condition
          test: (foe.alive or retreating) and holder.health_percent < 0.5
          child: {type: cast, slot: q}
        - type: condition
          test: >-
            retreating and holder.last_attacker.alive and holder.since_damaged_ms < 1500
            and can_see(holder, holder.last_attacker)
          child: {type: cast, slot: e, toward: "toward(holder, holder.last_attacker, -400)"}
        - type: condition
          test: foe.alive and has_tag(foe, "hero") and distance(holder, foe) < 450
          child: {type: cast, slot: w}
        - type: condition
          test: foe.alive and not retreating and has_tag(foe, "hero") and distance(holder, foe) < 550
          child: {type: cast, slot: e, target: foe}
