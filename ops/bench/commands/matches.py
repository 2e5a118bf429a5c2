"""`tickwood bench service`, `simulate` and `scaling`: what a whole match costs."""

from __future__ import annotations

import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from ops.bench.commands.common import (
    AsJson,
    print_heading,
    print_json,
    progress_steps,
    run_benchmark,
)
from ops.console.errors import UserError

if TYPE_CHECKING:
    from ops.bench import simulation, units
    from ops.bench.service import run as service_bench
    from ops.bench.service import scaling as scaling_bench

_Seconds = Annotated[int, typer.Option(min=1, max=120, help="How long each server is measured.")]
_Clients = Annotated[int, typer.Option(min=1, max=10, help="Players in each match.")]
_FromMinute = Annotated[
    float, typer.Option(min=0, max=7, help="Bots first play each match for this, up to twice.")
]


def measure_service(
    rooms: int = 10,
    clients: int = 10,
    seconds: int = 30,
    rounds: int = 1,
    from_minute: float = 7,
    send_rate: int = 30,
) -> service_bench.Result:
    from ops.bench.service import colyseus
    from ops.bench.service.child_process import BenchError
    from ops.bench.service.midgame import MidgameMatches
    from ops.bench.service.run import run, seconds_needed
    from ops.bench.service.sample import Load

    try:
        with progress_steps("Colyseus, installed if need be", None):
            peer = colyseus.install()
    except BenchError as error:
        raise UserError(str(error)) from None
    if peer is None:
        print("warning: Colyseus is left out, since it needs Node.js and npm", file=sys.stderr)
    load = Load(rooms, clients, seconds, send_rate)
    with progress_steps(
        "served matches", seconds_needed(load, rounds, peer is not None)
    ) as on_second:
        return run_benchmark(run(MidgameMatches(from_minute), peer, load, rounds, on_second))


def service(
    rooms: Annotated[int, typer.Option(min=1, max=100, help="On each server.")] = 10,
    clients: _Clients = 10,
    seconds: _Seconds = 30,
    rounds: Annotated[int, typer.Option(min=1, max=20, help="Turns for each server.")] = 1,
    from_minute: _FromMinute = 7,
    send_rate: Annotated[int, typer.Option(min=5, max=30, help="Each server's, a second.")] = 30,
    as_json: AsJson = False,
) -> None:
    """Serve whole matches, beside Colyseus doing state sync alone, and a server that only sends."""
    from ops.bench.service.colyseus import version
    from ops.console.terminal import print_table

    result = measure_service(rooms, clients, seconds, rounds, from_minute, send_rate)
    if as_json:
        print_json(colyseus_version=version(), **asdict(result))
        return
    print_heading(f"and its peers, each with {rooms} rooms of {clients} clients, in CPU time.")
    sides = {
        "Tickwood, whole matches": result.tickwood,
        f"Colyseus {version()}, sync alone": result.colyseus,
        "The floor, sends alone": result.floor,
    }
    print_table(
        ["Server", "µs a room-tick", "Each round", "KB/s a client"],
        [
            [
                name,
                f"{side.us_per_room_tick:,.0f}",
                ", ".join(f"{each.us_per_room_tick:,.0f}" for each in side.rounds),
                f"{side.bytes_per_client_per_s / 1e3:.1f}",
            ]
            for name, side in sides.items()
            if side is not None
        ],
    )
    print(
        f"\nTickwood's matches had {result.mean_units:.0f} units on average, and each client "
        f"{result.orders_per_client_per_s:.1f} orders a second confirmed."
    )
    if result.cpu_ratio is not None:
        print(
            f"It took {result.cpu_ratio:.2f} times Colyseus' CPU, "
            f"and {result.bytes_ratio:.2f} times its bytes."
        )


def measure_simulation(matches: int = 3, ticks: int | None = None) -> simulation.Result:
    from content import load_pack
    from ops.bench.simulation import run

    with progress_steps("bot matches", matches) as on_match:
        return run(load_pack(), matches, ticks, on_match)


def simulate(
    matches: Annotated[int, typer.Option(min=1, max=1000, help="Seeds, from 0.")] = 3,
    ticks: Annotated[int | None, typer.Option(min=1, help="[default: to the end]")] = None,
    as_json: AsJson = False,
) -> None:
    """Play whole bot matches on one core, beside real time."""
    result = measure_simulation(matches, ticks)
    if as_json:
        print_json(**asdict(result))
        return
    print_heading(
        f"plays {result.times_real_time:,.0f} times real time ({min(result.by_seed):,.0f} to "
        f"{max(result.by_seed):,.0f}), with {result.mean_units:.0f} living units on average."
    )


def measure_scaling(
    lanes: int = 6, matches: int = 4, clients: int = 10, seconds: int = 30, from_minute: float = 7
) -> tuple[units.Result, scaling_bench.Result]:
    from ops.bench import units
    from ops.bench.service.midgame import MidgameMatches
    from ops.bench.service.sample import WARM_UP_S, Load
    from ops.bench.service.scaling import run

    with progress_steps("ten times the units", units.step_count(seconds)) as on_second:
        by_units = units.run(lanes, seconds, on_second)
    with progress_steps("ten times the matches", 2 * (WARM_UP_S + seconds)) as on_second:
        load = Load(matches, clients, seconds)
        return by_units, run_benchmark(run(MidgameMatches(from_minute), load, on_second))


def scaling(
    lanes: Annotated[int, typer.Option(min=1, max=20, help="In the smaller battle.")] = 6,
    matches: Annotated[int, typer.Option(min=1, max=20, help="On the smaller server.")] = 4,
    clients: _Clients = 10,
    seconds: _Seconds = 30,
    from_minute: _FromMinute = 7,
    as_json: AsJson = False,
) -> None:
    """Run ten times the units, and serve ten times the matches: their CPU, and a match's memory."""
    from ops.console.terminal import print_table

    by_units, by_matches = measure_scaling(lanes, matches, clients, seconds, from_minute)
    if as_json:
        print_json(units=asdict(by_units), matches=asdict(by_matches))
        return
    print_heading("in CPU time.")
    paces = {"Flat out": by_units.flat_out, "In real time": by_units.in_real_time}
    rows = [
        [pace, f"{case.mean_units:,.0f}", f"{case.us_per_tick:,.0f}"]
        for pace, comparison in paces.items()
        for case in comparison.cases
    ]
    print_table(["Pace", "Units", "µs a tick"], rows)
    rows = [
        [str(case.matches), f"{case.us_per_room_tick:,.0f}", f"{case.resident_bytes / 1e6:.1f}"]
        for case in by_matches.cases
    ]
    print_table(["Matches", "µs a room-tick", "Resident MB"], rows, text_columns=0)
    print(
        f"\nTen times the units take {by_units.flat_out.cpu_growth:.1f} times the CPU flat out, "
        f"and {by_units.in_real_time.cpu_growth:.1f} times in real time.\n"
        f"Ten times the matches take {by_matches.cpu_growth:.1f} times. "
        f"A match takes {by_matches.bytes_per_match / 1e6:.2f} MB."
    )
