"""Cutting a run into pieces by how long they take, since a game may take 100 ns or a minute."""

from collections.abc import Iterator
from math import inf

_PIECE_SECONDS = 0.2
_MOST_GROWTH = 64


class Pacer:
    def __init__(self, most: int, seconds: float = _PIECE_SECONDS) -> None:
        self.size = 1
        self._most, self._seconds = most, seconds
        self._quickest = inf

    def pieces(self, numbers: range) -> Iterator[range]:
        while piece := numbers[: self.size]:
            numbers = numbers[len(piece) :]
            yield piece

    def learn(self, games: int, seconds: float) -> None:
        """A piece may take a few times the quickest, or its fixed cost would be most of it."""
        self._quickest = min(self._quickest, seconds)
        allowed = max(self._seconds, 3 * self._quickest)
        fitting = int(games * allowed / max(seconds, 1e-6))
        self.size = max(1, min(fitting, _MOST_GROWTH * games, self._most))
