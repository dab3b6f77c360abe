"""This plays many games at once: the very games that the engine plays for the same seed."""

from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from tuple_out_cli.core.chance import Purpose
from tuple_out_cli.core.match import AnySeat, EndlessGameError
from tuple_out_cli.core.standings import Standings, Tally
from tuple_out_cli.games.tuple_out.rules import (
    Numbers,
    Rules,
    ends_with_turn,
    is_over,
    may_be_past_target,
    winning_seats,
)
from tuple_out_cli.games.tuple_out.scoring import score_after, simply_adds
from tuple_out_cli.games.tuple_out.simulator.endless import EndlessWatch
from tuple_out_cli.games.tuple_out.simulator.packed_games import PackedGames
from tuple_out_cli.games.tuple_out.simulator.vector_bots import (
    BlindBot,
    Chooser,
    TurnStart,
    has_vector_form,
    vectorised,
)
from tuple_out_cli.games.tuple_out.simulator.vector_dice import (
    STEP,
    Landing,
    Words,
    game_keys,
    mixed,
)
from tuple_out_cli.games.tuple_out.solver.limits import (
    SIMULATOR_KEYS,
    turn_is_solvable,
    unknown_keys,
)
from tuple_out_cli.games.tuple_out.solver.score_grid import from_seat
from tuple_out_cli.games.tuple_out.solver.turn_graph import Bools, Ints, turn_graph


def can_simulate(rules: Rules, bots: Iterable[AnySeat]) -> bool:
    """Say whether the simulator can play these rules and bots. If not, the engine has to."""
    if unknown_keys(rules, SIMULATOR_KEYS) or not turn_is_solvable(rules):
        return False
    return all(has_vector_form(bot) for bot in bots)


class Results(NamedTuple):
    """These arrays are [seat, game], in order of play."""

    scores: Ints
    winners: Bools


class Simulator:
    """Games with the same starter move in step until each is over."""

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
        self._graph = turn_graph(rules)
        self._landing = Landing(self._graph)
        self._bots = [vectorised(bot, self._graph) for bot in bots]
        self._packed = PackedGames(rules, self._graph, self._landing, len(bots))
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
        return self._play_turn_by_turn(games, keys, watch)

    def _packed_table(self, starter: int) -> Ints:
        if starter not in self._packed_tables:
            keeps_by_seat = [bot.keeps for bot in from_seat(starter, self._bots)]
            self._packed_tables[starter] = self._packed.table(keeps_by_seat)
        return self._packed_tables[starter]

    def _play_turn_by_turn(self, games: range, keys: Words, watch: EndlessWatch) -> Results:
        bots = from_seat(self._starter(games[0]), self._bots)
        final = np.empty((len(bots), len(games)), np.int64)
        outright_winners = np.zeros(final.shape, bool)
        # These arrays hold only the games that are still going on.
        places = np.arange(len(games))
        scores = np.zeros_like(final)
        counters = keys.copy()
        to_bot_stream = game_keys(self._seed, games, Purpose.BOTS) - keys
        for played in count():
            rounds_played, seat = divmod(played, len(bots))
            start = TurnStart(seat, rounds_played + 1, scores, to_bot_stream)
            hands = self._play_turn(bots[seat].start_turn(start), counters, places, watch)
            scores[seat] = self._score_after(scores[seat], hands)
            over = self._is_over(seat, start.round, scores)
            if self._graph.has_wins:
                has_won = self._graph.wins.take(hands)
                outright_winners[seat, places] = has_won
                over = over | has_won
            if np.all(over):
                final[:, places] = scores
                break
            if np.any(over):
                done = np.flatnonzero(over)
                done_places = places.take(done)
                for each in range(len(bots)):
                    final[each][done_places] = scores[each].take(done)
                going = np.flatnonzero(~over)
                places = places.take(going)
                scores = scores.take(going, axis=1)
                counters = counters.take(going)
                to_bot_stream = to_bot_stream.take(going)
        leaders = np.array(winning_seats(list(final), self._rules))
        return Results(final, np.where(outright_winners.any(axis=0), outright_winners, leaders))

    def _play_turn(
        self, choose: Chooser, counters: Words, places: Ints, watch: EndlessWatch
    ) -> Ints:
        """Give the hand that ends one turn in every game, advancing `counters` by the rolls."""
        stop = self._graph.stop
        counters += STEP
        if watch.is_due():
            watch.check(counters, places)
        last_hands = self._landing.hands(None, mixed(counters))
        keeps = choose(last_hands, slice(None), counters)

        # From here on, `keeps` and `rolling_counters` hold only the games that roll again.
        rolling = np.flatnonzero(keeps != stop)
        keeps = keeps.take(rolling)
        rolling_counters = counters.take(rolling)
        while len(rolling):
            rolling_counters += STEP
            if watch.is_due():
                watch.check(rolling_counters, places[rolling])
            hands = self._landing.hands(keeps, mixed(rolling_counters))
            last_hands[rolling] = hands
            counters[rolling] = rolling_counters
            keeps = choose(hands, rolling, rolling_counters)
            again = np.flatnonzero(keeps != stop)
            rolling = rolling.take(again)
            keeps = keeps.take(again)
            rolling_counters = rolling_counters.take(again)
        return last_hands

    def _score_after(self, before: Ints, hands: Ints) -> Numbers:
        penalties: Numbers = 0
        if not simply_adds(self._rules):
            penalties = self._graph.penalties.take(hands)
        return score_after(before, self._graph.points.take(hands), penalties, self._rules)

    def _is_over(self, seat: int, round_number: int, scores: Ints) -> Numbers:
        """Say which games this seat's turn has ended, given the scores [seat, game]."""
        rules = self._rules
        if may_be_past_target(seat=0, mover=1, rules=rules):
            return ends_with_turn(list(scores), seat, round_number, rules)
        # Nobody but the mover can have reached the target, so the others need no look.
        return is_over(scores[seat], seat == len(scores) - 1, round_number, rules)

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
