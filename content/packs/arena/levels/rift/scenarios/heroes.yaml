kind: scenario
id: rift_gold_goes_to_the_last_hit_and_experience_to_those_near
level: rift
units:
  striker: {unit: dummy, team: 1, at: [0, 0]}
  friend: {unit: dummy, team: 1, at: [-500, 0]}
  absent: {unit: dummy, team: 1, at: [-3000, -3000]}
  rival: {unit: dummy, team: 2, at: [300, 300], level: 3}
  footman: {unit: melee_minion, team: 2, at: [200, 0]}
steps:
  - at_ms: 100
    do: {type: damage, target: footman, amount: 9000, source: striker}
    expect:
      - striker.gold == 22 and friend.gold == 0
      - near(striker.experience, 39) and near(friend.experience, 39)
      - absent.experience == 0 and rival.experience == 0
  - at_ms: 200
    do: {type: damage, target: rival, amount: 9000, source: friend}
    expect: [friend.gold == 250 + 75, striker.gold == 22 + 75, "near(friend.experience, 39 + 143)"]
---
kind: scenario
id: rift_seats_earn_with_time_and_for_towers
level: rift
bots: true
blackboard:
  purse: 0
steps:
  - {at_ms: 3100, set: {purse: "players(1)[0].gold"}}
  - {at_ms: 5100, expect: "players(1)[0].gold == purse + 6"}
  - {at_ms: 5200, do: {type: kill, target: red_top_1}, expect: "players(1)[0].gold == purse + 6 + 125"}
---
kind: scenario
id: rift_the_shop_is_at_the_fountain
level: rift
units:
  buyer: {unit: dummy, team: 1, at: [-6000, -6000], gold: 1600}
  wanderer: {unit: dummy, team: 1, at: [-4000, -4000], gold: 1600}
steps:
  - {at_ms: 0, unit: wanderer, buy: trail_boots, rejected: out_of_range}
  - {at_ms: 0, unit: buyer, buy: trail_boots, expect: [buyer.gold == 1100, buyer.move_speed == 345]}
  - {at_ms: 100, unit: buyer, buy: trail_boots, rejected: no_room}
  - {at_ms: 100, unit: buyer, buy: keen_edge, rejected: not_enough_resource, expect: buyer.gold == 1100}
---
kind: scenario
id: rift_briar_mail_and_war_banner
level: rift
units:
  wearer: {unit: dummy, team: 1, at: [0, 0]}
  rival: {unit: dummy, team: 2, at: [150, 0], stats: {attack_damage: 60}}
  footman: {unit: melee_minion, team: 1, at: [-400, -400]}
steps:
  - {at_ms: 0, unit: wearer, do: {type: add_buff, target: holder, buff: briar_mail}}
  - {at_ms: 0, unit: wearer, do: {type: add_buff, target: holder, buff: war_banner}}
  - {at_ms: 100, unit: rival, attack: wearer}
  - at_ms: 1100
    expect: ["near(wearer.missing_health, 40)", rival.missing_health == 20, "near(footman.attack_damage, 19.6)"]
---
kind: scenario
id: rift_respawns_take_longer_with_level_and_time
level: rift
tick_rate: 10
units:
  novice: {unit: dummy, team: 1, at: [0, 0], blackboard: {home: [-6000, -6000]}}
  veteran: {unit: dummy, team: 2, at: [200, 0], level: 5, blackboard: {home: [6000, 6000]}}
steps:
  - {at_ms: 0, do: {type: kill, target: [novice, veteran]}}
  - {at_ms: 6400, expect: not novice.alive}
  - {at_ms: 6500, expect: [novice.missing_health == 0, "near(novice, novice.home)"]}
  - {at_ms: 12400, expect: not veteran.alive}
  - {at_ms: 12500, expect: veteran.alive}
  - {at_ms: 15000, do: {type: kill, target: novice}}
  - {at_ms: 21600, expect: not novice.alive}
  - {at_ms: 21700, expect: novice.alive}
---
kind: scenario
id: rift_recall_needs_six_quiet_seconds
level: rift
units:
  calm: {unit: dummy, team: 1, at: [0, 0], blackboard: {home: [-6000, -6000]}}
  restless: {unit: dummy, team: 1, at: [300, 0], blackboard: {home: [-6000, -6200]}}
  unlucky: {unit: dummy, team: 1, at: [0, 300], blackboard: {home: [-6200, -6000]}}
steps:
  - {at_ms: 100, unit: calm, press: recall}
  - {at_ms: 100, unit: restless, press: recall}
  - {at_ms: 100, unit: unlucky, press: recall}
  - {at_ms: 2000, unit: restless, move: [300, -300]}
  - {at_ms: 6000, do: {type: damage, target: unlucky, amount: 1}, expect: "near(calm, [0, 0])"}
  - at_ms: 6100
    expect: ["near(calm, calm.home)", "near(restless, [300, -300])", "near(unlucky, [0, 300])"]
