kind: skill
id: wraith_passive
describe:
  name: Vacant Possession
  text: >-
    An enemy hero whom he kills leaves a soul. If he attacks it, he wears that hero's body for a
    while: its first three skills and its base stats, at his own share of health.
values:
  soul_ms: 8000
  possession_ms: 10000
passive_buffs: [wraith_hunger]
buffs:
  wraith_hunger:
    describe: {hidden: true}
    sync: none
    effects:
      - type: listen
        event: killed
        test: has_tag(event.target, "hero") and event.target.team != holder.team
        # On the victim's team, since he can attack only enemies.
        tree:
          type: summon
          unit: wraith_soul
          at: target
          team: target.team
          duration_ms: soul_ms
          with: {wraith_body: target}
          key: wraith_last_soul
          remains_of: target
      - type: listen
        event: attack_landed
        test: event.target.kind == "wraith_soul" and event.target.owner == holder
        tree:
          type: sequence
          children:
            - type: add_buff
              target: holder
              buff: wraith_possession
              with: {body: target.wraith_body}
            - {type: despawn, target: target}
  wraith_possession:
    describe: {name: Possession, text: Wears another hero's body.}
    duration_ms: possession_ms
    stacking: replace
    blackboard:
      body: {type: unit}
    effects:
      - {type: borrow, source: body, slots: [q, w, e], base_stats: true}
      - {type: cue, kind: material, name: wraith_pallor}
  wraith_bodiless:
    describe: {name: Bodiless, text: Only the wraith who freed it can touch it.}
    effects:
      - {type: bind_state, state: untargetable}
      - {type: bind_state, state: invulnerable}
      - {type: cue, name: wraith_soul_flame}
---
kind: unit
id: wraith_soul
describe: {name: Soul, text: What is left of a hero whom the wraith killed.}
tags: [soul]
radius: 50
stats: {sight_range: 0}
buffs: [wraith_bodiless]
blackboard:
  wraith_body: {type: unit}
