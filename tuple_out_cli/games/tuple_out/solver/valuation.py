"""What the end of a turn is worth to a player. The bot, hints, coach and review all ask here."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

import msgspec
import numpy as np

from tuple_out_cli.core.cache import cached_values, stored_values
from tuple_out_cli.core.progress import Report, long_task
from tuple_out_cli.games.tuple_out.rules import Numbers, Rules, score_after
from tuple_out_cli.games.tuple_out.solver.estimate import Estimate
from tuple_out_cli.games.tuple_out.solver.game_solver import solve_game
from tuple_out_cli.games.tuple_out.solver.limits import game_is_solvable
from tuple_out_cli.games.tuple_out.solver.positions import (
    FINISHED,
    ending_that_matters,
    positions_of,
)
from tuple_out_cli.games.tuple_out.solver.solo_solver import fewest_turns, most_points
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats, Ints, TurnGraph, turn_graph
from tuple_out_cli.games.tuple_out.solver.turn_solver import greedy_play

Unit = Literal["chance", "turns", "points"]
_SOLVER_VERSION = 1  # raise it when results change, so that no old one is read from the cache
_WORK_A_SECOND = 15_000_000  # roughly, in positions times the moves in a turn


def cache_key(what: str, rules: Rules) -> str:
    """Names a result by the rules that matter: not the variant's name, nor its bonuses' order."""
    bonuses = sorted(map(msgspec.json.encode, rules.bonus))
    return f"{what} {_SOLVER_VERSION} {msgspec.structs.replace(rules, bonus=())} {bonuses}"


class Valuation(ABC):
    """More is always better, so turns still to play count as negative."""

    unit: Unit
    exact = True

    def __init__(self, rules: Rules, graph: TurnGraph) -> None:
        self.rules = rules
        self.graph = graph

    @abstractmethod
    def after_turn(
        self, seat: int, round_number: int, scores: Sequence[Numbers], who: int
    ) -> Floats:
        """The worth to `who` of these scores, one for each player, when `seat` has just played."""

    def solve(self) -> None:  # noqa: B027 - some have nothing to solve
        """Do the slow work now, rather than at the first question."""

    def is_quick(self, seconds: float = 0.2) -> bool:
        """Whether `solve` would take about so long at most."""
        return True

    def worth(self, seat: int, round_number: int, scores: Ints) -> Floats:
        """For turns that start on scores [batch, player], each ending's worth [batch, score]."""
        columns = [column[:, None] for column in scores.T]
        columns[seat] = score_after(columns[seat], self.graph.scores, self.rules)
        return self.after_turn(seat, round_number, columns, seat)

    @cached_property
    def turn_points(self) -> float:
        return float(greedy_play(self.graph).keep_values[0, 0])


class ThisTurn(Valuation):
    """Only this turn's points count, as when the scores are not known."""

    unit = "points"

    def after_turn(
        self, seat: int, round_number: int, scores: Sequence[Numbers], who: int
    ) -> Floats:
        return np.asarray(scores[who], float)


class _Tabled(Valuation):
    """A valuation with one value for each position, solved once and kept in the cache."""

    _name: str
    _count: int

    @abstractmethod
    def _compute(self, report: Report) -> Floats: ...

    @property
    def solvable(self) -> bool:
        return game_is_solvable(self._count, self.graph.move_count)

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
        if not self.solvable or self._count * self.graph.move_count <= seconds * _WORK_A_SECOND:
            return True
        return stored_values(cache_key(self._name, self.rules), self._count) is not None


class SoloTurns(_Tabled):
    unit = "turns"
    _name = "solo turns"

    def __init__(self, rules: Rules, graph: TurnGraph) -> None:
        super().__init__(rules, graph)
        self._count = rules.target or 0
        self.exact = self.solvable

    def _compute(self, report: Report) -> Floats:
        return fewest_turns(self.graph, self.rules, report)

    def after_turn(
        self, seat: int, round_number: int, scores: Sequence[Numbers], who: int
    ) -> Floats:
        short = self._count - np.asarray(scores[0])
        if self.values is None:
            turns = np.maximum(short / self.turn_points + 0.5, 1)
        else:
            turns = self.values[np.minimum(scores[0], self._count - 1)]
        return np.where(short > 0, -turns, 0.0)


class SoloPoints(_Tabled):
    unit = "points"
    _name = "solo points"

    def __init__(self, rules: Rules, graph: TurnGraph) -> None:
        super().__init__(rules, graph)
        self._turns, self._target = rules.turns or 0, rules.target or 0
        self._count = self._turns * self._target
        self.exact = rules.target is None or super().solvable

    @property
    def solvable(self) -> bool:
        return self._count > 0 and super().solvable

    def _compute(self, report: Report) -> Floats:
        return most_points(self.graph, self.rules, report)

    def after_turn(
        self, seat: int, round_number: int, scores: Sequence[Numbers], who: int
    ) -> Floats:
        score = np.asarray(scores[0])
        if self.values is None or round_number == self._turns:
            final = score + (self._turns - round_number) * self.turn_points
            if self._target:
                final = np.minimum(final, self._target + self.turn_points / 2)
        else:
            final = self.values[round_number * self._target + np.minimum(score, self._target - 1)]
        return np.where(score >= (self._target or np.inf), score, final).astype(float)


class WinChances(_Tabled):
    """Exact for two players. For more, each rival is faced alone, and the odds against add up."""

    unit = "chance"
    _name = "win chances"

    def __init__(self, rules: Rules, graph: TurnGraph, players: int) -> None:
        super().__init__(rules, graph)
        self.positions = positions_of(rules, graph)
        self._count = self.positions.count + len(FINISHED)
        self.exact = players == 2 and self.solvable

    def _compute(self, report: Report) -> Floats:
        return solve_game(self.graph, self.positions, report)

    @cached_property
    def _estimate(self) -> Estimate:
        return Estimate(self.rules, self.graph)

    def after_turn(
        self, seat: int, round_number: int, scores: Sequence[Numbers], who: int
    ) -> Floats:
        duels = [
            self._duel(seat, round_number, scores, who, rival)
            for rival in range(len(scores))
            if rival != who
        ]
        if len(duels) == 1:
            return duels[0]
        with np.errstate(divide="ignore", over="ignore"):
            return np.asarray(1 / (1 + sum((1 - chance) / chance for chance in duels)))

    def _duel(
        self, seat: int, round_number: int, scores: Sequence[Numbers], who: int, rival: int
    ) -> Floats:
        """The chance of `who` against the rival, as if nobody else were playing."""
        first, second = sorted((who, rival))
        last, other = (first, second) if first <= seat < second else (second, first)
        turn = (int(last == second), round_number - (seat < first), scores[last], scores[other])
        if self.values is None:
            chance = self._estimate.chance_after(*turn)
        else:
            chance = 1 - self.values[self.positions.after(*turn)]
        return chance if who == last else 1 - chance


def valuation_for(rules: Rules, players: int, highest_score: int = 0) -> Valuation:
    """The valuation for so many players. No players means no scores are known.

    `highest_score` is the highest score of a made-up position, which play might never have reached.
    """
    graph = turn_graph(rules)
    graph.require_only_adds(rules)
    rules = ending_that_matters(rules, graph, highest_score)
    if players == 0:
        return ThisTurn(rules, graph)
    if players == 1:
        return SoloPoints(rules, graph) if rules.turns else SoloTurns(rules, graph)
    return WinChances(rules, graph, players)
