"""Every seat's exact chance among two or three perfect players, under any rules.

Each plays for their own chance, and a tie is shared. Where scores can fall, no order of positions
solves the game in one pass, so the whole grid is swept until it settles.
"""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tuple_out_cli.core.progress import Report, part_of
from tuple_out_cli.games.tuple_out.solver import turn_solver as turn
from tuple_out_cli.games.tuple_out.solver.score_grid import ScoreGrid, Turns
from tuple_out_cli.games.tuple_out.solver.shared_policies import SharedPolicies
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats, Ints

# How some lesser player's turns end in these positions [position, ending].
Style = Callable[[Turns], Floats]
SETTLED = 1e-7  # the most doubt that an exact result may have
_TURN = 2.0**-5  # counted in these, turns are about as large as chances
_MOST_TURNS = 1e7 * _TURN
_LEAK = 1e-13  # players who would all pass for ever are called level
_STILL = 1e-12
_SKILL_STAKE = 0.01
_FREE_PASSES, _MOST_PASSES = 8, 40
_FREE_SWEEPS, _MOST_SWEEPS = 10, 24
_MOST_EVALUATIONS = 120
_MEMORY = 8


class GridSolution(NamedTuple):
    chances: Floats  # [position, seat from the mover on]
    tie_chance: float  # this and the next two are from the start of the game
    expected_turns: float
    skill: float  # one perfect player's chance among those of the style, over all seats
    doubt: float


class _Layer:
    """Some positions, with the way that each is played so far."""

    def __init__(self, turns: Turns, grid: ScoreGrid, style: Style) -> None:
        self.numbers, self.successors = turns.numbers, turns.successors
        passed = self.successors[:, 0]
        is_inside = (passed < grid.count) & (grid.rules.turns is None)
        self.stays = (self.successors == passed[:, None]) & is_inside[:, None]
        self.next = np.where(is_inside, np.searchsorted(self.numbers, passed), 0)
        self.lesser = np.broadcast_to(style(turns), self.successors.shape)
        self.best = self.lesser.copy()


def solve_grid(grid: ScoreGrid, style: Style, report: Report) -> GridSolution:
    return _Solver(grid, style).solve(report)


class _Solver:
    """A position's figures are each seat's chance, the same for one perfect player among lesser
    ones, the chance of a tie, and the turns to come."""

    def __init__(self, grid: ScoreGrid, style: Style) -> None:
        self._grid, self._style, self._ways = grid, style, SharedPolicies(grid.graph)
        seats = self._seats = grid.players
        self._level = np.array([*[1 / seats] * 2 * seats, 1, 0])
        self._values: Floats = np.tile(self._level, (grid.count + 2**seats, 1))
        for winners in range(1, 2**seats):
            shares = [(winners >> seat & 1) / winners.bit_count() for seat in range(seats)]
            self._values[grid.count + winners] = [*shares, *shares, winners.bit_count() > 1, 0]
        around = np.roll(np.arange(seats), 1)
        self._turned = np.array([*around, *around + seats, 2 * seats, 2 * seats + 1])
        self._is_lesser = np.zeros(len(self._level), bool)
        self._is_lesser[seats + 1 : 2 * seats] = True
        self._stakes = np.array([*[1] * seats, *[0] * (seats - 1), _SKILL_STAKE, 1, 1])
        self._doubt = 0.0

    def solve(self, report: Report) -> GridSolution:
        grid, seats = self._grid, self._seats
        layers, done = [], 0
        first_report = part_of(report, 0, _FREE_SWEEPS if grid.goes_back else 1)
        for turns in grid.layers():
            self._play(layer := _Layer(turns, grid, self._style), None)
            if grid.goes_back:
                layers.append(layer)
            first_report((done := done + len(layer.numbers)) / grid.count)
        if layers:
            self._sweep_until_settled(layers, report)
        start = self._values[grid.number(0, 1, [0] * seats)]
        return GridSolution(
            self._values[:, :seats].clip(0, 1),
            round(start[-2], 10),  # without what the leak adds
            start[-1] / _TURN,
            start[seats : 2 * seats].mean(),
            self._doubt,
        )

    def _sweep_until_settled(self, layers: list[_Layer], report: Report) -> None:
        change = 1.0
        slack: float | None = None
        for sweep in range(_MOST_SWEEPS):
            self._evaluate_all(layers, max(change * 1e-3, _STILL / 10))
            before, self._doubt = self._values.copy(), 0.0
            for layer in layers:
                self._play(layer, slack)
            change = _distance(self._values, before)
            report(min(1, np.log(max(change, _STILL)) / np.log(_STILL)) if change < 1 else 0)
            if change <= _STILL:
                break
            # Among three, a change that gains next to nothing can undo another for ever.
            if slack is not None:
                slack = min(2 * slack, SETTLED / 2)
            elif change < SETTLED or sweep >= _FREE_SWEEPS:
                slack = 2 * turn.TIE
        length = self._values[self._grid.number(0, 1, [0] * self._seats), -1] / _TURN
        self._doubt = max(self._doubt, change * max(length, 1))

    def _evaluate_all(self, layers: list[_Layer], enough: float) -> None:
        """Value the ways as they stand, mixing the last few sweeps by Anderson's method."""
        results: deque[Floats] = deque(maxlen=_MEMORY)
        changes: deque[Floats] = deque(maxlen=_MEMORY)
        for _ in range(_MOST_EVALUATIONS):
            before = self._values.copy()
            for layer in layers:
                self._evaluate(layer, self._onward(layer))
            if _distance(self._values, before) <= enough:
                return
            results.append(self._values)
            changes.append(((self._values - before) / np.abs(self._values).clip(1)).ravel())
            overlap = np.array([[one @ other for other in changes] for one in changes])
            overlap += np.diag(overlap.diagonal()) * 1e-10
            weights = np.linalg.solve(overlap, np.ones(len(changes)))
            latest = self._values
            self._values = latest.copy()
            for weight, result in zip(weights / weights.sum(), results, strict=True):
                self._values += weight * (result - latest)

    def _play(self, layer: _Layer, slack: float | None) -> None:
        """Find the layer's best ways. With `slack`, a way stands unless another gains that much."""
        onward, own = self._onward(layer), self._seats - 1
        worth = self._values[layer.successors, own]
        if layer.stays.any():
            self._evaluate(layer, onward)
            worth = self._values[layer.successors, own]
            if slack is None and (guess := self._ways.guess(worth)) is not None:
                layer.best = guess
                self._evaluate(layer, onward)
                worth = self._values[layer.successors, own]
        stale = np.arange(len(worth))
        kept, kept_sum = layer.best.copy(), np.full(len(worth), -np.inf)
        for attempt in range(_MOST_PASSES):
            if attempt >= _FREE_PASSES:
                slack = max(slack or 0, 2 * turn.TIE)
            self._improve(layer, stale, worth[stale], slack)
            self._evaluate(layer, onward)
            passing = self._values[layer.successors[:, 0], own]
            moved = np.abs(passing - worth[:, 0]) * layer.stays[:, 0]
            is_stale = moved > turn.NOISE
            if not is_stale.any():
                return
            if attempt >= _FREE_PASSES:
                # Players who all switch can chase each other for ever, so one waits for the other.
                is_stale &= ~(is_stale[layer.next] & (layer.next < np.arange(len(worth))))
            if attempt >= _MOST_PASSES // 2:
                movers = self._values[layer.numbers, 0]
                in_all = movers + movers[layer.next] + movers[layer.next[layer.next]]
                is_better = in_all >= kept_sum - turn.NOISE
                kept[is_better], kept_sum[is_better] = layer.best[is_better], in_all[is_better]
            stale = np.flatnonzero(is_stale)
            worth[stale] = self._values[layer.successors[stale], own]
        if self._seats == 2:
            self._doubt = max(self._doubt, moved.max())
            return
        # Among three, best replies can go round in a circle, as they do with everybody on 33 in
        # classic. Of those ways, the players keep the ones that are best for whoever is to move.
        layer.best = kept
        self._evaluate(layer, onward)

    def _improve(self, layer: _Layer, rows: Ints, worth: Floats, slack: float | None) -> None:
        def stakes(some: Ints) -> Floats:
            return np.asarray(self._values[layer.successors[rows[some]]] * self._stakes)

        found = self._ways.chances(worth, stakes)
        if slack is not None:
            is_better = ((found - layer.best[rows]) * worth).sum(axis=1) > slack
            rows, found = rows[is_better], found[is_better]
        layer.best[rows] = found

    def _onward(self, layer: _Layer) -> Floats:
        """The figures after each ending that leaves the layer [position, ending, figure]."""
        onward = self._values.take(layer.successors, axis=0)
        onward[layer.stays] = 0
        return np.asarray(onward)

    def _evaluate(self, layer: _Layer, onward: Floats) -> None:
        both = np.stack([layer.best, layer.lesser], axis=1)
        by_best, by_lesser = np.matmul(both, onward)[..., self._turned].transpose(1, 0, 2)
        gain = np.where(self._is_lesser, by_lesser, by_best)
        gain[:, -1] += _TURN
        if layer.stays.any():
            # A round of turns that change nothing comes back here: sum that geometric series.
            leaves = np.matmul(both, ~layer.stays[..., None])[:, self._is_lesser.astype(int), 0]
            total, moving, stays = gain, leaves, 1 - leaves
            for _ in range(self._seats - 1):
                total = gain + stays * total[layer.next][:, self._turned]
                moving = leaves + stays * moving[layer.next][:, self._turned]
            gain = (total + _LEAK * self._level) / (moving + _LEAK)
            gain[:, -1] = np.minimum(gain[:, -1], _MOST_TURNS)
        self._values[layer.numbers] = gain


def _distance(values: Floats, others: Floats) -> float:
    return float((np.abs(values - others) / np.abs(values).clip(1)).max())
