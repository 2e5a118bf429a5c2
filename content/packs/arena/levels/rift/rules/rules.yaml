kind: tree
id: rift_rules
describe: {text: "All the rules of the rift, side by side."}
tree:
  type: parallel
  children:
    - {type: subtree, tree: rift_structures}
    - {type: subtree, tree: rift_waves}
    - {type: subtree, tree: rift_camps}
    - {type: subtree, tree: rift_rewards}
    - {type: subtree, tree: rift_heroes}
