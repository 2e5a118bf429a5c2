kind: skill
id: spark
describe: {name: Spark, text: A strike., aim: unit, range: 600, cooldown_ms: by_rank(cooldown)}
editor: {note: editors_only}
values:
  cooldown: [6000, 5000]
  strike: [1, 2]
  editor: 10
  glow_from: 2
cast:
  type: sequence
  editor: {at: [10, 20], note: editors_only}
  children:
    - {type: wait, ms: 'table("spells", 1, "Windup")'}
    - {type: damage, target: target, amount: by_rank(strike), school: magic}
    - {type: add_buff, target: target, buff: 007, stacks: 2}
    - {type: subtree, tree: gloat}
buffs:
  007:
    describe: {name: 燃烧}
    editor: {note: editors_only}
    duration_ms: 3000
    max_stacks: 2
    effects:
      - {type: periodic_damage, every_ms: 1000, amount: editor, editor: {note: editors_only}}
      - {type: cue, name: smoke, when: stacks >= glow_from}
client:
  type: on_event
  event: skill_cast
  child: {type: subtree, tree: flourish}
---
kind: tree
id: flourish
tree:
  type: sequence
  children:
    - {type: wait, ms: 'table("spells", 1, "Windup") + holder.armor'}
    - {type: play_cue, kind: animation, name: wave_wand}
---
kind: tree
id: gloat
tree: {type: gain_resource, target: caster, resource: heat, amount: 1 / (rank - 1)}
