"""Works out which teams see each entity."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from sim.core.state import State
from sim.model.entity import SIGHT_CHANGED, Entity
from sim.model.stats import REVEALED, STEALTHED
from sim.world.grid import ALL_TEAMS, TeamCells
from sim.world.ground import Ground
from sim.world.sight_blocker import SightBlocker

if TYPE_CHECKING:
    from sim.match import Match
    from sim.units.unit import Unit


def _is_in_range(viewer: Unit, x: float, y: float) -> bool:
    dx = x - viewer.x
    dy = y - viewer.y
    sight = viewer.sight
    return dx * dx + dy * dy <= sight * sight and sight > 0.0 and viewer.cell >= 0


@final
class Vision:
    """Sets `Entity.seen_by` from positions and states alone, so it holds only caches.

    Most entities stay in sight of the unit that saw them last tick, so `last_viewer` is tried
    first.
    """

    def __init__(self, match: Match, ground: Ground) -> None:
        self.match = match
        self.ground = ground
        self.longest_sight = 0.0
        self.blockers: list[SightBlocker] = []

    def add_blocker(self, blocker: SightBlocker) -> None:
        """Block every team's sight. The blocker's owner adds it again after a restore."""
        if self.match.level.fog:
            self.blockers.append(blocker)

    def remove_blocker(self, owner: State) -> None:
        self.blockers = [each for each in self.blockers if each.owner is not owner]

    def update(self) -> None:
        match = self.match
        for entity in match.changed:
            if entity.gone or not match.level.fog:
                before = entity.seen_by
                self._update_entity(entity)
                shown_to = ALL_TEAMS if entity.seen_by == ALL_TEAMS else entity.revealed_to
                unit = entity.as_unit() if shown_to & ~before != 0 else None
                if unit is not None:
                    match.roster.send_to_back(unit)
        if match.level.fog:
            for each in match.roster.units:
                self._update_entity(each)
            for collider in match.colliders.live:
                self._update_entity(collider)

    def update_new_entity(self, entity: Entity) -> None:
        """Work out who sees a new entity, so that it can be aimed at on its first tick."""
        self._update_entity(entity)

    def _update_entity(self, entity: Entity) -> None:
        seen_by = 1 << entity.team | entity.revealed_to
        if entity.states & REVEALED != 0:
            seen_by = ALL_TEAMS
        elif entity.states & STEALTHED != 0:
            pass
        elif entity.always_visible or not self.match.level.fog:
            seen_by = ALL_TEAMS
        else:
            seen_by |= 1  # neutral units have no fog
            last_viewer = entity.last_viewer
            if last_viewer is not None:
                if self._still_sees(last_viewer, entity):
                    seen_by |= 1 << last_viewer.team
                else:
                    entity.last_viewer = None
            for team in self.match.grid.teams:
                if team.bit & seen_by == 0:
                    last_viewer = self._find_viewer(team, entity.x, entity.y)
                    if last_viewer is not None:
                        entity.last_viewer = last_viewer
                        seen_by |= team.bit
            for blocker in self.blockers:
                if blocker.owner is entity:
                    seen_by |= self._teams_that_see(blocker, entity, ALL_TEAMS & ~seen_by)
        if seen_by != entity.seen_by:
            entity.seen_by = seen_by
            entity.mark_changed(SIGHT_CHANGED)

    def _teams_that_see(self, blocker: SightBlocker, collider: Entity, teams: int) -> int:
        """Return those of `teams` that see the border of a collider that blocks sight."""
        found = 0
        reach = collider.radius + self.longest_sight
        for viewer in self.match.grid.units_in_circle(collider.x, collider.y, reach, teams):
            bit = 1 << viewer.team
            if found & bit != 0 or viewer.distance_to(collider) > collider.radius + viewer.sight:
                continue
            for point in blocker.points_shown_to(viewer.position()):
                if self._sees(viewer, point.x, point.y):
                    found |= bit
                    break
        return found

    def team_sees(self, team: int, x: float, y: float) -> bool:
        """Tell whether `team` would see a unit that stood at (x, y)."""
        if not self.match.level.fog:
            return True
        for each in self.match.grid.teams:
            if each.team == team:
                return self._find_viewer(each, x, y) is not None
        return False

    def _still_sees(self, viewer: Unit, entity: Entity) -> bool:
        """Tell what `_sees` would, without searching the map again while both stand still."""
        x = entity.x
        y = entity.y
        if x == entity.sighted_x and y == entity.sighted_y and not self.blockers:
            if viewer.x == entity.viewer_x and viewer.y == entity.viewer_y:
                return _is_in_range(viewer, x, y)
        if not self._sees(viewer, x, y):
            return False
        entity.sighted_x = x
        entity.sighted_y = y
        entity.viewer_x = viewer.x
        entity.viewer_y = viewer.y
        return True

    def _sees(self, viewer: Unit, x: float, y: float) -> bool:
        if not _is_in_range(viewer, x, y):
            return False
        brush = self.ground.brush_at(x, y)
        if brush is not None and not brush.contains(viewer.x, viewer.y):
            return False
        for blocker in self.blockers:
            if blocker.blocks(viewer.x, viewer.y, x, y):
                return False
        return self.ground.has_line_of_sight(viewer.x, viewer.y, x, y)

    def _find_viewer(self, team: TeamCells, x: float, y: float) -> Unit | None:
        ground = self.ground
        reach = self.longest_sight
        first_column = ground.column(x - reach)
        columns = (2 << (ground.column(x + reach) - first_column)) - 1
        for row in range(ground.row(y - reach), ground.row(y + reach) + 1):
            occupied = (team.occupied[row] >> first_column) & columns
            index = row * ground.columns + first_column
            while occupied != 0:
                cell = team.cells[index] if occupied & 1 != 0 else None
                if cell is not None:
                    for viewer in cell:
                        if self._sees(viewer, x, y):
                            return viewer
                occupied >>= 1
                index += 1
        return None
