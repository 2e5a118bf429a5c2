"""Defines `Match`, and the order of the phases of a tick."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import ClassVar, Final, final

from sim.combat.collider_system import ColliderSystem
from sim.combat.death import DeathQueue
from sim.combat.rewind import record_rewind_histories
from sim.commands import Command
from sim.core import snapshot
from sim.core.cascade import Cascade
from sim.core.clock import Clock
from sim.core.errors import ContentFault, LimitError, SnapshotError
from sim.core.limits import MAX_EVENTS_PER_TICK, MAX_TICK_RATE
from sim.core.rng import Rng
from sim.core.scope import Scope
from sim.core.snapshot import SnapshotWriter
from sim.core.state import Definition, State
from sim.core.teardown import Teardown
from sim.dispatch import apply_command
from sim.events import FAULT, MATCH_ENDED, Event, EventKind
from sim.fog.team_ids import TeamIds
from sim.level.center import LevelEventCenter
from sim.level.definition import LevelDefinition
from sim.level.seats import BOT, Seat
from sim.model.entity import Entity
from sim.model.rules import HISTORY, TRAVEL
from sim.model.signals import SignalKind, make_signal
from sim.observation import Observation
from sim.observer import observe
from sim.pack import Pack
from sim.trees.blackboard import Blackboard
from sim.trees.manager import RuntimeTreeManager
from sim.trees.plain_values import result_values
from sim.trees.tracer import Tracer
from sim.units.attachment import follow_carriers
from sim.units.cycle_breaker import CycleBreaker
from sim.units.history import record_histories
from sim.units.roster import Roster
from sim.units.travel import report_travel
from sim.world.grid import Grid
from sim.world.mesh_views import MeshViews
from sim.world.path_queue import PathQueue
from sim.world.terrain import Terrain
from sim.world.vision import Vision

RULES_VERSION: Final = 2
"""Raised whenever the same pack, seed and commands would give another digest."""


@final
class Match(State):
    """Runs the game as a pure state machine: only `step` makes time pass.

    `ticks` counts the ticks that have run, so it is also the number of the next one. Once `ended`,
    `end_reason`, `winner` and `error` say how.
    """

    UNSAVED: ClassVar[tuple[str, ...]] = (
        *("pack", "level", "tracer", "cascade", "deaths", "cycle_breaker", "grid", "vision"),
        *("team_ids", "mesh_views", "changed", "keys_revision", "_events"),
    )
    __deletable__ = ("cascade", "deaths", "vision", "team_ids", "level_events")  # for mypyc

    def __init__(
        self,
        pack: Pack,
        level: str | LevelDefinition,
        *,
        seed: int = 0,
        tick_rate: int | None = None,
        bots: bool = False,
        params: Mapping[str, object] | None = None,
    ) -> None:
        self.match = self
        self.pack = pack
        self.level = _find_level(pack, level)
        # A negative seed stays as it was given, or clients with signed integers couldn't read it.
        self.seed = seed if -(1 << 63) <= seed < 0 else seed % (1 << 64)
        self.has_bots = bots
        self.ticks = 0
        self.ended = False
        self.end_reason = ""
        self.winner: int | None = None
        self.error = ""
        self.team_ids = TeamIds(self)
        self.next_id = self.team_ids.last_fixed_id + 1
        self.next_team_ids: list[int] = []  # by team; 0 for a team that has never had a seat
        self.tree_count = 0
        self.aura_reach: dict[str, float] = {}  # by buff: the largest radius of its auras so far
        self.tracer: Tracer | None = None
        # What the last tick changed. See `Entity.changed`.
        self.changed: list[Entity] = []
        self.keys_revision = 0  # counts changes of level keys, so that a reader need not compare
        self._events: list[Event] = []
        self._faulted: list[Definition] = []
        self.clock = Clock(self)
        self.clock.rate = self.level.tick_rate if tick_rate is None else tick_rate
        if not 1 <= self.clock.rate <= MAX_TICK_RATE:
            raise ValueError(f"tick_rate is {tick_rate}, and must be from 1 to {MAX_TICK_RATE}")
        self.rng = Rng(self)
        self.rng.seed(self.seed)
        self.cascade = Cascade()
        self.blackboard = Blackboard(self)
        self.trees = RuntimeTreeManager(self)
        self.terrain = Terrain(self)
        self.mesh_views = MeshViews(self.level.ground)
        self.path_queue = PathQueue(self)
        self.grid = Grid(self.level.ground)
        self.vision = Vision(self, self.level.ground)
        self.roster = Roster(self)
        self.colliders = ColliderSystem(self)
        self.deaths = DeathQueue(self)
        self.cycle_breaker = CycleBreaker()
        self.level_events = LevelEventCenter(self)
        self.seats: list[Seat] = []
        self._set_up_level(params or {})

    def _set_up_level(self, params: Mapping[str, object]) -> None:
        """Make the seats, and set the level's keys from their defaults and `params`."""
        level = self.level
        for each in level.seats:
            seat = Seat(self)
            seat.team = each.team
            self.seats.append(seat)
            seat.unit_id = len(self.seats)
            self.team_ids.add_team(seat.team)
        self.blackboard.values = {key.id: key.default for key in level.keys.values()}
        for key, value in level.checked_values(params):
            self.blackboard.values[key.id] = value

    def step(self, commands: Iterable[Command] = ()) -> list[Event]:
        """Run one tick and give its events. An ended match does nothing."""
        for entity in self.changed:
            entity.changed = 0
        self.changed = []
        self._events.clear()  # of a tick that raised
        if self.ended:
            return []
        self.clock.now = self.ticks
        try:
            self._tick(commands)
        except LimitError as error:
            self.cascade.abandon()
            self.error = str(error)
            self.end("error", None)
        self.team_ids.update()
        self.ticks += 1
        if self.ended:
            values: list[object] = [self.end_reason, self.winner, self.error]
            self._events.append(Event(MATCH_ENDED, self.clock.now, None, None, values))
        if self.tracer is not None:
            self.tracer.on_tick(self._events)
        events, self._events = self._events, []
        return events

    def _tick(self, commands: Iterable[Command]) -> None:
        self.colliders.begin_tick()
        if self.ticks == 0:
            self._begin()
        for command in commands:
            apply_command(self, command)
            self.cascade.settle()
        self.clock.fire_due()
        self.level_events.advance()
        self.roster.move_all()
        if self.pack.rules.tracks(TRAVEL, self.level):
            report_travel(self)
        self.cascade.settle()
        self.colliders.advance_all()
        self.deaths.process()
        generation = 0
        while self.colliders.pending:
            generation += 1
            self.colliders.advance_pending(generation)
            self.deaths.process()
        if self.roster.carried:  # a hit may have thrown a carrier since the movement phase
            follow_carriers(self)
        if self.pack.rules.tracks(HISTORY, self.level):
            record_histories(self)
        self.vision.update()
        if self.pack.rules.rewind_ms > 0.0:
            record_rewind_histories(self)
        self.terrain.discover_walls()
        self.path_queue.end_tick()
        self.cycle_breaker.break_cycles()

    def _begin(self) -> None:
        """Spawn the level's units, start its trees and seat the bots, on the first tick."""
        level = self.level
        for placement, key in level.placements:
            unit = self.roster.spawn(placement, level)
            if key is not None:
                self.blackboard.write(key, unit)
        self.cascade.settle()
        if level.tree is not None:
            self.trees.start(level.tree, Scope(self))
        if level.looping_tree is not None:
            self.trees.start(level.looping_tree, Scope(self)).loops = True
        self.cascade.settle()
        if self.has_bots:
            for seat in self.seats:
                seat.take(BOT, "", "", None)
            self.cascade.settle()

    def snapshot(self) -> bytes:
        """Save the whole state, between two ticks."""
        return self.begin_snapshot().finish()

    def begin_snapshot(self) -> SnapshotWriter:
        """Start a snapshot that can be written in slices. It must be finished before `step`."""
        header: dict[str, object] = {"rules": RULES_VERSION, "level": self.level.ref}
        blank = Match(self.pack, self.level)
        writer = SnapshotWriter(self, blank, header)
        Teardown([blank]).finish()
        return writer

    @staticmethod
    def restore(pack: Pack, data: bytes) -> Match:
        """Rebuild the match that `snapshot` saved. `pack` must hold the content that it ran on."""
        document = snapshot.parse(data)
        try:
            level = pack.definitions.get(document["level"])
            if not isinstance(level, LevelDefinition):
                raise SnapshotError(f"the snapshot needs {document['level']!r}, not in this pack")
            match = Match(pack, level)
            snapshot.read(document, match, pack.definitions)
            if not 1 <= match.clock.rate <= MAX_TICK_RATE or not 0 <= match.ticks < 1 << 48:
                raise SnapshotError("the snapshot is damaged: its clock is out of range")
            if "next_team_ids" not in document["classes"][0][1]:
                match.team_ids.adopt_match_ids()
                match.level_events.next_shown_id = match.next_id
            match.team_ids.rebuild()
            match.path_queue.redo_searches()
        except SnapshotError:
            raise
        except Exception as error:  # `load_named` and `rebuild` may trip over anything
            raise SnapshotError(
                f"the snapshot is damaged, or of other content: {error!r}"
            ) from None
        return match

    def _drop_match(self) -> None:
        del self.match, self.cascade, self.deaths, self.vision, self.team_ids, self.level_events

    def digest(self) -> str:
        """Hash the whole state. The hash is the same in every process and on both builds."""
        return snapshot.digest_of(self.snapshot())

    def observe(self, team: int | None = None) -> Observation:
        """Copy what that team's players know after the last tick, or with None the whole match."""
        return observe(self, team)

    def result_keys(self) -> dict[str, object]:
        """Return the level keys that are declared with `result: true`, as plain data."""
        return result_values(self.blackboard, self.level.keys.values())

    def take_id(self) -> int:
        self.next_id += 1
        return self.next_id - 1

    def end(self, reason: str, winner: int | None) -> None:
        """Make the current tick the last. It runs to its end, and the first verdict stands."""
        if not self.ended:
            self.ended = True
            self.end_reason = reason
            self.winner = winner

    def emit(
        self, kind: EventKind, subject: Entity | None, other: Entity | None, values: list[object]
    ) -> Event:
        """Add an event to this tick's, and return it."""
        if len(self._events) >= MAX_EVENTS_PER_TICK - 1000:
            self.cascade.near_limit = True
            if len(self._events) >= MAX_EVENTS_PER_TICK:
                raise self.cascade.limit_error("MAX_EVENTS_PER_TICK", MAX_EVENTS_PER_TICK, "events")
        event = Event(kind, self.clock.now, subject, other, values)
        self._events.append(event)
        return event

    def send_level_signal(self, kind: SignalKind, values: list[object]) -> None:
        """Send a built-in signal to the level's trees, if any listens for it."""
        if self.trees.signal_mask & kind.bit != 0:
            self.trees.send(make_signal(self, kind, values))

    def report_fault(self, culprit: Definition, fault: ContentFault) -> None:
        """Emit a `fault`, once a match for each node, so that a loop doesn't flood the log."""
        if culprit not in self._faulted:
            self._faulted.append(culprit)
            self.emit(FAULT, None, None, [culprit.origin, culprit.ref, str(fault)])


def _find_level(pack: Pack, level: str | LevelDefinition) -> LevelDefinition:
    if not isinstance(level, str):
        return level
    if level not in pack.levels:
        known = ", ".join(sorted(pack.levels)) or "none"
        raise ValueError(f"pack {pack.id!r} has no level {level!r}; its levels: {known}")
    return pack.levels[level]
