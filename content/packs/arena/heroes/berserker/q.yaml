kind: skill
id: berserker_q
describe:
  name: Swallow the Rage
  text: Spends all his fury to heal. Each point heals more.
  cooldown_ms: cooldown
values:
  cooldown: 12000
  base_heal: [30, 40, 50, 60, 70]
  heal_per_fury: [0.5, 0.95, 1.4, 1.85, 2.3]
cast:
  type: sequence
  children:
    - {type: heal, target: caster, amount: by_rank(base_heal) + by_rank(heal_per_fury) * caster.fury}
    - {type: spend_resource, resource: fury, amount: caster.fury}
client:
  type: on_event
  event: skill_cast
  child:
    type: condition
    test: event.unit == holder and event.skill == "berserker_q"
    child: {type: play_cue, kind: effect, name: berserker_steam}
