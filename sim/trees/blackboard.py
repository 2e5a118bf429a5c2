"""Blackboard keys in their three scopes, and the boards of units and the level."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sim.core.errors import ContentFault
from sim.core.scope import Scope
from sim.core.state import State
from sim.expressions.base import Expr

if TYPE_CHECKING:
    from sim.match import Match
    from sim.trees.tree import Tree


class Board(State):
    """Holds only the keys that were written, so a unit pays nothing for a pack's other keys."""

    def __init__(self, match: Match) -> None:
        self.match = match
        self.values: dict[str, object] = {}
        self.watchers: list[Tree] = []

    def write(self, key: BoardKey, value: object) -> None:
        if self.values.get(key.id, key.default) == value:
            return
        self.values[key.id] = value
        is_level = isinstance(key, LevelKey)
        for tree in self.watchers:
            definition = tree.definition
            watchers = definition.level_watchers if is_level else definition.unit_watchers
            tree.disturb(watchers.get(key.id, 0))


class Key(Expr):
    def __init__(self, name: str, type_name: str) -> None:
        super().__init__()
        self.name = name
        self.type_name = type_name

    def label(self) -> str:
        return self.name

    def write(self, scope: Scope, value: object) -> None:
        raise NotImplementedError


class SlotKey(Key):
    """A key of one tree or buff."""

    def __init__(self, name: str, type_name: str, slot: int) -> None:
        super().__init__(name, type_name)
        self.slot = slot

    def value(self, scope: Scope) -> object:
        return scope.slots[self.slot]

    def write(self, scope: Scope, value: object) -> None:
        scope.write(self.slot, value)


class BoardKey(Key):
    def __init__(self, name: str, type_name: str, default: object) -> None:
        super().__init__(name, type_name)
        # With the type in it, two packs that chose one name for different things stay apart.
        self.id = f"{name}:{type_name}"
        self.default = default

    def board(self, scope: Scope) -> Board:
        raise NotImplementedError

    def value(self, scope: Scope) -> object:
        return self.board(scope).values.get(self.id, self.default)

    def write(self, scope: Scope, value: object) -> None:
        self.board(scope).write(self, value)


class LevelKey(BoardKey):
    def board(self, scope: Scope) -> Board:
        return scope.match.board


class UnitKey(BoardKey):
    def board(self, scope: Scope) -> Board:
        unit = scope.board_unit()
        if unit is None:
            raise ContentFault(f"{self.name} is a key of units, and no unit runs this tree")
        return unit.board


class KeyOfUnit(BoardKey):
    """`other.key`: a key of a unit that an expression names."""

    def __init__(self, of: Expr, key: UnitKey) -> None:
        super().__init__(key.name, key.type_name, key.default)
        self.of = of

    def board(self, scope: Scope) -> Board:
        return self.of.unit(scope).board


class Assignment:
    """One entry of a `with`: a key of the new scope, and its value as the old one sees it."""

    def __init__(self, key: Key, value: Expr) -> None:
        self.key = key
        self.value = value
