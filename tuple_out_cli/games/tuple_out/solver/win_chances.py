"""A game's win chances are solved where that is within the limits, and are otherwise estimated."""

from functools import cached_property, lru_cache, reduce
from typing import cast

import numpy as np
from msgspec.structs import replace

from tuple_out_cli.core.progress import Report, long_task
from tuple_out_cli.core.text import spelled
from tuple_out_cli.games.tuple_out.bonuses import Ending
from tuple_out_cli.games.tuple_out.flow import NOTHING, After, Position, after_turn, starting_on
from tuple_out_cli.games.tuple_out.rules import (
    MOST_PLAY_OFF_ROUNDS,
    Rules,
    calm_rules,
    can_tie,
    play_off_rules,
)
from tuple_out_cli.games.tuple_out.solver import duel_solver, limits
from tuple_out_cli.games.tuple_out.solver.cache import cache_key, cached_values, stored_values
from tuple_out_cli.games.tuple_out.solver.estimate import (
    CalmEstimate,
    DuelEstimate,
    LastLap,
    RaceEstimate,
    against_all,
)
from tuple_out_cli.games.tuple_out.solver.figures import SETTLED, GameFigures, figure_count
from tuple_out_cli.games.tuple_out.solver.general_solver import Listing, Table
from tuple_out_cli.games.tuple_out.solver.grid_solver import GridSolution, solve_grid
from tuple_out_cli.games.tuple_out.solver.score_grid import ScoreGrid
from tuple_out_cli.games.tuple_out.solver.solo_solver import SoloPoints, SoloTurns
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats, Ints, TurnGraph, turn_graph
from tuple_out_cli.games.tuple_out.solver.turn_solver import cautious_chances
from tuple_out_cli.games.tuple_out.solver.valuation import (
    WORK_A_SECOND,
    Tabled,
    ThisTurn,
    Valuation,
)

_MOST_GRID_SEATS = 3
_LISTED_COST = 4  # A listed position takes about so many times as long as one of a duel.
_NEVER_SETTLES = "under these rules, perfect players never settle on one way to play"


def valuation_for(rules: Rules, seat_count: int, surplus: int = 0) -> Valuation:
    """Choose the valuation for so many players. No players means that no scores are known.

    The valuation covers games that start on up to `surplus` points.
    """
    graph = turn_graph(rules)
    rules = _ending_that_matters(rules, graph, surplus)
    if seat_count == 0:
        return ThisTurn(rules, graph)
    if seat_count == 1 and rules.turns:
        return SoloPoints(rules, graph, surplus)
    if seat_count == 1:
        return SoloTurns(rules, graph)
    exact = _exact_chances(rules, graph, seat_count, surplus)
    return exact or estimate_for(rules, graph, seat_count, surplus)


def estimate_for(rules: Rules, graph: TurnGraph, seat_count: int, surplus: int) -> Valuation:
    if not rules.between_players:
        return EstimatedChances(rules, graph, seat_count, surplus)
    calm = calm_rules(rules)
    surplus += graph.best_points * (rules.turns or 1)  # Extra turns outrun any calm game's scores.
    return CalmEstimate(rules, graph, EstimatedChances(calm, turn_graph(calm), seat_count, surplus))


def _ending_that_matters(rules: Rules, graph: TurnGraph, surplus: int) -> Rules:
    """Drop a target that nobody could reach in time, even from a start of `surplus` points."""
    if rules.turns and rules.target and not (rules.exact_finish or rules.between_players):
        highest_score = surplus + rules.turns * graph.best_points
        if rules.target > highest_score:
            rules = replace(rules, target=None)
    if rules.target is None:
        rules = replace(rules, finish_round=False, last_turn=False)
    if not can_tie(rules):
        rules = replace(rules, tie_break=False)
    return rules


def _exact_chances(
    rules: Rules, graph: TurnGraph, seat_count: int, surplus: int
) -> "ExactChances | None":
    """Choose the solver for a game, or give None if the game is past that solver's limits."""
    exact: ExactChances
    if seat_count == 2 and not limits.unknown_keys(rules, limits.DUEL_KEYS):
        exact = DuelChances(rules, graph)
    else:
        exact = _with_all_figures(rules, graph, seat_count, surplus)
    if not exact.solvable:
        return None
    return exact


def _with_all_figures(
    rules: Rules, graph: TurnGraph, seat_count: int, surplus: int
) -> "GridChances | GeneralChances":
    if seat_count <= _MOST_GRID_SEATS and not limits.unknown_keys(rules, limits.GRID_KEYS):
        return GridChances(rules, graph, seat_count, surplus)
    return GeneralChances(rules, graph, seat_count, surplus)


def _play_offs(rules: Rules, seat_count: int) -> "dict[int, GridChances | GeneralChances]":
    """Give the game that settles a tie, for each number of leaders."""
    if not rules.tie_break:
        return {}
    return {count: _play_off(play_off_rules(rules), count) for count in range(2, seat_count + 1)}


@lru_cache(8 * MOST_PLAY_OFF_ROUNDS)
def _play_off(rules: Rules, leaders: int) -> "GridChances | GeneralChances":
    """Give a round of a play-off, which every earlier round shares."""
    return _with_all_figures(rules, turn_graph(rules), leaders, surplus=0)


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


class DuelChances(Tabled):
    """These chances come from the duel solver."""

    unit = "chance"

    def __init__(self, rules: Rules, graph: TurnGraph) -> None:
        self._positions = duel_solver.positions_of(rules, graph)
        size = self._positions.count + len(duel_solver.FINISHED)
        super().__init__(rules, graph, "win chances", size)

    def _compute(self, report: Report) -> Floats:
        return duel_solver.solve_duel(self._positions, report)

    def value(self, position: Position, who: int) -> Floats:
        assert self.values is not None
        movers_chance: Floats = self.values.take(self.number(position), mode="clip")
        if who == position.seat:
            return movers_chance
        return 1 - movers_chance

    def number(self, position: Position) -> Ints:
        theirs = position.scores[1 - position.seat]
        return self._positions.number(position.seat, position.round, position.own_score, theirs)

    def game_figures(self, start: Position) -> GameFigures:
        key = cache_key(f"analysis from {start.scores}", self.rules)
        figures = cached_values(key, lambda: self._follow(start))
        starters_chance, tie_chance, turns, skill = figures.tolist()
        return GameFigures([starters_chance, 1 - starters_chance], tie_chance, turns, skill)

    def _follow(self, start: Position) -> Floats:
        values = self.values
        assert values is not None
        with long_task("Analyzing") as report:
            return duel_solver.follow_duel(self._positions, values, self.number(start), report)


class GridChances(Tabled):
    """These chances come from the grid solver."""

    unit = "chance"

    def __init__(self, rules: Rules, graph: TurnGraph, seat_count: int, surplus: int) -> None:
        self.grid = ScoreGrid(rules, graph, seat_count, surplus)
        name = f"{seat_count} seats in {self.grid.count} positions"
        # In the cache, the chances are followed by the start's figures, and then by the doubt.
        self._chance_count = self.grid.count_with_finished * seat_count
        super().__init__(rules, graph, name, self._chance_count + figure_count(seat_count) + 1)

    @cached_property
    def _play_offs(self) -> "dict[int, GridChances]":
        return cast(dict[int, GridChances], _play_offs(self.rules, self.grid.seat_count))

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
        return _NEVER_SETTLES

    def _solve_from(self, start: Position, report: Report) -> GridSolution:
        cautious = cautious_chances(self.graph)
        play_offs = {count: game.start_figures() for count, game in self._play_offs.items()}
        return solve_grid(self.grid, start, lambda turns: cautious, report, play_offs)

    def _compute(self, report: Report) -> Floats:
        solution = self._solve_from(starting_on([0] * self.grid.seat_count), report)
        return np.concatenate([solution.chances.ravel(), solution.start, [solution.doubt]])

    @cached_property
    def _solution(self) -> GridSolution:
        assert self.values is not None
        chances = self.values[: self._chance_count].reshape(-1, self.grid.seat_count)
        return GridSolution(chances, self.values[self._chance_count : -1], float(self.values[-1]))

    def value(self, position: Position, who: int) -> Floats:
        waits = (who - position.seat) % self.grid.seat_count
        return np.asarray(self._solution.chances[self.grid.number(position), waits])

    def result(self, after: After, who: int) -> Floats:
        next_seat = after.position.seat
        finished = self.grid.finished(next_seat, after.leaders(self.rules))
        return np.asarray(
            self._solution.chances[finished, (who - next_seat) % self.grid.seat_count]
        )

    def start_figures(self) -> Floats:
        return self._solution.start

    def game_figures(self, start: Position) -> GameFigures:
        if not any(start.scores):
            return GameFigures.of(self.start_figures())
        # The cache keeps only the chances of other positions, so the grid is solved once more.
        key = cache_key(f"grid from {start.scores}", self.rules)
        with long_task("Solving the game") as report:
            return GameFigures.of(cached_values(key, lambda: self._solve_from(start, report).start))


class GeneralChances(Valuation):
    """These chances come from the general solver. It adds any position that a game cannot reach."""

    unit = "chance"

    def __init__(self, rules: Rules, graph: TurnGraph, seat_count: int, surplus: int) -> None:
        super().__init__(rules, graph)
        self._seat_count = seat_count
        self._surplus = surplus
        self._listing = Listing(rules, graph, seat_count)
        self._start = starting_on([0] * seat_count)
        self._cache_key = cache_key(f"{seat_count} seats, listed", rules)

    @cached_property
    def _stored(self) -> Floats | None:
        return stored_values(self._cache_key)

    @cached_property
    def _listed(self) -> tuple[Ints, Ints] | None:
        root = self._listing.key(self._start).ravel()
        with long_task("Listing the positions"):
            return self._listing.reach(root, root[:0], self._most_positions)

    @property
    def _most_positions(self) -> int:
        return min(limits.MAX_LISTED_POSITIONS, limits.MAX_LISTED_WORK // self.graph.move_count)

    @cached_property
    def solvable(self) -> bool:
        if self._seat_count > limits.MAX_LISTED_SEATS:
            return False
        # A grid is counted at once, so most games that are too large are never listed.
        grid = ScoreGrid(self.rules, self.graph, self._seat_count, self._surplus)
        if grid.count > self._most_positions:
            return False
        if self.rules.between_players and self._rough_count(grid) > self._most_positions:
            return False
        if self._stored is not None:
            return True
        play_offs = _play_offs(self.rules, self._seat_count).values()
        return self._listed is not None and all(game.solvable for game in play_offs)

    def _rough_count(self, grid: ScoreGrid) -> int:
        """Allow for whose turn it is, whether it is an extra one, and which rivals are missing."""
        count = grid.count
        if grid.ignores_seats:
            count *= self._seat_count
        if "extra_turn" in self.rules.effects:
            count *= 2
        if "miss_turn" in self.rules.effects:
            count <<= self._seat_count - 1
        return count

    @cached_property
    def _table(self) -> Table:
        """Give the solved game. In the cache, its doubt is followed by its keys and its figures."""
        play_offs = {}
        if self._stored is None:
            games = _play_offs(self.rules, self._seat_count)
            play_offs = {count: game.start_figures() for count, game in games.items()}
        table = Table(self._listing, play_offs)

        def solve() -> Floats:
            assert self._listed is not None
            with long_task("Solving the game") as report:
                table.add(*self._listed, report)
            return np.concatenate([[table.doubt], table.keys.view(float), table.figures.ravel()])

        values = cached_values(self._cache_key, solve)
        count = len(values) // (1 + figure_count(self._seat_count))
        table.doubt = float(values[0])
        table.keys = values[1 : 1 + count].view(np.int64)
        table.figures = values[1 + count :].reshape(count, -1)
        return table

    def _rows(self, keys: Ints) -> Ints:
        """Find these keys in the table. A head start, or a question, may add some to it."""
        table = self._table
        rows = np.searchsorted(table.keys, keys)
        is_new = table.keys.take(rows, mode="clip") != keys
        if not is_new.any():
            return rows
        with long_task("Solving the game") as report:
            listed = self._listing.reach(keys[is_new], table.keys, 4 * self._most_positions)
            if listed is None:
                raise limits.TooLargeError("From these scores, the game is too large to solve.")
            table.add(*listed, report)
        return np.searchsorted(table.keys, keys)

    def _figures(self, keys: Ints) -> Floats:
        rows = self._rows(keys)
        return np.asarray(self._table.figures[rows])

    def value(self, position: Position, who: int) -> Floats:
        return self._figures(self._listing.key(position))[..., who].clip(0, 1)

    def after(self, position: Position, ending: Ending, who: int) -> Floats:
        keys = self._listing.key_after(after_turn(position, ending, self.rules))
        return self._figures(keys)[..., who].clip(0, 1)

    def start_figures(self) -> Floats:
        return self._figures(self._listing.key(self._start))

    def game_figures(self, start: Position) -> GameFigures:
        return GameFigures.of(self._figures(self._listing.key(start)))

    @property
    def why_inexact(self) -> str | None:
        return None if self._table.doubt <= SETTLED else _NEVER_SETTLES

    def solve(self) -> None:
        _ = self._table

    def is_quick(self, seconds: float = 0.2) -> bool:
        if self._stored is not None or self._listed is None:
            return True
        keys, _ = self._listed
        return len(keys) * self.graph.move_count * _LISTED_COST <= seconds * WORK_A_SECOND


ExactChances = DuelChances | GridChances | GeneralChances


class EstimatedChances(Valuation):
    """These chances come from the race estimate if it suits, and else from a duel with each rival.

    Those duels are solved exactly if they are within the limits.
    """

    unit = "chance"

    def __init__(self, rules: Rules, graph: TurnGraph, seat_count: int, surplus: int) -> None:
        super().__init__(rules, graph)
        self._seat_count = seat_count
        self._surplus = surplus
        suits_duel_estimate = seat_count == 2 and rules.simply_adds
        self._is_race = not suits_duel_estimate and RaceEstimate.suits(rules, graph)

    @property
    def why_inexact(self) -> str:
        if self._seat_count > _MOST_GRID_SEATS:
            return f"a game of {spelled(self._seat_count)} is too large to solve exactly"
        return limits.PAST_THE_LIMIT

    @cached_property
    def race(self) -> RaceEstimate | None:
        """Give the race estimate, if that is the one in use."""
        if not self._is_race:
            return None
        race = RaceEstimate(self.rules, self.graph, self._seat_count)
        if not race.is_complete:
            return None
        return race

    @cached_property
    def _duel(self) -> Valuation:
        exact = _exact_chances(self.rules, self.graph, 2, self._surplus)
        return exact or DuelEstimate(self.rules, self.graph)

    def solve(self) -> None:
        if self.race is None:
            self._duel.solve()

    def is_quick(self, seconds: float = 0.2) -> bool:
        if isinstance(self._duel, ExactChances):
            return self._duel.is_quick(seconds)
        return not self._is_race

    def value(self, position: Position, who: int) -> Floats:
        if self.race:
            return self.race.chance(position, who)
        rivals = [rival for rival in range(self._seat_count) if rival != who]
        duels = [self._chance_in_duel(position, who, rival) for rival in rivals]
        if len(duels) == 1:
            return duels[0]
        rules = self.rules
        if rules.lowest_wins and rules.target:
            # A duel ends only when one of its two reaches the target, and here neither need do so.
            is_last_lap = reduce(np.maximum, position.scores) >= rules.target
            if np.any(is_last_lap):
                last_duels = LastLap(rules, self.graph).duels(position, who)
                pairs = zip(last_duels, duels, strict=True)
                duels = [np.where(is_last_lap, last, usual) for last, usual in pairs]
        return against_all(duels)

    def _chance_in_duel(self, position: Position, who: int, rival: int) -> Floats:
        """Give the chance of `who` against one rival, as if nobody else were playing."""
        first, second = sorted((who, rival))
        pair = (position.scores[first], position.scores[second])
        # The duel may be over though the game is not, so it is asked about its last turn.
        if position.seat <= first:
            last_turn = Position(1, position.round - 1, pair)
        elif position.seat <= second:
            last_turn = Position(0, position.round, pair)
        else:
            last_turn = Position(1, position.round, pair)
        return self._duel.after(last_turn, NOTHING, int(who == second))
