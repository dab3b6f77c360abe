"""The head starts that bring the seats' chances nearest to equal."""

from itertools import product

import numpy as np

from tuple_out_cli.core.progress import long_task
from tuple_out_cli.games.tuple_out.coaching.advisor import advisor_for
from tuple_out_cli.games.tuple_out.engine import starting_on
from tuple_out_cli.games.tuple_out.preset import why_no_start
from tuple_out_cli.games.tuple_out.rules import MAX_POINTS, Rules
from tuple_out_cli.games.tuple_out.solver.turn_graph import turn_graph
from tuple_out_cli.games.tuple_out.solver.turn_solver import TIE

_MOST_SCORES = 80
_PASSES = 3


def even_starts(rules: Rules, players: int) -> tuple[int, ...]:
    """By seat. One seat at least starts on 0."""
    if players == 1:
        return (0,)
    # A seat is owed about a turn at most. Dice with huge scores are tried in strides.
    reach = min(2 * turn_graph(rules).best_points, (rules.target or MAX_POINTS) - 1)
    valuation = advisor_for(rules, players, starting_on([reach])).valuation
    scores = range(0, reach + 1, reach // _MOST_SCORES + 1)
    choices = [score for score in scores if why_no_start(score, rules) is None]

    def fairest(rows: list[list[int]]) -> list[int]:
        columns = list(np.array(rows).T)
        gaps = [
            valuation.after_turn(players - 1, 0, columns, seat) - 1 / players
            for seat in range(players)
        ]
        unfairness = np.abs(gaps).max(axis=0) if players <= 3 else np.square(gaps).sum(axis=0)
        return rows[int(np.flatnonzero(unfairness <= unfairness.min() + TIE)[0])]

    with long_task("Evening the seats"):
        if players <= 3:
            rows = [list(row) for row in product(choices, repeat=players) if 0 in row]
            return tuple(fairest(sorted(rows, key=sum)))

        # Too many to try them all: from the best even slope, move one seat at a time.
        def on_slope(top: int, seat: int) -> int:
            return min(choices, key=lambda score: abs(score - top * seat / (players - 1)))

        best = fairest([[on_slope(top, seat) for seat in range(players)] for top in choices])
        for _ in range(_PASSES):
            for seat in range(players):
                rows = [[*best[:seat], score, *best[seat + 1 :]] for score in choices]
                best = fairest([best, *(row for row in rows if 0 in row)])
        return tuple(best)
