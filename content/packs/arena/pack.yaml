kind: pack
id: arena
format: 1
describe: {name: Arena, text: The built-in heroes and levels.}
resources:
  fury: {starts_full: false}
