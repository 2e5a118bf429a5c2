kind: scenario
id: two_conditions_turn_true_together_and_the_higher_runs_once
blackboard: {a: false, b: false}
tree:
  type: selector
  children:
    - type: condition
      test: a
      stops: immediate_restart
      child: {type: sequence, children: [{type: log, message: a}, {type: wait_until_stopped}]}
    - type: condition
      test: b
      stops: immediate_restart
      child: {type: sequence, children: [{type: log, message: b}, {type: wait_until_stopped}]}
    - {type: wait_until_stopped}
steps: [{at_ms: 100, set: {b: true, a: true}}]
until_ms: 1000
expect_log: [[100, a]]
---
kind: scenario
id: an_equal_write_wakes_nobody
blackboard: {a: 1}
tree:
  type: selector
  children:
    - type: condition
      test: a > 0
      stops: lower_priority_immediate_restart
      child: {type: failer, child: {type: log, message: tried}}
    - {type: wait_until_stopped}
steps: [{at_ms: 100, set: {a: 1}}, {at_ms: 200, set: {a: 2}}]
expect_log: [[0, tried], [200, tried]]
---
kind: scenario
id: outer_writes_wake_inner_watchers
blackboard: {gate: false}
unit_blackboard: {mood: calm}
units: {a: {unit: dummy}}
steps:
  - at_ms: 0
    unit: a
    do:
      type: sequence
      children:
        - {type: wait_for, test: gate}
        - {type: log, message: level}
        - {type: wait_for, test: mood == "wild"}
        - {type: log, message: unit}
  - {at_ms: 100, set: {gate: true}}
  - {at_ms: 200, do: {type: set_blackboard, on: a, key: mood, value: wild}}
expect_log: [[100, level], [200, unit]]
---
kind: scenario
id: watchers_run_after_the_writer
blackboard: {a: 0}
tree:
  type: sequence
  children:
    - type: succeeder
      child:
        type: condition
        test: a == 0
        stops: self
        child:
          type: sequence
          children:
            - {type: set_blackboard, key: a, value: a + 1}
            - {type: condition, test: a == 1, child: {type: log, message: visible}}
            - {type: wait, ms: 100}
            - {type: log, message: never}
    - {type: log, message: aborted}
    - {type: wait_until_stopped}
until_ms: 500
expect_log: [[0, visible], [0, aborted]]
---
kind: scenario
id: a_restart_is_not_lost_under_an_inverter_in_a_sequence
blackboard: {a: false}
tree:
  type: sequence
  children:
    - type: inverter
      child:
        type: condition
        test: a
        stops: immediate_restart
        child: {type: failer, child: {type: log, message: again}}
    - {type: log, message: next}
    - {type: inverter, child: {type: wait_until_stopped}}
steps: [{at_ms: 100, set: {a: true}}]
expect_log: [[0, next], [100, again], [100, next]]
---
kind: scenario
id: parallel_takes_back_a_restarted_branch
blackboard: {a: false}
tree:
  type: sequence
  children:
    - type: parallel
      failure: all
      children:
        - {type: condition, test: a, stops: immediate_restart, child: {type: wait, ms: 100}}
        - {type: wait, ms: 500}
    - {type: log, message: all succeeded}
    - {type: wait_until_stopped}
steps: [{at_ms: 200, set: {a: true}}]
until_ms: 1000
expect_log: [[500, all succeeded]]
---
kind: scenario
id: a_poll_acts_only_on_a_change
units: {a: {unit: dummy}}
tree:
  type: selector
  children:
    - type: condition
      test: a.health < 2000
      every_ms: 200
      stops: lower_priority_immediate_restart
      child: {type: failer, child: {type: log, message: hurt}}
    - {type: wait_until_stopped}
steps: [{at_ms: 300, do: {type: damage, target: a, amount: 1}}]
until_ms: 2000
expect_log: [[400, hurt]]
---
kind: scenario
id: wait_for_polls
units: {a: {unit: dummy}}
tree:
  type: sequence
  children:
    - {type: wait_for, test: a.x >= 300, every_ms: 400}
    - {type: log, message: there}
    - {type: wait_until_stopped}
steps: [{at_ms: 0, unit: a, move: [1000, 0]}]
until_ms: 2000
expect_log: [[1200, there]]
---
kind: scenario
id: a_key_that_is_not_set_fails_every_comparison
blackboard: {n: {type: number}}
tree:
  type: sequence
  children:
    - type: selector
      children:
        - {type: blackboard_condition, key: n, op: "!=", value: 1, child: {type: log, message: never}}
        - {type: blackboard_condition, key: n, op: IsNotSet, child: {type: log, message: unset}}
    - {type: wait_for, test: is_set(n)}
    - {type: blackboard_condition, key: n, op: is_set, child: {type: log, message: set}}
    - {type: wait_until_stopped}
steps: [{at_ms: 100, set: {n: 0}}]
expect_log: [[0, unset], [100, set]]
---
kind: scenario
id: on_event_loses_none_and_keeps_order
events: {ping: {n: number}}
blackboard: {digits: 0}
tree:
  type: on_event
  event: ping
  child:
    type: sequence
    children:
      - {type: wait, ms: 100}
      - {type: set_blackboard, key: digits, value: digits * 10 + event.n}
      - {type: fail}
steps:
  - at_ms: 0
    do:
      type: for_each
      in: [1, 2, 3]
      of: numbers
      as: n
      child: {type: send_event, event: ping, payload: {n: n}}
  - {at_ms: 200, expect: digits == 12}
  - {at_ms: 300, expect: digits == 123}
---
kind: scenario
id: wait_event_hears_only_what_is_sent_while_it_runs
events: {ping: {n: number}}
tree:
  type: sequence
  children:
    - {type: send_event, event: ping, payload: {n: 1}}
    - {type: wait_event, event: ping}
    - {type: condition, test: event.n == 2, child: {type: log, message: second}}
    - {type: wait_until_stopped}
steps: [{at_ms: 100, do: {type: send_event, event: ping, to: level, payload: {n: 2}}}]
expect_log: [[100, second]]
---
kind: scenario
id: a_timeout_wins_over_a_finish_on_its_tick
tree:
  type: sequence
  children:
    - type: inverter
      child: {type: time_max, ms: 500, child: {type: wait, ms: 500}}
    - {type: log, message: timed out}
    - {type: inverter, child: {type: time_min, ms: 500, child: {type: fail}}}
    - {type: time_min, ms: 500, child: {type: log, message: early}}
    - {type: log, message: held}
    - {type: wait_until_stopped}
until_ms: 2000
expect_log: [[500, timed out], [500, early], [1000, held]]
---
kind: scenario
id: an_abort_refunds_no_cooldown
tree:
  type: time_max
  ms: 100
  child:
    type: cooldown
    ms: 1000
    child: {type: sequence, children: [{type: log, message: go}, {type: wait_until_stopped}]}
until_ms: 2000
expect_log: [[0, go], [1000, go], [2000, go]]
---
kind: scenario
id: a_service_does_not_drift
blackboard: {runs: 0}
tree:
  type: service
  every_ms: 250
  do: {type: set_blackboard, key: runs, value: runs + 1}
  child: {type: wait_until_stopped}
steps: [{at_ms: 0, expect: runs == 1}, {at_ms: 9966, expect: runs == 40}, {at_ms: 10000, expect: runs == 41}]
---
kind: scenario
id: a_loop_over_an_instant_child_yields
blackboard: {runs: 0}
tree: {type: set_blackboard, key: runs, value: runs + 1}
steps: [{at_ms: 1000, expect: runs == 31}]
---
kind: scenario
id: weights_shape_the_draw
blackboard: {light: 0, heavy: 0, lucky: 0}
tree:
  type: sequence
  children:
    - type: random_selector
      weights: [1, 3, 0]
      children:
        - {type: set_blackboard, key: light, value: light + 1}
        - {type: set_blackboard, key: heavy, value: heavy + 1}
        - {type: log, message: never}
    - {type: chance, probability: 0.1, child: {type: set_blackboard, key: lucky, value: lucky + 1}}
steps: [{at_ms: 33300, expect: [light + heavy == 1000, 200 < light < 300, 70 < lucky < 130]}]
expect_log: []
---
kind: scenario
id: later_means_the_drawn_order
blackboard: {a: false}
tree:
  type: random_selector
  weights: [0, 1]
  children:
    - {type: sequence, children: [{type: log, message: idle}, {type: wait_until_stopped}]}
    - type: condition
      test: a
      stops: immediate_restart
      child: {type: sequence, children: [{type: log, message: woke}, {type: wait_until_stopped}]}
steps: [{at_ms: 100, set: {a: true}}]
expect_log: [[0, idle], [100, woke]]
---
kind: scenario
id: a_repeater_starts_afresh_after_an_abort
blackboard: {on: true}
tree:
  type: selector
  children:
    - type: condition
      test: "on"
      stops: immediate_restart
      child:
        type: sequence
        children:
          - {type: repeater, MaxRepeatTimes: 3, child: {type: log, message: round}}
          - {type: log, message: done}
          - {type: wait_until_stopped}
    - {type: wait_until_stopped}
steps: [{at_ms: 1500, set: {on: false}}, {at_ms: 1600, set: {on: true}}]
until_ms: 5000
expect_log: [[0, round], [1000, round], [1600, round], [2600, round], [3600, round], [3600, done]]
---
kind: scenario
id: repeater_edges
blackboard: {stop: false}
tree:
  type: sequence
  children:
    - {type: repeater, max_repeat_times: 0, child: {type: log, message: never}}
    - {type: repeater, exit_condition: not stop, child: {type: log, message: never}}
    - {type: inverter, child: {type: repeater, max_repeat_times: 5, child: {type: fail}}}
    - type: repeater # the timeout is for infinite loops only, and the gap counts from a round's end
      max_repeat_times: 2
      tick_interval_ms: 510
      infinite_loop_timeout_ms: 100
      child: {type: wait, ms: 200}
    - {type: log, message: finite}
    - {type: repeater, is_infinite_loop: true, infinite_loop_timeout_ms: 300, child: {type: wait, ms: 900}}
    - {type: log, message: timeout succeeds}
    - {type: repeater, exit_condition: stop, child: {type: wait_until_stopped}}
    - {type: log, message: exited}
    - {type: wait_until_stopped}
steps: [{at_ms: 2000, set: {stop: true}}]
expect_log: [[933, finite], [1233, timeout succeeds], [2000, exited]]
---
kind: scenario
id: a_clip_is_aborted_at_its_end
tree:
  type: sequence
  children:
    - type: timeline
      length_ticks: 30
      tracks:
        - clips:
            - at_ms: 100
              length_ms: 200
              node: {type: service, every_ms: 100, do: {type: log, message: pulse}, child: {type: wait_until_stopped}}
            - {at_tick: 0, node: {type: fail}}
    - {type: log, message: over}
    - {type: wait_until_stopped}
until_ms: 2000
expect_log: [[100, pulse], [200, pulse], [1000, over]]
---
kind: tree
id: count_from
blackboard: {start: 0, step: 1}
tree:
  type: sequence
  children:
    - {type: set_blackboard, key: step, value: step + 1}
    - {type: send_event, event: ping, to: level, payload: {n: start + step}}
---
kind: scenario
id: a_subtree_starts_with_fresh_keys
blackboard: {sum: 0}
tree: {type: on_event, event: ping, child: {type: set_blackboard, key: sum, value: sum + event.n}}
steps:
  - at_ms: 0
    do: {type: for_each, in: [10, 100], of: numbers, as: n, child: {type: subtree, tree: count_from, with: {start: n}}}
    expect: sum == 114
---
kind: scenario
id: forks_keep_their_own_copy
blackboard: {digits: 0}
steps:
  - at_ms: 0
    do:
      type: for_each
      in: [3, 1, 2]
      of: numbers
      as: n
      child:
        type: fork
        tree:
          type: sequence
          children: [{type: wait, ms: n * 100}, {type: set_blackboard, key: digits, value: digits * 10 + n}]
  - {at_ms: 300, expect: digits == 123}
---
kind: scenario
id: a_tree_that_kills_its_owner_does_no_more
units: {a: {unit: dummy}}
steps:
  - at_ms: 0
    unit: a
    do: {type: parallel, children: [{type: wait, ms: 100}, {type: kill, target: caster}, {type: log, message: never}]}
  - {at_ms: 500, expect: not a.alive}
expect_log: []
