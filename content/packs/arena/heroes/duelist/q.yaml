kind: skill
id: duelist_q
describe:
  name: Three Steps
  text: >-
    Lunges and cuts all around her, up to three times in a row. The third cut is wider, and throws
    enemies into the air.
  aim: direction
  range: lunge
  cooldown_ms: cooldown
  recasts: {count: casts - 1, window_ms: window_ms, gap_ms: gap_ms}
  lock_ms: lunge_ms
values:
  cooldown: 13000
  casts: 3
  window_ms: 4000
  gap_ms: 300
  lunge: 225
  lunge_ms: 250
  reach: 150
  last_reach: 250
  base_damage: [45, 75, 105, 135, 165]
  bonus_ratio: [0.65, 0.7, 0.75, 0.8, 0.85]
  airborne_ms: 500
cast:
  type: timeline
  length_ms: lunge_ms
  tracks:
    - name: feet
      clips:
        - at_ms: 0
          node: {type: dash, toward: aim, distance: lunge, ms: lunge_ms}
    - name: blade
      clips:
        - at_ms: lunge_ms
          node:
            type: subtree
            tree: duelist_cut
            with:
              radius: last_reach if cast_number == casts else reach
              amount: by_rank(base_damage) + by_rank(bonus_ratio) * caster.bonus_attack_damage
              tosses: cast_number == casts
buffs:
  duelist_tossed:
    describe: {name: Tossed, text: In the air., harmful: true}
    duration_ms: airborne_ms
    effects:
      - {type: bind_state, state: airborne}
      - {type: cue, kind: animation, name: tumble}
client:
  type: on_event
  event: skill_cast
  child:
    type: condition
    test: event.unit == holder and event.skill == "duelist_q"
    child:
      type: selector
      children:
        - type: condition
          test: event.cast_number == casts
          child: {type: play_cue, kind: animation, name: duelist_vault}
        - {type: play_cue, kind: animation, name: duelist_lunge}
---
kind: tree
id: duelist_cut
describe: {text: One cut all around the caster.}
blackboard: {radius: 0, amount: 0, tosses: false}
tree:
  type: spawn_collider
  name: duelist_cut
  shape: {type: circle, radius: radius}
  follow: caster
  without_tags: [structure]
  on_hit:
    type: sequence
    children:
      - {type: damage, target: target, amount: amount}
      - type: condition
        test: tosses
        child: {type: add_buff, target: target, buff: duelist_tossed}
