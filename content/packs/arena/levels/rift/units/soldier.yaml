kind: tree
id: rift_soldier
describe:
  text: >-
    The mind of towers and minions. It keeps its target while that is within reach, takes heroes
    last, and turns on a hero who hurts one of its own. One that can walk marches down its lane.
values:
  look_ms: 500
  hero_penalty: 10000 # added to a hero's distance, so that all else comes first
events:
  help_called: {attacker: unit}
blackboard:
  notice: 0 # how far it looks, if that is beyond its attack range
  reach: 0
  engaged: {type: unit}
tree:
  type: sequence
  children:
    - {type: set_blackboard, key: reach, value: "holder.radius + max(notice, holder.attack_range)"}
    - type: parallel
      success: one
      children:
        - type: on_event
          event: help_called
          child:
            type: condition
            test: >-
              event.attacker.alive and can_see(holder, event.attacker)
              and distance(holder, event.attacker) <= reach + event.attacker.radius
              and not (foe.alive and has_tag(foe, "hero"))
            child: {type: set_blackboard, key: foe, value: event.attacker}
        - type: service
          every_ms: look_ms
          do:
            - type: condition
              test: >-
                not foe.alive or distance(holder, foe) > reach + foe.radius
                or not can_see(holder, foe) or has_state(foe, "untargetable")
              child:
                type: find_units
                key: foe
                radius: reach
                visible: true
                without_tags: [monster]
                order_by: distance(holder, it) + (hero_penalty if has_tag(it, "hero") else 0)
          child:
            type: selector
            children:
              - type: condition
                test: foe.alive
                stops: lower_priority_immediate_restart
                child:
                  type: sequence
                  children:
                    - {type: set_blackboard, key: engaged, value: foe}
                    - type: succeeder
                      child: {type: condition, test: foe == engaged, stops: self, child: {type: attack, target: foe}}
              - type: failer
                child:
                  type: condition
                  test: has_tag(holder, "minion") and lane != ""
                  child:
                    type: move_along
                    route: route(lane) if holder.team == 1 else reversed(route(lane))
              - {type: wait_until_stopped}
