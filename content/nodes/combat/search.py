"""Defines the nodes that find and filter units, projectiles and colliders."""

from __future__ import annotations

from typing import Any

from content.compile.site import Site
from content.fields.keys import KeyName
from content.fields.kinds import Flag, Number, Position, Test, Units, Word
from content.nodes.arguments import with_it_in_scope
from content.nodes.base import NodeScheme
from content.nodes.combat.base import SIDE_HELP, Filtering
from sim.nodes.combat import search
from sim.world.unit_filter import SIDES


class Search(NodeScheme, Filtering):
    """Base of the nodes that filter, order and limit candidates, and write them to a key."""

    group = "Finding"
    key = KeyName("Gets all that is found, or if it holds one unit, the first.", "units", "unit")
    where = Test("A further test, with the candidate as `it`.").optional()
    order_by = Number("Lowest first, with the candidate as `it`.").optional()
    limit = Number("At most so many.", low=0).optional()

    def site_for(self, name: str, site: Site) -> Site:
        return with_it_in_scope(site) if name in ("where", "order_by") else site

    def arguments(self) -> dict[str, Any]:
        arguments = self.filter_arguments()
        common = {
            name: arguments.pop(name) for name in ("key", "filter", "where", "order_by", "limit")
        }
        selection = search.Selection(each=self.site.names.frame.it(), **common)
        return {**arguments, "selection": selection}


class SearchAround(Search):
    """Base of the nodes that search within a circle."""

    at = Position("The centre.", "holder")
    radius = Number("What overlaps this circle is found.", low=0)
    visible = Flag("Only what the caster's team sees.", False)


class FindUnits(SearchAround, type="find_units", runtime=search.FindUnits):
    """Finds units around a point, by default the nearest first. Fails if there are none."""


class FindProjectiles(SearchAround, type="find_projectiles", runtime=search.FindProjectiles):
    """Like `find_units`, for `despawn` and `change_projectile` to act on."""


class FindColliders(SearchAround, type="find_colliders", runtime=search.FindColliders):
    """Like `find_units`, for colliders whose centre is within the radius."""


class FindCorpses(SearchAround, type="find_corpses", runtime=search.FindCorpses):
    """Like `find_units`, for dead heroes and other units with `keeps_corpse`."""

    side = Word(SIDES, SIDE_HELP, "any")


class FilterUnits(Search, type="filter_units", runtime=search.FilterUnits):
    """Picks from a list, by default in its order. Fails if nothing is left."""

    side = Word(SIDES, SIDE_HELP, "any")
    among = Units("The list.")
