"""Serves the built pages, or says what to install if this build has none."""

from __future__ import annotations

from pathlib import Path

from aiohttp import web

BUILT = Path(__file__).with_name("static")

# Styles may be inline because the canvas places its nodes with them. A seat's socket may be on
# another port or host: a worker's, or that of a server to which the match has moved.
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "connect-src 'self' http: https: ws: wss:; frame-ancestors 'self'; base-uri 'none'"
)
_HEADERS = {"Content-Security-Policy": _POLICY, "Cache-Control": "no-cache"}
_UNBUILT = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Tickwood</title>
<body style="font: 16px/1.5 system-ui, sans-serif; max-width: 40rem; margin: 3rem auto">
<h1>Tickwood is running, without its pages</h1>
<p>The arena view, the debugger and the editor are built when Tickwood is installed, and this
install could not build them. Install Node.js 20.19 or later with npm, and install Tickwood again.
In a checkout, <code>make pages</code> builds them.</p>
<p>All else works: try <code>tickwood client</code> with this address, or see
<a href="openapi.json">the API</a> and <a href="metrics">the metrics</a>.</p>
</html>
"""


def add_pages(app: web.Application, folder: Path = BUILT) -> None:
    index = folder / "index.html"

    async def home(request: web.Request) -> web.StreamResponse:
        if index.exists():
            return web.FileResponse(index, headers=_HEADERS)
        return web.Response(text=_UNBUILT, content_type="text/html", headers=_HEADERS)

    app.router.add_get("/", home)
    if (folder / "assets").is_dir():
        app.router.add_static("/assets", folder / "assets")
