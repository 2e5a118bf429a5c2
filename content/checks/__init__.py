"""Checks that need a whole tree, or the whole pack."""

from content.catalog import Catalog
from content.checks import links, trees, unused


def run_checks(catalog: Catalog) -> None:
    for check in catalog.last_checks:
        check()
    links.check_cycles(catalog)
    trees.check_trees(catalog)
    # What a broken part uses is unknown, so these would cry wolf.
    if not catalog.problems.has_errors():
        unused.check_values(catalog)
    unused.check_documents(catalog)
    unused.check_events(catalog)
