kind: skill
id: sketch
describe: {name: Sketch}
cast:
  type: sequence
  children:
    - {type: wait, ms: 250, editor: {shift: [-40, 20], group: Windup}}
    - {type: add_buff, target: caster, buff: inked}
buffs:
  inked:
    effects:
      - {type: shield, amount: 50}
    editor: {at: [-500, 500]}
editor:
  cards:
    cast: {at: [0, -80]}
  notes:
    - {text: Should this also cleanse?, at: [700, 0]}
  loose:
    - {type: dispel, target: caster, tags: [slow], editor: {at: [700, 250]}}
  loose_effects:
    - {type: slow, percent: 0.3, editor: {at: [700, 500]}}
