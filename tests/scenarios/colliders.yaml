- kind: unit
  id: archer
  stats: {max_health: 1000, attack_damage: 10, attack_speed: 1, attack_range: 900}
  attack: {projectile_speed: 1000}

- kind: scenario
  id: shapes_hit_the_circles_that_they_overlap
  units:
    a: {unit: dummy}
    inner: {unit: dummy, team: 2, at: [0, 100]}
    ahead: {unit: dummy, team: 2, at: [0, 549]}
    beyond: {unit: dummy, team: 2, at: [0, 551]}
    grazed: {unit: dummy, team: 2, at: [330, 270]}
    beside: {unit: dummy, team: 2, at: [400, 200]}
    behind: {unit: dummy, team: 2, at: [0, -300]}
  steps:
    - {at_ms: 0, unit: a, do: {type: spawn_collider, toward: [0, 1], shape: {type: sector, radius: 500, angle_deg: 90}, on_hit: {type: damage, target: target, amount: 1}}}
    - {at_ms: 0, unit: a, do: {type: spawn_collider, shape: {type: ring, radius: 500, inner_radius: 200}, on_hit: {type: damage, target: target, amount: 10}}}
    - {at_ms: 0, unit: a, do: {type: spawn_collider, toward: [0, 1], shape: {type: box, length: 600, width: 100}, on_hit: {type: damage, target: target, amount: 100}}}
    - {at_ms: 0, unit: a, do: {type: spawn_collider, toward: [0, 1], shape: {type: polygon, points: [[0, 0], [200, -400], [0, -400]]}, on_hit: {type: damage, target: target, amount: 1000}}}
    - at_ms: 0
      expect:
        - 2000 - inner.health == 101
        - 2000 - ahead.health == 11
        - 2000 - beyond.health == 0
        - 2000 - grazed.health == 11
        - 2000 - beside.health == 1010
        - 2000 - behind.health == 110
        - a.health == 2000
- kind: scenario
  id: a_lasting_collider_reports_entering_and_leaving
  units: {a: {unit: dummy}, b: {unit: dummy, team: 2, at: [-450, 0]}}
  steps:
    - {at_ms: 0, unit: b, move: [900, 0]}
    - at_ms: 0
      unit: a
      do:
        type: spawn_collider
        shape: {type: circle, radius: 105}
        duration_ms: 3000
        rehit_ms: 500
        on_hit: {type: damage, target: target, amount: 1}
        on_end: {type: log, message: over}
        tree:
          type: parallel
          children:
            - type: sequence
              children:
                - {type: wait_event, event: collided}
                - {type: condition, test: len(event.hits) == 0, child: {type: log, message: empty}}
            - {type: on_event, event: entered, child: {type: log, message: in}}
            - {type: on_event, event: left, child: {type: log, message: out}}
    - {at_ms: 3000, expect: b.health == 1997}
  expect_log: [[0, empty], [1000, in], [2033, out], [3000, over]]
- kind: scenario
  id: a_collider_follows_and_ends_with_its_leader
  units: {a: {unit: dummy}, b: {unit: dummy, team: 2, at: [600, 0]}}
  steps:
    - {at_ms: 0, unit: a, move: [900, 0]}
    - {at_ms: 0, unit: a, do: {type: spawn_collider, follow: a, duration_ms: 9000, shape: {type: circle, radius: 250}, on_hit: {type: log, message: hit}, on_end: {type: log, message: over}}}
    - {at_ms: 2000, do: {type: kill, target: a}}
  expect_log: [[1000, hit], [2000, over]]
- kind: scenario
  id: a_collider_from_a_death_hits_on_the_same_tick
  units: {a: {unit: dummy}, b: {unit: dummy, team: 2, at: [100, 0], health: 1}, c: {unit: dummy, team: 2, at: [400, 0], health: 1}}
  tree:
    type: on_event
    event: unit_died
    child: {type: spawn_collider, at: event.unit, team: 1, shape: {type: circle, radius: 300}, on_hit: {type: damage, target: target, amount: 5}}
  steps: [{at_ms: 100, do: {type: kill, target: b}, expect: [not c.alive, a.health == 2000]}]
- kind: scenario
  id: no_speed_lets_a_projectile_tunnel_and_hits_come_in_path_order
  blackboard: {order: 0}
  units:
    a: {unit: dummy}
    third: {unit: dummy, team: 2, at: [9000, 0], level: 3}
    first: {unit: dummy, team: 2, at: [1000, 40], level: 1}
    missed: {unit: dummy, team: 2, at: [2000, 51], level: 9}
    second: {unit: dummy, team: 2, at: [5000, 0], level: 2}
  steps:
    - at_ms: 0
      unit: a
      do: {type: spawn_projectile, toward: [1, 0], speed: 1e7, range: 9500, max_hits: 0, on_hit: {type: set_blackboard, key: order, value: order * 10 + target.level}}
    - {at_ms: 33, expect: order == 123}
- kind: scenario
  id: a_homing_projectile_follows_and_passes_others
  units:
    a: {unit: dummy}
    between: {unit: dummy, team: 2, at: [300, 0]}
    runner: {unit: dummy, team: 2, at: [600, 0]}
  steps:
    - {at_ms: 0, unit: runner, move: [600, 5000]}
    - {at_ms: 0, unit: a, do: {type: spawn_projectile, target: runner, speed: 600, on_hit: {type: damage, target: target, amount: 1}}}
    - {at_ms: 3000, expect: [runner.health == 1999, between.health == 2000]}
- kind: scenario
  id: a_barrier_stops_only_enemy_projectiles
  units:
    a: {unit: archer, team: 1}
    b: {unit: archer, team: 2, at: [800, 0]}
  steps:
    - {at_ms: 0, unit: a, do: {type: spawn_collider, at: [400, 0], shape: {type: box, length: 10, width: 400}, blocks_projectiles: true, duration_ms: 2000}}
    - {at_ms: 0, unit: a, attack: b}
    - {at_ms: 0, unit: b, attack: a}
    - {at_ms: 2500, expect: [a.health == 1000, b.health == 980]}
    - {at_ms: 3500, expect: a.health == 990}
- kind: scenario
  id: a_wall_is_walked_round_and_stops_a_dash
  units: {a: {unit: dummy}, b: {unit: dummy, at: [0, 100]}, under: {unit: dummy, at: [305, -200]}}
  steps:
    - {at_ms: 0, unit: a, move: [600, 0]}
    - {at_ms: 100, unit: a, do: {type: spawn_collider, at: [300, 0], shape: {type: box, length: 20, width: 800}, blocks_walking: true, duration_ms: 9000}}
    - {at_ms: 200, unit: b, do: {type: dash, toward: [600, 100], ms: 200}}
    - {at_ms: 2000, expect: [abs(a.y) > 300, 245 < b.x <= 250, under.x > 350]}
    - {at_ms: 4000, expect: "a == [600, 0]"}
- kind: scenario
  id: projectiles_are_found_destroyed_and_sent_back
  blackboard: {shots: []}
  units: {a: {unit: dummy}, b: {unit: dummy, team: 2, at: [1000, 0]}}
  steps:
    - {at_ms: 0, unit: a, do: {type: spawn_projectile, tags: [bolt], toward: b, speed: 1000, range: 1200, on_hit: {type: damage, target: target, amount: 1}}}
    - {at_ms: 0, unit: a, do: {type: spawn_projectile, tags: [rock], toward: b, speed: 1000, range: 1200, on_hit: {type: damage, target: target, amount: 10}}}
    - at_ms: 800
      unit: b
      do:
        type: sequence
        children:
          - {type: find_projectiles, key: shots, radius: 400, with_tags: rock}
          - {type: despawn, target: shots}
          - {type: find_projectiles, key: shots, radius: 400}
          - {type: change_projectile, projectile: shots, toward: a, take_over: true}
    - {at_ms: 3000, expect: [a.health == 1999, b.health == 2000, a.last_attacker == b]}
- kind: scenario
  id: finding_filters_and_orders
  blackboard: {found: [], one: {type: unit}}
  units:
    a: {unit: dummy}
    far: {unit: dummy, team: 2, at: [400, 0], health: 5}
    close: {unit: dummy, team: 2, at: [100, 0]}
    plain: {unit: archer, team: 2, at: [200, 0]}
    ally: {unit: dummy, at: [50, 0]}
  steps:
    - {at_ms: 0, unit: a, do: {type: find_units, key: found, radius: 500}, expect: "found == [close, plain, far]"}
    - {at_ms: 100, unit: a, do: {type: find_units, key: one, radius: 500, order_by: it.health}, expect: one == far}
    - {at_ms: 200, unit: a, do: {type: find_units, key: found, radius: 500, with_tags: hero, side: any, where: it != caster, limit: 2}, expect: "found == [ally, close]"}
    - {at_ms: 300, unit: a, do: {type: filter_units, key: one, among: found, where: it.health < 0}, expect: not is_set(one)}
- kind: scenario
  id: a_poison_circle_keeps_one_rhythm_across_its_phases
  units:
    out: {unit: dummy, at: [1001, 0]}
    edge: {unit: dummy, at: [700, 0]}
    middle: {unit: dummy, at: [0, 0]}
    minor: {unit: archer, at: [5000, 0]}
  tree:
    type: sequence
    children:
      - type: poison_circle
        center: [0, 0]
        radius: 1000
        every_ms: 1000
        phases:
          - {wait_ms: 500, shrink_ms: 2000, radius: 600, damage: 1}
          - {wait_ms: 500, shrink_ms: 1000, radius: 100, damage: 10, center: [700, 0]}
      - {type: log, message: closed}
      - {type: wait_until_stopped}
  steps:
    - {at_ms: 2000, expect: [out.health == 1998, edge.health == 2000]}
    - {at_ms: 9000, expect: [out.health == 1978, edge.health == 1990, middle.health == 1990, minor.health == 1000]}
  expect_log: [[4000, closed]]
