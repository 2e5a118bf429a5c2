kind: skill
id: apprentice_spark
describe:
  name: Spark
  text: Strikes an enemy, and leaves it smouldering.
  aim: unit
  range: 600
  cost: {mana: 40}
  cooldown_ms: by_rank(cooldown)

# Every number worth tuning, by name. A list has an entry for each rank.
values:
  cooldown: [6000, 5000, 4000]
  strike: [60, 90, 120]
  burn: [10, 15, 20]
  windup_ms: 200

# What the server does on each cast. Distances are centimetres, and times milliseconds.
cast:
  type: sequence
  children:
    - {type: wait, ms: windup_ms}
    - {type: damage, target: target, amount: by_rank(strike), school: magic}
    - {type: add_buff, target: target, buff: apprentice_smoulder}

buffs:
  apprentice_smoulder:
    describe: {name: Smouldering, harmful: true}
    duration_ms: 3000
    effects:
      - {type: periodic_damage, every_ms: 1000, amount: by_rank(burn), school: magic}
      - {type: cue, name: smoke}

# What players see and hear.
client:
  type: on_event
  event: skill_cast
  child:
    type: condition
    test: event.unit == holder and event.skill == "apprentice_spark"
    child: {type: play_cue, kind: animation, name: wave_wand}
