"""Joins the browser tools to a server. Import it lazily: it loads both."""

from editor.about import add_about
from editor.pages import add_pages
from ops.server import Server


def add_tools(server: Server) -> None:
    """What `tickwood serve` has: the arena view and the debugger."""
    add_pages(server.app)
    add_about(server.app, server.lobby)
