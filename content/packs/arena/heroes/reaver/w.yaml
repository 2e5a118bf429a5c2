kind: skill
id: reaver_w
describe:
  name: Hamstring
  text: His next attack deals more damage, and all but stops its victim for a moment.
  cost: {mana: mana}
  cooldown_ms: cooldown
values:
  mana: 40
  cooldown: 5000
  ready_ms: 4000
  damage_ratio: [0.4, 0.45, 0.5, 0.55, 0.6]
  slow: 0.9
  slow_ms: 1000
cast: {type: add_buff, target: caster, buff: reaver_low_blow}
buffs:
  reaver_low_blow:
    describe: {name: Hamstring, text: The next attack deals more damage and slows.}
    duration_ms: ready_ms
    effects:
      - type: empower_attack
        bonus_damage: by_rank(damage_ratio) * caster.attack_damage
        on_hit:
          type: condition
          test: not has_tag(target, "structure")
          child: {type: add_buff, target: target, buff: reaver_hamstrung}
      - {type: cue, kind: material, name: reaver_axe_gleam}
  reaver_hamstrung:
    describe: {name: Hamstrung, text: Can hardly walk., harmful: true}
    duration_ms: slow_ms
    effects:
      - {type: slow, percent: slow}
      - {type: cue, kind: animation, name: limp}
