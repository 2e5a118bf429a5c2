"""`tickwood bench capacity`: how many matches a core holds, and the longest stall meanwhile."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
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
    from ops.bench.service.capacity import Result

_SHORT_TRIALS_IN_A_LONG = 30

Beside = Annotated[
    Path | None,
    typer.Option(
        exists=True,
        dir_okay=False,
        resolve_path=True,
        help="The `tickwood` command of another installation, to compare the capacity with.",
    ),
]


def measure_capacity(
    program: Path | None = None,
    start: int | None = None,
    most: int = 500,
    clients: int = 10,
    seconds: int = 30,
    from_minute: float = 1,
) -> Result:
    from ops.bench.service.capacity import run
    from ops.bench.service.trial import Plan

    plan = Plan(clients, seconds * _SHORT_TRIALS_IN_A_LONG, from_minute * 60, program)
    with progress_steps(f"the capacity of {program or 'this build'}", None) as on_second:
        return run_benchmark(run(plan, most, seconds, on_second, start))


def ratios(mine: Result, other: Result | None) -> dict[str, float | None]:
    """Divide this build's capacity and longest stall by the other's, where both held a match."""
    if other is None or not other.longest_stall_ms or mine.longest_stall_ms is None:
        return {"capacity_ratio": None, "stall_ratio": None}
    return {
        "capacity_ratio": mine.matches / other.matches,
        "stall_ratio": mine.longest_stall_ms / other.longest_stall_ms,
    }


def _print_trials(result: Result) -> None:
    from ops.console.terminal import print_table

    rows = [
        [
            *(str(trial.matches), f"{trial.seconds:.0f}", f"{trial.late_share:.2%}"),
            *(f"{trial.core_share:.0%}", f"{trial.us_per_tick:.0f}"),
            *(f"{trial.longest_stall_ms:.0f}", str(trial.matches_ended), f"{trial.mean_units:.0f}"),
        ]
        for trial in result.trials
    ]
    headings = ["Matches", "Seconds", "Late", "Of a core", "µs a tick", "Stall, ms"]
    headings += ["Ended", "Units"]
    print_table(headings, rows, text_columns=0)


def capacity(
    most: Annotated[int, typer.Option(min=1, max=1000, help="The most matches to try.")] = 500,
    clients: Annotated[int, typer.Option(min=0, max=10, help="A match; bots fill the rest.")] = 10,
    seconds: Annotated[
        int, typer.Option(min=1, max=120, help="Of a short trial. A long one takes 30 times this.")
    ] = 30,
    from_minute: Annotated[
        float, typer.Option(min=0, max=7, help="The server fills for this long before a trial.")
    ] = 1,
    matches: Annotated[
        int | None, typer.Option(min=1, max=1000, help="Skip the short trials, and start here.")
    ] = None,
    beside: Beside = None,
    beside_matches: Annotated[
        int | None, typer.Option(min=1, max=1000, help="As --matches, for the other installation.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find how many matches a core holds for 15 minutes, with 99% of ticks under 10 ms late."""
    if max(matches or 0, beside_matches or 0) > most:
        raise UserError(f"the trials cannot start above --most, which is {most}")
    options = (most, clients, seconds, from_minute)
    mine = measure_capacity(None, matches, *options)
    other = measure_capacity(beside, beside_matches, *options) if beside else None
    compared = ratios(mine, other)
    if as_json:
        print_json(**asdict(mine), beside=other and asdict(other), **compared)
        return
    print_heading(f"holds {mine.matches} matches of {clients} players.")
    _print_trials(mine)
    if other is not None:
        print(f"\n{beside} holds {other.matches}.")
        _print_trials(other)
    if compared["capacity_ratio"] is not None:
        print(
            f"\nThis build holds {compared['capacity_ratio']:.2f} times as many, "
            f"and its longest stall is {compared['stall_ratio']:.2f} times as long."
        )
