"""The plain leaves."""

from __future__ import annotations

from sim.core.clock import ORDINARY
from sim.events import LOG
from sim.expressions.base import Expr
from sim.trees.blackboard import Key
from sim.trees.definition import TreeDefinition
from sim.trees.node import FAILURE, RUNNING, SUCCESS, Action, Node
from sim.trees.tree import Tree


class Wait(Node):
    def __init__(self, ms: Expr) -> None:
        super().__init__()
        self.ms = ms
        self.timer_slot = 0

    def link(self, definition: TreeDefinition) -> None:
        self.timer_slot = definition.reserve(self, "timer")

    def start(self, tree: Tree) -> int:
        clock = tree.match.clock
        self.arm(tree, self.timer_slot, clock.now + clock.ticks(self.ms.number(tree)), ORDINARY)
        return RUNNING

    def wake(self, tree: Tree, purpose: str) -> int:
        return SUCCESS

    def stop(self, tree: Tree) -> None:
        self.disarm(tree, self.timer_slot)


class WaitUntilStopped(Node):
    def start(self, tree: Tree) -> int:
        return RUNNING


class Fail(Node):
    def start(self, tree: Tree) -> int:
        return FAILURE


class Log(Action):
    def __init__(self, message: str) -> None:
        super().__init__()
        self.message = message

    def act(self, tree: Tree) -> None:
        tree.match.emit(LOG, tree.holder, None, [self.message])


class SetBlackboard(Action):
    def __init__(self, key: Key, value: Expr) -> None:
        super().__init__()
        self.key = key
        self.value = value

    def act(self, tree: Tree) -> None:
        self.key.write(tree, self.value.value(tree))


class Fork(Action):
    """Starts a tree of its own beside this one, and goes on."""

    def __init__(self, tree: TreeDefinition, on: Expr | None) -> None:
        super().__init__()
        self.tree = tree
        self.on = on

    def act(self, tree: Tree) -> None:
        holder = tree.holder if self.on is None else self.on.entity(tree)
        manager = tree.match.trees if holder is None else holder.trees
        forked = manager.create(self.tree, tree)
        forked.holder = holder
        if forked.caster is None and holder is not None:
            forked.caster = holder.as_unit()
        manager.launch(forked)
