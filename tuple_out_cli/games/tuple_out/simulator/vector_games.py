"""Many games at once on NumPy: the very games that the engine plays for the same seed."""

from collections.abc import Callable, Iterable, Sequence
from itertools import count

import numpy as np

from tuple_out_cli.core.chance import Purpose
from tuple_out_cli.core.match import AnySeat, EndlessGameError
from tuple_out_cli.core.standings import Standings, Tally
from tuple_out_cli.games.tuple_out.rules import Rules, is_over, score_after, simply_adds
from tuple_out_cli.games.tuple_out.simulator.endless import EndlessWatch
from tuple_out_cli.games.tuple_out.simulator.packed_games import PackedGames
from tuple_out_cli.games.tuple_out.simulator.vector_bots import (
    BlindBot,
    Chooser,
    VectorBot,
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
from tuple_out_cli.games.tuple_out.solver.limits import turn_is_solvable
from tuple_out_cli.games.tuple_out.solver.turn_graph import Ints, Scoring, turn_graph


def can_simulate(rules: Rules, bots: Iterable[AnySeat]) -> bool:
    """Whatever this does not vouch for is left to the engine."""
    return all(map(has_vector_form, bots)) and turn_is_solvable(rules)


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
        self._rules, self._seed = rules, seed
        self._starter, self._on_engine = starter, on_engine
        self._graph = turn_graph(rules)
        self._landing = Landing(self._graph)
        self._bots = [vectorised(bot, self._graph) for bot in bots]
        packed = PackedGames(rules, self._graph, self._landing, len(bots))
        adds = self._graph.scoring(rules) is Scoring.ADDS
        all_blind = all(isinstance(bot, BlindBot) for bot in self._bots)
        self._packed = packed if packed.fits and all_blind and adds else None
        self._tables: dict[int, Ints] = {}

    def standings(self, numbers: range) -> Standings:
        seats = len(self._bots)
        standings = Standings.empty(seats)
        stride = 1 if self._starter(1) == self._starter(2) else seats
        for games in filter(None, (numbers[offset::stride] for offset in range(stride))):
            tallies = _tally(self.final_scores(games))
            standings.first_player_wins += tallies[0].wins
            for seat, tally in enumerate(tallies, self._starter(games[0])):
                standings.tallies[seat % seats].merge(tally)
        return standings

    def _in_order(self, starter: int) -> list[VectorBot]:
        return self._bots[starter:] + self._bots[:starter]

    def final_scores(self, games: range) -> Ints:
        """Scores [seat, game] in order of play, for games that share their starter."""
        keys = game_keys(self._seed, games, Purpose.DEAL)
        watch = EndlessWatch(games, keys, self._ends)
        if self._packed is not None:
            table = self._packed_table(self._starter(games[0]))
            if (scores := self._packed.final_scores(table, keys, watch)) is not None:
                return scores
        return self._turn_by_turn(games, keys, watch)

    def _packed_table(self, starter: int) -> Ints:
        if starter not in self._tables:
            assert self._packed is not None
            bots = self._in_order(starter)
            blind = [bot.keeps for bot in bots if isinstance(bot, BlindBot)]
            self._tables[starter] = self._packed.table(blind)
        return self._tables[starter]

    def _turn_by_turn(self, games: range, keys: Words, watch: EndlessWatch) -> Ints:
        rules, bots = self._rules, self._in_order(self._starter(games[0]))
        to_bot_stream = game_keys(self._seed, games, Purpose.BOTS) - keys
        counters, places = keys.copy(), np.arange(len(games))
        scores = np.zeros((len(bots), len(games)), np.int64)
        final = np.empty_like(scores)
        for played in count():
            round_number, seat = played // len(bots) + 1, played % len(bots)
            choose = bots[seat].start_turn(seat, round_number, scores, to_bot_stream)
            hands = self._play_turn(choose, counters, places, watch)
            penalties = 0 if simply_adds(rules) else self._graph.penalties.take(hands)
            points = self._graph.points.take(hands)
            scores[seat] = score_after(scores[seat], points, penalties, rules)
            top = scores.max(axis=0) if rules.finish_round else scores[seat]
            over = is_over(top, seat == len(bots) - 1, round_number, rules)
            if np.all(over):
                final[:, places] = scores
                break
            if np.any(over):
                done, going = np.flatnonzero(over), np.flatnonzero(~over)
                for row, finals in zip(scores, final, strict=True):
                    finals[places.take(done)] = row.take(done)
                scores, counters = scores.take(going, axis=1), counters.take(going)
                places, to_bot_stream = places.take(going), to_bot_stream.take(going)
        return final

    def _play_turn(
        self, choose: Chooser, counters: Words, places: Ints, watch: EndlessWatch
    ) -> Ints:
        """The hand that ends one turn in every game. Advances `counters` by the rolls made."""
        stop = self._graph.stop
        counters += STEP
        if watch.is_due():
            watch.check(counters, places)
        last = self._landing.hands(None, mixed(counters))
        keeps = choose(last, slice(None), counters)
        rolling = np.flatnonzero(keeps != stop)
        keeps, ahead = keeps.take(rolling), counters.take(rolling)
        while len(rolling):
            ahead += STEP
            if watch.is_due():
                watch.check(ahead, places[rolling])
            hands = self._landing.hands(keeps, mixed(ahead))
            last[rolling], counters[rolling] = hands, ahead
            keeps = choose(hands, rolling, ahead)
            again = np.flatnonzero(keeps != stop)
            rolling, keeps, ahead = rolling.take(again), keeps.take(again), ahead.take(again)
        return last

    def _ends(self, number: int) -> bool:
        """Whether the engine finishes this game within the move limit."""
        try:
            self._on_engine(number)
        except EndlessGameError:
            return False
        return True


def _tally(scores: Ints) -> list[Tally]:
    """Each seat's results, from final scores [seat, game]."""
    games = scores.shape[1]
    # Python's whole numbers take over here: a run's points can outgrow NumPy's.
    points = [int(total) for total in scores.sum(axis=1)]
    if len(scores) == 1:
        return [Tally(games, points=points[0])]
    on_top = scores == scores.max(axis=0)
    alone = on_top.sum(axis=0, dtype=np.uint8) == 1
    tallies = []
    for first, total in zip(on_top, points, strict=True):
        firsts, wins = int(np.count_nonzero(first)), int(np.count_nonzero(first & alone))
        tallies.append(Tally(games, wins, firsts - wins, games - firsts, total))
    return tallies
