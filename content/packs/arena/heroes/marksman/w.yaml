kind: skill
id: marksman_w
describe:
  name: Wire Snare
  text: >-
    Sets a hidden trap, which is soon armed. It hurts and roots the first enemy hero to step on it.
    She stores several.
  aim: point
  range: reach
  cost: {mana: mana}
  cooldown_ms: cooldown
  charges: {max: by_rank(stored), recharge_ms: by_rank(recharge)}
values:
  mana: 20
  cooldown: 500
  stored: [3, 3, 4, 4, 5]
  recharge: [30000, 25000, 20000, 16000, 12000]
  reach: 800
  arming_ms: 1000
  trap_ms: 30000
  trap_radius: 60
  base_damage: [30, 50, 70, 90, 110]
  root_ms: 1250
cast:
  type: sequence
  children:
    - {type: play_cue, name: marksman_snare_set, at: aim}
    - {type: wait, ms: arming_ms}
    - type: spawn_collider
      name: marksman_snare
      shape: {type: circle, radius: trap_radius}
      at: aim
      duration_ms: trap_ms
      max_hits: 1
      hidden: true
      with_tags: [hero]
      on_hit: {type: add_buff, target: target, buff: marksman_snared}
buffs:
  marksman_snared:
    describe: {name: Snared, text: Rooted., harmful: true}
    duration_ms: root_ms
    # Traps in a heap catch their victim only once.
    stacking: ignore
    effects:
      - {type: damage, amount: by_rank(base_damage)}
      - {type: bind_state, state: rooted}
      - {type: cue, name: marksman_wire}
