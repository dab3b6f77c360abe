"""Noticing an endless game long before thousands of its neighbours have all reached the limit."""

from collections.abc import Callable

import numpy as np

from tuple_out_cli.core.chance import GAMMA, WORDS
from tuple_out_cli.core.match import MAX_MOVES, EndlessGameError
from tuple_out_cli.games.tuple_out.simulator.vector_dice import Words
from tuple_out_cli.games.tuple_out.solver.turn_graph import Ints

_FIRST_SUSPICION = 1000
_PER_STEP = np.uint64(pow(GAMMA, -1, WORDS))


class EndlessNumberError(EndlessGameError):
    """The game of this number is endless. One before it may be too."""

    def __init__(self, number: int) -> None:
        super().__init__()
        self.number = number


class EndlessWatch:
    """Now and then has the engine play one long game through, which takes it a second at most."""

    def __init__(self, games: range, keys: Words, ends: Callable[[int], bool]) -> None:
        self._games, self._keys, self._ends = games, keys, ends
        self._passes = 1  # no game's next roll has a higher number than this
        self._suspicion = _FIRST_SUSPICION

    def is_due(self) -> bool:
        """To be asked once for each pass of rolls."""
        self._passes += 1
        return self._passes >= min(self._suspicion, MAX_MOVES)

    def check(self, counters: Words, places: Ints) -> None:
        """Look at the games that are about to roll with these counters."""
        if self._passes >= self._suspicion:
            self._suspicion *= 4
            if not self._ends(number := self._games[places[0]]):
                raise EndlessNumberError(number)
        too_long = (counters - self._keys[places]) * _PER_STEP > MAX_MOVES
        if too_long.any():
            raise EndlessNumberError(self._games[places[too_long.argmax()]])
