"""The trees of one owner."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, cast, final

from sim.core.cascade import Task, over_limit
from sim.core.limits import MAX_EVENT_BACKLOG, MAX_TREES
from sim.core.scope import Scope
from sim.core.state import State
from sim.trees.definition import TreeDefinition
from sim.trees.messages import Listener
from sim.trees.signals import Signal
from sim.trees.tree import Tree

if TYPE_CHECKING:
    from sim.match import Match


@final
class Delivery(Task):
    """Tells one node of one signal, so that a tree hears signals in the order they were sent."""

    def __init__(self, tree: Tree, node: Listener) -> None:
        self.match = tree.match
        self.tree = tree
        self.node = node

    def run(self) -> None:
        if self.node.is_running(self.tree):
            self.tree.recheck(self.node)


@final
class RuntimeTreeManager(State):
    """Creates, finds, messages and disposes of the trees of a unit, a collider or the level."""

    UNSAVED: ClassVar[tuple[str, ...]] = ("heard_builtins",)

    def __init__(self, match: Match) -> None:
        self.match = match
        self.trees: list[Tree] = []
        self.closed = False
        # May name signals that only disposed trees heard, which costs time and changes nothing.
        self.heard_builtins = 0

    def create(self, definition: TreeDefinition, scope: Scope) -> Tree:
        """A tree that sees what `scope` sees. Launch it once its own roles are set."""
        tree = Tree(self.match, definition)
        tree.inherit(scope)
        for outer, own in definition.layout.captures:
            tree.slots[own] = scope.slots[outer]
        return tree

    def launch(self, tree: Tree) -> Tree:
        """Adopt `tree`. It starts when the current writer has returned."""
        if self.closed:
            tree.disposed = True
            return tree
        match = self.match
        definition = tree.definition
        if match.tree_count >= MAX_TREES:
            raise over_limit("MAX_TREES", MAX_TREES, "running trees", definition)
        match.tree_count += 1
        tree.manager = self
        self.trees.append(tree)
        self.heard_builtins |= definition.heard_builtins
        unit = tree.board_unit()
        if definition.unit_watchers and unit is not None:
            unit.board.watchers.append(tree)
        if definition.level_watchers:
            match.board.watchers.append(tree)
        tree.enqueue()
        return tree

    def start(self, definition: TreeDefinition, scope: Scope) -> Tree:
        return self.launch(self.create(definition, scope))

    def find(self, ref: str) -> list[Tree]:
        """The running trees of one definition, such as "skill:ember/cast#tree"."""
        return [tree for tree in self.trees if tree.definition.ref == ref]

    def send(self, signal: Signal) -> None:
        for tree in self.trees:
            listeners = tree.definition.listeners.get(signal.definition)
            if listeners is None:
                continue
            for node in listeners:
                if node.is_running(tree):
                    listener = cast(Listener, node)
                    inbox = listener.inbox(tree)
                    if len(inbox) >= MAX_EVENT_BACKLOG:
                        raise over_limit(
                            "MAX_EVENT_BACKLOG", MAX_EVENT_BACKLOG, "events waiting", node
                        )
                    inbox.append(signal)
                    self.match.cascade.push(Delivery(tree, listener))

    def forget(self, tree: Tree) -> None:
        """Called by a tree that is being disposed of."""
        self.trees.remove(tree)
        self.match.tree_count -= 1
        tree.manager = None
        unit = tree.board_unit()
        if tree.definition.unit_watchers and unit is not None:
            unit.board.watchers.remove(tree)
        if tree.definition.level_watchers:
            self.match.board.watchers.remove(tree)

    def dispose_mortal(self) -> None:
        """Trees that have yet to start are spared: they are reactions to the death itself."""
        for tree in self.trees.copy():
            if tree.started and not tree.survives_death:
                tree.dispose()

    def close(self) -> None:
        """Dispose of every tree, and take no more."""
        self.closed = True
        while self.trees:
            self.trees[-1].dispose()

    def rebuild(self) -> None:
        for tree in self.trees:
            self.heard_builtins |= tree.definition.heard_builtins
