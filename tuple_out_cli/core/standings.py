"""Wins, ties and losses, and how sure a win rate is."""

from math import sqrt

import msgspec

from tuple_out_cli.core.match import Outcome, Result

Z_95 = 1.959963984540054


class Counts(msgspec.Struct):
    games: int
    wins: int
    ties: int
    losses: int
    win_rate: float | None


class Tally(msgspec.Struct):
    """One player's results. Solo games count as games, but toward no rate."""

    games: int = 0
    wins: int = 0
    ties: int = 0
    losses: int = 0
    points: int = 0

    def add(self, result: Result, score: int) -> None:
        self.games += 1
        self.points += score
        if result == "win":
            self.wins += 1
        elif result == "loss":
            self.losses += 1
        elif result == "tie":
            self.ties += 1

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
        return self.wins / self.contests if self.contests else None

    @property
    def interval(self) -> tuple[float, float] | None:
        return wilson_interval(self.wins, self.contests) if self.contests else None

    @property
    def average(self) -> float | None:
        return self.points / self.games if self.games else None

    def counts(self) -> Counts:
        return Counts(self.games, self.wins, self.ties, self.losses, self.win_rate)


class Standings(msgspec.Struct):
    """The results of a run, player by player as they were listed."""

    tallies: list[Tally]
    first_player_wins: int = 0

    @classmethod
    def empty(cls, players: int) -> "Standings":
        return cls([Tally() for _ in range(players)])

    @property
    def games(self) -> int:
        return self.tallies[0].games

    def add(self, outcome: Outcome, starter: int) -> None:
        self.first_player_wins += outcome.results[0] == "win"
        # A negative index wraps round, as the order of play does.
        place = starter - len(self.tallies)
        for seat, result in enumerate(outcome.results):
            self.tallies[place + seat].add(result, outcome.scores[seat])

    def merge(self, other: "Standings") -> None:
        self.first_player_wins += other.first_player_wins
        for mine, theirs in zip(self.tallies, other.tallies, strict=True):
            mine.merge(theirs)


def wilson_interval(wins: int, games: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays sensible for one game or a clean sweep."""
    middle = (wins + Z_95**2 / 2) / (games + Z_95**2)
    reach = Z_95 * sqrt(wins * (games - wins) / games + Z_95**2 / 4) / (games + Z_95**2)
    return (middle - reach if wins else 0.0, middle + reach if wins < games else 1.0)
