"""Writes snapshots of the present format: `PYTHONPATH=. python tests/samples/record_snapshots.py`.

Of many moments in bot matches, it keeps the few that between them hold every stored name.
It replaces the present format's sample, which is allowed only until that format is released.
"""

import gzip
import re
import shutil
import sys
from pathlib import Path

import msgpack

from content.bundles.bundle import bundle_of
from content.loading.loader import load
from sim import Command, Match
from sim.core.snapshot import SNAPSHOT_FORMAT

HERE = Path(__file__).parent
LAST_RELEASED_FORMAT = 2
# Each with its number of ticks, and how many lie between two snapshots.
LEVELS = {"fair": (30, 5), "detour": (2, 1), "crypt": (9000, 20), "rift": (9000, 45)}
ORDERS = {("fair", 2): [Command("cast", 1, slot="r", target=2, approach=True)]}


def names_in(snapshot):
    """Its classes, and the names that nodes and effects give their slots."""
    document = msgpack.unpackb(snapshot)
    named = repr([row[2] for row in document["objects"]])
    return {name for name, _ in document["classes"]} | set(re.findall(r"#\w+", named))


def moments(pack):
    for level, (ticks, every) in LEVELS.items():
        match = Match(pack, level, seed=1, bots=True)
        while match.ticks < ticks and not match.ended:
            if match.ticks % every == 0:
                yield f"{level}-{match.ticks}", match.snapshot()
            match.step(ORDERS.get((level, match.ticks), ()))


if __name__ == "__main__":
    if SNAPSHOT_FORMAT <= LAST_RELEASED_FORMAT:
        sys.exit(f"Format {SNAPSHOT_FORMAT} is released, so its sample must stay as it is.")
    loaded = load(HERE / "record_snapshots.yaml")
    sample = HERE / f"snapshot_format_{SNAPSHOT_FORMAT}"
    shutil.rmtree(sample, ignore_errors=True)
    sample.mkdir()
    (sample / "pack.bundle").write_bytes(bundle_of(loaded).data)
    found = [(names_in(data), name, data) for name, data in moments(loaded.pack)]
    missing = set().union(*(names for names, _, _ in found))
    while missing:
        names, name, data = max(found, key=lambda each: len(each[0] & missing))
        (sample / f"{name}.snapshot.gz").write_bytes(gzip.compress(data, mtime=0))
        missing -= names
