"""Defines blackboards, and the keys of trees, units and the level."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from sim.core.errors import ContentFault
from sim.core.scope import Scope
from sim.core.state import State
from sim.expressions.base import Expr
from sim.model.entity import KEYS_CHANGED

if TYPE_CHECKING:
    from sim.combat.buff import Buff
    from sim.match import Match
    from sim.trees.tree import Tree
    from sim.units.unit import Unit


class Blackboard(State):
    """Holds the keys of a unit or the level, and notifies the trees that watch them.

    It holds only the keys that were written, so a unit pays nothing for a pack's other keys.
    """

    def __init__(self, match: Match) -> None:
        self.match = match
        self.values: dict[str, object] = {}
        self.watchers: list[Tree] = []

    def write(self, key: BlackboardKey, value: object) -> bool:
        """Write a key, and return whether that changed it."""
        if self.values.get(key.id, key.default) == value:
            return False
        self.values[key.id] = value
        is_level = isinstance(key, LevelKey)
        if is_level:
            self.match.keys_revision += 1
        for tree in self.watchers:
            definition = tree.definition
            watchers = definition.level_watchers if is_level else definition.unit_watchers
            if (bits := watchers.get(key.id)) is not None:
                tree.notify_observers(bits)
        return True


class Key(Expr):
    """Base of the expressions that can also be written to."""

    def __init__(self, name: str, type_name: str) -> None:
        super().__init__()
        self.name = name
        self.type_name = type_name

    def label(self) -> str:
        return self.name

    def write(self, scope: Scope, value: object) -> None:
        raise NotImplementedError


class SlotKey(Key):
    """Reads and writes a key of one tree or buff."""

    def __init__(self, name: str, type_name: str, slot: int) -> None:
        super().__init__(name, type_name)
        self.slot = slot

    def value(self, scope: Scope) -> object:
        return scope.slots[self.slot]

    def write(self, scope: Scope, value: object) -> None:
        scope.write(self.slot, value)


class BuffKey(SlotKey):
    """Reads and writes a key of a buff, from one of the buff's trees.

    The tree's own `slot` mirrors the key, for the nodes that watch it and for the debugger.
    """

    def __init__(self, name: str, type_name: str, slot: int, buff_slot: int) -> None:
        super().__init__(name, type_name, slot)
        self.buff_slot = buff_slot

    def value(self, scope: Scope) -> object:
        return cast("Buff", scope.buff).slots[self.buff_slot]

    def write(self, scope: Scope, value: object) -> None:
        cast("Buff", scope.buff).write(self.buff_slot, value)


class BlackboardKey(Key):
    """Base of the keys that are kept on a `Blackboard`."""

    def __init__(self, name: str, type_name: str, default: object) -> None:
        super().__init__(name, type_name)
        # With the type in it, two packs that chose one name for different things stay apart.
        self.id = f"{name}:{type_name}"
        self.default = default
        # How the key leaves the match. A level key has these only in its level's `keys`.
        self.sync = "none"  # or "all" or "owner"
        self.in_result = False
        self.hud_label = ""

    def blackboard(self, scope: Scope) -> Blackboard:
        raise NotImplementedError

    def value(self, scope: Scope) -> object:
        return self.blackboard(scope).values.get(self.id, self.default)

    def write(self, scope: Scope, value: object) -> None:
        self.blackboard(scope).write(self, value)


class LevelKey(BlackboardKey):
    """Reads and writes a key of the level."""

    def blackboard(self, scope: Scope) -> Blackboard:
        return scope.match.blackboard


class UnitKey(BlackboardKey):
    """Reads and writes a key of the unit that runs the tree."""

    def __init__(self, name: str, type_name: str, default: object) -> None:
        super().__init__(name, type_name, default)
        self.is_on_every_unit = False  # declared in a `unit_blackboard`

    def _unit(self, scope: Scope) -> Unit:
        unit = scope.blackboard_unit()
        if unit is None:
            raise ContentFault(f"{self.name} is a key of units, and no unit runs this tree")
        return unit

    def blackboard(self, scope: Scope) -> Blackboard:
        return self._unit(scope).blackboard

    def write(self, scope: Scope, value: object) -> None:
        self.write_on(self._unit(scope), value)

    def write_on(self, unit: Unit, value: object) -> None:
        """Write the key of `unit`, and have clients told if the key is synced."""
        if unit.blackboard.write(self, value) and self.sync != "none":
            unit.mark_changed(KEYS_CHANGED)


class KeyOfUnit(BlackboardKey):
    """Reads and writes `other.key`: a key of a unit that an expression names."""

    def __init__(self, of: Expr, key: UnitKey) -> None:
        super().__init__(key.name, key.type_name, key.default)
        self.of = of
        self.key = key

    def blackboard(self, scope: Scope) -> Blackboard:
        return self.of.unit(scope).blackboard

    def write(self, scope: Scope, value: object) -> None:
        self.key.write_on(self.of.unit(scope), value)


class Assignment:
    """Holds one entry of a `with`: a key of the new scope, and a value read in the old scope."""

    def __init__(self, key: Key, value: Expr) -> None:
        self.key = key
        self.value = value
