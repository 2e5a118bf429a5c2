"""How a command refuses a user's mistake."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sim import Pack


class UserError(Exception):
    """A mistake that the user can mend. The command prints its message and exits with 1."""


def load_or_exit(pack: str) -> Pack:
    """The pack at a path, or a shipped one by name. Its problems end the command."""
    from content import ContentError, load_pack

    try:
        return load_pack(pack)
    except ContentError as error:
        raise UserError(str(error)) from None


@contextmanager
def friendly_exit() -> Iterator[None]:
    """End without a traceback on a user's mistake, on Ctrl-C, and when a pipe's reader has left."""
    try:
        try:
            yield
        finally:
            # Left to the interpreter's exit, a failed flush would be reported as a crash.
            sys.stdout.flush()
    except UserError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
