kind: tree
id: rift_structures
describe:
  text: >-
    Each structure shelters the next in its line. Any inner tower's fall opens the core's two
    towers, their fall opens the core, and the core's fall ends the match.
blackboard:
  chosen: []
tree:
  type: sequence
  children:
    - {type: filter_units, key: chosen, among: tagged("structure"), where: it.tier > 1}
    - {type: add_buff, target: chosen, buff: sheltered}
    - type: on_event
      event: unit_died
      child:
        type: selector
        children:
          - type: condition
            test: has_tag(event.unit, "core")
            child: {type: end_match, winner: 3 - event.unit.team, reason: core_destroyed}
          - type: condition
            test: has_tag(event.unit, "tower")
            child:
              type: sequence
              children:
                - type: announce
                  text: {expression: '"A blue tower has fallen." if event.unit.team == 1 else "A red tower has fallen."'}
                # Not `filter_units`, which passes over what is untargetable.
                - type: for_each
                  in: tagged("structure", event.unit.team)
                  child:
                    type: condition
                    test: >-
                      target.tier == event.unit.tier + 1 and target.lane in [event.unit.lane, "base"]
                      and not (has_tag(target, "core") and (
                        blue_core_top.alive or blue_core_bottom.alive if target.team == 1
                        else red_core_top.alive or red_core_bottom.alive))
                    child: {type: remove_buff, target: target, buff: sheltered}
