kind: skill
id: wraith_w
describe:
  name: Keening
  text: Sends out a wail. The first enemy that it meets takes magic damage, and flees from him.
  aim: direction
  range: reach
  cooldown_ms: by_rank(cooldown)
values:
  cooldown: [14000, 13000, 12000, 11000, 10000]
  speed: 1500
  reach: 700
  width: 120
  base_damage: [60, 95, 130, 165, 200]
  power_ratio: 0.8
  fear_ms: 750
cast:
  type: spawn_projectile
  name: wraith_wail
  toward: aim
  speed: speed
  range: reach
  radius: width / 2
  without_tags: [structure]
  on_hit:
    type: sequence
    children:
      - type: damage
        target: target
        amount: by_rank(base_damage) + power_ratio * caster.ability_power
        school: magic
      - {type: add_buff, target: target, buff: wraith_dread}
buffs:
  wraith_dread:
    describe: {name: Dread, text: Flees from the wraith., harmful: true}
    duration_ms: fear_ms
    effects:
      - {type: bind_state, state: feared}
      - {type: cue, kind: sound, name: wraith_wail}
