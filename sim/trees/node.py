"""The life of a node: entered once, left once."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, cast, final

from mypy_extensions import mypyc_attr

from sim.core.clock import Timer
from sim.core.errors import ContentFault
from sim.core.state import Definition

if TYPE_CHECKING:
    from sim.combat.attack import Strike
    from sim.combat.blow import Blow
    from sim.combat.buff import Buff
    from sim.combat.buff_definition import Effect
    from sim.events import Event
    from sim.trees.definition import TreeDefinition
    from sim.trees.tree import Tree

RUNNING: Final = 0
SUCCESS: Final = 1
FAILURE: Final = 2
ABORTED: Final = 3
STATUS_NAMES: Final = ("running", "success", "failure", "aborted")


@mypyc_attr(allow_interpreted_subclasses=True)
class Node(Definition):
    """Shared by every tree made from its definition, so all that it remembers goes in the tree.

    A hook that returns a status finishes the node with it, unless that is `RUNNING`. One that
    raises `ContentFault` fails the node.
    """

    def __init__(self) -> None:
        super().__init__()
        self.children: list[Node] = []
        self.parent: Node | None = None
        self.position = 0  # among its siblings
        self.index = 0  # in tree order
        self.bit = 0  # in its tree's set of watchers, if it is one

    def link(self, definition: TreeDefinition) -> None:
        """Reserve slots and watches, once, when the tree's definition is made."""

    def start(self, tree: Tree) -> int:
        raise NotImplementedError

    def resume(self, tree: Tree, child: Node, status: int) -> int:
        """A child that was running has finished."""
        return status

    def wake(self, tree: Tree, purpose: str) -> int:
        """A timer that this node armed is due."""
        return RUNNING

    def recheck(self, tree: Tree) -> int:
        """Something that this node watches has changed."""
        return RUNNING

    def stop(self, tree: Tree) -> None:
        """Release what `start` took. Runs once for each start, on a finish as on an abort."""

    @final
    def enter(self, tree: Tree) -> int:
        if tree.disposed:
            # The tree was ended by one of its own actions: unwind without doing more.
            return RUNNING
        tree.marks[self.index] = 1
        match = tree.match
        if match.tracer is not None:
            match.tracer.on_node(tree, self, RUNNING)
        if match.cascade.suspicious:
            match.cascade.witness(self)
        try:
            status = self.start(tree)
        except ContentFault as fault:
            match.report_fault(self, fault)
            status = FAILURE
        if status != RUNNING:
            self.leave(tree, status)
        return status

    @final
    def leave(self, tree: Tree, status: int) -> None:
        marks = tree.marks
        self.abort_children(tree)
        self.stop(tree)
        marks[self.index] = 0
        tracer = tree.match.tracer
        if tracer is not None:
            tracer.on_node(tree, self, status)

    def abort_children(self, tree: Tree) -> None:
        for child in self.children:
            child.abort(tree)

    @final
    def abort(self, tree: Tree) -> None:
        if tree.marks[self.index] != 0:
            self.leave(tree, ABORTED)

    @final
    def is_running(self, tree: Tree) -> bool:
        return tree.marks[self.index] != 0

    @final
    def arm(self, tree: Tree, slot: int, due: int, rank: int, purpose: str = "") -> None:
        """Have `wake` called on tick `due`, and keep the timer in `slot`."""
        tree.slots[slot] = tree.match.clock.arm(due, rank, tree, purpose, self)

    @final
    def disarm(self, tree: Tree, slot: int) -> None:
        timer = tree.slots[slot]
        if timer is not None:
            tree.match.clock.cancel(cast(Timer, timer))
            tree.slots[slot] = None


@mypyc_attr(allow_interpreted_subclasses=True)
class Action(Node):
    """A node that acts and succeeds at once."""

    def act(self, tree: Tree) -> None:
        raise NotImplementedError

    def start(self, tree: Tree) -> int:
        self.act(tree)
        return SUCCESS


class Decorator(Node):
    def __init__(self, child: Node) -> None:
        super().__init__()
        self.child = child
        self.children = [child]


@mypyc_attr(allow_interpreted_subclasses=True)
class Tracer:
    """Set as `match.tracer` to follow nodes, effects and damage. It must change nothing."""

    def on_node(self, tree: Tree, node: Node, status: int) -> None:
        """`status` is `RUNNING` on entry, and else how the node ended."""

    def on_wake(self, tree: Tree | None, node: Node) -> None:
        """A running node acts again. A level event that has outlived its node has no tree."""

    def on_effect(self, buff: Buff, effect: Effect) -> None:
        """It acts, until `on_effect_done`. Other effects may act within it."""

    def on_effect_done(self) -> None:
        """Closes the last `on_effect`."""

    def on_formula(self) -> None:
        """An amount is about to be worked out."""

    def on_term(self, written: str, depth: int, value: object) -> None:
        """A part of that amount's expression, after the parts within it."""

    def on_strike(self, strike: Strike, step: str, operand: float) -> None:
        """A step in the amount of a basic attack, as it leaves the attacker."""

    def on_landing(self, strike: Strike, blow: Blow) -> None:
        """The attack's `blow` is about to be dealt."""

    def on_blow(self, blow: Blow, step: str, operands: list[float]) -> None:
        """A step that `blow` has just taken. `sim.combat.blow` lists them."""

    def on_shield(self, buff: Buff, held: float, taken: float) -> None:
        """It took a share of the blow that is next told as dealt."""

    def on_tick(self, events: list[Event]) -> None:
        """The tick is over."""
