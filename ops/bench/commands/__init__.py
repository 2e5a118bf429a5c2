"""The commands of `tickwood bench`: their options and output. The parent package measures."""

import typer

from ops.bench.commands import (
    bodies,
    capacity,
    components,
    cues,
    debugger,
    endurance,
    matches,
    overview,
    paths,
    store,
    transfer,
    workers,
)

app = typer.Typer()
app.callback(invoke_without_command=True)(overview.overview)
app.command()(matches.service)
app.command()(matches.simulate)
app.command()(matches.scaling)
app.command()(capacity.capacity)
app.command()(components.trees)
app.command()(components.content)
app.command()(components.recording)
app.command()(paths.paths)
app.command()(bodies.bodies)
app.command()(cues.cues)
app.command()(endurance.isolation)
app.command()(endurance.churn)
app.command()(transfer.transfer)
app.command()(store.store)
app.command()(store.takeover)
app.command()(workers.workers)
app.command()(debugger.debugger)
