"""Packed games are the simulator's fastest path, for bots that ignore the scores.

A whole game is one 64-bit number, and a roll adds one entry of a table to it. The table has a row
for each seat and keep, and a column for each outcome of the dice. From the low bits up, the number
has these fields:

    row     This is where the row for the next roll starts in the table.
    scores  Each seat has a field for its score.
    rounds  Under a turn limit, this counts the rounds that have been played.

The scores and the rounds start from an offset, so that a field's top bit comes on just when it
ends the game. This is dense, but it runs 2.2 times as fast as playing turn by turn.
"""

from collections.abc import Sequence
from typing import NamedTuple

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
from tuple_out_cli.games.tuple_out.solver.limits import PACKED_KEYS, unknown_keys
from tuple_out_cli.games.tuple_out.solver.turn_graph import Ints, TurnGraph

_TABLE_CELLS = 1_000_000
# Finished games keep their lanes until they take up this share, unless the lanes are few.
_IDLE_SHARE = 0.3
_FEW_LANES = 1000


class _Field(NamedTuple):
    """This is a count in the bits of a packed game. It is stored with `offset` added."""

    shift: int
    width: int
    offset: int

    @property
    def end(self) -> int:
        return self.shift + self.width

    @property
    def top_bit(self) -> int:
        return 1 << (self.end - 1)

    def read(self, games: Ints) -> Ints:
        mask = (1 << self.width) - 1
        return ((games >> self.shift) & mask) - self.offset


def _field(shift: int, reach: int, ends_at: int | None) -> _Field:
    """Make a field with room for `reach` below its top bit, which comes on at `ends_at`."""
    width = reach.bit_length() + 1
    if ends_at is None:
        return _Field(shift, width, offset=0)
    return _Field(shift, width, offset=(1 << (width - 1)) - ends_at)


class PackedGames:
    """This lays out the bits for some rules and seats. It may be used only if it `fits` them."""

    def __init__(self, rules: Rules, graph: TurnGraph, landing: Landing, seats: int) -> None:
        self._rules = rules
        self._graph = graph
        self._landing = landing
        self._seats = seats
        self._cells_a_seat = graph.stop * landing.outcomes
        # A finished game is parked on a last row of zeros, with all its other fields cleared.
        self._idle = seats * self._cells_a_seat
        bits = self._idle.bit_length()
        self._row_mask = (1 << bits) - 1

        if rules.target:
            reach = max(rules.target, graph.best_points)
        else:
            reach = graph.best_points * (rules.turns or 0)
        self._scores = []
        for _ in range(seats):
            self._scores.append(_field(bits, reach, rules.target))
            bits = self._scores[-1].end
        fields = list(self._scores)
        self._rounds = None
        if rules.turns:
            self._rounds = _field(bits, rules.turns, rules.turns)
            fields.append(self._rounds)
        self._start = sum(field.offset << field.shift for field in fields)
        self._end_bits = sum(field.top_bit for field in fields)

        self.fits = (
            not unknown_keys(rules, PACKED_KEYS)
            and landing.table is not None
            and self._idle <= _TABLE_CELLS
            and fields[-1].end < 64
        )

    def table(self, keeps_by_seat: Sequence[Ints]) -> Ints:
        """Give what each roll adds to a game, given the keep that each seat makes of each hand."""
        graph = self._graph
        outcomes = self._landing.outcomes
        hand_by_cell = self._landing.table
        assert hand_by_cell is not None
        row_by_cell = np.repeat(np.arange(graph.stop) * outcomes, outcomes)
        parts = []
        for seat, keeps in enumerate(keeps_by_seat):
            first_row = seat * self._cells_a_seat
            next_seat = (seat + 1) % self._seats
            on_rolling = first_row + keeps * outcomes
            on_stopping = next_seat * self._cells_a_seat + (
                graph.points << self._scores[seat].shift
            )
            if next_seat == 0 and self._rounds is not None:
                on_stopping += 1 << self._rounds.shift
            by_hand = np.where(keeps == graph.stop, on_stopping, on_rolling)
            # An entry takes its own row out of the game's number, as it puts the next one in.
            parts.append(by_hand[hand_by_cell] - (first_row + row_by_cell))
        idle_row = np.zeros(outcomes, np.int64)
        return np.concatenate([*parts, idle_row])

    def final_scores(self, table: Ints, keys: Words, watch: EndlessWatch) -> Ints | None:
        """Give the scores [seat, game], or None on meeting a word that the dice might pass over.

        Each game runs in a lane of the arrays. For speed, the loop writes into the same two spare
        arrays over and over, rather than have NumPy make new ones.
        """
        outcomes = self._landing.outcomes
        games = np.full(len(keys), self._start)
        counters = keys.copy()
        rows = np.arange(len(keys))
        final = np.empty(len(keys), np.int64)
        words, spare = np.empty((2, len(keys)), np.uint64)
        idle_lanes = 0
        while len(games):
            lanes = len(games)
            words = words[:lanes]
            spare = spare[:lanes]
            counters += STEP
            mixed(counters, out=words, spare=spare)
            if words.max() >= WORDS - outcomes:
                return None
            cells = remainders(words, outcomes, out=spare)
            scratch = words.view(np.int64)
            cells += np.bitwise_and(games, self._row_mask, out=scratch)
            # No cell is out of range, but in any mode but "wrap" or "clip" NumPy makes a copy.
            games += table.take(cells, out=scratch, mode="wrap")

            over = np.bitwise_and(games, self._end_bits, out=scratch) != 0
            if self._rules.finish_round:
                # Row 0 is the start of the first seat's turn.
                over &= np.bitwise_and(games, self._row_mask, out=scratch) == 0
            done = np.flatnonzero(over)
            if len(done):
                final[rows.take(done)] = games.take(done)
                games[done] = self._idle
                idle_lanes += len(done)

            if idle_lanes > _IDLE_SHARE * lanes or (idle_lanes and lanes < _FEW_LANES):
                going = np.flatnonzero(games != self._idle)
                games = games.take(going)
                counters = counters.take(going)
                rows = rows.take(going)
                idle_lanes = 0
            if len(games) > idle_lanes and watch.is_due():
                going = np.flatnonzero(games != self._idle)
                watch.check(counters[going] + STEP, rows[going])
        return np.stack([field.read(final) for field in self._scores])
