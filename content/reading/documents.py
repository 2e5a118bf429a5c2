"""YAML 1.2 and JSON, within limits.

libyaml parses, and its events are put together here: that is the only place where nesting and
aliases can be limited before they cost anything.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import yaml

from content.problems import Mark, Problems, shown
from content.reading.data import Map, Seq, Unreadable
from sim.core.limits import MAX_NUMBER

MAX_NESTING = 100
MAX_NODES = 100_000

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_WORDS: dict[str, object] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_DECIMAL = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_INTEGER = re.compile(r"[-+]?[0-9]{1,30}")
_RADIX = re.compile(r"0x[0-9a-fA-F]{1,16}|0o[0-7]{1,22}")
_NOT_FINITE = re.compile(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)")
_JSON_NOT_FINITE = ("NaN", "Infinity", "-Infinity")
_SURROGATES = re.compile(r"\\\\|\\u(d[89ab][0-9a-f]{2})\\u(d[c-f][0-9a-f]{2})", re.IGNORECASE)
_TEXT_TAG = "tag:yaml.org,2002:str"


@dataclass(slots=True)
class _Value:
    data: object
    mark: Mark
    nodes: int = 1  # with aliases expanded
    depth: int = 0


class _Composer:
    def __init__(self, text: str, name: str, problems: Problems) -> None:
        self.events: Iterator[Any] = yaml.parse(text, Loader=_LOADER)
        self.name = name
        self.problems = problems
        self.is_json = name.lower().endswith(".json")
        self.anchors: dict[str, _Value] = {}
        self.nodes = 0

    def documents(self) -> Iterator[tuple[object, Mark]]:
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                self.anchors = {}
                value = self._value(next(self.events), 0)
                yield value.data, value.mark

    def _mark(self, event: Any) -> Mark:
        return Mark(self.name, event.start_mark.line + 1, event.start_mark.column + 1)

    def _count(self, nodes: int, depth: int, mark: Mark) -> None:
        self.nodes += nodes
        if self.nodes > MAX_NODES:
            message = f"the file has more than {MAX_NODES:,} nodes once its aliases are expanded"
            raise Unreadable(mark, message)
        if depth > MAX_NESTING:
            raise Unreadable(mark, f"nesting is deeper than the limit of {MAX_NESTING} levels")

    def _value(self, event: Any, depth: int) -> _Value:
        mark = self._mark(event)
        if isinstance(event, yaml.AliasEvent):
            target = self.anchors.get(str(event.anchor))
            if target is None:
                raise Unreadable(mark, f"alias *{event.anchor} names no finished anchor above it")
            self._count(target.nodes, depth + target.depth, mark)
            return target
        if event.tag not in (None, _TEXT_TAG):
            self.problems.error(mark, f"YAML reads {event.tag!r} as a tag: put the text in quotes")
        if isinstance(event, yaml.ScalarEvent):
            self._count(1, depth, mark)
            is_plain = not event.style and event.tag is None
            value = _Value(self._scalar(event.value, mark) if is_plain else event.value, mark)
        else:
            before = self.nodes
            self._count(1, depth + 1, mark)
            is_map = isinstance(event, yaml.MappingStartEvent)
            value = self._mapping(mark, depth + 1) if is_map else self._sequence(mark, depth + 1)
            value.nodes = self.nodes - before
        if event.anchor is not None:
            self.anchors[event.anchor] = value
        return value

    def _scalar(self, text: str, mark: Mark) -> object:
        if text in _WORDS:
            return _WORDS[text]
        if _INTEGER.fullmatch(text):
            return int(text)
        if _RADIX.fullmatch(text):
            return int(text, 0)
        if _NOT_FINITE.fullmatch(text) or (self.is_json and text in _JSON_NOT_FINITE):
            self.problems.error(mark, f"{text} is not a finite number")
            return 0
        if not _DECIMAL.fullmatch(text):
            return text
        if abs(float(text)) > MAX_NUMBER:
            self.problems.error(mark, f"{shown(text)} is not a finite number up to 1e15")
            return 0
        return float(text)

    def _sequence(self, mark: Mark, depth: int) -> _Value:
        items = Seq(mark)
        deepest = 0
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            item = self._value(event, depth)
            items.put(item.data, item.mark)
            deepest = max(deepest, item.depth)
        return _Value(items, mark, depth=deepest + 1)

    def _mapping(self, mark: Mark, depth: int) -> _Value:
        entries = Map(mark)
        merged: list[object] = []
        deepest = 0
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            key_mark = self._mark(event)
            if not isinstance(event, yaml.ScalarEvent):
                raise Unreadable(key_mark, "a key must be plain text")
            key = event.value
            item = self._value(next(self.events), depth)
            deepest = max(deepest, item.depth)
            if key == "<<" and not event.style:
                merged += item.data if isinstance(item.data, Seq) else [item.data]
            elif key in entries:
                first = entries.key_marks[key].line
                self.problems.error(key_mark, f"duplicate key {key!r}; it is on line {first} too")
            else:
                entries.put(key, item.data, key_mark, item.mark)
        for source in merged:
            if not isinstance(source, Map):
                raise Unreadable(mark, "`<<` takes a mapping, or a list of them")
            for key, value in source.items():
                if key not in entries:
                    entries.put(key, value, source.key_marks[key], source.marks[key])
        return _Value(entries, mark, depth=deepest + 1)


def _join_surrogates(found: re.Match[str]) -> str:
    """JSON writes an emoji as two escapes, which libyaml refuses."""
    if found[1] is None:
        return found[0]
    return chr(0x10000 + ((int(found[1], 16) - 0xD800) << 10) + int(found[2], 16) - 0xDC00)


def read_documents(text: str, name: str, problems: Problems) -> Iterator[tuple[object, Mark]]:
    """Each document of the text. Raises `Unreadable` at the first fault that hides the rest."""
    if name.lower().endswith(".json"):
        text = _SURROGATES.sub(_join_surrogates, text).expandtabs(1)
    try:
        yield from _Composer(text, name, problems).documents()
    except yaml.MarkedYAMLError as error:
        at = error.problem_mark or error.context_mark
        mark = Mark(name) if at is None else Mark(name, at.line + 1, at.column + 1)
        raise Unreadable(mark, _syntax_message(error, text, mark)) from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        message = "the text holds a control character: is it a binary file?"
        raise Unreadable(Mark(name, line), message) from None


def _syntax_message(error: yaml.MarkedYAMLError, text: str, mark: Mark) -> str:
    message = f"bad syntax: {error.problem}"
    if error.context and error.context_mark is not None:
        message += f" ({error.context} that starts on line {error.context_mark.line + 1})"
    lines = text.split("\n")
    line = lines[min(mark.line, len(lines)) - 1]
    if "\t" in line[: len(line) - len(line.lstrip())]:
        return message + "; indent with spaces, not tabs"
    if "{" in line and "(" in line:
        return message + "; inside {...}, put an expression with commas or brackets in quotes"
    return message
