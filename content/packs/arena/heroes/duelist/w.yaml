kind: skill
id: duelist_w
describe:
  name: Turn the Blade
  text: >-
    Takes guard for a moment, and attacks hurt her less. The first enemy skill to hit her does
    nothing and ends the guard; its caster is stunned if near.
  cooldown_ms: by_rank(cooldown)
values:
  cooldown: [18000, 16500, 15000, 13500, 12000]
  guard_ms: 1000
  attack_share: 0.5
  answer_reach: 500
  stun_ms: 750
cast: {type: add_buff, target: caster, buff: duelist_guard}
buffs:
  duelist_guard:
    describe: {name: On guard, text: "Blunts attacks, and turns one skill aside."}
    duration_ms: guard_ms
    effects:
      - {type: intercept, of: damage, test: '"attack" in event.tags', scale: attack_share}
      - type: intercept
        of: skill_hit
        cancel: true
        consume: true
        tree:
          type: condition
          test: target.alive and distance(holder, target) <= answer_reach
          child: {type: add_buff, target: target, buff: duelist_wrong_footed}
      - {type: cue, kind: animation, name: duelist_guard}
  duelist_wrong_footed:
    describe: {name: Wrong-footed, text: Stunned., harmful: true}
    duration_ms: stun_ms
    effects:
      - {type: bind_state, state: stunned}
      - {type: cue, name: stun_stars}
