"""This plays many games at once: the very games that the engine plays for the same seed."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from tuple_out_cli.core.chance import Purpose
from tuple_out_cli.core.match import AnySeat, EndlessGameError
from tuple_out_cli.core.standings import Standings, Tally
from tuple_out_cli.games.tuple_out.rules import (
    Rules,
    winning_seats,
)
from tuple_out_cli.games.tuple_out.simulator.endless import EndlessWatch
from tuple_out_cli.games.tuple_out.simulator.games_in_step import GamesInStep, Lanes, Results
from tuple_out_cli.games.tuple_out.simulator.packed_games import PackedGames
from tuple_out_cli.games.tuple_out.simulator.vector_bots import (
    BlindBot,
    has_vector_form,
)
from tuple_out_cli.games.tuple_out.simulator.vector_dice import (
    game_keys,
)
from tuple_out_cli.games.tuple_out.solver.limits import (
    SIMULATOR_KEYS,
    turn_is_solvable,
    unknown_keys,
)
from tuple_out_cli.games.tuple_out.solver.score_grid import from_seat
from tuple_out_cli.games.tuple_out.solver.turn_graph import Ints


def can_simulate(rules: Rules, bots: Iterable[AnySeat]) -> bool:
    """Say whether the simulator can play these rules and bots. If not, the engine has to."""
    if unknown_keys(rules, SIMULATOR_KEYS) or not turn_is_solvable(rules):
        return False
    return all(has_vector_form(bot) for bot in bots)


class Simulator:
    """This plays games packed if it can, and else in step."""

    def __init__(
        self,
        rules: Rules,
        bots: Sequence[AnySeat],
        seed: int,
        starter: Callable[[int], int],
        on_engine: Callable[[int], object],
    ) -> None:
        """Given a game's number, `starter` says which bot starts it, and `on_engine` plays it."""
        assert can_simulate(rules, bots)
        self._rules = rules
        self._seed = seed
        self._starter = starter
        self._on_engine = on_engine
        self._seated = bots
        self._in_step = GamesInStep(rules)
        self._bots = [self._in_step.vector_form(bot) for bot in bots]
        self._packed = PackedGames(rules, self._in_step.graph, self._in_step.landing, len(bots))
        self._packed_tables: dict[int, Ints] = {}
        all_blind = all(isinstance(bot, BlindBot) for bot in self._bots)
        self.is_packed = all_blind and self._packed.fits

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

    def results(self, games: range) -> Results:
        """Play games that share their starter."""
        keys = game_keys(self._seed, games, Purpose.DEAL)
        watch = EndlessWatch(games, keys, self._ends_on_engine)
        if self.is_packed:
            table = self._packed_table(self._starter(games[0]))
            scores = self._packed.final_scores(table, keys, watch)
            if scores is not None:
                return Results(scores, np.array(winning_seats(list(scores), self._rules)))
        to_bot_stream = game_keys(self._seed, games, Purpose.BOTS) - keys
        lanes = Lanes(np.arange(len(games)), keys.copy(), to_bot_stream)
        return self._in_step.play(from_seat(self._starter(games[0]), self._seated), lanes, watch)

    def _packed_table(self, starter: int) -> Ints:
        if starter not in self._packed_tables:
            keeps_by_seat = [bot.keeps for bot in from_seat(starter, self._bots)]
            self._packed_tables[starter] = self._packed.table(keeps_by_seat)
        return self._packed_tables[starter]

    def _ends_on_engine(self, number: int) -> bool:
        """Say whether the engine finishes this game within the limit of moves."""
        try:
            self._on_engine(number)
        except EndlessGameError:
            return False
        return True


def _tallies(results: Results) -> list[Tally]:
    scores, winners = results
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
