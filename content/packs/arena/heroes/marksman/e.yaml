kind: skill
id: marksman_e
describe:
  name: Weighted Net
  text: Fires a net that hurts, slows and reveals the first enemy. The recoil throws her back.
  aim: direction
  range: reach
  cost: {mana: mana}
  cooldown_ms: by_rank(cooldown)
  lock_ms: recoil_ms
values:
  mana: 75
  cooldown: [16000, 14000, 12000, 10000, 8000]
  speed: 1600
  reach: 800
  width: 140
  base_damage: [80, 120, 160, 200, 240]
  slow: 0.5
  netted_ms: 3000
  recoil: 390
  recoil_ms: 250
cast:
  type: sequence
  children:
    - type: spawn_projectile
      name: marksman_net
      toward: aim
      speed: speed
      range: reach
      radius: width / 2
      without_tags: [structure]
      on_hit:
        type: sequence
        children:
          - {type: damage, target: target, amount: by_rank(base_damage), school: magic}
          - {type: add_buff, target: target, buff: netted}
    - {type: dash, toward: aim, distance: -recoil, ms: recoil_ms}
buffs:
  netted:
    describe: {name: Netted, text: Slowed and revealed., harmful: true}
    duration_ms: netted_ms
    effects:
      - {type: slow, percent: slow}
      - {type: bind_state, state: revealed}
      - {type: cue, name: marksman_net}
