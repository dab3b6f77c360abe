"""Games that are too large to solve are played on the simulator, by bot:optimal."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tuple_out_cli.core.match import MAX_MOVES
from tuple_out_cli.core.players import HeadStarts, Player
from tuple_out_cli.core.progress import long_task
from tuple_out_cli.core.standings import t_95
from tuple_out_cli.games.tuple_out.bots import Bot, CautiousBot, GreedyBot, OptimalBot
from tuple_out_cli.games.tuple_out.coaching.advisor import Advisor
from tuple_out_cli.games.tuple_out.simulator.endless import EndlessNumberError
from tuple_out_cli.games.tuple_out.simulator.games_in_step import Results
from tuple_out_cli.games.tuple_out.simulator.vector_games import Simulator
from tuple_out_cli.games.tuple_out.solver.cache import cache_key, cached_values
from tuple_out_cli.games.tuple_out.solver.figures import GameFigures
from tuple_out_cli.games.tuple_out.solver.limits import (
    MOST_ROLLS_A_GAME,
    NeverEndingError,
    TooLargeError,
    never_ends,
)
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats
from tuple_out_cli.games.tuple_out.solver.valuation import Valuation
from tuple_out_cli.table.run import Roster

GAMES = 10_000  # So many put each chance within a point.
_FEWEST_GAMES = 40
_TRIAL_GAMES = 10
_WORK_A_SECOND = 150_000_000  # Work is turns, times the seats, times the moves in a turn.
_SECONDS = 60  # Games that would take longer than about this are played fewer times.


class Sample(NamedTuple):
    figures: GameFigures
    games: int
    turns_reach: float  # This is half the width of the 95% interval of the turns in a game.


def simulator_of(bots: Sequence[Bot], starts: Sequence[int] = ()) -> Simulator:
    """Seat bots that play the same games on every run, with the first of them always starting."""
    players = tuple(Player(str(seat)) for seat in range(len(bots)))
    roster = Roster(players, rotate=False, head_starts=HeadStarts(by_seat=tuple(starts)))
    for bot in dict.fromkeys(bots):
        bot.largest_head_start = roster.largest_head_start
        bot.prepare()
    simulator = Simulator(bots[0].rules, bots, 0, roster)
    simulator.is_packed = False  # Packed games do not count their turns.
    return simulator


def sample_games(valuation: Valuation, starts: Sequence[int], seconds: float | None) -> Sample:
    """Play games among bots who follow this valuation, and then each seat among cautious ones."""
    key = cache_key(f"sample from {starts} in {seconds} {GAMES}", valuation.rules)
    try:
        values = cached_values(key, lambda: _play(valuation, starts, seconds or _SECONDS))
    except EndlessNumberError:
        raise NeverEndingError(never_ends(MOST_ROLLS_A_GAME)) from None
    *chances, tie_chance, turns, skill, games, reach = values.tolist()
    return Sample(GameFigures(chances, tie_chance, turns, skill), int(games), reach)


def _play(valuation: Valuation, starts: Sequence[int], seconds: float) -> Floats:
    seat_count = len(starts)
    rules = valuation.rules
    work_a_game = _rough_length(valuation, seat_count) * seat_count * valuation.graph.move_count
    games = int(np.clip(seconds * _WORK_A_SECOND / work_a_game, _FEWEST_GAMES, GAMES))
    optimal = OptimalBot(rules, seat_count)
    optimal.advisor = Advisor(valuation)
    cautious = CautiousBot(rules, seat_count)
    simulator = simulator_of([optimal] * seat_count, starts)
    with long_task("Playing games") as report:
        even = simulator.results(range(1, games + 1))
        skills = []
        for seat in range(seat_count):
            report((1 + seat / seat_count) / 2)
            bots = [optimal if each == seat else cautious for each in range(seat_count)]
            numbers = range(seat + 1, max(games, seat_count) + 1, seat_count)
            skills.append(_shares(simulator.results(numbers, bots))[seat])
    tie_chance = np.mean(even.winners.sum(axis=0) > 1)
    reach = t_95(games - 1) * even.turns.std(ddof=1) / np.sqrt(games)
    return np.array([*_shares(even), tie_chance, even.turns.mean(), np.mean(skills), games, reach])


def _shares(results: Results) -> Floats:
    """Give each seat's share of the wins, where a tie is split."""
    return np.asarray((results.winners / results.winners.sum(axis=0)).mean(axis=1))


def _rough_length(valuation: Valuation, seat_count: int) -> float:
    """Guess the turns in a game. Where the score matters, only a trial tells."""
    rules = valuation.rules
    if rules.between_players or not rules.simply_adds:
        trial = simulator_of([GreedyBot(rules, seat_count)] * seat_count)
        return float(trial.results(range(1, _TRIAL_GAMES + 1)).turns.mean())
    rounds_to_target = (rules.target or np.inf) / valuation.turn_points + 1
    turns = seat_count * min(rules.turns or np.inf, rounds_to_target)
    if turns > MOST_ROLLS_A_GAME:
        raise NeverEndingError(never_ends(turns))
    if turns > MAX_MOVES / 4:
        raise TooLargeError(
            f"A game would last about {turns:,.0f} turns, too near the limit of {MAX_MOVES:,} "
            "moves. Lower the target."
        )
    return turns
