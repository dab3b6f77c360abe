"""One `Position` can stand for many games, with arrays for all but its seat and its round."""

from collections.abc import Iterator, Sequence

import numpy as np

from tuple_out_cli.games.tuple_out.flow import Position
from tuple_out_cli.games.tuple_out.rules import Numbers
from tuple_out_cli.games.tuple_out.solver.turn_graph import Ints


def columns_of(position: Position) -> tuple[Numbers, ...]:
    """List whatever may differ between the games of one position."""
    return position.scores


def with_columns(seat: int, round_number: int, columns: Sequence[Numbers]) -> Position:
    return Position(seat, round_number, tuple(columns))


def stacked(seat: int, round_number: int, rows: Ints) -> Position:
    """Make a position of some rows [game, column], with arrays [game, 1] to meet the endings'."""
    return with_columns(seat, round_number, [column[:, None] for column in rows.T])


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
