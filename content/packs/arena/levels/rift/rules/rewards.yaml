kind: tree
id: rift_rewards
describe: {text: Gold with time; gold and experience for deaths.}
values:
  income_every_ms: 1000
  income: 3
tree:
  type: service
  every_ms: income_every_ms
  do:
    - type: condition
      test: now_ms() > 0
      child: {type: give_reward, units: players(), gold: income}
  child:
    type: on_event
    event: unit_died
    child:
      type: condition
      test: not is_set(event.unit.owner)
      child: {type: subtree, tree: rift_bounty, with: {victim: event.unit, killer: event.killer}}
---
kind: tree
id: rift_bounty
describe:
  text: >-
    Pays for one death. Other units carry their bounties as keys; a hero's are here, so that any
    hero has one.
values:
  share_range: 1400
  company_bonus: 0.3 # more experience in all, for each hero beyond the first who shares it
  hero_gold: 250
  assist_gold: 150 # shared by the heroes nearby, the killer too
  hero_experience: 100
  hero_experience_a_level: 40
blackboard:
  victim: {type: unit}
  killer: {type: unit}
  gainers: 0
  is_hero: false
  nearby: []
tree:
  type: sequence
  children:
    - {type: set_blackboard, key: is_hero, value: 'has_tag(victim, "hero")'}
    - type: set_blackboard
      key: gainers
      value: 3 - victim.team if victim.team != 0 else (killer.team if is_set(killer) else 0)
    - type: succeeder
      child:
        type: condition
        test: is_set(killer) and killer.team == gainers and has_tag(killer, "hero")
        child: {type: give_reward, units: killer, gold: hero_gold if is_hero else victim.gold_bounty}
    - type: succeeder
      child:
        type: condition
        test: victim.team_bounty > 0
        child: {type: give_reward, units: players(gainers), gold: victim.team_bounty}
    - type: find_units
      key: nearby
      at: victim
      radius: share_range
      side: any
      with_tags: [hero]
      where: it.team == gainers and not is_set(it.owner)
    - type: give_reward
      units: nearby
      split: true
      gold: assist_gold if is_hero else 0
      experience: >-
        (hero_experience + hero_experience_a_level * victim.level if is_hero else victim.experience_bounty)
        * (1 + company_bonus * (len(nearby) - 1))
