"""Kills and revives units. Every death goes through this module."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from sim.combat.assists import assists_in, top_owner
from sim.combat.blow import Blow
from sim.core.geometry import Point
from sim.events import UNIT_DIED, UNIT_REVIVED
from sim.model import signals
from sim.model.entity import HEALTH_CHANGED

if TYPE_CHECKING:
    from sim.match import Match
    from sim.units.unit import Unit


def _counts_as_kill(victim: Unit) -> bool:
    """Tell whether a death adds to the killer's score. By default a hero's does."""
    for said in (victim.counts_as_kill, victim.definition.counts_as_kill):
        if said is not None:
            return said and victim.clone_of is None
    return "hero" in victim.tags


def _death_signal(blow: Blow, kind: signals.SignalKind, other: Unit | None) -> signals.Signal:
    signal = blow.signal(kind, other)
    signal.values.append(assists_in(blow.target))
    return signal


@final
class DeathQueue:
    """Holds the units that have died on this tick, until the death phase finishes them.

    It is empty between ticks, and so no part of a snapshot.
    """

    def __init__(self, match: Match) -> None:
        self.match = match
        self.pending: list[Unit] = []

    def kill(self, blow: Blow) -> None:
        """Mark the blow's target dead at once: stop all that it does, and record its killer."""
        unit = blow.target
        killer = None if blow.source is None else top_owner(blow.source)
        unit.set_alive(False)
        unit.health = 0.0
        unit.mark_changed(HEALTH_CHANGED)
        unit.killer = killer
        unit.deaths += 1
        unit.travelled_from = None
        unit.tag_if_clone()
        if killer is not None and killer is not unit and _counts_as_kill(unit):
            killer.kills += 1
        unit.skills.abort_casts()
        unit.restart_ai()
        unit.trees.dispose_on_death()
        unit.orders.halt()
        self.match.grid.remove(unit)
        self.match.emit(UNIT_DIED, unit, killer, [])
        self.pending.append(unit)

    def announce(self, blow: Blow) -> None:
        """Signal the death to the killer and the victim, while the victim still has its buffs."""
        unit = blow.target
        killer = unit.killer
        blow.tags = [tag for tag in blow.tags if tag != "reaction"]
        if killer is not None and killer.listens_for(signals.KILLED):
            killer.receive_signal(_death_signal(blow, signals.KILLED, unit))
        if unit.listens_for(signals.DIED):
            unit.receive_signal(_death_signal(blow, signals.DIED, killer))

    def process(self) -> None:
        """Finish each pending death, and remove the units that keep no corpse."""
        match = self.match
        while self.pending:
            match.cascade.count_step()
            batch = self.pending
            self.pending = []
            for unit in batch:
                self._finish(unit)
            match.cascade.drain()
            for unit in batch:
                if not (unit.alive or unit.keeps_corpse or unit in self.pending):
                    match.roster.remove(unit)
            # A removal has reactions too, and a death among them must not wait for the next tick.
            match.cascade.drain()
        match.cascade.settle()

    def _finish(self, unit: Unit) -> None:
        unit.buffs.remove_on_death()
        self.match.send_level_signal(signals.UNIT_DIED, [unit, unit.killer, assists_in(unit)])

    def revive(self, unit: Unit, at: Point | None, health_share: float) -> None:
        """Bring a corpse back to life, at `at` or where it fell."""
        if unit.alive or unit.gone:
            return
        if unit in self.pending:
            self.pending.remove(unit)
            self._finish(unit)
        unit.set_alive(True)
        unit.killer = None
        unit.last_attacker = None
        unit.touches = None
        unit.refill()
        unit.set_health(max(1.0, unit.max_health() * health_share))
        self.match.grid.add(unit)
        unit.jump_to(unit.position() if at is None else at)
        unit.begin_history()
        unit.restart_ai()
        self.match.emit(UNIT_REVIVED, unit, None, [])
        unit.send_signal(signals.REVIVED, [])
