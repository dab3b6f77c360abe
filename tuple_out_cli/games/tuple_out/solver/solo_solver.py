"""Perfect play alone: the fewest turns to the target or, with a turn limit, the most points."""

import numpy as np

from tuple_out_cli.core.progress import Report
from tuple_out_cli.games.tuple_out.rules import Rules
from tuple_out_cli.games.tuple_out.solver import turn_solver as turn
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats, TurnGraph

_NEXT_TO_NEVER = 1e-13  # stands in for no chance at all, on a score that cannot be left


def fewest_turns(graph: TurnGraph, rules: Rules, report: Report) -> Floats:
    """The turns that are expected to remain, by score, where scores never fall."""
    target = rules.target or 0
    turns = np.zeros(target + 1)
    policy = turn.always_stop(graph, 1)
    for score in reversed(range(target)):
        after = graph.after(score, rules)[graph.ending_of]
        scoring = after != score
        later = turns[np.minimum(after, target)] * scoring
        for _ in range(turn.MAX_IMPROVEMENTS):
            cost, scores = turn.evaluate(graph, policy, np.stack([later, scoring])[None])[0]
            # A scoreless turn is simply taken again.
            turns[score] = (1 + cost[0]) / max(scores[0], _NEXT_TO_NEVER)
            stops = np.where(scoring, later, turns[score])
            keeps = cost + (1 - scores) * turns[score]
            values = turn.move_values(graph, -stops[None], -keeps[None])
            if not turn.improve(policy, values, turns[score]).any():
                break
        report(1 - score / target)
    return turns[:-1]


def fewest_turns_with_falls(graph: TurnGraph, rules: Rules, report: Report) -> Floats:
    """The same by policy iteration over all scores at once, since any may lead to any other."""
    target = rules.target or 0
    scores = np.arange(target)
    after = np.minimum(graph.after(scores, rules), target)
    policy = turn.always_stop(graph, target)
    turns = np.full(target + 1, np.inf)
    for attempt in range(turn.MAX_IMPROVEMENTS):
        steps = np.zeros((target, target + 1))
        for batch in graph.batches(target):
            chances = turn.ending_chances(graph, policy[batch])
            np.add.at(steps, (scores[batch, None], after[batch]), chances)
        system = np.eye(target) * (1 + _NEXT_TO_NEVER) - steps[:, :-1]
        earlier, turns = turns, np.append(np.linalg.solve(system, np.ones(target)), 0)
        if np.allclose(turns, earlier, rtol=1e-11, atol=0):
            break
        for batch in graph.batches(target):
            worth = -turns[after[batch]][:, graph.ending_of]
            policy[batch] = turn.solve(graph, worth, policy[batch]).policy
        report(1 - 0.5**attempt)
    return turns[:-1]


def most_points(graph: TurnGraph, rules: Rules, scores: int, report: Report) -> Floats:
    """The final score to expect [round - 1, score], for so many scores from 0."""
    target, turns = rules.target or np.inf, rules.turns or 0
    expected = np.zeros((turns, scores))
    for played in reversed(range(turns)):
        for batch in graph.batches(scores):
            totals = graph.after(np.arange(scores)[batch], rules)[:, graph.ending_of]
            worth = totals.astype(float)
            if played + 1 < turns:
                onward = expected[played + 1, np.minimum(totals, scores - 1)]
                worth = np.where(totals < target, onward, worth)
            expected[played, batch] = turn.solve(graph, worth).keep_values[:, 0]
        report(1 - played / turns)
    return expected
