"""Many games at once on NumPy: the very games that the engine plays for the same seed."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from tuple_out_cli.core.chance import Purpose
from tuple_out_cli.core.match import EndlessGameError, Match
from tuple_out_cli.core.run import Run
from tuple_out_cli.core.seats import Seat
from tuple_out_cli.core.standings import Standings, Tally
from tuple_out_cli.games.tuple_out.endless import EndlessWatch
from tuple_out_cli.games.tuple_out.packed_games import PackedGames
from tuple_out_cli.games.tuple_out.rules import is_over
from tuple_out_cli.games.tuple_out.turn_graph import Ints, turn_graph
from tuple_out_cli.games.tuple_out.vector_bots import BlindBot, Chooser, vectorised
from tuple_out_cli.games.tuple_out.vector_dice import STEP, Landing, Words, game_keys, mixed


class Simulator:
    """Games with the same starter move in step until each is over."""

    def __init__(self, run: Run, bots: Sequence[Seat]) -> None:
        self._run, self._seats = run, bots
        self._graph = turn_graph(run.rules)
        self._landing = Landing(self._graph)
        self._bots = [vectorised(bot, self._graph, len(bots)) for bot in bots]
        packed = PackedGames(run.rules, self._graph, self._landing, len(bots))
        all_blind = all(isinstance(bot, BlindBot) for bot in self._bots)
        self._packed = packed if packed.fits and all_blind else None
        self._tables: dict[int, Ints] = {}

    @property
    def rough_turns(self) -> int:
        """About how many turns a game takes, were every roll as likely as the next."""
        rules, typical = self._run.rules, max(float(self._graph.points.mean()), 0.001)
        rounds = min(rules.turns or np.inf, (rules.target or np.inf) / typical + 1)
        return int(rounds) * len(self._bots)

    def standings(self, numbers: range) -> Standings:
        run = self._run
        standings = Standings.empty(len(run.players))
        stride = len(run.players) if run.rotate else 1
        for games in filter(None, (numbers[offset::stride] for offset in range(stride))):
            tallies = _tally(self.final_scores(games))
            standings.first_player_wins += tallies[0].wins
            for tally, more in zip(run.in_order(standings.tallies, games[0]), tallies, strict=True):
                tally.merge(more)
        return standings

    def final_scores(self, games: range) -> Ints:
        """Scores [seat, game] in order of play, for games that share their starter."""
        keys = game_keys(self._run.seed, games, Purpose.DEAL)
        watch = EndlessWatch(games, keys, self._ends)
        if self._packed is not None:
            table = self._packed_table(self._run.starter(games[0]))
            if (scores := self._packed.final_scores(table, keys, watch)) is not None:
                return scores
        return self._turn_by_turn(games, keys, watch)

    def _packed_table(self, starter: int) -> Ints:
        if starter not in self._tables:
            assert self._packed is not None
            bots = self._run.in_order(self._bots, starter + 1)
            blind = [bot.keeps for bot in bots if isinstance(bot, BlindBot)]
            self._tables[starter] = self._packed.table(blind)
        return self._tables[starter]

    def _turn_by_turn(self, games: range, keys: Words, watch: EndlessWatch) -> Ints:
        run, bots = self._run, self._run.in_order(self._bots, games[0])
        to_bot_stream = game_keys(run.seed, games, Purpose.BOTS) - keys
        counters, places = keys.copy(), np.arange(len(games))
        scores = np.zeros((len(bots), len(games)), np.int64)
        final = np.empty_like(scores)
        for played in count():
            round_number, seat = played // len(bots) + 1, played % len(bots)
            choose = bots[seat].start_turn(seat, round_number, scores, to_bot_stream)
            scores[seat] += self._play_turn(choose, counters, places, watch)
            top = scores.max(axis=0) if run.rules.finish_round else scores[seat]
            over = is_over(top, seat == len(bots) - 1, round_number, run.rules)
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
        """The points of one turn in every game. Advances `counters` by the rolls made."""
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
        return self._graph.points.take(last)

    def _ends(self, number: int) -> bool:
        """Whether the engine finishes this game within the move limit."""
        run = self._run
        for seat in self._seats:
            seat.sit(run.seed, number)
        match = Match(run.game.engine(run.rules, len(run.players)), run.chance(number))
        try:
            match.play(run.in_order(self._seats, number))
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
