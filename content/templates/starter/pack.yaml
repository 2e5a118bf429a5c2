kind: pack
id: starter
format: 1
# The built-in heroes and levels come along. A document here replaces one of the same kind and id.
extends: arena
