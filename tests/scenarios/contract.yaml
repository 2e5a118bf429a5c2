# Forms that a designer may well write, beside the usual ones.
kind: buff
id: salve
duration_ms: 1000
emits: [healed]
blackboard: {others: {type: list of units}}
effects:
  - {type: heal, amount: 10, school: magic}
  - {type: periodic_heal, every_ms: 500, amount: 1, school: pure}
  - {type: listen, event: healed, test: event.stacks == 1, tree: {type: log, message: salved}}
---
kind: scenario
id: healing_takes_a_school_and_an_emitted_name_hides_a_built_in_one
units:
  a: {unit: dummy, team: 1, at: [0, 0], health: 100, stats: {magic_resist: 100}}
steps:
  - {at_ms: 0, unit: a, do: {type: add_buff, target: a, buff: salve}}
  - {at_ms: 1000, expect: a.health == 112}
expect_log: [[0, salved]]
---
kind: buff
id: alarm
events: {rang: {}}
effects:
  - {type: Listen, Event: Damaged, Tree: {Type: SendEvent, Event: rang, To: Level}}
---
kind: scenario
id: built_in_events_and_the_level_are_words_in_any_case
units:
  a: {unit: dummy, team: 1, at: [0, 0]}
tree: {type: on_event, event: rang, child: {type: log, message: heard}}
steps:
  - {at_ms: 0, unit: a, do: {type: add_buff, target: a, buff: alarm}}
  - {at_ms: 100, do: {type: damage, target: a, amount: 1}}
expect_log: [[100, heard]]
---
kind: scenario
id: a_list_of_nodes_is_a_sequence
units:
  a: {unit: dummy, team: 1, at: [0, 0]}
  b: {unit: dummy, team: 2, at: [300, 0]}
steps:
  - at_ms: 0
    unit: a
    do:
      type: fire_bullet
      toward: b
      speed: 3000
      range: 500
      on_hit:
        - {type: damage, target: target, amount: 10}
        - {type: wait, ms: 500}
        - {type: damage, target: target, amount: 5}
  - {at_ms: 400, expect: b.health == 1990}
  - {at_ms: 1000, expect: b.health == 1985}
---
kind: scenario
id: the_point_of_an_order_may_be_an_expression
units:
  a: {unit: dummy, team: 1, at: [0, 0]}
  b: {unit: dummy, team: 2, at: [300, 0]}
  hero: {unit: duelist, team: 1, at: [0, 1000]}
steps:
  - {at_ms: 0, unit: b, move: [b.x, 300]}
  - {at_ms: 0, unit: hero, cast: q, toward: "hero + [0, 5]"}
  - {at_ms: 1500, unit: a, move: b}
  - {at_ms: 4000, expect: ["near(a, [300, 300])", "near(hero, [0, 1225])"]}
