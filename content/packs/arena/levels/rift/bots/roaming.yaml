kind: tree
id: rift_bot_defend
describe: {text: "Goes to a structure of the base that is under attack, unless it is besieging one."}
values:
  from_tier: 3
  alarm_ms: 5000
  committed_within: 5000 # of the enemy's core
  stand_behind: 250
  recall_for_tier: 4
  recall_beyond: 6000
blackboard:
  attacked: {type: unit}
tree:
  type: sequence
  children:
    - type: condition
      test: distance(holder, red_core if holder.team == 1 else blue_core) > committed_within
    - type: filter_units
      key: attacked
      among: tagged("structure", holder.team)
      where: it.tier >= from_tier and it.since_damaged_ms < alarm_ms
      order_by: -it.tier
    - type: succeeder
      child:
        type: condition
        test: attacked.tier >= recall_for_tier and distance(holder, attacked) > recall_beyond
        child: {type: set_blackboard, key: homebound, value: true}
    - {type: subtree, tree: rift_bot_walk, with: {spot: "toward(attacked, home, -stand_behind)"}}
---
kind: tree
id: rift_bot_jungle
describe:
  text: The jungler's round. It learns whether a camp stands only by going there.
values:
  jungle_until_ms: 840000
  epic_from_level: 8
  camp_radius: 600
  look_from: 350
blackboard:
  camps: {type: points}
  camp: {type: point}
  prey: {type: unit}
tree:
  type: sequence
  children:
    - {type: condition, test: lane == "jungle" and now_ms() < jungle_until_ms}
    - {type: set_blackboard, key: camps, value: route("blue_jungle") if holder.team == 1 else route("red_jungle")}
    - {type: set_blackboard, key: camp, value: "camps[next_camp % len(camps)]"}
    - type: selector
      children:
        - type: condition
          test: camp in route("drake_camps") and holder.level < epic_from_level
          child: {type: set_blackboard, key: next_camp, value: next_camp + 1}
        - type: sequence
          children:
            - type: find_units
              key: prey
              at: camp
              radius: camp_radius
              with_tags: [monster]
              visible: true
              order_by: it.health
            - {type: subtree, tree: rift_bot_strike, with: {victim: prey}}
        - type: condition
          test: distance(holder, camp) > look_from
          child: {type: subtree, tree: rift_bot_walk, with: {spot: camp}}
        - {type: set_blackboard, key: next_camp, value: next_camp + 1}
---
kind: tree
id: rift_bot_follow_wave
describe:
  text: >-
    Stays just behind the front of its lane. Late in the match the whole team takes an open lane, or
    else the one where the enemy is weakest.
values:
  group_from_ms: 840000
  stand_behind: 250
  spread_deg: 30
  tower_gap: 150
  tier_weight: 100000 # a deeper breach counts for more than any loss of health
blackboard:
  road: ""
  weakest: {type: unit}
  front: {type: unit}
  post: {type: point}
tree:
  type: sequence
  children:
    - {type: set_blackboard, key: road, value: {expression: '"mid" if lane == "jungle" else lane'}}
    - type: succeeder
      child:
        type: sequence
        children:
          - {type: condition, test: now_ms() >= group_from_ms}
          - type: selector
            children:
              - type: condition
                test: not (red_mid_3 if holder.team == 1 else blue_mid_3).alive
                child: {type: set_blackboard, key: road, value: mid}
              - type: condition
                test: not (red_top_3 if holder.team == 1 else blue_top_3).alive
                child: {type: set_blackboard, key: road, value: top}
              - type: condition
                test: not (red_bottom_3 if holder.team == 1 else blue_bottom_3).alive
                child: {type: set_blackboard, key: road, value: bottom}
              - type: sequence
                children:
                  - type: filter_units
                    key: weakest
                    among: tagged("tower", 3 - holder.team)
                    order_by: it.health - tier_weight * it.tier
                  - {type: set_blackboard, key: road, value: {expression: weakest.lane}}
    - type: filter_units
      key: front
      among: tagged("minion", holder.team) + tagged("structure", holder.team)
      where: it.lane == road or it.lane == "base"
      order_by: distance(it, red_fountain if holder.team == 1 else blue_fountain)
    # Each seat has a place of its own in the row.
    - type: set_blackboard
      key: post
      value: rotate(toward(front, home, stand_behind), front, (holder.id % 5 - 2) * spread_deg)
    - type: subtree
      tree: rift_bot_walk
      with:
        spot: >-
          toward(tower_ahead, holder, no_go + tower_gap)
          if no_go > 0 and distance(post, tower_ahead) < no_go + tower_gap else post
