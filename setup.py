"""Compiles the per-tick code with mypyc, and builds the pages with npm, as `pip install` runs.

TICKWOOD_COMPILE and TICKWOOD_PAGES skip their step when 0, and insist on it when 1. Otherwise each
runs if this machine can. Once a compile has begun, any error in it fails the build.
"""

import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from setuptools import Distribution, Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py
from setuptools.errors import BaseError, CCompilerError

# What runs for every tick, frame or order.
COMPILED_FILES = (
    *("sim/**/*.py", "net/sync/*.py", "net/protocol/*.py"),
    *("net/http/batch_reader.py", "net/http/websocket_connection.py"),
    *[
        f"net/rooms/{name}.py"
        for name in (
            *("clients", "command_queue", "commit_barrier", "disconnects", "feed", "load_forecast"),
            *("orders", "prefetch", "rate_limit", "rejections", "reservations", "room"),
            *("run_state", "server_events", "session", "slices", "ticker", "timeouts"),
        )
    ],
    *[
        f"ops/recording/{name}.py"
        for name in (
            *("daemon_pool", "encoder", "journal", "journal_file", "journal_writer"),
            *("open_journals", "records", "write"),
        )
    ],
    "ops/monitoring/counts.py",
)
# The resolver drives the interpreted replica, and observations are dataclasses for users. Neither
# gains by a compile.
INTERPRETED_FILES = ("__init__.py", "cue_resolver.py", "observation.py")

# Enough to keep several cores busy, and few enough that most calls can still be inlined.
C_FILES = 8
# Functions that run at import, or only convert arguments. They are over half of the C code, and
# optimizing them would nearly double the time of the compile.
UNOPTIMIZED = re.compile(
    r"^(?=(?:static )?(?:char|int|bool|PyObject \*)\s?"
    r"(?:CPyDef_\w+(?:__top_level__|_trait_vtable_setup)\(|CPy(?:Exec|Init|Py)\w+\("
    r"|\w+_set_\w+\(\w+ \*self, PyObject \*value, void).*\)\s\{$)",
    re.MULTILINE,
)
UNOPTIMIZED_MACRO = """\
#if defined(__clang__)
#define UNOPTIMIZED __attribute__((optnone))
#elif defined(__GNUC__) && defined(__ELF__)
#define UNOPTIMIZED __attribute__((optimize("O0"), section(".text.unoptimized")))
#else
#define UNOPTIMIZED
#endif
"""


def missing_tools(scratch: Path) -> str:
    """Why no extension can be built here, found by building an empty one; or ""."""
    if platform.python_implementation() != "CPython":
        return "mypyc needs CPython"
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        return "Python's C headers are missing"
    source = scratch / "probe.c"
    source.write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return NULL; }\n")
    probe = Distribution({"ext_modules": [Extension("probe", [str(source)])]})
    command = probe.get_command_obj("build_ext")
    command.build_lib = command.build_temp = str(scratch / "probe")
    try:
        probe.run_command("build_ext")
    except (BaseError, CCompilerError) as error:
        return f"there is no working C compiler ({error})"
    return ""


def is_possible(variable: str, find_obstacle: Callable[[], str], otherwise: str) -> bool:
    wish = os.environ.get(variable, "")
    if wish not in ("", "0", "1"):
        sys.exit(f"error: {variable} is {wish!r}, and must be 0 or 1")
    obstacle = f"{variable} is 0" if wish == "0" else find_obstacle()
    if obstacle and wish == "1":
        sys.exit(f"error: {variable} is 1, but {obstacle}")
    if obstacle:
        print(f"warning: tickwood will {otherwise}: {obstacle}", file=sys.stderr)
    return not obstacle


def should_compile(scratch: Path) -> bool:
    # An editable install stays interpreted: an extension beside its source would hide each edit.
    return "bdist_wheel" in sys.argv and is_possible(
        "TICKWOOD_COMPILE", lambda: missing_tools(scratch), "run interpreted, and slower"
    )


def merged(files: list[Path], folder: Path) -> list[str]:
    """Join the modules' C files, in their order, into `C_FILES` files of about the same size."""
    texts = [UNOPTIMIZED.sub("UNOPTIMIZED ", file.read_text("utf-8")) for file in files]
    # mypyc includes these parts of its library in one file only, though any may call them.
    extras = re.findall(r"^#include <(\w+_extra_ops)\.c>", "".join(texts), re.MULTILINE)
    head = UNOPTIMIZED_MACRO + "".join(f"#include <{name}.h>\n" for name in extras)
    parts, done, total = [head] * C_FILES, 0, sum(map(len, texts))
    for text in texts:
        parts[done * C_FILES // total] += text
        done += len(text)
    paths = [folder / f"part{number}.c" for number in range(C_FILES)]
    for path, part in zip(paths, parts, strict=True):
        path.write_text(part, "utf-8")
    return [str(path) for path in paths]


def extensions(scratch: Path) -> list[Extension]:
    from mypyc.build import mypycify

    sources = [
        str(path)
        for pattern in COMPILED_FILES
        for path in sorted(Path().glob(pattern))
        if path.name not in INTERPRETED_FILES
    ]
    # The build has none of the run-time dependencies. `make lint` checks the code against them.
    options = ["--config-file=", "--follow-imports=silent", "--ignore-missing-imports"]
    modules = mypycify(
        [*options, f"--cache-dir={scratch / 'mypy'}", *sources],
        opt_level="2",
        debug_level="0",
        multi_file=True,
        include_runtime_files=True,
        group_name="sim._tickwood",
        target_dir=str(scratch / "c"),
    )
    library = modules[0]  # each of the others only imports one module from it
    library.sources = merged([Path(source) for source in library.sources], scratch / "c" / "sim")
    for module in modules:
        # A newer compiler's warnings about generated code are no reason to refuse an install.
        flags = [flag for flag in module.extra_compile_args if flag != "-Werror"]
        if "/O2" not in flags:
            # In files this long, gcc spends minutes on this one warning.
            flags.append("-Wno-misleading-indentation")
            flags.append("-Werror=implicit-function-declaration")  # or only the import would fail
            flags.append("-fno-plt")  # calls Python's functions without a stub in between
        # A fused multiply-add rounds once where Python rounds twice, which would change digests.
        flags.append("/fp:strict" if "/O2" in flags else "-ffp-contract=off")
        module.extra_compile_args = flags
    return modules


class BuildInParallel(build_ext):
    """Compiles an extension's C files at the same time. setuptools does so only for extensions."""

    def build_extensions(self) -> None:
        compile_files = self.compiler.compile
        with ThreadPoolExecutor(os.cpu_count()) as pool:

            def compile_each(sources: list[str], **options: object) -> list[str]:
                objects = pool.map(lambda source: compile_files([source], **options), sources)
                return [path for each in objects for path in each]

            self.compiler.compile = compile_each
            super().build_extensions()


def build_pages(folder: Path) -> str:
    """Why the pages could not be built; or "". It works on a copy, to leave the source clean."""
    npm = shutil.which("npm")
    if npm is None:
        return "npm is not on the PATH"
    for name in ("editor/web", "clients/typescript"):
        shutil.copytree(name, folder / name, ignore=shutil.ignore_patterns("node_modules"))
    for name in ("package.json", "package-lock.json"):
        shutil.copy(name, folder)
    for arguments in (
        ["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"],
        ["run", "--workspace", "editor/web", "build"],
    ):
        if subprocess.run([npm, *arguments], cwd=folder, check=False).returncode:
            return f"`npm {' '.join(arguments)}` failed"
    return ""


def built_pages(scratch: Path) -> Path | None:
    """Build the pages if this machine can, and return their folder."""
    folder = scratch / "pages"
    is_built = is_possible("TICKWOOD_PAGES", lambda: build_pages(folder), "have no browser pages")
    return folder / "editor" / "static" if is_built else None


class BuildWithPages(build_py):
    def run(self) -> None:
        super().run()
        if (source := built_pages(scratch) if pages is None else pages.result()) is not None:
            target = Path("." if self.editable_mode else self.build_lib, "editor", "static")
            shutil.rmtree(target, ignore_errors=True)
            shutil.copytree(source, target)


# A fresh build folder, because setuptools would pack whatever an earlier build left in ./build.
with tempfile.TemporaryDirectory(prefix="tickwood-build-") as folder, ThreadPoolExecutor(1) as npm:
    scratch = Path(folder)
    is_compiled = should_compile(scratch)
    # mypyc takes one core for most of a minute, so the pages are built meanwhile.
    pages = npm.submit(built_pages, scratch) if is_compiled else None
    setup(
        ext_modules=extensions(scratch) if is_compiled else [],
        cmdclass={"build_py": BuildWithPages, "build_ext": BuildInParallel},
        options={
            "build": {"build_base": str(scratch / "build")},
            "build_ext": {"parallel": os.cpu_count()},
        },
    )
