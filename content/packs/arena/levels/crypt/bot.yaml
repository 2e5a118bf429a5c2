kind: tree
id: crypt_bot
describe: {text: "Plays by what a player is shown. The hero's own `bot` casts its skills at `foe`."}
values:
  think_ms: 250
  poison_margin: 80
tree:
  type: service
  every_ms: think_ms
  do:
    - type: condition
      test: prompt_key(holder) != ""
      child: {type: press, key: {expression: prompt_key(holder)}}
    - {type: learn, slots: [r, q, e, w]}
    - type: condition
      test: not foe.alive
      child: {type: find_units, key: foe, radius: 2500, visible: true, with_tags: [undead]}
  child:
    type: selector
    children:
      - type: condition
        test: safe_margin(holder) < poison_margin and distance(holder, safe_center()) > 200
        stops: lower_priority_immediate_restart
        every_ms: think_ms
        child: {type: move_to, to: "toward(safe_center(), holder, 150)"}
      - type: condition
        test: foe.alive
        stops: immediate_restart
        child: {type: attack, target: foe}
      - type: condition
        test: is_set(gather_point(holder)) and distance(holder, gather_point(holder)) > 180
        child: {type: move_to, to: "toward(gather_point(holder), holder, 100)"}
      - {type: wait, ms: think_ms}
