kind: skill
id: wraith_e
describe:
  name: Thin Air
  text: Fades from sight and moves faster, until he deals damage other than over time.
  cooldown_ms: by_rank(cooldown)
values:
  cooldown: [16000, 15000, 14000, 13000, 12000]
  fade_ms: 2500
  speed: [0.2, 0.225, 0.25, 0.275, 0.3]
cast: {type: add_buff, target: caster, buff: wraith_faded}
buffs:
  wraith_faded:
    describe: {name: Faded, text: "Unseen, and faster."}
    duration_ms: fade_ms
    effects:
      - {type: bind_state, state: stealthed}
      - {type: modify_stat, stat: move_speed, percent: by_rank(speed)}
      - {type: listen, event: hit, test: '"periodic" not in event.tags', consume: true}
      - {type: cue, kind: material, name: wraith_mist}
