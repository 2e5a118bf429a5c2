"""Indexes living units by team and place."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from sim.core.limits import MAX_TEAM, MAX_UNITS
from sim.world.ground import Ground
from sim.world.point_tree import Place, PointTree

if TYPE_CHECKING:
    from sim.match import Match
    from sim.units.unit import Unit

ALL_TEAMS: Final = (1 << (MAX_TEAM + 1)) - 1

CROWD: Final = 48
"""With more units than this in the cells that a search covers, it uses a `PointTree`."""


@final
class TeamCells:
    """Holds one team's units by grid cell."""

    def __init__(self, team: int, ground: Ground) -> None:
        self.bit = 1 << team
        self.team = team
        self.cells: list[list[Unit] | None] = [None] * (ground.columns * ground.rows)
        # For each row, a bit for each column whose cell has units. A search reads no other cell.
        self.occupied = [0] * ground.rows
        self._columns = ground.columns
        # Made by a tick's first search in a crowd. A unit that moves leaves its old place behind.
        self.tree: PointTree | None = None
        self.places: dict[int, Place] = {}  # by unit id: the places in `tree` that still hold

    def flip_occupied(self, cell: int) -> None:
        """Note that a cell has got its first unit, or lost its last."""
        self.occupied[cell // self._columns] ^= 1 << (cell % self._columns)

    def index(self, unit: Unit, seen_by: int = ALL_TEAMS) -> None:
        """Put the unit's present place in the tree, if there is a tree."""
        tree = self.tree
        if tree is not None:
            place = self.places.get(unit.id)
            if place is None or place.x != unit.x or place.y != unit.y:
                place = Place(unit, unit.x, unit.y)
                place.seen_by = seen_by
                self.places[unit.id] = place
                tree.add(place)


@final
class Grid:
    """Finds living units by place.

    It is a cache, kept sorted so that its history changes no answer.
    """

    def __init__(self, ground: Ground) -> None:
        self.ground = ground
        self.teams: list[TeamCells] = []
        self.largest_radius = 0.0
        self.resting_places: PointTree | None = None  # made by `crowding`, and kept for a tick
        self.sidesteps: dict[int, int] = {}  # that each team has looked for on this tick
        self._has_trees = False
        self._trees_tick = -1

    def _team(self, team: int) -> TeamCells:
        place = 0
        for each in self.teams:
            if each.team == team:
                return each
            if each.team < team:
                place += 1
        self.teams.insert(place, TeamCells(team, self.ground))
        return self.teams[place]

    def add(self, unit: Unit) -> None:
        self.largest_radius = max(self.largest_radius, unit.radius)
        unit.cell = self.ground.cell(unit.x, unit.y)
        team = self._team(unit.team)
        team.index(unit)
        cells = team.cells
        cell = cells[unit.cell]
        if cell is None:
            cells[unit.cell] = [unit]
            team.flip_occupied(unit.cell)
            return
        place = len(cell)
        while place > 0 and cell[place - 1].id > unit.id:
            place -= 1
        cell.insert(place, unit)

    def remove(self, unit: Unit) -> None:
        if unit.cell >= 0:
            team = self._team(unit.team)
            if team.tree is not None:
                del team.places[unit.id]
            cells = team.cells
            cell = cells[unit.cell]
            if cell is not None:
                cell.remove(unit)
                if not cell:
                    cells[unit.cell] = None
                    team.flip_occupied(unit.cell)
            unit.cell = -1

    def moved(self, unit: Unit) -> None:
        if unit.cell >= 0 and self.ground.cell(unit.x, unit.y) != unit.cell:
            self.remove(unit)
            self.add(unit)
        elif self._has_trees and unit.cell >= 0:
            self._team(unit.team).index(unit)

    def tree_of(self, team: TeamCells, match: Match) -> PointTree:
        """Return the tree of a team's living units. It lasts no longer than a tick's sight does."""
        if self._trees_tick != match.ticks:
            self._trees_tick = match.ticks
            self._drop_team_trees()
        tree = team.tree
        if tree is None:
            tree = PointTree()
            team.tree = tree
            self._has_trees = True
            for unit in match.roster.units:
                if unit.team == team.team and unit.cell >= 0:
                    team.index(unit, unit.seen_by)
        return tree

    def drop_trees(self) -> None:
        """Forget the trees before all units move, since new ones cost less than the updates."""
        self.resting_places = None
        self.sidesteps.clear()
        self._drop_team_trees()

    def _drop_team_trees(self) -> None:
        if self._has_trees:
            self._has_trees = False
            for team in self.teams:
                team.tree = None
                team.places = {}

    def units_unless_crowded(
        self, x: float, y: float, radius: float, teams: int
    ) -> list[Unit] | None:
        """List what `units_in_circle` would, or return None if that means reading a crowd."""
        found: list[Unit] = []
        return found if self._collect(x, y, radius, teams, CROWD, found) else None

    def units_in_circle(self, x: float, y: float, radius: float, teams: int) -> list[Unit]:
        """List the units of `teams`, a set of bits, whose circles overlap this circle."""
        found: list[Unit] = []
        self._collect(x, y, radius, teams, MAX_UNITS, found)
        return found

    def _collect(
        self, x: float, y: float, radius: float, teams: int, most_read: int, found: list[Unit]
    ) -> bool:
        ground = self.ground
        reach = radius + self.largest_radius
        first_column = ground.column(x - reach)
        last_column = ground.column(x + reach)
        first_row = ground.row(y - reach)
        last_row = ground.row(y + reach)
        for team in self.teams:
            if team.bit & teams == 0:
                continue
            for row in range(first_row, last_row + 1):
                occupied = team.occupied[row] >> first_column
                base = row * ground.columns
                for index in range(base + first_column, base + last_column + 1):
                    cell = team.cells[index] if occupied & 1 != 0 else None
                    occupied >>= 1
                    if cell is None:
                        continue
                    most_read -= len(cell)
                    if most_read < 0:
                        return False
                    for unit in cell:
                        dx = unit.x - x
                        dy = unit.y - y
                        limit = radius + unit.radius
                        if dx * dx + dy * dy <= limit * limit:
                            found.append(unit)
        return True
