"""Refusing a request."""

from __future__ import annotations


class RefusedError(Exception):
    """`code` is stable, for programs. The message is for people. `details` go with them."""

    def __init__(self, status: int, code: str, message: str, **details: str) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.details = details
