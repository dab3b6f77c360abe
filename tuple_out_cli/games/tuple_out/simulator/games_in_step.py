"""Games that have come to the same turn take it together, and `after_turn` says what follows."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from tuple_out_cli.core.match import AnySeat
from tuple_out_cli.games.tuple_out.bonuses import Ending
from tuple_out_cli.games.tuple_out.bots import Bot, OptimalBot
from tuple_out_cli.games.tuple_out.flow import Position, after_turn, starting_on
from tuple_out_cli.games.tuple_out.rules import Numbers, Rules, play_off_rules
from tuple_out_cli.games.tuple_out.simulator.endless import EndlessWatch
from tuple_out_cli.games.tuple_out.simulator.vector_bots import Chooser, VectorBot, vectorised
from tuple_out_cli.games.tuple_out.simulator.vector_dice import STEP, Landing, Lanes, Words, mixed
from tuple_out_cli.games.tuple_out.solver.positions import by_turn, columns_of, with_columns
from tuple_out_cli.games.tuple_out.solver.turn_graph import Bools, Ints, turn_graph

_landing_of = lru_cache(2)(Landing)  # Every round of a play-off has the same graph.


class Results(NamedTuple):
    """These arrays are [seat, game], in order of play."""

    scores: Ints
    winners: Bools
    turns: Ints  # Each game took so many. Packed games do not count theirs, and have none.


class GamesInStep:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.graph = turn_graph(rules)
        self.landing = _landing_of(self.graph)
        self._vector_forms: dict[tuple[object, int], VectorBot] = {}
        self._by_hand = _taken(self.graph.endings, self.graph.ending_of)
        self.on_turn: Callable[[Position], None] = lambda positions: None

    def vector_form(self, bot: AnySeat, leaders: int | None = None) -> VectorBot:
        """Give a bot for many games at once: as it sits, or else in a play-off among so many."""
        # Bots with one advisor play alike, so whatever one of them has solved serves them all.
        key = (bot.advisor if type(bot) is OptimalBot else bot, leaders or 0)
        if key not in self._vector_forms:
            if leaders and isinstance(bot, Bot):
                bot = type(bot)(self._rules, leaders, bot.points)
                bot.prepare()
            self._vector_forms[key] = vectorised(bot, self.graph, self._rules)
        return self._vector_forms[key]

    def play(
        self,
        bots: Sequence[AnySeat],
        starts: Sequence[int],
        lanes: Lanes,
        watch: EndlessWatch,
        is_play_off: bool = False,
    ) -> Results:
        """Play games between these bots, in this order. The counters are left where each ended."""
        forms = [self.vector_form(bot, len(bots) if is_play_off else None) for bot in bots]
        count = len(lanes.rows)
        final = np.empty((len(bots), count), np.int64)
        winners = np.empty(final.shape, bool)
        turns = np.zeros(count, np.int64)
        start = starting_on([np.full(count, score) for score in starts])
        # For each round and seat, these are the games that wait for it, in batches of columns.
        waiting = {(1, 0): [[np.arange(count), lanes.counters.copy(), 0, *columns_of(start)]]}
        while waiting:
            round_number, seat = min(waiting)
            games, counters, played, *columns = _joined(waiting.pop((round_number, seat)))
            position = with_columns(seat, round_number, columns)
            self.on_turn(position)
            choose = forms[seat].start_turn(position, games, lanes)
            hands = self._play_turn(choose, counters, games, lanes, watch)
            after = after_turn(position, Ending._make(_taken(self._by_hand, hands)), self._rules)
            following = after.position
            is_over = np.broadcast_to(after.is_over, len(games))
            done = np.flatnonzero(is_over)
            if len(done):
                ended = games.take(done)
                lanes.counters[ended] = counters.take(done)
                scores = tuple(_taken(following.scores, done))
                has_won, turns[ended] = _taken([after.has_won, played + 1], done)
                last = replace(after, position=starting_on(scores), has_won=has_won)
                for each, leads in enumerate(last.leaders(self._rules)):
                    final[each][ended] = scores[each]
                    winners[each][ended] = leads
            going = [games, counters, played + 1, *columns_of(following)]
            for next_seat, next_round, is_so in by_turn(following.seat, following.round):
                rows = np.flatnonzero(is_so & ~is_over)
                if len(rows):
                    batch = going if len(rows) == len(games) else _taken(going, rows)
                    waiting.setdefault((next_round, next_seat), []).append(batch)
        results = Results(final, winners, turns)
        if self._rules.tie_break:
            self._play_off(bots, results, lanes, watch)
        return results

    @cached_property
    def _next_round(self) -> "GamesInStep":
        return GamesInStep(play_off_rules(self._rules))

    def _play_off(
        self, bots: Sequence[AnySeat], results: Results, lanes: Lanes, watch: EndlessWatch
    ) -> None:
        """Leave among the winners only those who win their play-offs."""
        leaders = results.winners
        tied = np.flatnonzero(leaders.sum(axis=0) > 1)
        seat_bits = 1 << np.arange(len(bots))
        groups = seat_bits @ leaders[:, tied]  # Games with the same leaders are played together.
        for group in np.unique(groups):
            seats = np.flatnonzero(seat_bits & group)
            games = tied[groups == group]
            rivals = [bots[seat] for seat in seats.tolist()]
            starts = [0] * len(rivals)
            settled = self._next_round.play(rivals, starts, lanes.take(games), watch, True)
            leaders[np.ix_(seats, games)] = settled.winners
            results.turns[games] += settled.turns

    def _play_turn(
        self, choose: Chooser, counters: Words, games: Ints, lanes: Lanes, watch: EndlessWatch
    ) -> Ints:
        """Give the hand that ends one turn in every game, advancing `counters` by the rolls."""
        stop = self.graph.stop
        counters += STEP
        if watch.is_due():
            watch.check(counters, lanes.rows[games])
        last_hands = self.landing.hands(None, mixed(counters))
        keeps = choose(last_hands, slice(None), counters)

        # From here on, `keeps` and `rolling_counters` hold only the games that roll again.
        rolling = np.flatnonzero(keeps != stop)
        keeps = keeps.take(rolling)
        rolling_counters = counters.take(rolling)
        while len(rolling):
            rolling_counters += STEP
            if watch.is_due():
                watch.check(rolling_counters, lanes.rows[games[rolling]])
            hands = self.landing.hands(keeps, mixed(rolling_counters))
            last_hands[rolling] = hands
            counters[rolling] = rolling_counters
            keeps = choose(hands, rolling, rolling_counters)
            again = np.flatnonzero(keeps != stop)
            rolling = rolling.take(again)
            keeps = keeps.take(again)
            rolling_counters = rolling_counters.take(again)
        return last_hands


def _taken(columns: Sequence[Numbers], rows: Ints) -> list[Numbers]:
    """Take some rows of each column. A plain value stands for all the rows of its column."""
    return [each.take(rows) if isinstance(each, np.ndarray) else each for each in columns]


def _joined(batches: list[list[Numbers]]) -> list[Numbers]:
    if len(batches) == 1:
        return batches[0]
    whole = [np.broadcast_arrays(*batch) for batch in batches]
    return [np.concatenate(parts) for parts in zip(*whole, strict=True)]
