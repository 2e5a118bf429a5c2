"""Defines the caps that keep one match from hanging or filling its process."""

from typing import Final

MAX_CASCADE: Final = 50_000
"""Reactions and loop rounds that one command, timer or phase may set off."""

MAX_COLLIDER_ROUNDS: Final = 100
"""Generations of colliders that may spawn one another within one tick."""

MAX_UNITS: Final = 5_000
MAX_COLLIDERS: Final = 5_000
MAX_TREES: Final = 50_000
MAX_BUFFS_PER_UNIT: Final = 500
MAX_STACKS: Final = 10_000
MAX_EVENT_BACKLOG: Final = 10_000
MAX_EVENTS_PER_TICK: Final = 200_000
MAX_LIST_LENGTH: Final = 10_000
MAX_TEXT_LENGTH: Final = 65_536

MAX_TREE_DEPTH: Final = 100
"""Compiled code has no recursion limit, so depth is refused at load."""

MAX_TREE_NODES: Final = 10_000
MAX_NUMBER: Final = 1e15
MAX_COORDINATE: Final = 1_000_000.0
MAX_TEAM: Final = 15

MAX_TICK_RATE: Final = 120
