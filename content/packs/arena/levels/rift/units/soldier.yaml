kind: tree
id: rift_soldier
describe:
  text: >-
    The mind of towers and minions. It keeps its target while that is within reach, takes heroes
    last, and turns on a hero who hurts one of its own. A minion soon tires of a hero, and
    otherwise marches down its lane.
values:
  look_ms: 500
  hero_penalty: 10000 # added to a hero's distance, so that all else comes first
  grudge_ms: 2000
  hero_notice: 200 # beyond its attack range, for a hero who has done nothing
events:
  help_called: {attacker: unit}
unit_blackboard:
  angry_until_ms: 0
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
              and (foe == event.attacker or not (foe.alive and has_tag(foe, "hero")))
            child:
              type: sequence
              children:
                - {type: set_blackboard, key: foe, value: event.attacker}
                - {type: set_blackboard, key: angry_until_ms, value: now_ms() + grudge_ms}
        - type: service
          every_ms: look_ms
          do:
            - type: condition
              test: >-
                not foe.alive or distance(holder, foe) > reach + foe.radius
                or not can_see(holder, foe) or has_state(foe, "untargetable")
                or has_tag(foe, "hero") and has_tag(holder, "minion") and now_ms() >= angry_until_ms
              child:
                type: find_units
                key: foe
                radius: reach
                visible: true
                without_tags: [monster]
                where: >-
                  not has_tag(it, "hero")
                  or distance(holder, it) <= holder.radius + holder.attack_range + it.radius + hero_notice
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
