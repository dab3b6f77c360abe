"""Each player's chance to win: solved where that is within the limits, and else estimated."""

from collections.abc import Sequence
from functools import cached_property, reduce

import numpy as np

from tuple_out_cli.core.progress import Report
from tuple_out_cli.games.tuple_out.engine import Position
from tuple_out_cli.games.tuple_out.rules import Numbers, Rules, is_over, simply_adds
from tuple_out_cli.games.tuple_out.solver import limits
from tuple_out_cli.games.tuple_out.solver.estimate import DuelEstimate, RaceEstimate, against_all
from tuple_out_cli.games.tuple_out.solver.game_solver import solve_game
from tuple_out_cli.games.tuple_out.solver.grid_solver import SETTLED, GridSolution, solve_grid
from tuple_out_cli.games.tuple_out.solver.positions import (
    FINISHED,
    ending_that_matters,
    positions_of,
)
from tuple_out_cli.games.tuple_out.solver.score_grid import ScoreGrid
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats, Scoring, TurnGraph, turn_graph
from tuple_out_cli.games.tuple_out.solver.turn_solver import cautious_chances
from tuple_out_cli.games.tuple_out.solver.valuation import (
    SoloPoints,
    SoloTurns,
    Tabled,
    ThisTurn,
    Valuation,
)

_FIGURES = 4  # of a grid's solution, which follow its chances in the cache


class DuelChances(Tabled):
    """Two players whose turns only add points."""

    unit = "chance"
    _name = "win chances"

    def __init__(self, rules: Rules, graph: TurnGraph) -> None:
        super().__init__(rules, graph)
        self.positions = positions_of(rules, graph)
        self._count = self.positions.count + len(FINISHED)

    def _compute(self, report: Report) -> Floats:
        return solve_game(self.graph, self.positions, report)

    def after_turn(
        self, seat: int, round_number: int, scores: Sequence[Numbers], who: int
    ) -> Floats:
        assert self.values is not None
        others = self.values[
            self.positions.after(seat, round_number, scores[seat], scores[1 - seat])
        ]
        return 1 - others if who == seat else others


class GridChances(Tabled):
    """Three players, or two under any rules."""

    unit = "chance"

    def __init__(self, rules: Rules, graph: TurnGraph, players: int, surplus: int) -> None:
        super().__init__(rules, graph)
        self.grid = ScoreGrid(rules, graph, players, surplus)
        self._count = (self.grid.count + 2**players) * players + _FIGURES
        self._name = f"{players} seats in {self.grid.count} positions"

    @property
    def work(self) -> int:
        return (
            self.grid.count
            * self.graph.move_count
            * (limits.FALL_COST if self.grid.goes_back else 1)
        )

    @property
    def solvable(self) -> bool:
        return self.grid.count <= limits.MAX_GRID_POSITIONS and self.work <= limits.MAX_GRID_WORK

    @property
    def why_inexact(self) -> str | None:
        if self.solution.doubt <= SETTLED:
            return None
        return "under these rules, perfect players never settle on one way to play"

    @cached_property
    def solution(self) -> GridSolution:
        assert self.values is not None
        chances = self.values[:-_FIGURES].reshape(-1, self.grid.players)
        return GridSolution(chances, *self.values[-_FIGURES:].tolist())

    def _compute(self, report: Report) -> Floats:
        cautious = cautious_chances(self.graph)
        chances, *figures = solve_grid(self.grid, lambda _: cautious, report)
        return np.append(chances, np.array(figures))

    def after_turn(
        self, seat: int, round_number: int, scores: Sequence[Numbers], who: int
    ) -> Floats:
        after = self.grid.after(seat, round_number, scores)
        return np.asarray(self.solution.chances[after, (who - seat - 1) % len(scores)])


class EstimatedChances(Valuation):
    unit = "chance"

    def __init__(self, rules: Rules, graph: TurnGraph, players: int, surplus: int) -> None:
        super().__init__(rules, graph)
        self._players, self._surplus = players, surplus
        is_plain_duel = players == 2 and simply_adds(rules)
        self._is_race = not is_plain_duel and RaceEstimate.suits(rules, graph)

    @property
    def why_inexact(self) -> str:
        if self._players > 3:
            return "only games of up to three players are solved exactly"
        return limits.PAST_THE_LIMIT

    @cached_property
    def race(self) -> RaceEstimate | None:
        race = RaceEstimate(self.rules, self.graph, self._players) if self._is_race else None
        return race if race and race.is_complete else None

    @cached_property
    def _exact_duel(self) -> Valuation | None:
        return exact_chances(self.rules, self.graph, 2, self._surplus)

    @cached_property
    def _rough_duel(self) -> DuelEstimate:
        return DuelEstimate(self.rules, self.graph)

    def solve(self) -> None:
        if self.race is None and self._exact_duel:
            self._exact_duel.solve()

    def is_quick(self, seconds: float = 0.2) -> bool:
        return self._exact_duel.is_quick(seconds) if self._exact_duel else not self._is_race

    def after_turn(
        self, seat: int, round_number: int, scores: Sequence[Numbers], who: int
    ) -> Floats:
        if self.race:
            return self.race.chance_after(seat, scores, who)
        rivals = [rival for rival in range(len(scores)) if rival != who]
        duels = [self._duel(seat, round_number, scores, who, rival) for rival in rivals]
        if len(duels) == 1:
            return duels[0]
        top = reduce(np.maximum, scores)
        share = (scores[who] == top) / sum(np.asarray(score == top, int) for score in scores)
        over = is_over(top, seat == len(scores) - 1, round_number, self.rules)
        return np.where(over, share, against_all(duels))

    def _duel(
        self, seat: int, round_number: int, scores: Sequence[Numbers], who: int, rival: int
    ) -> Floats:
        """The chance of `who` against the rival, as if nobody else were playing."""
        first, second = sorted((who, rival))
        last, other = (first, second) if first <= seat < second else (second, first)
        turn = (int(last == second), round_number - (seat < first))
        if self._exact_duel:
            pair = [scores[first], scores[second]]
            return self._exact_duel.after_turn(*turn, pair, int(who == second))
        chance = self._rough_duel.chance_after(*turn, scores[last], scores[other])
        return chance if who == last else 1 - chance


def exact_chances(
    rules: Rules, graph: TurnGraph, players: int, surplus: int
) -> DuelChances | GridChances | None:
    if players > 3:
        return None
    is_plain_duel = players == 2 and graph.scoring(rules) is Scoring.ADDS
    exact = (
        DuelChances(rules, graph) if is_plain_duel else GridChances(rules, graph, players, surplus)
    )
    return exact if exact.solvable else None


def surplus_of(position: Position, rules: Rules) -> int:
    """How far a position's scores go beyond any that play from 0 could have reached by then."""
    best, excesses = turn_graph(rules).best_points, [0]
    for seat, score in enumerate(position.scores):
        if rules.turns:
            excesses.append(score - best * (position.round - 1 + (seat < position.seat)))
        if rules.target:
            excesses.append(score - (rules.target - 1 + best))
    return max(excesses)


def valuation_for(rules: Rules, players: int, surplus: int = 0) -> Valuation:
    """The valuation for so many players. No players means no scores are known."""
    graph = turn_graph(rules)
    graph.scoring(rules)  # refuses what no method here can handle
    rules = ending_that_matters(rules, graph, surplus)
    if players == 0:
        return ThisTurn(rules, graph)
    if players == 1:
        return SoloPoints(rules, graph, surplus) if rules.turns else SoloTurns(rules, graph)
    exact = exact_chances(rules, graph, players, surplus)
    return exact or EstimatedChances(rules, graph, players, surplus)
