"""The grid solver and the general solver work out a row of these figures for each position.

chances  These are each player's chance to win, when everybody plays perfectly.
skills   These are each player's chance, when that player alone does, among lesser players.
tie      This is the chance of a tie among perfect players.
turns    This is the number of turns that they have still to play, in units of `TURN`.
"""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats

SETTLED = 1e-7  # A result counts as exact if it has at most this much doubt.
TIE_COLUMN = -2
TURNS_COLUMN = -1
# Counted in this unit, turns are about as large as chances, so one tolerance serves both.
TURN = 2.0**-5

_MOST_STEPS = 120
_RESULTS_MIXED = 8


class GameFigures(NamedTuple):
    """These figures describe whole games among perfect players."""

    seat_chances: list[float]
    tie_chance: float
    expected_turns: float
    skill: float  # This is a perfect player's chance among lesser ones, averaged over the seats.

    @classmethod
    def of(cls, row: Floats) -> "GameFigures":
        chances, skills = row[:TIE_COLUMN].reshape(2, -1)
        tie_chance = round(float(row[TIE_COLUMN]), 10)  # This takes rounding errors away.
        turns = float(row[TURNS_COLUMN] / TURN)
        return cls(chances.clip(0, 1).tolist(), tie_chance, turns, float(skills.mean()))


def figure_count(seat_count: int) -> int:
    return 2 * seat_count + 2


def finished_figures(leads: Sequence[bool], play_offs: Mapping[int, Floats]) -> Floats:
    """Give the row of a game that is over, given whether each seat is a leader.

    Where ties are played off, `play_offs` has the row of one for each number of leaders.
    """
    leaders = sum(leads)
    among_leaders = play_offs.get(leaders)
    if among_leaders is None:
        among_leaders = np.array([1 / leaders] * 2 * leaders + [float(leaders > 1), 0.0])
    chances_and_skills = np.zeros((2, len(leads)))
    chances_and_skills[:, list(leads)] = among_leaders[:TIE_COLUMN].reshape(2, leaders)
    return np.append(chances_and_skills, among_leaders[TIE_COLUMN:])


def settle(
    step: Callable[[Floats], Floats], figures: Floats, tolerance: float
) -> tuple[Floats, float]:
    """Take a step over and over, until the figures stop changing. Give them, and their last change.

    By Anderson's method, the last few results are mixed so that their changes most nearly cancel.
    """
    results: deque[Floats] = deque(maxlen=_RESULTS_MIXED)
    changes: deque[Floats] = deque(maxlen=_RESULTS_MIXED)
    for _ in range(_MOST_STEPS):
        result = step(figures)
        change = _relative_change(result, figures)
        largest = float(np.abs(change).max())
        if largest <= tolerance:
            break
        results.append(result)
        changes.append(change.ravel())
        overlaps = np.array([[one @ other for other in changes] for one in changes])
        # A slightly heavier diagonal keeps the system solvable when the changes are all alike.
        overlaps += np.diag(overlaps.diagonal()) * 1e-10
        weights = np.linalg.solve(overlaps, np.ones(len(changes)))
        figures = result.copy()
        for weight, earlier in zip(weights / weights.sum(), results, strict=True):
            figures += weight * (earlier - result)
    return result, largest


def distance(figures: Floats, before: Floats) -> float:
    return float(np.abs(_relative_change(figures, before)).max())


def _relative_change(figures: Floats, before: Floats) -> Floats:
    """Give the change in each figure, as a share of the figure where that is above 1."""
    change: Floats = (figures - before) / np.abs(figures).clip(min=1)
    return change
