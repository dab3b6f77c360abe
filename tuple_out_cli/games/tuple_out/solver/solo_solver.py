"""Perfect play alone: the fewest turns to the target or, with a turn limit, the most points."""

import numpy as np

from tuple_out_cli.core.progress import Report
from tuple_out_cli.games.tuple_out.rules import Rules, score_after
from tuple_out_cli.games.tuple_out.solver import turn_solver as turn
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats, TurnGraph


def fewest_turns(graph: TurnGraph, rules: Rules, report: Report) -> Floats:
    """The turns that are expected to remain, by score."""
    target = rules.target or 0
    turns = np.zeros(target + 1)
    policy = turn.always_stop(graph, 1)
    scoring = graph.points > 0
    for score in reversed(range(target)):
        later = turns[np.minimum(score_after(score, graph.points, rules), target)] * scoring
        for _ in range(turn.MAX_IMPROVEMENTS):
            cost, scores = turn.evaluate(graph, policy, np.stack([later, scoring])[None])[0]
            turns[score] = (1 + cost[0]) / scores[0]  # a scoreless turn is simply taken again
            stops = np.where(scoring, later, turns[score])
            keeps = cost + (1 - scores) * turns[score]
            values = turn.move_values(graph, -stops[None], -keeps[None])
            if not turn.improve(policy, values, turns[score]).any():
                break
        report(1 - score / target)
    return turns[:-1]


def most_points(graph: TurnGraph, rules: Rules, report: Report) -> Floats:
    """The final score to expect [round - 1, score], when reaching the target ends the game too."""
    target, turns = rules.target or 0, rules.turns or 0
    expected = np.zeros((turns, target))
    for played in reversed(range(turns)):
        for batch in graph.batches(target):
            totals = score_after(np.arange(target)[batch, None], graph.points, rules)
            worth = totals.astype(float)
            if played + 1 < turns:
                onward = expected[played + 1, np.minimum(totals, target - 1)]
                worth = np.where(totals < target, onward, worth)
            expected[played, batch] = turn.solve(graph, worth).keep_values[:, 0]
        report(1 - played / turns)
    return expected
