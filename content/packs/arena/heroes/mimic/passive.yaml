kind: skill
id: mimic_passive
describe:
  name: Hairline Cracks
  text: His attacks leave cracks that lower magic resist. Each crack closes in its own time.
values:
  crack_ms: 4000
  crack_cap: 3
  resist_lost: 4
passive:
  type: on_event
  event: attack_landed
  child:
    type: condition
    test: not has_tag(event.target, "structure")
    child: {type: add_buff, target: event.target, buff: mimic_cracked}
buffs:
  mimic_cracked:
    describe: {name: Cracked, text: Less magic resist for each stack., harmful: true}
    duration_ms: crack_ms
    max_stacks: crack_cap
    stacking: independent
    effects:
      - {type: modify_stat, stat: magic_resist, add: -resist_lost * stacks}
      - {type: cue, kind: material, name: mimic_cracks}
