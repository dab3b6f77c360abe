"""The simulator's fastest path, for bots that ignore the scores.

A whole game is one 64-bit number, and a roll adds one entry of a table to it. From the low bits
up, the number holds where the next entry's row starts (by seat and keep), each seat's score, and
the rounds played. Each count starts offset, so that its top bit comes on when it ends the game.
"""

from collections.abc import Sequence

import numpy as np

from tuple_out_cli.core.chance import WORDS
from tuple_out_cli.games.tuple_out.rules import Rules
from tuple_out_cli.games.tuple_out.simulator.endless import EndlessWatch
from tuple_out_cli.games.tuple_out.simulator.vector_dice import (
    STEP,
    Landing,
    Words,
    mixed,
    remainders,
)
from tuple_out_cli.games.tuple_out.solver.turn_graph import Ints, TurnGraph

_TABLE_CELLS = 1_000_000
_IDLE_SHARE = 0.3  # finished games keep their lanes until they take up this much


class PackedGames:
    def __init__(self, rules: Rules, graph: TurnGraph, landing: Landing, seats: int) -> None:
        self._rules, self._graph, self._landing, self._seats = rules, graph, landing, seats
        self._idle = seats * graph.stop * landing.outcomes  # a row of zeros, for finished games
        self._row_bits = self._idle.bit_length()
        best = graph.best_points
        reach = max(rules.target, best) if rules.target else best * (rules.turns or 0)
        self._score_bits = reach.bit_length() + 1
        self._shifts = [self._row_bits + seat * self._score_bits for seat in range(seats + 1)]
        round_bits = rules.turns.bit_length() + 1 if rules.turns else 0
        self.fits = (
            landing.table is not None
            and self._idle <= _TABLE_CELLS
            and self._shifts[-1] + round_bits < 64
        )
        self._offset = (1 << self._score_bits - 1) - rules.target if rules.target else 0
        self._start = sum(self._offset << shift for shift in self._shifts[:-1])
        self._end_bits = sum(1 << shift - 1 for shift in self._shifts[1:])
        if rules.turns:
            self._start += (1 << round_bits - 1) - rules.turns << self._shifts[-1]
            self._end_bits += 1 << self._shifts[-1] + round_bits - 1

    def table(self, choices: Sequence[Ints]) -> Ints:
        """What each roll adds, given each seat's choice of keep for every hand."""
        graph, hands, outcomes = self._graph, self._landing.table, self._landing.outcomes
        assert hands is not None
        rows_per_seat = graph.stop * outcomes
        parts = []
        for seat, keeps in enumerate(choices):
            following = (seat + 1) % self._seats
            stopped = (graph.points << self._shifts[seat]) + following * rows_per_seat
            if following == 0 and self._rules.turns:
                stopped += 1 << self._shifts[-1]
            reached = np.where(
                keeps == graph.stop, stopped, seat * rows_per_seat + keeps * outcomes
            )
            row = seat * rows_per_seat + np.arange(rows_per_seat) // outcomes * outcomes
            parts.append(reached[hands] - row)
        return np.concatenate([*parts, np.zeros(outcomes, np.int64)])

    def final_scores(self, table: Ints, keys: Words, watch: EndlessWatch) -> Ints | None:
        """Scores [seat, game], or None on meeting a word that the dice would pass over."""
        outcomes, row_mask = self._landing.outcomes, (1 << self._row_bits) - 1
        counters, places = keys.copy(), np.arange(len(keys))
        games, final = np.full(len(keys), self._start), np.empty(len(keys), np.int64)
        words, spare = np.empty((2, len(keys)), np.uint64)
        idle = 0
        while lanes := len(games):
            counters += STEP
            words, spare = words[:lanes], spare[:lanes]
            if mixed(counters, words, spare).max() >= WORDS - outcomes:
                return None
            cells, scratch = remainders(words, outcomes, spare), words.view(np.int64)
            cells += np.bitwise_and(games, row_mask, out=scratch)
            games += table.take(cells, out=scratch, mode="wrap")
            over = np.bitwise_and(games, self._end_bits, out=scratch) != 0
            if self._rules.finish_round:
                over &= np.bitwise_and(games, row_mask, out=scratch) == 0
            if len(done := np.flatnonzero(over)):
                final[places.take(done)] = games.take(done)
                games[done] = self._idle
                idle += len(done)
            if idle > _IDLE_SHARE * lanes or (idle and lanes < 1000):
                going = np.flatnonzero(games != self._idle)
                games, counters, places = (
                    games.take(going),
                    counters.take(going),
                    places.take(going),
                )
                idle = 0
            if len(games) > idle and watch.is_due():
                going = np.flatnonzero(games != self._idle)
                watch.check(counters[going] + STEP, places[going])
        mask = (1 << self._score_bits) - 1
        return np.stack([(final >> shift & mask) - self._offset for shift in self._shifts[:-1]])
