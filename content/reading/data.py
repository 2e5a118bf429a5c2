"""Mappings and lists that remember where each part was written."""

from __future__ import annotations

from content.problems import Mark, fold


class Map(dict[str, object]):
    def __init__(self, mark: Mark) -> None:
        super().__init__()
        self.mark = mark
        self.key_marks: dict[str, Mark] = {}
        self.marks: dict[str, Mark] = {}

    def put(self, key: str, value: object, key_mark: Mark, mark: Mark) -> None:
        self[key] = value
        self.key_marks[key] = key_mark
        self.marks[key] = mark

    def spelling(self, name: str) -> str | None:
        """The key that stands for the field `name`, however it is spelt."""
        folded = fold(name)
        return name if name in self else next((key for key in self if fold(key) == folded), None)

    def field(self, name: str) -> object:
        key = self.spelling(name)
        return None if key is None else self[key]


class Seq(list[object]):
    def __init__(self, mark: Mark) -> None:
        super().__init__()
        self.mark = mark
        self.marks: list[Mark] = []

    def put(self, value: object, mark: Mark) -> None:
        self.append(value)
        self.marks.append(mark)


class Unreadable(Exception):
    """A file, or the rest of it, cannot be read."""

    def __init__(self, mark: Mark, message: str) -> None:
        super().__init__(message)
        self.mark = mark
