kind: tree
id: rift_bot_back_off
describe: {text: "Leaves a tower's reach, and gives way to stronger heroes and to a swarm."}
values:
  tower_gap: 150
  passing_beyond: 1500
  flee_below_odds: 0.7
  flee_within: 750
  last_stand_range: 2600 # from home
  swarm_size: 3
  swarm_range: 600
  swarm_below_health: 0.7
blackboard:
  swarm: []
tree:
  type: selector
  children:
    # One that is only passing runs on: turned back, it would try the same way for ever.
    - type: condition
      test: >-
        no_go > 0 and distance(holder, tower_ahead) < no_go
        and not (len(rivals) == 0 and is_set(heading) and distance(heading, tower_ahead) > passing_beyond)
      child: {type: subtree, tree: rift_bot_walk, with: {spot: "toward(tower_ahead, home, no_go + tower_gap)"}}
    - type: condition
      test: >-
        odds < flee_below_odds and distance(holder, rivals[0]) < flee_within
        and distance(holder, home) > last_stand_range
      child: {type: subtree, tree: rift_bot_walk, with: {spot: home, fleeing: true}}
    - type: sequence
      children:
        - type: condition
          test: holder.health_percent < swarm_below_health and distance(holder, home) > last_stand_range
        - type: find_units
          key: swarm
          with_tags: [minion]
          radius: swarm_range
          visible: true
          where: it.attack_target == holder
        - {type: condition, test: len(swarm) >= swarm_size}
        - {type: subtree, tree: rift_bot_walk, with: {spot: home}}
---
kind: tree
id: rift_bot_fight
describe: {text: "Attacks the weakest hero in reach, if the odds allow, and not under a tower."}
values:
  attack_above_odds: 1.15
  answer_within: 150 # beyond its attack range, at any odds
  chase_within: 650
  dive_below_health: 0.15
  dive_above_odds: 2.5
  tower_reach: 850
  fountain_reach: 1000
  health_a_cm: 1.5 # how much distance weighs against health
blackboard:
  prey: {type: unit}
tree:
  type: sequence
  children:
    - {type: condition, test: len(rivals) > 0}
    - type: filter_units
      key: prey
      among: rivals
      where: >-
        distance(holder, it) < holder.attack_range + holder.radius + it.radius
        + (chase_within if odds > attack_above_odds or it == foe else answer_within)
        and not has_state(it, "invulnerable")
        and distance(it, red_fountain if holder.team == 1 else blue_fountain) > fountain_reach
        and (not tower_ahead.alive or min(distance(it, tower_ahead), distance(holder, tower_ahead)) > tower_reach
        or no_go == 0 and (it.health_percent < dive_below_health or odds > dive_above_odds))
      order_by: it.health + health_a_cm * distance(holder, it)
    - {type: subtree, tree: rift_bot_strike, with: {victim: prey}}
---
kind: tree
id: rift_bot_farm
describe:
  text: >-
    Takes last hits first, then structures, then whatever else the enemy has nearby. It keeps its
    target otherwise, since a change throws away the swing.
values:
  farm_range: 750
  last_hit_blows: 1.6
  last_hit_bonus: 3000
  structure_bonus: 2000
  same_target_bonus: 1000
blackboard:
  prey: {type: unit}
tree:
  type: sequence
  children:
    - type: find_units
      key: prey
      radius: farm_range
      visible: true
      without_tags: [hero, monster]
      where: >-
        not has_state(it, "invulnerable")
        and (no_go == 0 or distance(toward(it, holder, holder.attack_range), tower_ahead) > no_go)
      order_by: >-
        distance(holder, it) - (same_target_bonus if it == foe else 0)
        - (structure_bonus if has_tag(it, "structure") else 0)
        - (last_hit_bonus if it.health < last_hit_blows * holder.attack_damage else 0)
    - {type: subtree, tree: rift_bot_strike, with: {victim: prey}}
