"""An endless game is noticed here, long before all the games beside it have reached the limit."""

from collections.abc import Callable

import numpy as np

from tuple_out_cli.core.chance import GAMMA, WORDS
from tuple_out_cli.core.match import MAX_MOVES, EndlessGameError
from tuple_out_cli.games.tuple_out.simulator.vector_dice import Words
from tuple_out_cli.games.tuple_out.solver.turn_graph import Ints

# After this many passes, and each time that they grow fourfold, one game is tried on the engine.
_FIRST_TRIAL = 1000
# A counter rises by GAMMA with each roll, so multiplying its rise by this gives the rolls.
_GAMMA_INVERSE = np.uint64(pow(GAMMA, -1, WORDS))


class EndlessNumberError(EndlessGameError):
    """The game of this number is endless. One before it may be too."""

    def __init__(self, number: int) -> None:
        super().__init__()
        self.number = number


class EndlessWatch:
    """This has the engine play one long game through now and then, which takes a second at most.

    A pass is one roll in each of the games that are rolling. `keys` are the counters that the
    games start with, and `ends` says whether the engine finishes the game of some number.
    """

    def __init__(self, games: range, keys: Words, ends: Callable[[int], bool]) -> None:
        self._games = games
        self._keys = keys
        self._ends = ends
        # No game's next roll has a higher number than this.
        self._passes = 1
        self._next_trial = _FIRST_TRIAL

    def is_due(self) -> bool:
        """Count a pass, and say whether `check` must be called before it."""
        self._passes += 1
        return self._passes >= min(self._next_trial, MAX_MOVES)

    def check(self, counters: Words, rows: Ints) -> None:
        """Raise an error if one of the games that are still going can never end."""
        if self._passes >= self._next_trial:
            self._next_trial *= 4
            number = self._games[rows[0]]
            if not self._ends(number):
                raise EndlessNumberError(number)
        rolls = (counters - self._keys[rows]) * _GAMMA_INVERSE
        too_long = rows[rolls > MAX_MOVES]
        if len(too_long):
            raise EndlessNumberError(self._games[too_long[0]])
