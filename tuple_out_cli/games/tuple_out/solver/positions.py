"""One `Position` can stand for many games, with arrays for all but its seat and its round.

What follows a turn may differ in those two as well, and `by_turn` then parts the games again.
"""

from collections.abc import Iterator, Sequence
from math import prod

import numpy as np

from tuple_out_cli.games.tuple_out.flow import Position
from tuple_out_cli.games.tuple_out.rules import Numbers, Rules
from tuple_out_cli.games.tuple_out.solver.turn_graph import Ints


def columns_of(position: Position) -> tuple[Numbers, ...]:
    """List whatever may differ between the games of one position."""
    return (position.is_extra, position.missing, *position.scores)


def with_columns(seat: int, round_number: int, columns: Sequence[Numbers]) -> Position:
    is_extra, missing, *scores = columns
    return Position(seat, round_number, tuple(scores), None, is_extra, missing)


def stacked(seat: int, round_number: int, rows: Ints) -> Position:
    """Make a position of some rows [game, column], with arrays [game, 1] to meet the endings'."""
    return with_columns(seat, round_number, [column[:, None] for column in rows.T])


def stacked_scores(seat: int, round_number: int, rows: Ints) -> Position:
    """Do as `stacked` does, with rows [game, seat] that have nothing but the scores."""
    return Position(seat, round_number, tuple(column[:, None] for column in rows.T))


def by_turn(seats: Numbers, rounds: Numbers) -> Iterator[tuple[int, int, Numbers]]:
    """Give each seat and round among those of some games, and say which games have them."""
    if np.ndim(seats) == 0 and np.ndim(rounds) == 0:
        yield int(seats), int(rounds), True
        return
    for round_number in range(np.min(rounds), np.max(rounds) + 1):
        for seat in range(np.min(seats), np.max(seats) + 1):
            is_so = (seats == seat) & (rounds == round_number)
            if is_so.any():
                yield seat, round_number, is_so


class OutOfRangeError(Exception):
    """A score is too high to be given a number."""


class Numbering:
    """This numbers any positions under any rules, with as many scores as fit below `most`."""

    def __init__(self, rules: Rules, seat_count: int, most: int) -> None:
        # Without a turn limit, all rounds are alike.
        sizes = [rules.turns or 1, seat_count, 1, 1]
        if rules.between_players:
            sizes[2:] = [2, 2**seat_count]
        score_count = int((most / prod(sizes)) ** (1 / seat_count))
        self.shape = (*sizes, *[score_count] * seat_count)

    def number(self, position: Position, is_over: Numbers = False) -> Ints:
        parts = [(position.round - 1) % self.shape[0], position.seat, *columns_of(position)]
        if np.any(is_over):
            parts = [np.where(is_over, 0, part) for part in parts]
        try:
            return np.asarray(np.ravel_multi_index(parts, self.shape))
        except ValueError:
            raise OutOfRangeError from None
