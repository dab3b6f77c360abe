"""The exact win chance of every position between two perfect players. A tie is half a win."""

from collections.abc import Iterator

import numpy as np

from tuple_out_cli.core.progress import Report
from tuple_out_cli.games.tuple_out.solver import turn_solver as turn
from tuple_out_cli.games.tuple_out.solver.positions import FINISHED, Layer, Positions
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats, Ints, TurnGraph

_FREE_IMPROVEMENTS = 6


def solve_game(graph: TurnGraph, positions: Positions, report: Report) -> Floats:
    """The mover's win chance by position number, followed by the values of finished games."""
    values = np.concatenate([np.zeros(positions.count), FINISHED])
    # Neighbouring positions are played much alike, so each starts from the last of its row.
    rows = min(positions.rules.target or 1, positions.count)
    hunches = np.tile(turn.greedy_play(graph).policy, (2 * rows, 1))
    done = 0
    for layer, index, successors, partners in batches(graph, positions):
        row = layer.seat * rows + layer.mine % rows
        worth = 1 - values[successors]
        if partners is None:
            policy, found = turn.solve(graph, worth[:, graph.ending_of], hunches[row])
            values[index] = found[:, 0].clip(0, 1)
        else:
            policy = hunches[row]
            values[index] = _solve_pairs(graph, worth, partners, policy).clip(0, 1)
        hunches[row] = policy
        report((done := done + len(index)) / positions.count)
    return values


def batches(
    graph: TurnGraph, positions: Positions
) -> Iterator[tuple[Layer, Ints, Ints, Ints | None]]:
    """Parts of layers in solving order: the positions, their numbers, successors and partners.

    Without a turn limit, two scoreless turns lead back to the same position. Such partners come in
    the same batch, and are given by their places in it.
    """
    for layer in positions.layers():
        index = positions.index(*layer)
        passed = positions.after(*layer)
        paired = positions.rules.turns is None and passed[0] < positions.count
        partner = np.searchsorted(index, passed) if paired else np.arange(len(index))
        leaders = np.flatnonzero(np.arange(len(index)) <= partner)
        for batch in graph.batches(len(leaders)):
            taken = np.zeros(len(index), bool)
            taken[leaders[batch]] = taken[partner[leaders[batch]]] = True
            places = np.flatnonzero(taken)
            part = Layer(layer.seat[places], layer.round, layer.mine[places], layer.theirs[places])
            partners = np.searchsorted(places, partner[places]) if paired else None
            yield part, index[places], positions.successors(part), partners


def _solve_pairs(graph: TurnGraph, worth: Floats, partners: Ints, policy: Ints) -> Floats:
    """Policy iteration for both partners at once. Improves `policy` in place."""
    scoring = graph.points > 0
    rewards = np.empty((len(worth), 2, len(graph.hands)))
    rewards[:, 0], rewards[:, 1] = worth[:, graph.ending_of] * scoring, scoring
    parts = np.empty((len(worth), 2, graph.stop))
    stale = np.arange(len(worth))
    for attempt in range(turn.MAX_IMPROVEMENTS):
        parts[stale] = turn.evaluate(graph, policy[stale], rewards[stale])
        gain, scores = parts[:, 0, 0], parts[:, 1, 0]
        values = pair_values(gain, scores, scores[partners] - gain[partners], scores[partners])
        of_nothing = 1 - values[partners, None]
        stops = np.where(scoring, rewards[:, 0], of_nothing)
        keeps = parts[:, 0] + (1 - parts[:, 1]) * of_nothing
        better = policy.copy()
        changed = turn.improve(better, turn.move_values(graph, stops, keeps))
        if attempt >= _FREE_IMPROVEMENTS:
            # Two players who both switch can chase each other for ever. Letting one wait until
            # the other has settled (Hoffman and Karp's method) always ends.
            changed &= ~(changed[partners] & (partners < np.arange(len(partners))))
        if not len(stale := np.flatnonzero(changed)):
            break
        policy[stale] = better[stale]
    return values


def pair_values(gain: Floats, scores: Floats, other_gain: Floats, other_scores: Floats) -> Floats:
    """Solve x = gain + (1 - scores) y and y = other_gain + (1 - other_scores) x, for x.

    `scores` is the chance that a turn scores. Two players who never would are called level.
    """
    either = scores + other_scores - scores * other_scores
    total = gain + (1 - scores) * other_gain
    values: Floats = np.divide(total, either, out=np.full_like(total, 0.5), where=either > 0)
    return values
