kind: skill
id: marksman_passive
describe:
  name: Finding the Range
  text: After four attacks have landed, her next one deals more damage.
values:
  attacks_needed: 4
  damage_ratio: 0.5
passive:
  type: on_event
  event: attack_landed
  child:
    type: selector
    children:
      # This was the empowered attack, or one that was already in the air.
      - type: condition
        test: stacks_of(caster, "marksman_ranging") == attacks_needed
        child: {type: remove_buff, target: caster, buff: marksman_ranging}
      - type: sequence
        children:
          - {type: add_buff, target: caster, buff: marksman_ranging}
          - {type: condition, test: 'stacks_of(caster, "marksman_ranging") == attacks_needed'}
          - {type: add_buff, target: caster, buff: marksman_dead_on}
buffs:
  marksman_ranging:
    describe: {name: Ranging, text: Counts her attacks.}
    max_stacks: attacks_needed
    sync: owner
  marksman_dead_on:
    describe: {name: Dead on, text: The next attack deals more damage.}
    effects:
      - {type: empower_attack, bonus_damage: damage_ratio * caster.attack_damage}
      - {type: cue, kind: material, name: marksman_glint}
