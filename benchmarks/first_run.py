"""Times the first `make run` of fresh clones, until each serves.

python benchmarks/first_run.py HEAD HEAD~20    # git revisions, each compared with the last
"""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def first_run_s(revision: str) -> float:
    with tempfile.TemporaryDirectory(prefix="tickwood-first-run-") as folder:
        clone = Path(folder, "clone")
        commit = subprocess.check_output(["git", "rev-parse", revision], cwd=ROOT, text=True)
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, clone], check=True)
        subprocess.run(["git", "checkout", "--quiet", commit.strip()], cwd=clone, check=True)
        began = time.monotonic()
        with subprocess.Popen(
            ["make", "run", f"ARGS=--port 0 --data-dir {folder}/data"],
            cwd=clone,
            env={name: text for name, text in os.environ.items() if name != "PYTHONPATH"},
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        ) as make:
            assert make.stdout is not None
            for line in make.stdout:
                if line.startswith("{") and json.loads(line)["event"] == "serving":
                    os.killpg(make.pid, signal.SIGKILL)
                    return time.monotonic() - began
        sys.exit(f"`make run` of {revision} has ended without serving")


if __name__ == "__main__":
    seconds = {revision: first_run_s(revision) for revision in sys.argv[1:] or ["HEAD"]}
    base = [*seconds.values()][-1]
    for revision, each in seconds.items():
        print(f"{revision}: {each:.0f} s, {each / base:.2f} times the last")
