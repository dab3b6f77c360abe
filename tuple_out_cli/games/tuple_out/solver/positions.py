"""The positions between turns of a two-player game in which turns only add points.

This common case needs far fewer positions than a `ScoreGrid`. A position is seen by the player
about to move. Arguments may be numbers or arrays that broadcast.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from tuple_out_cli.games.tuple_out.rules import Numbers, Rules, is_over
from tuple_out_cli.games.tuple_out.solver.turn_graph import Ints, TurnGraph

FINISHED = (0.0, 0.5, 1.0)  # lost, tied and won: the values that follow those of the positions


class Layer(NamedTuple):
    """Positions that lead only to earlier layers or, by a turn of no points, to one another."""

    seat: Ints
    round: int
    mine: Ints
    theirs: Ints


class Positions(ABC):
    count: int

    def __init__(self, rules: Rules, graph: TurnGraph) -> None:
        self.rules = rules
        self._graph, self.scores = graph, graph.ending_points

    @abstractmethod
    def index(self, seat: Numbers, round_number: Numbers, mine: Numbers, theirs: Numbers) -> Ints:
        """The number of an unfinished position."""

    @abstractmethod
    def layers(self) -> Iterator[Layer]:
        """Every position once, from the end of the game back to its start."""

    def after(self, seat: Numbers, round_number: Numbers, mine: Numbers, theirs: Numbers) -> Ints:
        """The number of what the other player faces when this seat ends a turn on these scores."""
        over = is_over(np.maximum(mine, theirs), seat == 1, round_number, self.rules)
        finished = self.count + 1 + np.sign(theirs - mine)
        return np.where(over, finished, self.index(1 - seat, round_number + seat, theirs, mine))

    def successors(self, layer: Layer) -> Ints:
        """Where each score of the turn leads [position, score]."""
        mine = self._graph.after(layer.mine, self.rules)
        return self.after(layer.seat[:, None], layer.round, mine, layer.theirs[:, None])


class _ByLead(Positions):
    """With no target only the lead matters, and all leads too large to overturn are alike."""

    def __init__(self, rules: Rules, graph: TurnGraph) -> None:
        super().__init__(rules, graph)
        turns_to_play = np.arange(2 * (rules.turns or 0), -1, -1)
        self._lowest = -((turns_to_play + 1) // 2) * self.scores[-1] - 1
        self._highest = turns_to_play // 2 * self.scores[-1] + 1
        self._first = np.cumsum([0, *(self._highest - self._lowest + 1)[:-1]])
        self.count = int(self._first[-1])

    def index(self, seat: Numbers, round_number: Numbers, mine: Numbers, theirs: Numbers) -> Ints:
        turn = 2 * (round_number - 1) + seat
        lowest = self._lowest[turn]
        index: Ints = (
            self._first[turn] + np.clip(mine - theirs, lowest, self._highest[turn]) - lowest
        )
        return index

    def layers(self) -> Iterator[Layer]:
        for turn in reversed(range(len(self._first) - 1)):
            leads = np.arange(self._lowest[turn], self._highest[turn] + 1)
            yield Layer(np.full_like(leads, turn % 2), turn // 2 + 1, leads, np.zeros_like(leads))


class _ByScores(Positions):
    """With a target both scores matter: a square of them for each kind of turn."""

    def __init__(self, rules: Rules, graph: TurnGraph) -> None:
        super().__init__(rules, graph)
        self._target = rules.target or 0
        self._squares = 2 * rules.turns if rules.turns else 1 + rules.finish_round
        self._on_squares = self._squares * self._target**2
        # In the last turn of a finished round, all that matters is which scores pass the leader.
        gaps = sorted({*self.scores[1:].tolist(), *(self.scores + 1).tolist()})
        self._gaps = np.array(gaps if rules.finish_round else [], np.int64)
        self.count = self._on_squares + len(self._gaps)

    def index(self, seat: Numbers, round_number: Numbers, mine: Numbers, theirs: Numbers) -> Ints:
        square = (2 * (round_number - 1) + seat) % self._squares
        index: Ints = (square * self._target + mine) * self._target + theirs
        if self.rules.finish_round:
            last_turn = self._on_squares + np.searchsorted(self._gaps, theirs - mine, "right") - 1
            return np.where(theirs >= self._target, last_turn, index)
        return index

    def layers(self) -> Iterator[Layer]:
        top = self._target - 1
        if len(self._gaps):
            yield Layer(
                np.ones_like(self._gaps), 1, np.full_like(self._gaps, top), top + self._gaps
            )
        if self.rules.turns:
            mine, theirs = np.divmod(np.arange(self._target**2), self._target)
            for turn in reversed(range(self._squares)):
                yield Layer(np.full_like(mine, turn % 2), turn // 2 + 1, mine, theirs)
            return
        for total in range(2 * top, -1, -1):
            diagonal = np.arange(max(0, total - top), min(total, top) + 1)
            mine = np.tile(diagonal, self._squares)
            yield Layer(np.repeat(np.arange(self._squares), len(diagonal)), 1, mine, total - mine)


def ending_that_matters(rules: Rules, graph: TurnGraph, surplus: int = 0) -> Rules:
    """The rules without a target that nobody could reach, even with `surplus` points to spare."""
    is_far = rules.turns and (rules.target or 0) > surplus + rules.turns * graph.best_points
    if is_far and not rules.exact_finish:
        rules = replace(rules, target=None)
    return rules if rules.target else replace(rules, finish_round=False)


def positions_of(rules: Rules, graph: TurnGraph) -> Positions:
    return _ByScores(rules, graph) if rules.target else _ByLead(rules, graph)
