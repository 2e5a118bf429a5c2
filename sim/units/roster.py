"""Spawns and removes a match's units, and runs the movement phase."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, final

from sim.combat.apply_buff import apply_buff
from sim.core.cascade import over_limit
from sim.core.limits import MAX_UNITS
from sim.core.state import EMPTY_LIST, State
from sim.model.entity import GONE, SPAWNED
from sim.model.unit_definition import Placement, UnitDefinition
from sim.trees.node import SUCCESS
from sim.units.attachment import follow_carriers
from sim.units.solid_bodies import SolidBodies
from sim.units.unit import Unit

if TYPE_CHECKING:
    from sim.core.state import Definition
    from sim.match import Match


@final
class Roster(State):
    """Holds a match's units, and the list of those that are moving or have an order."""

    UNSAVED: ClassVar[tuple[str, ...]] = ("by_id", "_unsorted", "life_changes", "_last_stats")

    def __init__(self, match: Match) -> None:
        self.match = match
        self.units: list[Unit] = []
        # The units with a motion or an order. Resting units are never visited.
        self.active: list[Unit] = []
        self.carried: list[Unit] = []  # replaced and never changed, so a loop may detach
        self.by_id: dict[int, Unit] = {}
        self.life_changes = 0  # rises whenever a unit dies, goes or revives
        self._unsorted = 0  # at most this many at the end of `active` are out of order
        self._last_stats: dict[UnitDefinition, list[float]] = {}
        self.bodies: SolidBodies | None = None  # from the first unit on, if the level has them

    def spawn(self, placement: Placement, spawner: Definition) -> Unit:
        """Make a unit and put it on the map. A limit's error names `spawner`."""
        match = self.match
        if len(self.units) >= MAX_UNITS:
            raise over_limit("MAX_UNITS", MAX_UNITS, "units", spawner)
        definition = placement.definition
        unit = Unit(match, definition)
        unit.id = placement.id or match.take_id()
        unit.buffs.unit = unit
        unit.skills.unit = unit
        unit.orders.unit = unit
        unit.team = placement.team
        unit.level = placement.level
        unit.has_ai = placement.has_ai
        unit.keeps_corpse = placement.keeps_corpse
        unit.counts_as_kill = placement.counts_as_kill
        if placement.stats:
            unit.base_overrides = placement.stats.copy()
        unit.blackboard.values = {**definition.keys, **placement.keys}
        at = match.terrain.nearest_walkable(placement.at)
        unit.x = at.x
        unit.y = at.y
        self.units.append(unit)
        self.by_id[unit.id] = unit
        unit.mark_changed(SPAWNED)
        match.grid.add(unit)
        if match.level.solid_bodies:
            if self.bodies is None:
                self.bodies = SolidBodies(match)
            self.bodies.add(unit)
        unit.recompute()
        unit.rebuild()
        match.vision.update_new_entity(unit)
        if not placement.is_bare:
            unit.skills.equip(placement)
            for buff in definition.buffs:
                apply_buff(unit.own_scope(), unit, buff, innate=True)
        if unit.alive:  # Its own buffs may have killed it.
            unit.refill()
        if unit.alive and placement.health is not None:
            unit.set_health(placement.health)
        for name, amount in placement.resources.items():
            unit.set_resource(match.pack.stats.resource_index[name], amount)
        unit.orders.on_displaced()
        unit.begin_history()
        unit.restart_ai()
        return unit

    def remove(self, unit: Unit) -> None:
        """Take a unit out, with its summons, and leave nothing that it owned."""
        pending = [unit]
        while pending:
            leaving = pending.pop()
            if not leaving.gone:
                pending.extend(leaving.summons)
                self._remove_one(leaving)

    def _remove_one(self, unit: Unit) -> None:
        match = self.match
        # Set `gone` first, which freezes the stats for the buffs and projectiles left behind.
        unit.gone = True
        unit.set_alive(False)
        unit.trees.close()
        unit.ai_trees = []
        unit.skills.close()
        unit.orders.halt()
        unit.buffs.clear()
        match.clock.cancel(unit.lifetime)
        match.clock.cancel(unit.regeneration)
        match.grid.remove(unit)
        if self.bodies is not None:
            self.bodies.remove(unit)
        self.units.remove(unit)
        del self.by_id[unit.id]
        if unit.owner is not None and unit in unit.owner.summons:
            unit.owner.summons.remove(unit)
        if unit.clone_of is not None:
            match.team_ids.on_clone_gone(unit.clone_of)
        # Drop links to other units, or one reference would keep a chain of dead units in memory.
        unit.summons = EMPTY_LIST
        unit.killer = None
        unit.last_attacker = None
        unit.last_viewer = None
        unit.blackboard.values = {
            key: value for key, value in unit.blackboard.values.items() if ":unit" not in key
        }
        unit.mark_changed(GONE)
        match.cycle_breaker.units.append(unit)

    def shared_stats(self, kind: UnitDefinition, stats: list[float]) -> list[float]:
        """Return `stats`, or an equal list that a unit of that kind has, as a wave's minions do."""
        last = self._last_stats.get(kind)
        if last is not None and last == stats:
            return last
        self._last_stats[kind] = stats
        return stats

    def count_buffs(self) -> int:
        count = 0
        for unit in self.units:
            count += len(unit.buffs.live)
        return count

    def activate(self, unit: Unit) -> None:
        """Have the movement phase visit the unit, until it comes to rest."""
        if not unit.is_active:
            unit.is_active = True
            self.active.append(unit)
            self._unsorted += 1

    def send_to_back(self, unit: Unit) -> None:
        """Move a unit that leaves stealth to the end of the update order.

        The unit's old place in that order would reveal when it started to move.
        """
        if unit.is_active:
            self.active.remove(unit)
            self.active.append(unit)

    def move_all(self) -> None:
        """Move all active units, then step their orders, so that update order favours none."""
        grid = self.match.grid
        grid.drop_trees()
        if self.match.level.fog:
            self._sort_active()
        for unit in self.active:
            motion = unit.motion
            if motion is not None:
                if motion.advance(unit):
                    unit.motion = None
                    if motion.completion is not None:
                        motion.completion.resolve(SUCCESS)
                    unit.orders.on_arrived(motion)
                grid.moved(unit)
        if self.bodies is not None:
            self.bodies.follow_units(self.active)
        count = len(self.active)
        resting: list[int] = []
        for place, unit in enumerate(self.active):
            if not (unit.alive and unit.orders.step(unit)):
                unit.is_active = False
                resting.append(place)
        if self.bodies is not None:
            self.bodies.steer_walkers(self.active)
        if len(self.active) == count:
            # No unit was activated meanwhile, so the other entries need not be read again.
            for place in reversed(resting):
                del self.active[place]
        elif resting:
            self.active = self._still_active()
        if self.carried:
            follow_carriers(self.match)

    def _sort_active(self) -> None:
        """Sort by id, so that the order of a tick's swings doesn't tell who set off in the fog."""
        active = self.active
        for index in range(max(1, len(active) - self._unsorted), len(active)):
            unit = active[index]
            place = index
            while place > 0 and active[place - 1].id > unit.id:
                active[place] = active[place - 1]
                place -= 1
            active[place] = unit
        self._unsorted = 0

    def _still_active(self) -> list[Unit]:
        # A unit activated after its own step is listed twice, so mark each as it is kept.
        kept: list[Unit] = []
        for unit in self.active:
            if unit.is_active:
                unit.is_active = False
                kept.append(unit)
        for unit in kept:
            unit.is_active = True
        return kept

    def rebuild(self) -> None:
        self._unsorted = len(self.active)
        for unit in self.units:
            self.by_id[unit.id] = unit
            if unit.alive:
                self.match.grid.add(unit)
