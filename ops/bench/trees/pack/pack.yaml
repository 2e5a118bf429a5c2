# The tree of `tickwood bench trees`: 20 nodes. py_trees_agents.py builds the same one.
# Each action counts itself, so that the two runtimes can be shown to do the same work.
kind: pack
id: bench_trees
format: 1
---
kind: level
id: field
---
kind: unit
id: mindless
---
kind: unit
id: agent
blackboard: {vigor: 100, enemy_distance: 1200, energy: 0, savings: 0, actions: 0}
ai:
  type: selector
  children:
    - type: condition # flee
      test: vigor < 30
      stops: immediate_restart
      child:
        type: sequence
        children:
          - &act {type: set_blackboard, key: actions, value: actions + 1}
          - *act
          - {type: wait_until_stopped}
    - type: condition # fight
      test: enemy_distance < 600
      stops: immediate_restart
      child:
        type: selector
        children:
          - type: condition # cast
            test: energy >= 50
            stops: immediate_restart
            child: {type: sequence, children: [*act, {type: wait_until_stopped}]}
          - {type: sequence, children: [*act, {type: wait_until_stopped}]} # attack
    - type: condition # shop
      test: savings >= 700
      stops: immediate_restart
      child: {type: sequence, children: [*act, {type: wait_until_stopped}]}
    - {type: wait_until_stopped}
