kind: skill
id: reaver_q
describe:
  name: Sweep
  text: >-
    Swings his axe in a circle. The blade hurts most, causes bleeding, and heals him for each hero
    that it cuts.
  range: reach
  cost: {mana: by_rank(mana)}
  cooldown_ms: by_rank(cooldown)
  lock_ms: windup_ms
  locks: [attack]
  interrupted_by: []
values:
  mana: [25, 30, 35, 40, 45]
  cooldown: [9000, 8000, 7000, 6000, 5000]
  windup_ms: 500
  reach: 460
  blade_from: 240
  base_damage: [50, 80, 110, 140, 170]
  damage_ratio: [1.0, 1.1, 1.2, 1.3, 1.4]
  handle_share: 0.35
  heal_per_hero: 0.12
  heal_cap: 0.36
events:
  reaver_swept: {hits: units, blade: units}
blackboard:
  blade: []
  heroes_cut: []
cast:
  type: sequence
  children:
    - {type: wait, ms: windup_ms}
    - type: spawn_collider
      name: reaver_sweep
      shape: {type: circle, radius: reach}
      follow: caster
      without_tags: [structure]
      tree:
        type: sequence
        children:
          - {type: wait_event, event: collided}
          - type: succeeder
            child:
              type: filter_units
              among: event.hits
              where: distance(holder, it) >= blade_from
              key: blade
          # In this order, so that the damage lands before the bleed can bring might.
          - type: send_event
            event: reaver_swept
            to: caster
            payload: {hits: event.hits, blade: blade}
          - {type: send_event, event: reaver_cut, to: caster, payload: {victims: blade}}
    - {type: wait_event, event: reaver_swept}
    - type: succeeder
      child: {type: filter_units, among: event.blade, with_tags: [hero], key: heroes_cut}
    - type: damage
      target: event.hits
      amount: >-
        (by_rank(base_damage) + by_rank(damage_ratio) * caster.attack_damage)
        * (1 if it in event.blade else handle_share)
      school: physical
    - type: heal
      target: caster
      amount: min(heal_per_hero * len(heroes_cut), heal_cap) * caster.missing_health
client:
  type: on_event
  event: skill_cast
  child:
    type: condition
    test: event.unit == holder and event.skill == "reaver_q"
    child:
      type: sequence
      children:
        - {type: play_cue, kind: animation, name: reaver_windup}
        - {type: wait, ms: windup_ms}
        - {type: play_cue, kind: effect, name: reaver_sweep}
        - {type: play_cue, kind: sound, name: axe_whoosh}
