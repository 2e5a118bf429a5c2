"""Loading and checking a pack."""

from __future__ import annotations

import os
from dataclasses import dataclass

from content.compiler import compile_layers
from content.plugins import load_schemes
from content.problems import ContentError, Mark, Problem, Problems
from content.scenarios.scenario import Scenario
from content.sources import DEFAULT_PACK, read_layers
from sim.pack import Pack


@dataclass(frozen=True)
class Loaded:
    pack: Pack
    scenarios: list[Scenario]  # its own, and not those of the packs that it extends
    warnings: list[Problem]


def load(path: str | os.PathLike[str]) -> Loaded:
    problems = Problems()
    for failure in load_schemes():
        problems.error(Mark(str(path)), failure)
    layers = read_layers(path, problems)
    if all(layer.is_whole for layer in layers):
        catalog = compile_layers(layers, problems)
        if not problems.has_errors():
            return Loaded(catalog.pack, catalog.scenarios, problems.in_order())
    raise ContentError(problems.in_order())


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
