"""Picks the headers that a proxy passes on."""

from __future__ import annotations

from multidict import CIMultiDict, CIMultiDictProxy

_HOP_BY_HOP = ("Connection", "Keep-Alive", "Transfer-Encoding", "Upgrade", "TE", "Trailer")


def forwarded_headers(headers: CIMultiDictProxy[str], *left_out: str) -> CIMultiDict[str]:
    """Copy the headers, without `left_out` and those that concern only one connection."""
    kept = headers.copy()
    for name in (*_HOP_BY_HOP, *left_out):
        kept.popall(name, None)
    return kept
