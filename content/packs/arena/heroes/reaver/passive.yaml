kind: skill
id: reaver_passive
describe:
  name: Open Wounds
  text: >-
    His attacks and the blade of his sweep make enemies bleed. Five stacks on a hero, or a kill
    with Last Word, make him mighty: he gains attack damage, and each hit adds five stacks.
values:
  bleed_ms: 5000
  bleed_cap: 5
  bleed_base: 12
  bleed_bonus_ratio: 0.3
  might_ms: 5000
  might_damage: [30, 35, 40, 45, 50, 55, 60, 65, 70, 75, 85, 95, 105, 130, 155, 180, 205, 230]
events:
  reaver_cut: {victims: units}
passive_buffs: [reaver_bloodlust]
passive:
  type: on_event
  event: reaver_cut
  child:
    type: add_buff
    target: event.victims
    buff: bleed
    stacks: bleed_cap if stacks_of(caster, "might") > 0 else 1
buffs:
  reaver_bloodlust:
    describe: {hidden: true}
    sync: none
    effects:
      - type: listen
        event: attack_landed
        test: not has_tag(event.target, "structure")
        tree: {type: send_event, event: reaver_cut, payload: {victims: target}}
      - type: listen
        event: bleed_applied
        test: >-
          event.source == holder and event.stacks >= bleed_cap
          and event.target.team != holder.team and has_tag(event.target, "hero")
        add: [might]
      - {type: listen, event: killed, test: event.skill == "reaver_r", add: [might]}
  bleed:
    describe: {name: Bleeding, text: Takes physical damage over time., harmful: true}
    duration_ms: bleed_ms
    max_stacks: bleed_cap
    tags: [bleed]
    emits: [bleed_applied]
    effects:
      - type: periodic_damage
        every_ms: bleed_ms / 4
        amount: >-
          (bleed_base + (caster.level + bleed_bonus_ratio * caster.bonus_attack_damage if caster else 0))
          * stacks / 4
        school: physical
      - {type: cue, name: bleed_stacks}
      - {type: cue, name: bleed_rage, when: stacks >= bleed_cap}
  might:
    describe: {name: Might, text: "More attack damage, and every hit bleeds in full."}
    duration_ms: might_ms
    effects:
      - {type: modify_stat, stat: attack_damage, add: by_level(might_damage)}
      - {type: cue, kind: material, name: might_glow}
