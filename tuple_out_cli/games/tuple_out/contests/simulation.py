"""A simulation is a run between bots that is only counted.

The simulator plays it wherever it can. Where users' own bots play, their moves are also judged.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from math import sqrt
from typing import TYPE_CHECKING

import msgspec
from msgspec import UNSET, UnsetType

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.players import Player
from tuple_out_cli.core.programs.program import CannotStartError
from tuple_out_cli.core.standings import Z_95
from tuple_out_cli.core.text import quote
from tuple_out_cli.games.tuple_out.contests.luck_free import (
    Interval,
    ScoreTally,
    as_share,
    interval_around,
    result_of,
    without_luck,
)
from tuple_out_cli.games.tuple_out.flow import starting_on
from tuple_out_cli.games.tuple_out.own_bots import BotFailedError, OwnBot
from tuple_out_cli.games.tuple_out.solver.limits import turn_is_solvable
from tuple_out_cli.records.record import read_header
from tuple_out_cli.table.batch import (
    Batch,
    EngineRunner,
    GameFailedError,
    Group,
    Pacer,
    PlayerSummary,
    Runner,
    Summary,
)
from tuple_out_cli.table.table import Table

if TYPE_CHECKING:
    from tuple_out_cli.games.tuple_out.coaching.habits import Habit, HabitTally, Judge
    from tuple_out_cli.games.tuple_out.simulator.vector_games import Simulator

USUAL_GAMES = 10_000
_BLOCK_GAMES = 2**17  # With two seats, arrays of half this many still fit the processor's cache.
_BLOCK_SECONDS = 1.0  # Each block pays for every seat's slowest game, so few blocks are best.
_AUDIT_SECONDS = 4.0  # Unless asked to, an audit waits no longer for the game to be solved.
_JUDGED_GAMES = 2000  # Where the simulator plays, mistakes come from so many games.
_FEW_GAMES = 200  # These are over sooner than an own bot can be asked about every roll.


class SimulatorRunner:
    """This plays a run in blocks of many games at once."""

    largest_task = 8 * _BLOCK_GAMES
    speed_up = 200

    def __init__(self, first_simulated: int = 0) -> None:
        self._first_simulated = first_simulated  # The engine plays earlier games, for the records.

    def start(self, table: Table) -> Callable[[range], Iterator[Group]]:
        from tuple_out_cli.games.tuple_out.simulator.endless import EndlessNumberError

        simulator = cache(partial(simulator_for, table))
        pacer = Pacer(_BLOCK_GAMES, _BLOCK_SECONDS)

        def play(numbers: range) -> Iterator[Group]:
            recorded = numbers[: max(0, self._first_simulated - numbers.start)]
            if recorded:
                yield from EngineRunner(keep_lines=True).start(table)(recorded)
            for block in pacer.pieces(numbers[len(recorded) :]):
                start = time.monotonic()
                try:
                    standings = simulator().standings(block)
                except EndlessNumberError as error:
                    raise GameFailedError(str(error), error.number) from error
                except BotFailedError as error:
                    if isinstance(error.fault, CannotStartError):
                        raise
                    # Only the engine can say which game first comes to that view, if any does.
                    rest = range(block.start, numbers.stop)
                    for group in EngineRunner(keep_lines=False).start(table)(rest):
                        yield Group([], group.standings)
                    return
                if len(block) == pacer.size:
                    pacer.learn(len(block), time.monotonic() - start)
                yield Group([], standings)

        return play


def simulator_for(table: Table) -> "Simulator":
    from tuple_out_cli.games.tuple_out.simulator.vector_games import Simulator

    run = table.run
    return Simulator(run.rules, list(table.bots.values()), run.deals.seed, run.roster)


def require_bots(players: Sequence[Player]) -> None:
    for player in players:
        if player.is_person:
            raise UsageError(
                f"{quote(player.name)} is a person, and only bots can sit here. "
                f"Write {quote(player.name + '=bot:greedy')} for a bot of that name."
            )


def quickest_runner(batch: Batch) -> Runner:
    """Give the simulator if it says that it can play these bots and rules, or else the engine."""
    run = batch.run
    engine = EngineRunner(keep_lines=batch.needs_lines)
    bots = batch.table.bots.values()
    own_bots = [bot for bot in bots if isinstance(bot, OwnBot)]
    if own_bots and len(run.deals.numbers) <= _FEW_GAMES:
        return engine
    if not all(bot.looks_only_at_turn() for bot in own_bots):
        return engine
    from tuple_out_cli.games.tuple_out.simulator.vector_games import can_simulate

    if not can_simulate(run.rules, bots):
        return engine
    if batch.needs_lines:
        return SimulatorRunner(run.deals.numbers.start + _JUDGED_GAMES)
    return SimulatorRunner()


# Judging users' own bots


class AuditedPlayer(PlayerSummary):
    """These keys are added to the summary of a bot whose moves were judged."""

    mistakes: "list[Habit] | UnsetType" = UNSET
    score: float | UnsetType = UNSET
    score_interval: Interval | UnsetType = UNSET
    gives_away: float | UnsetType = UNSET
    judged_games: int | UnsetType = UNSET  # This is set if only the first games were judged.


class AuditedBatch(Batch):
    """This judges own bots: in a duel that is quick to solve or, if asked, wherever it can."""

    def __init__(self, table: Table, however_slow: bool = False) -> None:
        super().__init__(table)
        self.audit_is_too_slow = False
        self.why_no_audit: str | None = None  # This is set only if an audit was asked for.
        self._judge: Judge | None = None
        self._judged = 0
        self._habits: dict[str, HabitTally] = {}
        self._scores = ScoreTally()  # In a duel, these are the first listed player's scores.
        if however_slow:
            self.why_no_audit = self._set_up_audit(however_slow)
        elif len(self.run.players) == 2:
            self._set_up_audit(however_slow)

    def _set_up_audit(self, however_slow: bool) -> str | None:
        """Get ready to judge the games, or say why they cannot be judged."""
        run = self.run
        if not run.roster.has_own_bots:
            return "only your own bots are judged here, though a tournament judges any"
        if len(run.players) == 1:
            return "a bot that plays alone has no chance to win, and so none to give away"
        if not turn_is_solvable(run.rules):
            return "the solver declines these rules"
        from tuple_out_cli.games.tuple_out.coaching.advisor import advisor_for
        from tuple_out_cli.games.tuple_out.coaching.habits import HabitTally, Judge

        start = starting_on([run.roster.largest_head_start])
        advisor = advisor_for(run.rules, len(run.players), start)
        if not (however_slow or advisor.valuation.is_quick(_AUDIT_SECONDS)):
            self.audit_is_too_slow = True
            return "solving this game would take a while"
        if not advisor.valuation.exact:
            return f"perfect play is not known, since {advisor.valuation.why_inexact}"
        self.needs_lines = True
        self._judge = Judge(advisor, len(run.players))
        self._habits = {player.name: HabitTally() for player in run.players if player.runs_code}
        return None

    def study(self, lines: Sequence[bytes]) -> None:
        if self._judge is None or not lines:
            return
        run = self.run
        for line, seats in zip(lines, self._judge.judge_records(lines, run.rules), strict=True):
            number = run.deals.numbers[self._judged]
            self._judged += 1
            for player, judged in zip(run.roster.order_of_play(number), seats, strict=True):
                if player.name in self._habits:
                    self._habits[player.name].add_game(judged.slips)
            if len(seats) == 2:  # Only in a duel is all that one gives away the other's gain.
                seat = run.roster.starter(number)  # This is also the first player's seat.
                result = result_of(seat, [entry.result for entry in read_header(line).players])
                par = self._judge.par(run.roster.starts(number))[seat]
                self._scores.add(without_luck(result, par, seats[seat], seats[1 - seat]))

    def summary(self) -> Summary:
        summary = super().summary()
        summary.players = [
            self._audited(player, place) for place, player in enumerate(summary.players)
        ]
        if self._score_is_surer():
            summary.better, summary.verdict = self._verdict_by_score()
        return summary

    def _score_is_surer(self) -> bool:
        """Say whether the verdict should go by the score. Enough wins tell more than a sample."""
        if not (self._scores.count and self._scores.is_luck_free):
            return False
        games = self.standings.games
        return self._judged == games or self._scores.reach() < Z_95 * 0.5 / sqrt(games)

    def _audited(self, plain: PlayerSummary, place: int) -> AuditedPlayer:
        player = AuditedPlayer(*msgspec.structs.astuple(plain))
        habits = self._habits.get(player.name)
        if habits is None:
            return player
        player.mistakes = habits.costliest()
        if self._judged < self.standings.games:
            player.judged_games = self._judged
        if self._scores.count:
            score = self._scores.mean
            if place == 1:
                score = 1 - score
            player.score = as_share(score)
            player.score_interval = interval_around(score, self._scores.reach())
        if habits.games:
            player.gives_away = habits.cost_per_game
        return player

    def _verdict_by_score(self) -> tuple[str | None, str]:
        run = self.run
        score = self._scores.mean
        leader, chaser = run.players
        if score < 0.5:
            chaser, leader = run.players
            score = 1 - score
        doubt = self._scores.reach()
        if run.roster.rotate:
            # An odd number of games gives one player an extra start, which is no skill.
            doubt += 0.5 / self._judged
        margin = f"with the luck taken out, it scores {as_share(score):.1%}"
        if self._judged < self.standings.games:
            margin += f" in the first {self._judged:,} games"
        return self.verdict(leader.name, [chaser.name], score - 0.5 > doubt, margin)
