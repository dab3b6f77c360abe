"""The best way to play one turn, for any worth that its scores may have.

A turn can return to the same dice, so this is policy iteration: value a policy exactly with a
linear solve, switch to better moves, and repeat. Every array's first axis is a batch of separate
problems. A policy holds a move's number for each hand.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tuple_out_cli.core.progress import long_task
from tuple_out_cli.games.tuple_out.rules import Rules, can_finish_from, simply_adds
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats, Ints, TurnGraph

TIE = 1e-9  # moves this close in value are equally good
# Switching moves for a gain that is only rounding error could make a policy that never stops.
NOISE = 1e-13
MAX_IMPROVEMENTS = 200


class Solution(NamedTuple):
    policy: Ints  # [batch, hand]
    keep_values: Floats  # [batch, keep]; keep 0 is the value of the whole turn


def always_stop(graph: TurnGraph, batch: int) -> Ints:
    return np.zeros((batch, len(graph.hands)), np.intp)


def _equations(graph: TurnGraph, policy: Ints) -> tuple[Floats, Ints, Ints]:
    """A policy as a linear system over the keeps that it uses, since the others follow from those.

    Gives the matrices, those keeps, and each hand's place among them (one past the end to stop).
    """
    batch = len(policy)
    chosen = graph.keeps_of(policy)
    in_use = np.zeros(graph.stop + 1, bool)
    in_use[chosen] = in_use[0] = True
    used = np.flatnonzero(in_use[:-1])
    size = len(used)
    place = np.full(graph.stop + 1, size)
    place[used] = np.arange(size)
    target = place[chosen]
    links = in_use[graph.link_keep]
    corners = np.arange(batch)[:, None] * (size * (size + 1))
    cells = corners + place[graph.link_keep[links]] * (size + 1) + target[:, graph.link_hand[links]]
    chances = np.tile(-graph.link_chance[links], batch)
    system = np.bincount(cells.ravel(), chances, batch * size * (size + 1)).astype(
        float, copy=False
    )
    system[corners + np.arange(size) * (size + 2)] += 1
    return system.reshape(batch, size, size + 1)[..., :size], used, target


def evaluate(graph: TurnGraph, policy: Ints, rewards: Floats, per_roll: float = 0.0) -> Floats:
    """Each keep's value [batch, column, keep], given rewards [batch, column, hand] for stopping."""
    if graph.stages:
        return _evaluate_backward(graph, policy, rewards, per_roll)
    system, used, target = _equations(graph, policy)
    direct = graph.expect(rewards * (policy == 0)[:, None]) + per_roll
    solved = np.zeros((len(policy), len(used) + 1, rewards.shape[1]))
    solved[:, :-1] = np.linalg.solve(system, direct[..., used].transpose(0, 2, 1))
    onward = solved[np.arange(len(policy))[:, None], target].transpose(0, 2, 1)
    return direct + graph.expect(onward)


def _evaluate_backward(graph: TurnGraph, policy: Ints, rewards: Floats, per_roll: float) -> Floats:
    """With its rolls limited, a turn never comes back to where it was."""
    chosen, by_hand = (
        graph.keeps_of(policy)[:, None],
        rewards * (policy == 0)[:, None].astype(float),
    )
    values = np.zeros((*by_hand.shape[:2], graph.stop + 1))
    for stage in reversed(graph.stages):
        by_hand[..., stage.hands] += np.take_along_axis(values, chosen[..., stage.hands], axis=-1)
        values[..., stage.keeps] = graph.expect(by_hand, stage) + per_roll
    return values[..., :-1]


def _land_forward(graph: TurnGraph, policy: Ints) -> Floats:
    chosen, shown = graph.keeps_of(policy), np.zeros(policy.shape)
    rolls = np.ones((len(policy), 1))
    for _, links, hands in graph.stages:
        flows = rolls[:, graph.link_keep[links]] * graph.link_chance[links]
        shown[:, hands] = _add_up(flows, graph.link_hand[links] - hands.start, len(graph.index))
        rolls = _add_up(shown[:, hands], chosen[:, hands], graph.stop + 1)
    return shown


def landings(graph: TurnGraph, policy: Ints) -> Floats:
    """How often a turn is expected to show each hand [batch, hand]."""
    if graph.stages:
        return _land_forward(graph, policy)
    system, used, _ = _equations(graph, policy)
    start = np.zeros((len(policy), len(used), 1))
    start[:, 0] = 1
    rolls = np.zeros((len(policy), graph.stop))
    rolls[:, used] = np.linalg.solve(system.transpose(0, 2, 1), start)[..., 0]
    return _add_up(rolls[:, graph.link_keep] * graph.link_chance, graph.link_hand, len(graph.hands))


def ending_chances(graph: TurnGraph, policy: Ints) -> Floats:
    """The chance of each ending of a turn [batch, ending]."""
    endings = np.maximum(landings(graph, policy), 0) * (policy == 0)
    return _add_up(endings, graph.ending_of, len(graph.ending_points))


def cautious_chances(graph: TurnGraph) -> Floats:
    """The same for a player who never re-rolls, as a batch of one."""
    return ending_chances(graph, always_stop(graph, 1))


def _add_up(amounts: Floats, bins: Ints, count: int) -> Floats:
    cells = np.arange(len(amounts))[:, None] * count + bins
    sums = np.bincount(cells.ravel(), amounts.ravel(), len(amounts) * count)
    return sums.astype(float, copy=False).reshape(-1, count)


def move_values(graph: TurnGraph, stop_values: Floats, keep_values: Floats) -> Floats:
    """The value of every move [batch, hand, move]; minus infinity where a hand has no such move."""
    padded = np.full((len(keep_values), graph.stop + 1), -np.inf)
    padded[:, :-1] = keep_values
    values = padded[:, graph.options]
    values[..., 0] = stop_values
    return values


def improve(policy: Ints, values: Floats, scale: Floats | float = 1.0) -> NDArray[np.bool_]:
    """Switch, in place, to each hand's best move. Gives which problems changed."""
    best = values.argmax(axis=-1)
    flat, first = (
        values.reshape(-1),
        np.arange(0, values.size, values.shape[-1]).reshape(best.shape),
    )
    better = flat[first + best] > flat[first + policy] + NOISE * scale
    np.copyto(policy, best, where=better)
    changed: NDArray[np.bool_] = better.any(axis=-1)
    return changed


def solve(
    graph: TurnGraph,
    stop_values: Floats,
    start: Ints | None = None,
    per_roll: float = 0.0,
    allowed: NDArray[np.bool_] | None = None,
) -> Solution:
    """The policy that makes the most of `stop_values` [batch, hand], among the allowed moves."""
    policy = always_stop(graph, len(stop_values)) if start is None else start.copy()
    keep_values = np.empty((len(policy), graph.stop))
    unsettled = np.arange(len(policy))
    for _ in range(MAX_IMPROVEMENTS):
        part, stops = policy[unsettled], stop_values[unsettled]
        keep_values[unsettled] = found = evaluate(graph, part, stops[:, None], per_roll)[:, 0]
        values = move_values(graph, stops, found)
        if allowed is not None:
            values[~allowed[unsettled]] = -np.inf
        changed = improve(part, values, np.abs(found).max(axis=1, keepdims=True).clip(1))
        policy[unsettled] = part
        if not len(unsettled := unsettled[changed]):
            break
    return Solution(policy, keep_values)


def break_ties(graph: TurnGraph, stop_values: Floats, solution: Solution) -> Ints:
    """Among equal moves: stop, else fewest re-rolls to come, fewest dice, lowest values.

    Risk-free re-rolls can all be worth the same, and a simpler rule would circle among them.
    """
    values = move_values(graph, stop_values, solution.keep_values)
    allowed = values >= values.max(axis=-1, keepdims=True) - TIE
    stops = allowed[..., 0]
    start = np.where(stops, 0, solution.policy)
    allowed[..., 1:] &= ~stops[..., None]
    np.put_along_axis(allowed, start[..., None], True, axis=-1)
    if len(tied := np.flatnonzero((allowed.sum(axis=-1) > 1).any(axis=-1))):
        nothing = np.zeros_like(stop_values[tied])
        quickest = solve(graph, nothing, start[tied], -1.0, allowed[tied])
        speed = np.where(allowed[tied], move_values(graph, nothing, quickest.keep_values), -np.inf)
        # Moves are listed by fewest dice, then lowest values, so the first of the quickest wins.
        start[tied] = (speed >= speed.max(axis=-1, keepdims=True) - TIE).argmax(axis=-1)
    return start


def best_play(graph: TurnGraph, worth: Floats, start: Ints | None = None) -> Solution:
    """How a bot plays when a turn's endings have this worth [batch, ending]."""
    stop_values = worth[:, graph.ending_of]
    with long_task("Solving a turn"):
        solution = solve(graph, stop_values, start)
        return Solution(break_ties(graph, stop_values, solution), solution.keep_values)


@lru_cache(128)
def greedy_play(graph: TurnGraph, gains: tuple[int, ...] | None = None) -> Solution:
    """The play with the largest expected gain, which is by default each ending's points.

    All who ask share it, so none may change it.
    """
    if gains is None:
        return greedy_play(graph, tuple(graph.ending_points.tolist()))
    return best_play(graph, np.array([gains], np.float64))


def halfway_score(graph: TurnGraph, rules: Rules) -> int:
    """The score that a turn is taken to begin on when none is given."""
    if simply_adds(rules):
        return 0
    if rules.target is None:
        return round(float(greedy_play(graph).keep_values[0, 0]) * ((rules.turns or 1) - 1) / 2)
    scores = range(rules.target // 2, -1, -1)
    return next(
        score for score in scores if not rules.exact_finish or can_finish_from(score, rules)
    )


def usual_turn(graph: TurnGraph, rules: Rules) -> tuple[Ints, Solution]:
    """Each ending's gain halfway through a game, and greedy's play there."""
    gains = graph.gains(halfway_score(graph, rules), rules)
    return np.array(gains), greedy_play(graph, gains)
