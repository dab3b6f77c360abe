"""Is it a good game? Fairness, skill, length and risk of one set of rules."""

from typing import Literal

import msgspec
import numpy as np

from tuple_out_cli.core.cache import cached_values
from tuple_out_cli.core.chance import GAMMA
from tuple_out_cli.core.match import MAX_MOVES
from tuple_out_cli.core.progress import Report, long_task
from tuple_out_cli.games.tuple_out.conditions import Dice
from tuple_out_cli.games.tuple_out.rules import Move, Rules, is_over, score_after
from tuple_out_cli.games.tuple_out.simulator.vector_dice import mixed
from tuple_out_cli.games.tuple_out.solver import turn_solver as turn
from tuple_out_cli.games.tuple_out.solver.game_solver import batches, pair_values
from tuple_out_cli.games.tuple_out.solver.limits import NeverEndingError, TooLargeError, never_ends
from tuple_out_cli.games.tuple_out.solver.positions import FINISHED, ending_that_matters
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats, Ints, TurnGraph, turn_graph
from tuple_out_cli.games.tuple_out.solver.valuation import WinChances, cache_key

_GAME_FIGURES = 4
_MOST_ROLLS = MAX_MOVES / 2  # on average, from which the limit stops games often
_SAMPLED_GAMES = 40_000
_SAMPLED_TURNS = 20_000_000


class TurnScore(msgspec.Struct):
    points: int
    chance: float


class Analysis(msgspec.Struct):
    expected_points: float
    tuple_out_chance: float
    first_player_win_chance: float
    tie_chance: float
    expected_turns: float
    skill: float
    decisions_per_turn: float
    exact: bool
    turn_scores: list[TurnScore]
    status: Literal["ok", "unplayable"]


class BestMove(msgspec.Struct):
    dice: Dice
    points: int
    reroll: Move
    expected_points: float


def analyze(rules: Rules) -> Analysis:
    graph = turn_graph(rules)
    graph.require_only_adds(rules)
    greedy = turn.greedy_play(graph)
    landings = turn.landings(graph, greedy.policy)[0]
    chances = turn.score_chances(graph, greedy.policy)[0]
    valuation = WinChances(ending_that_matters(rules, graph), graph, 2)
    if valuation.exact:
        key = cache_key("analysis", valuation.rules)
        figures = cached_values(key, _GAME_FIGURES, lambda: _exact_figures(valuation))
    else:
        with long_task("Sampling games"):
            figures = _sampled_figures(valuation.rules, graph, chances)
    first, ties, turns, skill = figures.tolist()
    return Analysis(
        expected_points=float(greedy.keep_values[0, 0]),
        tuple_out_chance=float(landings[graph.tupled_out].sum()),
        first_player_win_chance=first,
        tie_chance=ties,
        expected_turns=turns,
        skill=skill,
        decisions_per_turn=float(landings[[bool(hand.free) for hand in graph.hands]].sum()),
        exact=valuation.exact,
        turn_scores=[
            TurnScore(points, chance)
            for points, chance in zip(graph.scores.tolist(), chances.tolist(), strict=True)
            if chance > 1e-15
        ],
        status="ok" if turns * landings.sum() <= _MOST_ROLLS else "unplayable",
    )


def best_moves(rules: Rules) -> list[BestMove]:
    """Greedy's move, and the points to expect from it, for every roll that offers a choice."""
    graph = turn_graph(rules)
    (policy,), (keep_values,) = turn.greedy_play(graph)
    return [
        BestMove(
            hand.dice,
            hand.points,
            graph.moves[place][move],
            float(keep_values[graph.options[place, move]] if move else hand.points),
        )
        for place, (hand, move) in enumerate(zip(graph.hands, policy, strict=True))
        if hand.free
    ]


def _cautious_chances(graph: TurnGraph) -> Floats:
    return turn.score_chances(graph, turn.always_stop(graph, 1))


def _exact_figures(valuation: WinChances) -> Floats:
    valuation.solve()
    with long_task("Analyzing") as report:
        return _follow_perfect_play(valuation, report)


def _follow_perfect_play(valuation: WinChances, report: Report) -> Floats:
    graph, positions, values = valuation.graph, valuation.positions, valuation.values
    assert values is not None
    # By position: the chance of a tie, the turns to come, and optimal's chance against cautious
    # when it is optimal's turn and when it is not.
    ties, turns, to_move, waiting = np.zeros((4, len(values)))
    ties[-2], to_move[-3:], waiting[-3:] = 1, FINISHED, FINISHED[::-1]
    cautious, done = _cautious_chances(graph), 0
    for _, index, successors, partners in batches(graph, positions):
        policy = turn.best_play(graph, 1 - values[successors]).policy
        perfect = turn.score_chances(graph, policy)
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


def _sampled_figures(rules: Rules, graph: TurnGraph, greedy: Floats) -> Floats:
    """Past the limit for solving: sampled games, in which greedy stands in for perfect play."""
    length = 2 * min(rules.turns or np.inf, (rules.target or np.inf) / (greedy @ graph.scores) + 1)
    if length > _MOST_ROLLS:
        raise NeverEndingError(never_ends(float(length)))
    if length > MAX_MOVES / 4:
        raise TooLargeError(
            f"A game would last about {length:,.0f} turns, too near the limit of {MAX_MOVES:,} "
            "moves. Lower the target."
        )
    games = min(_SAMPLED_GAMES, int(_SAMPLED_TURNS / length))
    cautious = _cautious_chances(graph)[0]
    even, turns = _sample(rules, graph, (greedy, greedy), games)
    first, _ = _sample(rules, graph, (greedy, cautious), games)
    second, _ = _sample(rules, graph, (cautious, greedy), games)
    skill = (first.mean() + 1 - second.mean()) / 2
    return np.array([even.mean(), (even == 0.5).mean(), turns, skill])


def _sample(
    rules: Rules, graph: TurnGraph, chances: tuple[Floats, Floats], games: int
) -> tuple[Floats, float]:
    """The first player's result in each game, and the games' average length."""
    ladders = [each.cumsum()[:-1] * 2.0**64 for each in chances]
    scores, results = np.zeros((2, games), np.int64), []
    drawn = played = 0
    while going := scores.shape[1]:
        seat = played % 2
        words = mixed(np.arange(drawn + 1, drawn + 1 + going, dtype=np.uint64) * np.uint64(GAMMA))
        points = graph.scores[np.searchsorted(ladders[seat], words.astype(float))]
        scores[seat] = score_after(scores[seat], points, rules)
        over = np.broadcast_to(
            is_over(scores.max(axis=0), seat == 1, played // 2 + 1, rules), going
        )
        if over.any():
            results.append(0.5 + 0.5 * np.sign(scores[0, over] - scores[1, over]))
            scores = scores[:, ~over]
        drawn, played = drawn + going, played + 1
    return np.concatenate(results), drawn / games
