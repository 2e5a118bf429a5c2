kind: skill
id: duelist_e
describe:
  name: Cloak Step
  text: Slips a short way behind her cloak, which shields her.
  aim: direction
  range: step
  cooldown_ms: by_rank(cooldown)
  lock_ms: step_ms
values:
  cooldown: [10000, 9000, 8000, 7000, 6000]
  step: 250
  step_ms: 200
  base_shield: [60, 85, 110, 135, 160]
  bonus_ratio: 0.8
  shield_ms: 1500
cast:
  type: sequence
  children:
    - {type: add_buff, target: caster, buff: duelist_cloak}
    - {type: dash, toward: aim, distance: step, ms: step_ms}
buffs:
  duelist_cloak:
    describe: {name: Cloak, text: Absorbs damage.}
    duration_ms: shield_ms
    effects:
      - {type: shield, amount: by_rank(base_shield) + bonus_ratio * caster.bonus_attack_damage}
      - {type: cue, name: duelist_cloak}
