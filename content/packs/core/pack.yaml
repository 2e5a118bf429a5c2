# What every pack gets, whatever it extends.
kind: pack
id: core
format: 1
---
kind: unit
id: dummy
describe: {name: Training dummy, text: Stands still and takes it.}
tags: [hero, dummy]
radius: 50
keeps_corpse: true
stats: {max_health: 2000, move_speed: 300, attack_speed: 1, attack_range: 125}
