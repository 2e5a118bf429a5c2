"""Frees a match by cutting its references, so that it needs no garbage collection."""

from __future__ import annotations

from contextlib import suppress
from typing import final

from sim.core.state import State, attribute_names


@final
class Teardown:
    """Empties every object of the state that some roots reach. None may be used afterwards.

    A match is full of cycles, which otherwise only a collection frees. That walks every other match
    of the process too, and cannot be done in slices.
    """

    def __init__(self, roots: list[State]) -> None:
        self._pending = roots.copy()
        self._seen = {id(root) for root in roots}
        self._names: dict[object, list[str]] = {}  # by class: the attributes to cut

    def cut(self, most: int) -> bool:
        """Empty that many more objects at most, and tell whether all are empty."""
        for _ in range(most):
            if not self._pending:
                break
            self._empty(self._pending.pop())
        return not self._pending

    def finish(self) -> None:
        while self._pending:
            self._empty(self._pending.pop())

    def _empty(self, state: State) -> None:
        names = self._names.get(type(state))
        if names is None:
            names = self._names[type(state)] = attribute_names(state)
        for name in names:
            value = getattr(state, name, None)
            if value is not None and not isinstance(value, (int, float, str)):
                self._find_states(value)
                _cut(state, name, value)
        state._drop_match()

    def _find_states(self, value: object) -> None:
        if isinstance(value, State):
            if id(value) not in self._seen:
                self._seen.add(id(value))
                self._pending.append(value)
        elif isinstance(value, list):
            for item in value:
                self._find_states(item)
        elif isinstance(value, dict):
            for item in value.values():
                self._find_states(item)


def _cut(state: State, name: str, value: object) -> None:
    """Drop one reference. A list or a dict is replaced, since a definition may share it."""
    if isinstance(value, list):
        if len(value) > 0:
            setattr(state, name, [])
    elif isinstance(value, dict):
        if len(value) > 0:
            setattr(state, name, {})
    elif isinstance(value, State):
        # Compiled code refuses None for a part that an object always has. Those form no cycle.
        with suppress(TypeError):
            setattr(state, name, None)
