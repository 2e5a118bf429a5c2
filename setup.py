"""Compiles the per-tick code with mypyc when a wheel is built, as it is by `pip install`.

TICKWOOD_COMPILE=0 skips that, and TICKWOOD_COMPILE=1 insists on it. Otherwise the code is compiled
if this machine can build an extension. Once a compile has begun, any error in it fails the build.
"""

import os
import platform
import sys
import sysconfig
import tempfile
from pathlib import Path

from setuptools import Distribution, Extension, setup
from setuptools.errors import BaseError, CCompilerError

COMPILED_FOLDERS = ("sim", "net/sync")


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


def should_compile(scratch: Path) -> bool:
    # An editable install stays interpreted: an extension beside its source would hide each edit.
    if "bdist_wheel" not in sys.argv:
        return False
    wish = os.environ.get("TICKWOOD_COMPILE", "")
    if wish not in ("", "0", "1"):
        sys.exit(f"error: TICKWOOD_COMPILE is {wish!r}, and must be 0 or 1")
    obstacle = "TICKWOOD_COMPILE is 0" if wish == "0" else missing_tools(scratch)
    if obstacle and wish == "1":
        sys.exit(f"error: TICKWOOD_COMPILE is 1, but {obstacle}")
    if obstacle:
        print(f"warning: tickwood will run interpreted, and slower: {obstacle}", file=sys.stderr)
    return not obstacle


def extensions(scratch: Path) -> list[Extension]:
    from mypyc.build import mypycify

    sources = [
        str(path)
        for folder in COMPILED_FOLDERS
        for path in sorted(Path(folder).rglob("*.py"))
        if path.name != "__init__.py"
    ]
    # All in one C file, so that calls between modules can be inlined.
    modules = mypycify(
        ["--config-file=", "--follow-imports=silent", f"--cache-dir={scratch / 'mypy'}", *sources],
        opt_level="2",
        debug_level="0",
        group_name="sim._tickwood",
        target_dir=str(scratch / "c"),
    )
    for module in modules:
        # A newer compiler's warnings about generated code are no reason to refuse an install.
        flags = [flag for flag in module.extra_compile_args if flag != "-Werror"]
        # A fused multiply-add rounds once where Python rounds twice, which would change digests.
        flags.append("/fp:strict" if "/O2" in flags else "-ffp-contract=off")
        module.extra_compile_args = flags
    return modules


# A fresh build folder, because setuptools would pack whatever an earlier build left in ./build.
with tempfile.TemporaryDirectory(prefix="tickwood-build-") as folder:
    scratch = Path(folder)
    setup(
        ext_modules=extensions(scratch) if should_compile(scratch) else [],
        options={
            "build": {"build_base": str(scratch / "build")},
            "build_ext": {"parallel": os.cpu_count()},
        },
    )
