"""Defines the two kinds of object in a match: shared definitions, and mutable state."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, Final

from mypy_extensions import mypyc_attr

if TYPE_CHECKING:
    from sim.match import Match

# Most of a unit's lists and dicts stay empty, and sharing these saves a tenth of a match's memory.
# An attribute that starts as one of them is replaced to add to it, and never changed.
EMPTY_LIST: Final[list[Any]] = []
EMPTY_DICT: Final[dict[Any, Any]] = {}


@mypyc_attr(allow_interpreted_subclasses=True)
class Definition:
    """Base of immutable content, which every match shares."""

    def __init__(self) -> None:
        # The stable name by which snapshots and traces refer to it.
        self.ref = ""
        # Where it was written, as "file:line".
        self.origin = ""


@mypyc_attr(allow_interpreted_subclasses=True)
class State:
    """Base of mutable match state. Snapshots save every attribute that `UNSAVED` doesn't name.

    A subclass is built as `cls(match)`, or as `cls(match, definition)` if it has an attribute
    `definition`. That call sets every attribute and changes nothing else.
    """

    UNSAVED: ClassVar[tuple[str, ...]] = ()
    """Caches, and attributes that `save_named` writes in another form."""

    __deletable__ = ("match",)  # for mypyc

    def __init__(self, match: Match) -> None:
        self.match = match

    def save_named(self) -> dict[str, object] | None:
        """Return the state that is held by position, keyed by names that outlive this release."""
        return None

    def load_named(self, saved: dict[str, object]) -> None:
        """Restore what `save_named` returned."""

    def rebuild(self) -> None:
        """Refill caches, once every object of a snapshot is back."""

    def _drop_match(self) -> None:
        """Cut the cycles through the match, as the last step of a `Teardown`."""
        del self.match


def attribute_names(state: object) -> list[str]:
    """List every attribute of `state` but its match, whether its class is compiled or not."""
    names: set[str] = set(getattr(state, "__dict__", ()))
    for cls in type(state).__mro__:
        names.update(cls.__dict__.get("__mypyc_attrs__", ()))
    return sorted(names - {"match", "__dict__"})
