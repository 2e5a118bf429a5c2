kind: skill
id: duelist_passive
describe:
  name: Footwork
  text: Each attack quickens her step for a while, and those whiles add up.
values:
  speed: 0.1
  speed_ms: 2000
passive:
  type: on_event
  event: attack_landed
  child: {type: add_buff, target: caster, buff: duelist_light_feet}
buffs:
  duelist_light_feet:
    describe: {name: Light feet, text: Moves faster.}
    duration_ms: speed_ms
    stacking: extend
    effects:
      - {type: modify_stat, stat: move_speed, percent: speed}
      - {type: cue, name: duelist_dust}
