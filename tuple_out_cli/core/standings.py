"""This counts wins, ties and losses, and says how sure a win rate or a mean is."""

from collections.abc import Sequence
from math import sqrt

import msgspec

from tuple_out_cli.core.match import Outcome, Result

Z_95 = 1.959963984540054
# These are Student's factors for one, two and three degrees of freedom.
_FIRST_T_95 = (12.706205, 4.302653, 3.182446)


class Counts(msgspec.Struct):
    games: int
    wins: int
    ties: int
    losses: int
    win_rate: float | None


class Tally(msgspec.Struct):
    """These are one player's results. Solo games count as games, but toward no rate."""

    games: int = 0
    wins: int = 0
    ties: int = 0
    losses: int = 0
    points: int = 0

    def add(self, result: Result, points: int, games: int = 1) -> None:
        self.games += games
        self.points += points
        if result == "win":
            self.wins += games
        elif result == "loss":
            self.losses += games
        elif result == "tie":
            self.ties += games

    def merge(self, other: "Tally") -> None:
        self.games += other.games
        self.wins += other.wins
        self.ties += other.ties
        self.losses += other.losses
        self.points += other.points

    @property
    def contests(self) -> int:
        return self.wins + self.ties + self.losses

    @property
    def win_rate(self) -> float | None:
        if not self.contests:
            return None
        return self.wins / self.contests

    @property
    def interval(self) -> tuple[float, float] | None:
        if not self.contests:
            return None
        return wilson_interval(self.wins, self.contests)

    @property
    def average(self) -> float | None:
        if not self.games:
            return None
        return self.points / self.games

    def counts(self) -> Counts:
        return Counts(self.games, self.wins, self.ties, self.losses, self.win_rate)


class Standings(msgspec.Struct):
    """These are the results of a run, player by player as they were listed."""

    tallies: list[Tally]
    first_player_wins: int = 0

    @classmethod
    def empty(cls, seat_count: int) -> "Standings":
        return cls([Tally() for _ in range(seat_count)])

    @property
    def games(self) -> int:
        return self.tallies[0].games

    def add(self, outcome: Outcome, starter: int) -> None:
        if outcome.results[0] == "win":
            self.first_player_wins += 1
        # A negative index wraps round, as the order of play does.
        place = starter - len(self.tallies)
        for seat, result in enumerate(outcome.results):
            self.tallies[place + seat].add(result, outcome.scores[seat])

    def merge(self, other: "Standings") -> None:
        self.first_player_wins += other.first_player_wins
        for mine, theirs in zip(self.tallies, other.tallies, strict=True):
            mine.merge(theirs)


class Sample(msgspec.Struct):
    """This keeps enough about some numbers to say how sure their mean is."""

    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    @classmethod
    def of(cls, values: Sequence[float]) -> "Sample":
        return cls(len(values), sum(values), sum(value * value for value in values))

    def add(self, value: float) -> None:
        self.count += 1
        self.total += value
        self.squares += value * value

    def merge(self, other: "Sample") -> None:
        self.count += other.count
        self.total += other.total
        self.squares += other.squares

    @property
    def mean(self) -> float:
        return self.total / self.count

    @property
    def variance_of_mean(self) -> float:
        """Give the square of the mean's standard error. That takes two numbers or more."""
        squared_deviations = max(self.squares - self.total * self.mean, 0)
        return squared_deviations / (self.count - 1) / self.count

    @property
    def reach(self) -> float:
        """Give half the width of Student's 95% interval."""
        return t_95(self.count - 1) * sqrt(self.variance_of_mean)


def rounded(figure: float) -> float:
    """Round to 10 places, so that results do not depend on how the work was batched."""
    return round(figure, 10)


def t_95(freedom: int) -> float:
    """Give Student's factor. From four degrees on, Fisher's series in 1/n is within 0.1%."""
    if freedom <= len(_FIRST_T_95):
        return _FIRST_T_95[freedom - 1]
    return (
        Z_95
        + 2.372272 / freedom
        + 2.822499 / freedom**2
        + 2.555850 / freedom**3
        + 1.589534 / freedom**4
    )


def wilson_interval(wins: float, games: int) -> tuple[float, float]:
    """Give Wilson's 95% interval, with the continuity correction of half a game.

    Without that, it misses one time in six for a player who hardly ever wins, or ever loses.
    """
    return _least_rate(wins, games), 1 - _least_rate(games - wins, games)


def _least_rate(wins: float, games: int) -> float:
    if wins <= 0.5:
        return 0.0
    fewer = wins - 0.5
    reach = Z_95 * sqrt(fewer * (games - fewer) / games + Z_95**2 / 4)
    return (fewer + Z_95**2 / 2 - reach) / (games + Z_95**2)
