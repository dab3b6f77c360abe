"""Games with the same starter move in step, a turn at a time, until each is over."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np

from tuple_out_cli.core.match import AnySeat
from tuple_out_cli.games.tuple_out.bots import Bot
from tuple_out_cli.games.tuple_out.rules import (
    Numbers,
    Rules,
    ends_with_turn,
    is_over,
    may_be_past_target,
    play_off_rules,
    winning_seats,
)
from tuple_out_cli.games.tuple_out.scoring import score_after, simply_adds
from tuple_out_cli.games.tuple_out.simulator.endless import EndlessWatch
from tuple_out_cli.games.tuple_out.simulator.vector_bots import (
    Chooser,
    TurnStart,
    VectorBot,
    vectorised,
)
from tuple_out_cli.games.tuple_out.simulator.vector_dice import STEP, Landing, Words, mixed
from tuple_out_cli.games.tuple_out.solver.turn_graph import Bools, Ints, turn_graph

_landing_of = lru_cache(2)(Landing)  # Every round of a play-off has the same graph.


class Lanes(NamedTuple):
    """These arrays [game] hold what chance needs for some games."""

    places: Ints  # These say which of the watch's games each is.
    counters: Words
    to_bot_stream: Words  # Adding this to a dice counter gives the counter of the bots' lots.

    def take(self, games: Ints) -> "Lanes":
        return Lanes(
            self.places.take(games), self.counters.take(games), self.to_bot_stream.take(games)
        )


class Results(NamedTuple):
    """These arrays are [seat, game], in order of play."""

    scores: Ints
    winners: Bools


class GamesInStep:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.graph = turn_graph(rules)
        self.landing = _landing_of(self.graph)
        self._vector_forms: dict[tuple[AnySeat, int], VectorBot] = {}

    def vector_form(self, bot: AnySeat, leaders: int | None = None) -> VectorBot:
        """Give a bot for many games at once: as it sits, or else in a play-off among so many."""
        key = (bot, leaders or 0)
        if key not in self._vector_forms:
            if leaders and isinstance(bot, Bot):
                bot = type(bot)(self._rules, leaders, bot.points)
                bot.prepare()
            self._vector_forms[key] = vectorised(bot, self.graph, self._rules)
        return self._vector_forms[key]

    def play(
        self, bots: Sequence[AnySeat], lanes: Lanes, watch: EndlessWatch, is_play_off: bool = False
    ) -> Results:
        """Play games between these bots, in this order. The counters are left where each ended."""
        forms = [self.vector_form(bot, len(bots) if is_play_off else None) for bot in bots]
        final = np.empty((len(bots), len(lanes.places)), np.int64)
        outright_winners = np.zeros(final.shape, bool)
        # These three hold only the games that are still going on.
        games = np.arange(len(lanes.places))
        going = lanes.take(games)
        scores = np.zeros_like(final)
        for played in count():
            rounds_played, seat = divmod(played, len(bots))
            start = TurnStart(seat, rounds_played + 1, scores, going.to_bot_stream)
            hands = self._play_turn(
                forms[seat].start_turn(start), going.counters, going.places, watch
            )
            scores[seat] = self._score_after(scores[seat], hands)
            over = np.broadcast_to(self._is_over(seat, start.round, scores), len(games))
            if self.graph.has_wins:
                has_won = self.graph.wins.take(hands)
                outright_winners[seat, games] = has_won
                over = over | has_won
            if not over.any():
                continue
            done = np.flatnonzero(over)
            done_games = games.take(done)
            for each in range(len(bots)):
                final[each][done_games] = scores[each].take(done)
            lanes.counters[done_games] = going.counters.take(done)
            if len(done) == len(games):
                break
            left = np.flatnonzero(~over)
            games = games.take(left)
            going = going.take(left)
            scores = scores.take(left, axis=1)
        winners = np.array(winning_seats(list(final), self._rules))
        if self.graph.has_wins:
            winners = np.where(outright_winners.any(axis=0), outright_winners, winners)
        if self._rules.tie_break:
            self._play_off(bots, winners, lanes, watch)
        return Results(final, winners)

    @cached_property
    def _next_round(self) -> "GamesInStep":
        return GamesInStep(play_off_rules(self._rules))

    def _play_off(
        self, bots: Sequence[AnySeat], leaders: Bools, lanes: Lanes, watch: EndlessWatch
    ) -> None:
        """Leave among the leaders [seat, game] only those who win their play-offs."""
        tied = np.flatnonzero(leaders.sum(axis=0) > 1)
        seat_bits = 1 << np.arange(len(bots))
        groups = seat_bits @ leaders[:, tied]  # Games with the same leaders are played together.
        for group in np.unique(groups):
            seats = np.flatnonzero(seat_bits & group)
            games = tied[groups == group]
            rivals = [bots[seat] for seat in seats.tolist()]
            results = self._next_round.play(rivals, lanes.take(games), watch, is_play_off=True)
            leaders[np.ix_(seats, games)] = results.winners

    def _play_turn(
        self, choose: Chooser, counters: Words, places: Ints, watch: EndlessWatch
    ) -> Ints:
        """Give the hand that ends one turn in every game, advancing `counters` by the rolls."""
        stop = self.graph.stop
        counters += STEP
        if watch.is_due():
            watch.check(counters, places)
        last_hands = self.landing.hands(None, mixed(counters))
        keeps = choose(last_hands, slice(None), counters)

        # From here on, `keeps` and `rolling_counters` hold only the games that roll again.
        rolling = np.flatnonzero(keeps != stop)
        keeps = keeps.take(rolling)
        rolling_counters = counters.take(rolling)
        while len(rolling):
            rolling_counters += STEP
            if watch.is_due():
                watch.check(rolling_counters, places[rolling])
            hands = self.landing.hands(keeps, mixed(rolling_counters))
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
            penalties = self.graph.penalties.take(hands)
        return score_after(before, self.graph.points.take(hands), penalties, self._rules)

    def _is_over(self, seat: int, round_number: int, scores: Ints) -> Numbers:
        """Say which games this seat's turn has ended, given the scores [seat, game]."""
        rules = self._rules
        if may_be_past_target(seat=0, mover=1, rules=rules):
            return ends_with_turn(list(scores), seat, round_number, rules)
        # Nobody but the mover can have reached the target, so the others need no look.
        return is_over(scores[seat], seat == len(scores) - 1, round_number, rules)
