"""`tickwood bench` alone: the headline figures, from the other benchmarks at their defaults."""

from __future__ import annotations

import sys
from dataclasses import asdict
from typing import Any

import typer

from ops.bench.commands import capacity, components, matches
from ops.bench.commands.common import AsJson, print_json
from ops.console.errors import UserError

_SEND_RATE = 10


def overview(
    context: typer.Context, beside: capacity.Beside = None, as_json: AsJson = False
) -> None:
    """Run a benchmark beside its peer. Without a command, run the main ones, for an hour."""
    if context.invoked_subcommand is not None:
        if as_json:
            raise UserError(f"--json goes last, as in `bench {context.invoked_subcommand} --json`")
        if beside is not None:
            raise UserError("--beside goes last, as in `bench capacity --beside PATH`")
        return
    from ops.console.terminal import print_table
    from ops.console.version import build_name

    try:
        trees = components.measure_trees()
    except UserError as error:
        trees = None
        print(f"warning: the trees are left out, since {error}", file=sys.stderr)
    service = matches.measure_service()
    throttled = matches.measure_service(send_rate=_SEND_RATE)
    simulated = matches.measure_simulation()
    by_units, by_matches = matches.measure_scaling()
    held = capacity.measure_capacity()
    other = capacity.measure_capacity(beside) if beside else None
    compared = capacity.ratios(held, other)
    if as_json:
        results: dict[str, Any] = {"service": service, "simulate": simulated, "trees": trees}
        results |= {"units": by_units, "matches": by_matches, "capacity": held}
        results |= {"send_rate": throttled, "beside": other}
        print_json(**{name: part and asdict(part) for name, part in results.items()}, **compared)
        return
    figures = {
        "CPU a room-tick, times Colyseus'": (service.cpu_ratio, 2),
        "Bytes a client, times Colyseus'": (service.bytes_ratio, 2),
        f"Sending {_SEND_RATE} times a second, times Colyseus' CPU": (throttled.cpu_ratio, 2),
        "A bot match, times real time": (simulated.times_real_time, 0),
        **{
            f"Trees with {case.changed_share:.0%} changed, times py_trees' speed": (case.speedup, 0)
            for case in ([] if trees is None else trees.cases)
        },
        "Ten times the units flat out, times the CPU": (by_units.flat_out.cpu_growth, 1),
        "Ten times the units in real time, times the CPU": (by_units.in_real_time.cpu_growth, 1),
        "Ten times the matches, times the CPU": (by_matches.cpu_growth, 1),
        "MB a running match": (by_matches.bytes_per_match / 1e6, 2),
        "Matches on time on one core": (held.matches, 0),
        "The longest stall meanwhile, in ms": (held.longest_stall_ms, 0),
        "Those matches, times --beside's": (compared["capacity_ratio"], 2),
        "That stall, times --beside's": (compared["stall_ratio"], 2),
    }
    print(f"Tickwood ({build_name()}), in CPU time.")
    rows = [
        [name, "not run" if value is None else f"{value:,.{decimals}f}"]
        for name, (value, decimals) in figures.items()
    ]
    print_table(["Measure", "Figure"], rows)
