"""What players are shown of a level's course: objectives, countdowns and dialogue."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sim.level.event import Fields, TickEvent
from sim.trees.node import FAILURE, RUNNING, SUCCESS

if TYPE_CHECKING:
    from sim.match import Match


class Objective(TickEvent):
    def __init__(self, match: Match) -> None:
        super().__init__(match)
        self.text = ""
        self.has_goal = False
        self.progress = 0.0
        self.goal = 0.0

    def begin(self, fields: Fields) -> int:
        self.has_goal = fields.has("goal")
        return self.advance()

    def advance(self) -> int:
        fields = self.fields()
        self.text = fields.text("text")
        if self.has_goal:
            self.progress = fields.number("progress")
            self.goal = fields.number("goal")
        self.show()
        is_met = self.has_goal and self.progress >= self.goal
        return SUCCESS if is_met and not fields.action.children else RUNNING

    def shown(self) -> dict[str, object] | None:
        return {
            "text": self.text,
            "progress": self.progress if self.has_goal else None,
            "goal": self.goal if self.has_goal else None,
        }


class Countdown(TickEvent):
    def __init__(self, match: Match) -> None:
        super().__init__(match)
        self.text = ""
        self.last_tick = 0

    def begin(self, fields: Fields) -> int:
        self.text = fields.text("text")
        self.last_tick = self.started_tick + fields.ticks("ms")
        return self.advance()

    def advance(self) -> int:
        if self.match.clock.now < self.last_tick:
            return RUNNING
        return FAILURE if self.fields().action.children else SUCCESS

    def shown(self) -> dict[str, object] | None:
        return {"text": self.text, "ends": self.last_tick}


class Dialogue(TickEvent):
    def __init__(self, match: Match) -> None:
        super().__init__(match)
        self.lines_begun = 0
        self.speaker = ""
        self.text = ""
        self.last_tick = 0  # of this line

    def begin(self, fields: Fields) -> int:
        return self.advance()

    def advance(self) -> int:
        now = self.match.clock.now
        if now < self.last_tick:
            return RUNNING
        lines = self.fields().parts("lines")
        if self.lines_begun == len(lines):
            return SUCCESS
        line = lines[self.lines_begun]
        self.lines_begun += 1
        self.speaker = line.text("speaker")
        self.text = line.text("text")
        self.last_tick = now + max(1, line.ticks("ms"))
        self.show()
        return RUNNING

    def shown(self) -> dict[str, object] | None:
        return {"speaker": self.speaker, "text": self.text, "ends": self.last_tick}
