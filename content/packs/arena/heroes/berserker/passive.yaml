kind: skill
id: berserker_passive
describe:
  name: Rising Temper
  text: Each attack gives him fury.
values:
  fury_per_attack: 5
passive:
  type: on_event
  event: attack_landed
  child: {type: gain_resource, target: caster, resource: fury, amount: fury_per_attack}
