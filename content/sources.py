"""Finding a pack's files, and those of the packs that it extends."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path

from content.problems import Mark, Problems, fold, shown, suggestion
from content.reading.data import Map, Seq, Unreadable
from content.reading.documents import read_documents
from content.reading.text import read_text

PACK_FORMAT = 1
KINDS = ("pack", "skill", "buff", "unit", "tree", "level", "scenario")
DEFAULT_PACK = "arena"

_BUILT_IN = Path(__file__).parent / "packs"
_SUFFIXES = (".yaml", ".yml", ".json")
_MAX_EXTENDS = 16


@dataclass(frozen=True)
class Document:
    kind: str
    id: str
    data: Map


@dataclass
class Layer:
    """One pack's own documents."""

    id: str
    documents: list[Document] = field(default_factory=list)
    extends: tuple[str, Mark] | None = None
    # False if a part could not be read, in which case what it defines would seem to be missing.
    is_whole: bool = True


def manifest_of(folder: Path) -> Path | None:
    return next((each for s in _SUFFIXES if (each := folder / f"pack{s}").is_file()), None)


def content_files(folder: Path) -> list[Path]:
    """In an order that is the same on every system. Hidden files and editors' own are left out."""
    found = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for name in files:
            if name.lower().endswith(_SUFFIXES) and not name.startswith((".", "~", "#")):
                found.append(Path(parent, name))
    return sorted(found, key=lambda path: path.relative_to(folder).parts)


def locate(pack: str | os.PathLike[str], beside: Path | None = None) -> Path:
    """A path; or the name of a built-in pack, unless a pack folder has that name."""
    path = Path(pack) if beside is None else beside / pack
    if pack == DEFAULT_PACK and (beside is not None or manifest_of(path) is None):
        return _BUILT_IN / DEFAULT_PACK
    return path


def read_layers(pack: str | os.PathLike[str], problems: Problems) -> list[Layer]:
    """The pack and all below it, the lowest first."""
    path = locate(pack)
    mark = Mark(str(path))
    layers: list[Layer] = []
    seen: list[Path] = []
    while True:
        if not os.path.exists(path):
            problems.error(mark, f"there is no file or folder {str(path)!r}")
            return [Layer("", is_whole=False)]
        if path.resolve() in seen or len(seen) > _MAX_EXTENDS:
            problems.error(mark, "`extends` leads round in a circle")
            return [Layer("", is_whole=False)]
        seen.append(path.resolve())
        layers.insert(0, _read_layer(path, problems))
        if layers[0].extends is None:
            return [_read_layer(_BUILT_IN / "core", problems), *layers]
        name, mark = layers[0].extends
        path = locate(name, path if path.is_dir() else path.parent)


def _read_layer(path: Path, problems: Problems) -> Layer:
    layer = Layer(path.stem)
    if not path.is_dir():
        _read_file(path, str(path), layer, problems)
        if not any(document.kind == "pack" for document in layer.documents):
            layer.extends = (DEFAULT_PACK, Mark(str(path)))
    elif manifest_of(path) is None:
        problems.error(Mark(str(path)), "this folder is not a pack: it has no pack.yaml")
        layer.is_whole = False
    else:
        # Built-in files are named without their folder, so that no digest depends on it.
        base = _BUILT_IN if path.is_relative_to(_BUILT_IN) else None
        for file in content_files(path):
            name = str(file) if base is None else file.relative_to(base).as_posix()
            _read_file(file, name, layer, problems)
    _read_manifest(layer, path, problems)
    return layer


def _read_file(path: Path, name: str, layer: Layer, problems: Problems) -> None:
    try:
        for data, mark in read_documents(read_text(path, name), name, problems):
            entries = (
                zip(data, data.marks, strict=True) if isinstance(data, Seq) else [(data, mark)]
            )
            for entry, entry_mark in entries:
                document = None if entry is None else _identify(entry, entry_mark, problems)
                if document is not None:
                    layer.documents.append(document)
    except Unreadable as error:
        problems.error(error.mark, str(error))
        layer.is_whole = False


def _identify(data: object, mark: Mark, problems: Problems) -> Document | None:
    if not isinstance(data, Map):
        problems.error(mark, f"a document is a mapping with `kind` and `id`, not {shown(data)}")
        return None
    kind_key, id_key = data.spelling("kind"), data.spelling("id")
    if kind_key is None or id_key is None:
        problems.error(mark, f"this document has no `{'kind' if kind_key is None else 'id'}`")
        return None
    kind, id = data[kind_key], data[id_key]
    if not isinstance(kind, str) or fold(kind) not in KINDS:
        message = f"unknown kind {shown(kind)}{suggestion(str(kind)[:100], KINDS)}"
        problems.error(data.marks[kind_key], message)
        return None
    if not isinstance(id, str | int) or isinstance(id, bool) or id == "":
        problems.error(data.marks[id_key], f"an id is text, not {shown(id)}")
        return None
    return Document(fold(kind), str(id), data)


def _read_manifest(layer: Layer, path: Path, problems: Problems) -> None:
    manifests = [document for document in layer.documents if document.kind == "pack"]
    for extra in manifests[1:]:
        first = manifests[0].data.mark.file
        problems.error(extra.data.mark, f"a second `kind: pack`; the first is in {first}")
        layer.documents.remove(extra)
    if not manifests:
        if path.is_dir() and layer.is_whole:
            problems.error(Mark(str(manifest_of(path))), "this file needs a `kind: pack` document")
            layer.is_whole = False
        return
    data = manifests[0].data
    layer.id = manifests[0].id
    format_key, extends_key = data.spelling("format"), data.spelling("extends")
    version = None if format_key is None else data[format_key]
    if format_key is not None and isinstance(version, int) and version > PACK_FORMAT:
        problems.error(
            data.marks[format_key],
            f"pack {layer.id!r} has format {version}, and this release reads up to format "
            f"{PACK_FORMAT}: upgrade Tickwood",
        )
        layer.is_whole = False
    if extends_key is not None and isinstance(base := data[extends_key], str):
        layer.extends = (base, data.marks[extends_key])
    elif not path.is_dir():
        layer.extends = (DEFAULT_PACK, data.mark)
