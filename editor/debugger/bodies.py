"""What the page may ask."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from net.http.bodies import Body

_Ref = Annotated[str, Field(max_length=10_000)]
_Count = Annotated[int, Field(ge=0, lt=1 << 48)]


class Looking(Body):
    unit: _Count = 0  # 0 for the level
    breakpoints: list[tuple[_Ref, _Count | None]] = Field(default=[], max_length=200)


class Seek(Looking):
    tick: _Count
    # Breakpoints are looked for in the ticks after this one.
    after: _Count | None = None

    def within(self, first: int, last: int) -> Seek:
        ticks = {"tick": self.tick, "after": self.after}
        held = {name: min(max(at, first), last) for name, at in ticks.items() if at is not None}
        return self.model_copy(update=held)


class Marks(Body):
    unit: _Count = 0


class Outline(Body):
    ref: _Ref


class Explain(Body):
    tick: _Count
    index: int


class Verdicts(Body):
    pass


# By the name of the session's method that answers.
QUESTIONS: dict[str, type[Body]] = {
    "view": Seek,
    "marks": Marks,
    "outline": Outline,
    "hit": Explain,
    "verdicts": Verdicts,
}


class OpenScenario(Body):
    id: str = Field(max_length=1000)


class Watch(Looking):
    viewer: str = Field(min_length=1, max_length=64)
    # The `version` of the last answer. The next one then waits for a change.
    seen: str | None = Field(default=None, max_length=64)


class Control(Looking):
    viewer: str = Field(min_length=1, max_length=64)
    action: Literal["pause", "step", "continue", "leave"]
