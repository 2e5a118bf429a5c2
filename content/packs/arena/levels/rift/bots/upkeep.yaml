kind: tree
id: rift_bot_grow
describe: {text: "Spends skill points, and at the fountain gold."}
values:
  ranged_from: 300
  fountain_range: 400
tree:
  type: selector
  children:
    - type: condition
      test: holder.skill_points > 0
      child:
        # One rank of each skill comes first.
        type: selector
        children:
          - {type: learn, slots: [r]}
          - {type: condition, test: 'rank_of(holder, "q") == 0', child: {type: learn, slots: [q]}}
          - {type: condition, test: 'rank_of(holder, "w") == 0', child: {type: learn, slots: [w]}}
          - {type: condition, test: 'rank_of(holder, "e") == 0', child: {type: learn, slots: [e]}}
          - {type: learn, slots: [q, w, e]}
    - type: condition
      test: distance(holder, home) < fountain_range
      child:
        type: selector
        children:
          - type: condition
            test: has_tag(holder, "mage")
            child:
              type: succeeder
              child: {type: buy, items: [storm_crown, ember_tome, mist_cloak, oak_heart, war_banner, trail_boots]}
          - type: condition
            test: holder.attack_range >= ranged_from
            child:
              type: succeeder
              child: {type: buy, items: [keen_edge, siege_maul, quick_bow, leech_fang, iron_cleaver, trail_boots]}
          - type: condition
            test: lane == "bottom"
            child:
              type: succeeder
              child: {type: buy, items: [siege_maul, war_banner, iron_cleaver, mist_cloak, oak_heart, trail_boots]}
          - {type: buy, items: [siege_maul, iron_cleaver, briar_mail, leech_fang, oak_heart, trail_boots]}
---
kind: tree
id: rift_bot_go_home
describe: {text: "Goes home when hurt or rich: by recall where that is safe, and else on foot."}
values:
  hurt_below: 0.3
  healed_above: 0.9
  rich_above: 1800
  full_bag: 6
  shopping_gap_ms: 90000
  fountain_range: 400
  walk_within: 2500
  calm_ms: 1500
  calm_range: 900
blackboard:
  danger: {type: unit}
tree:
  type: sequence
  children:
    - type: selector
      children:
        - type: condition
          test: distance(holder, home) < fountain_range
          child: {type: set_blackboard, key: homebound, value: holder.health_percent < healed_above}
        - {type: condition, test: homebound}
        - type: condition
          test: holder.health_percent < hurt_below
          child: {type: set_blackboard, key: homebound, value: true}
        - type: condition
          test: >-
            holder.gold > rich_above and holder.item_count < full_bag
            and not foe.alive and len(rivals) == 0
          child: {type: cooldown, ms: shopping_gap_ms, child: {type: set_blackboard, key: homebound, value: true}}
    - {type: condition, test: homebound}
    - type: selector
      children:
        - type: condition
          test: len(rivals) > 0 or no_go > 0 or holder.since_damaged_ms < calm_ms
          child: {type: subtree, tree: rift_bot_walk, with: {spot: home, fleeing: true}}
        - type: sequence
          children:
            - type: selector
              children:
                - {type: condition, test: "distance(holder, home) < walk_within"}
                - {type: find_units, key: danger, with_tags: [minion], radius: calm_range, visible: true}
            - {type: subtree, tree: rift_bot_walk, with: {spot: home}}
        - type: sequence
          children:
            - {type: set_blackboard, key: foe}
            - {type: set_blackboard, key: retreating, value: false}
            - {type: add_buff, target: holder, buff: recalling}
