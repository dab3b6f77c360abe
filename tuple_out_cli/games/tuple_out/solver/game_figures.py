"""Figures about whole games: followed through a solved duel, or sampled past the limits."""

from functools import cache
from typing import NamedTuple

import numpy as np

from tuple_out_cli.core.chance import GAMMA
from tuple_out_cli.core.match import MAX_MOVES
from tuple_out_cli.core.progress import Report, long_task
from tuple_out_cli.games.tuple_out.rules import Rules, is_over, score_after, simply_adds
from tuple_out_cli.games.tuple_out.simulator.vector_dice import mixed
from tuple_out_cli.games.tuple_out.solver import turn_solver as turn
from tuple_out_cli.games.tuple_out.solver.cache import cached_values
from tuple_out_cli.games.tuple_out.solver.game_solver import batches, pair_values
from tuple_out_cli.games.tuple_out.solver.limits import NeverEndingError, TooLargeError, never_ends
from tuple_out_cli.games.tuple_out.solver.positions import FINISHED
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats, Ints, TurnGraph
from tuple_out_cli.games.tuple_out.solver.valuation import cache_key
from tuple_out_cli.games.tuple_out.solver.win_chances import DuelChances

MOST_ROLLS = MAX_MOVES / 2  # on average, from which the limit stops games often
_SAMPLED_GAMES = 40_000
_SAMPLED_TURNS = 20_000_000


class GameFigures(NamedTuple):
    seat_chances: list[float]
    tie_chance: float
    expected_turns: float
    skill: float


def duel_figures(valuation: DuelChances) -> GameFigures:
    def compute() -> Floats:
        valuation.solve()
        with long_task("Analyzing") as report:
            return _follow_perfect_play(valuation, report)

    first, *rest = cached_values(cache_key("analysis", valuation.rules), 4, compute).tolist()
    return GameFigures([first, 1 - first], *rest)


def _follow_perfect_play(valuation: DuelChances, report: Report) -> Floats:
    graph, positions, values = valuation.graph, valuation.positions, valuation.values
    assert values is not None
    # By position: the chance of a tie, the turns to come, and optimal's chance against cautious
    # when it is optimal's turn and when it is not.
    ties, turns, to_move, waiting = np.zeros((4, len(values)))
    ties[-2], to_move[-3:], waiting[-3:] = 1, FINISHED, FINISHED[::-1]
    cautious, done = turn.cautious_chances(graph), 0
    for _, index, successors, partners in batches(graph, positions):
        policy = turn.best_play(graph, 1 - values[successors]).policy
        perfect = turn.ending_chances(graph, policy)
        timid = np.broadcast_to(cautious, perfect.shape)
        both = (successors, partners, perfect, perfect)
        ties[index] = _expect(*both, ties, ties)
        turns[index] = _expect(*both, turns, turns, per_turn=1)
        to_move[index], waiting[index] = (
            _expect(successors, partners, perfect, timid, waiting, to_move),
            _expect(successors, partners, timid, perfect, to_move, waiting),
        )
        report((done := done + len(index)) / positions.count)
    start = positions.index(0, 1, 0, 0)
    return np.array([values[start], ties[start], turns[start], (to_move + waiting)[start] / 2])


def _expect(
    successors: Ints,
    partners: Ints | None,
    mover: Floats,
    other: Floats,
    after_mover: Floats,
    after_other: Floats,
    per_turn: int = 0,
) -> Floats:
    """One step back in time for some quantity, given how each player's turn scores fall."""
    if partners is None:
        return np.asarray(per_turn + (mover * after_mover[successors]).sum(axis=1))
    gain = per_turn + (mover * after_mover[successors])[:, 1:].sum(axis=1)
    other_gain = per_turn + (other * after_other[successors])[:, 1:].sum(axis=1)
    scores, other_scores = mover[:, 1:].sum(axis=1), other[:, 1:].sum(axis=1)
    return pair_values(gain, scores, other_gain[partners], other_scores[partners])


def sampled_figures(rules: Rules, graph: TurnGraph, seats: int) -> GameFigures:
    """Greedy stands in for perfect play."""
    mean = float(turn.usual_turn(graph, rules)[1].keep_values[0, 0])
    rounds = (rules.target or np.inf) / max(mean, 1e-9) + 1 if simply_adds(rules) else 1
    length = seats * min(rules.turns or np.inf, rounds)
    if length > MOST_ROLLS:
        raise NeverEndingError(never_ends(float(length)))
    if length > MAX_MOVES / 4:
        raise TooLargeError(
            f"A game would last about {length:,.0f} turns, too near the limit of {MAX_MOVES:,} "
            "moves. Lower the target."
        )
    with long_task("Sampling games"):
        if not simply_adds(rules):  # then only a trial tells how long a game is
            length = _sample(rules, graph, [True] * seats, 50)[2]
        games = min(_SAMPLED_GAMES, int(_SAMPLED_TURNS / length))
        shares, ties, turns = _sample(rules, graph, [True] * seats, games)
        alone = np.eye(seats, dtype=bool).tolist()
        each = max(1, 2 * games // seats)
        skill = [_sample(rules, graph, alone[seat], each)[0][seat] for seat in range(seats)]
    return GameFigures(shares, ties, turns, sum(skill) / seats)


def _sample(
    rules: Rules, graph: TurnGraph, is_greedy: list[bool], games: int
) -> tuple[list[float], float, float]:
    """Each seat's share of the wins, the share of ties, and the games' average length."""

    @cache
    def ladder(score: int | None) -> Floats:
        """Greedy's on a score, or with None the cautious player's."""
        chances = turn.cautious_chances(graph)
        if score is not None:
            policy = turn.greedy_play(graph, graph.gains(score, rules)).policy
            chances = turn.ending_chances(graph, policy)
        rungs: Floats = chances[0].cumsum()[:-1] * 2.0**64
        return rungs

    seats = len(is_greedy)
    scores, finals = np.zeros((seats, games), np.int64), []
    drawn = played = 0
    while going := scores.shape[1]:
        if played > MOST_ROLLS:
            raise NeverEndingError(never_ends(drawn / games))
        rounds, seat = divmod(played, seats)
        counters = np.arange(drawn + 1, drawn + 1 + going, dtype=np.uint64) * np.uint64(GAMMA)
        words = mixed(counters).astype(float)
        if is_greedy[seat] and not simply_adds(rules):
            different, which = np.unique(scores[seat], return_inverse=True)
            ladders = np.array(list(map(ladder, different.tolist())))
            endings = (ladders[which] < words[:, None]).sum(axis=1)
        else:
            endings = np.searchsorted(ladder(0 if is_greedy[seat] else None), words)
        points, penalties = graph.ending_points[endings], graph.ending_penalties[endings]
        scores[seat] = score_after(scores[seat], points, penalties, rules)
        over = is_over(scores.max(axis=0), seat == seats - 1, rounds + 1, rules)
        if (over := np.broadcast_to(over, going)).any():
            finals.append(scores[:, over])
            scores = scores[:, ~over]
        drawn, played = drawn + going, played + 1
    final = np.concatenate(finals, axis=1)
    on_top = final == final.max(axis=0)
    winners = on_top.sum(axis=0)
    return (on_top / winners).mean(axis=1).tolist(), float((winners > 1).mean()), drawn / games
