"""The grid solver finds every seat's exact chance among two or three players, under any rules.

Each plays for their own chance, and a tie is shared. The layers of a `ScoreGrid` are solved from
the end of the game back to its start. Where scores can fall, no order solves the game in one pass,
so the whole grid is then swept until it settles.

A position has a row of `figures`, with a chance and a skill for each player.
"""

from collections.abc import Callable, Mapping
from itertools import product
from typing import NamedTuple

import numpy as np

from tuple_out_cli.core.progress import Report, part_of
from tuple_out_cli.games.tuple_out.flow import Position
from tuple_out_cli.games.tuple_out.solver import turn_solver as turn
from tuple_out_cli.games.tuple_out.solver.figures import (
    SETTLED,
    TIE_COLUMN,
    TURN,
    TURNS_COLUMN,
    distance,
    finished_figures,
    settle,
)
from tuple_out_cli.games.tuple_out.solver.score_grid import ScoreGrid, Turns
from tuple_out_cli.games.tuple_out.solver.shared_policies import SharedPolicies
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats, Ints

# A style gives the chances [position, ending] with which a lesser player's turns end.
Style = Callable[[Turns], Floats]

# A sweep that changes the figures by no more than this is the last.
_STILL = 1e-12
_MOST_TURNS = 1e7 * TURN
# A scoreless round has this chance of ending in a tie, so that players who never score are level.
_LEAK = 1e-13
# In breaking ties between moves, a change in skill weighs this much against one in a chance.
_SKILL_STAKE = 0.01

# A pass improves one layer, and a sweep the whole grid. Once the free ones are used up, a policy
# is changed only for a clear gain, so that the players settle.
_FREE_PASSES = 8
_MOST_PASSES = 40
_FREE_SWEEPS = 10
_MOST_SWEEPS = 24


class GridSolution(NamedTuple):
    """This holds the chances in every position, and all the figures for the start of the game."""

    chances: Floats  # [position, player]
    start: Floats  # [figure]
    doubt: float  # The figures may be this far from those of perfect play.


def solve_grid(
    grid: ScoreGrid, start: Position, style: Style, report: Report, play_offs: Mapping[int, Floats]
) -> GridSolution:
    """Solve every position of a grid. The skill is measured against players of this style.

    Where ties are played off, `play_offs` has the figures of one for each number of leaders.
    """
    return _Solver(grid, start, style, play_offs).solve(report)


class _Layer:
    """This holds some positions, with the way that each is played so far.

    best, lesser [position, ending]  are the chances of each ending for the two kinds of player.
    stays [position, ending]         says which endings change no score, and so stay in the layer.
    next [position]                  gives the row in the layer that those endings lead to.
    """

    def __init__(self, turns: Turns, grid: ScoreGrid, style: Style) -> None:
        self.numbers = turns.numbers
        self.successors = turns.successors
        after_no_points = self.successors[:, 0]
        can_stay = (after_no_points < grid.count) & (grid.rules.turns is None)
        self.stays = (self.successors == after_no_points[:, None]) & can_stay[:, None]
        self.has_loops = bool(can_stay.any())
        self.next = np.where(can_stay, np.searchsorted(self.numbers, after_no_points), 0)
        self.lesser = np.broadcast_to(style(turns), self.successors.shape)
        self.best = self.lesser.copy()


class _Solver:
    """This holds the figures [position, figure] of one grid while they are being worked out."""

    def __init__(
        self, grid: ScoreGrid, start: Position, style: Style, play_offs: Mapping[int, Floats]
    ) -> None:
        self._grid = grid
        self._style = style
        self._library = SharedPolicies(grid.graph)
        self._doubt = 0.0
        seat_count = grid.seat_count
        self._start = grid.number(start)

        self._level = finished_figures([True] * seat_count, {})
        self._figures: Floats = np.tile(self._level, (grid.count_with_finished, 1))
        for next_seat in range(seat_count):
            for leads in product([False, True], repeat=seat_count):
                if any(leads):
                    figures = finished_figures(leads, play_offs)
                    by_seat = figures[:TIE_COLUMN].reshape(2, seat_count)
                    figures[:TIE_COLUMN] = np.roll(by_seat, -next_seat, axis=1).ravel()
                    self._figures[grid.finished(next_seat, leads)] = figures

        # After a turn everybody moves up one place, and the mover goes to the last.
        self._mover_after = seat_count - 1
        chances_after = np.roll(np.arange(seat_count), 1)
        skills_after = seat_count + chances_after
        self._columns_after = np.array([*chances_after, *skills_after, TIE_COLUMN, TURNS_COLUMN])
        # In the skill of any other player, the mover is one of the lesser players.
        self._mover_is_lesser = np.zeros(len(self._level), bool)
        self._mover_is_lesser[seat_count + 1 : 2 * seat_count] = True
        # These weigh the figures after a turn, by how much the mover's choice matters to each.
        self._stakes = np.ones(len(self._level))
        self._stakes[seat_count : 2 * seat_count] = 0
        self._stakes[seat_count + self._mover_after] = _SKILL_STAKE

    def solve(self, report: Report) -> GridSolution:
        grid = self._grid
        expected_sweeps = _FREE_SWEEPS if grid.goes_back else 1
        report_first_sweep = part_of(report, 0, expected_sweeps)
        layers = []
        done = 0
        for turns in grid.layers():
            layer = _Layer(turns, grid, self._style)
            self._play(layer, slack=None)
            if grid.goes_back:
                layers.append(layer)
            done += len(layer.numbers)
            report_first_sweep(done / grid.count)
        if grid.goes_back:
            self._sweep_until_settled(layers, report)

        chances = self._figures[:, : grid.seat_count].clip(0, 1)
        return GridSolution(chances, self._figures[self._start], self._doubt)

    def _sweep_until_settled(self, layers: list[_Layer], report: Report) -> None:
        """Value the whole grid and improve every layer in turn, until nothing changes."""
        change = 1.0
        slack: float | None = None
        for sweep in range(_MOST_SWEEPS):
            self._evaluate_all(layers, tolerance=max(change * 1e-3, _STILL / 10))
            before = self._figures.copy()
            self._doubt = 0.0
            for layer in layers:
                self._play(layer, slack)
            change = distance(self._figures, before)
            report(_share_settled(change))
            if change <= _STILL:
                break
            # Among three, a change that gains next to nothing can undo another for ever.
            if slack is not None:
                slack = min(2 * slack, SETTLED / 2)
            elif change < SETTLED or sweep >= _FREE_SWEEPS:
                slack = 2 * turn.TIE
        game_turns = self._figures[self._start, TURNS_COLUMN] / TURN
        self._doubt = max(self._doubt, change * max(game_turns, 1))

    def _evaluate_all(self, layers: list[_Layer], tolerance: float) -> None:
        """Value the play as it stands, over and over, until the figures stop changing."""

        def value_once(figures: Floats) -> Floats:
            self._figures = figures.copy()
            for layer in layers:
                self._evaluate(layer, self._onward(layer))
            return self._figures

        self._figures, _ = settle(value_once, self._figures, tolerance)

    def _play(self, layer: _Layer, slack: float | None) -> None:
        """Find the best play in a layer. With `slack`, play is changed only to gain that much.

        A scoreless turn's worth depends on the layer's own play, so this may take several passes.
        """
        onward = self._onward(layer)
        worth = self._first_worth(layer, onward, may_guess=slack is None)
        rows = np.arange(len(worth))
        stale = rows
        fallback = layer.best.copy()
        fallback_values = np.full(len(worth), -np.inf)
        for attempt in range(_MOST_PASSES):
            is_late = attempt >= _FREE_PASSES
            if is_late:
                slack = max(slack or 0, 2 * turn.TIE)
            self._improve(layer, stale, worth[stale], slack)
            self._evaluate(layer, onward)

            scoreless_worth = self._worth(layer.successors[:, 0])
            drift = np.abs(scoreless_worth - worth[:, 0]) * layer.stays[:, 0]
            is_stale = drift > turn.NOISE
            if not is_stale.any():
                return
            if is_late:
                # Players who all switch can chase each other for ever, so one waits for the next.
                must_wait = is_stale[layer.next] & (layer.next < rows)
                is_stale &= ~must_wait
            if attempt >= _MOST_PASSES // 2:
                values = self._movers_chances_round_loop(layer)
                is_better = values >= fallback_values - turn.NOISE
                fallback[is_better] = layer.best[is_better]
                fallback_values[is_better] = values[is_better]
            stale = np.flatnonzero(is_stale)
            worth[stale] = self._worth(layer.successors[stale])

        if self._grid.seat_count == 2:
            self._doubt = max(self._doubt, drift.max())
            return
        # Among three, best replies can go round in a circle, as they do with everybody on 33 in
        # classic. Of the policies in it, the players keep those that are best for the movers.
        layer.best = fallback
        self._evaluate(layer, onward)

    def _first_worth(self, layer: _Layer, onward: Floats, may_guess: bool) -> Floats:
        """Give each ending's worth [position, ending], with a first value for a scoreless turn."""
        if layer.has_loops:
            self._evaluate(layer, onward)
            if may_guess:
                guess = self._library.guess(self._worth(layer.successors))
                if guess is not None:
                    layer.best = guess
                    self._evaluate(layer, onward)
        return self._worth(layer.successors)

    def _worth(self, successors: Ints) -> Floats:
        """Give the win chance of the player whose turn has led to each of these positions."""
        worth: Floats = self._figures[successors, self._mover_after]
        return worth

    def _movers_chances_round_loop(self, layer: _Layer) -> Floats:
        """Add up the mover's chance in each position, and after one and two scoreless turns."""
        chances = self._figures[layer.numbers, 0]
        total: Floats = chances + chances[layer.next] + chances[layer.next[layer.next]]
        return total

    def _improve(self, layer: _Layer, rows: Ints, worth: Floats, slack: float | None) -> None:
        """Give some rows of a layer the best play for this worth [row, ending]."""

        def stakes(some: Ints) -> Floats:
            return np.asarray(self._figures[layer.successors[rows[some]]] * self._stakes)

        chances = self._library.chances(worth, stakes)
        if slack is None:
            layer.best[rows] = chances
            return
        gains = ((chances - layer.best[rows]) * worth).sum(axis=1)
        is_better = gains > slack
        layer.best[rows[is_better]] = chances[is_better]

    def _onward(self, layer: _Layer) -> Floats:
        """Give the figures [position, ending, figure] after each ending that leaves the layer."""
        onward: Floats = self._figures.take(layer.successors, axis=0)
        onward[layer.stays] = 0
        return onward

    def _evaluate(self, layer: _Layer, onward: Floats) -> None:
        """Work out a layer's figures from its play as it stands."""
        # One product serves both kinds of player. The chances are [position, kind, ending].
        chances = np.stack([layer.best, layer.lesser], axis=1)
        averages = np.matmul(chances, onward)[..., self._columns_after]
        figures = np.where(self._mover_is_lesser, averages[:, 1], averages[:, 0])
        figures[:, TURNS_COLUMN] += TURN
        if layer.has_loops:
            leaving_by_kind = np.matmul(chances, ~layer.stays[..., None])
            leaving = np.where(self._mover_is_lesser, leaving_by_kind[:, 1], leaving_by_kind[:, 0])
            figures = self._sum_loops(layer, figures, leaving)
        self._figures[layer.numbers] = figures

    def _sum_loops(self, layer: _Layer, one_turn: Floats, leaving: Floats) -> Floats:
        """Extend figures [position, figure] from one turn to any number of scoreless ones.

        `leaving` is the chance that the turn leaves the layer. A round of scoreless turns comes
        back to where it began, so the sum over all rounds is a geometric series.
        """
        staying = 1 - leaving
        one_round = one_turn
        leaving_in_round = leaving
        for _ in range(self._grid.seat_count - 1):
            one_round = one_turn + staying * self._after_staying(layer, one_round)
            leaving_in_round = leaving + staying * self._after_staying(layer, leaving_in_round)
        figures = (one_round + _LEAK * self._level) / (leaving_in_round + _LEAK)
        figures[:, TURNS_COLUMN] = np.minimum(figures[:, TURNS_COLUMN], _MOST_TURNS)
        return figures

    def _after_staying(self, layer: _Layer, figures: Floats) -> Floats:
        """Give each position the figures that follow a scoreless turn, as its mover sees them."""
        return figures[layer.next][:, self._columns_after]


def _share_settled(change: float) -> float:
    """Measure progress by how many of the digits that must settle have done so."""
    if change >= 1:
        return 0
    return float(np.log(max(change, _STILL)) / np.log(_STILL))
