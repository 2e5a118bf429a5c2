"""`tickwood edit` on a copy of a pack."""

import json
import shutil
import subprocess
import tempfile
import textwrap
from pathlib import Path

from content.sources import locate
from support.serving import TICKWOOD, clean_environment

MANIFEST = "kind: pack\nid: mine\nformat: 1\nextends: arena\n"


def copy_of_arena(folder):
    """A pack whose own documents are those of `arena`."""
    return Path(shutil.copytree(locate("arena"), Path(folder, "pack")))


def pack_of(folder, files=None):
    """A pack of the given texts or bytes by file name. Without a pack.yaml it extends `arena`."""
    pack = Path(folder, "pack")
    for name, text in {"pack.yaml": MANIFEST, **(files or {})}.items():
        (pack / name).parent.mkdir(parents=True, exist_ok=True)
        (pack / name).write_bytes(textwrap.dedent(text).encode() if isinstance(text, str) else text)
    return pack


def bytes_in(pack):
    """Every file's content, by its name within the pack."""
    files = (path for path in Path(pack).rglob("*") if path.is_file())
    return {path.relative_to(pack).as_posix(): path.read_bytes() for path in files}


class EditorProcess:
    """`with EditorProcess(copy_of_arena(tmp_path)) as editor: page.goto(editor.editor_url)`"""

    def __init__(self, pack, *flags, **variables):
        self.pack = pack
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115
        self._state = tempfile.TemporaryDirectory()
        port = () if "--port" in flags else ("--port", "0")
        self.process = subprocess.Popen(
            [*TICKWOOD, "edit", str(pack), *port, *flags],
            stdout=subprocess.PIPE,
            stderr=self._log,
            text=True,
            env=clean_environment(**{"XDG_STATE_HOME": self._state.name, **variables}),
        )
        line = self.process.stdout.readline()
        assert line, self.log_text()
        self.announced = json.loads(line)
        self.url = self.announced["url"]
        self.editor_url = self.announced["editor_url"]

    def log_text(self):
        self._log.seek(0)
        return self._log.read()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
        self._log.close()
        self._state.cleanup()
