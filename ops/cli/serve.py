"""`tickwood serve`: reads the settings, and runs one process or a front with workers."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ops.console.errors import UserError, load_content

if TYPE_CHECKING:
    from content.bundles.bundle import Bundle
    from ops.settings import Settings
    from sim import Pack


def _announce(url: str, secret_files: dict[str, Path]) -> None:
    from ops.monitoring.logs import announce

    if sys.stdout.isatty():
        lines = [f"Tickwood is serving {url}", f"Watch or play in the arena view: {url}/"]
        for name, path in secret_files.items():
            lines.append(f"Its TICKWOOD_{name.removesuffix('_file').upper()} is in {path}")
        announce("\n".join([*lines, f"Join it with: tickwood client {url}"]))
    else:
        # JSON like the log, for whoever collects both streams as one.
        announce(json.dumps({"event": "serving", "url": url, **secret_files}, default=str))


def load_served(pack: str) -> tuple["Pack", "Bundle"]:
    """Load a pack, with its bundle for the journals. The parsed documents are not kept."""
    from content.bundles.bundle import bundle_of

    loaded = load_content(pack)
    return loaded.pack, bundle_of(loaded)


def _serve_with_workers(pack: "Pack", bundle: "Bundle", settings: "Settings") -> None:
    from editor.pages import add_pages
    from ops.launch.front_process import run_front
    from ops.workers.front import FrontHooks

    run_front(pack, settings, _announce, bundle, FrontHooks(add_pages, "ops.cli.worker_process"))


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
    public_url: Annotated[
        str | None, typer.Option(help="The address by which players reach it, behind a proxy.")
    ] = None,
    tls_cert: Annotated[Path | None, typer.Option(help="Serve TLS with this PEM chain.")] = None,
    tls_key: Annotated[Path | None, typer.Option(help="The certificate's private key.")] = None,
    result_url: Annotated[
        str | None, typer.Option(help="POST each ended match's result there, signed.")
    ] = None,
    workers: Annotated[
        int | None,
        typer.Option(help="Run matches in this many processes, on the next ports. [default: 1]"),
    ] = None,
    send_rate: Annotated[
        int | None,
        typer.Option(help="Send frames this many times a second. [default: on every tick]"),
    ] = None,
    drain_to: Annotated[
        str | None, typer.Option(help="On SIGTERM, hand the running matches to that server.")
    ] = None,
    store: Annotated[
        str | None,
        typer.Option(help="Share matches with a fleet through Valkey or Redis: redis://HOST."),
    ] = None,
    replay_store: Annotated[
        str | None,
        typer.Option(help="Keep ended matches' replays in a bucket too: s3://BUCKET/PREFIX."),
    ] = None,
    agones: Annotated[
        bool | None, typer.Option(help="Run as an Agones game server, beside its sidecar.")
    ] = None,
    demo: Annotated[bool | None, typer.Option(help="Keep a match of bots going.")] = None,
    watch: Annotated[
        bool | None, typer.Option(help="Give new matches the pack anew when its files change.")
    ] = None,
) -> None:
    """Serve matches over HTTP and websockets.

    Each option is also a variable: TICKWOOD_HOST, TICKWOOD_PORT, TICKWOOD_PACK, and so on.
    The API's key is TICKWOOD_API_KEY.
    """
    from ops.cli.browser_tools import add_tools
    from ops.launch.single_process import run_server
    from ops.monitoring.logs import configure_logs
    from ops.recording.folder import FolderError
    from ops.serving.server import StartError
    from ops.settings import SettingsError, read_settings
    from ops.workers.data_layout import merge_worker_folders

    try:
        settings = read_settings(
            host=host,
            port=port,
            pack=pack,
            data_dir=data_dir,
            drain_seconds=drain_seconds,
            public_url=public_url,
            tls_cert=tls_cert,
            tls_key=tls_key,
            result_url=result_url,
            workers=workers,
            send_rate=send_rate,
            drain_to=drain_to,
            store=store,
            replay_store=replay_store,
            agones=agones,
            demo=demo,
            watch=watch,
        )
        configure_logs(settings.log_level)
        served, bundle = load_served(settings.pack)
        if settings.workers > 1:
            _serve_with_workers(served, bundle, settings)
        else:
            merge_worker_folders(settings.data_dir, settings.port)
            run_server(served, settings, _announce, bundle, add_tools)
    except (SettingsError, StartError, FolderError) as error:
        raise UserError(str(error)) from None
