kind: skill
id: berserker_r
describe:
  name: Too Angry to Fall
  text: >-
    Gains fury and shakes off slows. For a while no damage can kill him and nothing slows him. He
    can cast it even when stunned.
  rank_levels: [6, 11, 16]
  cooldown_ms: by_rank(cooldown)
  usable_while: [stunned, silenced, airborne, taunted, feared]
values:
  cooldown: [120000, 100000, 80000]
  undying_ms: 5000
  surge: [50, 75, 100]
cast:
  type: sequence
  children:
    - {type: add_buff, target: caster, buff: berserker_undying}
    - {type: gain_resource, target: caster, resource: fury, amount: by_rank(surge)}
# A thief has no fury, and gets mana.
stolen:
  values: {undying_ms: 3000}
  cast:
    type: sequence
    children:
      - {type: add_buff, target: caster, buff: berserker_undying}
      - {type: gain_resource, target: caster, resource: mana, amount: by_rank(surge)}
buffs:
  berserker_undying:
    describe: {name: Too angry to fall, text: Damage leaves at least 1 health.}
    duration_ms: undying_ms
    links: [berserker_unchecked]
    effects:
      - {type: listen, event: dying, prevents_death: true}
      - {type: cue, kind: material, name: berserker_red_mist}
  berserker_unchecked:
    describe: {name: Unchecked, text: Cannot be slowed.}
    duration_ms: undying_ms
    effects:
      - {type: immunity, tags: [slow]}
    on_added: {type: dispel, target: holder, tags: [slow]}
