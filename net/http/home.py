"""GET /: a plain page that says what runs here."""

from __future__ import annotations

from html import escape

from aiohttp import web

from net.http.access import Access
from net.rooms.lobby import Lobby

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Tickwood</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 44rem; margin: 2rem auto; padding: 1rem }}
th, td {{ text-align: left; padding-right: 2rem }}
</style>
<h1>Tickwood</h1>
{body}
</html>
"""
_KEYED = """<p>This server's API needs a key. Players get their seats from the game's backend.</p>
<p><a href="/openapi.json">The API</a></p>"""
_OPEN = """<p>This server runs the pack <b>{pack}</b>. Its levels: {levels}.</p>
<p>To play, run <code>tickwood client {url}</code></p>
<h2>Running matches: {count}</h2>
<table>
<tr><th>Match<th>Level<th>Tick<th>Clients
{rows}
</table>
<p><a href="/v1/matches">Matches</a> &middot; <a href="/v1/levels">Levels</a> &middot;
<a href="/v1/heroes">Heroes</a> &middot; <a href="/metrics">Metrics</a> &middot;
<a href="/openapi.json">The API</a></p>"""


def _overview(lobby: Lobby, url: str) -> str:
    rows = [
        f'<tr><td><a href="/v1/matches/{room.id}">{room.id}</a><td>{escape(room.match.level.id)}'
        f"<td>{room.match.ticks}<td>{len(room.feeds)}"
        for room in lobby.rooms.values()
    ]
    return _OPEN.format(
        pack=escape(lobby.pack.id),
        levels=escape(", ".join(lobby.pack.levels) or "none"),
        url=escape(url),
        count=len(rows),
        rows="\n".join(rows),
    )


def home_page(lobby: Lobby, access: Access, request: web.Request) -> web.Response:
    body = _KEYED if access.api_key else _overview(lobby, access.base_url(request))
    page = _PAGE.format(body=body)
    policy = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
    return web.Response(text=page, content_type="text/html", headers=policy)
