"""Checking an address that an operator or a backend gives. No message repeats it."""

from __future__ import annotations

import re
from urllib.parse import SplitResult, urlsplit


def url_parts(url: str, schemes: tuple[str, ...]) -> SplitResult:
    try:
        parts = urlsplit(url)
        is_whole = parts.scheme in schemes and parts.hostname and parts.port != 0
        if is_whole and re.fullmatch("[!-~]+", url):
            return parts
    except ValueError:
        pass
    raise ValueError("it must be an ASCII address such as https://game.example:8443/path")


def server_url(url: str) -> str:
    """As http or https, with no slash at its end."""
    parts = url_parts(url, ("http", "https", "ws", "wss"))
    if parts.username is not None or parts.query or parts.fragment:
        raise ValueError("it must have no user, query or fragment")
    return f"{parts.scheme.replace('ws', 'http')}://{parts.netloc}{parts.path.rstrip('/')}"
