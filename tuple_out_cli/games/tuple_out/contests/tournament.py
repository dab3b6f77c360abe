"""A tournament hands deals out to referees, counts what comes back, and withdraws failing bots.

Any number of workers agree. Deals are counted in one order, and a bot that may remember plays all
its games in this process, in that same order.
"""

from array import array
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import partial
from itertools import combinations

import msgspec
import numpy as np

from tuple_out_cli.core.programs.command import USUAL_TIMEOUT
from tuple_out_cli.core.signals import uninterrupted
from tuple_out_cli.core.variant import Variant
from tuple_out_cli.games.tuple_out.coaching.habits import HabitTally
from tuple_out_cli.games.tuple_out.contests.entrants import Field
from tuple_out_cli.games.tuple_out.contests.luck_free import ScoreTally, average_of
from tuple_out_cli.games.tuple_out.contests.memory import may_remember
from tuple_out_cli.games.tuple_out.contests.referee import (
    FEWEST_SILENCES,
    Deal,
    Failure,
    Pair,
    PairGame,
    Referee,
    Task,
    can_take_luck_out,
    too_many_silences,
)
from tuple_out_cli.games.tuple_out.rules import Rules
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats
from tuple_out_cli.records.log import Log
from tuple_out_cli.table.batch import Pacer, jobs_for
from tuple_out_cli.table.run import AnyRun, Deals, Roster, Run
from tuple_out_cli.table.table import Table

USUAL_GAMES = 1000
_WORTH_SHARING = 5000  # From so many games on, workers gain more than they cost.
_LARGEST_ROUND = 100  # A round gives each pairing at most so many deals.
_FEWEST_FAILED_DEALS = 5
_USUALLY = 0.75
_STALLS = 3  # Two bots that get nowhere in their first so many deals are not paired again.


class Pairing:
    """This holds all that two bots have played so far. Scores and results are those of side 0."""

    def __init__(self) -> None:
        self.scores = ScoreTally()  # Each deal adds one score, the average of its two games.
        self.results: Counter[float] = Counter()  # This counts the games with each result.
        self.forfeits = [0, 0]
        self.habits = (HabitTally(), HabitTally())
        self.stalled_games = 0
        self.is_over = False
        self.fingerprints = (array("q"), array("q"))  # Each side has those of the games it started.
        self._deal_results = array("d")
        self._deal_gains = array("d")

    def add(self, deal: Deal) -> None:
        first, second = deal.games
        score = average_of(first.score, second.score)
        self.scores.add(score)
        self._deal_results.append(score.result)
        self._deal_gains.append(score.gain)
        for starter, game in enumerate(deal.games):
            self.fingerprints[starter].append(game.fingerprint)
            self.results[game.score.result] += 1
            for side in (0, 1):
                self.habits[side].add_game(game.sides[side].slips)
            if game.is_stalled:
                self.stalled_games += 1
            if game.failure and game.failure.is_forfeit:
                self.forfeits[game.failure.side] += 1

    @property
    def deals(self) -> int:
        return self.scores.count

    @property
    def gets_nowhere(self) -> bool:
        return self.deals >= _STALLS and self.stalled_games == 2 * self.deals

    def deviations(self) -> Floats:
        """Say how far each deal's score is from the mean of them all."""
        if self.scores.is_luck_free:
            return np.array(self._deal_gains, np.float64) - self.scores.gains.mean
        return np.array(self._deal_results, np.float64) - self.scores.results.mean


class Conduct(msgspec.Struct):
    """This holds one entrant's failures, against all comers."""

    games: int = 0
    forfeits: int = 0
    silences: int = 0
    # Every pairing has the same deals, so one odd deal is counted once however many rivals it hits.
    failed_deals: set[int] = set()
    first_failure: str | None = None
    again: str | None = None  # This command plays the game of the first failure again.
    withdrawn: str | None = None  # This says why the entrant was withdrawn, if it was.
    is_out_of_time: bool = False

    @property
    def plays_on(self) -> bool:
        return not (self.withdrawn or self.is_out_of_time)

    def add_failure(self, failure: Failure, number: int, bot_timeout: float | None) -> None:
        """Count a failure in the deal of this number, and withdraw the entrant if it is time."""
        if failure.is_forfeit:
            self.forfeits += 1
        if failure.trouble == "silence":
            self.silences += 1
        self.failed_deals.add(number)
        bad_deals = 0
        if self.forfeits > _USUALLY * self.games:
            bad_deals = len(self.failed_deals)
        is_usually_silent = bad_deals >= FEWEST_SILENCES and self.silences >= FEWEST_SILENCES
        if failure.trouble == "start":
            self.withdrawn = "it cannot start"
        elif failure.trouble == "promise":
            self.withdrawn = "it breaks the promise of LOOKS_AT"
        elif is_usually_silent or too_many_silences(self.silences, bot_timeout):
            self.withdrawn = "it keeps running out of time"
        elif bad_deals >= _FEWEST_FAILED_DEALS:
            self.withdrawn = "it keeps failing"


class Contest:
    """This is a tournament in progress. After Ctrl-C, it still holds the finished deals."""

    def __init__(self, run: AnyRun, field: Field, until_decided: bool) -> None:
        self.run = run
        self.field = field
        self.until_decided = until_decided
        self.pairings: dict[Pair, Pairing] = {}
        for pair in combinations(range(len(run.roster.bench)), 2):
            if field.yardstick is None or field.yardstick in pair:
                self.pairings[pair] = Pairing()
        self.conduct = [Conduct() for _ in run.roster.bench]
        self.is_luck_free = can_take_luck_out(run.rules)
        self.remembers = [may_remember(player) for player in run.roster.bench]

    def standing_pairings(self) -> dict[Pair, Pairing]:
        """Leave out the pairings of a bot that plays no more, or those who met it would gain."""
        return {pair: pairing for pair, pairing in self.pairings.items() if self._stands(pair)}

    @property
    def share_done(self) -> float:
        pairings = self.standing_pairings().values()
        if not pairings:
            return 1.0
        deals = len(self.run.deals.numbers)
        done = 0
        for pairing in pairings:
            done += deals if pairing.is_over else pairing.deals
        return done / (deals * len(pairings))

    def play(self, table: Table, log: Log | None, changed: Callable[[], None]) -> None:
        """Play every deal that is wanted, and call `changed` whenever some have been counted."""
        keep_lines = log is not None
        games = 2 * len(self.run.deals.numbers) * len(self.pairings)
        jobs = jobs_for(self.run, games >= _WORTH_SHARING)
        referee = Referee(keep_lines, self.field.yardstick, table)
        if jobs == 1 or all(map(self._has_memory, self.pairings)):
            pieces = self._play_here(referee)
        else:
            pieces = self._play_in_workers(referee, keep_lines, jobs)
        with closing(pieces):
            for deals in pieces:
                with uninterrupted():  # The games that are counted must be the games on record.
                    lines = []
                    for deal in deals:
                        if deal.games and self._is_wanted(deal.pair):
                            self._count(deal)
                            lines += [game.line for game in deal.games if game.line]
                        for place in deal.out_of_time:
                            self.conduct[place].is_out_of_time = True
                    if log and lines:
                        log.append(lines)
                changed()

    def _play_here(self, referee: Referee) -> Generator[list[Deal], None, None]:
        pacer = Pacer(_LARGEST_ROUND)
        # Tasks may be large from the start, because the referee hands deals on by the clock.
        pacer.size = _LARGEST_ROUND
        for task in self._tasks(pacer):
            yield from self._while_wanted(referee, task)

    def _while_wanted(self, referee: Referee, task: Task) -> Iterator[list[Deal]]:
        for piece in referee(task):
            yield piece
            if not self._is_wanted(task.pair):
                return

    def _play_in_workers(
        self, referee: Referee, keep_lines: bool, jobs: int
    ) -> Generator[list[Deal], None, None]:
        from tuple_out_cli.table.workers import pooled

        pacer = Pacer(_LARGEST_ROUND)

        def learn(task: Task, seconds: float) -> None:
            if not task.remembers:
                pacer.learn(len(task.numbers), seconds)

        start = partial(_start_worker, keep_lines, self.field.yardstick)
        with closing(pooled(self.run, start, self._tasks(pacer), jobs, learn)) as pieces:
            for piece in pieces:
                if not isinstance(piece, Task):
                    yield piece
                elif self._is_wanted(piece.pair):
                    yield from self._while_wanted(referee, piece)

    def _tasks(self, pacer: Pacer) -> Iterator[Task]:
        """Give tasks in rounds that start small, so that a bad bot is found out cheaply."""
        numbers = self.run.deals.numbers
        done = 0
        while done < len(numbers) and any(map(self._is_wanted, self.pairings)):
            size = min(max(done, 1), _LARGEST_ROUND)
            deals = numbers[done : done + size]
            done += len(deals)
            for pair in self.pairings:
                remembers = self._has_memory(pair)
                pieces = [deals] if remembers else pacer.pieces(deals)
                for piece in pieces:
                    if self._is_wanted(pair):
                        yield Task(pair, piece, remembers)

    def _has_memory(self, pair: Pair) -> bool:
        return any(self.remembers[place] for place in pair)

    def _stands(self, pair: Pair) -> bool:
        return all(self.conduct[place].plays_on for place in pair)

    def _is_wanted(self, pair: Pair) -> bool:
        return self._stands(pair) and not self.pairings[pair].is_over

    def _count(self, deal: Deal) -> None:
        pairing = self.pairings[deal.pair]
        pairing.add(deal)
        for starter, game in enumerate(deal.games):
            self._count_conduct(deal, starter, game)
        is_decided = self.until_decided and pairing.scores.is_decided(any_time=True)
        pairing.is_over = is_decided or pairing.gets_nowhere

    def _count_conduct(self, deal: Deal, starter: int, game: PairGame) -> None:
        failure = game.failure
        for side, place in enumerate(deal.pair):
            # A game that the rival forfeited says nothing of how this entrant behaves.
            rival_forfeited = failure and failure.is_forfeit and failure.side != side
            if not rival_forfeited:
                self.conduct[place].games += 1
        if failure is None:
            return
        conduct = self.conduct[deal.pair[failure.side]]
        if conduct.first_failure is None:
            conduct.first_failure = failure.message
            conduct.again = self._command_for(deal, starter)
        conduct.add_failure(failure, deal.number, self.run.roster.bot_timeout)

    def _command_for(self, deal: Deal, starter: int) -> str | None:
        """Give the command that plays one game of a deal again, if there can be one."""
        roster = self.run.roster
        players = [roster.bench[deal.pair[starter]], roster.bench[deal.pair[1 - starter]]]
        if any(player in roster.functions for player in players):
            return None  # No command can name a function.
        if any(self.field.as_handed_in(player.agent) != player.agent for player in players):
            return None  # An unpacked file will be gone.
        return self.run.with_players(players).command_for(deal.number)


def _start_worker(
    keep_lines: bool, yardstick: int | None, table: Table
) -> Callable[[Task], Iterator[list[Deal] | Task]]:
    """Give a referee that hands back, in its turn, any task with a bot that may remember."""
    referee = Referee(keep_lines, yardstick, table)
    return lambda task: iter([task]) if task.remembers else referee(task)


def contest_run(
    variant: Variant[Rules], field: Field, deals: Deals, bot_timeout: float | None, jobs: int | None
) -> Run[Rules]:
    """Make a tournament's run. Each deal is played from both seats, so half of them are enough."""
    if bot_timeout is None and any(player.runs_code for player in field.players):
        bot_timeout = USUAL_TIMEOUT
    roster = Roster(
        field.players[:2],
        rotate=False,
        bench=field.players,
        functions=field.functions,
        bot_timeout=bot_timeout,
        folders={
            player: file.parent
            for player, file in field.files.items()
            if player.name in field.hand_ins
        },
    )
    half = deals.numbers[: (len(deals.numbers) + 1) // 2]
    return Run(variant, roster, Deals(deals.seed, half), jobs)
