"""A game's win chances are solved where that is within the limits, and are otherwise estimated."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property, lru_cache, reduce
from typing import NamedTuple

import numpy as np

from tuple_out_cli.core.progress import Report, long_task
from tuple_out_cli.games.tuple_out.engine import Position
from tuple_out_cli.games.tuple_out.rules import (
    MOST_PLAY_OFF_ROUNDS,
    Numbers,
    Rules,
    ends_with_turn,
    play_off_rules,
)
from tuple_out_cli.games.tuple_out.scoring import simply_adds
from tuple_out_cli.games.tuple_out.solver import duel_solver, limits
from tuple_out_cli.games.tuple_out.solver.cache import cache_key, cached_values
from tuple_out_cli.games.tuple_out.solver.estimate import (
    DuelEstimate,
    LastLap,
    RaceEstimate,
    against_all,
)
from tuple_out_cli.games.tuple_out.solver.game_end import (
    ending_that_matters,
    final_share,
)
from tuple_out_cli.games.tuple_out.solver.grid_solver import (
    SETTLED,
    GridSolution,
    figure_count,
    solve_grid,
)
from tuple_out_cli.games.tuple_out.solver.score_grid import ScoreGrid
from tuple_out_cli.games.tuple_out.solver.solo_solver import SoloPoints, SoloTurns
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats, Ints, TurnGraph, turn_graph
from tuple_out_cli.games.tuple_out.solver.turn_solver import cautious_chances
from tuple_out_cli.games.tuple_out.solver.valuation import Tabled, ThisTurn, Valuation

_MOST_EXACT_PLAYERS = 3


def valuation_for(rules: Rules, players: int, surplus: int = 0) -> Valuation:
    """Choose the valuation for so many players. No players means that no scores are known.

    The valuation covers games that start on up to `surplus` points.
    """
    graph = turn_graph(rules)
    # This raises an error for a way of scoring that no method here can handle.
    graph.scoring(rules)
    rules = ending_that_matters(rules, graph, surplus)
    if players == 0:
        return ThisTurn(rules, graph)
    if players == 1 and rules.turns:
        return SoloPoints(rules, graph, surplus)
    if players == 1:
        return SoloTurns(rules, graph)
    exact = _exact_chances(rules, graph, players, surplus)
    return exact or EstimatedChances(rules, graph, players, surplus)


def _exact_chances(
    rules: Rules, graph: TurnGraph, players: int, surplus: int
) -> "ExactChances | None":
    """Choose the solver for a game, or give None if the game is past that solver's limits."""
    if players > _MOST_EXACT_PLAYERS:
        return None
    exact: ExactChances
    if duel_solver.is_plain_duel(rules, graph, players):
        exact = DuelChances(rules, graph)
    else:
        exact = GridChances(rules, graph, players, surplus)
    if not exact.solvable:
        return None
    return exact


def surplus_of(position: Position, rules: Rules) -> int:
    """Say how far a position's scores go beyond any that play from 0 could have reached by then."""
    best_points = turn_graph(rules).best_points
    surplus = 0
    for seat, score in enumerate(position.scores):
        if rules.turns:
            turns_played = position.round - 1
            if seat < position.seat:
                turns_played += 1
            surplus = max(surplus, score - best_points * turns_played)
        if rules.target:
            surplus = max(surplus, score - (rules.target - 1 + best_points))
    return surplus


class GameFigures(NamedTuple):
    """These figures describe whole games among perfect players."""

    seat_chances: list[float]
    tie_chance: float
    expected_turns: float
    skill: float  # This is a perfect player's chance among players who never re-roll.


class ExactChances(Tabled):
    """This is all that the rest of the program asks of the duel solver and of the grid solver."""

    unit = "chance"
    position_count: int

    @abstractmethod
    def position_number(self, seat: int, round_number: int, scores: Sequence[Numbers]) -> Ints:
        """Number the position with `seat` to move. Those that share a number are played alike."""

    @abstractmethod
    def game_figures(self) -> GameFigures:
        """Give the figures of a game that starts with no points."""


class DuelChances(ExactChances):
    """These chances come from the duel solver."""

    def __init__(self, rules: Rules, graph: TurnGraph) -> None:
        self._positions = duel_solver.positions_of(rules, graph)
        self.position_count = self._positions.count
        size = self.position_count + len(duel_solver.FINISHED)
        super().__init__(rules, graph, "win chances", size)

    def _compute(self, report: Report) -> Floats:
        return duel_solver.solve_duel(self._positions, report)

    def after_turn(
        self, seat: int, round_number: int, scores: Sequence[Numbers], who: int
    ) -> Floats:
        assert self.values is not None
        after = self._positions.after(seat, round_number, scores[seat], scores[1 - seat])
        next_players_chance = self.values[after]
        if who == seat:
            return 1 - next_players_chance
        return next_players_chance

    def position_number(self, seat: int, round_number: int, scores: Sequence[Numbers]) -> Ints:
        return self._positions.number(seat, round_number, scores[seat], scores[1 - seat])

    def game_figures(self) -> GameFigures:
        figures = cached_values(cache_key("analysis", self.rules), 4, self._follow)
        starters_chance, tie_chance, turns, skill = figures.tolist()
        return GameFigures([starters_chance, 1 - starters_chance], tie_chance, turns, skill)

    def _follow(self) -> Floats:
        values = self.values
        assert values is not None
        with long_task("Analyzing") as report:
            return duel_solver.follow_duel(self._positions, values, report)


class GridChances(ExactChances):
    """These chances come from the grid solver."""

    def __init__(self, rules: Rules, graph: TurnGraph, players: int, surplus: int) -> None:
        self.grid = ScoreGrid(rules, graph, players, surplus)
        self.position_count = self.grid.count
        name = f"{players} seats in {self.grid.count} positions"
        # In the cache, the chances are followed by the start's figures, and then by the doubt.
        self._chance_count = self.grid.count_with_finished * players
        super().__init__(rules, graph, name, self._chance_count + figure_count(players) + 1)

    @cached_property
    def _play_offs(self) -> "dict[int, GridChances]":
        """Give the game that settles a tie, for each number of leaders."""
        if not self.rules.tie_break:
            return {}
        leaders = range(2, self.grid.players + 1)
        return {count: _play_off_chances(play_off_rules(self.rules), count) for count in leaders}

    @property
    def work(self) -> int:
        work = self.grid.count * self.graph.move_count
        if self.grid.goes_back:
            work *= limits.FALL_COST
        for play_off in self._play_offs.values():
            work += MOST_PLAY_OFF_ROUNDS * play_off.grid.count * self.graph.move_count
        return work

    @property
    def solvable(self) -> bool:
        counts = [self.grid.count, *(game.grid.count for game in self._play_offs.values())]
        return max(counts) <= limits.MAX_GRID_POSITIONS and self.work <= limits.MAX_GRID_WORK

    @property
    def why_inexact(self) -> str | None:
        if self._solution.doubt <= SETTLED:
            return None
        return "under these rules, perfect players never settle on one way to play"

    def _compute(self, report: Report) -> Floats:
        cautious = cautious_chances(self.graph)
        play_offs = {count: game._solution.start for count, game in self._play_offs.items()}
        solution = solve_grid(self.grid, lambda turns: cautious, report, play_offs)
        return np.concatenate([solution.chances.ravel(), solution.start, [solution.doubt]])

    @cached_property
    def _solution(self) -> GridSolution:
        assert self.values is not None
        chances = self.values[: self._chance_count].reshape(-1, self.grid.players)
        return GridSolution(chances, self.values[self._chance_count : -1], float(self.values[-1]))

    def after_turn(
        self, seat: int, round_number: int, scores: Sequence[Numbers], who: int
    ) -> Floats:
        after = self.grid.after(seat, round_number, scores)
        place = (who - seat - 1) % len(scores)
        return np.asarray(self._solution.chances[after, place])

    def position_number(self, seat: int, round_number: int, scores: Sequence[Numbers]) -> Ints:
        return self.grid.number(seat, round_number, scores)

    def game_figures(self) -> GameFigures:
        solution = self._solution
        seat_chances = self.start([0] * self.grid.players)
        return GameFigures(
            seat_chances, solution.tie_chance, solution.expected_turns, solution.skill
        )


@lru_cache(4 * MOST_PLAY_OFF_ROUNDS)
def _play_off_chances(rules: Rules, leaders: int) -> GridChances:
    """Give a round of a play-off, which every earlier round shares."""
    return GridChances(rules, turn_graph(rules), leaders, surplus=0)


class EstimatedChances(Valuation):
    """These chances come from the race estimate if it suits, and else from a duel with each rival.

    Those duels are solved exactly if they are within the limits.
    """

    unit = "chance"

    def __init__(self, rules: Rules, graph: TurnGraph, players: int, surplus: int) -> None:
        super().__init__(rules, graph)
        self._players = players
        self._surplus = surplus
        suits_duel_estimate = players == 2 and simply_adds(rules)
        self._is_race = not suits_duel_estimate and RaceEstimate.suits(rules, graph)

    @property
    def why_inexact(self) -> str:
        if self._players > _MOST_EXACT_PLAYERS:
            return "only games of up to three players are solved exactly"
        return limits.PAST_THE_LIMIT

    @cached_property
    def race(self) -> RaceEstimate | None:
        """Give the race estimate, if that is the one in use."""
        if not self._is_race:
            return None
        race = RaceEstimate(self.rules, self.graph, self._players)
        if not race.is_complete:
            return None
        return race

    @cached_property
    def _exact_duel(self) -> Valuation | None:
        return _exact_chances(self.rules, self.graph, 2, self._surplus)

    @cached_property
    def _rough_duel(self) -> DuelEstimate:
        return DuelEstimate(self.rules, self.graph)

    def solve(self) -> None:
        if self.race is None and self._exact_duel:
            self._exact_duel.solve()

    def is_quick(self, seconds: float = 0.2) -> bool:
        if self._exact_duel:
            return self._exact_duel.is_quick(seconds)
        return not self._is_race

    def after_turn(
        self, seat: int, round_number: int, scores: Sequence[Numbers], who: int
    ) -> Floats:
        if self.race:
            return self.race.chance_after(seat, scores, who)
        rivals = [rival for rival in range(len(scores)) if rival != who]
        duels = [self._duel(seat, round_number, scores, who, rival) for rival in rivals]
        if len(duels) == 1:
            return duels[0]
        rules = self.rules
        if rules.lowest_wins and rules.target:
            # A duel ends only when one of its two reaches the target, and here neither need do so.
            is_last_lap = reduce(np.maximum, scores) >= rules.target
            if np.any(is_last_lap):
                last_duels = LastLap(rules, self.graph).duels(seat, round_number, scores, who)
                pairs = zip(last_duels, duels, strict=True)
                duels = [np.where(is_last_lap, last, usual) for last, usual in pairs]
        over = ends_with_turn(list(scores), seat, round_number, self.rules)
        return np.where(over, final_share(scores, who, self.rules), against_all(duels))

    def _duel(
        self, seat: int, round_number: int, scores: Sequence[Numbers], who: int, rival: int
    ) -> Floats:
        """Give the chance of `who` against one rival, as if nobody else were playing."""
        seats = sorted((who, rival))
        pair = [scores[each] for each in seats]
        own_seat = seats.index(who)
        # Find which of the two has played last, and in which round.
        if seat < seats[0]:
            last_seat = 1
            round_number -= 1
        elif seat < seats[1]:
            last_seat = 0
        else:
            last_seat = 1

        if self._exact_duel:
            return self._exact_duel.after_turn(last_seat, round_number, pair, own_seat)
        chance = self._rough_duel.chance_after(
            last_seat, round_number, pair[last_seat], pair[1 - last_seat]
        )
        if own_seat == last_seat:
            return chance
        return 1 - chance
