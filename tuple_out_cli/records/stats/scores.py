"""This gives a player's best and average score, which never mix games of two kinds.

In one kind the highest score wins, and in the other the lowest. The second kind counts only for a
player who has none of the first, so one game of golf does not turn somebody's best score round.
"""

import msgspec

from tuple_out_cli.core.standings import Tally
from tuple_out_cli.records.block_summary import best_of


class Scores(msgspec.Struct):
    """These are left empty over several games, whose scores are neither compared nor added."""

    best: int | None = None
    average: float | None = None
    lowest_wins: bool | None = None  # This says which kind of game the two figures are of.
    games_left_out: int = 0  # So many games were of the other kind.

    @property
    def rank(self) -> tuple[bool, bool, int]:
        """Give what to sort by, to have each kind's best scores first."""
        best = self.best or 0
        return self.best is None, bool(self.lowest_wins), best if self.lowest_wins else -best


class ScoreKeeper:
    """This gathers one player's scores. Its keys say whether the lowest score wins."""

    def __init__(self) -> None:
        self._tallies = {False: Tally(), True: Tally()}
        self._bests: dict[bool, int | None] = {False: None, True: None}

    def add(self, lowest_wins: bool, tally: Tally, best: int | None) -> None:
        self._tallies[lowest_wins].merge(tally)
        self._bests[lowest_wins] = best_of([self._bests[lowest_wins], best], lowest_wins)

    def scores(self) -> Scores:
        for lowest_wins in (False, True):
            tally = self._tallies[lowest_wins]
            if tally.games:
                left_out = self._tallies[not lowest_wins].games
                return Scores(self._bests[lowest_wins], tally.average, lowest_wins, left_out)
        return Scores()
