"""This plays and records a run without people, on one core or several, and sums it up."""

import os
import sys
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from math import inf, sqrt
from typing import NamedTuple, Protocol

import msgspec

from tuple_out_cli.core.errors import ShortageError, TupleOutError
from tuple_out_cli.core.progress import long_task
from tuple_out_cli.core.results import Published
from tuple_out_cli.core.signals import uninterrupted
from tuple_out_cli.core.standings import Z_95, Counts, Standings
from tuple_out_cli.core.text import listed
from tuple_out_cli.records.log import Log
from tuple_out_cli.records.record import new_id
from tuple_out_cli.table.run import AnyRun
from tuple_out_cli.table.table import Table

# A group shares one fsync. These keep that cheap, the output lively and the memory flat.
_GROUP_SECONDS = 0.2
_GROUP_GAMES = 2000
_PIECE_SECONDS = 0.2
_MOST_GROWTH = 64
_MOST_WORKERS = 61 if sys.platform == "win32" else 256  # Windows cannot wait on more.


class Group(NamedTuple):
    """Some consecutive games that are finished: their records, if kept, and their results."""

    lines: list[bytes]
    standings: Standings


class GameFailedError(TupleOutError):
    """One game of a run went wrong. All the games before it have been handed on."""

    def __init__(self, cause: str, number: int, tip: str = "") -> None:
        super().__init__(cause, number, tip=tip)
        self.cause = cause
        self.number = number

    def __str__(self) -> str:
        return self.cause


class Runner(Protocol):
    """A way to play a run's games."""

    largest_task: int  # A worker is given at most so many games at once.
    speed_up: int  # It is about so many times faster than the engine.

    def start(self, table: Table) -> Callable[[range], Iterator[Group]]:
        """Get ready, and give the function that plays the games of given numbers."""


class EngineRunner:
    """This plays move by move, which serves every game and every bot."""

    largest_task = _GROUP_GAMES
    speed_up = 1

    def __init__(self, keep_lines: bool) -> None:
        self._keep_lines = keep_lines

    def start(self, table: Table) -> Callable[[range], Iterator[Group]]:
        return partial(self._play, table)

    def _play(self, table: Table, numbers: range) -> Iterator[Group]:
        """Give finished games in order. After a failure or Ctrl-C, they come before the error."""
        roster = table.run.roster
        has_own_bots = roster.has_own_bots
        lines: list[bytes] = []
        standings = Standings.empty(len(roster.players))
        due = time.monotonic() + _GROUP_SECONDS
        for number in numbers:
            try:
                match = table.play(number)
                if self._keep_lines or has_own_bots:
                    lines.append(table.record(new_id(), number, match))
                standings.add(match.outcome(), roster.starter(number))
                if has_own_bots:
                    table.tell(lines[-1])
            except (KeyboardInterrupt, ShortageError):
                yield Group(lines[: standings.games], standings)
                raise
            except TupleOutError as error:
                yield Group(lines, standings)
                raise GameFailedError(str(error), number, error.tip) from error
            if len(lines) == _GROUP_GAMES or time.monotonic() > due:
                yield Group(lines, standings)
                lines = []
                standings = Standings.empty(len(roster.players))
                due = time.monotonic() + _GROUP_SECONDS
        yield Group(lines, standings)


def jobs_for(run: AnyRun, is_worth_sharing: bool) -> int:
    """Say how many processes should play a run."""
    if run.jobs:
        return min(run.jobs, _MOST_WORKERS)
    if not is_worth_sharing:
        return 1
    cores = os.cpu_count() or 1
    if sys.platform == "linux":  # A scheduler such as Slurm may grant only some of the cores.
        cores = len(os.sched_getaffinity(0))
    return min(cores, _MOST_WORKERS)


class Pacer:
    """This cuts a run into pieces, and learns what size takes about the wanted time to play."""

    def __init__(self, most: int, seconds: float = _PIECE_SECONDS) -> None:
        self.size = 1
        self._most = most
        self._seconds = seconds
        self._quickest = inf

    def pieces(self, numbers: range) -> Iterator[range]:
        while numbers:
            piece = numbers[: self.size]
            numbers = numbers[len(piece) :]
            yield piece

    def learn(self, games: int, seconds: float) -> None:
        # A piece may take a few times the quickest, or its fixed cost would be most of it.
        self._quickest = min(self._quickest, seconds)
        allowed = max(self._seconds, 3 * self._quickest)
        fitting = int(games * allowed / max(seconds, 1e-6))
        self.size = max(1, min(fitting, _MOST_GROWTH * games, self._most))


def _groups(table: Table, runner: Runner) -> Generator[Group, None, None]:
    """Give the run's games in order. By default a long run of built-in bots uses every core."""
    run = table.run
    numbers = run.deals.numbers
    is_long = len(numbers) >= run.game.worth_sharing * runner.speed_up
    jobs = min(jobs_for(run, is_long and not run.roster.has_own_bots), len(numbers))
    # Each game's script starts where the last one's stopped, so scripted games cannot be shared.
    if jobs == 1 or run.deals.script is not None:
        yield from runner.start(table)(numbers)
        return
    from tuple_out_cli.table.workers import pooled

    pacer = Pacer(runner.largest_task)

    def learn(task: range, seconds: float) -> None:
        pacer.learn(len(task), seconds)

    yield from pooled(run, runner.start, pacer.pieces(numbers), jobs, learn)


class PlayerSummary(Published):
    inlined = ("counts",)

    name: str
    counts: Counts
    interval: tuple[float, float] | None
    average: float | None


class Summary(msgspec.Struct):
    games: int
    seed: int
    first_player_win_rate: float | None
    players: list[PlayerSummary]
    verdict: str | None
    exact: bool
    better: str | None


class Batch:
    """A run's results so far. After Ctrl-C or a failure, it holds the games that were finished."""

    needs_lines = False  # Whether `study` reads the games' records.

    def __init__(self, table: Table) -> None:
        self.table = table
        self.run = table.run
        self.standings = Standings.empty(len(self.run.players))

    def play(
        self,
        runner: Runner,
        log: Log | None = None,
        hand_on: Callable[[Sequence[bytes]], None] | None = None,
    ) -> None:
        """Play every game. Each group is recorded, and only then handed on."""
        with closing(_groups(self.table, runner)) as groups, long_task("Playing") as report:
            for group in groups:
                with uninterrupted():  # The count that is reported must be the count on record.
                    if log and group.lines:
                        log.append(group.lines)
                    self.standings.merge(group.standings)
                if hand_on:
                    hand_on(group.lines)
                self.study(group.lines)
                report(self.standings.games / len(self.run.deals.numbers))

    def study(self, lines: Sequence[bytes]) -> None:
        """Look at the next games' records. A game that can judge its bots' moves does so here."""

    def summary(self) -> Summary:
        """Give each player's results, and say who is better."""
        standings = self.standings
        players = [
            PlayerSummary(player.name, tally.counts(), tally.interval, tally.average)
            for player, tally in zip(self.run.players, standings.tallies, strict=True)
        ]
        summary = Summary(
            games=standings.games,
            seed=self.run.deals.seed,
            first_player_win_rate=None,
            players=players,
            verdict=None,
            exact=not self.table.caveats,
            better=None,
        )
        contests = standings.tallies[0].contests
        if contests:
            summary.first_player_win_rate = standings.first_player_wins / contests
        if len(players) > 1:
            summary.better, summary.verdict = self._verdict_by_wins(players)
        return summary

    def _verdict_by_wins(self, players: list[PlayerSummary]) -> tuple[str | None, str]:
        """Make a sign test on the wins of the two players who won most."""
        leader, *others = sorted(players, key=lambda player: -player.counts.wins)
        most = leader.counts.wins
        next_most = others[0].counts.wins
        chasers = [player.name for player in others if player.counts.wins == next_most]
        # The 1 is the continuity correction, which keeps a handful of games from deciding.
        is_clear = most - next_most - 1 > Z_95 * sqrt(most + next_most)
        margin = f"{most:,} wins to {next_most:,} is more than luck"
        return self.verdict(leader.name, chasers, is_clear, margin)

    def verdict(
        self, leader: str, chasers: list[str], is_clear: bool, margin: str
    ) -> tuple[str | None, str]:
        """Give the name of the better player, if that is clear, and a sentence that says so."""
        if not is_clear:
            return None, f"Too close to call between {listed([leader, *chasers])}."
        chaser = listed(chasers)
        # Among three or more, moving the start on leaves each player behind the same neighbour.
        if not self.run.roster.rotate or len(self.run.players) > 2:
            return leader, f"{leader} does better than {chaser} in this seating order: {margin}."
        return leader, f"{leader} is better than {chaser}: {margin}."
