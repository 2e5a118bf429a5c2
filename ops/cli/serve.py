"""`tickwood serve`"""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ops.cli.errors import UserError, load_content

if TYPE_CHECKING:
    from sim import Pack


def _announce(url: str) -> None:
    if sys.stdout.isatty():
        print(f"Tickwood is serving {url}\nJoin it with: tickwood client {url}", flush=True)
    else:
        # JSON like the log, for whoever collects both streams as one.
        print(json.dumps({"event": "serving", "url": url}), flush=True)


def _load(pack: str) -> tuple["Pack", str]:
    """With its hash. Its documents are let go."""
    from content.bundle import bundle_of

    loaded = load_content(pack)
    return loaded.pack, bundle_of(loaded).hash


def serve(
    host: Annotated[
        str | None, typer.Option(help="The address to listen on. [default: 127.0.0.1]")
    ] = None,
    port: Annotated[
        int | None, typer.Option(help="The port; 0 takes a free one. [default: 7777]")
    ] = None,
    pack: Annotated[
        str | None, typer.Option(help="A pack's folder, file or bundle. [default: arena]")
    ] = None,
    data_dir: Annotated[
        Path | None,
        typer.Option(
            help="Where matches and replays are kept. [default: ~/.local/state/tickwood/PORT]"
        ),
    ] = None,
    drain_seconds: Annotated[
        float | None,
        typer.Option(help="How long matches get to finish after SIGTERM. [default: 0]"),
    ] = None,
    demo: Annotated[bool | None, typer.Option(help="Keep a match of bots going.")] = None,
    watch: Annotated[
        bool | None, typer.Option(help="Give new matches the pack anew when its files change.")
    ] = None,
) -> None:
    """Serve matches over HTTP and websockets.

    Each option is also a variable: TICKWOOD_HOST, TICKWOOD_PORT, TICKWOOD_PACK, and so on.
    """
    from ops.logs import configure_logs
    from ops.server import StartError, run_server
    from ops.settings import SettingsError, read_settings

    try:
        settings = read_settings(
            host=host,
            port=port,
            pack=pack,
            data_dir=data_dir,
            drain_seconds=drain_seconds,
            demo=demo,
            watch=watch,
        )
        configure_logs(settings.log_level)
        served, served_hash = _load(settings.pack)
        run_server(served, settings, _announce, served_hash)
    except (SettingsError, StartError) as error:
        raise UserError(str(error)) from None
