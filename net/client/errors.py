"""How the client fails."""

from __future__ import annotations


class ClientError(Exception):
    """`code` is the server's own code or reason, or one of the client's: see docs/client.md."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
