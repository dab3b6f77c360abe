"""This is the one way in which the luck is taken out of a result between two players.

A player's chance to win begins at par and ends at the result. In between, it changes with every
roll and with every mistake. The changes from rolls average nothing, so they can be left out: a game
then counts as par, less what the player gave away, plus what the rival gave away. That has the same
mean as the result, and usually far less spread.
"""

from collections.abc import Sequence
from math import hypot, log, sqrt
from typing import TYPE_CHECKING, NamedTuple

from tuple_out_cli.core.match import Result
from tuple_out_cli.core.standings import Sample, rounded, t_95

if TYPE_CHECKING:
    from tuple_out_cli.games.tuple_out.coaching.habits import JudgedSeat

Interval = tuple[float, float]

# A rare mistake that throws a whole deal away may be missing from a sample altogether. An interval
# leaves room for so many, since a sample that should have had more has none only 1 time in 50.
_UNSEEN = 3.9
# A few results may all be alike by chance, so they are taken to have at least this variance.
_LEAST_VARIANCE = 0.03
# Plain results must be so many times steadier to be used. To switch on a small difference would
# favour the samples with few errors.
_CLEARLY = 4
_FEWEST_LOOKS = 15
_TUNING = 1 / 25  # This makes the bound that holds at any time tightest at about 200 deals.
_DOUBT = 0.05


class Score(NamedTuple):
    """This is one player's score in a game. With the luck taken out, it is `par + gain`."""

    result: float  # A win is 1, a tie is a half, and a loss is 0.
    par: float  # Perfect players would have this chance from the same start.
    gain: float


def result_of(seat: int, results: Sequence[Result]) -> float:
    """Give a seat's share of the win."""
    if results[seat] == "loss":
        return 0.0
    return 1.0 / sum(result != "loss" for result in results)


def without_luck(result: float, par: float, own: "JudgedSeat", rival: "JudgedSeat") -> Score:
    """Score a game by what its two players gave away."""
    return Score(result, par, rival.given_away - own.given_away)


def with_luck(result: float, par: float = 0.0) -> Score:
    """Score a game that cannot be judged, which counts as its result either way."""
    return Score(result, par, result - par)


def broken_off(score: Score, chance: float) -> Score:
    """Count a game that was stopped at this chance. Its leap from there to a result is no luck."""
    return Score(score.result, score.par, score.gain + (score.result - chance))


def average_of(first: Score, second: Score) -> Score:
    """Join the two games of a deal, which share their dice and so count as one value."""
    return Score(
        (first.result + second.result) / 2,
        (first.par + second.par) / 2,
        (first.gain + second.gain) / 2,
    )


class ScoreTally:
    """This gathers a player's scores against one rival, with luck and without it.

    Its figures come from whichever of the two is steadier.
    """

    def __init__(self) -> None:
        self.results = Sample()
        self.gains = Sample()
        self._par_total = 0.0  # Par is known beforehand, so it adds nothing to the spread.

    def add(self, score: Score) -> None:
        self.results.add(score.result)
        self.gains.add(score.gain)
        self._par_total += score.par

    @property
    def count(self) -> int:
        return self.results.count

    @property
    def is_luck_free(self) -> bool:
        """Say whether luck is left out. It is not where bots throw the game back and forth."""
        if self.count < 2:
            return True
        results_variance = max(self.results.variance_of_mean, _LEAST_VARIANCE / self.count)
        return self.gains.variance_of_mean <= _CLEARLY * results_variance

    @property
    def mean(self) -> float:
        if self.is_luck_free:
            return self._par_total / self.count + self.gains.mean
        return self.results.mean

    def reach(self, any_time: bool = False) -> float:
        """Give half the width of the mean's 95% interval."""
        if self.count < 2:
            return 1.0
        sample = self.gains if self.is_luck_free else self.results
        return reach_of(self.mean, sample.variance_of_mean, self.count, any_time)

    def is_decided(self, any_time: bool) -> bool:
        """Say whether the score is clearly above or below a half."""
        return abs(as_share(self.mean) - 0.5) > self.reach(any_time)


def reach_of(score: float, variance_of_mean: float, count: int, any_time: bool) -> float:
    """Give half the width of a 95% interval.

    With `any_time`, the interval holds however often it is looked at. That is Robbins's normal
    mixture bound, with the sample's own variance.
    """
    fewest = _FEWEST_LOOKS if any_time else 2
    if count < fewest:
        return 1.0
    factor = t_95(count - 1)
    if any_time:
        weight = 1 + count * _TUNING
        factor = sqrt(weight / (weight - 1) * log(weight / _DOUBT**2))
    furthest = 0.5 + abs(as_share(score) - 0.5)  # One deal can be so far from the score.
    return hypot(factor * sqrt(variance_of_mean), _UNSEEN * furthest / count)


def as_share(score: float) -> float:
    """Keep a score from 0 to 1, since in a few games errors can add up to more than a win."""
    return rounded(min(max(score, 0.0), 1.0))


def interval_around(mean: float, reach: float) -> Interval:
    if reach >= 1:
        return (0.0, 1.0)
    return (as_share(mean - reach), as_share(mean + reach))
