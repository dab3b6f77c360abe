"""A valuation says what the end of a turn is worth to a player.

bot:optimal, hints, the coach and reviews all ask one. `win_chances.valuation_for` picks the kind.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

import numpy as np

from tuple_out_cli.core.progress import Report, long_task
from tuple_out_cli.games.tuple_out.bonuses import Ending
from tuple_out_cli.games.tuple_out.flow import After, Position, after_turn, starting_on
from tuple_out_cli.games.tuple_out.rules import Numbers, Rules, merit
from tuple_out_cli.games.tuple_out.solver.cache import cache_key, cached_values, stored_values
from tuple_out_cli.games.tuple_out.solver.limits import MAX_POSITIONS, MAX_WORK, PAST_THE_LIMIT
from tuple_out_cli.games.tuple_out.solver.positions import by_turn, columns_of, with_columns
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats, TurnGraph
from tuple_out_cli.games.tuple_out.solver.turn_solver import LEAST_GAIN, usual_gain

Unit = Literal["chance", "turns", "points"]
# A solver does roughly this much work in a second, in positions times the moves in a turn.
WORK_A_SECOND = 15_000_000


class Valuation(ABC):
    """More worth is always better: turns to play count as negative, and points by their merit."""

    unit: Unit

    def __init__(self, rules: Rules, graph: TurnGraph) -> None:
        self.rules = rules
        self.graph = graph

    @abstractmethod
    def value(self, position: Position, who: int) -> Floats:
        """Give the worth of a position to `who`. That of a finished game may be anything."""

    def result(self, after: After, who: int) -> Numbers:
        """Give the worth to `who` of a game that is over."""
        if self.unit == "chance":
            leaders = after.leaders(self.rules)
            return leaders[who] / sum(leaders)
        if self.unit == "points":
            return merit(after.position.scores[who], self.rules)
        return 0.0

    def after(self, position: Position, ending: Ending, who: int) -> Floats:
        """Give the worth to `who` of a position's turn ending so. Both may hold arrays."""
        after = after_turn(position, ending, self.rules)
        going_on = self._value_whoever_is_next(after.position, who)
        if not np.any(after.is_over):
            return going_on
        return np.where(after.is_over, self.result(after, who), going_on)

    def _value_whoever_is_next(self, position: Position, who: int) -> Floats:
        if np.ndim(position.seat) == 0:
            return self.value(position, who)
        seats, rounds, *columns = np.broadcast_arrays(
            position.seat, position.round, *columns_of(position)
        )
        values = np.empty(seats.shape)
        for seat, round_number, is_so in by_turn(seats, rounds):
            alike = with_columns(seat, round_number, [column[is_so] for column in columns])
            values[is_so] = self.value(alike, who)
        return values

    def start(self, scores: Sequence[int]) -> list[float]:
        """Give the worth to each player of a game that begins on these scores."""
        return [float(self.value(starting_on(scores), who)) for who in range(len(scores))]

    def worth(self, positions: Position) -> Floats:
        """Give each ending's worth [position, ending] to the mover, in positions [position, 1]."""
        return self.after(positions, self.graph.endings, positions.seat)

    @cached_property
    def turn_points(self) -> float:
        """Give the average gain of a greedy turn, kept above 0 so that it can be divided by."""
        return max(usual_gain(self.graph, self.rules), LEAST_GAIN)

    @property
    def why_inexact(self) -> str | None:
        """Say why the figures are estimates, if they are."""
        return None

    @property
    def exact(self) -> bool:
        return self.why_inexact is None

    def solve(self) -> None:  # noqa: B027 - some have nothing to solve
        """Do the slow work now, rather than at the first question."""

    def is_quick(self, seconds: float = 0.2) -> bool:
        """Say whether `solve` would take about so long at most."""
        return True


class ThisTurn(Valuation):
    """Only this turn's points count, as when the scores are not known."""

    unit = "points"

    def value(self, position: Position, who: int) -> Floats:
        return np.asarray(merit(position.scores[who], self.rules), float)


class Tabled(Valuation):
    """This kind looks its answers up in a table, which is solved once and kept in the cache."""

    def __init__(self, rules: Rules, graph: TurnGraph, name: str, size: int) -> None:
        """The table has `size` numbers. With the rules, `name` must tell it from any other."""
        super().__init__(rules, graph)
        self._name = name
        self._size = size

    @abstractmethod
    def _compute(self, report: Report) -> Floats:
        """Solve the table."""

    @property
    def work(self) -> int:
        return self._size * self.graph.move_count

    @property
    def solvable(self) -> bool:
        return self._size <= MAX_POSITIONS and self.work <= MAX_WORK

    @property
    def why_inexact(self) -> str | None:
        if self.solvable:
            return None
        return PAST_THE_LIMIT

    @cached_property
    def values(self) -> Floats | None:
        """Give the table, or None if it is past the limit for solving."""
        if not self.solvable:
            return None
        with long_task("Solving the game") as report:
            key = cache_key(self._name, self.rules)
            return cached_values(key, lambda: self._compute(report))

    def solve(self) -> None:
        _ = self.values

    def is_quick(self, seconds: float = 0.2) -> bool:
        if not self.solvable or self.work <= seconds * WORK_A_SECOND:
            return True
        return stored_values(cache_key(self._name, self.rules)) is not None
