kind: skill
id: mimic_w
describe:
  name: Resilver
  text: Heals at once, and then a little each second.
  cost: {mana: mana}
  cooldown_ms: by_rank(cooldown)
values:
  mana: 65
  cooldown: [16000, 15000, 14000, 13000, 12000]
  first_heal: [40, 60, 80, 100, 120]
  power_ratio: 0.3
  pulse_heal: [10, 15, 20, 25, 30]
  pulse_ms: 1000
  mending_ms: 3000
cast: {type: add_buff, target: caster, buff: mimic_mending}
buffs:
  mimic_mending:
    describe: {name: Mending, text: Heals over time.}
    duration_ms: mending_ms
    effects:
      - {type: heal, amount: by_rank(first_heal) + power_ratio * caster.ability_power}
      - {type: periodic_heal, every_ms: pulse_ms, amount: by_rank(pulse_heal)}
      - {type: cue, kind: material, name: mimic_quicksilver}
