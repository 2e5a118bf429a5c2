"""Declares the commands that a match takes, and the reasons for which it refuses them.

`ORDERS` is the players' part of the protocol: see net/protocol/frames.py. sim/dispatch.py has each
command's handler.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, final

from sim.core.state import EMPTY_DICT

# Why a command is refused.
DEAD: Final = "dead"
DISABLED: Final = "disabled"
NOT_LEARNED: Final = "not_learned"
ON_COOLDOWN: Final = "on_cooldown"
NOT_ENOUGH_RESOURCE: Final = "not_enough_resource"
BAD_TARGET: Final = "bad_target"
OUT_OF_RANGE: Final = "out_of_range"
BUSY: Final = "busy"
CANNOT_LEARN: Final = "cannot_learn"
NO_ROOM: Final = "no_room"
BAD_COMMAND: Final = "bad_command"

REASONS: Final = (
    DEAD,
    DISABLED,
    NOT_LEARNED,
    ON_COOLDOWN,
    NOT_ENOUGH_RESOURCE,
    BAD_TARGET,
    OUT_OF_RANGE,
    BUSY,
    CANNOT_LEARN,
    NO_ROOM,
    BAD_COMMAND,
)

BY_TEAM_IDS: Final = "by_team_ids"
"""The flag which says that a command's `id` arguments are the ids that its team is told."""


@final
class Argument:
    """Declares one argument of a command.

    `type` is `id` (of a unit), `count`, `point`, `word`, `flag` or, never in an order, `data`.
    `name` is the keyword of `Command` and the key in recordings. `sent_as` is the key in a client's
    frame.
    """

    def __init__(self, name: str, type: str, *, sent_as: str = "", optional: bool = False) -> None:
        self.name = name
        self.type = type
        self.sent_as = sent_as or name
        self.optional = optional


@final
class CommandKind:
    """Declares one kind of command. `about` is its line in the docs.

    `while_dead` lets an order reach its handler although the unit is dead.
    """

    def __init__(
        self, name: str, arguments: list[Argument], about: str, *, while_dead: bool = False
    ) -> None:
        self.name = name
        self.arguments = arguments
        self.about = about
        self.while_dead = while_dead


# What a player may tell a unit to do. Clients and recordings depend on these: add, and change none.
ORDERS: Final = [
    CommandKind("move", [Argument("point", "point", sent_as="to")], "Walks to that point"),
    CommandKind("attack", [Argument("target", "id")], "Chases and attacks the unit with that id"),
    CommandKind(
        "attack_move",
        [Argument("point", "point", sent_as="to")],
        "Walks, and attacks the enemies that it meets",
    ),
    CommandKind(
        "stop",
        [Argument("place", "point", optional=True)],
        "Stops walking and attacking. With `place` the walk ends abreast of that point, within the"
        " step of that tick",
    ),
    CommandKind(
        "cast",
        [
            Argument("slot", "word"),
            Argument("target", "id", optional=True),
            Argument("point", "point", sent_as="toward", optional=True),
            Argument("approach", "flag", optional=True),
            Argument("second", "point", optional=True),
            Argument("seen", "count", optional=True),
        ],
        "Casts the skill in `slot`: such as `q`, or `item:ID` for an item's active."
        " The skill's `aim` says what it needs. With `approach` the unit first walks into range."
        " `second` is the end of a `vector`. `seen` is the tick that the player was looking at,"
        " for [lag compensation](../designers/latency.md#lag-compensation)",
    ),
    CommandKind(
        "steer",
        [Argument("direction", "point"), Argument("place", "point", optional=True)],
        "Walks that way, sliding along walls, until another order. `[0, 0]` stops, and takes"
        " `place` as `stop` does",
    ),
    CommandKind("release", [Argument("slot", "word")], "Lets go of the key that cast that slot"),
    CommandKind(
        "press", [Argument("key", "word")], "Presses a key that a level event or a tree waits for"
    ),
    CommandKind("learn", [Argument("slot", "word")], "Spends a skill point", while_dead=True),
    CommandKind("buy", [Argument("name", "word", sent_as="item")], "Buys an item", while_dead=True),
    CommandKind(
        "sell", [Argument("name", "word", sent_as="item")], "Sells an item", while_dead=True
    ),
]


def _let_summons_take_orders() -> None:
    """Give every order the argument that sends it to a controllable summon of its `unit`."""
    for order in ORDERS:
        order.arguments.append(Argument("summon", "id", sent_as="unit", optional=True))


_let_summons_take_orders()

_SEAT_ARGUMENTS: Final = [
    Argument("name", "word", optional=True),
    Argument("hero", "word", optional=True),
    Argument("blackboard", "data", optional=True),
]

# What only the program that runs the match may ask. No frame carries these.
HOST_COMMANDS: Final = [
    CommandKind("join", _SEAT_ARGUMENTS, "A player takes seat number `unit`"),
    CommandKind("bot", _SEAT_ARGUMENTS, "A bot takes seat number `unit`"),
    CommandKind("leave", [], "The hero passes to a bot, if the match has bots"),
    CommandKind(
        "disconnect",
        [],
        "The player's connection has dropped: steering stops, and keys are released",
    ),
    CommandKind(
        "set",
        [Argument("key", "word"), Argument("value", "data")],
        "Writes a key of that unit's document, or with unit 0 a level key",
    ),
    CommandKind(
        "set_keys",
        [Argument("keys", "data")],
        "Writes level keys from a mapping by name: all of them together, or none",
    ),
    CommandKind(
        "run",
        [Argument("name", "word")],
        "Runs the tree with that ref once, on that unit or on the level",
    ),
    CommandKind(
        "end", [Argument("name", "word", optional=True)], "Ends the match, with that reason"
    ),
]


def _argument_types() -> dict[str, str]:
    """Collect the type of every declared argument."""
    types: dict[str, str] = {}
    for kind in ORDERS + HOST_COMMANDS:
        for argument in kind.arguments:
            if types.setdefault(argument.name, argument.type) != argument.type:
                raise TypeError(f"{kind.name} gives the argument {argument.name!r} a second type")
    types[BY_TEAM_IDS] = "flag"
    return types


ARGUMENT_TYPES: Final = _argument_types()

_ATTRIBUTES: Final = {"slot", "target", "point", "approach", "key", "value", "name", "hero"}

_PYTHON_TYPES: Final[dict[str, type]] = {
    "id": int,
    "count": int,
    "point": tuple,
    "word": str,
    "flag": bool,
}


@final
class Command:
    """One request to a match, as plain data: its kind, its unit and that kind's arguments.

    Any declared argument may be given as a keyword. Those that the signature names are attributes,
    which are quicker to read. `others` holds the rest, less the empty ones.
    """

    def __init__(
        self,
        kind: str,
        unit: int = 0,
        *,
        seq: int | None = None,
        slot: str = "",
        target: int | None = None,
        point: Sequence[float] | None = None,
        approach: bool = False,
        key: str = "",
        value: object = None,
        name: str = "",
        hero: str = "",
        **others: object,
    ) -> None:
        self.kind = kind
        self.unit = unit
        self.seq = seq
        self.slot = slot
        self.target = target
        self.point = tuple(point) if isinstance(point, list) else point
        self.approach = approach
        self.key = key
        self.value = value
        self.name = name
        self.hero = hero
        self.others: dict[str, object] = _checked_arguments(others) if others else EMPTY_DICT

    def set_argument(self, name: str, value: object) -> None:
        """Add an argument that is checked already, and not empty."""
        if name in _ATTRIBUTES:
            setattr(self, name, value)
        else:
            self.others = {**self.others, name: value}

    def as_dict(self) -> dict[str, object]:
        """Return the keywords that make this command again. Recordings store this form."""
        given: dict[str, object] = {"kind": self.kind, "unit": self.unit}
        if self.seq is not None:
            given["seq"] = self.seq
        if self.target is not None:
            given["target"] = self.target
        if self.point is not None:
            given["point"] = self.point
        if self.value is not None:
            given["value"] = self.value
        if self.slot:
            given["slot"] = self.slot
        if self.approach:
            given["approach"] = self.approach
        if self.key:
            given["key"] = self.key
        if self.name:
            given["name"] = self.name
        if self.hero:
            given["hero"] = self.hero
        given.update(self.others)
        return given

    def __repr__(self) -> str:
        return f"Command({self.as_dict()})"


def _checked_arguments(given: dict[str, object]) -> dict[str, object]:
    """Check keywords against the declarations, and leave out the empty ones."""
    checked: dict[str, object] = {}
    for name, value in given.items():
        if name not in ARGUMENT_TYPES:
            raise TypeError(f"no command takes {name!r}; they take: {', '.join(ARGUMENT_TYPES)}")
        wanted = _PYTHON_TYPES.get(ARGUMENT_TYPES[name], object)
        if value is None:
            continue
        if wanted is tuple and isinstance(value, list):
            value = tuple(value)  # as a stored point comes back
        if not isinstance(value, wanted):
            raise TypeError(f"{name} must be {wanted.__name__}, not {type(value).__name__}")
        if value or (wanted is not str and wanted is not bool):
            checked[name] = value
    return checked
