"""Loads a pack for trying a skill or a level, without the broken parts that it does not need."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable

from content.compiler import LoadedPack
from content.editing.transaction import FileChange
from content.layers import Document, Layer
from content.problems import ContentError, Mark, Problem, fold_name
from content.reading.data import Map
from editor.editing.analysis import Analysis
from editor.editing.draft_loading import load_with_changes
from editor.editing.requests import EditRefused

# A document's kind and id. A buff within a skill counts as a document of its own.
Name = tuple[str, str]
Keys = tuple[str, ...]

# Of these fields only the broken entry is left out.
_COLLECTIONS = ("buffs", "skills", "values", "blackboard", "unitblackboard", "events")
# Without any other field, the hero would cast the skill with other numbers.
_SPARE_HERO_FIELDS = ("skills", "ai", "bot")


def _name_at(kind: str, id: str, path: tuple[object, ...]) -> Name:
    is_inner = kind == "skill" and len(path) > 1 and fold_name(str(path[0])) == "buffs"
    return ("buff", str(path[1])) if is_inner else (kind, id)


def _needed_by(analysis: Analysis, tried: Name) -> set[Name]:
    """Return a document, and every document that it names, directly or through others."""
    uses: dict[Name, set[Name]] = defaultdict(set)
    for mention in analysis.trace.mentions:
        location = analysis.locations.get(mention.mark)
        stored = analysis.documents.get(location.address or "") if location else None
        if location and stored and tuple(location.path[:1]) != ("editor",):
            user = _name_at(stored.kind, stored.id, tuple(location.path))
            uses[user].add((mention.kind, mention.name))
    needed: set[Name] = set()
    pending = [tried]
    while pending:
        if (name := pending.pop()) not in needed:
            needed.add(name)
            pending += uses[name]
    return needed


def _keys_to(document: Document, mark: Mark) -> Keys:
    """Return the keys of the smallest part around a mark that can go, or none for the whole."""
    keys: list[str] = []
    data: object = document.data
    while isinstance(data, Map):
        before = [(at, key) for key, at in data.key_marks.items() if at <= mark]
        if not before:
            break
        keys.append(max(before)[1])
        field = fold_name(keys[0])
        if field in ("kind", "id", document.kind):  # a `tree` document is nothing without its tree
            return ()
        if len(keys) == (3 if field == "buffs" else 2 if field in _COLLECTIONS else 1):
            break
        data = data[keys[-1]]
    return tuple(keys)


def _without(data: Map, keys: Keys) -> Map:
    first, inner = keys[0], data.get(keys[0])
    kept = data.where(lambda key: key != first or len(keys) > 1)
    if len(keys) > 1 and isinstance(inner, Map):
        kept[first] = _without(inner, keys[1:])
    return kept


class BrokenParts:
    """Finds the parts with errors, and loads the pack without them.

    A broken field goes, and its document stays, so that whatever names the document still loads.
    """

    def __init__(self, analysis: Analysis, changes: list[FileChange], tried: Name) -> None:
        self._analysis = analysis
        self._changes = [*changes]
        self._owners = {
            ("unit", each.id)
            for each in analysis.documents.values()
            if each.kind == "unit"
            and isinstance(slots := each.data.get("skills"), dict)
            and any(("skill", skill) == tried for skill in slots.values())
        }
        self._needed = _needed_by(analysis, tried)
        self._documents: list[Document] = []  # those of the last load
        self._removed: dict[Mark, list[Keys]] = defaultdict(list)  # by the document's mark
        self.left_out: list[str] = []  # for the page
        for problem in analysis.problems:
            location = analysis.location_of(problem)
            if problem.severity == "error" and (location is None or location.address is None):
                self._leave_out_file(problem)

    def _refusal(self, where: str, problem: Problem) -> EditRefused:
        # A name may be unknown only because the part that declares it has been left out.
        note = f" (left out for errors: {', '.join(self.left_out)})" if self.left_out else ""
        return EditRefused(f"{where} has a fault: {problem.message}{note}", "pack_errors")

    def _field_of(self, document: Document, problem: Problem) -> str:
        """Name the field with an error, since the page that shows the refusal covers its form."""
        for each in self._analysis.problems:  # only these have marks that lead to a field
            location = self._analysis.location_of(each)
            if location is None or each.message != problem.message:
                continue
            stored = self._analysis.documents.get(location.address or "")
            names = [key for key in location.path if isinstance(key, str)]
            if names and stored and (stored.kind, stored.id) == (document.kind, document.id):
                return f", in `{names[-1]}`,"
        return ""

    def _leave_out_file(self, problem: Problem) -> None:
        """Leave out a file that cannot be read as documents."""
        disk = self._analysis.disk
        name = self._analysis.name_of(problem.file)
        held = {(each.kind, each.id) for each in disk.documents() if each.file == name}
        is_needed = held & {*self._needed, *self._owners, ("pack", disk.id)}
        if name not in disk.files or disk.files[name].data is None or is_needed:
            raise self._refusal(name, problem)
        if name not in self.left_out:
            self._changes.append(FileChange(disk.folder / name, disk.files[name].data, None))
            self.left_out.append(name)

    def _part_with(self, problem: Problem) -> tuple[Document, Keys]:
        """Return the part that holds an error, or refuse if the match cannot do without it."""
        mark = Mark(problem.file, problem.line, problem.column)
        before = [
            d for d in self._documents if d.data.mark.file == mark.file and d.data.mark <= mark
        ]
        if not before:
            raise self._refusal(self._analysis.name_of(problem.file), problem)
        document = max(before, key=lambda each: each.data.mark)
        keys = _keys_to(document, mark)
        kind, id = _name_at(document.kind, document.id, keys)
        is_spare = bool(keys) and fold_name(keys[0]) in _SPARE_HERO_FIELDS
        is_hero = (kind, id) in self._owners and not is_spare
        is_stuck = keys in self._removed[document.data.mark]
        if (kind, id) in self._needed or kind == "pack" or is_hero or is_stuck:
            raise self._refusal(f"{kind} {id!r}{self._field_of(document, problem)}", problem)
        return document, keys

    def _remove_from(self, layers: list[Layer]) -> None:
        for layer in layers:
            kept = []
            for document in layer.documents:
                removed = self._removed.get(document.data.mark, [])
                if () not in removed:
                    data = document.data
                    for keys in removed:
                        data = _without(data, keys)
                    kept.append(Document(document.kind, document.id, data))
            layer.documents = kept
        self._documents = [each for layer in layers for each in layer.documents]

    def load(self, adjust: Callable[[list[Layer]], None]) -> LoadedPack:
        """Load the pack, leaving out more until it has no errors. Raises `EditRefused`."""

        def prepare(layers: list[Layer]) -> None:
            self._remove_from(layers)
            adjust(layers)

        while True:
            try:
                return load_with_changes(self._analysis.disk, self._changes, prepare)
            except ContentError as error:
                errors = [each for each in error.problems if each.severity == "error"]
            for document, keys in [self._part_with(each) for each in errors]:
                self._removed[document.data.mark].append(keys)
                label = " ".join(_name_at(document.kind, document.id, keys))
                if label not in self.left_out:
                    self.left_out.append(label)
