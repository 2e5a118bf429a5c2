"""The match's own random numbers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from sim.core.state import State

if TYPE_CHECKING:
    from sim.match import Match

# L'Ecuyer's MRG32k3a. Its products stay below 2**53, so compiled code needs no big integers.
_MODULUS_1: Final = 4294967087
_MODULUS_2: Final = 4294944443
_SEED_MULTIPLIER: Final = 6364136223846793005
_SEED_INCREMENT: Final = 1442695040888963407


class Rng(State):
    def __init__(self, match: Match) -> None:
        self.match = match
        self._words = [1, 1, 1, 1, 1, 1]

    def seed(self, seed: int) -> None:
        for index in range(6):
            seed = (seed * _SEED_MULTIPLIER + _SEED_INCREMENT) % (1 << 64)
            seed ^= seed >> 29
            self._words[index] = (seed >> 16) % (_MODULUS_2 - 1) + 1

    def random(self) -> float:
        """Uniform in [0, 1)."""
        words = self._words
        first = (1403580 * words[1] - 810728 * words[0]) % _MODULUS_1
        second = (527612 * words[5] - 1370589 * words[3]) % _MODULUS_2
        words[0], words[1], words[2] = words[1], words[2], first
        words[3], words[4], words[5] = words[4], words[5], second
        return float((first - second) % _MODULUS_1) / float(_MODULUS_1)

    def position(self) -> int:
        """Changes with every draw."""
        return self._words[2]

    def below(self, count: int) -> int:
        return int(self.random() * count)
