kind: skill
id: berserker_e
describe:
  name: Bull Rush
  text: Charges ahead, and then hurts all whom he ran through. Each of them gives him fury.
  aim: direction
  range: reach
  cooldown_ms: by_rank(cooldown)
  lock_ms: rush_ms
values:
  cooldown: [12000, 11000, 10000, 9000, 8000]
  reach: 500
  rush_ms: 400
  width: 160
  base_damage: [70, 100, 130, 160, 190]
  bonus_ratio: 1.0
  fury_per_hit: 5
blackboard:
  start: {type: point}
cast:
  type: sequence
  children:
    - {type: set_blackboard, key: start, value: [caster.x, caster.y]}
    - {type: dash, toward: aim, distance: reach, ms: rush_ms}
    # Measured afterwards, because a wall may have cut the charge short.
    - type: spawn_collider
      name: berserker_wake
      shape: {type: box, length: "distance(start, caster)", width: width}
      at: toward(start, caster, distance(start, caster) / 2)
      without_tags: [structure]
      on_hit:
        type: sequence
        children:
          - type: damage
            target: target
            amount: by_rank(base_damage) + bonus_ratio * caster.bonus_attack_damage
          - {type: gain_resource, target: caster, resource: fury, amount: fury_per_hit}
client:
  type: on_event
  event: skill_cast
  child:
    type: condition
    test: event.unit == holder and event.skill == "berserker_e"
    child: {type: play_cue, kind: animation, name: berserker_charge}
