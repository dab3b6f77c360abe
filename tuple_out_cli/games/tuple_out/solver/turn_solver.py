"""The turn solver finds the best way to play one turn, whatever its endings are worth.

A re-roll can bring back the same dice, so the turn cannot simply be worked backward. The method
is policy iteration, which `solve` carries out:

1. `evaluate` finds exactly what each keep is worth under the present policy.
2. `improve` switches each hand to the move that is best by those values.
3. When no move changes, the policy is the best there is.

The first axis of every array is a batch of separate problems. A policy [batch, hand] holds the
number of a move for each hand, and move 0 is to stop.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tuple_out_cli.core.progress import long_task
from tuple_out_cli.games.tuple_out.flow import starting_on
from tuple_out_cli.games.tuple_out.rules import Rules, merit
from tuple_out_cli.games.tuple_out.scoring import can_finish_from
from tuple_out_cli.games.tuple_out.solver.turn_graph import Bools, Floats, Ints, TurnGraph

# Moves that are this close in value are equally good.
TIE = 1e-9
# A gain this small may be rounding error. Switching for it could make a policy that never stops.
NOISE = 1e-13
MAX_IMPROVEMENTS = 200
# Under harsh penalties an average turn may gain nothing, so estimates divide by at least this.
LEAST_GAIN = 1e-9


class Solution(NamedTuple):
    """This is a policy [batch, hand], with the values [batch, keep] that best play gives.

    Keep 0 starts the turn, so its value is that of the whole turn.
    """

    policy: Ints
    keep_values: Floats


def always_stop(graph: TurnGraph, batch: int) -> Ints:
    """Give a batch of the policy that never re-rolls."""
    return np.zeros((batch, len(graph.hands)), np.intp)


# Finding the best policy


def solve(
    graph: TurnGraph,
    stop_values: Floats,
    start: Ints | None = None,
    per_roll: float = 0.0,
    allowed: Bools | None = None,
) -> Solution:
    """Find the policy that makes the most of `stop_values` [batch, hand].

    A `start` policy that is nearly right saves time. Every roll adds `per_roll` to the value.
    If `allowed` [batch, hand, move] is given, only those moves are made.
    """
    policy = always_stop(graph, len(stop_values))
    if start is not None:
        policy[:] = start
    keep_values = np.empty((len(policy), graph.stop))
    unsettled = np.arange(len(policy))
    for _ in range(MAX_IMPROVEMENTS):
        trial = policy[unsettled]
        stops = stop_values[unsettled]
        keeps = evaluate(graph, trial, stops[:, None], per_roll)[:, 0]
        keep_values[unsettled] = keeps
        values = move_values(graph, stops, keeps)
        if allowed is not None:
            values[~allowed[unsettled]] = -np.inf
        scale = np.abs(keeps).max(axis=1, keepdims=True).clip(min=1)
        has_changed = improve(trial, values, scale)
        policy[unsettled] = trial
        unsettled = unsettled[has_changed]
        if len(unsettled) == 0:
            break
    return Solution(policy, keep_values)


def move_values(graph: TurnGraph, stop_values: Floats, keep_values: Floats) -> Floats:
    """Give the value of every move [batch, hand, move], or minus infinity where there is none."""
    padded = np.full((len(keep_values), graph.stop + 1), -np.inf)
    padded[:, :-1] = keep_values
    values = padded[:, graph.options]
    values[..., 0] = stop_values
    if graph.has_wins:  # Even somebody who plays only for points takes a win.
        values[:, graph.wins, 1:] = -np.inf
    return values


def improve(policy: Ints, values: Floats, scale: Floats | float = 1.0) -> Bools:
    """Switch each hand to its best move, in place, and say which problems [batch] changed.

    `values` are [batch, hand, move]. `scale` is their size, which rounding errors grow with.
    """
    best = values.argmax(axis=-1)
    # Indexing a flat array is quicker than `take_along_axis`, and this is the innermost loop.
    flat = values.reshape(-1)
    row_starts = np.arange(0, values.size, values.shape[-1]).reshape(best.shape)
    is_better = flat[row_starts + best] > flat[row_starts + policy] + NOISE * scale
    np.copyto(policy, best, where=is_better)
    has_changed: Bools = is_better.any(axis=-1)
    return has_changed


# How the bots play


def best_play(graph: TurnGraph, worth: Floats, start: Ints | None = None) -> Solution:
    """Find how a bot plays when a turn's endings have this worth [batch, ending]."""
    stop_values = worth[:, graph.ending_of]
    with long_task("Solving a turn"):
        solution = solve(graph, stop_values, start)
        return Solution(_break_ties(graph, stop_values, solution), solution.keep_values)


def _break_ties(graph: TurnGraph, stop_values: Floats, solution: Solution) -> Ints:
    """Among equal moves, prefer to stop, then the fewest rolls to come, then the first listed.

    Risk-free re-rolls can all be worth the same, and a simpler rule would circle among them.
    """
    values = move_values(graph, stop_values, solution.keep_values)
    allowed = _is_among_best(values)
    stops = allowed[..., 0]
    policy = np.where(stops, 0, solution.policy)
    allowed[..., 1:] &= ~stops[..., None]
    np.put_along_axis(allowed, policy[..., None], True, axis=-1)
    has_choice = allowed.sum(axis=-1) > 1
    tied = np.flatnonzero(has_choice.any(axis=-1))
    if len(tied) == 0:
        return policy
    # The turn is solved again among the equal moves, with nothing at stake but a cost per roll.
    nothing = np.zeros_like(stop_values[tied])
    quickest = solve(graph, nothing, policy[tied], per_roll=-1.0, allowed=allowed[tied])
    speeds = move_values(graph, nothing, quickest.keep_values)
    speeds = np.where(allowed[tied], speeds, -np.inf)
    # Moves are listed by fewest dice, then by lowest values, and `argmax` takes the first.
    policy[tied] = _is_among_best(speeds).argmax(axis=-1)
    return policy


def _is_among_best(values: Floats) -> Bools:
    """Say which moves [batch, hand, move] are as good as their hand's best."""
    is_among_best: Bools = values >= values.max(axis=-1, keepdims=True) - TIE
    return is_among_best


@lru_cache(128)
def greedy_play(graph: TurnGraph, gains: tuple[int, ...] | None = None) -> Solution:
    """Find the play with the best expected gain, as a batch of one. Its values are in points.

    Each ending gains its points unless `gains` are given. Callers share the result, so none may
    change it.
    """
    if gains is None:
        return greedy_play(graph, tuple(graph.ending_points.tolist()))
    best = best_play(graph, merit(np.array([gains], np.float64), graph.rules))
    # The play is chosen by merit, and its values are then turned back into points.
    merit_a_point = merit(1, graph.rules)
    return Solution(best.policy, best.keep_values / merit_a_point)


def halfway_score(graph: TurnGraph, rules: Rules) -> int:
    """Give the score that a turn is taken to begin on when none is known."""
    if rules.simply_adds and not rules.between_players:
        return 0
    if rules.target is None:
        turn_points = float(greedy_play(graph).keep_values[0, 0])
        earlier_turns = (rules.turns or 1) - 1
        return round(turn_points * earlier_turns / 2)
    score = rules.target // 2
    if rules.exact_finish:
        while score > 0 and not can_finish_from(score, rules):
            score -= 1
    return score


def usual_turn(graph: TurnGraph, rules: Rules) -> tuple[Ints, Solution]:
    """Give each ending's gain halfway through a game, and the greedy play there."""
    gains = graph.gains(starting_on([halfway_score(graph, rules)] * 2), rules)
    return gains, greedy_play(graph, tuple(gains.tolist()))


def usual_gain(graph: TurnGraph, rules: Rules) -> float:
    """Give what a greedy turn gains on average, halfway through a game."""
    _, greedy = usual_turn(graph, rules)
    return float(greedy.keep_values[0, 0])


# Following a given policy


def evaluate(graph: TurnGraph, policy: Ints, rewards: Floats, per_roll: float = 0.0) -> Floats:
    """Give each keep's value [batch, column, keep] under a policy.

    `rewards` [batch, column, hand] are paid for stopping. Each column is a separate kind of
    reward, and all of them share one linear solve.
    """
    paid = rewards * (policy == 0)[:, None]
    if graph.stages:
        return _evaluate_by_stages(graph, policy, paid, per_roll)
    # A keep is worth what the next roll pays at once, plus the worth of the keep that follows.
    equations = _equations(graph, policy)
    at_once = graph.expect(paid) + per_roll
    constants = at_once[..., equations.keeps].transpose(0, 2, 1)
    # These are [batch, unknown, column]. The extra unknown stands for stopping, and stays 0.
    solved = np.zeros((len(policy), len(equations.keeps) + 1, rewards.shape[1]))
    solved[:, :-1] = np.linalg.solve(equations.matrices, constants)
    problems = np.arange(len(policy))[:, None]
    onward = solved[problems, equations.unknown_after].transpose(0, 2, 1)
    return at_once + graph.expect(onward)


def _evaluate_by_stages(graph: TurnGraph, policy: Ints, paid: Floats, per_roll: float) -> Floats:
    """Work back from the last roll, since a turn with limited rolls never returns to a hand."""
    chosen = graph.keeps_of(policy)[:, None]
    by_hand = paid.astype(float, copy=False)
    batch, columns, _ = by_hand.shape
    by_keep = np.zeros((batch, columns, graph.stop + 1))
    for stage in reversed(graph.stages):
        by_hand[..., stage.hands] += np.take_along_axis(by_keep, chosen[..., stage.hands], axis=-1)
        by_keep[..., stage.keeps] = graph.expect(by_hand, stage) + per_roll
    return by_keep[..., :-1]


def landings(graph: TurnGraph, policy: Ints) -> Floats:
    """Give how often a turn is expected to show each hand [batch, hand] under a policy."""
    if graph.stages:
        return _landings_by_stages(graph, policy)
    # The transposed equations count the visits to each keep, given one visit to keep 0 to start.
    equations = _equations(graph, policy)
    start = np.zeros((len(policy), len(equations.keeps), 1))
    start[:, 0] = 1
    solved = np.linalg.solve(equations.matrices.transpose(0, 2, 1), start)
    visits = np.zeros((len(policy), graph.stop))
    visits[:, equations.keeps] = solved[..., 0]
    by_link = visits[:, graph.link_keep] * graph.link_chance
    return _add_up(by_link, graph.link_hand, len(graph.hands))


def _landings_by_stages(graph: TurnGraph, policy: Ints) -> Floats:
    """Work forward from the first roll, since a turn with limited rolls never returns to a hand."""
    chosen = graph.keeps_of(policy)
    by_hand = np.zeros(policy.shape)
    visits = np.ones((len(policy), 1))
    for stage in graph.stages:
        by_link = visits[:, graph.link_keep[stage.links]] * graph.link_chance[stage.links]
        rolls = graph.link_hand[stage.links] - stage.hands.start
        by_hand[:, stage.hands] = _add_up(by_link, rolls, len(graph.roll_numbers))
        visits = _add_up(by_hand[:, stage.hands], chosen[:, stage.hands], graph.stop + 1)
    return by_hand


def ending_chances(graph: TurnGraph, policy: Ints) -> Floats:
    """Give the chance of each ending of a turn [batch, ending] under a policy."""
    stops_by_hand = np.maximum(landings(graph, policy), 0) * (policy == 0)
    return _add_up(stops_by_hand, graph.ending_of, len(graph.ending_points))


def cautious_chances(graph: TurnGraph) -> Floats:
    """Give the chance of each ending [1, ending] for a player who never re-rolls."""
    return ending_chances(graph, always_stop(graph, 1))


class _Equations(NamedTuple):
    """These are a batch of policies as linear systems, with an unknown for each keep in use.

    matrices [batch, unknown, unknown] are the identity, less the chances of going from one keep
        to another in one roll.
    keeps [unknown] give the keep that each unknown stands for.
    unknown_after [batch, hand] gives where each hand's move leads. One past the last is to stop.
    """

    matrices: Floats
    keeps: Ints
    unknown_after: Ints


def _equations(graph: TurnGraph, policy: Ints) -> _Equations:
    """Leave out the keeps that no policy of the batch uses, since they follow from the others."""
    batch = len(policy)
    chosen = graph.keeps_of(policy)
    is_used = np.zeros(graph.stop + 1, bool)
    is_used[0] = True
    is_used[chosen] = True
    keeps = np.flatnonzero(is_used[:-1])
    size = len(keeps)
    unknown_of = np.full(graph.stop + 1, size)
    unknown_of[keeps] = np.arange(size)
    unknown_after = unknown_of[chosen]

    # The matrices lie end to end in one flat array, so that one `bincount` fills them all, which
    # is quicker than `np.add.at`. Each has an extra column for stopping, which is then dropped.
    width = size + 1
    links = is_used[graph.link_keep]
    rows = unknown_of[graph.link_keep[links]]
    columns = unknown_after[:, graph.link_hand[links]]
    corners = np.arange(batch)[:, None] * (size * width)
    cells = corners + rows * width + columns
    chances = np.tile(-graph.link_chance[links], batch)
    flat = np.bincount(cells.ravel(), chances, batch * size * width).astype(float, copy=False)
    diagonals = corners + np.arange(size) * (width + 1)
    flat[diagonals] += 1
    matrices = flat.reshape(batch, size, width)[..., :size]
    return _Equations(matrices, keeps, unknown_after)


def _add_up(amounts: Floats, bins: Ints, bin_count: int) -> Floats:
    """Sum amounts [batch, item] into the bins [..., item] that they belong to: [batch, bin]."""
    batch = len(amounts)
    cells = np.arange(batch)[:, None] * bin_count + bins
    sums = np.bincount(cells.ravel(), amounts.ravel(), batch * bin_count)
    return sums.astype(float, copy=False).reshape(-1, bin_count)
