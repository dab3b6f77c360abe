"""This plays many games at once: the very games that the engine plays for the same seed."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from tuple_out_cli.core.chance import Purpose
from tuple_out_cli.core.match import AnySeat, EndlessGameError, Match
from tuple_out_cli.core.standings import Standings, Tally
from tuple_out_cli.games.tuple_out.dice import seeded_dice
from tuple_out_cli.games.tuple_out.engine import Engine
from tuple_out_cli.games.tuple_out.rules import (
    Rules,
    winning_seats,
)
from tuple_out_cli.games.tuple_out.simulator.endless import EndlessWatch
from tuple_out_cli.games.tuple_out.simulator.games_in_step import GamesInStep, Results
from tuple_out_cli.games.tuple_out.simulator.packed_games import PackedGames
from tuple_out_cli.games.tuple_out.simulator.vector_bots import (
    BlindBot,
    has_vector_form,
)
from tuple_out_cli.games.tuple_out.simulator.vector_dice import Lanes, game_keys
from tuple_out_cli.games.tuple_out.solver.limits import turn_is_solvable
from tuple_out_cli.games.tuple_out.solver.score_grid import from_seat
from tuple_out_cli.games.tuple_out.solver.turn_graph import Ints
from tuple_out_cli.table.run import Roster


def can_simulate(rules: Rules, bots: Iterable[AnySeat]) -> bool:
    """Say whether the simulator can play these rules and bots. If not, the engine has to."""
    return turn_is_solvable(rules) and all(has_vector_form(bot) for bot in bots)


class Simulator:
    """This plays games packed if it can, and else in step."""

    def __init__(self, rules: Rules, bots: Sequence[AnySeat], seed: int, roster: Roster) -> None:
        """The roster says which of the bots starts each game, and on which scores."""
        assert can_simulate(rules, bots)
        self._rules = rules
        self._seed = seed
        self._starter = roster.starter
        self._starts = roster.starts
        self._seated = bots
        self.in_step = GamesInStep(rules)
        self._bots = [self.in_step.vector_form(bot) for bot in bots]
        self._packed = PackedGames(rules, self.in_step.graph, self.in_step.landing, len(bots))
        self._packed_tables: dict[int, Ints] = {}
        all_blind = all(isinstance(bot, BlindBot) for bot in self._bots)
        self.is_packed = all_blind and self._packed.fits and not roster.largest_head_start

    def standings(self, numbers: range) -> Standings:
        """Play the games with these numbers, and count their results."""
        seats = len(self._bots)
        standings = Standings.empty(seats)
        starter_rotates = self._starter(1) != self._starter(2)
        stride = seats if starter_rotates else 1
        for offset in range(min(stride, len(numbers))):
            games = numbers[offset::stride]
            starter = self._starter(games[0])
            tallies = _tallies(self.results(games))
            standings.first_player_wins += tallies[0].wins
            for seat, tally in enumerate(tallies):
                standings.tallies[(starter + seat) % seats].merge(tally)
        return standings

    def results(self, games: range, bots: Sequence[AnySeat] = ()) -> Results:
        """Play games that share their starter. Other bots may sit in, but not in packed games."""
        bots = bots or from_seat(self._starter(games[0]), self._seated)
        keys = game_keys(self._seed, games, Purpose.DEAL)
        watch = EndlessWatch(games, keys, partial(self._ends_on_engine, bots))
        if self.is_packed:
            table = self._packed_table(self._starter(games[0]))
            scores = self._packed.final_scores(table, keys, watch)
            if scores is not None:
                winners = np.array(winning_seats(list(scores), self._rules))
                return Results(scores, winners, turns=np.arange(0))
        to_bot_stream = game_keys(self._seed, games, Purpose.BOTS) - keys
        lanes = Lanes(np.arange(len(games)), keys.copy(), to_bot_stream)
        return self.in_step.play(bots, self._starts(games[0]), lanes, watch)

    def _packed_table(self, starter: int) -> Ints:
        if starter not in self._packed_tables:
            keeps_by_seat = [bot.keeps for bot in from_seat(starter, self._bots)]
            self._packed_tables[starter] = self._packed.table(keeps_by_seat)
        return self._packed_tables[starter]

    def _ends_on_engine(self, bots: Sequence[AnySeat], number: int) -> bool:
        """Say whether the engine finishes this game within the limit of moves."""
        for bot in bots:
            bot.sit(self._seed, number)
        dice = partial(seeded_dice, self._rules, self._seed, number)
        try:
            Match(Engine(self._rules, self._starts(number)), dice).play(bots)
        except EndlessGameError:
            return False
        return True


def _tallies(results: Results) -> list[Tally]:
    scores, winners, _ = results
    seats, games = scores.shape
    # Python's whole numbers take over here, since a run's points can outgrow NumPy's.
    points = scores.sum(axis=1).tolist()
    if seats == 1:
        return [Tally(games, points=points[0])]
    has_one_winner = winners.sum(axis=0, dtype=np.uint8) == 1
    tallies = []
    for seat in range(seats):
        wins_and_ties = int(np.count_nonzero(winners[seat]))
        wins = int(np.count_nonzero(winners[seat] & has_one_winner))
        ties = wins_and_ties - wins
        losses = games - wins_and_ties
        tallies.append(Tally(games, wins, ties, losses, points[seat]))
    return tallies
