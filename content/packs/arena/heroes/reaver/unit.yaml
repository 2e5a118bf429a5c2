kind: unit
id: reaver
describe: {name: Reaver, text: "An axeman who makes his enemies bleed, and grows mighty on it."}
tags: [hero, melee]
radius: 65
stats:
  max_health: 652
  health_regen: 2
  max_mana: 263
  mana_regen: 1.4
  attack_damage: 64
  armor: 37
  magic_resist: 32
  attack_speed: 0.625
  move_speed: 340
  attack_range: 175
growth:
  max_health: 114
  health_regen: 0.2
  max_mana: 58
  mana_regen: 0.1
  attack_damage: 5
  armor: 5.2
  magic_resist: 2.05
skills:
  passive: reaver_passive
  q: reaver_q
  w: reaver_w
  e: reaver_e
  r: reaver_r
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
          test: foe.alive and has_tag(foe, "hero")
          child:
            type: selector
            children:
              - type: condition
                test: stacks_of(foe, "bleed") >= 5 or foe.health < 125 * rank_of(holder, "r") + 100
                child: {type: cast, slot: r, target: foe}
              - type: condition
                test: not retreating and 300 < distance(holder, foe) < 535
                child: {type: cast, slot: e, target: foe}
              - type: condition
                test: distance(holder, foe) < 460
                child: {type: cast, slot: q}
              - type: condition
                test: distance(holder, foe) < 320
                child: {type: cast, slot: w}
        - type: condition
          test: >-
            foe.alive and not has_tag(foe, "structure") and distance(holder, foe) < 460
            and holder.mana > holder.max_mana / 2
          child: {type: cast, slot: q}
