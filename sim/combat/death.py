"""The one path by which units die, and the way back."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from sim.combat.blow import Blow
from sim.core.geometry import Point
from sim.events import UNIT_DIED, UNIT_REVIVED
from sim.trees import signals
from sim.units.entity import HEALTH_CHANGED

if TYPE_CHECKING:
    from sim.match import Match
    from sim.units.unit import Unit


@final
class Deaths:
    """Empty between ticks, and so no part of a snapshot."""

    def __init__(self, match: Match) -> None:
        self.match = match
        self.pending: list[Unit] = []

    def kill(self, blow: Blow) -> None:
        """What holds at once: the unit does nothing more, and its killer is fixed."""
        unit = blow.target
        killer = blow.source
        while killer is not None and killer.owner is not None:
            killer = killer.owner
        unit.alive = False
        unit.health = 0.0
        unit.touch(HEALTH_CHANGED)
        unit.killer = killer
        unit.deaths += 1
        if killer is not None and killer is not unit and "hero" in unit.tags:
            killer.kills += 1
        unit.skills.abort_casts()
        unit.restart_minds()
        unit.trees.dispose_mortal()
        unit.orders.halt()
        self.match.grid.remove(unit)
        self.match.emit(UNIT_DIED, unit, killer, [])
        self.pending.append(unit)

    def announce(self, blow: Blow) -> None:
        """Tell the two parties, while the dead one still has its buffs."""
        unit = blow.target
        killer = unit.killer
        blow.tags = [tag for tag in blow.tags if tag != "reaction"]
        if killer is not None and killer.listens_for(signals.KILLED):
            killer.hear(blow.signal(signals.KILLED, unit))
        if unit.listens_for(signals.DIED):
            unit.hear(blow.signal(signals.DIED, killer))

    def process(self) -> None:
        match = self.match
        while self.pending:
            match.cascade.count_step()
            batch = self.pending
            self.pending = []
            for unit in batch:
                self._conclude(unit)
            match.cascade.drain()
            for unit in batch:
                if not (unit.alive or unit.keeps_corpse or unit in self.pending):
                    match.roster.remove(unit)
            # A removal has reactions too, and a death among them must not wait for the next tick.
            match.cascade.drain()
        match.cascade.settle()

    def _conclude(self, unit: Unit) -> None:
        unit.buffs.remove_mortal()
        self.match.tell_level(signals.UNIT_DIED, [unit, unit.killer])

    def revive(self, unit: Unit, at: Point | None, health_share: float) -> None:
        if unit.alive or unit.gone:
            return
        if unit in self.pending:
            self.pending.remove(unit)
            self._conclude(unit)
        unit.alive = True
        unit.killer = None
        unit.last_attacker = None
        unit.refill()
        unit.set_health(max(1.0, unit.max_health() * health_share))
        self.match.grid.add(unit)
        unit.jump_to(unit.position() if at is None else at)
        unit.restart_minds()
        self.match.emit(UNIT_REVIVED, unit, None, [])
        unit.tell(signals.REVIVED, [])
