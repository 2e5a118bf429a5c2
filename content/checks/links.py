"""Cycles in buff links."""

from __future__ import annotations

from graphlib import CycleError, TopologicalSorter

from content.catalog import Catalog


def check_cycles(catalog: Catalog) -> None:
    links = {id: [link.id for link in buff.links] for id, buff in catalog.pack.buffs.items()}
    while True:
        try:
            TopologicalSorter(links).prepare()
        except CycleError as error:
            circle: list[str] = error.args[1][::-1]
            mark = catalog.documents["buff", circle[0]].mark_of("links")
            catalog.problems.error(mark, f"buff links form a cycle: {' -> '.join(circle)}")
            links[circle[0]] = []
        else:
            return
