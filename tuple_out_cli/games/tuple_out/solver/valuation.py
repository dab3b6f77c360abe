"""What the end of a turn is worth to a player. The bot, hints, coach and review all ask here."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

import msgspec
import numpy as np

from tuple_out_cli.core.progress import Report, long_task
from tuple_out_cli.games.tuple_out.rules import Numbers, Rules
from tuple_out_cli.games.tuple_out.solver.cache import cached_values, stored_values
from tuple_out_cli.games.tuple_out.solver.limits import (
    MAX_SOLO_FALLING,
    PAST_THE_LIMIT,
    game_is_solvable,
)
from tuple_out_cli.games.tuple_out.solver.solo_solver import (
    fewest_turns,
    fewest_turns_with_falls,
    most_points,
)
from tuple_out_cli.games.tuple_out.solver.turn_graph import (
    Floats,
    Ints,
    Scoring,
    TurnGraph,
)
from tuple_out_cli.games.tuple_out.solver.turn_solver import usual_turn

Unit = Literal["chance", "turns", "points"]
_SOLVER_VERSION = 2  # raise it when results change, so that no old one is read from the cache
WORK_A_SECOND = 15_000_000  # roughly, in positions times the moves in a turn


def cache_key(what: str, rules: Rules) -> str:
    """Names a result by the rules that matter: not the variant's name, nor its bonuses' order."""
    bonuses = sorted(repr(dataclasses.replace(bonus, name="")) for bonus in rules.bonus)
    return f"{what} {_SOLVER_VERSION} {msgspec.structs.replace(rules, bonus=())} {bonuses}"


class Valuation(ABC):
    """More is always better, so turns still to play count as negative."""

    unit: Unit

    def __init__(self, rules: Rules, graph: TurnGraph) -> None:
        self.rules = rules
        self.graph = graph

    @property
    def why_inexact(self) -> str | None:
        """Why the figures are estimates, if they are."""
        return None

    @property
    def exact(self) -> bool:
        return self.why_inexact is None

    @abstractmethod
    def after_turn(
        self, seat: int, round_number: int, scores: Sequence[Numbers], who: int
    ) -> Floats:
        """The worth to `who` of these scores, one for each player, when `seat` has just played."""

    def standing(self, seat: int, round_number: int, scores: Sequence[int]) -> list[float]:
        """The worth to each player, when `seat` has just played."""
        return [
            float(self.after_turn(seat, round_number, scores, who)) for who in range(len(scores))
        ]

    def start(self, scores: Sequence[int]) -> list[float]:
        """The worth to each player of a game that begins on these scores."""
        return self.standing(len(scores) - 1, 0, scores)

    def solve(self) -> None:  # noqa: B027 - some have nothing to solve
        """Do the slow work now, rather than at the first question."""

    def is_quick(self, seconds: float = 0.2) -> bool:
        """Whether `solve` would take about so long at most."""
        return True

    def worth(self, seat: int, round_number: int, scores: Ints) -> Floats:
        """For turns that start on scores [batch, player], each ending's worth [batch, ending]."""
        columns = [column[:, None] for column in scores.T]
        columns[seat] = self.graph.after(scores[:, seat], self.rules)
        return self.after_turn(seat, round_number, columns, seat)

    @cached_property
    def turn_points(self) -> float:
        return max(float(usual_turn(self.graph, self.rules)[1].keep_values[0, 0]), 1e-9)


class ThisTurn(Valuation):
    """Only this turn's points count, as when the scores are not known."""

    unit = "points"

    def after_turn(
        self, seat: int, round_number: int, scores: Sequence[Numbers], who: int
    ) -> Floats:
        return np.asarray(scores[who], float)


class Tabled(Valuation):
    """A valuation with one value for each position, solved once and kept in the cache."""

    _name: str
    _count: int

    @abstractmethod
    def _compute(self, report: Report) -> Floats: ...

    @property
    def solvable(self) -> bool:
        return game_is_solvable(self._count, self.graph.move_count)

    @property
    def why_inexact(self) -> str | None:
        return None if self.solvable else PAST_THE_LIMIT

    @property
    def work(self) -> int:
        return self._count * self.graph.move_count

    @cached_property
    def values(self) -> Floats | None:
        """None past the limit for solving."""
        if not self.solvable:
            return None
        with long_task("Solving the game") as report:
            key = cache_key(self._name, self.rules)
            return cached_values(key, self._count, lambda: self._compute(report))

    def solve(self) -> None:
        _ = self.values

    def is_quick(self, seconds: float = 0.2) -> bool:
        if not self.solvable or self.work <= seconds * WORK_A_SECOND:
            return True
        return stored_values(cache_key(self._name, self.rules), self._count) is not None


class SoloTurns(Tabled):
    unit = "turns"
    _name = "solo turns"

    def __init__(self, rules: Rules, graph: TurnGraph) -> None:
        super().__init__(rules, graph)
        self._count = rules.target or 0
        self._falls = graph.scoring(rules) is Scoring.FALLS

    @property
    def solvable(self) -> bool:
        return super().solvable and not (self._falls and self._count > MAX_SOLO_FALLING)

    def _compute(self, report: Report) -> Floats:
        method = fewest_turns_with_falls if self._falls else fewest_turns
        return method(self.graph, self.rules, report)

    def after_turn(
        self, seat: int, round_number: int, scores: Sequence[Numbers], who: int
    ) -> Floats:
        short = self._count - np.asarray(scores[0])
        if self.values is None:
            turns = np.maximum(short / self.turn_points + 0.5, 1)
        else:
            turns = self.values[np.minimum(scores[0], self._count - 1)]
        return np.where(short > 0, -turns, 0.0)


class SoloPoints(Tabled):
    unit = "points"

    def __init__(self, rules: Rules, graph: TurnGraph, surplus: int) -> None:
        super().__init__(rules, graph)
        self._turns, self._target = rules.turns or 0, rules.target or 0
        self._scores = self._target
        if rules.target is None and graph.scoring(rules) is not Scoring.ADDS:
            self._scores = surplus + graph.best_points * (self._turns - 1) + 1
        self._count = self._turns * self._scores
        self._name = f"solo points {self._scores}"

    @property
    def why_inexact(self) -> str | None:
        """With no table, each turn simply adds its average."""
        return super().why_inexact if self._count else None

    @property
    def solvable(self) -> bool:
        return self._count > 0 and super().solvable

    def _compute(self, report: Report) -> Floats:
        return most_points(self.graph, self.rules, self._scores, report)

    def after_turn(
        self, seat: int, round_number: int, scores: Sequence[Numbers], who: int
    ) -> Floats:
        score = np.asarray(scores[0])
        if self.values is None or round_number == self._turns:
            final = score + (self._turns - round_number) * self.turn_points
            if self._target:
                final = np.minimum(final, self._target + self.turn_points / 2)
        else:
            final = self.values[round_number * self._scores + np.minimum(score, self._scores - 1)]
        return np.where(score >= (self._target or np.inf), score, final).astype(float)
