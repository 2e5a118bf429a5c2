"""Faults in content, each with its place."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

_NAMES_LISTED = 8
_SHOWN_CHARACTERS = 60


class Mark(NamedTuple):
    file: str
    line: int = 1
    column: int = 1


def printable(text: str) -> str:
    """Users' text, with nothing in it that a terminal would act on."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


@dataclass(frozen=True, order=True)
class Problem:
    file: str
    line: int
    column: int
    severity: str  # "error" or "warning"
    message: str

    def __str__(self) -> str:
        return printable(f"{self.file}:{self.line}:{self.column}: {self.severity}: {self.message}")


class ContentError(Exception):
    """A pack has errors. `problems` holds them all, and its warnings too."""

    def __init__(self, problems: list[Problem]) -> None:
        super().__init__("\n".join(str(each) for each in problems if each.severity == "error"))
        self.problems = problems


class Broken(Exception):
    """Unwinds from a part whose fault has been recorded, so that the rest can be checked."""


class Problems:
    def __init__(self) -> None:
        # A set, since a subtree's fault is met once for each of its uses.
        self._found: set[Problem] = set()

    def error(self, mark: Mark, message: str) -> None:
        self._found.add(Problem(*mark, "error", message))

    def warning(self, mark: Mark, message: str) -> None:
        self._found.add(Problem(*mark, "warning", message))

    def has_errors(self) -> bool:
        return any(each.severity == "error" for each in self._found)

    def in_order(self) -> list[Problem]:
        return sorted(self._found)


def fold(name: str) -> str:
    """Field names and enum words ignore case and underscores."""
    return name.replace("_", "").lower()


def suggestion(name: str, valid: Iterable[str]) -> str:
    """A tail for a message: the nearest valid name, or all of them if they are few."""
    by_fold = {fold(each): each for each in valid}
    nearest = difflib.get_close_matches(fold(name)[:100], by_fold, n=1)
    if nearest:
        return f"; did you mean {by_fold[nearest[0]]!r}?"
    if 0 < len(by_fold) <= _NAMES_LISTED:
        return f"; choose from {', '.join(by_fold.values())}"
    return ""


def shown(value: object) -> str:
    """A value from a file, as a message names it."""
    if isinstance(value, dict):
        return "a mapping"
    if isinstance(value, list):
        return f"a list of {len(value)}"
    if value is None:
        return "nothing"
    text = str(value).lower() if isinstance(value, bool) else repr(value)
    return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "..."
