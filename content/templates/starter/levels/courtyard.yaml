kind: level
id: courtyard
describe: {name: Courtyard, text: Two apprentices meet. The first to fall loses.}
map:
  bounds: [[-1200, -800], [1200, 800]]
heroes: [apprentice]
seats:
  - {team: 1, at: [-700, 0]}
  - {team: 2, at: [700, 0]}
unit_blackboard:
  opponent: {type: unit}

# The rules.
tree:
  type: sequence
  children:
    - {type: wait_event, event: unit_died}
    - {type: end_match, winner: 2 if event.unit.team == 1 else 1}

# What a bot does in a seat, over and over.
bot:
  type: sequence
  children:
    - {type: wait, ms: "random(100, 600)"}
    - {type: find_units, key: opponent, radius: 3000, with_tags: [hero]}
    - {type: succeeder, child: {type: cast, slot: q, target: opponent, approach: true}}
    - {type: time_max, ms: 3000, child: {type: attack, target: opponent}}
