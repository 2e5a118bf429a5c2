kind: unit
id: mimic
describe: {name: Mimic, text: "A mage of mirrors, who turns his enemies' best trick against them."}
tags: [hero, melee, mage]
radius: 65
stats:
  max_health: 600
  health_regen: 1.8
  max_mana: 400
  mana_regen: 1.6
  attack_damage: 61
  armor: 29
  magic_resist: 32
  attack_speed: 0.645
  move_speed: 340
  attack_range: 175
growth:
  max_health: 122
  health_regen: 0.2
  max_mana: 70
  mana_regen: 0.1
  attack_damage: 3
  armor: 5.2
  magic_resist: 2.55
skills:
  passive: mimic_passive
  q: mimic_q
  w: mimic_w
  e: mimic_e
  r: mimic_r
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
          test: (foe.alive or retreating) and holder.health_percent < 0.6
          child: {type: cast, slot: w}
        - type: condition
          test: foe.alive and has_tag(foe, "hero")
          child:
            type: selector
            children:
              - type: condition
                # Another mimic has only the theft to give, which he would steal without end.
                test: >-
                  skill_in(holder, "r") == "mimic_r" and skill_in(foe, "r") != ""
                  and foe.kind != "mimic"
                child: {type: cast, slot: r, target: foe}
              - type: condition
                test: skill_in(holder, "r") != "mimic_r"
                child: {type: subtree, tree: mimic_use_stolen, with: {victim: foe}}
              - type: condition
                test: distance(holder, foe) < 500
                child: {type: cast, slot: e, target: foe}
        # Short of the foe, so that the ring and not its hollow falls on it.
        - type: condition
          test: >-
            foe.alive and not has_tag(foe, "structure")
            and (has_tag(foe, "hero") or holder.mana > 0.6 * holder.max_mana)
          child: {type: cast, slot: q, toward: "toward(foe, holder, 220)"}
---
kind: tree
id: mimic_use_stolen
describe: {text: Casts the stolen skill at a moment that suits it.}
blackboard:
  victim: {type: unit}
tree:
  type: condition
  test: >-
    holder.health_percent < 0.3 if skill_in(holder, "r") == "berserker_r"
    else victim.health_percent < 0.6
    and (distance(holder, victim) < 475 or skill_in(holder, "r") == "marksman_r")
  child: {type: cast, slot: r, target: victim}
