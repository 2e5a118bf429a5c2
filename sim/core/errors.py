"""What can go wrong inside a match."""


class ContentFault(Exception):
    """Content asked for the impossible, such as a division by zero. It fails one node."""


class LimitError(Exception):
    """Content ran past a named cap. It ends the match."""


class SnapshotError(ValueError):
    """A snapshot cannot be restored."""
