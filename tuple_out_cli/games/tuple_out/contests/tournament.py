"""A tournament in progress. Deals are counted in one order, so any number of workers agree."""

from array import array
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import partial
from itertools import combinations

from tuple_out_cli.core.programs.command import USUAL_TIMEOUT
from tuple_out_cli.core.signals import uninterrupted
from tuple_out_cli.core.standings import Sample
from tuple_out_cli.core.variant import Variant
from tuple_out_cli.games.tuple_out.coaching.habits import HabitAudit
from tuple_out_cli.games.tuple_out.contests.entrants import Field
from tuple_out_cli.games.tuple_out.contests.luck_free import as_share, is_steadier, reach_of_sample
from tuple_out_cli.games.tuple_out.contests.referee import (
    FEWEST_SILENCES,
    Deal,
    Failure,
    Referee,
    Task,
    is_luck_free,
    too_many_silences,
)
from tuple_out_cli.games.tuple_out.rules import Rules
from tuple_out_cli.records.log import Log
from tuple_out_cli.table.jobs import Pacer, jobs_for
from tuple_out_cli.table.run import AnyRun, Deals, Roster, Run
from tuple_out_cli.table.table import Table

USUAL_GAMES = 1000
_WORTH_SHARING = 5000  # games
_LARGEST_ROUND = 100  # deals for each pairing
_FEWEST_FAILED_DEALS = 5
_USUALLY = 0.75
_STALLS = 3  # deals, after which two bots that get nowhere are not paired again


class Pairing:
    def __init__(self) -> None:
        # For the first of the pair, each deal's two games averaged: as results, and without luck.
        self._values = (array("d"), array("d"))
        self._samples = (Sample(), Sample())
        self.results: Counter[float] = Counter()
        self.forfeits = [0, 0]
        self.audits = (HabitAudit(), HabitAudit())
        self.stalled = 0  # games
        self.is_over = False

    def add(self, deal: Deal) -> None:
        first, second = deal.games
        means = ((first.result + second.result) / 2, (first.value + second.value) / 2)
        for values, sample, mean in zip(self._values, self._samples, means, strict=True):
            values.append(mean)
            sample.add(mean)

    @property
    def is_luck_free(self) -> bool:
        return is_steadier(*self._samples[::-1])

    @property
    def values(self) -> "array[float]":
        return self._values[self.is_luck_free]

    @property
    def sample(self) -> Sample:
        return self._samples[self.is_luck_free]


class Conduct:
    """One entrant's failures, against all comers."""

    def __init__(self) -> None:
        self.games = self.forfeits = self.silences = 0
        self.failed_deals: set[int] = set()  # every pairing has the same deals, and one may be odd
        self.first_failure: str | None = None
        self.again: str | None = None
        self.withdrawn: str | None = None  # why


class Contest:
    """After Ctrl-C, it still holds the deals that were finished."""

    def __init__(self, run: AnyRun, yardstick: int | None, until_decided: bool) -> None:
        self.run, self.yardstick, self.until_decided = run, yardstick, until_decided
        pairs = combinations(range(len(run.roster.bench)), 2)
        self.pairings = {
            pair: Pairing() for pair in pairs if yardstick is None or yardstick in pair
        }
        self.conduct = [Conduct() for _ in run.roster.bench]
        self.is_luck_free = is_luck_free(run.rules)

    def standing_pairings(self) -> dict[tuple[int, int], Pairing]:
        """A withdrawn bot's games count for nobody, or those who met it first would gain."""
        return {pair: each for pair, each in self.pairings.items() if self._stands(pair)}

    def _stands(self, pair: tuple[int, int]) -> bool:
        return not (self.conduct[pair[0]].withdrawn or self.conduct[pair[1]].withdrawn)

    @property
    def share_done(self) -> float:
        deals, pairings = len(self.run.deals.numbers), self.standing_pairings().values()
        done = sum(deals if each.is_over else each.sample.count for each in pairings)
        return done / (deals * len(pairings)) if pairings else 1.0

    def play(self, table: Table, log: Log | None, changed: Callable[[], None]) -> None:
        pacer, start = Pacer(_LARGEST_ROUND), partial(Referee, log is not None)
        jobs = jobs_for(
            self.run, 2 * len(self.run.deals.numbers) * len(self.pairings) >= _WORTH_SHARING
        )
        pieces: Generator[list[Deal], None, None]
        if jobs == 1:
            referee = start(table)
            pacer.size = _LARGEST_ROUND  # the referee hands its deals on by the clock
            pieces = (
                piece
                for task in self._tasks(pacer)
                for piece in self._while_wanted(task, referee(task))
            )
        else:
            from tuple_out_cli.table.workers import pooled

            pieces = pooled(
                self.run,
                start,
                self._tasks(pacer),
                jobs,
                lambda task, seconds: pacer.learn(len(task.numbers), seconds),
            )
        with closing(pieces):
            for deals in pieces:
                with uninterrupted():
                    lines = [
                        game.line
                        for deal in deals
                        if self._count(deal)
                        for game in deal.games
                        if game.line
                    ]
                    if log and lines:
                        log.append(lines)
                changed()

    def _is_wanted(self, pair: tuple[int, int]) -> bool:
        return self._stands(pair) and not self.pairings[pair].is_over

    def _while_wanted(self, task: Task, pieces: Iterator[list[Deal]]) -> Iterator[list[Deal]]:
        for piece in pieces:
            yield piece
            if not self._is_wanted(task.pair):
                return

    def _tasks(self, pacer: Pacer) -> Iterator[Task]:
        """Rounds start small, so that a bad bot is found out cheaply and standings come soon."""
        numbers, done = self.run.deals.numbers, 0
        while done < len(numbers) and any(map(self._is_wanted, self.pairings)):
            deals = numbers[done : done + min(max(done, 1), _LARGEST_ROUND)]
            done += len(deals)
            for pair in self.pairings:
                for piece in pacer.pieces(deals):
                    if self._is_wanted(pair):
                        yield Task(pair, piece)

    def _count(self, deal: Deal) -> bool:
        """Says whether it was still wanted."""
        if not self._is_wanted(deal.pair):
            return False
        pairing = self.pairings[deal.pair]
        pairing.add(deal)
        for starter, game in enumerate(deal.games):
            pairing.results[game.result] += 1
            pairing.stalled += game.is_stalled
            for side, place in enumerate(deal.pair):
                pairing.audits[side].add(game.faults[side])
                # A game that the other forfeited says nothing of how this one behaves.
                if not (game.failure and game.is_forfeit and game.failure.side != side):
                    self.conduct[place].games += 1
            if game.failure:
                pairing.forfeits[game.failure.side] += game.is_forfeit
                self._note(deal, starter, game.failure, game.is_forfeit)
        sample = pairing.sample
        is_decided = self.until_decided and abs(as_share(sample.mean) - 0.5) > reach_of_sample(
            sample, True
        )
        pairing.is_over = is_decided or pairing.stalled == 2 * sample.count >= 2 * _STALLS
        return True

    def _note(self, deal: Deal, starter: int, failure: Failure, is_forfeit: bool) -> None:
        conduct = self.conduct[deal.pair[failure.side]]
        if conduct.first_failure is None:
            players = tuple(
                self.run.roster.bench[deal.pair[side]] for side in (starter, 1 - starter)
            )
            conduct.first_failure = failure.message
            # --players can name neither a function nor a path with a comma.
            if not any(each in self.run.roster.functions or "," in each.agent for each in players):
                conduct.again = self.run.with_players(players).command_for(deal.number)
        conduct.forfeits += is_forfeit
        conduct.silences += failure.trouble == "silence"
        conduct.failed_deals.add(deal.number)
        failed = len(conduct.failed_deals) if conduct.forfeits > _USUALLY * conduct.games else 0
        if failure.trouble == "start":
            conduct.withdrawn = "it cannot start"
        elif too_many_silences(conduct.silences, self.run.roster.bot_timeout or 0) or (
            min(failed, conduct.silences) >= FEWEST_SILENCES
        ):
            conduct.withdrawn = "it keeps running out of time"
        elif failed >= _FEWEST_FAILED_DEALS:
            conduct.withdrawn = "it keeps failing"


def contest_run(
    variant: Variant[Rules], field: Field, deals: Deals, bot_timeout: float | None, jobs: int | None
) -> Run[Rules]:
    """Make a tournament's run. Each deal is played from both seats, so half of them are enough."""
    if bot_timeout is None:
        bot_timeout = USUAL_TIMEOUT
    roster = Roster(
        field.players[:2],
        rotate=False,
        bench=field.players,
        functions=field.functions,
        bot_timeout=bot_timeout,
    )
    half = deals.numbers[: (len(deals.numbers) + 1) // 2]
    return Run(variant, roster, Deals(deals.seed, half), jobs)
