# `tickwood test` runs these. Change a number in q.yaml, and see this one fail.
kind: scenario
id: spark_strikes_and_then_burns
units:
  mage: {unit: apprentice, team: 1, at: [0, 0]}
  victim: {unit: dummy, team: 2, at: [400, 0]}
steps:
  - {at_ms: 0, unit: mage, cast: q, target: victim}
  - at_ms: 200
    expect: [victim.health == 2000 - 60, mage.mana == 300 - 40]
  - {at_ms: 1000, unit: mage, cast: q, target: victim, rejected: on_cooldown}
  - at_ms: 3200
    expect:
      - victim.health == 2000 - 60 - 3 * 10
      - stacks_of(victim, "apprentice_smoulder") == 0
