"""Defines `Tree`, one running instance of a behaviour tree."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final, cast, final

from sim.core.clock import ORDINARY, Timer, TimerOwner
from sim.core.errors import ContentFault
from sim.core.scope import Scope
from sim.trees.definition import TreeDefinition
from sim.trees.node import FAILURE, RUNNING, Node

if TYPE_CHECKING:
    from sim.match import Match
    from sim.trees.manager import RuntimeTreeManager

_RESUME: Final = 0
_WAKE: Final = 1
_RECHECK: Final = 2


class FinishListener(TimerOwner):
    """Base of the state that is told when a tree that it started has finished."""

    def on_tree_finished(self, status: int) -> None:
        raise NotImplementedError


@final
class Tree(Scope):
    """Holds the state of one running tree, and calls its nodes' hooks when something happens."""

    UNSAVED: ClassVar[tuple[str, ...]] = (
        "slots",
        "node_states",
        "watching",
        "_dirty",
        "_queued",
        "_busy",
    )

    def __init__(self, match: Match, definition: TreeDefinition) -> None:
        super().__init__(match)
        self.definition = definition
        self.slots = definition.layout.defaults.copy()
        # For each node: 0 while idle, and otherwise the node's own progress, from 1.
        self.node_states = definition.idle_states.copy()
        self.manager: RuntimeTreeManager | None = None
        self.finish_listener: FinishListener | None = None
        self.loops = False
        self.survives_death = False
        self.disposed = False
        self.started = False
        self.watching = 0
        self._dirty = 0
        self._queued = False
        self._busy = False
        self._restart: Timer | None = None

    def source_ref(self) -> str:
        return self.definition.ref

    def write(self, slot: int, value: object) -> None:
        if self.slots[slot] != value:
            self.slots[slot] = value
            self.notify_observers(self.definition.slot_watchers[slot])

    def notify_observers(self, watchers: int) -> None:
        """Queue a recheck of those of `watchers`, a set of bits, that are now watching."""
        watchers &= self.watching
        if watchers != 0:
            self._dirty |= watchers
            self.enqueue()

    def unwatch(self, watchers: int) -> None:
        self.watching &= ~watchers
        self._dirty &= ~watchers

    def enqueue(self) -> None:
        if not self._queued:
            self._queued = True
            self.match.cascade.push(self)

    def run(self) -> None:
        """Start the tree, or recheck the watchers that were notified."""
        self._queued = False
        if not self.started:
            self._begin()
            return
        index, bit = 0, 1
        while bit <= self._dirty:
            if self._dirty & bit != 0:
                self._dirty ^= bit
                self.recheck(self.definition.watchers[index])
            index, bit = index + 1, bit + bit

    def on_timer(self, timer: Timer) -> None:
        node = timer.subject
        if node is None:
            self._restart = None
            self._begin()
        else:
            self._call_hook(cast(Node, node), _WAKE, RUNNING, timer.purpose)

    def recheck(self, node: Node) -> None:
        self._call_hook(node, _RECHECK, RUNNING, "")

    def complete(self, node: Node, status: int) -> None:
        """Finish a running node from outside the tree."""
        self._call_hook(node, _RESUME, status, "")

    def _begin(self) -> None:
        if self.disposed:
            return
        self.started = True
        self._busy = True
        status = self.definition.root.enter(self)
        if status != RUNNING:
            self._finished(status)
        self._end_call()

    def _call_hook(self, node: Node, reason: int, status: int, purpose: str) -> None:
        """Call one hook of `node`, and finish the node with the status that results."""
        self._busy = True
        if self.match.cascade.near_limit:
            self.match.cascade.record_culprit(node)
        if self.match.tracer is not None:
            self.match.tracer.on_wake(self, node)
        try:
            if reason == _WAKE:
                status = node.wake(self, purpose)
            elif reason == _RECHECK:
                status = node.recheck(self)
        except ContentFault as fault:
            self.match.report_fault(node, fault)
            status = FAILURE if node.is_running(self) else RUNNING
        self.finish(node, status)
        self._end_call()

    def finish(self, node: Node, status: int) -> None:
        """Finish `node`, unless `status` is `RUNNING`, and each ancestor that this finishes."""
        while status != RUNNING:
            node.leave(self, status)
            parent = node.parent
            if parent is None:
                self._finished(status)
                return
            try:
                status = parent.resume(self, node, status)
            except ContentFault as fault:
                self.match.report_fault(parent, fault)
                status = FAILURE
            node = parent

    def _finished(self, status: int) -> None:
        if self.disposed:
            return
        if self.loops:
            clock = self.match.clock
            self._restart = clock.arm(clock.now + 1, ORDINARY, self)
            return
        finish_listener = self.finish_listener
        self.dispose()
        if finish_listener is not None:
            finish_listener.on_tree_finished(status)

    def _end_call(self) -> None:
        """Leave the tree, and abort it now if it was disposed of during the call."""
        self._busy = False
        if self.disposed:
            self.definition.root.abort(self)

    def dispose(self) -> None:
        """Abort the tree for good. From within the tree, that waits until its action returns."""
        if self.disposed:
            return
        self.disposed = True
        self.finish_listener = None
        self.match.clock.cancel(self._restart)
        self._restart = None
        if self.manager is not None:
            self.manager.forget(self)
        if not self._busy:
            self.definition.root.abort(self)

    def save_named(self) -> dict[str, object] | None:
        definition = self.definition
        running: list[object] = []
        for node in definition.nodes:
            if self.node_states[node.index] != 0:
                running.append([node, self.node_states[node.index]])
        return {
            "slots": self.changed_slots(definition.layout),
            "running": running,
            "watching": [node for node in definition.watchers if self.watching & node.bit != 0],
        }

    def load_named(self, saved: dict[str, object]) -> None:
        self.fill_slots(self.definition.layout, cast(dict[str, object], saved["slots"]))
        for entry in cast(list[list[object]], saved["running"]):
            self.node_states[cast(Node, entry[0]).index] = cast(int, entry[1])
        for node in cast(list[Node], saved["watching"]):
            self.watching |= node.bit
