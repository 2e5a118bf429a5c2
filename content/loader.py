"""Loading and checking a pack."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from content.compiler import compile_layers
from content.plugins import load_schemes
from content.problems import ContentError, Mark, Problem, Problems
from content.scenarios.scenario import Scenario
from content.sources import DEFAULT_PACK, Layer, read_layers
from sim.pack import Pack

# The deepest tree that the limits allow takes up to 20 frames a level, and then its expression.
_FRAMES_NEEDED = 4000


@dataclass(frozen=True)
class Loaded:
    pack: Pack
    scenarios: list[Scenario]  # its own, and not those of the packs that it extends
    warnings: list[Problem]
    layers: list[Layer]  # its documents, from which a bundle is made


@contextmanager
def collector_paused() -> Iterator[None]:
    """Nearly all that a load makes stays alive, so looking for garbage in it is time lost."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def load(path: str | os.PathLike[str]) -> Loaded:
    problems = Problems()
    for failure in load_schemes():
        problems.error(Mark(str(path)), failure)
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES_NEEDED))
    with collector_paused():
        layers = read_layers(path, problems)
        catalog = compile_layers(layers, problems)
    if problems.has_errors():
        raise ContentError(problems.in_order())
    return Loaded(catalog.pack, catalog.scenarios, problems.in_order(), layers)


def load_pack(path: str | os.PathLike[str] = DEFAULT_PACK) -> Pack:
    """Load a pack folder, a single file that extends `arena`, or `arena` itself.

    Raises `ContentError`, with every fault, if the pack fails its checks.
    """
    return load(path).pack


def check_pack(path: str | os.PathLike[str] = DEFAULT_PACK) -> list[Problem]:
    """Every error and warning of a pack, in the order of its files and lines."""
    try:
        return load(path).warnings
    except ContentError as error:
        return error.problems
