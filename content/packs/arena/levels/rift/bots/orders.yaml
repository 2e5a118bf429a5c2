# A bot gives orders as a player does: it forks them and thinks on, and a new one ends the last.
kind: tree
id: rift_bot_strike
describe: {text: "Makes `victim` the bot's `foe`, and attacks it."}
blackboard:
  victim: {type: unit}
tree:
  type: sequence
  children:
    - {type: set_blackboard, key: foe, value: victim}
    - {type: set_blackboard, key: retreating, value: false}
    - {type: set_blackboard, key: heading}
    - type: selector
      children:
        - {type: condition, test: holder.attack_target == victim}
        - type: fork
          tree:
            type: sequence
            children:
              - {type: succeeder, child: {type: attack, target: victim}}
              # At once, so that the hero's own `bot` never aims at one who has gone out of sight.
              - {type: condition, test: "foe == victim and not (victim.alive and can_see(holder, victim))"}
              - {type: set_blackboard, key: foe}
---
kind: tree
id: rift_bot_walk
describe: {text: "Walks to `spot`, unless the bot is there or on its way to somewhere near it."}
values:
  near_enough: 120
  drift_share: 0.3 # of the way that is left
blackboard:
  spot: {type: point}
  fleeing: false
tree:
  type: sequence
  children:
    - {type: set_blackboard, key: foe}
    - {type: set_blackboard, key: retreating, value: fleeing}
    - type: selector
      children:
        - type: condition
          test: >-
            distance(heading, spot) < max(near_enough, drift_share * distance(holder, spot))
            if is_set(heading)
            else distance(holder, spot) < near_enough and not is_set(holder.attack_target)
        - type: sequence
          children:
            - {type: set_blackboard, key: heading, value: spot}
            - type: fork
              tree:
                type: sequence
                children:
                  - {type: succeeder, child: {type: move_to, to: spot}}
                  - {type: condition, test: heading == spot}
                  - {type: set_blackboard, key: heading}
