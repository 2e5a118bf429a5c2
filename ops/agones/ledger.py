"""What the `rooms` counter should be: the matches here, and the allocations that await theirs."""

from __future__ import annotations

from collections import deque
from collections.abc import Set

# A backend can be here with its match before the sidecar has heard of the allocation.
ALLOCATION_LAG_S = 2.0
_MAX_UNCLAIMED = 4096


class Ledger:
    """Allocations have no names, so any rise that we did not make is taken for one.

    No decrement is ever queued or repeated: each is worked out from a fresh reading. One that was
    lost looks like a rise, and so runs out like an unused allocation. A fall that we did not make
    is made good. Whatever went wrong, the count is right one timeout after the last fault.
    """

    def __init__(self, timeout_s: float) -> None:
        self._timeout_s = timeout_s
        self._known: int | None = None  # the count, as last read or changed
        self._allocations: deque[float] = deque()  # when each runs out, oldest first
        # New matches whose allocation has not shown yet, and until when it may.
        self._unclaimed: deque[tuple[str, float]] = deque(maxlen=_MAX_UNCLAIMED)

    def match_made(self, id: str, now: float) -> None:
        """By a request, which should have an allocation. A transfer has none."""
        self._unclaimed.append((id, now + ALLOCATION_LAG_S))

    def read(self, count: int, matches: Set[str], now: float) -> int:
        """Take a reading. Gives the number of allocations that have just run out."""
        if self._known is None:
            # What a restart has recovered was counted by the process before.
            self._known = min(count, self._counted(matches))
        self._allocations.extend([now + self._timeout_s] * (count - self._known))
        self._known = count
        while self._allocations and self._unclaimed:
            self._allocations.popleft()
            self._unclaimed.popleft()
        while self._unclaimed and self._unclaimed[0][1] <= now:
            self._unclaimed.popleft()
        unused = 0
        while self._allocations and self._allocations[0] <= now:
            self._allocations.popleft()
            unused += 1
        return unused

    def due(self, matches: Set[str]) -> int:
        return self._counted(matches) + len(self._allocations)

    def changed_to(self, count: int) -> None:
        """By us: for certain, or by a request that got no answer."""
        self._known = count

    def _counted(self, matches: Set[str]) -> int:
        return len(matches - {id for id, _ in self._unclaimed})
