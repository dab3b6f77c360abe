"""The solvers and the estimates ask here what the end of a game is worth.

Scores are given in order of seat. Each may be a number, or an array of them for many games.
"""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from tuple_out_cli.games.tuple_out.rules import Numbers, Rules, can_tie, winning_seats
from tuple_out_cli.games.tuple_out.solver.turn_graph import Bools, Ints, TurnGraph


def seat_matters(rules: Rules) -> bool:
    """Say whether the same scores can be worth more from one seat than from another."""
    return bool(rules.turns or rules.finish_round or rules.tie_break)


def win_share(winners: Sequence[Numbers], who: int) -> Numbers:
    """Give one seat's share of the win, given whether each seat is a winner. A tie is split."""
    return winners[who] / sum(winners)


def final_share(scores: Sequence[Numbers], who: int, rules: Rules) -> Numbers:
    """Give one seat's share of the win in a game that ends on these scores."""
    return win_share(winning_seats(scores, rules), who)


def winners_of(scores: Ints, mover: int, has_won: Bools, rules: Rules) -> Bools:
    """Say who wins [seat, game], given the final scores and where the mover has won outright."""
    winners: Bools = np.array(winning_seats(list(scores), rules)) & ~has_won
    winners[mover] |= has_won
    return winners


def ending_that_matters(rules: Rules, graph: TurnGraph, surplus: int = 0) -> Rules:
    """Drop a target that nobody could reach in time, even from a start of `surplus` points."""
    if rules.turns and rules.target and not rules.exact_finish:
        highest_score = surplus + rules.turns * graph.best_points
        if rules.target > highest_score:
            rules = replace(rules, target=None)
    if rules.target is None:
        rules = replace(rules, finish_round=False, last_turn=False)
    if not can_tie(rules):
        rules = replace(rules, tie_break=False)
    return rules
