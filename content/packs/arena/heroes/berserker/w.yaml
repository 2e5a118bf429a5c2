kind: skill
id: berserker_w
describe:
  name: Bellow
  text: Roars for a while. Enemies lose attack damage and speed for as long as they stay near him.
  range: reach
  cooldown_ms: cooldown
values:
  cooldown: 14000
  roar_ms: 4000
  reach: 400
  damage_lost: [0.1, 0.15, 0.2, 0.25, 0.3]
  slow: 0.2
cast: {type: add_buff, target: caster, buff: berserker_bellowing}
buffs:
  berserker_bellowing:
    describe: {name: Bellowing, text: Cows the enemies around him.}
    duration_ms: roar_ms
    effects:
      - {type: aura, side: enemies, without_tags: [structure], radius: reach, buff: berserker_cowed}
      - {type: cue, kind: sound, name: berserker_roar}
  berserker_cowed:
    describe: {name: Cowed, text: "Slower, and with less attack damage.", harmful: true}
    effects:
      - {type: modify_stat, stat: attack_damage, percent: -by_rank(damage_lost)}
      - {type: slow, percent: slow}
