"""Drives the editor on a copy of a pack, in this process or as `tickwood edit`."""

import itertools
import json
import shutil
import textwrap
from pathlib import Path

from content.reading.locations import locate
from editor.editing import requests
from editor.editing.identities import parts_with_ids
from editor.editing.pack_on_disk import find_pack
from editor.editing.service import EditorService
from support.serving import TICKWOOD, CommandProcess

BARE_MANIFEST = "kind: pack\nid: mine\nformat: 1\n"
MANIFEST = f"{BARE_MANIFEST}extends: arena\n"


def copy_of_arena(folder):
    """Copy `arena`, to get a pack whose own documents are arena's."""
    return Path(shutil.copytree(locate("arena"), Path(folder, "pack")))


def pack_of(folder, files=None):
    """Write a pack from texts or bytes by file name. Without a pack.yaml it extends `arena`."""
    pack = Path(folder, "pack")
    for name, text in {"pack.yaml": MANIFEST, **(files or {})}.items():
        (pack / name).parent.mkdir(parents=True, exist_ok=True)
        (pack / name).write_bytes(textwrap.dedent(text).encode() if isinstance(text, str) else text)
    return pack


def bare_pack_of(folder, files):
    """Write a pack that extends nothing, and so is checked in a moment."""
    return pack_of(folder, {"pack.yaml": BARE_MANIFEST, **files})


def bytes_in(pack):
    """Return every file's content, by its name within the pack."""
    files = (path for path in Path(pack).rglob("*") if path.is_file())
    return {path.relative_to(pack).as_posix(): path.read_bytes() for path in files}


def through_javascript(data):
    """Change data as JavaScript does: numbers become doubles, and index-like keys come first."""
    if isinstance(data, dict):
        order = sorted(data, key=lambda key: int(key) if key.isdecimal() else float("inf"))
        return {key: through_javascript(data[key]) for key in order}
    if isinstance(data, list | tuple):
        return [through_javascript(item) for item in data]
    if isinstance(data, bool) or not isinstance(data, int | float):
        return data
    return int(float(data)) if float(data).is_integer() else float(data)


_NEW_IDS = (f"tab.{serial}" for serial in itertools.count())


class Tab:
    """Acts as a browser tab on a pack, with no server and no browser in between."""

    def __init__(self, pack, history_file=None):
        self.pack = Path(pack)
        self.service = EditorService(find_pack(str(pack)), history_file)
        self._ids = {}  # each part with its id, by the part's `id()`
        self.reload()

    def reload(self):
        self.disk = self.service.run("read")
        self.drafts, self.rows = {}, []

    def stored(self, id, kind=None):
        listed = self.disk["documents"] + self.disk["inherited"]
        return next(each for each in listed if each["id"] == id and kind in (None, each["kind"]))

    def address(self, id, kind=None):
        return f"+{id}" if f"+{id}" in self.drafts else self.stored(id, kind)["address"]

    def edit(self, id, kind=None):
        """Return a document's draft, to be changed in place."""
        address = self.address(id, kind)
        if address not in self.drafts:
            self.drafts[address] = {"data": self.data(id, kind)}
        return self.drafts[address]["data"]

    def data(self, name, kind=None):
        """Return a document as it is on disk. Its parts keep their ids wherever they are put."""
        stored = self.stored(name, kind)
        data = through_javascript(stored["data"])
        self._ids |= {id(part): (part, n) for part, n in parts_with_ids(data, stored["ids"])}
        return data

    def copy_of(self, part):
        if not isinstance(part, dict | list):
            return part
        if isinstance(part, dict):
            copy = {key: self.copy_of(each) for key, each in part.items()}
        else:
            copy = [self.copy_of(each) for each in part]
        self._ids[id(copy)] = copy, f"{next(_NEW_IDS)}<{self._id_tree(part)[0]}"
        return copy

    def _id_tree(self, part):
        _, name = self._ids.setdefault(id(part), (part, next(_NEW_IDS)))
        steps = part.items() if isinstance(part, dict) else enumerate(part)
        return [name, {k: self._id_tree(v) for k, v in steps if isinstance(v, dict | list)}]

    def add(self, data, file):
        self._id_tree(data)
        self.drafts[f"+{data['id']}"] = {"data": data, "file": file}

    def delete(self, id):
        self.drafts[self.address(id)] = {"data": None}

    def ask(self, job, model=requests.DraftsRequest, **question):
        documents = [{"address": address, **draft} for address, draft in self.drafts.items()]
        for each in documents:
            # What the server has renamed comes without ids.
            if id(each["data"]) in self._ids:
                each["ids"] = self._id_tree(each["data"])
        drafts = {"version": self.disk["version"], "documents": documents, "rows": self.rows}
        body = json.dumps({"drafts": drafts, **question})
        return self.service.run(job, model.model_validate_json(body))

    def problems(self):
        return self.ask("check")["problems"]

    def rename(self, id, path, name, kind=None):
        address = self.address(id, kind)
        answer = self.ask("rename", requests.RenameRequest, address=address, path=path, name=name)
        for address, data in answer["documents"].items():
            self.drafts.setdefault(address, {})["data"] = through_javascript(data)
        self.rows += answer["rows"]

    def save(self):
        files = self.ask("save")["files"]
        self.reload()
        return files

    def text(self, file):
        return (self.pack / file).read_bytes().decode()


class EditorProcess(CommandProcess):
    """Runs `tickwood edit` as a process.

    `with EditorProcess(copy_of_arena(tmp_path)) as editor: page.goto(editor.editor_url)`
    """

    def __init__(self, pack, *flags, **variables):
        self.pack = pack
        port = () if "--port" in flags else ("--port", "0")
        super().__init__([*TICKWOOD, "edit", str(pack), *port, *flags], "XDG_STATE_HOME", variables)
        self.editor_url = self.announced["editor_url"]
